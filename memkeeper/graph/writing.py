"""Write entity files, and splice changes into them. Whatever a label or a value holds stays text."""

import itertools
import re
from collections.abc import Iterator, Sequence

from memkeeper.core.text import one_line, printable
from memkeeper.graph.entity import STALE, Entity, Fact, Term, section_after
from memkeeper.markdown.blocks import lines
from memkeeper.markdown.frontmatter import body_start, bounds, frontmatter, quoted
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document
from memkeeper.memory.names import file_stem, fold
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH

HEADINGS = {"facts": "## Facts (subject | predicate | object | source | verified)", "relations": "## Relations"}
_YAML_WORDS = ("yes", "no", "on", "off", "true", "false", "null")


def escaped(text: str) -> str:
    marks = r"\\(?=[\\|\[\]`<(—]|$)|[|\[\]`]|<(?=!)|\((?=[QPL]\d+\)$)|—(?= stale, now:)"
    return re.sub(marks, lambda mark: "\\" + mark[0], one_line(text))


def term(label: str, qid: str = "", link: str = "") -> Term:
    shown = escaped(label)
    if link:
        shown = f"[[{link}]]"
    if qid and shown and shown != qid:
        return Term(f"{shown} ({qid})")
    return Term(shown or qid)


def new_fact(subject: str, predicate: str, value: Term, source: str, today: str) -> Fact:
    return Fact(0, 0, subject, predicate, value, source, today)


def fact_line(fact: Fact) -> str:
    if fact.is_relation:
        return f"{escaped(fact.predicate)} {fact.object.raw}"
    cells = [escaped(fact.subject), escaped(fact.predicate), fact.object.raw, escaped(fact.source), fact.verified]
    return " | ".join(cells) + fact.remark + _stale_mark(fact)


def _stale_mark(fact: Fact) -> str:
    if not fact.stale:
        return ""
    return STALE + fact.stale


def rewriting(entity: Entity, old: Fact, new: Fact) -> Splice:
    """When only the date or the mark changes, the rest of the line stays as it was typed."""
    line = entity.document.text[old.start : old.end]
    if old.verified and _cells_before_date(old) == _cells_before_date(new):
        return old.start, old.end, _redated(line, old, new)
    if line.startswith("|"):
        return old.start, old.end, f"| {fact_line(new)} |"
    return old.start, old.end, fact_line(new)


def _cells_before_date(fact: Fact) -> tuple[str, str, Term, str]:
    return fact.subject, fact.predicate, fact.object, fact.source


def _redated(line: str, old: Fact, new: Fact) -> str:
    if old.stale:
        line = line.rpartition(STALE)[0]
    date_start = line.rfind(old.verified + old.remark)
    date_end = date_start + len(old.verified)
    return line[:date_start] + new.verified + line[date_end:] + _stale_mark(new)


def adding(document: Document, facts: Sequence[Fact]) -> list[Splice]:
    """Each goes after the last line of its section, which is made if there is none."""
    newline = document.newline
    splices = []
    for section, heading in HEADINGS.items():
        added = "".join(f"{newline}- {fact_line(fact)}" for fact in facts if _section_of(fact) == section)
        if not added:
            continue
        place = _section_end(document.text, section)
        if place is None:
            place = len(document.text.rstrip("\r\n"))
            added = newline + newline + heading + added
        splices.append((place, place, added))
    return splices


def _section_of(fact: Fact) -> str:
    if fact.is_relation:
        return "relations"
    return "facts"


def _section_end(text: str, section: str) -> int | None:
    current = ""
    end = None
    for start, line in lines(text, body_start(text)):
        current = section_after(line, current)
        if current == section and line.strip():
            end = start + len(line.rstrip("\r\n"))
    return end


def _scalar(value: str) -> str:
    """Quoted unless every YAML reader takes it for this very text."""
    if re.fullmatch(r"[^\W\d_][\w .-]*\w", value) and value.lower() not in _YAML_WORDS:
        return value
    return quoted(re.sub("[\ufffe\uffff]", "", printable(value)))


def setting(document: Document, values: dict[str, str]) -> list[Splice]:
    """Set keys where they are, at the top or under `metadata`. The values are ids, numbers and dates."""
    header = frontmatter(document.text)
    fields = {}
    if header:
        fields = {field.key: field for field in reversed(header.fields)}  # of two with one key, the first counts
    splices = []
    new_lines = ""
    for key, value in values.items():
        if key in fields:
            splices.append(_replacing_value(document.text, fields[key].start, fields[key].raw, value))
        else:
            new_lines += f"{key}: {value}{document.newline}"
    if new_lines:
        splices.append(_extending_header(document, new_lines))
    return splices


def _replacing_value(text: str, start: int, raw: str, value: str) -> Splice:
    old = re.sub(r"(?:^|\s+)#.*", "", raw)  # a comment stays
    if text[start - 1] == ":":
        value = " " + value
    is_only_a_comment = raw and not old
    if is_only_a_comment:
        value += " "
    return start, start + len(old), value


def _extending_header(document: Document, new_lines: str) -> Splice:
    limits = bounds(document.text)
    if limits:
        return limits[1], limits[1], new_lines
    top = body_start(document.text)
    return top, top, f"---{document.newline}{new_lines}---{document.newline}"


def entity_text(name: str, label: str, kind: str, aliases: list[str], keys: dict[str, str], review: str = "") -> str:
    """An entity with no facts yet. `keys` holds its `qid`, `wikidata_rev` and `synced`, where it has them."""
    fields = {
        "name": _scalar(name),
        "label": _scalar(label),
        "qid": "",  # holds its place in the order
        "type": _scalar(kind),
        "aliases": f"[{', '.join(map(_scalar, aliases))}]",
    }
    fields.update(keys)
    header = "".join(f"{key}: {value}\n" for key, value in fields.items() if value)
    sections = list(HEADINGS.values())
    if review:
        sections.append(f"## Review\n- review_after: {review}")
    body = "\n\n".join(sections)
    return f"---\n{header}---\n{body}\n"


def taken_names(plan: Plan) -> set[str]:
    """Memories count too, so that a [[link]] never has two meanings."""
    files = (*plan.snapshot.documents, *(name for name in plan.snapshot.others if name.startswith(GRAPH)))
    return {fold(name.rpartition("/")[2]) for name in files}


def free_entity_name(taken: set[str], label: str, qid: str = "") -> str:
    name = next(option for option in _possible_names(label, qid) if fold(option) not in taken)
    taken.add(fold(name))
    return name


def _possible_names(label: str, qid: str) -> Iterator[str]:
    stem = file_stem(label) or qid.lower() or "entity"
    yield stem
    if qid:
        yield f"{stem}-{qid.lower()}"
    for number in itertools.count(2):
        yield f"{stem}-{number}"
