"""Keep credentials out of memory: refuse a save that would add one, and tell of one that came another way."""

import os
from collections import Counter

from memkeeper.claude.events import Event, Note, Reply, denial
from memkeeper.core import credentials
from memkeeper.core.command_line import command
from memkeeper.core.config import config_or_defaults
from memkeeper.core.file_starts import read_text
from memkeeper.core.paths import is_hidden, is_inside
from memkeeper.core.text import one_line, some
from memkeeper.moments.recording import Change

_IF_NO_SECRET = f"Only if it is no secret, add {credentials.VOUCHER} to that line."


def refuse_credentials(event: Event, folder: str) -> Reply | None:
    if event.tool not in ("Write", "Edit"):
        return None
    name = os.path.relpath(os.path.realpath(event.file), folder).replace(os.sep, "/")
    # The client matches and writes an edit whatever the file's line ends are.
    before = read_text(event.file).replace("\r\n", "\n")
    found = _added(Change(folder, name, before, _text_after(event, before)))
    if not found:
        return None
    line, kind = found
    where = f"line {line} of {one_line(os.path.basename(event.file), 100)}"
    return denial(
        f"Nothing was written: {where} would hold a credential ({kind}), and memory is sent to the model in later "
        f"sessions. Save it without the value, and say where the value is kept instead. {_IF_NO_SECRET}",
        f"memkeeper stopped a credential ({kind}) from being saved in {where}. "
        f"If it is no secret, have Claude add {credentials.VOUCHER} to that line.",
    )


def note_on_credentials(changes: list[Change]) -> Note | None:
    leaks = [(change, found) for change in changes if (found := _added(change))]
    if not leaks:
        return None
    places = some(f"line {line} of {one_line(change.name, 40)} ({kind})" for change, (line, kind) in leaks)
    first, _ = leaks[0]
    recorded = next((change for change, _ in leaks if not is_hidden(change.name)), None)
    remedy = "Take it out. memkeeper keeps no copy of a hidden file."
    if recorded:
        purge = command("purge", recorded.name, "--memory", recorded.folder)
        remedy = f"Once it is out, erase it from the history: {purge}"
    return Note(
        f"memkeeper: a credential has reached memory, in {one_line(first.folder)}: {places}. Memory is sent to the "
        f"model in later sessions. Take the value out now, and say where it is kept instead. {_IF_NO_SECRET}",
        f"memkeeper: a credential has reached memory: {places}. {remedy}",
    )


def note_on_handoff(paths: list[str], checkout: str, folder: str) -> Note | None:
    """`folder` is the memory folder, whose config applies."""
    for path in paths:
        is_own_file = is_inside(os.path.realpath(path), checkout)  # a link that leads out is never handed over
        found = is_own_file and _added(Change(folder, path, "", read_text(path)))
        if found:
            line, kind = found
            news = f"memkeeper: line {line} of {os.path.relpath(path, checkout)} holds a credential ({kind})."
            return Note(f"{news} Take the value out now, and say where it is kept instead. {_IF_NO_SECRET}", news)
    return None


def _text_after(event: Event, before: str) -> str:
    """An edit may bring only the value, to a label that is there already."""
    if event.tool == "Write":
        return event.text("tool_input", "content")
    old, new = event.text("tool_input", "old_string"), event.text("tool_input", "new_string")
    if old and old in before:
        return before.replace(old, new)
    return new


def _added(change: Change) -> tuple[int, str] | None:
    """The line and kind of the first new credential. One that was there already may be on its way out."""
    before, after = credentials.searchable(change.before), credentials.searchable(change.after)
    found = list(credentials.find_unvouched(after))
    if not found:
        return None
    known = Counter(before[start:end] for start, end, _ in credentials.find_unvouched(before))
    for start, end, kind in found:
        known[after[start:end]] -= 1
        if known[after[start:end]] < 0 and not _is_overruled(change, kind):
            return after.count("\n", 0, start) + 1, kind
    return None


def _is_overruled(change: Change, kind: str) -> bool:
    config = config_or_defaults(change.folder)
    return "credentials" in config.silenced or config.dismisses("secret", change.name, kind)
