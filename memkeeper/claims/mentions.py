"""Where a path starts and ends in running text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.core import globs
from memkeeper.core.lazy_regex import lazy_regex

MAX_PATH = 1000
PLACEHOLDER = r"(?i)\b(?:foo|bar|path/to|your[\w-]*|my[_-]\w+|xxx+|NNN+|YYYY)\b"
SOURCE_ENDINGS = r"[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|[ch](?:pp)?|php|sh|ps1|vue|svelte|dart|exs?|erl|lua|gd"
_OTHER_ENDINGS = r"mdx?|json|ya?ml|toml|html|s?css|sql|xml|txt|csv|ini|cfg|conf|bat|tf|proto|prisma|gradle"

_BREAK = r"\s`\"',;|\x00-\x1f，。、；：（）「」“”‘’→—–"
_BRACES = r"\{(?:[\w.,/-]|\{[\w.,/-]{1,200}\}){1,200}+\}"
_TOKEN = rf"(?:{_BRACES}|[^{_BREAK}])"  # commas stay inside braces
_SLASHED = lazy_regex(rf"(?<![^{_BREAK}])[^{_BREAK}/\\{{]*+(?=[/\\{{]){_TOKEN}++")
_FILE_NAME = lazy_regex(
    rf"(?<![\w./\\@*\]>}}$-])\.?\w[\w-]*+(?:\.[\w-]++){{0,3}}?\.(?:{SOURCE_ENDINGS}|{_OTHER_ENDINGS})(?![\w/\\(-]|\.\w)",
    re.ASCII,
)
_NOT_A_PATH = lazy_regex(r"[*?<>$%=…^]|\.\.\.|://|^-|^www\.|^\w+@|\{(?![\w./-]+[,{])")
_LOCATION = lazy_regex(r"(?:::|#|:(?![\\/])).*")
_ROOT_PREFIX = lazy_regex(r"^(?:--[\w-]+=|\$\{?CLAUDE_PROJECT_DIR\}?/)")
_ROUTE_GROUP = lazy_regex(r".[\w.-]+[)\]]/")  # (group)/page.tsx
_PAIRS = {")": "(", "]": "["}
_QUOTE_OR_COMMA = lazy_regex(r"[`\"'\n,;|]")


class Mention(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def path_mentions(text: str) -> list[Mention]:
    """Whatever has a slash, and file names that stand alone. Most things with a slash turn out to be no path."""
    found = list(_slashed(text))
    starts = {mention.start for mention in found}
    found += [Mention(match.start(), match[0]) for match in _FILE_NAME.finditer(text) if match.start() not in starts]
    return sorted(found)


def _slashed(text: str) -> Iterator[Mention]:
    for match in _SLASHED.finditer(text):
        if len(match[0]) > MAX_PATH:
            continue
        start = match.start()
        for piece in match[0].split("]("):
            offset, path = trim_path(piece)
            has_slash = "/" in path or "\\" in path
            if has_slash and any(map(str.isalpha, path)) and not _NOT_A_PATH.search(path):
                yield Mention(start + offset, path)
            start += len(piece) + len("](")


def trim_path(token: str) -> tuple[int, str]:
    """Take off the punctuation around a path and a `:12` or `::symbol` after it. Give its offset too."""
    path = token.lstrip("*").removeprefix("~~")
    if path.startswith(("(", "[", "<")) and not _ROUTE_GROUP.match(path):
        path = path[1:].lstrip("*[(")
    path = _ROOT_PREFIX.sub("", path)
    offset = len(token) - len(path)
    if "://" not in path:
        path = _LOCATION.sub("", path)
    while path and _ends_in_punctuation(path, token[:offset]):
        path = path[:-1]
    return offset, path


def _ends_in_punctuation(path: str, opened_by: str) -> bool:
    last = path[-1]
    if last in _PAIRS:
        return path.count(last) > path.count(_PAIRS[last])
    if last == "*":
        return opened_by.startswith("*") or (path.endswith("**") and not path.endswith("/**"))
    if last == ">":
        return opened_by.endswith("<")
    return last in ".:!?~"


def without_braces(path: str) -> list[str]:
    """`src/{a,lib/b}.ts` names two files. With a second pair of braces, not every pairing need be meant."""
    if len(re.findall(_BRACES, path)) > 1:
        return []
    try:
        return [option for option in globs.alternatives(path) if "{" not in option]
    except globs.BadGlob:
        return []


def wider_readings(text: str, mention: Mention) -> list[Mention]:
    """Ways to read a path with the words beside it, longest first, or cut out of CJK text."""
    before = _QUOTE_OR_COMMA.split(text[max(0, mention.start - 120) : mention.start])[-1]
    after = _QUOTE_OR_COMMA.split(text[mention.end : mention.end + 200])[0]
    starts = [mention.start - len(before) + word.start() for word in re.finditer(r"\S+", before)][-3:]
    ends = [mention.end + word.end() for word in re.finditer(r"\S+", after)][:6]
    found = []
    for start in (*starts, mention.start):
        for end in (*reversed(ends), mention.end):
            offset, path = trim_path(text[start:end].split("](")[0])
            reading = Mention(start + offset, path)
            if reading.start <= mention.start and reading.end >= mention.end:
                found.append(reading)
    latin = re.search(r"[!-~]+/[!-~]+\.\w+", mention.text, re.ASCII)
    if latin and not mention.text.isascii():
        found.append(Mention(mention.start + latin.start(), latin[0]))
    return list(dict.fromkeys(found))
