"""Fit a handoff into a size, keeping what the next session cannot work out again."""

import re
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.text import first_units, units
from memkeeper.markdown.inline import covers, markup

_HEADING = lazy_regex(r"(?m)^(?:(#{1,6}) +.*|\*\*[^*\n]{1,40}\*\*:?|[A-Z][A-Za-z ,]{1,30}:)[ \t]*$")
# Kept in this order. Other sections come after these, and Done last: git has that anyway.
_RANKS = ("next|tried|fail|dead end|to ?do|didn.t work", "goal|state|status", "decision")
_OTHER = len(_RANKS)
_DONE = _OTHER + 1
_BELOW_ALL_HEADINGS = 9
_SMALLEST_SHARE = 200
_TOO_LITTLE_ROOM = 50
_CUT = "\n[…]\n\n"


class _Section(NamedTuple):
    rank: int
    text: str


def shorten(text: str, room: int) -> str:
    if units(text) <= room:
        return text
    sections = _sections(text)
    kept = [""] * len(sections)
    for rank in range(_DONE + 1):
        # Sections of one rank share the room, and a short one leaves its share to the longer.
        peers = [place for place, section in enumerate(sections) if section.rank == rank]
        peers.sort(key=lambda place: units(sections[place].text))
        for served, place in enumerate(peers):
            even_share = room // (len(peers) - served)
            share = max(even_share, min(room, _SMALLEST_SHARE))
            kept[place] = _start_of(sections[place].text, share)
            room -= units(kept[place])
    return "".join(kept).strip()


def _sections(text: str) -> list[_Section]:
    """A subsection of a ranked section stays part of it, unless it ranks higher."""
    code = markup(text).code
    sections = []
    start = 0
    open_rank = _OTHER
    open_level = _BELOW_ALL_HEADINGS
    for heading in _HEADING.finditer(text):
        level = len(heading[1] or "##")
        rank = _rank(heading[0])
        is_subsection = level > open_level and open_rank != _OTHER
        ranks_higher = rank < min(open_rank, _OTHER)
        if covers(code, heading.start()) or (is_subsection and not ranks_higher):
            continue
        sections.append(_Section(open_rank, text[start : heading.start()]))
        start = heading.start()
        open_rank = rank
        is_title = level == 1  # it stands over everything, so nothing is its subsection
        open_level = _BELOW_ALL_HEADINGS if is_title else level
    sections.append(_Section(open_rank, text[start:]))
    return sections


def _rank(heading: str) -> int:
    for rank, words in enumerate(_RANKS):
        if re.search(words, heading, re.IGNORECASE):
            return rank
    if re.search(r"(?i)\b(?:done|completed)\b", heading):
        return _DONE
    return _OTHER


def _start_of(section: str, room: int) -> str:
    if units(section) <= room:
        return section
    if room < _TOO_LITTLE_ROOM:
        return ""
    start = first_units(section[:room], room - len(_CUT))
    whole_lines = start.rpartition("\n")[0]
    if len(whole_lines) > len(start) / 2:
        return whole_lines + _CUT
    return start + _CUT
