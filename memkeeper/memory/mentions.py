"""The paths, scripts and code identifiers that a text names."""

import re
from collections.abc import Iterator

from memkeeper.markdown.inline import Markup, covers
from memkeeper.markdown.records import Mention
from memkeeper.memory.commands import script_mentions
from memkeeper.memory.path_text import trim_path

MAX_PATH = 1000
_BREAK = r"\s`\"',;|\x00-\x1f，。、；：（）「」“”‘’→—–"
_SLASHED = re.compile(rf"(?<![^{_BREAK}])[^{_BREAK}/\\]*+[/\\][^{_BREAK}]*+")
# A bare name counts for source files only. Data and config files of the same name live outside git too.
_FILE_NAME = re.compile(
    r"(\w[\w.-]*\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|[ch](?:pp)?|php|sh|ps1|vue|svelte|dart|exs?))(?:[:#].*)?"
)
_SYMBOL = re.compile(r"(?:\w+\.)?([A-Za-z_]\w{3,79})(\(.*\))?", re.ASCII)
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]")
_NOT_A_PATH = re.compile(r"[*?<>{}$%=…^]|\.\.\.|://|^[@-]|^www\.|^\w+@")


def mentions(text: str, found: Markup) -> list[Mention]:
    every = [*_paths(text, found), *_whole_spans(text, found), *script_mentions(text, found)]
    return [mention for mention in every if not covers(found.comments, mention.start)]


def _in_code(found: Markup, offset: int) -> bool:
    return covers(found.spans, offset) or covers(found.code, offset)


def _paths(text: str, found: Markup) -> Iterator[Mention]:
    for match in _SLASHED.finditer(text):
        start = match.start()
        for piece in match[0].split("](") if len(match[0]) <= MAX_PATH else ():
            offset, path = trim_path(piece)
            if ("/" in path or "\\" in path) and any(map(str.isalpha, path)) and not _NOT_A_PATH.search(path):
                yield Mention("path", start + offset, path, _in_code(found, start))
            start += len(piece) + 2


def _whole_spans(text: str, found: Markup) -> Iterator[Mention]:
    for start, end in found.spans:
        span = text[start:end] if end - start < 200 else ""
        symbol = _SYMBOL.fullmatch(span)
        if symbol and (symbol[2] or _COMPOUND.search(symbol[1])):
            yield Mention("symbol", start + symbol.start(1), symbol[1], True)
        elif name := _FILE_NAME.fullmatch(span):
            yield Mention("name", start, name[1], True)
