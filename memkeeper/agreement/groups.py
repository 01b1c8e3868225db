"""What is left to read, in groups that keep one subject together and fit a reader's attention."""

from collections import deque
from dataclasses import dataclass, field

from memkeeper.agreement.neighbours import Neighbourhood, on_the_subject
from memkeeper.agreement.paragraphs import Paragraph
from memkeeper.agreement.readings import Readings
from memkeeper.agreement.related import SHORTLIST
from memkeeper.memory.document import Document

GROUP_CHARACTERS = 60_000


@dataclass
class Group:
    unread: dict[str, list[int]] = field(default_factory=dict)  # by file, the lines at which unread paragraphs start
    neighbours: set[str] = field(default_factory=set)  # the memories closest to those paragraphs

    @property
    def beside(self) -> list[str]:
        return sorted(self.neighbours - self.unread.keys())


def groups(neighbourhood: Neighbourhood, readings: Readings) -> list[Group]:
    """MEMORY.md and the instruction files are read with every group, so what is new in them goes with the last."""
    documents = neighbourhood.documents
    unread = {name: new for name, document in documents.items() if (new := readings.unread(document))}
    closest = {name: _closest(neighbourhood, documents[name], new) for name, new in unread.items()}
    memories = [name for name in unread if not neighbourhood.has_many_subjects(name)]
    found = _packed(_by_subject(memories, closest), closest, documents)
    for name in filter(neighbourhood.has_many_subjects, unread):
        found = found or [Group()]
        found[-1].unread[name] = []
        found[-1].neighbours.update(other for other in closest[name] if other not in unread)
    for group in found:
        group.unread = {name: _new_lines(unread[name], readings) for name in sorted(group.unread)}
    return found


def _closest(neighbourhood: Neighbourhood, document: Document, unread: list[Paragraph]) -> list[str]:
    """Paragraph by paragraph in a file of many subjects, as five neighbours would not cover them."""
    if neighbourhood.has_many_subjects(document.name):
        each = (on_the_subject(neighbourhood.of(document, [paragraph])[:SHORTLIST]) for paragraph in unread)
        near = [one for neighbours in each for one in neighbours]
    else:
        near = neighbourhood.of(document, unread)[:SHORTLIST]
    names = (one.other.document.name for one in near)
    return [name for name in names if not neighbourhood.has_many_subjects(name)]


def _by_subject(names: list[str], closest: dict[str, list[str]]) -> list[str]:
    """Each is followed by its neighbours, and they by theirs."""
    left = dict.fromkeys(names)
    ordered = []
    for first in names:
        waiting = deque([first])
        while waiting:
            name = waiting.popleft()
            if name in left:
                del left[name]
                ordered.append(name)
                waiting += closest[name]
    return ordered


def _packed(names: list[str], closest: dict[str, list[str]], documents: dict[str, Document]) -> list[Group]:
    found: list[Group] = []
    size = 0
    for name in names:
        length = len(documents[name].text)
        if not found or size + length > GROUP_CHARACTERS:
            found.append(Group())
            size = 0
        size += length
        found[-1].unread[name] = []
        found[-1].neighbours.update(closest[name])
    return found


def _new_lines(unread: list[Paragraph], readings: Readings) -> list[int]:
    """Empty for a file that was never read."""
    if not readings.knows(unread[0].document):
        return []
    return [paragraph.document.line_number(paragraph.sentences[0].start) for paragraph in unread]
