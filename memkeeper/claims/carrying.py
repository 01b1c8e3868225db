"""A repair rewords a passage without checking the rest of it, so the passage keeps its origin."""

import os
from collections import defaultdict
from collections.abc import Iterator

from memkeeper.claims import fingerprints, stored_origins
from memkeeper.core import state
from memkeeper.markdown.splices import Splice, spliced
from memkeeper.memory.document import Document


def carry_over(folder: str, edits: list[tuple[Document, list[Splice]]]) -> None:
    """It only adds origins, so it does no harm when the edits are not made after all."""
    if not edits or not os.path.exists(stored_origins.path_of(folder)):
        return
    pairs = [pair for document, splices in edits for pair in _old_and_new(document, splices)]
    with state.mutex(folder, "origins"):
        stored = stored_origins.load(folder)
        size = len(stored.passages)
        for old, new in pairs:
            if old in stored.passages:
                stored.copy_entry(old, new)
        if len(stored.passages) > size:
            stored_origins.save(folder, stored)


def _old_and_new(document: Document, splices: list[Splice]) -> Iterator[tuple[str, str]]:
    by_passage = defaultdict(list)
    for start, end, text in splices:
        passage = document.passage_at(start)
        if text and start < end <= passage.end:
            by_passage[passage].append((start - passage.start, end - passage.start, text))
    for passage, own in by_passage.items():
        text = document.text[passage.start : passage.end]
        yield fingerprints.of_passage(text), fingerprints.of_passage(spliced(text, own))
