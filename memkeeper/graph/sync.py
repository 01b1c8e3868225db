"""Hold the facts that came from Wikidata against what it says now."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from memkeeper.graph import writing
from memkeeper.graph.adding import checksum, mark_checked, object_of, value_key
from memkeeper.graph.entity import Entity, Fact, Term, is_qid
from memkeeper.graph.model import Graph
from memkeeper.graph.replies import Item
from memkeeper.memory.plan import Plan, Splice
from memkeeper.text import count

if TYPE_CHECKING:
    from memkeeper.graph.wikidata import Wikidata

_VALUES_SHOWN = 5


class News(NamedTuple):
    revisions: dict[str, Item]
    changed: dict[str, Item]  # with their statements
    labels: dict[str, str]


def _by_property(entity: Entity) -> dict[str, list[Fact]]:
    """The facts whose source is this entity's own item. All others are left alone."""
    found = defaultdict(list)
    for fact in entity.facts:
        source = re.fullmatch(r"(?i)wikidata: ?(Q\d+)[ /#:]+(P\d+)", fact.source)
        if source and source[1].upper() == entity.qid:
            found[source[2].upper()].append(fact)
    return found


def _needs_fetching(entity: Entity, item: Item, accept: bool) -> bool:
    facts = [fact for group in _by_property(entity).values() for fact in group]
    # A fact dated after the last sync was added by hand, and has never been checked.
    unchecked = any(
        not fact.verified or fact.verified > entity.value("synced") or (accept and fact.stale) for fact in facts
    )
    edited = entity.value("wikidata_facts") not in ("", checksum(entity))
    return item.missing is None and (str(item.lastrevid) != entity.value("wikidata_rev") or unchecked or edited)


def fetch_news(client: "Wikidata", graph: Graph, accept: bool) -> News:
    entities = [entity for entity in graph.entities if is_qid(entity.qid)]  # one bad id would fail its whole batch
    revisions = client.whole_items((entity.qid for entity in entities), "info")
    due = [entity for entity in entities if _needs_fetching(entity, revisions[entity.qid], accept)]
    changed = client.whole_items((entity.qid for entity in due), "info|claims")
    snaks = [snak for entity in due for key in _by_property(entity) for snak in changed[entity.qid].best(key)]
    return News(revisions, changed, client.labels(name for snak in snaks for name in (snak.item, snak.unit)))


def sync(plan: Plan, news: News, accept: bool) -> None:
    graph = Graph(plan.snapshot)
    entities = [e for e in graph.entities if e.qid in news.revisions and plan.can_edit(e.document.name)]
    for entity in entities:
        # It may have been edited since the news was fetched.
        if entity.qid in news.changed or not _needs_fetching(entity, news.revisions[entity.qid], accept):
            plan.edit(entity.document, _Sync(plan, graph, news, entity, accept).splices())
        if entity.qid in news.changed and _by_property(entity):
            mark_checked(plan, entity.document.name)
    plan.steps.append(f"Checked {count(len(entities), 'entity', 'entities')}: {len(news.changed):,} had changed")


class _Sync:
    """One entity's edits."""

    def __init__(self, plan: Plan, graph: Graph, news: News, entity: Entity, accept: bool) -> None:
        self.plan, self.graph, self.news, self.entity, self.accept = plan, graph, news, entity, accept
        self.item = news.changed.get(entity.qid) or news.revisions[entity.qid]
        self.qid = self.item.id if accept and is_qid(self.item.id) else entity.qid

    def say(self, text: str) -> None:
        self.plan.steps.append(f"{self.entity.name}: {text}")

    def splices(self) -> list[Splice]:
        entity, groups = self.entity, _by_property(self.entity)
        if self.item.missing is not None:
            self.say(f"{entity.qid} has been deleted from Wikidata")
            return [self.put(fact, stale="the item is deleted") for facts in groups.values() for fact in facts]
        keys = {"wikidata_rev": str(self.item.lastrevid), "synced": self.plan.today}
        if self.item.id not in ("", entity.qid):
            self.say(f"{entity.qid} has been merged into {self.item.id}" + "; --accept follows it" * (not self.accept))
            keys |= {"qid": self.qid}
        splices = [splice for key, facts in groups.items() for splice in self.compare(key, facts)]
        return [*writing.setting(entity.document, keys), *splices]

    def put(self, fact: Fact, stale: str = "", value: Term | None = None) -> Splice:
        """A fact that holds gets today's date. A stale one keeps the date on which it last held."""
        source = fact.source.replace(self.entity.qid, self.qid)
        new = fact._replace(object=value or fact.object, source=source, stale=stale)
        return writing.rewriting(self.entity, fact, new if stale else new._replace(verified=self.plan.today))

    def compare(self, key: str, facts: list[Fact]) -> list[Splice]:
        if self.entity.qid not in self.news.changed:
            if stale := sum(bool(fact.stale) for fact in facts):
                self.say(f"{count(stale, 'fact is', 'facts are')} still stale; --accept takes the new values")
            return [self.put(fact, fact.stale) for fact in facts]
        values = [object_of(snak, self.news.labels, self.graph) for snak in self.item.best(key)]
        outdated = [fact for fact in facts if not any(self.agree(fact.object, value) for value in values)]
        fresh = [value for value in dict.fromkeys(values) if not any(self.agree(f.object, value) for f in facts)]
        splices = [self.put(fact) for fact in facts if fact not in outdated]
        now = ", ".join(value.raw for value in (fresh or values)[:_VALUES_SHOWN]) or "no such statement"
        for fact in outdated:
            self.say(f"{fact.predicate} {'was' if self.accept else 'is no longer'} {fact.object.text}; now: {now}")
            splices.append(self.replace(fact, fresh.pop(0) if fresh else None) if self.accept else self.put(fact, now))
        return splices

    def agree(self, held: Term, current: Term) -> bool:
        """Typed by hand, an item may be only a link or a label."""
        linked = self.graph.target(held)
        key = held.qid or (linked.qid if linked else "")
        return key == current.qid if key else value_key(held) in (current.text, current.label)

    def replace(self, fact: Fact, value: Term | None) -> Splice:
        if value:
            return self.put(fact, value=value)
        start, end = self.entity.document.line_span(fact.start)
        remark = fact.remark.strip(" #")  # the person's own words outlive the fact
        return start, end, remark and f"  ({writing.escaped(remark)}){self.entity.document.newline}"
