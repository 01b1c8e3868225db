"""Take memories out of use without deleting them."""

import os
from collections.abc import Iterator

from memkeeper.errors import Refused
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document
from memkeeper.memory.entries import plain
from memkeeper.memory.listing import entry_span, list_memories, stands_alone
from memkeeper.memory.names import fold
from memkeeper.memory.plan import Plan, Splice, spliced
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.repair import report
from memkeeper.text.credentials import redact

MARK = " (retired)"
CONTEXT = 40


def retire(plan: Plan, names: list[str], reason: str, replaced_by: str = "") -> None:
    snapshot, leaving = plan.snapshot, set(names)
    _check(plan, leaving, replaced_by)
    records: dict[str, list[str]] = {name: [] for name in names}
    for document in snapshot.documents.values():
        if document.name not in leaving:
            for target, line in unlink(plan, snapshot, document, leaving, {}):
                records[target].append(line)
    lines = []
    for name in names:
        # A memory called REPORT.md must not take the report's place.
        stored = plan.free_name(f"{report.retired_folder(plan)}/{name}".replace("/REPORT.md", "/REPORT-memory.md"))
        plan.move(name, stored)
        successor = f" Replaced by {plain(replaced_by)}." if replaced_by else ""
        lines += [f"- {plain(stored.partition('/')[2])}: {plain(reason).rstrip('.')}.{successor}"]
        lines += [report.record(kind="file", memory=name, stored=stored), *records[name]]
        plan.steps.append(f"Retired {name} to {stored}")
    report.add(plan, report.RETIRED, lines)
    list_memories(plan, snapshot.listed - leaving)  # those that only a retired index led to


def _check(plan: Plan, leaving: set[str], replaced_by: str) -> None:
    if INDEX in leaving:
        raise Refused(f"{INDEX} cannot be retired: the client would rebuild it, and list every retired memory.")
    if why := plan.snapshot.faults.get(INDEX):
        raise Refused(f"{INDEX} cannot be read, so its entries could not be taken out: {why}.")
    if replaced_by in leaving:
        raise Refused(f"{replaced_by} cannot replace itself.")
    for name in plan.snapshot.documents.keys() - leaving:
        path = os.path.join(plan.folder, name)
        if os.path.islink(path) and os.path.relpath(os.path.realpath(path), plan.folder) in leaving:
            raise Refused(f"{name} is a link to a memory that would be retired.", "Retire both together.")


def unlink(
    plan: Plan, snapshot: Snapshot, document: Document, leaving: set[str], spellings: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """Take out the document's entries for these names, and turn its links to them into text.

    `spellings` resolves [[links]] to files that have left already. Yields each name with a record for `restore`.
    """
    splices: list[Splice] = []
    for link, resolved in snapshot.pointers(document):
        target = resolved or (spellings.get(fold(link.target.partition("#")[0]), "") if link.wiki else "")
        if target not in leaving or _is_inside(link, splices):
            continue
        if stands_alone(snapshot, document, link, leaving):
            splices.append((*entry_span(document, link), ""))
            yield target, report.record(kind="entry", memory=target, **_entry_place(document, *splices[-1][:2]))
        elif not document.text.startswith(MARK, link.end):
            was = document.text[link.start : link.end]
            is_definition = was.startswith(f"[{link.label}]:")
            now = (f"{link.label}: {link.target}" if is_definition else link.label or link.target).strip() + MARK
            context = redact(spliced(document.text[: link.start], splices))[-CONTEXT:]
            yield (
                target,
                report.record(kind="link", memory=target, file=document.name, was=was, now=now, context=context),
            )
            splices.append((link.start, link.end, now))
    plan.edit(document, splices)


def _entry_place(index: Document, start: int, end: int) -> dict[str, str]:
    head = index.text[body_start(index.text) : start]
    return {
        "file": index.name,
        "text": index.text[start:end],
        "above": head[head.rstrip().rfind("\n") + 1 :],  # the line before, and any blank ones
        "below": index.text[end:].partition("\n")[0].rstrip("\r"),
        "heading": _last_heading(head),
    }


def _last_heading(text: str) -> str:
    start = text.rfind("\n#") + 1
    if not text.startswith("#", start):
        return ""
    return text[start:].partition("\n")[0].strip()


def _is_inside(link: Link, splices: list[Splice]) -> bool:
    return bool(splices) and link.start < splices[-1][1]
