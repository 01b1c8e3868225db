"""Read a document's text into a Scan."""

import re

from memkeeper.markdown.frontmatter import body_start, frontmatter
from memkeeper.markdown.inline import covers, markup
from memkeeper.markdown.records import Link
from memkeeper.memory.document import BULLET, Scan, is_named_like_index
from memkeeper.memory.mentions import mentions
from memkeeper.text import credentials

_NAMED_FILE = re.compile(r"`([^`\n]{1,250}\.md)`|(?<![\w./(-])([\w./-]{1,250}\.md)\b")


def scan(name: str, text: str) -> Scan:
    header, start = frontmatter(text), body_start(text)
    found = markup(text, start)
    values = None
    if header:
        values = {k: v for k in ("name", "description", "type") if isinstance(v := header.values.get(k), str)}
    is_index = name == "MEMORY.md" or _is_index(name, text[start:], found.links, bool(values and "type" in values))
    named = _NAMED_FILE.finditer(text, start) if is_index else ()
    linked = [(link.start, link.end) for link in found.links]
    unlinked = (m for m in named if not covers(found.comments, m.start()) and not covers(linked, m.start()))
    return Scan(
        values,
        [field for field in header.fields if header.error or " #" in field.raw] if header else [],
        header.error if header else "",
        found.links,
        mentions(text, found),
        list(credentials.find(text)),
        is_index,
        [Link(*m.span(), m[0], m[1] or m[2], m.start(m.lastindex or 0)) for m in unlinked],
    )


def _is_index(name: str, body: str, links: list[Link], typed: bool) -> bool:
    """A second index is known by its name, or by being a list of links to files.

    Memories often start a bullet with a [[link]], so those count only in a file that is named like an index.
    """
    like_one = is_named_like_index(name)
    if like_one and not typed:
        return True
    pointers = sum(like_one if link.wiki else ".md" in link.target and "://" not in link.target for link in links)
    if not pointers:
        return False
    lines = [line for line in body.split("\n") if line.strip() and not line.startswith("#")]
    entries = min(pointers, len(re.findall(f"(?m)^{BULLET}", body)))
    if typed and not like_one:
        return entries >= max(3, len(lines) * 0.8)
    return entries >= len(lines) * (0.5 if entries > 1 or like_one else 1)
