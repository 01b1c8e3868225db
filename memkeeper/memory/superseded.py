"""A memory that says of itself that it is superseded, and the memory that it names in its place."""

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.mentions import mentions
from memkeeper.memory.snapshot import Snapshot

_TOP = lazy_regex(r"\s*(?:#.*\s*)?(?:.*\S.*\n?){0,3}")  # the title, and the start of the first paragraph
# As a label that opens a line. "The old API was superseded by v2" and "Superseded orders are kept" are none.
_BEFORE = r"^(?:description:)?[^\w\n-]*(?:status\W+|this (?:memory|note|file) (?:is|was|has been) )?"
_AFTER = r"[ _-](?:by|on|since|as of|20\d\d)\b| ?[\]:—–(.,*\"']|[ \t]*\r?$"
_NOTICE = lazy_regex(rf"(?im){_BEFORE}(?:superseded(?:{_AFTER})|(?-i:SUPERSEDED\b))")


def notice_of_supersession(memory: Document) -> int | None:
    """Where the memory says so: in its frontmatter, or at the top of its body."""
    top = _TOP.match(memory.text, body_start(memory.text))
    assert top
    found = _NOTICE.search(memory.text, 0, top.end())
    return found.start() if found and not memory.passage_at(found.start()).is_code else None


def named_successor(snapshot: Snapshot, memory: Document) -> str:
    """The one other memory in use that the line of the notice names, or nothing."""
    notice = notice_of_supersession(memory)
    if notice is None:
        return ""
    start, end = memory.line_span(notice)
    line = Document(memory.name, memory.text[start:end].lstrip(), 0)  # so that frontmatter is read as prose
    named = {snapshot.target(line, link) for link in line.markup.links}
    others = [other for other in snapshot.memories if other is not memory]
    found = [other for other in others if other.name in named or any(mentions(snapshot, line, other))]
    is_sure = len(found) == 1 and notice_of_supersession(found[0]) is None
    return found[0].name if is_sure else ""
