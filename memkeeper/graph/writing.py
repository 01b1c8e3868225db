"""Write entity files, and splice changes into them. Whatever a label or a value holds stays text."""

import re
from collections.abc import Sequence

from memkeeper.graph.entity import STALE, Entity, Fact, Term, section_name
from memkeeper.markdown.blocks import lines
from memkeeper.markdown.frontmatter import body_start, bounds, frontmatter, quoted
from memkeeper.memory.document import Document
from memkeeper.memory.names import file_stem, fold
from memkeeper.memory.plan import Plan, Splice
from memkeeper.memory.snapshot import GRAPH
from memkeeper.text import one_line, printable

HEADINGS = {"facts": "## Facts (subject | predicate | object | source | verified)", "relations": "## Relations"}


def escaped(text: str) -> str:
    marks = r"\\(?=[\\|\[\]`<(—]|$)|[|\[\]`]|<(?=!)|\((?=[QPL]\d+\)$)|—(?= stale, now:)"
    return re.sub(marks, lambda mark: "\\" + mark[0], one_line(text))


def term(label: str, qid: str = "", link: str = "") -> Term:
    shown = f"[[{link}]]" if link else escaped(label)
    return Term(f"{shown} ({qid})" if qid and shown and shown != qid else shown or qid)


def new_fact(subject: str, predicate: str, value: Term, source: str, today: str) -> Fact:
    return Fact(0, 0, subject, predicate, value, source, today)


def fact_line(fact: Fact) -> str:
    if fact.is_relation:
        return f"{escaped(fact.predicate)} {fact.object.raw}"
    cells = [escaped(fact.subject), escaped(fact.predicate), fact.object.raw, escaped(fact.source), fact.verified]
    return " | ".join(cells) + fact.remark + (STALE + fact.stale if fact.stale else "")


def rewriting(entity: Entity, old: Fact, new: Fact) -> Splice:
    """When only the date or the mark changes, the rest of the line stays as it was typed."""
    line = entity.document.text[old.start : old.end]
    text = line.rpartition(STALE)[0] if old.stale else line
    if old.verified and old[:6] == new[:6]:
        cut = text.rfind(old.verified + old.remark)
        text = text[:cut] + new.verified + text[cut + len(old.verified) :]
        return old.start, old.end, text + (STALE + new.stale if new.stale else "")
    return old.start, old.end, f"| {fact_line(new)} |" if line.startswith("|") else fact_line(new)


def adding(document: Document, facts: Sequence[Fact]) -> list[Splice]:
    """Each goes after the last line of its section, which is made if there is none."""
    text, newline, splices = document.text, document.newline, []
    for section, heading in HEADINGS.items():
        added = "".join(f"{newline}- {fact_line(f)}" for f in facts if f.is_relation == (section == "relations"))
        end = _section_end(text, section)
        if added:
            place = end or len(text.rstrip("\r\n"))
            splices.append((place, place, added if end else newline * 2 + heading + added))
    return splices


def _section_end(text: str, section: str) -> int:
    current, end = "", 0
    for start, line in lines(text, body_start(text)):
        current = current if section_name(line) is None else section_name(line) or ""
        if current == section and line.strip():
            end = start + len(line.rstrip("\r\n"))
    return end


def _scalar(value: str) -> str:
    """Quoted unless every YAML reader takes it for this very text."""
    bare = re.fullmatch(r"[^\W\d_][\w .-]*\w", value) and value.lower() not in (
        "yes",
        "no",
        "on",
        "off",
        "true",
        "false",
        "null",
    )
    return value if bare else quoted(re.sub("[\ufffe\uffff]", "", printable(value)))


def setting(document: Document, values: dict[str, str]) -> list[Splice]:
    """Set keys where they are, at the top or under `metadata`. The values are ids, numbers and dates."""
    header, limits, newline = frontmatter(document.text), bounds(document.text), document.newline
    fields = {field.key: field for field in reversed(header.fields)} if header else {}
    splices = []
    for key in values.keys() & fields.keys():
        start, raw = fields[key].start, fields[key].raw
        old = re.sub(r"(?:^|\s+)#.*", "", raw)  # a comment stays
        lead, trail = " " * (document.text[start - 1] == ":"), " " * bool(raw and not old)
        splices.append((start, start + len(old), lead + values[key] + trail))
    if absent := "".join(f"{key}: {value}{newline}" for key, value in values.items() if key not in fields):
        top = body_start(document.text)
        splices.append((limits[1], limits[1], absent) if limits else (top, top, f"---{newline}{absent}---{newline}"))
    return splices


def entity_text(name: str, label: str, kind: str, aliases: list[str], keys: dict[str, str], review: str = "") -> str:
    """An entity with no facts yet. `keys` holds its `qid`, `wikidata_rev` and `synced`, where it has them."""
    header = {"name": _scalar(name), "label": _scalar(label), "qid": keys.get("qid", ""), "type": _scalar(kind)}
    header |= {"aliases": f"[{', '.join(map(_scalar, aliases))}]", **keys}
    sections = [*HEADINGS.values(), *[f"## Review\n- review_after: {review}"] * bool(review)]
    return "---\n" + "".join(f"{k}: {v}\n" for k, v in header.items() if v) + "---\n" + "\n\n".join(sections) + "\n"


def taken_names(plan: Plan) -> set[str]:
    """Memories count too, so that a [[link]] never has two meanings."""
    files = (*plan.snapshot.documents, *(name for name in plan.snapshot.others if name.startswith(GRAPH)))
    return {fold(name.rpartition("/")[2]) for name in files}


def free_entity_name(taken: set[str], label: str, qid: str = "") -> str:
    stem = file_stem(label) or qid.lower() or "entity"
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 3))
    options = (stem, *[f"{stem}-{qid.lower()}"] * bool(qid))
    name = next(option for group in (options, numbered) for option in group if fold(option) not in taken)
    taken.add(fold(name))
    return name
