"""The contents of files as git has stored them."""

import os
from collections.abc import Iterator

from memkeeper.project.dialogue import Dialogue, HungUp
from memkeeper.project.git import MISSING_OBJECTS, Git, NoAnswer
from memkeeper.project.small_files import MAX_BYTES

_WINDOW = 50  # questions asked ahead of their answers: few enough to fit the smallest pipe


class Objects:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._reader: Dialogue | None = None
        self._finder: Dialogue | None = None
        self._available: set[str] | None = None

    def read(self, blob: str) -> bytes:
        (data,) = self.read_many([blob])
        if data is None:
            raise NoAnswer(MISSING_OBJECTS)
        return data

    def read_many(self, blobs: list[str]) -> Iterator[bytes | None]:
        """None for a blob that this clone lacks."""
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
        answers = {blob: _next_answer(self._reader) for blob in asked}
        return [answers.get(blob) for blob in blobs]

    def has_path(self, commit: str, path: str) -> bool:
        """Whether that commit has a file or folder there. False too when the commit itself is gone."""
        if "\n" in path:
            return False
        if not self._finder:
            self._finder = Dialogue(self._git, "cat-file", "--batch-check=%(objectname)")
        try:
            self._finder.ask(os.fsencode(f"{commit}:{path}\n"))
            return not self._finder.read_line().endswith(b" missing")
        except HungUp:  # a partial clone found the name, and gave up on fetching its content
            self._finder = None
            return True


def _next_answer(reader: Dialogue) -> bytes | None:
    header = reader.read_line()
    if not header.isdigit():
        return None
    size = int(header)
    if size <= MAX_BYTES:
        return reader.read(size + 1)[:-1]
    for start in range(0, size + 1, MAX_BYTES):
        reader.read(min(MAX_BYTES, size + 1 - start))
    return b""
