"""Take memories out of use without deleting them."""

import os

from memkeeper.core.errors import Refused
from memkeeper.memory.entries import plain
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import INDEX
from memkeeper.repair import report
from memkeeper.repair.unlink import unlink


def retire(plan: Plan, names: list[str], reason: str) -> None:
    snapshot = plan.snapshot
    leaving = set(names)
    _check(plan, leaving)
    markers: dict[str, list[str]] = {name: [] for name in names}
    for document in snapshot.documents.values():
        if document.name not in leaving:
            for target, marker in unlink(plan, snapshot, document, leaving, {}):
                markers[target].append(marker)
    why = f"{plain(reason).rstrip('.')}."
    lines = []
    for name in names:
        stored = _put_away(plan, name)
        lines.append(f"- {plain(stored.partition('/')[2])}: {why}")
        lines.append(report.marker_line(kind="file", memory=name, stored=stored))
        lines += markers[name]
    report.add(plan, report.RETIRED, lines)
    list_memories(plan, snapshot.listed - leaving)  # those that only a retired index led to


def _put_away(plan: Plan, name: str) -> str:
    wanted = f"{report.retired_folder(plan)}/{name}"
    # A memory called REPORT.md must not take the report's place.
    stored = plan.free_name(wanted.replace("/REPORT.md", "/REPORT-memory.md"))
    plan.move(name, stored)
    plan.retired[name] = stored
    plan.steps.append(f"Retired {name} to {stored}")
    return stored


def _check(plan: Plan, leaving: set[str]) -> None:
    if INDEX in leaving:
        raise Refused(f"{INDEX} cannot be retired: the client would rebuild it, and list every retired memory.")
    if INDEX in plan.snapshot.faults:
        why = plan.snapshot.faults[INDEX]
        raise Refused(f"{INDEX} cannot be read, so its entries could not be taken out: {why}.")
    for name in plan.snapshot.documents.keys() - leaving:
        path = os.path.join(plan.folder, name)
        if os.path.islink(path) and os.path.relpath(os.path.realpath(path), plan.folder) in leaving:
            raise Refused(f"{name} is a link to a memory that would be retired.", "Retire both together.")
