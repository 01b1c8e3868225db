"""Which pieces of an index may correct which. A correction must not leave MEMORY.md while the line it corrects stays.

Nothing mechanical tells a correction from a new fact, so any later piece on the same subject counts as one.
"""

from collections import Counter, defaultdict

from memkeeper.claims import fingerprints, stored_origins
from memkeeper.memory.document import Document
from memkeeper.repair.pieces import Piece
from memkeeper.search.words import terms

_RARE = 4  # a word that more pieces have does not mark a subject
_SHARED_WORDS = 2


def oldest_first(pieces: list[Piece], index: Document, folder: str) -> list[Piece]:
    """By when a checkpoint first saw the newest sentence of each, and then by their order in the file."""
    stored = stored_origins.load(folder)

    def first_seen(piece: Piece) -> int:
        passages = Document(index.name, piece.text, 0).passages
        entries = [stored.entry(fingerprints.of_passage(piece.text[one.start : one.end])) for one in passages]
        return max((entry.moment if entry else len(stored.moments) for entry in entries), default=0)

    return sorted(pieces, key=first_seen) if stored.passages else pieces


def earlier_on_the_same_subject(by_age: list[Piece]) -> dict[Piece, list[Piece]]:
    """For each piece, the older ones with which it shares rare words."""
    words = {piece: set(terms(piece.text)) for piece in by_age}
    frequency = Counter(word for own in words.values() for word in own)
    holders: defaultdict[str, list[Piece]] = defaultdict(list)
    earlier = {}
    for piece in by_age:
        rare = [word for word in words[piece] if frequency[word] <= _RARE]
        shared = Counter(other for word in rare for other in holders[word])
        earlier[piece] = [other for other, number in shared.items() if number >= _SHARED_WORDS]
        for word in rare:
            holders[word].append(piece)
    return earlier
