"""The contents of files as git has stored them."""

from collections.abc import Iterator

from memkeeper.project.dialogue import Dialogue, HungUp
from memkeeper.project.gaps import MISSING_OBJECTS, NoAnswer, too_large
from memkeeper.project.git import Git, encoded

MAX_BYTES = 32 * 2**20  # of a file that is read, on disk or in git
_WINDOW = 50  # questions asked ahead of their answers: few enough to fit the smallest pipe


class Objects:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._reader: Dialogue | None = None
        self._finder: Dialogue | None = None
        self._available: set[str] | None = None
        self._too_large: set[str] = set()

    def read(self, blob: str, path: str) -> bytes:
        """`path` names it where it cannot be read."""
        (data,) = self.read_many([blob])
        if blob in self._too_large:
            raise NoAnswer(too_large(path, MAX_BYTES))
        if data is None:
            raise NoAnswer(MISSING_OBJECTS)
        return data

    def read_many(self, blobs: list[str]) -> Iterator[bytes | None]:
        """For searching: None for a blob that this clone lacks, and empty for one that is too large."""
        for start in range(0, len(blobs), _WINDOW):
            yield from self._read_window(blobs[start : start + _WINDOW])

    def _read_window(self, blobs: list[str]) -> list[bytes | None]:
        try:
            return self._exchange(blobs)
        except HungUp:
            self._reader = None
            if self._available is not None:
                raise NoAnswer(MISSING_OBJECTS) from None
        # A partial clone gives up at the first blob that it would have to fetch, so ask only for what it has.
        listing = self._git.run("cat-file", "--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
        self._available = set(listing.decode().split())
        return self._read_window(blobs)

    def _exchange(self, blobs: list[str]) -> list[bytes | None]:
        if not self._reader:
            self._reader = Dialogue(self._git, "cat-file", "--batch=%(objectsize)")
        asked = [blob for blob in blobs if self._available is None or blob in self._available]
        self._reader.ask("".join(f"{blob}\n" for blob in asked).encode())
        answers = {blob: self._next_answer(self._reader, blob) for blob in asked}
        return [answers.get(blob) for blob in blobs]

    def has_path(self, commit: str, path: str) -> bool:
        """Whether that commit has a file or folder there. False too when the commit itself is gone."""
        if "\n" in path:
            return False
        if not self._finder:
            self._finder = Dialogue(self._git, "cat-file", "--batch-check=%(objectname)")
        try:
            self._finder.ask(encoded(f"{commit}:{path}\n"))
            return not self._finder.read_line().endswith(b" missing")
        except HungUp:  # a partial clone found the name, and gave up on fetching its content
            self._finder = None
            return True

    def _next_answer(self, reader: Dialogue, blob: str) -> bytes | None:
        header = reader.read_line()
        if not header.isdigit():
            return None
        size = int(header)
        if size <= MAX_BYTES:
            return reader.read(size + 1)[:-1]
        self._too_large.add(blob)
        for start in range(0, size + 1, MAX_BYTES):
            reader.read(min(MAX_BYTES, size + 1 - start))
        return b""
