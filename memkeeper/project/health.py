"""What keeps git from answering about a project, whatever is asked."""

from memkeeper.project.gaps import MISSING_OBJECTS, SHALLOW, Gap, NoAnswer
from memkeeper.project.git import Git, find_git

_SECONDS = 20


def standing_gaps(root: str) -> list[Gap]:
    git = Git(root, _SECONDS)
    try:
        find_git()
        if not git.is_repo or not git.verified_head():
            return []
        git.run("ls-files", "-z")
        objects = git.run("rev-list", "--objects", "--quiet", "--missing=print", git.verified_head(), "--")
    except NoAnswer as error:
        return [error.gap]
    gaps = [SHALLOW] if git.depth else []
    if objects.startswith(b"?"):
        gaps.append(MISSING_OBJECTS)
    return gaps
