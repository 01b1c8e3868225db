"""Add to and remove from JSON text in place, so that every other byte stays as its owner wrote it."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

Route = Sequence[str | int]
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def _after_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _members(text: str, opening: int) -> list[_Member]:
    found: list[_Member] = []
    position = _after_space(text, opening + 1)
    while text[position] not in "]}":
        start = position
        key = len(found)
        if text[opening] == "{":
            key, position = _DECODER.raw_decode(text, position)
            colon = _after_space(text, position)
            position = _after_space(text, colon + 1)
        _, end = _DECODER.raw_decode(text, position)
        found.append(_Member(key, start, position, end))
        position = _after_space(text, end)
        if text[position] == ",":
            position = _after_space(text, position + 1)
    return found


def _opening(text: str, route: Route) -> int:
    """Where the object or array that the keys of the route lead to starts."""
    position = _after_space(text, 0)
    for key in route:
        matching = [member for member in _members(text, position) if member.key == key]
        position = matching[-1].value_start  # of two equal keys the last counts, as it does for the client
    return position


def append(text: str, route: Route, key: str | None, value: object) -> str:
    """Add a member to the object at `route`, or with no key an item to the array there."""
    opening = _opening(text, route)
    members = _members(text, opening)
    newline = "\r\n" if "\r\n" in text else "\n"
    indent = _indent(text)
    label = "" if key is None else f"{json.dumps(key)}: "

    def on_its_own_line(margin: str) -> str:
        written = f"\n{label}{json.dumps(value, indent=indent)}"
        return written.replace("\n", newline + margin)

    inside = opening + 1
    if not members:
        outer_margin = indent * len(route)
        added = on_its_own_line(outer_margin + indent)
        closing = _after_space(text, inside)
        return text[:inside] + added + newline + outer_margin + text[closing:]
    before_first = text[inside : members[0].start]
    if "\n" in before_first:
        _, _, margin_of_first = before_first.rpartition("\n")
        added = on_its_own_line(margin_of_first)
    else:  # its owner wrote it on one line
        added = f" {label}{json.dumps(value)}"
    end = members[-1].end
    return f"{text[:end]},{added}{text[end:]}"


def _indent(text: str) -> str:
    first_indented_line = re.search(r"\n([ \t]+)\S", text)
    if first_indented_line:
        return first_indented_line[1]
    return "  "


def remove(text: str, route: Route) -> str:
    opening = _opening(text, route[:-1])
    members = _members(text, opening)
    place = max(place for place, member in enumerate(members) if member.key == route[-1])
    removed = members[place]
    if place > 0:
        previous = members[place - 1]
        return text[: previous.end] + text[removed.end :]
    if len(members) > 1:
        following = members[1]
        return text[: removed.start] + text[following.start :]
    closing = _after_space(text, removed.end)
    return text[: opening + 1] + text[closing:]
