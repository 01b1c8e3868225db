"""Write a handoff or a decision record. They are the project's: no memory lock applies, and no undo."""

import os

from memkeeper.core import utf8
from memkeeper.core.diffs import unified_diff
from memkeeper.core.errors import Refused
from memkeeper.core.paths import is_inside
from memkeeper.core.state import write_atomically
from memkeeper.memory.plan import read_content

Texts = dict[str, str | None]  # by path; None removes the file


def check_inside(root: str, texts: Texts) -> None:
    for path in texts:
        if not is_inside(os.path.realpath(path), root):
            raise Refused(f"{path} leads out of the project, so nothing was changed.")


def diff(texts: Texts) -> str:
    diffs = []
    for path, text in texts.items():
        old = read_content(os.path.realpath(path))
        old_text = utf8.lossy(old.data) if old else None
        diffs.append(unified_diff(path, old_text, text))
    return "".join(diffs)


def write(texts: Texts) -> None:
    for path, text in texts.items():
        if text is None:
            os.unlink(path)
            continue
        real = os.path.realpath(path)
        old = read_content(real)
        os.makedirs(os.path.dirname(real), exist_ok=True)
        write_atomically(real, utf8.encode(text), old.mode if old else 0o644)
