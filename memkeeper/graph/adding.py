"""Add entities and facts."""

import time
from typing import NamedTuple

from memkeeper.core.errors import Refused
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.text import DAY, count
from memkeeper.graph import writing
from memkeeper.graph.checksum import mark_checked
from memkeeper.graph.entity import Entity, Fact, Term
from memkeeper.graph.graph import Graph
from memkeeper.graph.index import repair_graph_index
from memkeeper.graph.replies import Item, Snak
from memkeeper.memory.document import Document
from memkeeper.memory.names import file_stem, fold
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH

REVIEW_DAYS = 90
_INSTANCE_OF = "P31"
_TYPED_LINK = lazy_regex(r"\[\[([^\[\]|\n]+)\]\](?: *\((Q\d+)\))?")


class Fetched(NamedTuple):
    item: Item
    label: str
    aliases: list[str]
    statements: list[tuple[str, Snak]]  # each with its property's id
    labels: dict[str, str]
    warnings: list[str]


def object_of(snak: Snak, labels: dict[str, str], graph: Graph) -> Term:
    local = graph.with_qid(snak.item)
    if local:
        return writing.term("", snak.item, link=local.name)
    return writing.term(snak.text(labels), snak.item)


def create_entity(plan: Plan, label: str, kind: str, aliases: list[str], keys: dict[str, str]) -> Document:
    name = writing.free_entity_name(writing.taken_names(plan), label, keys.get("qid", ""))
    review = time.strftime("%Y-%m-%d", time.localtime(plan.now + REVIEW_DAYS * DAY))
    plan.write(f"{GRAPH}{name}.md", writing.entity_text(name, label, kind, aliases, keys, review))
    plan.steps.append(f"Added {GRAPH}{name}.md")
    return plan.snapshot.documents[f"{GRAPH}{name}.md"]


def add_local(plan: Plan, label: str, kind: str, aliases: list[str]) -> None:
    for entity in Graph(plan.snapshot).entities:
        if entity.label.casefold() == label.casefold():
            raise Refused(f"{label} is in the graph already, as {entity.document.name}.")
    create_entity(plan, label, kind or "thing", aliases, {})
    repair_graph_index(plan)


def add_item(plan: Plan, fetched: Fetched, kind: str, aliases: list[str]) -> None:
    """A new entity, or more facts for one that has this QID, or has this label and no QID yet."""
    graph = Graph(plan.snapshot)
    item = fetched.item
    keys = {"qid": item.id, "wikidata_rev": str(item.lastrevid), "synced": plan.today}
    known = graph.with_qid(item.id) or _namesake_without_qid(graph, fetched.label)
    if known:
        name = known.document.name
        # Where it has a QID, its older facts have not been checked against this revision. Sync will record that.
        if not known.qid:
            plan.edit(known.document, writing.setting(known.document, keys))
    else:
        known_as = list(dict.fromkeys([*aliases, *fetched.aliases]))
        name = create_entity(plan, fetched.label, kind or _first_class(fetched), known_as, keys).name
    entity = Entity(plan.snapshot.documents[name])
    new_facts = _facts_not_held(entity, fetched, graph, plan.today)
    if new_facts:
        plan.edit(entity.document, writing.adding(entity.document, new_facts))
        plan.steps.append(f"Imported {count(len(new_facts), 'fact')} from {item.id}")
    if not any(old.source.startswith("wikidata:") for old in entity.facts):
        mark_checked(plan, name, item)
    repair_graph_index(plan)


def _namesake_without_qid(graph: Graph, label: str) -> Entity | None:
    for entity in graph.entities:
        if not entity.qid and entity.label.casefold() == label.casefold():
            return entity
    return None


def _first_class(fetched: Fetched) -> str:
    for key, snak in fetched.statements:
        if key == _INSTANCE_OF:
            return snak.text(fetched.labels)
    return "thing"


def _facts_not_held(entity: Entity, fetched: Fetched, graph: Graph, today: str) -> list[Fact]:
    held = {(fact.source, fact.object.identity) for fact in entity.facts}
    facts = []
    for key, snak in fetched.statements:
        predicate = file_stem(fetched.labels.get(key, "")) or key
        value = object_of(snak, fetched.labels, graph)
        source = f"wikidata:{fetched.item.id} {key}"
        if (source, value.identity) not in held:
            held.add((source, value.identity))
            facts.append(writing.new_fact(entity.name, predicate, value, source, today))
    return facts


def typed_object(graph: Graph, written: str) -> Term:
    """`[[name]]` is a link, with its entity's QID beside it. Anything else is text."""
    link = _TYPED_LINK.fullmatch(written.strip())
    if not link:
        return writing.term(written)
    name, typed_qid = link.groups("")
    found = graph.matches(name)
    if len(found) == 1:
        return writing.term("", typed_qid or found[0].qid, link=found[0].name)
    return writing.term("", typed_qid, link=name.strip())


def record_fact(plan: Plan, subject: str, predicate: str, written: str, source: str) -> None:
    """Add it, or if the entity has it already, give it this source and today's date."""
    graph = Graph(plan.snapshot)
    entity = graph.find(subject)
    value = typed_object(graph, written)
    fact = writing.new_fact(entity.name, predicate.strip(), value, source.strip(), plan.today)
    for old in entity.facts:
        if _says_the_same(old, fact):
            renewed = old._replace(source=fact.source, verified=plan.today, stale="")
            plan.edit(entity.document, [writing.rewriting(entity, old, renewed)])
            plan.steps.append(f"Re-verified: {writing.fact_line(fact)}")
            return
    plan.edit(entity.document, writing.adding(entity.document, [fact]))
    plan.steps.append(f"Added: {writing.fact_line(fact)}")


def _says_the_same(old: Fact, new: Fact) -> bool:
    if old.is_relation:
        return False
    if not _same_word(old.subject, new.subject) or not _same_word(old.predicate, new.predicate):
        return False
    if old.object.qid and new.object.qid:
        return old.object.qid == new.object.qid
    return old.object.label == new.object.label


def _same_word(one: str, other: str) -> bool:
    """A word made only of signs folds to nothing, so it is compared as it is."""
    return (fold(one) or one) == (fold(other) or other)
