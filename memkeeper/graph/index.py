"""`_kg/INDEX.md`, and the one line in MEMORY.md that leads to it."""

from memkeeper.claude.index_load import load_index
from memkeeper.graph.entity import Entity
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.listing import appending, entry_span
from memkeeper.memory.plan import Plan, spliced
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot
from memkeeper.text import count

GRAPH_INDEX = f"{GRAPH}INDEX.md"
POINTER = f"- [Knowledge graph]({GRAPH_INDEX}) — sourced, dated facts on outside things; read it before stating one"


def entry(entity: Entity) -> str:
    about = ", ".join(filter(None, (entity.value("type"), entity.qid)))
    link = f"- [{plain(entity.label)}]({link_target(GRAPH_INDEX, entity.document.name)})"
    return f"{link} — {plain(about)}" if about else link


def unlisted(snapshot: Snapshot) -> list[Document]:
    index = snapshot.documents.get(GRAPH_INDEX)
    listed = {target for _, target in snapshot.pointers(index)} if index else set()
    return [] if GRAPH_INDEX in snapshot.faults else [d for d in snapshot.entities if d.name not in listed]


def dead_entries(snapshot: Snapshot) -> list[Link]:
    index = snapshot.documents.get(GRAPH_INDEX)
    links = zip(index.scan.links, snapshot.targets(index), strict=True) if index else ()
    dead = (
        link
        for link, to in links
        if to.startswith(GRAPH) and to not in snapshot.documents and to not in snapshot.others
    )
    return [link for link in dead if index and index.is_entry(link)]


def lacks_pointer(snapshot: Snapshot) -> bool:
    return bool(snapshot.entities) and GRAPH_INDEX not in snapshot.listed and INDEX not in snapshot.faults


def repair_graph_index(plan: Plan) -> None:
    snapshot = plan.snapshot
    index = snapshot.documents.get(GRAPH_INDEX) or Document(GRAPH_INDEX, "# Entities\n", 0)
    missing, dead = unlisted(snapshot), dead_entries(snapshot)
    if (missing or dead) and plan.can_edit(GRAPH_INDEX):
        added = [appending(index, [entry(Entity(document)) for document in missing])] if missing else []
        plan.edit(index, [*((*entry_span(index, link), "") for link in dead), *added])
        plan.steps.append(f"Updated {count(len(missing) + len(dead), 'line')} in {GRAPH_INDEX}")
    if lacks_pointer(plan.snapshot) and plan.can_edit(INDEX):
        main = plan.snapshot.documents.get(INDEX) or Document(INDEX, "", 0)
        last, top = appending(main, [POINTER]), body_start(main.text)
        is_cut = load_index(spliced(main.text, [last])).cut_lines
        plan.edit(main, [(top, top, POINTER + main.newline * 2) if is_cut else last])
        plan.steps.append(f"Pointed {INDEX} to {GRAPH_INDEX}")
