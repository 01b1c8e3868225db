"""Tell cheaply whether a project has changed. A hook that finds its answer cached imports little more than this."""

import os
import zlib

from memkeeper.project.git import LIST_FILES, LIST_REFS, Git, names

_UNCHANGED_TAGS = "HS"  # in git's listing: tracked as it is on disk, or outside a sparse checkout


def stamp(git: Git) -> tuple[object, ...]:
    """While this and the probes stay the same, so does every answer. Empty without git, where nothing tells."""
    if not git.is_repo:
        return ()
    position = git.verified_head(), git.depth, git.last_fetch, git.is_in_mid_operation
    return *position, git.run_once(*LIST_REFS), _checksum_of_files(git)


def probes_hold(probes: dict[str, bool]) -> bool:
    """Probes are the paths that were looked for on disk, where git's listing does not reach."""
    return all(os.path.lexists(path) == was_there for path, was_there in probes.items())


def signature_on_disk(path: str) -> str:
    """Stands for the content of a file that git has not stored."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _checksum_of_files(git: Git) -> int:
    listing = git.run_once(*LIST_FILES)
    changed = [entry for entry in names(listing) if entry[0] not in _UNCHANGED_TAGS]
    paths = [entry[2:] if entry[0] == "?" else entry.partition("\t")[2] for entry in changed]
    signatures = [signature_on_disk(os.path.join(git.root, path)) for path in paths]
    return zlib.crc32(repr(signatures).encode(), zlib.crc32(listing))
