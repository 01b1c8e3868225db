"""`_kg/INDEX.md`, and the one line in MEMORY.md that leads to it."""

from collections.abc import Collection

from memkeeper.claude.index_load import load_index
from memkeeper.core.text import count
from memkeeper.graph.entity import Entity
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link
from memkeeper.markdown.splices import spliced
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.listing import appending, entry_span
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot

GRAPH_INDEX = f"{GRAPH}INDEX.md"
POINTER = f"- [Knowledge graph]({GRAPH_INDEX}) — sourced, dated facts on outside things; read it before stating one"


def entry(entity: Entity) -> str:
    about = ", ".join(filter(None, (entity.value("type"), entity.qid)))
    link = f"- [{plain(entity.label)}]({link_target(GRAPH_INDEX, entity.document.name)})"
    if not about:
        return link
    return f"{link} — {plain(about)}"


def unlisted(snapshot: Snapshot) -> list[Document]:
    if GRAPH_INDEX in snapshot.faults:
        return []
    index = snapshot.documents.get(GRAPH_INDEX)
    if not index:
        return list(snapshot.entities)
    listed = {target for _, target in snapshot.pointers(index)}
    return [document for document in snapshot.entities if document.name not in listed]


def dead_entries(snapshot: Snapshot) -> list[Link]:
    index = snapshot.documents.get(GRAPH_INDEX)
    if not index:
        return []
    dead = []
    for link, target in zip(index.scan.links, snapshot.targets(index), strict=True):
        exists = target in snapshot.documents or target in snapshot.others
        if target.startswith(GRAPH) and not exists and index.is_entry(link):
            dead.append(link)
    return dead


def lacks_pointer(snapshot: Snapshot) -> bool:
    return bool(snapshot.entities) and GRAPH_INDEX not in snapshot.listed and INDEX not in snapshot.faults


def repair_graph_index(plan: Plan, removable: Collection[str] | None = None) -> None:
    """`removable` limits the dead entries that are taken out to those of these files."""
    _update_entries(plan, removable)
    if lacks_pointer(plan.snapshot) and plan.can_edit(INDEX):
        _add_pointer(plan)


def _update_entries(plan: Plan, removable: Collection[str] | None) -> None:
    missing = unlisted(plan.snapshot)
    dead = dead_entries(plan.snapshot)
    if dead and removable is not None:
        dead = [link for link in dead if plan.snapshot.documents[GRAPH_INDEX].target(link) in removable]
    if not (missing or dead) or not plan.can_edit(GRAPH_INDEX):
        return
    index = plan.snapshot.documents.get(GRAPH_INDEX) or Document(GRAPH_INDEX, "# Entities\n", 0)
    splices = [(*entry_span(index, link), "") for link in dead]
    if missing:
        splices.append(appending(index, [entry(Entity(document)) for document in missing]))
    plan.edit(index, splices)
    plan.steps.append(f"Updated {count(len(missing) + len(dead), 'line')} in {GRAPH_INDEX}")


def _add_pointer(plan: Plan) -> None:
    """At the end of MEMORY.md, unless the client would cut it off there."""
    main = plan.snapshot.documents.get(INDEX) or Document(INDEX, "", 0)
    splice = appending(main, [POINTER])
    if load_index(spliced(main.text, [splice])).cut_lines:
        top = body_start(main.text)
        splice = (top, top, POINTER + main.newline + main.newline)
    plan.edit(main, [splice])
    plan.steps.append(f"Pointed {INDEX} to {GRAPH_INDEX}")
