"""Read frontmatter, valid YAML or not. It is never written back through YAML, which would change it."""

import json
import re
from typing import NamedTuple

MAX_YAML = 16_384
_OPEN = re.compile(r"\ufeff?---[ \t]*\r?\n")
_CLOSE = re.compile(r"(?m)^---[ \t]*\r?$\n?")
_FIELD = r"(?m)^([ \t]*)([\w-]+):[ \t\xa0]*(.*)"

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


def bounds(text: str) -> tuple[int, int, int] | None:
    """Where the YAML starts and ends, and where the body starts."""
    opening = _OPEN.match(text)
    closing = opening and _CLOSE.search(text, opening.end())
    return (opening.end(), closing.start(), closing.end()) if opening and closing else None


def body_start(text: str) -> int:
    found = bounds(text)
    return found[2] if found else int(text.startswith("\ufeff"))


def frontmatter(text: str) -> Frontmatter | None:
    found = bounds(text)
    if not found:
        return None
    start, end, _ = found
    fields = _fields(text, start, min(end, start + MAX_YAML))
    parsed, error = parse_yaml(text[start:end])
    if error and ":\xa0" in text[start:end]:
        error = "a no-break space follows a colon"
    if error:
        return Frontmatter({field.key: unquoted(field.raw) for field in reversed(fields)}, fields, error)
    nested = parsed.get("metadata")
    merged = {**(nested if isinstance(nested, dict) else {}), **{k: v for k, v in parsed.items() if v}}
    return Frontmatter({key: value for key in merged if (value := _flat(merged[key]))}, fields, "")


def _fields(text: str, start: int, end: int) -> list[Field]:
    found, section = [], ""
    for match in re.compile(_FIELD).finditer(text, start, end):
        if not match[1]:
            section = match[2]
        if not match[1] or section in ("metadata", ""):
            raw = match[3].rstrip()
            found.append(Field(match[2], raw, match.start(3), match.start(3) + len(raw)))
    return found


def parse_yaml(source: str) -> tuple[dict[str, object], str]:
    import yaml

    if len(source) > MAX_YAML:
        return {}, f"it is longer than {MAX_YAML:,} characters"
    try:
        # The base loader leaves every scalar as text, so `name: no` stays "no".
        parsed = yaml.load(source, yaml.CBaseLoader) or {}
    except RecursionError:
        return {}, "it is nested too deeply"
    except yaml.YAMLError as error:
        return {}, getattr(error, "problem", None) or "it holds a character that YAML forbids"
    return (parsed, "") if isinstance(parsed, dict) else ({}, "it is not a list of keys and values")


def _flat(value: object) -> Value:
    """Text or a list of text. Nothing deeper is walked, so aliases cannot blow up."""
    if isinstance(value, list):
        return [item for item in value if isinstance(item, str)]
    return value.strip() if isinstance(value, str) else ""


def unquoted(raw: str) -> str:
    """In `"Done" means "deployed"` the first quote closes early, so the outer two are no pair."""
    wrapped = len(raw) > 1 and raw[0] == raw[-1] and raw[0] in "\"'"
    closes_early = wrapped and re.match(rf"[^{raw[0]}]*[^\s\\{raw[0]}]{raw[0]}[\s,:;].*\W{raw[0]}\w", raw[1:-1])
    return raw[1:-1] if wrapped and not closes_early else raw


def needs_quotes(field: Field) -> bool:
    """Whether YAML rejects this line, or takes the end of a description for a comment."""
    if field.key == "description" and " #" in field.raw and field.raw[0] not in "\"'|>":
        return True
    return bool(parse_yaml(f"key: {field.raw}")[1])


def quoted(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)
