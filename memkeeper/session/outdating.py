"""The memories that the session's own commit, move or removal has just outdated."""

import os
import posixpath

from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root, memory_dir, memory_is_on
from memkeeper.repo.git import Git, NoAnswer
from memkeeper.repo.recent import Recent, recent_changes
from memkeeper.repo.small_files import read_small_file
from memkeeper.repo.source import words
from memkeeper.session.limits import MAX_CHARACTERS, NOTE_PROJECT_SECONDS, session_launch

_MAX_SUSPECTS = 200
_SLACK_SECONDS = 30


def outdated_note(event: Event, commits: int, removes: bool) -> str:
    """`commits` is how many the command may have made."""
    folder = memory_dir(event.launch)
    if not os.path.isdir(folder) or not memory_is_on(event.launch):
        return ""
    launch = session_launch(event)
    git = Git(checkout_root(launch), NOTE_PROJECT_SECONDS)
    seconds = event.number("duration_ms") / 1000 + _SLACK_SECONDS
    try:
        recent = recent_changes(git, commits, seconds, with_deletions=removes)
    except NoAnswer:  # the session's start has said why
        return ""
    command = event.text("tool_input", "command")
    recent = recent._replace(deleted=[path for path in recent.deleted if _may_have_removed(command, path)])
    suspects = _suspects(folder, recent)
    if not suspects:
        return ""
    from memkeeper.session.outdated_text import note_on_suspects

    return note_on_suspects(event, folder, launch, suspects, recent)


def _may_have_removed(command: str, path: str) -> bool:
    """Another session, or the person, may have deleted other files of the same checkout."""
    return any(mark in command for mark in ("*", "$", "xargs", "-delete", *path.split("/")))


def _suspects(folder: str, recent: Recent) -> list[str]:
    """The memories with a word in common with what changed. This spares an unrelated commit the whole check."""
    names = {posixpath.basename(path) for path in (*recent.changed, *recent.deleted)}
    names |= {posixpath.basename(posixpath.dirname(path)) + "/" for path in (*recent.removed, *recent.deleted)} - {"/"}
    marks = [os.fsencode(name) for name in names]
    if not marks and not recent.lost_words:
        return []
    by_name, by_word = [], []
    for name in _markdown_files(folder):
        data = read_small_file(os.path.join(folder, name))[:MAX_CHARACTERS]
        if recent.lost_words and not recent.lost_words.isdisjoint(words(data.lower())):
            by_word.append(name)
        elif any(mark in data for mark in marks):
            by_name.append(name)
    return [*by_name[: _MAX_SUSPECTS // 2], *by_word, *by_name[_MAX_SUSPECTS // 2 :]][:_MAX_SUSPECTS]


def _markdown_files(folder: str) -> list[str]:
    found = []
    for parent, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "_"))]
        prefix = os.path.join(parent, "").removeprefix(os.path.join(folder, "")).replace(os.sep, "/")
        found += [prefix + name for name in files if name.endswith(".md")]
    return sorted(found)
