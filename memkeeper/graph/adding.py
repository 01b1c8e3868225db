"""Add entities and facts."""

import re
import time
import zlib
from typing import NamedTuple

from memkeeper.errors import Refused
from memkeeper.graph import writing
from memkeeper.graph.entity import Entity, Fact, Term
from memkeeper.graph.index import repair_graph_index
from memkeeper.graph.model import Graph
from memkeeper.graph.replies import Item, Snak
from memkeeper.memory.document import Document
from memkeeper.memory.names import file_stem, fold
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH
from memkeeper.text import DAY, count

# Instance of, subclass of, part of, developer, creator, manufacturer, owner, parent organisation, founder, inception,
# country, headquarters, occupation, employer, licence, language written in, version, website and source code.
DEFAULT_PROPERTIES = [f"P{n}" for n in (31, 279, 361, 178, 170, 176, 127, 749, 112, 571, 17, 159, 106, 108)]
DEFAULT_PROPERTIES += ["P275", "P277", "P348", "P856", "P1324"]
MAX_DEFAULT_VALUES = 5
REVIEW_DAYS = 90


class Fetched(NamedTuple):
    item: Item
    label: str
    aliases: list[str]
    statements: list[tuple[str, Snak]]  # each with its property's id
    labels: dict[str, str]


def object_of(snak: Snak, labels: dict[str, str], graph: Graph) -> Term:
    local = graph.with_qid(snak.item) if snak.item else None
    return writing.term(snak.text(labels), snak.item, local.name if local else "")


def create_entity(plan: Plan, label: str, kind: str, aliases: list[str], keys: dict[str, str]) -> Document:
    name = writing.free_entity_name(writing.taken_names(plan), label, keys.get("qid", ""))
    review = time.strftime("%Y-%m-%d", time.localtime(plan.now + REVIEW_DAYS * DAY))
    plan.write(f"{GRAPH}{name}.md", writing.entity_text(name, label, kind, aliases, keys, review))
    plan.steps.append(f"Added {GRAPH}{name}.md")
    return plan.snapshot.documents[f"{GRAPH}{name}.md"]


def add_local(plan: Plan, label: str, kind: str, aliases: list[str]) -> None:
    if same := [entity for entity in Graph(plan.snapshot).entities if entity.label.casefold() == label.casefold()]:
        raise Refused(f"{label} is in the graph already, as {same[0].document.name}.")
    create_entity(plan, label, kind or "thing", aliases, {})
    repair_graph_index(plan)


def add_item(plan: Plan, fetched: Fetched, kind: str, aliases: list[str]) -> None:
    """A new entity, or more facts for one that has this QID, or has this label and no QID yet."""
    graph, item = Graph(plan.snapshot), fetched.item
    keys = {"qid": item.id, "wikidata_rev": str(item.lastrevid), "synced": plan.today}
    namesakes = (e for e in graph.entities if not e.qid and e.label.casefold() == fetched.label.casefold())
    if entity := graph.with_qid(item.id) or next(namesakes, None):
        # Its older facts have not been checked against this revision, so that is left for sync to record.
        plan.edit(entity.document, writing.setting(entity.document, {} if entity.qid else keys))
        name = entity.document.name
    else:
        classes = [snak.text(fetched.labels) for key, snak in fetched.statements if key == "P31"]
        known_as = list(dict.fromkeys([*aliases, *fetched.aliases]))
        name = create_entity(plan, fetched.label, kind or next(iter(classes), "thing"), known_as, keys).name
    entity, facts = Entity(plan.snapshot.documents[name]), []
    for key, snak in fetched.statements:
        predicate, source = file_stem(fetched.labels.get(key, "")) or key, f"wikidata:{item.id} {key}"
        facts.append(
            writing.new_fact(entity.name, predicate, object_of(snak, fetched.labels, graph), source, plan.today)
        )
    held = {(fact.source, value_key(fact.object)) for fact in entity.facts}
    if new := [fact for fact in dict.fromkeys(facts) if (fact.source, value_key(fact.object)) not in held]:
        plan.edit(entity.document, writing.adding(entity.document, new))
        plan.steps.append(f"Imported {count(len(new), 'fact')} from {item.id}")
    if all(not old.source.startswith("wikidata:") for old in entity.facts):
        mark_checked(plan, name)
    repair_graph_index(plan)


def checksum(entity: Entity) -> str:
    """Of the facts from Wikidata. An unchanged revision vouches for them only if nobody has edited them."""
    facts = sorted(
        f"{f.source} {value_key(f.object)}" for f in entity.facts if f.source.lower().startswith("wikidata:")
    )
    return f"c{zlib.crc32(chr(10).join(facts).encode()):08x}"


def mark_checked(plan: Plan, name: str) -> None:
    content = plan.content(name)
    document = Document(name, content.data.decode(), 0) if content and not content.is_link else None
    if document:
        plan.edit(document, writing.setting(document, {"wikidata_facts": checksum(Entity(document))}))


def value_key(value: Term) -> str:
    """What makes two objects the same. An item's label can change while the fact holds."""
    return value.qid or value.text


def typed_object(graph: Graph, written: str) -> Term:
    """`[[name]]` is a link, with its entity's QID beside it. Anything else is text."""
    link = re.fullmatch(r"\[\[([^\[\]|\n]+)\]\](?: *\((Q\d+)\))?", written.strip())
    if not link:
        return writing.term(written)
    found = graph.matches(link[1])
    name, qid = (found[0].name, found[0].qid) if len(found) == 1 else (link[1].strip(), "")
    return writing.term("", link[2] or qid, name)


def record_fact(plan: Plan, subject: str, predicate: str, written: str, source: str) -> None:
    """Add it, or if the entity has it already, give it this source and today's date."""
    graph = Graph(plan.snapshot)
    entity, value = graph.find(subject), typed_object(graph, written)
    fact = writing.new_fact(entity.name, predicate.strip(), value, source.strip(), plan.today)
    same = next((old for old in entity.facts if _says_the_same(old, fact)), None)
    if same:
        renewed = same._replace(source=fact.source, verified=plan.today, stale="")
        plan.edit(entity.document, [writing.rewriting(entity, same, renewed)])
    else:
        plan.edit(entity.document, writing.adding(entity.document, [fact]))
    plan.steps.append(f"{'Re-verified' if same else 'Added'}: {writing.fact_line(fact)}")


def _says_the_same(old: Fact, new: Fact) -> bool:
    ids = old.object.qid, new.object.qid
    same_value = ids[0] == ids[1] if all(ids) else old.object.label == new.object.label
    words = ((old.subject, new.subject), (old.predicate, new.predicate))
    return not old.is_relation and same_value and all((fold(a) or a) == (fold(b) or b) for a, b in words)
