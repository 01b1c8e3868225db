"""Which memory a name means: its file name, stem or `name`, however it was spelt."""

import os
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from memkeeper.memory.document import Document

_TYPE_PREFIXES = ("user-", "feedback-", "project-", "reference-")
_SEPARATORS = {code: " " for code in (*range(128), *map(ord, "—–")) if not chr(code).isalnum()}
_NEIGHBOURS = 30
_SHORTEST_WITH_A_SLIP = 6  # shorter names are a letter apart by chance
_STEM_BYTES = 80
_RESERVED_STEMS = r"con|prn|aux|nul|com\d|lpt\d|index|memory"  # Windows' devices, and our indexes


def fold(name: str) -> str:
    """One spelling for `Deploy Rules`, `deploy_rules` and the client's `deploy-rules`."""
    composed = unicodedata.normalize("NFC", name.removesuffix(".md")).casefold()
    return "-".join(composed.translate(_SEPARATORS).split())


def is_named_by_type(name: str) -> bool:
    """As the client names memories: feedback_tests.md."""
    return fold(name.rpartition("/")[2]).startswith(_TYPE_PREFIXES)


def _bare(folded: str) -> str:
    """Without the type that it may start with."""
    if folded.startswith(_TYPE_PREFIXES):
        return folded.partition("-")[2]
    return folded


def _spellings(document: Document) -> set[str]:
    return {document.name.removesuffix(".md"), document.stem, document.value("name")} - {""}


class Names:
    def __init__(self, documents: list[Document]) -> None:
        self._spellings = {document.name: _spellings(document) for document in documents}
        self._exact: defaultdict[str, list[str]] = defaultdict(list)
        for name, spellings in self._spellings.items():
            for key in spellings:
                self._exact[key].append(name)

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        found: defaultdict[str, list[str]] = defaultdict(list)
        for name, spellings in self._spellings.items():
            folded = set(map(fold, spellings))
            for key in folded.union(map(_bare, folded)):
                found[key].append(name)
        found.pop("", None)
        return found

    def matches(self, written: str) -> list[str]:
        """Every file that the name can mean. A file's own name wins over another's `name`."""
        key = written.strip().removesuffix(".md")
        found = self._exact.get(key) or self._folded.get(fold(key), [])
        if f"{key}.md" in found:
            return [f"{key}.md"]
        return found

    def _without_prefix(self, written: str) -> list[str]:
        """[[feedback_tests]] can mean tests.md, but never project_tests.md."""
        found = self._folded.get(_bare(fold(written)), [])
        return [name for name in found if not is_named_by_type(name)]

    def resolve(self, link: str) -> str:
        """The file that a [[link]] or [[link#heading]] means, or nothing."""
        name = link.partition("#")[0]
        found = self.matches(link) or self.matches(name) or self._without_prefix(name)
        return found[0] if found else ""

    def closest(self, written: str) -> str:
        """The one file whose name is a slip of the pen away, or nothing."""
        key = fold(written.partition("#")[0])
        if len(key) < _SHORTEST_WITH_A_SLIP:
            return ""
        meant = [other for other in self._neighbours(key) if _is_slip(key, other)]
        files = {name for other in meant for name in self._folded[other]}
        return files.pop() if len(files) == 1 else ""

    @cached_property
    def _forwards(self) -> list[str]:
        return sorted(self._folded)

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted(key[::-1] for key in self._folded)

    def _neighbours(self, key: str) -> list[str]:
        """A slip leaves the start or the end intact, so the name sorts close by, forwards or backwards."""
        by_start = _around(key, self._forwards)
        by_end = [other[::-1] for other in _around(key[::-1], self._backwards)]
        return by_start + by_end


def _around(key: str, in_order: list[str]) -> list[str]:
    place = bisect_left(in_order, key)
    return in_order[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]


def _is_slip(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two swapped. `plan-12` and `plan-13` are different things."""
    if abs(len(one) - len(other)) > 1:
        return False
    start = os.path.commonprefix([one, other])  # noqa: RUF071 - these are names, not paths
    rest = one.removeprefix(start)
    other_rest = other.removeprefix(start)
    if len(rest) != len(other_rest):
        shorter, longer = sorted((rest, other_rest), key=len)
        return longer[1:] == shorter and not longer[0].isdigit()
    word = start.rpartition("-")[2] + rest.partition("-")[0]
    is_another_number = (rest[:1] + other_rest[:1]).isdigit()
    if len(word) <= 3 or is_another_number:
        return False
    is_changed = rest[1:] == other_rest[1:]
    is_swapped = rest[:2] == other_rest[:2][::-1] and rest[2:] == other_rest[2:]
    return is_changed or is_swapped


def file_stem(label: str) -> str:
    """A name that is safe on every file system and inside a [[link]], in the label's own script. May be empty."""
    composed = unicodedata.normalize("NFKC", label).lower()
    words = "".join(char if _is_part_of_a_word(char) else " " for char in composed).split()
    cut = "-".join(words).encode()[:_STEM_BYTES]
    stem = cut.decode(errors="ignore").strip("-")
    if re.fullmatch(_RESERVED_STEMS, stem):
        return f"{stem}-1"
    return stem


def _is_part_of_a_word(char: str) -> bool:
    """A letter, a mark on one, or a number."""
    return unicodedata.category(char).startswith(("L", "M", "N"))
