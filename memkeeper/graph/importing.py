"""Import the JSONL file of the reference memory MCP server."""

import os
import re
import time
from collections import defaultdict
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from memkeeper.errors import MemkeeperError
from memkeeper.graph import writing
from memkeeper.graph.entity import Entity, Fact, Term, is_qid
from memkeeper.graph.index import repair_graph_index
from memkeeper.graph.model import Graph
from memkeeper.memory.document import Document
from memkeeper.memory.plan import Plan, spliced
from memkeeper.memory.snapshot import GRAPH, MAX_FILES, read_document
from memkeeper.text import count

# How our own export writes a fact.
_EXPORTED = r"(?s)(.{1,200}?): (.+) \(source: (.*); verified: (\S*?)(?:; stale, now: (.+))?\)"
_ENTITY_OBJECT = r"(?:\[\[([^\[\]|\n]+)\]\]|(.*?))(?: \(([QPL]\d+)\))?"

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Node(BaseModel):
    type: Literal["entity"]
    name: Name
    entityType: str = ""
    observations: list[str] = []

    def tagged(self, tag: str) -> list[str]:
        """Our export starts with the label. Without one, such lines are observations like any other."""
        ours = self.observations[:1] and self.observations[0].startswith("label: ")
        lines = (text for text in self.observations if ours and not re.fullmatch(_EXPORTED, text[:5000]))
        return [text.removeprefix(f"{tag}: ") for text in lines if text.startswith(f"{tag}: ")]


class _Edge(BaseModel):
    type: Literal["relation"]
    start: Name = Field(alias="from")
    to: Name
    relationType: Name


_RECORD: TypeAdapter[_Node | _Edge] = TypeAdapter(Annotated[_Node | _Edge, Field(discriminator="type")])


def _records(document: Document) -> list[_Node | _Edge]:
    records = []
    for number, line in enumerate(document.text.removeprefix("\ufeff").split("\n"), 1):
        try:
            records += [_RECORD.validate_json(line)] if line.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"][1:]), first["msg"]])
            raise MemkeeperError(f"{document.name}, line {number}: {cause}.", "Nothing was imported.") from None
    return records


def import_jsonl(plan: Plan, path: str) -> None:
    try:
        file = read_document(path, path)
    except MemkeeperError as error:
        raise MemkeeperError(f"{path} is {error}.", "Nothing was imported.") from None
    records = _records(file)
    nodes, edges = [r for r in records if isinstance(r, _Node)], [r for r in records if isinstance(r, _Edge)]
    if len(nodes) > MAX_FILES / 2:
        raise MemkeeperError(f"{path} has more than {MAX_FILES // 2:,} entities, which is the limit.")
    nodes += [_Node(type="entity", name=edge.start) for edge in edges]  # the server allows a relation without one
    entities = _entities(plan, nodes)
    facts: defaultdict[Entity, list[Fact]] = defaultdict(list)
    # The file says neither where a fact came from nor when. It is the source, and its date the latest possible.
    origin = f"import:{os.path.basename(path)}", time.strftime("%Y-%m-%d", time.localtime(file.mtime))
    for node in nodes:
        tags = {f"{tag}: {text}" for tag in ("label", "qid", "alias") for text in node.tagged(tag)}
        texts = (text for text in node.observations if text.strip() and text not in tags)
        facts[entities[node.name]] += [_fact(entities[node.name], text, *origin) for text in texts]
    for edge in edges:
        end = entities[edge.to].name if edge.to in entities else writing.free_entity_name(set(), edge.to)
        start, target = entities[edge.start], writing.term("", link=end)
        facts[start].append(Fact(0, 0, start.name, edge.relationType, target, is_relation=True))
    added = sum(_add(plan, entity, new) for entity, new in facts.items())
    if plan.changes:
        plan.steps.append(f"Imported {count(added, 'fact')} into {count(len(plan.changes), 'entity', 'entities')}")
    repair_graph_index(plan)


def _entities(plan: Plan, nodes: list[_Node]) -> dict[str, Entity]:
    """By the file's name for it: the entity here with that name, label or QID, or else a new one."""
    known = {key: e for e in Graph(plan.snapshot).entities for key in (e.label, e.qid, e.name) if key}
    taken, found = writing.taken_names(plan), {}
    for node in (node for node in nodes if node.name not in found):
        label, qid = next(iter(node.tagged("label")), node.name), next(filter(is_qid, node.tagged("qid")), "")
        if not (entity := known.get(qid) or known.get(node.name)):
            name = writing.free_entity_name(taken, node.name, qid)
            text = writing.entity_text(name, label, node.entityType or "thing", node.tagged("alias"), {"qid": qid})
            entity = Entity(Document(f"{GRAPH}{name}.md", text, 0))
        found[node.name] = entity
    return found


def _fact(entity: Entity, text: str, source: str, day: str) -> Fact:
    exported = re.fullmatch(_EXPORTED, text) if len(text) < 5000 else None
    value = exported and re.fullmatch(_ENTITY_OBJECT, exported[2], re.S)
    if not exported or not value:
        return writing.new_fact(entity.name, "observation", writing.term(text), source, day)
    term = writing.term(value[2] or "", value[3] or "", value[1] or "")
    fact = writing.new_fact(entity.name, exported[1], term, exported[3], writing.escaped(exported[4]))
    return fact._replace(stale=writing.escaped(exported[5] or ""))


def _add(plan: Plan, entity: Entity, facts: list[Fact]) -> int:
    def key(predicate: str, value: Term) -> tuple[str, str]:
        return " ".join(predicate.split()).rstrip(":"), value.label

    held, new = {key(fact.predicate, fact.object) for fact in entity.facts}, []
    for fact in facts:
        if key(fact.predicate, fact.object) not in held:
            held.add(key(fact.predicate, fact.object))
            new.append(fact)
    plan.write(entity.document.name, spliced(entity.document.text, writing.adding(entity.document, new)))
    return len(new)
