"""Import the JSONL file of the reference memory MCP server."""

import os
import re
import time
from collections import defaultdict
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter, ValidationError

from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import count
from memkeeper.graph import writing
from memkeeper.graph.entity import Entity, Fact, is_qid
from memkeeper.graph.graph import Graph
from memkeeper.graph.index import repair_graph_index
from memkeeper.markdown.splices import spliced
from memkeeper.memory.document import Document
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH, MAX_FILES, read_document

# How our own export writes a fact.
_EXPORTED = r"(?s)(.{1,200}?): (.+) \(source: (.*); verified: (\S*?)(?:; stale, now: (.+))?\)"
_ENTITY_OBJECT = r"(?:\[\[([^\[\]|\n]+)\]\]|(.*?))(?: \(([QPL]\d+)\))?"
_LONGEST_EXPORTED = 5000
_TAGS = ("label", "qid", "alias")

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Node(BaseModel):
    type: Literal["entity"]
    name: Name
    entityType: str = ""
    observations: list[str] = []

    def tagged(self, tag: str) -> list[str]:
        """Our export starts with the label. Without one, such lines are observations like any other."""
        if not self.observations or not self.observations[0].startswith("label: "):
            return []
        prefix = f"{tag}: "
        lines = [text for text in self.observations if text.startswith(prefix)]
        return [text.removeprefix(prefix) for text in lines if not re.fullmatch(_EXPORTED, text[:_LONGEST_EXPORTED])]

    def untagged(self) -> list[str]:
        tag_lines = {f"{tag}: {text}" for tag in _TAGS for text in self.tagged(tag)}
        return [text for text in self.observations if text.strip() and text not in tag_lines]


class _Edge(BaseModel):
    type: Literal["relation"]
    start: Name = Field(alias="from")
    to: Name
    relationType: Name


_RECORD: TypeAdapter[_Node | _Edge] = TypeAdapter(Annotated[_Node | _Edge, Field(discriminator="type")])


def _records(document: Document) -> list[_Node | _Edge]:
    records = []
    for number, line in enumerate(document.text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            records.append(_RECORD.validate_json(line))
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
    nodes = [record for record in records if isinstance(record, _Node)]
    edges = [record for record in records if isinstance(record, _Edge)]
    if len(nodes) > MAX_FILES / 2:
        raise MemkeeperError(f"{path} has more than {MAX_FILES // 2:,} entities, which is the limit.")
    nodes += [_Node(type="entity", name=edge.start) for edge in edges]  # the server allows a relation without one
    entities = _entities(plan, nodes)
    facts: defaultdict[Entity, list[Fact]] = defaultdict(list)
    # The file says neither where a fact came from nor when. It is the source, and its date the latest possible.
    source = f"import:{os.path.basename(path)}"
    day = time.strftime("%Y-%m-%d", time.localtime(file.mtime))
    for node in nodes:
        entity = entities[node.name]
        facts[entity] += [_fact(entity, text, source, day) for text in node.untagged()]
    for edge in edges:
        facts[entities[edge.start]].append(_relation(edge, entities))
    added = sum(_add(plan, entity, new) for entity, new in facts.items())
    if plan.changes:
        plan.steps.append(f"Imported {count(added, 'fact')} into {count(len(plan.changes), 'entity', 'entities')}")
    repair_graph_index(plan)


def _entities(plan: Plan, nodes: list[_Node]) -> dict[str, Entity]:
    """By the file's name for it: the entity here with that name, label or QID, or else a new one."""
    known = {}
    for entity in Graph(plan.snapshot).entities:
        for key in filter(None, (entity.label, entity.qid, entity.name)):
            known[key] = entity
    taken = writing.taken_names(plan)
    found = {}
    for node in nodes:
        if node.name in found:
            continue
        qid = next(filter(is_qid, node.tagged("qid")), "")
        found[node.name] = known.get(qid) or known.get(node.name) or _new_entity(node, qid, taken)
    return found


def _new_entity(node: _Node, qid: str, taken: set[str]) -> Entity:
    name = writing.free_entity_name(taken, node.name, qid)
    label = next(iter(node.tagged("label")), node.name)
    text = writing.entity_text(name, label, node.entityType or "thing", node.tagged("alias"), {"qid": qid})
    return Entity(Document(f"{GRAPH}{name}.md", text, 0))


def _relation(edge: _Edge, entities: dict[str, Entity]) -> Fact:
    end = writing.free_entity_name(set(), edge.to)
    if edge.to in entities:
        end = entities[edge.to].name
    return Fact(0, 0, entities[edge.start].name, edge.relationType, writing.term("", link=end), is_relation=True)


def _fact(entity: Entity, text: str, source: str, day: str) -> Fact:
    return _exported_fact(entity, text) or writing.new_fact(entity.name, "observation", writing.term(text), source, day)


def _exported_fact(entity: Entity, text: str) -> Fact | None:
    if len(text) >= _LONGEST_EXPORTED:
        return None
    exported = re.fullmatch(_EXPORTED, text)
    if not exported:
        return None
    predicate, written, source, verified, stale = exported.groups("")
    value = re.fullmatch(_ENTITY_OBJECT, written, re.S)
    if not value:
        return None
    link, label, qid = value.groups("")
    fact = writing.new_fact(entity.name, predicate, writing.term(label, qid, link), source, writing.escaped(verified))
    return fact._replace(stale=writing.escaped(stale))


def _add(plan: Plan, entity: Entity, facts: list[Fact]) -> int:
    held = {_gist(fact) for fact in entity.facts}
    new = []
    for fact in facts:
        if _gist(fact) not in held:
            held.add(_gist(fact))
            new.append(fact)
    plan.write(entity.document.name, spliced(entity.document.text, writing.adding(entity.document, new)))
    return len(new)


def _gist(fact: Fact) -> tuple[str, str]:
    """What is left of a fact once it has been written to a file and read back."""
    predicate = " ".join(fact.predicate.split()).rstrip(":")
    return predicate, fact.object.label
