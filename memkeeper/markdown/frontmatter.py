"""Read frontmatter, valid YAML or not. It is never written back through YAML, which would change it."""

import json
import re
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex

MAX_YAML = 16_384
_OPEN = lazy_regex(r"---[ \t]*\r?\n")
_CLOSE = lazy_regex(r"(?m)^---[ \t]*\r?$\n?")
_FIELD = r"(?m)^([ \t]*)([\w-]+):[ \t\xa0]*(.*)"
_SURROGATE_PAIR = r"(?<!\\)\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"

Value = str | list[str]


class Field(NamedTuple):
    key: str
    raw: str  # the value as written on the key's own line
    start: int
    end: int


class Frontmatter(NamedTuple):
    values: dict[str, Value]  # keys under `metadata` read as if they were at the top
    fields: list[Field]
    error: str


class Bounds(NamedTuple):
    yaml_start: int
    yaml_end: int
    body_start: int


def bounds(text: str) -> Bounds | None:
    opening = _OPEN.match(text)
    if not opening:
        return None
    closing = _CLOSE.search(text, opening.end())
    if not closing:
        return None
    return Bounds(opening.end(), closing.start(), closing.end())


def body_start(text: str) -> int:
    found = bounds(text)
    return found.body_start if found else 0


def frontmatter(text: str) -> Frontmatter | None:
    found = bounds(text)
    if not found:
        return None
    start, end, _ = found
    fields = _fields(text, start, min(end, start + MAX_YAML))
    source = text[start:end]
    parsed, error = parse_yaml(source)
    if not error:
        return Frontmatter(_values(parsed), fields, "")
    if ":\xa0" in source:
        error = "a no-break space follows a colon"
    # In reverse, so that the first of two equal keys counts.
    values: dict[str, Value] = {field.key: unquoted(field.raw) for field in reversed(fields)}
    return Frontmatter(values, fields, error)


def _values(parsed: dict[str, object]) -> dict[str, Value]:
    merged: dict[str, object] = {}
    nested = parsed.get("metadata")
    if isinstance(nested, dict):
        merged.update(nested)
    for key, value in parsed.items():
        if value:
            merged[key] = value
    values = {}
    for key, value in merged.items():
        flat = _flat(value)
        if flat:
            values[key] = flat
    return values


def _fields(text: str, start: int, end: int) -> list[Field]:
    found = []
    section = ""
    for match in re.compile(_FIELD).finditer(text, start, end):
        indent, key, rest_of_line = match.groups()
        if not indent:
            section = key
        elif section not in ("metadata", ""):
            continue
        raw = rest_of_line.rstrip()
        raw_start = match.start(3)
        found.append(Field(key, raw, raw_start, raw_start + len(raw)))
    return found


def parse_yaml(source: str) -> tuple[dict[str, object], str]:
    import yaml  # slow to import, and a hook with a cached scan never needs it

    if len(source) > MAX_YAML:
        return {}, f"it is longer than {MAX_YAML:,} characters"
    try:
        # The base loader leaves every scalar as text, so `name: no` stays "no".
        parsed = yaml.load(_with_whole_characters(source), yaml.CBaseLoader) or {}
    except RecursionError:
        return {}, "it is nested too deeply"
    except yaml.YAMLError as error:
        return {}, getattr(error, "problem", None) or "it holds a character that YAML forbids"
    if not isinstance(parsed, dict):
        return {}, "it is not a list of keys and values"
    return parsed, ""


def repeated_keys(source: str) -> list[str]:
    """Those that stand twice in one mapping, where YAML keeps only the last. None for text that is not valid YAML."""
    import yaml

    try:
        waiting = [yaml.compose(source[:MAX_YAML], yaml.CBaseLoader)]
    except (yaml.YAMLError, RecursionError):
        return []
    repeated = []
    visited = set()  # aliases lead to a node again
    while waiting:
        node = waiting.pop()
        if id(node) in visited:
            continue
        visited.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.MappingNode):
            keys = [key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            repeated += [key for key in dict.fromkeys(keys) if keys.count(key) > 1]
            waiting += [value for _, value in node.value]
    return repeated


def _with_whole_characters(source: str) -> str:
    """JSON escapes an emoji as two surrogates. The client reads those, and libyaml does not."""

    def in_quoted_value(value: re.Match[str]) -> str:
        return re.sub(_SURROGATE_PAIR, lambda pair: json.loads(f'"{pair[0]}"'), value[0])

    return re.sub(r'(?m)[:-][ \t]+".*', in_quoted_value, source) if "\\u" in source else source


def _flat(value: object) -> Value:
    """Text or a list of text. Nothing deeper is walked, so aliases cannot blow up."""
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    if isinstance(value, str):
        return value.strip()
    return ""


def unquoted(raw: str) -> str:
    """A value's text, valid or not. In `"Done" means "deployed"` the outer two quotes are no pair."""
    if len(raw) < 2:
        return raw
    quote = raw[0]
    if quote not in "\"'" or raw[-1] != quote:
        return raw
    parsed = parse_yaml(f"key: {raw}")[0].get("key")
    if isinstance(parsed, str):
        return parsed
    inner = raw[1:-1]
    closes_early = rf"[^{quote}]*[^\s\\{quote}]{quote}[\s,:;]"
    opens_again = rf".*\W{quote}\w"
    if re.match(closes_early + opens_again, inner):
        return raw
    return inner


def needs_quotes(field: Field) -> bool:
    """Whether YAML rejects this line, or takes the end of a description for a comment."""
    if field.key == "description" and " #" in field.raw and field.raw[0] not in "\"'|>":
        return True
    _, error = parse_yaml(f"key: {field.raw}")
    return bool(error)


def quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
