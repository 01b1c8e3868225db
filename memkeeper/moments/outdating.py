"""The memories that the session's own commit, move or removal has just outdated."""

import os
import posixpath
import re
from fnmatch import fnmatchcase

from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root, memory_dir, memory_is_on
from memkeeper.moments.limits import NOTE_CHARACTERS, NOTE_PROJECT_SECONDS, read_start, session_launch
from memkeeper.project.git import Git, NoAnswer
from memkeeper.project.recent import Recent, recent_changes
from memkeeper.project.source import words

_MAX_SUSPECTS = 200
_SLACK_SECONDS = 10  # between the command's end and this hook's question
_USUAL_SECONDS = 20  # of a command, where the client does not say
_UNNAMED_FILES = ("xargs", "-delete", "-exec", "$(", "`")  # with these, a command may remove anything
_EXPANSION = r"\$\{[^{}]*\}|\$[\w@*]+|\{[^{}]*\}"


def outdated_note(event: Event, commits: int, removes: bool) -> str:
    """`commits` is how many the command may have made."""
    folder = memory_dir(event.launch)
    if not os.path.isdir(folder) or not memory_is_on(event.launch):
        return ""
    launch = session_launch(event)
    git = Git(checkout_root(launch), NOTE_PROJECT_SECONDS)
    duration = event.number("duration_ms") / 1000 or _USUAL_SECONDS
    seconds = duration + _SLACK_SECONDS
    try:
        recent = recent_changes(git, commits, seconds, with_deletions=removes)
    except NoAnswer:  # the session's start has said why
        return ""
    command = event.text("tool_input", "command")
    recent = recent._replace(deleted=[path for path in recent.deleted if _may_have_removed(command, path)])
    suspects = _suspects(folder, git.root, recent)
    if not suspects:
        return ""
    from memkeeper.moments.outdated_text import note_on_suspects

    return note_on_suspects(event, folder, launch, suspects, recent)


def _may_have_removed(command: str, path: str) -> bool:
    """Another session, or the person, may have deleted other files of the same checkout."""
    if any(mark in command for mark in _UNNAMED_FILES):
        return True
    if any(fnmatchcase(name, pattern) for pattern in _patterns(command) for name in path.split("/")):
        return True
    unescaped = command.replace("\\ ", " ")
    names = "|".join(re.escape(name) for name in path.split("/") if name in unescaped)
    return bool(names and re.search(rf"(?:{names})[/\\]?(?![\w./\\-])", unescaped))  # at the end of a path


def _patterns(command: str) -> list[str]:
    """For each word that the shell expands, its last part that says anything: `dist/*` removes only from dist."""
    found = []
    for word in re.findall(r"[^\s\"';|&]+", re.sub(_EXPANSION, "*", command)):
        if "*" in word or "?" in word:
            telling = [part for part in re.split(r"[/\\]", word) if part.strip("*.")]
            found.append(telling[-1] if telling else "*")
    return found


def _suspects(folder: str, root: str, recent: Recent) -> list[str]:
    """The memories that name something which changed, likeliest first. This spares an unrelated commit the check."""
    if not recent.changed and not recent.deleted:
        return []
    texts = {name: read_start(os.path.join(folder, name), NOTE_CHARACTERS).lower() for name in _markdown_files(folder)}
    vocabulary = set(words(b" ".join(texts.values()).replace(b"\0", b" ")))
    lost_words = recent.lost_words & vocabulary
    gone = _with_emptied_folders(root, [*recent.removed, *recent.deleted])
    changed = gone.union(recent.changed)
    suspects = _naming(gone, texts, vocabulary)
    if lost_words:
        suspects += [name for name, text in texts.items() if not lost_words.isdisjoint(words(text))]
    suspects += _naming(changed, texts, vocabulary)
    suspects += _naming({posixpath.basename(path) for path in changed}, texts, vocabulary)
    return list(dict.fromkeys(suspects))[:_MAX_SUSPECTS]


def _with_emptied_folders(root: str, files: list[str]) -> set[str]:
    gone = set(files)
    for folder in {posixpath.dirname(path) for path in files}:
        while folder and not os.path.isdir(os.path.join(root, folder)):
            gone.add(folder)
            folder = posixpath.dirname(folder)
    return gone


def _naming(paths: set[str], texts: dict[str, bytes], vocabulary: set[bytes]) -> list[str]:
    """A commit may have thousands of paths. Most have a word that no memory has, and need no search."""
    marks = [os.fsencode(path).lower() for path in paths]
    possible = [mark for mark in marks if vocabulary.issuperset(words(mark))]
    return [name for name, text in texts.items() if any(mark in text for mark in possible)] if possible else []


def _markdown_files(folder: str) -> list[str]:
    found = []
    for parent, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "_"))]
        prefix = os.path.join(parent, "").removeprefix(os.path.join(folder, "")).replace(os.sep, "/")
        found += [prefix + name for name in files if name.endswith(".md")]
    return sorted(found)
