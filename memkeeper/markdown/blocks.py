"""Split markdown into text, code and comment blocks, by CommonMark's rules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTE = 0  # in a list of containers; any other number is a list item's width
_MAX_DEPTH = 20
_ITEM = re.compile(r"( {0,3}(?:[-+*]|(\d{1,9})[.)]))( +|$)")
_RULE = re.compile(r" {0,3}([-*_])(?: *+\1){2,} *$")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}(?: |$)")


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
        rest, kept = _continue(line.rstrip("\r\n").expandtabs(4), containers)
        end, whole = offset + len(line), kept == len(containers)
        if whole and unfinished not in ("", "text"):
            found[-1] = found[-1]._replace(end=end)
            unfinished = "" if _closes(unfinished, rest) else unfinished
            continue
        rest, opened = _open(rest, interrupting=whole and unfinished == "text")
        in_paragraph = unfinished == "text" and not opened
        kind, unfinished = _classify(rest, in_paragraph, whole)
        if in_paragraph and kind == "text":
            found[-1] = found[-1]._replace(end=end)
            continue
        containers[kept:] = opened
        if kind:
            found.append(Block(kind, offset, end, len(containers)))
    return found


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _after_quote(line: str) -> str | None:
    return line.lstrip(" ")[1:].removeprefix(" ") if line[:4].lstrip(" ").startswith(">") else None


def _continue(line: str, containers: list[int]) -> tuple[str, int]:
    """Strip the markers of the containers that this line stays in, and count them."""
    for kept, width in enumerate(containers):
        rest = _after_quote(line) if width == _QUOTE else None if line[:width].strip(" ") else line[width:]
        if rest is None:
            return line, kept
        line = rest
    return line, len(containers)


def _open(line: str, interrupting: bool) -> tuple[str, list[int]]:
    """Strip the markers of the containers that this line starts."""
    opened: list[int] = []
    while len(opened) < _MAX_DEPTH:
        if (rest := _after_quote(line)) is not None:
            line, width = rest, _QUOTE
        elif (item := _ITEM.match(line)) and not _RULE.match(line):
            empty = item.end() == len(line)
            if interrupting and not opened and (empty or int(item[2] or 1) != 1):
                break
            width = len(item[1]) + 1 if empty or len(item[3]) > 4 else item.end()
            line = line[width:]
        else:
            break
        opened.append(width)
    return line, opened


def _classify(line: str, in_paragraph: bool, may_underline: bool) -> tuple[str, str]:
    """The kind of block that a line belongs to, and what it leaves unfinished."""
    content = line.strip(" ")
    if not content:
        return "", ""
    if _indent(line) >= 4:
        return ("text", "text") if in_paragraph else ("code", "")
    if fence := _FENCE.match(line):
        return "code", fence[1]
    if content.startswith("<!--"):
        return "comment", "" if "-->" in content else "comment"
    if _HEADING.match(line):
        return "heading", ""
    underline = in_paragraph and may_underline and not (content.strip("=") and content.strip("-"))
    return ("", "") if underline or _RULE.match(line) else ("text", "text")


def _closes(unfinished: str, line: str) -> bool:
    if unfinished == "comment":
        return "-->" in line
    content = line.strip(" ")
    return _indent(line) < 4 and content.startswith(unfinished) and not content.strip(unfinished[0])
