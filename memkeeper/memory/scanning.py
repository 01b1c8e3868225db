"""Read a document's text into a Scan."""

import re
from typing import Any, NamedTuple

from memkeeper.core import credentials
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.blocks import BULLETS
from memkeeper.markdown.frontmatter import Field, Frontmatter, body_start, frontmatter
from memkeeper.markdown.inline import Link, Markup, covers
from memkeeper.markdown.remarks import find_remarks

# An indent and a bullet, then perhaps a check box, an emoji or the marks of emphasis.
ENTRY_OPENING = (
    rf"(?P<marker>[ \t\xa0>]*+(?P<bullet>(?!\*\*)[{BULLETS}|]|\d{{1,9}}[.)])?[ \t\xa0]*+)"
    r"(?:\[[ xX]\] )?(?:[^\x00-\x7f\w]|[ *_]){0,12}"
)
_NAMED_FILE = lazy_regex(r"`([^`\n]{1,250}\.md)`|(?<![\w./(-])([\w./-]{1,250}\.md)\b")
_MERGE_MARKER = r"(?m)^(?:<{7}|>{7})(?: [^<>\n]*)?\r?$"


class Scan(NamedTuple):
    """What is read from a file. It depends only on the name and the text, so it can be cached."""

    values: dict[str, str] | None  # name, description and type; None without frontmatter
    fields: list[Field]
    yaml_error: str
    links: list[Link]
    secrets: list[tuple[int, int, str]]
    is_index: bool
    named_files: list[Link]  # in an index: file names that are not links
    merge_marker: int | None  # its offset

    def pack(self) -> tuple[Any, ...]:
        """As plain tuples, which the cache can hold."""
        fields = [tuple(field) for field in self.fields]
        links = [tuple(link) for link in self.links]
        named = [tuple(link) for link in self.named_files]
        return self.values, fields, self.yaml_error, links, self.secrets, self.is_index, named, self.merge_marker

    @classmethod
    def unpack(cls, packed: tuple[Any, ...]) -> "Scan":
        values, fields, error, links, secrets, is_index, named, marker = packed
        fields = [*map(Field._make, fields)]
        return cls(
            values, fields, error, [*map(Link._make, links)], secrets, is_index, [*map(Link._make, named)], marker
        )


def scan(name: str, text: str, markup: Markup, is_named_like_index: bool) -> Scan:
    header = frontmatter(text)
    values = None
    fields = []
    yaml_error = ""
    if header:
        values = _values(header)
        fields = _suspect_fields(header)
        yaml_error = header.error
    has_type = values is not None and "type" in values
    is_index = name == "MEMORY.md" or _is_index(text[body_start(text) :], markup.links, is_named_like_index, has_type)
    return Scan(
        values=values,
        fields=fields,
        yaml_error=yaml_error,
        links=markup.links,
        secrets=list(credentials.find_unvouched(text)),
        is_index=is_index,
        named_files=_named_files(text, markup) if is_index else [],
        merge_marker=_merge_marker(text, markup),
    )


def _values(header: Frontmatter) -> dict[str, str]:
    values = {}
    for key in ("name", "description", "type"):
        value = header.values.get(key)
        if isinstance(value, str):
            values[key] = value
    return values


def _suspect_fields(header: Frontmatter) -> list[Field]:
    """The fields that may need quotes. Valid YAML can still lose the end of a value to a comment."""
    if header.error:
        return list(header.fields)
    return [field for field in header.fields if " #" in field.raw]


def _named_files(text: str, markup: Markup) -> list[Link]:
    linked = [(link.start, link.end) for link in markup.links]
    remarks = [(remark.start, remark.end) for remark in find_remarks(text)]
    found = []
    for match in _NAMED_FILE.finditer(text, body_start(text)):
        start, end = match.span()
        if covers(markup.comments, start) or covers(linked, start) or covers(remarks, start):
            continue
        name_group = match.lastindex or 0
        found.append(Link(start, end, match[0], match[name_group], match.start(name_group)))
    return found


def _merge_marker(text: str, markup: Markup) -> int | None:
    """The offset of git's first conflict marker. One inside a code block is only a sample."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    for match in re.finditer(_MERGE_MARKER, text):
        if not covers(markup.code, match.start()):
            return match.start()
    return None


def _is_index(body: str, links: list[Link], is_named_so: bool, has_type: bool) -> bool:
    """A second index is known by its name, or by being a list of links to files."""
    if is_named_so and not has_type:
        return True
    pointers = sum(_may_list_a_memory(link, is_named_so, has_type) for link in links)
    if not pointers:
        return False
    lines = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    bullets = [opening for opening in re.finditer(rf"(?m)^{ENTRY_OPENING}(?=[\[`])", body) if opening["bullet"]]
    entries = min(pointers, len(bullets))
    if has_type and not is_named_so:
        return entries >= max(3, len(lines) * 0.8)
    if entries > 1 or is_named_so:
        return entries >= len(lines) / 2
    return entries >= len(lines)


def _may_list_a_memory(link: Link, is_named_like_index: bool, has_type: bool) -> bool:
    """Memories often start a bullet with a [[link]], or list the project's documents."""
    if link.wiki:
        return is_named_like_index
    is_in_another_folder = "/" in link.target.removeprefix("./")
    if has_type and not is_named_like_index and is_in_another_folder:
        return False
    return ".md" in link.target and "://" not in link.target
