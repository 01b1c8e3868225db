"""Mend frontmatter by quoting values, where that is sure to change nothing else."""

import re

from memkeeper.markdown.frontmatter import Field, bounds, frontmatter, needs_quotes, parse_yaml, quoted, unquoted

_MAX_CONTINUATION = 20  # lines
_HAS_ESCAPES = r"""\".*\\(?:["\\]|u[0-9a-fA-F]{4})|'.*''"""  # new quotes would turn these into plain text


def faulty_fields(text: str, fields: list[Field]) -> list[Field]:
    """Those that need quotes. A value that goes on over the next lines only looks so, line by line."""
    return [field for field in fields if needs_quotes(field) and not _closes_later(text, field)]


def requoted(field: Field) -> str:
    return quoted(unquoted(field.raw))


def can_quote(text: str, faulty: list[Field]) -> bool:
    """Whether quoting them all gives valid YAML in which every field says what its own line said."""
    if any(re.match(_HAS_ESCAPES, field.raw) for field in faulty):
        return False
    mended = text
    for field in reversed(faulty):
        mended = mended[: field.start] + requoted(field) + mended[field.end :]
    before, after = frontmatter(text), frontmatter(mended)
    if not before or not after or after.error:
        return False
    expected = {field.key: unquoted(field.raw).strip() for field in faulty}
    keys = [field.key for field in before.fields]
    if any(keys.count(key) > 1 for key in expected):
        return False
    if before.error:
        expected = {**_read_line_by_line(text, before.fields), **expected}
        return all(after.values.get(key, "") == value for key, value in expected.items())
    return after.values == {**before.values, **expected}


def _following_lines(text: str, field: Field) -> list[str]:
    found = bounds(text)
    assert found
    return text[field.end : found.yaml_end].split("\n")[1 : _MAX_CONTINUATION + 1]


def _closes_later(text: str, field: Field) -> bool:
    if field.raw[:1] not in "[{\"'" or not parse_yaml(f"key: {field.raw}")[1]:
        return False
    lines = _following_lines(text, field)
    attempts = ("\n ".join([f"key: {field.raw}", *lines[:count]]) for count in range(1, len(lines) + 1))
    return any(not parse_yaml(attempt)[1] for attempt in attempts)


def _read_line_by_line(text: str, fields: list[Field]) -> dict[str, str]:
    """The fields whose whole value is one piece of text on their own line."""
    found: dict[str, str] = {}
    for field in fields:
        value = parse_yaml(f"key: {field.raw}")[0].get("key")
        indent = len(re.split(r"\S", text[text.rfind("\n", 0, field.start) + 1 : field.start])[0])
        is_continued = any(line.startswith(" " * (indent + 1)) for line in _following_lines(text, field)[:1])
        if isinstance(value, str) and value and not is_continued:
            found.setdefault(field.key, value.strip())
    return found
