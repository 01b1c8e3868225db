"""Bring back a retired memory, with its index entry and the links to it."""

import os
import re
from collections import defaultdict
from collections.abc import Callable

from memkeeper.core.errors import Refused
from memkeeper.core.text import some
from memkeeper.history.past import name_before_retiring
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.marks import find_marks
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document
from memkeeper.memory.listing import inserting, list_memories
from memkeeper.memory.names import fold
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import is_live
from memkeeper.repair import report
from memkeeper.repair.report import Marker
from memkeeper.repair.unlink import CONTEXT, MARK, unlink


def _markers(plan: Plan) -> list[Marker]:
    """Only those that name a place in the folder count."""
    markers = report.markers(plan)
    return [marker for marker in markers if is_live(marker["memory"]) and not os.path.isabs(marker["memory"])]


def homes(plan: Plan) -> dict[str, str]:
    """Each retired file, oldest first, with the name it had."""
    marked = {marker["stored"]: marker["memory"] for marker in _markers(plan) if marker["kind"] == "file"}
    return {stored: marked.get(stored) or name_before_retiring(stored) for stored in plan.snapshot.retired}


def find_retired(plan: Plan, written: str) -> str:
    """The latest retired file that the name can mean, or nothing."""
    home_of = homes(plan)
    key = written.replace(os.sep, "/")
    for stored in home_of:
        if key == stored or key.endswith("/" + stored):
            return stored
    found = (
        [stored for stored, home in home_of.items() if is_called(home, key)]
        or [stored for stored in home_of if is_called(stored, key)]
        or [stored for stored in home_of if fold(key) in _declared_spellings(plan, stored)]
    )
    if len({home_of[stored] for stored in found}) > 1:
        raise Refused(f"{written} can mean several retired files: {some(found)}.", "Give one of those paths.")
    return max(found, key=_order_of_retiring, default="")


def is_called(name: str, written: str) -> bool:
    return fold(written) in (fold(name), fold(name.rpartition("/")[2]))


def _order_of_retiring(stored: str) -> tuple[str, int, str]:
    """By day, and then plan.md, plan-2.md, plan-10.md."""
    return stored.partition("/")[0], len(stored), stored


def _declared_spellings(plan: Plan, stored: str) -> list[str]:
    declared = re.findall(r"(?m)^name:(.*)", plan.text(stored)[:2000])
    return [fold(name) for name in declared[:1]]


def restore_retired(plan: Plan, stored: str, home: str = "") -> str:
    """Returns the name that it has again."""
    name = home or homes(plan)[stored]
    markers = _markers(plan)
    if plan.content(name):
        raise Refused(f"{name} exists already, so {stored} was left where it is.", "Retire or rename that one first.")
    plan.move(stored, name)
    if name in plan.snapshot.documents:
        _reconnect(plan, name, stored, markers)
    report.add(plan, report.RESTORED, [f"- {report.quoted(stored)}", *_unlink_retired(plan)])
    plan.steps.insert(0, f"Restored {name} from {stored}")
    return name


def _reconnect(plan: Plan, name: str, stored: str, markers: list[Marker]) -> None:
    """Reverse the edits of its retirement, the last first."""
    retirements = [place for place, marker in enumerate(markers) if marker.get("stored") == stored]
    retired_at = max(retirements, default=len(markers))
    present = plan.snapshot.documents
    due: defaultdict[str, list[Marker]] = defaultdict(list)
    for place, marker in enumerate(markers):
        points_at_it = marker["memory"] == name and place > retired_at
        is_its_own = marker.get("file") == name  # its links to memories that have come back meanwhile
        if (points_at_it or is_its_own) and marker["memory"] in present and marker.get("file") in present:
            due[marker["kind"]].append(marker)
    _edit_each_file(plan, due["link"], _links_back)
    for entry in due["entry"]:
        _put_entry_back(plan, entry)
    _edit_each_file(plan, due["repointed"], _links_back)
    if not retirements:
        _relink_by_name(plan, name)
    list_memories(plan, {name})


def _edit_each_file(plan: Plan, markers: list[Marker], edits: Callable[[Document, list[Marker]], list[Splice]]) -> None:
    documents = plan.snapshot.documents
    by_file = defaultdict(list)
    for marker in markers:
        by_file[marker["file"]].append(marker)
    for file in filter(plan.can_edit, by_file):
        plan.edit(documents[file], edits(documents[file], by_file[file]))


def _put_entry_back(plan: Plan, marker: Marker) -> None:
    index = plan.snapshot.documents[marker["file"]]
    if any(target == marker["memory"] and index.is_entry(link) for link, target in plan.snapshot.pointers(index)):
        return
    lines = marker["text"].rstrip("\r\n").replace("\r\n", "\n").split("\n")
    plan.edit(index, [inserting(index, _entry_place(index.text, marker), lines)])


def _entry_place(text: str, marker: Marker) -> int | None:
    """After the line it followed, else before the one it preceded, else under its heading."""
    if not marker["above"]:
        return body_start(text)
    patterns = [re.escape(marker["above"])]
    if marker["below"]:
        patterns.append(rf"(?={re.escape(marker['below'])}\r?$)")
    if marker["heading"]:
        patterns.append(rf"{re.escape(marker['heading'])}[ \t]*\r?\n(?:\r?\n(?!#))?")
    for pattern in patterns:
        found = re.search(rf"(?m)^{pattern}", text)
        if found:
            return found.end()
    return None


def _links_back(document: Document, markers: list[Marker]) -> list[Splice]:
    """Pair each marker with the mark that has its words, and the most of its context before them."""
    text = document.text
    free_marks = find_marks(text)
    markers = [{**marker, "words": words} for marker in markers if (words := _up_to_successor(marker["now"]))]
    splices: list[Splice] = []
    for context_size in range(CONTEXT, -1, -1):
        waiting: dict[str, list[Marker]] = {}
        for marker in reversed(markers):
            context = marker["context"][max(0, len(marker["context"]) - context_size) :]
            waiting.setdefault(context + marker["words"], []).append(marker)
        lengths = sorted(set(map(len, waiting)), reverse=True)
        still_free = []
        for words_end, end in free_marks:
            endings = (text[max(0, words_end - length) : words_end] for length in lengths)
            ending = next(filter(waiting.get, endings), None)
            if ending is None:
                still_free.append((words_end, end))
                continue
            marker = waiting[ending].pop()
            splices.append((words_end - len(marker["words"]), end, marker["was"]))
        free_marks = still_free
        markers = [marker for group in waiting.values() for marker in reversed(group)]
    return splices


def _up_to_successor(marked: str) -> str:
    """A name and the opening words of its mark. What follows changes when the successor leaves in its turn."""
    return next((marked[:words_end] for words_end, end in find_marks(marked) if end == len(marked)), "")


def _relink_by_name(plan: Plan, name: str) -> None:
    """A folder made by hand has no markers, so go by the text: "name (retired)"."""
    memory = plan.snapshot.documents[name]
    spellings = "|".join(re.escape(spelling) for spelling in (memory.stem, memory.value("name")) if spelling)
    pattern = re.compile(rf"(?<![\w-])(`?)({spellings})(?:\.md)?\1{re.escape(MARK)}")
    for document in plan.snapshot.documents.values():
        if plan.can_edit(document.name):
            plan.edit(document, [(*match.span(), f"[[{match[2]}]]") for match in pattern.finditer(document.text)])


def _unlink_retired(plan: Plan) -> list[str]:
    """What came back may point at memories that are still retired. Returns the marker lines."""
    snapshot = plan.snapshot
    away = {stored: home for stored, home in homes(plan).items() if home not in snapshot.documents}
    spellings = {fold(home.rpartition("/")[2]): home for home in away.values()}
    for stored, home in away.items():
        spellings |= dict.fromkeys(_declared_spellings(plan, stored), home)
    leaving = set(away.values())
    lines = []
    for document in snapshot.documents.values():
        if leaving and document.name in plan.changes:
            lines += [line for _, line in unlink(plan, snapshot, document, leaving, spellings)]
    return lines
