"""All the entities of a folder: finding one, and querying their facts."""

from collections import defaultdict
from functools import cached_property

from memkeeper.errors import MemkeeperError, Refused
from memkeeper.graph.entity import Entity, Fact, Term
from memkeeper.memory.names import fold
from memkeeper.memory.snapshot import Snapshot
from memkeeper.text import some

Statement = tuple[Entity, Fact]


class Graph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.entities = [Entity(document) for document in snapshot.entities]

    @cached_property
    def _keys(self) -> list[dict[str, list[Entity]]]:
        """Strongest first: name or QID, then label or alias, then any of them however it is spelt."""
        tables: list[dict[str, list[Entity]]] = [defaultdict(list) for _ in range(3)]
        for entity in self.entities:
            own, known_as = [entity.name, entity.qid], [entity.value("name"), entity.label, *entity.aliases]
            keys = map(str.casefold, own), map(str.casefold, known_as), map(fold, own + known_as)
            for table, spellings in zip(tables, keys, strict=True):
                for key in set(spellings) - {""}:
                    table[key].append(entity)
        return tables

    def matches(self, written: str) -> list[Entity]:
        key = written.strip().removesuffix(".md").casefold()
        return self._keys[0].get(key) or self._keys[1].get(key) or self._keys[2].get(fold(key)) or []

    def find(self, written: str) -> Entity:
        found = self.matches(written)
        if not found:
            raise Refused(f"There is no entity {written}.", "`memkeeper kg add` makes one.")
        if len(found) > 1:
            raise MemkeeperError(f"{written} can mean {some(entity.name for entity in found)}.", "Give one of those.")
        return found[0]

    def with_qid(self, qid: str) -> Entity | None:
        return next((entity for entity in self._keys[0].get(qid.casefold(), []) if entity.qid == qid), None)

    def target(self, term: Term) -> Entity | None:
        """The entity that an object stands for, if it has a file here."""
        linked = self.matches(term.link) if term.link else []
        return linked[0] if linked else self.with_qid(term.qid)

    @property
    def statements(self) -> list[Statement]:
        return [(entity, fact) for entity in self.entities for fact in entity.facts]

    def query(self, anywhere: str, subject: str, predicate: str, value: str, depth: int) -> list[tuple[int, Statement]]:
        """What matches, at depth 1, and then the facts of the entities that those lead to."""
        subjects, objects, either = (set(self.matches(text)) if text else set() for text in (subject, value, anywhere))

        def is_subject(entity: Entity, fact: Fact, text: str, meant: set[Entity]) -> bool:
            return entity in meant if meant else _holds(fact.subject, text) or _holds(entity.label, text)

        def is_object(fact: Fact, text: str, meant: set[Entity]) -> bool:
            return _holds(fact.object.text, text) or bool(meant and self.target(fact.object) in meant)

        def matches(entity: Entity, fact: Fact) -> bool:
            named = is_subject(entity, fact, subject, subjects) and _holds(fact.predicate, predicate)
            somewhere = is_subject(entity, fact, anywhere, either) or _holds(fact.predicate, anywhere)
            return named and is_object(fact, value, objects) and (somewhere or is_object(fact, anywhere, either))

        return self._followed([statement for statement in self.statements if matches(*statement)], depth)

    def _followed(self, ring: list[Statement], depth: int) -> list[tuple[int, Statement]]:
        found = dict.fromkeys(ring, 1)
        for distance in range(2, depth + 1):
            reached = dict.fromkeys(filter(None, (self.target(fact.object) for _, fact in ring)))
            ring = [(entity, fact) for entity in reached for fact in entity.facts if (entity, fact) not in found]
            if not ring:
                break
            found |= dict.fromkeys(ring, distance)
        return [(distance, statement) for statement, distance in found.items()]


def _holds(text: str, wanted: str) -> bool:
    """Part of the text, in any case, and with `part_of` the same as `part of`."""
    return wanted.casefold() in text.casefold() or bool(fold(wanted) and fold(wanted) in fold(text))
