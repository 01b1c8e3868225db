"""Before a save: refuse to put a credential into memory."""

import os
from collections import Counter

from memkeeper.claude.events import Event, Reply, denial
from memkeeper.core import credentials
from memkeeper.core.text import one_line
from memkeeper.moments.limits import read_start

_MAX_BYTES = 8 * 1024 * 1024  # of the file as it is. Past that, an edit is judged by its new text alone


def refuse_credentials(event: Event, folder: str) -> Reply | None:
    """One that the file has already does not count: the edit may be on its way to taking it out."""
    path = os.path.normpath(os.path.join(event.cwd, os.path.expanduser(event.text("tool_input", "file_path"))))
    # The client matches and writes an edit whatever the file's line ends are.
    before = read_start(path, _MAX_BYTES).decode(errors="replace").replace("\r\n", "\n")
    after = _text_after(event, before)
    found = list(credentials.find_unvouched(after))
    if not found:
        return None
    known = Counter(before[start:end] for start, end, _ in credentials.find_unvouched(before))
    for start, end, kind in found:
        known[after[start:end]] -= 1
        if known[after[start:end]] < 0 and not _is_overruled(folder, path, kind):
            return _refusal(os.path.basename(path), after.count("\n", 0, start) + 1, kind)
    return None


def _text_after(event: Event, before: str) -> str:
    """An edit may bring only the value, to a label that is there already."""
    if event.text("tool_name") == "Write":
        return event.text("tool_input", "content")
    old, new = event.text("tool_input", "old_string"), event.text("tool_input", "new_string")
    if old and old in before:
        return before.replace(old, new)
    return new


def _is_overruled(folder: str, path: str, kind: str) -> bool:
    from memkeeper.core.config import config_or_defaults

    config = config_or_defaults(folder)
    name = os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")
    return "credentials" in config.silenced or config.dismisses("secret", name, kind)


def _refusal(name: str, line: int, kind: str) -> Reply:
    where = f"line {line} of {one_line(name, 100)}"
    return denial(
        f"Nothing was written: {where} would hold a credential ({kind}), and memory is sent to the model in later "
        "sessions. Save it without the value, and say where the value is kept instead. "
        f"Only if it is no secret, add {credentials.VOUCHER} to that line.",
        f"memkeeper stopped a credential ({kind}) from being saved in {where}. "
        f"If it is no secret, have Claude add {credentials.VOUCHER} to that line.",
    )
