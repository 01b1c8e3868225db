"""Split markdown into text, code and comment blocks, by CommonMark's rules.

It departs from them where Claude would: a list may have any bullet, and a list of memories any indent.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex

_QUOTE = 0  # in a list of containers; any other number is a list item's width
_MAX_DEPTH = 20
BULLETS = "-+*•‣◦▪●○■·–—"  # CommonMark's three, and those that word processors and phones put in
_ITEM = lazy_regex(rf"( *(?:[{BULLETS}]|(\d{{1,9}})[.)]))([ \xa0]+|$)")
LIST_ITEM = lazy_regex(rf"[ \t\xa0]*(?:[{BULLETS}]|\d{{1,9}}[.)])\s")
_LINKS_A_MEMORY = lazy_regex(r"\.md[)>#]|\]\]")
_RULE = lazy_regex(r" {0,3}([-*_])(?: *+\1){2,} *$")
_FENCE = lazy_regex(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_HEADING = lazy_regex(r" {0,3}#{1,6}(?: |$)")


class Block(NamedTuple):
    kind: str  # text, heading, code or comment
    start: int  # whole lines, with their list and quote markers
    end: int
    depth: int  # how many lists and quotes hold it


def lines(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Each line with its offset and its line end. Only "\\n" ends a line, as for the client."""
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield start, text[start:end]
        start = end


def blocks(text: str, start: int = 0) -> list[Block]:
    found: list[Block] = []
    containers: list[int] = []
    unfinished = ""  # "text", "comment" or a fence, while the last block can take more lines
    for offset, line in lines(text, start):
        end = offset + len(line)
        rest, kept = _continue(line.rstrip("\r\n").expandtabs(4), containers)
        stays_in_all = kept == len(containers)
        in_fence_or_comment = stays_in_all and unfinished not in ("", "text")
        if in_fence_or_comment:
            _extend_last(found, end)
            if _closes(unfinished, rest):
                unfinished = ""
            continue
        rest, opened = _open(rest, interrupting=stays_in_all and unfinished == "text")
        in_paragraph = unfinished == "text" and not opened
        kind, unfinished = _classify(rest, in_paragraph, may_underline=stays_in_all)
        if in_paragraph and kind == "text":
            _extend_last(found, end)
            continue
        containers[kept:] = opened
        if kind:
            found.append(Block(kind, offset, end, len(containers)))
    return found


def _extend_last(found: list[Block], end: int) -> None:
    last = found[-1]
    found[-1] = Block(last.kind, last.start, end, last.depth)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _after_quote(line: str) -> str | None:
    if not line[:4].lstrip(" ").startswith(">"):
        return None
    return line.lstrip(" ")[1:].removeprefix(" ")


def _after_indent(line: str, width: int) -> str | None:
    if line[:width].strip(" "):
        return None
    return line[width:]


def _continue(line: str, containers: list[int]) -> tuple[str, int]:
    """Strip the markers of the containers that this line stays in, and count them."""
    for kept, width in enumerate(containers):
        rest = _after_quote(line) if width == _QUOTE else _after_indent(line, width)
        if rest is None:
            return line, kept
        line = rest
    return line, len(containers)


def _open(line: str, interrupting: bool) -> tuple[str, list[int]]:
    """Strip the markers of the containers that this line starts."""
    opened: list[int] = []
    while len(opened) < _MAX_DEPTH and line and not line[0].isalpha():
        quoted = _after_quote(line)
        if quoted is not None:
            line = quoted
            opened.append(_QUOTE)
            continue
        width = _item_width(line, interrupting and not opened)
        if width is None:
            break
        line = line[width:]
        opened.append(width)
    return line, opened


def _item_width(line: str, interrupting: bool) -> int | None:
    """Where the content starts, if this line opens a list item."""
    item = _ITEM.match(line)
    if not item or _RULE.match(line):
        return None
    if _indent(line) >= 4 and not _LINKS_A_MEMORY.search(line):
        return None
    marker, number, spaces = item.groups()
    is_empty = item.end() == len(line)
    # In the middle of a paragraph, a list has to start at 1 and with some text.
    if interrupting and (is_empty or int(number or 1) != 1):
        return None
    starts_with_code = len(spaces) > 4 and not _LINKS_A_MEMORY.search(line)
    if is_empty or starts_with_code:
        return len(marker) + 1
    return item.end()


def _classify(line: str, in_paragraph: bool, may_underline: bool) -> tuple[str, str]:
    """The kind of block that a line belongs to, and what it leaves unfinished."""
    content = line.strip(" ")
    if not content:
        return "", ""
    if line[0].isalpha():  # most lines, and no other kind starts with a letter
        return "text", "text"
    if _indent(line) >= 4:
        if in_paragraph:
            return "text", "text"
        return "code", ""
    fence = _FENCE.match(line)
    if fence:
        return "code", fence[1]
    if content.startswith("<!--"):
        if "-->" in content:
            return "comment", ""
        return "comment", "comment"
    if _HEADING.match(line):
        return "heading", ""
    if in_paragraph and may_underline and _is_underline(content):
        return "", ""
    if _RULE.match(line):
        return "", ""
    return "text", "text"


def _is_underline(content: str) -> bool:
    return not content.strip("=") or not content.strip("-")


def _closes(unfinished: str, line: str) -> bool:
    if unfinished == "comment":
        return "-->" in line
    fence = unfinished
    content = line.strip(" ")
    return _indent(line) < 4 and content.startswith(fence) and not content.strip(fence[0])
