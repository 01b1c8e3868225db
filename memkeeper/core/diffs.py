"""Show a change as a unified diff."""

import difflib
import re

from memkeeper.core.credentials import redact_values, values_in


def split_lines(text: str) -> list[str]:
    """With their ends. Only "\\n" ends a line, which rules out splitlines()."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def unified_diff(name: str, before: str | None, after: str | None) -> str:
    """None is a file that does not exist.

    Credentials are hidden first, as a hunk could cut one in two, and on both sides, as only one may have the label.
    """
    values = values_in(before or "") | values_in(after or "")
    old, new = (split_lines(redact_values(text or "", values)) for text in (before, after))
    names = ["/dev/null" if text is None else name for text in (before, after)]
    lines = list(difflib.unified_diff(old, new, names[0], names[1], n=2)) or [f"--- {names[0]}\n", f"+++ {names[1]}\n"]
    return "".join(line.rstrip("\r\n") + "\n" for line in lines)
