"""Bring back a retired memory, with its index entry and the links to it."""

import os
import re
from typing import Any

from memkeeper.errors import Refused
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.listing import appending, list_memories
from memkeeper.memory.names import fold
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import is_live
from memkeeper.repair import report
from memkeeper.repair.retire import CONTEXT, MARK, unlink
from memkeeper.text import some

Record = dict[str, Any]
_KEYS = {
    "file": ("memory", "stored"),
    "entry": ("memory", "file", "text", "above", "below", "heading"),
    "link": ("memory", "file", "was", "now", "context"),
}


def _records(plan: Plan) -> list[Record]:
    """People edit reports, so only records that are whole and name a place in the folder count."""
    records = (record for record in report.records(plan) if record.get("kind") in ("file", "entry", "link"))
    whole = (record for record in records if all(isinstance(record.get(key), str) for key in _KEYS[record["kind"]]))
    return [record for record in whole if is_live(record["memory"]) and not os.path.isabs(record["memory"])]


def _homes(plan: Plan) -> dict[str, str]:
    """Each retired file, oldest first, with the name it had."""
    recorded = {record["stored"]: record["memory"] for record in _records(plan) if record["kind"] == "file"}
    return {name: recorded.get(name) or re.sub(r"_retired[^/]*/", "", name) for name in plan.snapshot.retired}


def find_retired(plan: Plan, written: str) -> str:
    """The latest retired file that the name can mean, or nothing."""
    homes, key = _homes(plan), written.replace(os.sep, "/")
    if exact := [stored for stored in homes if key == stored or key.endswith("/" + stored)]:
        return exact[0]
    found = [
        s for s, home in homes.items() if fold(key) in map(fold, (home, *(n.rpartition("/")[2] for n in (s, home))))
    ]
    found = found or [stored for stored in homes if fold(key) == fold(_declared_name(plan, stored))]
    if len({homes[stored] for stored in found}) > 1:
        raise Refused(f"{written} can mean several retired files: {some(found)}.", "Give one of those paths.")
    return max(found, key=lambda stored: (stored.partition("/")[0], len(stored), stored), default="")


def _declared_name(plan: Plan, stored: str) -> str:
    content = plan.content(stored)
    declared = re.search(r"(?m)^name:(.*)", content.data[:2000].decode(errors="replace") if content else "")
    return declared[1] if declared else "/"


def restore(plan: Plan, stored: str) -> None:
    name, records = _homes(plan)[stored], _records(plan)
    if plan.content(name):
        raise Refused(f"{name} exists already, so {stored} was left where it is.", "Retire or rename that one first.")
    plan.move(stored, name)
    if name in plan.snapshot.documents:
        _reconnect(plan, name, stored, records)
    report.add(plan, report.RESTORED, [f"- {report.quoted(stored)}", *_unlink_retired(plan)])
    plan.steps.insert(0, f"Restored {name} from {stored}")


def _reconnect(plan: Plan, name: str, stored: str, records: list[Record]) -> None:
    retirements = [n for n, record in enumerate(records) if record["kind"] == "file" and record["stored"] == stored]
    for place, record in enumerate(records):
        # Links to it since it was retired, and its own links to memories that have come back meanwhile.
        concerned = record.get("file") == name or (record["memory"] == name and retirements and place > retirements[-1])
        if concerned and {record["memory"], record.get("file")} <= plan.snapshot.documents.keys():
            (_put_entry_back if record["kind"] == "entry" else _put_link_back)(plan, record)
    if not retirements:
        _relink_by_name(plan, name)
    list_memories(plan, {name})


def _put_entry_back(plan: Plan, record: Record) -> None:
    index = plan.snapshot.documents[record["file"]]
    if any(target == record["memory"] and index.is_entry(link) for link, target in plan.snapshot.pointers(index)):
        return
    lines = record["text"].rstrip("\r\n").replace("\r\n", "\n").split("\n")
    place = _entry_place(index.text, record)
    text = "".join(line + index.newline for line in lines)
    plan.edit(index, [appending(index, lines) if place is None else (place, place, text)])


def _entry_place(text: str, record: Record) -> int | None:
    """After the line it followed, else before the one it preceded, else under its heading."""
    if not record["above"]:
        return body_start(text)
    above, below, heading = (re.escape(record[key]) for key in ("above", "below", "heading"))
    for pattern in (above, below and rf"(?={below}\r?$)", heading and rf"{heading}[ \t]*\r?\n(?:\r?\n(?!#))?"):
        if found := pattern and re.search(rf"(?m)^\ufeff?{pattern}", text):
            return found.end()
    return None


def _put_link_back(plan: Plan, record: Record) -> None:
    document = plan.snapshot.documents[record["file"]]

    def likeness(start: int) -> int:
        lead = document.text[max(0, start - CONTEXT) : start]
        return max(size for size in range(len(lead) + 1) if record["context"].endswith(lead[len(lead) - size :]))

    starts = [match.start() for match in re.finditer(re.escape(record["now"]), document.text)]
    if starts and plan.can_edit(document.name):
        start = max(starts, key=likeness)
        plan.edit(document, [(start, start + len(record["now"]), record["was"])])


def _relink_by_name(plan: Plan, name: str) -> None:
    """A folder made by hand has no records, so go by the text: "name (retired)"."""
    memory = plan.snapshot.documents[name]
    spellings = "|".join(re.escape(spelling) for spelling in (memory.stem, memory.value("name")) if spelling)
    pattern = re.compile(rf"(?<![\w-])(`?)({spellings})(?:\.md)?\1{re.escape(MARK)}")
    for document in plan.snapshot.documents.values():
        if plan.can_edit(document.name):
            plan.edit(document, [(*match.span(), f"[[{match[2]}]]") for match in pattern.finditer(document.text)])


def _unlink_retired(plan: Plan) -> list[str]:
    """What came back may point at memories that are still retired."""
    homes = {home for home in _homes(plan).values() if home not in plan.snapshot.documents}
    if not homes:
        return []
    spellings = {fold(home.rpartition("/")[2]): home for home in homes}
    spellings |= {fold(_declared_name(plan, stored)): home for stored, home in _homes(plan).items() if home in homes}
    snapshot = plan.snapshot
    touched = [document for document in snapshot.documents.values() if document.name in plan.changes]
    return [line for document in touched for _, line in unlink(plan, snapshot, document, homes, spellings)]
