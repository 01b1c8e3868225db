"""A memory folder as it was at one moment."""

import os
import stat
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from memkeeper.errors import MemkeeperError
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document, Scan
from memkeeper.memory.names import Names
from memkeeper.state import cache

INDEX = "MEMORY.md"
GRAPH = "_kg/"
MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_FILES = 50_000
_CLIENTS_OWN = ("logs/", "sessions/", "team/")  # the client leaves these out of its own index too


def is_retired(name: str) -> bool:
    return "_retired" in name and any(part.startswith("_retired") for part in name.split("/")[:-1])


def is_live(name: str) -> bool:
    """Whether a file of this name is a memory, an index or an entity."""
    hidden = name.startswith(".") or "/." in name
    return name.endswith(".md") and not (hidden or is_retired(name) or name.startswith(_CLIENTS_OWN))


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
        """Keyed by content, so an edit that keeps size and mtime is seen."""
        cached, current = cache.load(self.folder, "scans"), {}
        for name, document in [*self.documents.items(), *((other.name, other) for other in others)]:
            data = document.text.encode()
            key = (name, len(data), zlib.crc32(data), zlib.adler32(data))
            if key in cached:
                document.scan = Scan.unpack(cached[key])
            current[key] = cached.get(key) or document.scan.pack()
        if current.keys() != cached.keys():
            cache.save(self.folder, "scans", current)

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
            return target
        parent, name = os.path.split(os.path.join(self.folder, os.path.expanduser(target)))
        path, folder = (
            os.path.join(os.path.realpath(parent), name),
            os.path.join(os.path.realpath(self.folder), ""),
        )
        return path.removeprefix(folder).replace(os.sep, "/") if path.startswith(folder) else target

    def targets(self, document: Document) -> list[str]:
        """For each of the document's links, the name it points at. Empty for a URL or an unresolved [[link]]."""
        if document.name not in self._targets:
            self._targets[document.name] = [
                self.names.resolve(link.target) if link.wiki else self.local_name(document.target(link))
                for link in document.scan.links
            ]
        return self._targets[document.name]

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


def read_document(name: str, path: str) -> Document:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise MemkeeperError("a folder, not a file" if stat.S_ISDIR(status.st_mode) else "not a regular file")
    if status.st_size > MAX_FILE_BYTES:
        raise MemkeeperError(f"larger than {MAX_FILE_BYTES >> 20} MiB")
    with open(path, "rb", buffering=0) as file:
        data = file.read()
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise MemkeeperError(f"not UTF-8 (byte {error.start + 1} is 0x{data[error.start]:02x})") from None
    if "\0" in text:
        raise MemkeeperError("not UTF-8 text (it holds NUL bytes)")
    return Document(name, text, status.st_mtime)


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
