"""A memory folder as it was at one moment."""

import os
import stat
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from memkeeper.core import cache, utf8
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import is_hidden, same_file
from memkeeper.markdown.inline import Link
from memkeeper.memory.conflicts import conflict_copies
from memkeeper.memory.document import Document
from memkeeper.memory.names import Names
from memkeeper.memory.scanning import Scan

INDEX = "MEMORY.md"
GRAPH = "_kg/"
MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_FILES = 50_000
_HOOK_REACH = 100
_SCANS = "scans"
_INDEX_CREDENTIALS = "index-credentials"
_CLIENTS_OWN = ("logs/", "sessions/", "team/")  # the client leaves these out of its own index too


def is_retired(name: str) -> bool:
    return "_retired" in name and any(part.startswith("_retired") for part in name.split("/")[:-1])


def is_live(name: str) -> bool:
    """Whether a file of this name is a memory, an index or an entity."""
    return name.endswith(".md") and not (is_hidden(name) or is_retired(name) or name.startswith(_CLIENTS_OWN))


class Snapshot:
    def __init__(self, folder: str, documents: dict[str, Document], others: set[str], faults: dict[str, str]) -> None:
        self.folder = folder
        self.documents = documents
        self.others = others  # every other file: retired, unreadable or not markdown
        self.faults = faults  # why a file could not be read
        self._targets: dict[str, list[str]] = {}
        self._pointers: dict[str, list[tuple[Link, str]]] = {}

    @classmethod
    def read(cls, folder: str) -> "Snapshot":
        documents, others = {}, set()
        faults: dict[str, str] = {}
        for name, path in sorted(_walk(folder, faults)):
            try:
                if is_live(name):
                    documents[name] = read_document(name, path)
                    continue
            except (OSError, MemkeeperError) as error:
                dangling = isinstance(error, FileNotFoundError)
                if dangling and not os.path.islink(path):  # retired while we were reading
                    continue
                faults[name] = "a link to nothing" if dangling else str(getattr(error, "strerror", error))
            others.add(name)
        return cls(folder, documents, others, faults)

    def use_cached_scans(self, others: Iterable[Document]) -> None:
        cached = cache.load(self.folder, _SCANS)
        current = {}
        for document in (*self.documents.values(), *others):
            packed = cached.get(document.identity)
            if packed:
                document.scan = Scan.unpack(packed)
            current[document.identity] = packed or document.scan.pack()
        if current.keys() != cached.keys():
            cache.save(self.folder, _SCANS, current)

    @cached_property
    def indexes(self) -> list[Document]:
        found = [d for name, d in self.documents.items() if not name.startswith(GRAPH) and d.scan.is_index]
        return sorted(found, key=lambda document: document.name != INDEX)

    @cached_property
    def memories(self) -> list[Document]:
        return [d for name, d in self.documents.items() if not name.startswith(GRAPH) and not d.scan.is_index]

    @cached_property
    def entities(self) -> list[Document]:
        return [d for name, d in self.documents.items() if name.startswith(GRAPH) and d.stem != "INDEX"]

    @cached_property
    def retired(self) -> list[str]:
        names = (name for name in self.others if is_retired(name) and name.endswith(".md"))
        return sorted(name for name in names if not name.endswith("/REPORT.md"))

    @cached_property
    def names(self) -> Names:
        graph_last = sorted(self.documents.values(), key=lambda document: document.name.startswith(GRAPH))
        return Names(graph_last)

    def local_name(self, target: str) -> str:
        """A link may reach a file of this folder by an absolute path, or by going out and back in."""
        if not target.startswith(("/", "~/", "../")) and target[1:3] != ":/":
            return self._as_on_disk(target)
        parent, name = os.path.split(os.path.join(self.folder, os.path.expanduser(target)))
        path, folder = (
            os.path.join(os.path.realpath(parent), name),
            os.path.join(os.path.realpath(self.folder), ""),
        )
        return path.removeprefix(folder).replace(os.sep, "/") if path.startswith(folder) else target

    def _as_on_disk(self, target: str) -> str:
        """Where the file system ignores case, `C.md` is c.md."""
        if not target or target in self.documents:
            return target
        namesake = self._by_folded_case.get(_folded_case(target))
        if namesake and same_file(os.path.join(self.folder, target), os.path.join(self.folder, namesake)):
            return namesake
        return target

    @cached_property
    def _by_folded_case(self) -> dict[str, str]:
        return {_folded_case(name): name for name in self.documents}

    def index_links(self) -> Iterator[tuple[Document, Link, str]]:
        """Each link of each index that names a file, with that file."""
        for index in self.indexes:
            if index.name not in self.conflict_copies:
                pairs = zip(index.scan.links, self.targets(index), strict=True)
                yield from ((index, link, target) for link, target in pairs if target)

    def is_described(self, name: str) -> bool:
        """Whether an index says more of the file than its name."""
        return any(_says_more(index, link) for index, link in self._index_pointers.get(name, ()))

    @cached_property
    def _index_pointers(self) -> dict[str, list[tuple[Document, Link]]]:
        found: dict[str, list[tuple[Document, Link]]] = {}
        for index in self.indexes:
            for link, target in self.pointers(index):
                found.setdefault(target, []).append((index, link))
        return found

    @cached_property
    def conflict_copies(self) -> dict[str, str]:
        """Each copy that a sync service left, with the file that it is a copy of."""
        return conflict_copies(self.documents)

    def is_in_conflict(self, document: Document) -> bool:
        """Until someone says which version is right, no repair builds on it."""
        if document.scan.merge_marker is not None or document.name in self.conflict_copies:
            return True
        return document.name in self.conflict_copies.values()

    def targets(self, document: Document) -> list[str]:
        """For each of the document's links, the name it points at. Empty for a URL or an unresolved [[link]]."""
        if document.name not in self._targets:
            self._targets[document.name] = [self.target(document, link) for link in document.scan.links]
        return self._targets[document.name]

    def target(self, document: Document, link: Link) -> str:
        return self.names.resolve(link.target) if link.wiki else self.local_name(document.target(link))

    def pointers(self, document: Document) -> list[tuple[Link, str]]:
        """The document's links, and in an index the bare file names too, in order, each with its target."""
        if document.name not in self._pointers:
            named = [(link, self._named(document, link.target)) for link in document.scan.named_files]
            self._pointers[document.name] = sorted(
                [*zip(document.scan.links, self.targets(document), strict=True), *named]
            )
        return self._pointers[document.name]

    def pointers_between(self, document: Document, start: int, end: int) -> list[tuple[Link, str]]:
        every = self.pointers(document)
        first, last = (bisect_left(every, offset, key=lambda pointer: pointer[0].start) for offset in (start, end))
        return every[first:last]

    def updated(self, files: dict[str, Document | bool]) -> "Snapshot":
        """With some files replaced. True is a file that is no document, and False is no file."""
        documents = {name: document for name, document in self.documents.items() if name not in files}
        documents |= {name: file for name, file in files.items() if isinstance(file, Document)}
        others = (self.others - files.keys()) | {name for name, file in files.items() if file is True}
        faults = {name: why for name, why in self.faults.items() if name not in files}
        return Snapshot(self.folder, dict(sorted(documents.items())), others, faults)

    @cached_property
    def listed(self) -> set[str]:
        """Every name that MEMORY.md leads to, directly or through other indexes."""
        found, waiting = {INDEX}, [INDEX]
        while waiting:
            index = self.documents.get(waiting.pop())
            if index and index.scan.is_index:
                named = [self._named(index, link.target) for link in index.scan.named_files]
                new = {*self.targets(index), *named} - found
                found |= new
                waiting += new
        return found

    def _named(self, index: Document, written: str) -> str:
        name = index.sibling(written)
        return name if name in self.documents else written.rpartition("memory/")[2]


def _says_more(index: Document, link: Link) -> bool:
    start, end = index.line_span(link.start)
    before = index.text[max(start, link.start - _HOOK_REACH) : link.start]
    after = index.text[link.end : min(end, link.end + _HOOK_REACH)]
    return sum(map(str.isalpha, before + after)) > 3 or len(link.label.split()) > 3


def _folded_case(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def read_document(name: str, path: str) -> Document:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise MemkeeperError("a folder, not a file" if stat.S_ISDIR(status.st_mode) else "not a regular file")
    if status.st_size > MAX_FILE_BYTES:
        raise MemkeeperError(f"larger than {MAX_FILE_BYTES >> 20} MiB")
    try:
        return Document(name, utf8.read(path), status.st_mtime)
    except utf8.NotUtf8 as error:
        raise MemkeeperError(error.cause) from None


def use_cached_scan(folder: str, document: Document) -> None:
    """For one document by itself. Scanning it again would load YAML."""
    if packed := cache.load(folder, _SCANS).get(document.identity):
        document.scan = Scan.unpack(packed)


def use_cached_credentials(folder: str, index: Document) -> None:
    """Searching a long MEMORY.md is slow, and hooks quote from it. Only where they stand is kept."""
    found = cache.load(folder, _INDEX_CREDENTIALS).get(index.identity)
    if found is None:
        cache.save(folder, _INDEX_CREDENTIALS, {index.identity: index.found_credentials})
    else:
        index.found_credentials = found


def _walk(folder: str, faults: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each file's name and path. Dot files and linked folders are left out."""
    waiting, seen = [""], 0
    while waiting:
        prefix = waiting.pop()
        try:
            with os.scandir(os.path.join(folder, prefix)) as entries:
                for entry in entries:
                    if (seen := seen + 1) > MAX_FILES:
                        raise MemkeeperError(f"{folder} holds more than {MAX_FILES:,} files, which is the limit.")
                    is_dir = entry.is_dir(follow_symlinks=False)
                    if is_dir and entry.name[0] != ".":
                        waiting.append(f"{prefix}{entry.name}/")
                    if entry.name[0] != "." and (not is_dir or entry.name.endswith(".md")):
                        yield prefix + entry.name, entry.path
        except OSError as error:
            if not prefix and not isinstance(error, FileNotFoundError):
                raise
            if is_live(prefix + "x.md") and not isinstance(error, FileNotFoundError):
                faults[prefix.rstrip("/")] = str(error.strerror)
