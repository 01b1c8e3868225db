"""A checksum of the facts that were compared with Wikidata. While it matches, an unchanged item need not be fetched."""

import zlib

from memkeeper.core import utf8
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.graph import writing
from memkeeper.graph.entity import Entity, Fact
from memkeeper.graph.replies import Item
from memkeeper.memory.document import Document
from memkeeper.memory.plan import Plan

_KEY = "wikidata_facts"
# A checksum that starts with "c" was made without reading end dates. It never matches, so its item is fetched once.
_PREFIX = "d"
_ALWAYS_FETCH = "dated"
_SOURCE = lazy_regex(r"(?i)wikidata: ?(Q\d+)[ /#:]+(P\d+)")


def facts_by_property(entity: Entity) -> dict[str, list[Fact]]:
    """The facts whose source is this entity's own item. All others are left alone."""
    found: dict[str, list[Fact]] = {}
    for fact in entity.facts:
        source = _SOURCE.fullmatch(fact.source)
        if source and source[1].upper() == entity.qid:
            found.setdefault(source[2].upper(), []).append(fact)
    return found


def mark_checked(plan: Plan, name: str, item: Item) -> None:
    content = plan.content(name)
    if not content or content.is_link:
        return
    entity = Entity(Document(name, utf8.lossy(content.data), 0))
    mark = _checksum(entity)
    if any(item.turns_later(key) for key in facts_by_property(entity)):
        mark = _ALWAYS_FETCH
    plan.edit(entity.document, writing.setting(entity.document, {_KEY: mark}))


def is_as_checked(entity: Entity) -> bool:
    return entity.value(_KEY) in ("", _checksum(entity))


def _checksum(entity: Entity) -> str:
    from_wikidata = [fact for fact in entity.facts if fact.source.lower().startswith("wikidata:")]
    text = "\n".join(sorted(f"{fact.source} {fact.object.identity}" for fact in from_wikidata))
    return f"{_PREFIX}{zlib.crc32(text.encode()):08x}"
