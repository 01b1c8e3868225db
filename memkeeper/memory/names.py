"""Which memory a name means: its file name, stem or `name`, however it was spelt."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from memkeeper.memory.document import Document

_TYPE_PREFIXES = ("user-", "feedback-", "project-", "reference-")
_SEPARATORS = {code: " " for code in (*range(128), *map(ord, "—–")) if not chr(code).isalnum()}
_NEIGHBOURS = 30


def fold(name: str) -> str:
    """One spelling for `Deploy Rules`, `deploy_rules` and the client's `deploy-rules`."""
    composed = unicodedata.normalize("NFC", name.removesuffix(".md")).casefold()
    return "-".join(composed.translate(_SEPARATORS).split())


def _bare(folded: str) -> str:
    return folded.partition("-")[2] if folded.startswith(_TYPE_PREFIXES) else folded


class Names:
    def __init__(self, documents: list[Document]) -> None:
        self._documents = documents
        self._exact: defaultdict[str, list[str]] = defaultdict(list)
        for document in documents:
            for key in {document.name.removesuffix(".md"), document.stem, document.value("name")} - {""}:
                self._exact[key].append(document.name)

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        found: defaultdict[str, list[str]] = defaultdict(list)
        for document in self._documents:
            keys = set(map(fold, {document.name.removesuffix(".md"), document.stem, document.value("name")}))
            for key in keys.union(map(_bare, keys)) - {""}:
                found[key].append(document.name)
        return found

    def matches(self, written: str) -> list[str]:
        """Every file that the name can mean. A file's own name wins over another's `name`."""
        key = written.strip().removesuffix(".md")
        found = self._exact.get(key) or self._folded.get(fold(key)) or []
        return [f"{key}.md"] if len(found) > 1 and f"{key}.md" in found else found

    def _without_prefix(self, written: str) -> list[str]:
        """[[feedback_tests]] can mean tests.md, but never project_tests.md."""
        found = self._folded.get(_bare(fold(written)), [])
        return [name for name in found if not fold(name.rpartition("/")[2]).startswith(_TYPE_PREFIXES)]

    def resolve(self, link: str) -> str:
        """The file that a [[link]] or [[link#heading]] means, or nothing."""
        name = link.partition("#")[0]
        found = self.matches(link) or self.matches(name) or self._without_prefix(name)
        return found[0] if found else ""

    def closest(self, written: str) -> str:
        """The one file whose name is a slip of the pen away, or nothing."""
        key = fold(written.partition("#")[0])
        if len(key) < 6:
            return ""
        near = {name for other in self._neighbours(key) if _is_slip(key, other) for name in self._folded[other]}
        return near.pop() if len(near) == 1 else ""

    @cached_property
    def _sorted(self) -> dict[int, list[str]]:
        return {step: sorted(key[::step] for key in self._folded) for step in (1, -1)}

    def _neighbours(self, key: str) -> Iterator[str]:
        """A slip leaves the start or the end intact, so the name sorts close by, forwards or backwards."""
        for step, keys in self._sorted.items():
            place = bisect_left(keys, key[::step])
            yield from (other[::step] for other in keys[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS])


def _is_slip(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two swapped. `plan-12` and `plan-13` are different things."""
    if abs(len(one) - len(other)) > 1:
        return False
    same = next((n for n, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1]), None)
    same = min(len(one), len(other)) if same is None else same
    rest, others = one[same:], other[same:]
    if len(rest) != len(others):
        shorter, longer = sorted((rest, others), key=len)
        return longer[1:] == shorter and not longer[0].isdigit()
    word = one[:same].rpartition("-")[2] + rest.partition("-")[0]
    swapped = rest[:2] == others[:2][::-1] and rest[2:] == others[2:]
    return len(word) > 3 and not (rest[:1] + others[:1]).isdigit() and (swapped or rest[1:] == others[1:])


def file_stem(label: str) -> str:
    """A name that is safe on every file system and inside a [[link]], in the label's own script. May be empty."""
    composed = unicodedata.normalize("NFKC", label).lower()
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in composed).split()
    stem = "-".join(words).encode()[:80].decode(errors="ignore").strip("-")
    return f"{stem}-1" if re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d|index|memory", stem) else stem
