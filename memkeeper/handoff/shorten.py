"""Fit a handoff into a size, keeping what the next session cannot work out again."""

import re

from memkeeper.markdown.inline import covers, markup
from memkeeper.text import units

_HEADING = re.compile(r"(?m)^(?:(#{1,6}) +.*|\*\*[^*\n]{1,40}\*\*:?|[A-Z][A-Za-z ,]{1,30}:)[ \t]*$")
# Kept in this order. Other sections come after these, and Done last: git has that anyway.
_RANKS = ("next|tried|fail|dead end|to ?do|didn.t work", "goal|state|status", "decision")
_DONE = len(_RANKS) + 1
_CUT = "\n[…]\n\n"


def shorten(text: str, room: int) -> str:
    if units(text) <= room:
        return text
    sections = _sections(text)
    kept = [""] * len(sections)
    for rank in range(_DONE + 1):
        # Sections of one rank share the room, and a short one leaves its share to the longer.
        peers = sorted((units(body), place) for place, (own, body) in enumerate(sections) if own == rank)
        for served, (_, place) in enumerate(peers):
            share = max(room // (len(peers) - served), min(room, 200))
            kept[place] = _start_of(sections[place][1], share)
            room -= units(kept[place])
    return "".join(kept).strip()


def _sections(text: str) -> list[tuple[int, str]]:
    """Each section with its rank. A subsection of a ranked one stays part of it."""
    code, starts, ranks, depth = markup(text).code, [0], [len(_RANKS)], 9
    for heading in _HEADING.finditer(text):
        level, rank = len(heading[1] or "##"), _rank(heading[0])
        inherits = level > depth and ranks[-1] != len(_RANKS) and rank >= min(ranks[-1], len(_RANKS))
        if not covers(code, heading.start()) and not inherits:
            starts.append(heading.start())
            ranks.append(rank)
            depth = level if level > 1 else 9  # a title holds everything
    return [(rank, text[start:end]) for rank, start, end in zip(ranks, starts, [*starts[1:], None], strict=True)]


def _rank(heading: str) -> int:
    other = _DONE if re.search(r"(?i)\b(?:done|completed)\b", heading) else len(_RANKS)
    return next((rank for rank, words in enumerate(_RANKS) if re.search(words, heading, re.I)), other)


def _start_of(section: str, room: int) -> str:
    if units(section) <= room:
        return section
    if room < 50:
        return ""
    start = section[:room].encode("utf-16-le")[: 2 * (room - len(_CUT))].decode("utf-16-le", "ignore")
    whole_lines = start.rpartition("\n")[0]
    return (whole_lines if len(whole_lines) > len(start) / 2 else start) + _CUT
