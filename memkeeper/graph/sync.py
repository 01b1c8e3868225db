"""Compare the facts that came from Wikidata with what it says now."""

from typing import NamedTuple

from memkeeper.core.text import count
from memkeeper.graph import writing
from memkeeper.graph.adding import object_of
from memkeeper.graph.checksum import facts_by_property, is_as_checked, mark_checked
from memkeeper.graph.entity import Entity, Fact, Term, is_qid
from memkeeper.graph.graph import Graph
from memkeeper.graph.replies import Item
from memkeeper.graph.wikidata import Wikidata
from memkeeper.markdown.splices import Splice
from memkeeper.memory.plan import Plan

_VALUES_SHOWN = 5


class News(NamedTuple):
    revisions: dict[str, Item]
    changed: dict[str, Item]  # with their statements
    labels: dict[str, str]


def _needs_fetching(entity: Entity, item: Item, accept: bool) -> bool:
    if item.is_missing:
        return False
    if str(item.lastrevid) != entity.value("wikidata_rev") or not is_as_checked(entity):
        return True
    for fact in _own_facts(entity):
        # A fact dated after the last sync was added by hand, and has never been checked.
        if not fact.verified or fact.verified > entity.value("synced"):
            return True
        if accept and fact.stale:
            return True
    return False


def _own_facts(entity: Entity) -> list[Fact]:
    return [fact for facts in facts_by_property(entity).values() for fact in facts]


def fetch_news(client: Wikidata, graph: Graph, accept: bool) -> News:
    entities = [entity for entity in graph.entities if is_qid(entity.qid)]  # one bad id would fail its whole batch
    revisions = client.items((entity.qid for entity in entities), "info")
    due = [entity for entity in entities if _needs_fetching(entity, revisions[entity.qid], accept)]
    changed = client.items((entity.qid for entity in due), "info|claims")
    named_ids = []
    for entity in due:
        for key in facts_by_property(entity):
            for snak in changed[entity.qid].best(key):
                named_ids += [snak.item, snak.unit]
    return News(revisions, changed, client.labels(named_ids))


def sync(plan: Plan, news: News, accept: bool) -> None:
    graph = Graph(plan.snapshot)
    asked_about = [entity for entity in graph.entities if entity.qid in news.revisions]
    entities = [entity for entity in asked_about if plan.can_edit(entity.document.name)]
    for entity in entities:
        was_fetched = entity.qid in news.changed
        if not was_fetched and _needs_fetching(entity, news.revisions[entity.qid], accept):
            continue  # it has been edited since the news was fetched
        plan.edit(entity.document, _EntitySync(plan, graph, news, entity, accept).splices())
        if was_fetched and facts_by_property(entity):
            mark_checked(plan, entity.document.name, news.changed[entity.qid])
    plan.steps.append(f"Checked {count(len(entities), 'entity', 'entities')}: {len(news.changed):,} had changed")


class _EntitySync:
    """One entity's edits."""

    def __init__(self, plan: Plan, graph: Graph, news: News, entity: Entity, accept: bool) -> None:
        self.plan = plan
        self.graph = graph
        self.news = news
        self.entity = entity
        self.accept = accept
        self.item = news.changed.get(entity.qid) or news.revisions[entity.qid]
        self.qid = entity.qid
        if accept and is_qid(self.item.id):
            self.qid = self.item.id

    def say(self, text: str) -> None:
        self.plan.steps.append(f"{self.entity.name}: {text}")

    def splices(self) -> list[Splice]:
        entity = self.entity
        if self.item.is_missing:
            self.say(f"{entity.qid} has been deleted from Wikidata")
            return [self.mark_stale(fact, "the item is deleted") for fact in _own_facts(entity)]
        keys = {"wikidata_rev": str(self.item.lastrevid), "synced": self.plan.today}
        if self.item.id not in ("", entity.qid):
            self.say_merged()
            keys["qid"] = self.qid
        splices = writing.setting(entity.document, keys)
        for key, facts in facts_by_property(entity).items():
            if entity.qid in self.news.changed:
                splices += self.compare(key, facts)
            else:
                splices += self.carry_over(facts)
        return splices

    def say_merged(self) -> None:
        text = f"{self.entity.qid} has been merged into {self.item.id}"
        if not self.accept:
            text += "; --accept follows it"
        self.say(text)

    def carry_over(self, facts: list[Fact]) -> list[Splice]:
        """Nothing has changed on either side, so each fact stands as it did."""
        stale = [fact for fact in facts if fact.stale]
        if stale:
            self.say(f"{count(len(stale), 'fact is', 'facts are')} still stale; --accept takes the new values")
        splices = [self.mark_stale(fact, fact.stale) for fact in stale]
        return splices + [self.confirm(fact, fact.object) for fact in facts if not fact.stale]

    def compare(self, key: str, facts: list[Fact]) -> list[Splice]:
        snaks = self.item.best(key)
        values = [object_of(snak, self.news.labels, self.graph) for snak in snaks]
        reworded = {snak.time.rough_text: Term(snak.time.text) for snak in snaks if snak.time}
        splices = []
        held = []
        outdated = []
        for fact in facts:
            value = reworded.get(fact.object.text, fact.object)
            if any(self.agree(value, current) for current in values):
                held.append(value)
                splices.append(self.confirm(fact, value))
            else:
                outdated.append(fact)
        fresh = [current for current in dict.fromkeys(values) if not any(self.agree(old, current) for old in held)]
        now = ", ".join(value.raw for value in (fresh or values)[:_VALUES_SHOWN]) or "no such statement"
        for fact in outdated:
            if self.accept:
                self.say(f"{fact.predicate} was {fact.object.text}; now: {now}")
                splices.append(self.replace(fact, fresh))
            else:
                self.say(f"{fact.predicate} is no longer {fact.object.text}; now: {now}")
                splices.append(self.mark_stale(fact, now))
        return splices

    def agree(self, held: Term, current: Term) -> bool:
        """Typed by hand, an item may be only a link or a label."""
        if held.qid:
            return held.qid == current.qid
        linked = self.graph.target(held)
        if linked and linked.qid:
            return linked.qid == current.qid
        return held.text in (current.text, current.label)

    def confirm(self, fact: Fact, value: Term) -> Splice:
        return self.rewrite(fact, fact._replace(object=value, verified=self.plan.today, stale=""))

    def mark_stale(self, fact: Fact, now: str) -> Splice:
        """It keeps the date on which it last held."""
        return self.rewrite(fact, fact._replace(stale=now))

    def rewrite(self, old: Fact, new: Fact) -> Splice:
        source = old.source.replace(self.entity.qid, self.qid)
        return writing.rewriting(self.entity, old, new._replace(source=source))

    def replace(self, fact: Fact, fresh: list[Term]) -> Splice:
        """With the next of the fresh values. When none is left, the line goes."""
        if fresh:
            return self.confirm(fact, fresh.pop(0))
        start, end = self.entity.document.line_span(fact.start)
        remark = fact.remark.strip(" #")
        if remark:  # the person's own words outlive the fact
            return start, end, f"  ({writing.escaped(remark)}){self.entity.document.newline}"
        return start, end, ""
