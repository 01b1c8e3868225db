"""What source code looks like, in most languages: its files, words, comments and definitions."""

from collections.abc import Iterator

from memkeeper.core.lazy_regex import lazy_regex

_NOT_CODE = lazy_regex(
    r"(?i)\.(?:mdx?|markdown|rst|adoc|txt|lock|svg|map|min\.\w+|[ct]sv|jsonl|log|snap|patch|diff|ipynb|po|sum|meta"
    r"|png|jpe?g|gif|webp|ico|pdf|zip|gz|mp[34]|wav|woff2?|[ot]tf|dll|exe|so|jar|bin|db|sqlite|xlsx?|docx?|pptx?)$"
    r"|\.(?:old|bak|backup|orig)[\d._-]*$|~$|(?:^|/)(?:[\w-]+-lock\.\w+$|node_modules/|CHANGELOG|LICENSE)"
)
_CODE_IN_TXT = ("CMakeLists.txt", "requirements.txt")
_AUXILIARY = lazy_regex(r"(?i)(?:^|[/._-])(?:tests?|specs?|__tests__|fixtures?|migrations?|migrate|archived?)[/._-]")
_SEPARATORS = bytes(byte if byte < 128 and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256))
_COMMENT_LINE = lazy_regex(rb"\s*(?://|/\*|\*(?:[\s/]|$)|#(?:[\s#!]|$)|--\s|%[\s%]|;;|<!--|\{/\*)")
_TRAILING_COMMENT = lazy_regex(rb"\s(?://|#)\s")
_DOCSTRING = lazy_regex(rb'(?m)^[ \t]*"""')
_IMPORT = lazy_regex(
    rb"\s*(?:import\b|from\s+\S+\s+import\b|export\b.*\bfrom\b|use\s|using\s|package\s|#include|require\b)"
)
_LONG_LINE = 400
TELLING_BYTES = 8000  # at the start of a file

# Each is followed by, or holds, the name as a whole word.
_DECLARED = lazy_regex(
    rb"(?:^|[\s(])(?:def|class|function\*?|fn|fun|func(?: \([^)]*\))?|const|let|var|val|type"
    rb"|interface|struct|enum|trait"
    rb"|record|module|#define|void|static|public|private|protected|internal|(?i:table(?: if not exists)?))"
    rb"(?: (?!extends|implements|new|return)[\w<>\[\]?*&,]+){0,3}? [*\"`]?$"
)
_MODIFIER = lazy_regex(rb"\b(?:static|public|private|protected|internal|readonly|final|async|override|virtual) $")
_TYPES_A_MEMBER = lazy_regex(rb"(?:<.*>)?[?\[\]]* +\w+\s*[=;({]")
_LOCAL = lazy_regex(rb"(?:\s+|.*\()(?:const|let|var)(?: mut)? (?:\[\w+, )?$")
_MAKES_A_FUNCTION = lazy_regex(rb"[^=]*= *(?:async|function|useCallback|\(.*=>)")
_STARTS_LINE = lazy_regex(rb"\s*(?:(?:export|async|readonly|override|const|let|var|mut) +|self\.|this\.)?$")
_OPENS_BODY = lazy_regex(rb"(?:<[^>]*>)?\([^()]*\)[^()]*(?:\{|->)\s*$")
_ASSIGNED = lazy_regex(rb"\s*(?::[^=\n]{1,60})?:?=(?![=>])|\??:\s")
_READ_FROM_ENVIRONMENT = lazy_regex(
    rb"(?i)(?:\benv\.|(?:\benv(?:iron)?(?:\.get|::var)?|getenv|lookupenv)[\[(]\s*[\"']|\$\{?)$"
)


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(path) or path.endswith(_CODE_IN_TXT)


def is_auxiliary(path: str) -> bool:
    """Tests and migrations go on naming what the product has dropped."""
    return bool(_AUXILIARY.search(path))


def is_binary(data: bytes) -> bool:
    """As git tells it."""
    return b"\0" in data[:TELLING_BYTES]


def words(data: bytes) -> list[bytes]:
    if is_binary(data):
        return []
    return data.translate(_SEPARATORS).split()


def uses(data: bytes, name: str) -> Iterator[tuple[bytes, bytes]]:
    """The line before and after each place where the name stands as a whole word, outside comments."""
    word = name.encode()
    start = data.find(word)
    while start >= 0:
        end = start + len(word)
        before = data[max(0, start - _LONG_LINE) : start].rpartition(b"\n")[2]
        after = data[end : end + _LONG_LINE].partition(b"\n")[0]
        is_whole = not (before[-1:] + after[:1]).translate(_SEPARATORS).strip()
        if is_whole and not _is_comment(before) and not _is_in_docstring(data, start):
            yield before, after
        start = data.find(word, end)


def _is_comment(before: bytes) -> bool:
    return bool(_COMMENT_LINE.match(before + b"x") or _TRAILING_COMMENT.search(before))


def _is_in_docstring(data: bytes, offset: int) -> bool:
    """A triple-quoted string that is assigned or passed, such as SQL, is code."""
    opening = data.rfind(b'"""', 0, offset)
    if opening < 0 or data.count(b'"""', 0, offset) % 2 == 0:
        return False
    line_start = data.rfind(b"\n", 0, opening) + 1
    return bool(_DOCSTRING.match(data, line_start)) and not data[:line_start].rstrip().endswith((b"(", b","))


def is_used(data: bytes, name: str) -> bool:
    return any(uses(data, name))


def is_imported(data: bytes, name: str) -> bool:
    return any(_IMPORT.match(before + b"x" + after) or b"require(" in before for before, after in uses(data, name))


def is_declared(data: bytes, name: str) -> bool:
    """As a function, a type or a variable of its own. A key or a keyword argument may be a library's."""
    return any(_declares(before, after) for before, after in uses(data, name))


def _declares(before: bytes, after: bytes) -> bool:
    if _IMPORT.match(before + b"x" + after) or b"require(" in after:
        return False
    if _MODIFIER.search(before) and _TYPES_A_MEMBER.match(after):
        return False
    if _DECLARED.search(before):
        return not _LOCAL.match(before) or bool(_MAKES_A_FUNCTION.match(after))
    if not _STARTS_LINE.match(before):
        return False
    is_top_level = not before[:1].isspace()
    return bool(_OPENS_BODY.match(after) or (is_top_level and _ASSIGNED.match(after) and b"=" in after))


def is_property(data: bytes, name: str) -> bool:
    """Whether a line starts by giving the name a value or a type."""
    return any(_STARTS_LINE.match(before) and _ASSIGNED.match(after) for before, after in uses(data, name))


def is_read_from_environment(data: bytes, name: str) -> bool:
    return name.isupper() and any(_READ_FROM_ENVIRONMENT.search(before) for before, _ in uses(data, name))


def substance(data: bytes) -> set[bytes]:
    """The lines that make a file what it is: not its licence header, its imports or its closing brackets."""
    lines = {line.strip() for line in data.split(b"\n")}
    worded = (line for line in lines if line.translate(_SEPARATORS).strip() or not line.isascii())
    return {line for line in worded if not _COMMENT_LINE.match(line) and not _IMPORT.match(line)}
