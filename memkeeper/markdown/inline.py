"""Find code, links and comments in markdown, in time linear in its length."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.blocks import Block, blocks

Span = tuple[int, int]

_MARK = lazy_regex(r"\\[!-/:-@\[-`{-~]|`+|!?\[|\]|<!--")
_BACKTICKS = lazy_regex("`+")
_PLAIN = r"(?:\\\S|[^\s()])"
_DESTINATION = lazy_regex(
    rf"\(\s*+(?:<([^<>\n]{{0,2000}})>|(?!<)((?:{_PLAIN}|\((?:{_PLAIN}|\({_PLAIN}{{0,200}}+\)){{0,200}}+\)){{0,2000}}+))"
    r"""(?:\s++(?:"[^"]{0,500}"|'[^']{0,500}'|\([^()]{0,500}\)))?\s*\)"""
    # Not CommonMark, but people type a file name with its spaces and Claude follows it.
    r"|\(((?:[^()<>`\[\]\n]|\([^()\n]{0,50}\)){1,250}\.md)\)"
)
_DEFINITION = lazy_regex(r"""(?m)^ {0,3}\[([^\[\]^\n]{1,200})\]: *<?([^\s<>]+\.md)>?(?: +".*")? *(?=\r?$)""")
_REFERENCE = lazy_regex(r"(?<![!\\])\[([^\[\]\n]{1,200})\](?:\[([^\[\]\n]{0,200})\])?")
_WIKILINK = lazy_regex(r"\[\[([^\[\]|\n]{1,200})(?:\|([^\[\]\n]{0,200}))?\]\](?!\()")


class Link(NamedTuple):
    start: int
    end: int
    label: str
    target: str  # as written, escapes and all
    target_start: int
    wiki: bool = False
    is_definition: bool = False  # `[label]: target`, which gives `[text][label]` its target


class Markup(NamedTuple):
    spans: list[Span]  # the inside of each code span
    code: list[Span]  # code blocks
    comments: list[Span]
    links: list[Link]


def markup(text: str, start: int = 0) -> Markup:
    found = Markup([], [], [], [])
    for block in blocks(text, start):
        if block.kind == "code":
            found.code.append((block.start, block.end))
        elif block.kind == "comment":
            comment_end = _comment_end(text, block)
            found.comments.append((block.start, comment_end))
            _scan(text, comment_end, block.end, found)
        else:
            _scan(text, block.start, block.end, found)
    found.links.sort()
    found.links.extend(_references(text, start, found))
    found.links.sort()
    return found


def _references(text: str, start: int, found: Markup) -> list[Link]:
    """Each `[text][label]` and `[label]` that has a definition. Its target is the one written there."""
    definitions = {link.label.casefold(): link for link in reversed(found.links) if link.is_definition}
    if not definitions:
        return []
    taken = [found.spans, found.code, found.comments, [(link.start, link.end) for link in found.links]]
    references = []
    for match in _REFERENCE.finditer(text, start):
        definition = definitions.get((match[2] or match[1]).casefold())
        if definition and not any(covers(spans, match.start()) for spans in taken):
            references.append(Link(match.start(), match.end(), match[1], definition.target, definition.target_start))
    return references


def _comment_end(text: str, block: Block) -> int:
    close = text.find("-->", block.start, block.end)
    if close < 0:
        return block.end
    return close + len("-->")


def span_around(spans: list[Span], offset: int) -> Span | None:
    """The one of these sorted, separate spans that holds the offset."""
    place = bisect_right(spans, offset, key=lambda span: span[0])
    if place and offset < spans[place - 1][1]:
        return spans[place - 1]
    return None


def covers(spans: list[Span], offset: int) -> bool:
    return span_around(spans, offset) is not None


def _scan(text: str, position: int, end: int, found: Markup) -> None:
    if not _MARK.search(text, position, end):
        return
    runs = _backtick_runs(text, position, end)
    last_close = text.rfind("-->", position, end)
    openers: list[Span] = []
    while mark := _MARK.search(text, position, end):
        token = mark[0]
        position = mark.end()
        if token[0] == "`":
            closers = runs[len(token)]
            place = bisect_right(closers, position)
            if place < len(closers):
                found.spans.append((position, closers[place]))
                position = closers[place] + len(token)
        elif token == "<!--" and last_close >= position:
            position = text.index("-->", position) + len("-->")
            found.comments.append((mark.start(), position))
        elif token == "[":
            link = _whole_link(text, mark.start(), end)
            if link:
                found.links.append(link)
                position = link.end
            else:
                openers.append(mark.span())
        elif token == "![":
            openers.append(mark.span())
        elif token == "]" and openers:
            position = _close(text, openers, position, end, found)


def _backtick_runs(text: str, start: int, end: int) -> defaultdict[int, list[int]]:
    runs = defaultdict(list)
    for run in _BACKTICKS.finditer(text, start, end):
        runs[len(run[0])].append(run.start())
    return runs


def _whole_link(text: str, start: int, end: int) -> Link | None:
    """A [[wiki link]] or a link definition that starts here."""
    wiki = _WIKILINK.match(text, start, end)
    if wiki and _is_name(wiki[1]):
        return Link(start, wiki.end(), wiki[2] or "", wiki[1].removesuffix("\\"), wiki.start(1), wiki=True)
    definition = _DEFINITION.match(text, start, end)
    if definition:
        return Link(start, definition.end(), definition[1], definition[2], definition.start(2), is_definition=True)
    return None


def _is_name(target: str) -> bool:
    """Shell tests, character classes and nested lists use double brackets too."""
    name = target.strip()
    if not any(map(str.isalpha, name)):
        return False
    if name[0] in "-!:'\"." or any(mark in name for mark in '$=`"<>{'):
        return False
    is_padded_like_a_test = target[0] == " " and " " in name
    return not is_padded_like_a_test


def _close(text: str, openers: list[Span], position: int, end: int, found: Markup) -> int:
    start, label_start = openers.pop()
    destination = _DESTINATION.match(text, position, end)
    if not destination:
        return position
    is_image = text[start] == "!"
    if not is_image:
        group = destination.lastindex or 0
        label = text[label_start : position - 1]
        found.links.append(Link(start, destination.end(), label, destination[group], destination.start(group)))
        openers.clear()  # links do not nest
    return destination.end()
