"""All the entities of a folder: finding one, and querying their facts."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.text import some
from memkeeper.graph.entity import Entity, Fact, Term
from memkeeper.memory.names import fold
from memkeeper.memory.snapshot import Snapshot

Statement = tuple[Entity, Fact]


class _Wanted(NamedTuple):
    """One part of a query: what was typed, and the entities that it names."""

    text: str
    entities: set[Entity]


class Graph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.entities = [Entity(document) for document in snapshot.entities]

    @cached_property
    def _by_own_name(self) -> dict[str, list[Entity]]:
        return _table((entity, map(str.casefold, _own_names(entity))) for entity in self.entities)

    @cached_property
    def _by_other_name(self) -> dict[str, list[Entity]]:
        return _table((entity, map(str.casefold, _other_names(entity))) for entity in self.entities)

    @cached_property
    def _by_any_spelling(self) -> dict[str, list[Entity]]:
        return _table((entity, map(fold, _own_names(entity) + _other_names(entity))) for entity in self.entities)

    def matches(self, written: str) -> list[Entity]:
        """The entities with this name or QID. Failing that, those with this label or alias, or a like spelling."""
        key = written.strip().removesuffix(".md").casefold()
        return self._by_own_name.get(key) or self._by_other_name.get(key) or self._by_any_spelling.get(fold(key)) or []

    def find(self, written: str) -> Entity:
        found = self.matches(written)
        if not found:
            raise Refused(f"There is no entity {written}.", "`memkeeper kg add` makes one.")
        if len(found) > 1:
            raise MemkeeperError(f"{written} can mean {some(entity.name for entity in found)}.", "Give one of those.")
        return found[0]

    def with_qid(self, qid: str) -> Entity | None:
        for entity in self._by_own_name.get(qid.casefold(), []):
            if entity.qid == qid:
                return entity
        return None

    def target(self, term: Term) -> Entity | None:
        """The entity that an object stands for, if it has a file here."""
        link = term.link
        if link:
            linked = self.matches(link)
            if linked:
                return linked[0]
        return self.with_qid(term.qid)

    @property
    def statements(self) -> list[Statement]:
        return [(entity, fact) for entity in self.entities for fact in entity.facts]

    def query(self, anywhere: str, subject: str, predicate: str, value: str, depth: int) -> list[tuple[int, Statement]]:
        """What matches, at depth 1, and then the facts of the entities that those lead to."""
        wanted_anywhere = self._wanted(anywhere)
        wanted_subject = self._wanted(subject)
        wanted_object = self._wanted(value)
        matching = [
            (entity, fact)
            for entity, fact in self.statements
            if _has_subject(entity, fact, wanted_subject)
            and _contains(fact.predicate, predicate)
            and self._has_object(fact, wanted_object)
            and self._has_anywhere(entity, fact, wanted_anywhere)
        ]
        return self._followed(matching, depth)

    def _wanted(self, text: str) -> _Wanted:
        if not text:
            return _Wanted(text, set())
        return _Wanted(text, set(self.matches(text)))

    def _has_object(self, fact: Fact, wanted: _Wanted) -> bool:
        if _contains(fact.object.text, wanted.text):
            return True
        return bool(wanted.entities) and self.target(fact.object) in wanted.entities

    def _has_anywhere(self, entity: Entity, fact: Fact, wanted: _Wanted) -> bool:
        return (
            _has_subject(entity, fact, wanted)
            or _contains(fact.predicate, wanted.text)
            or self._has_object(fact, wanted)
        )

    def _followed(self, ring: list[Statement], depth: int) -> list[tuple[int, Statement]]:
        distances = dict.fromkeys(ring, 1)
        for distance in range(2, depth + 1):
            targets = dict.fromkeys(self.target(fact.object) for _, fact in ring)
            reached = [(entity, fact) for entity in targets if entity for fact in entity.facts]
            ring = [statement for statement in reached if statement not in distances]
            if not ring:
                break
            distances.update(dict.fromkeys(ring, distance))
        return [(distance, statement) for statement, distance in distances.items()]


def _own_names(entity: Entity) -> list[str]:
    return [entity.name, entity.qid]


def _other_names(entity: Entity) -> list[str]:
    return [entity.value("name"), entity.label, *entity.aliases]


def _table(keyed: Iterable[tuple[Entity, Iterable[str]]]) -> dict[str, list[Entity]]:
    table: dict[str, list[Entity]] = {}
    for entity, keys in keyed:
        for key in set(keys) - {""}:
            table.setdefault(key, []).append(entity)
    return table


def _has_subject(entity: Entity, fact: Fact, wanted: _Wanted) -> bool:
    if wanted.entities:
        return entity in wanted.entities
    return _contains(fact.subject, wanted.text) or _contains(entity.label, wanted.text)


def _contains(text: str, wanted: str) -> bool:
    """Case does not matter, and `part_of` is the same as `part of`."""
    if wanted.casefold() in text.casefold():
        return True
    folded = fold(wanted)
    return bool(folded) and folded in fold(text)
