"""Measure what a recorded change took out of a memory or an index."""

import re

from memkeeper.history.records import FileChange, Stored, Versions
from memkeeper.history.store import Store
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.listing import links_by_name
from memkeeper.memory.snapshot import INDEX, is_live

GUTTED_SHARE = 0.25  # a memory is gutted when less than this is left of it,
_GUTTED_LINES = 8  # and it lost this many lines
_GUTTED_CHARACTERS = 300  # or this many characters


def is_memory(name: str) -> bool:
    return is_live(name) and name != INDEX


def body(store: Store, version: Stored | None) -> str:
    text = store.text(version)
    return text[body_start(text) :].strip()


def lines_of(text: str) -> set[str]:
    """An entry goes by its link, so that rewording it is no loss."""
    lines = set()
    for line in text.split("\n"):
        link = re.search(r"\]\(([^()]+)\)", line)
        lines.add(link[1] if link else line.strip())
    return lines - {""}


def lines_dropped(store: Store, file: FileChange) -> set[str]:
    after = store.text(file.after)
    before = store.text(file.before)
    if after.startswith(before):  # as nearly every save only adds an entry
        return set()
    return lines_of(before) - lines_of(after)


def is_cut(store: Store, file: FileChange) -> bool:
    if not (file.before and file.after and is_memory(file.name)):
        return False
    return len(body(store, file.after)) < len(body(store, file.before))


def is_mostly_gone(store: Store, file: FileChange, present: Versions) -> bool:
    """Judged by the file as it is now: it may have been cut further since, or have grown back."""
    if file.name not in present or not is_cut(store, file):
        return False
    return len(body(store, present[file.name])) < len(body(store, file.before)) * GUTTED_SHARE


def is_gutted(store: Store, file: FileChange, present: Versions, surviving: set[str]) -> bool:
    """`surviving` has the lines that are still somewhere in memory."""
    if not is_mostly_gone(store, file, present):
        return False
    lines = lines_of(body(store, file.before))
    lost = lines - surviving
    lost_characters = sum(map(len, lost))
    if lost_characters * 2 <= sum(map(len, lines)):
        return False
    is_emptied = not body(store, present[file.name])
    return is_emptied or len(lost) >= _GUTTED_LINES or lost_characters >= _GUTTED_CHARACTERS


def names_listed(store: Store, name: str, version: Stored | None) -> set[str]:
    """The files that a version of an index lists. Empty for any other file."""
    if not version or not is_live(name):
        return set()
    document = Document(name, store.text(version), 0)
    if not document.scan.is_index:
        return set()
    return {listed for _, listed in links_by_name(document)}
