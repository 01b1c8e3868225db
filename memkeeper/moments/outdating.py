"""The memories that the session's own commit, move or removal has just outdated."""

import os
import posixpath
import time
from typing import NamedTuple

from memkeeper.claude.events import Note
from memkeeper.claude.folders import memory_is_on
from memkeeper.core.file_starts import read_start
from memkeeper.core.paths import lineage
from memkeeper.moments.call import Call
from memkeeper.moments.limits import NOTE_CHARACTERS, NOTE_PROJECT_SECONDS, NOTE_SECONDS
from memkeeper.moments.steps import notes_in_time
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import Git
from memkeeper.project.recent import Recent, recent_changes
from memkeeper.project.source import words

_MAX_SUSPECTS = 200
_SLACK_SECONDS = 2  # some file systems round their times
_UNNAMED_FILES = ("*", "?", "{", "$", "`", "xargs", "-delete", "-exec")  # with these, a command may remove anything


class _ProjectChange(NamedTuple):
    call: Call
    began: float
    commits: int  # how many the call made
    has_removed: bool  # it has a command such as `rm` or `mv`


def after_project_change(call: Call, began: float, commits: int, has_removed: bool) -> list[Note]:
    if_late = f"memory was not checked against that call within {NOTE_SECONDS} seconds."
    change = _ProjectChange(call, began, commits, has_removed)
    return notes_in_time(call.event, [_outdated_note], change, NOTE_SECONDS, if_late)


def _outdated_note(change: _ProjectChange) -> Note | None:
    event, folders = change.call.event, change.call.folders
    if not os.path.isdir(folders.memory) or not memory_is_on(event.launch):
        return None
    git = Git(folders.checkout, NOTE_PROJECT_SECONDS)
    seconds = time.time() - change.began + _SLACK_SECONDS
    try:
        recent = recent_changes(git, change.commits, seconds, with_deletions=change.has_removed or not change.commits)
    except NoAnswer:  # the session's start has said why
        return None
    recent = recent._replace(deleted=[path for path in recent.deleted if _has_deleted(change, path)])
    suspects = _suspects(folders.memory, git.root, recent)
    if not suspects:
        return None
    from memkeeper.moments.outdated_text import note_on_suspects  # most commits concern no memory, and end above

    return Note(note_on_suspects(event, folders.memory, folders.launch, suspects, recent))


def _has_deleted(change: _ProjectChange, path: str) -> bool:
    """Another session, or the person, may have deleted other files of the same checkout."""
    folders = lineage(os.path.join(change.call.folders.checkout, path))[1:]
    nearest = next(filter(os.path.isdir, folders))
    if os.path.getmtime(nearest) < change.began - _SLACK_SECONDS:
        return False
    return not change.has_removed or _may_have_removed(change.call, path)


def _may_have_removed(call: Call, path: str) -> bool:
    """A command that spells out its files removes no others."""
    if any(mark in call.event.command for mark in _UNNAMED_FILES):
        return True
    arguments = [word.replace("\\", "/").rstrip("/") for command in call.commands for word in command.words]
    return any(posixpath.basename(argument) in path.split("/") for argument in arguments)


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
