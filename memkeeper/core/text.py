"""Wording shared by every message, and making other people's text safe to show."""

import re
from collections.abc import Iterable

from memkeeper.core.credentials import redact

DAY = 86400
_CONTROLS = dict.fromkeys(
    [*range(9), *range(11, 32), *range(127, 160), *range(0x2028, 0x202F), *range(0x2066, 0x206A), 0xFEFF]
)


def printable(text: str) -> str:
    """Drop control characters other than tab and newline, and hide credentials."""
    return redact(text.translate(_CONTROLS).encode(errors="replace").decode())


def one_line(text: str, limit: int | None = None) -> str:
    line = re.sub(r"\s+", " ", printable(text)).strip()
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def units(text: str) -> int:
    """Length as the client counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def first_units(text: str, limit: int) -> str:
    """As much of its start as fits in that many of the client's units, without half an emoji at the end."""
    return text.encode("utf-16-le")[: 2 * max(0, limit)].decode("utf-16-le", "ignore")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Iterable[str], limit: int = 5) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    rest = f" and {len(every) - limit:,} more" if len(every) > limit else ""
    return ", ".join(one_line(name, 80) for name in every[:limit]) + rest


def duration(seconds: float) -> str:
    for size, noun in ((DAY, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= size * 0.99:
            return count(round(seconds / size), noun)
    return "under a minute"
