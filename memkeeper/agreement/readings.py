"""readings.json: the paragraphs that a reader has held against their neighbours. It holds hashes, and no text."""

import zlib
from collections.abc import Collection

from memkeeper.agreement.paragraphs import Paragraph, paragraphs
from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.memory.document import Document

_READINGS = "readings.json"


class Readings:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._path = state.folder_state(folder, _READINGS)
        self._read = self._load()

    def _load(self) -> dict[str, set[int]]:
        files = state.read_record(self._path).get("files", {})
        try:
            return {name: set(keys) for name, keys in files.items()}
        except (TypeError, AttributeError) as error:
            raise MemkeeperError(f"{self._path} is damaged: {error}", "Move it aside and try again.") from error

    def knows(self, document: Document) -> bool:
        return document.name in self._read

    def unread(self, document: Document) -> list[Paragraph]:
        read = self._read.get(document.name, set())
        return [paragraph for paragraph in paragraphs(document) if _key(paragraph) not in read]

    def record(self, documents: list[Document], present: Collection[str]) -> None:
        """A file that is not `present` is forgotten, so that it is read again if it comes back."""
        with state.mutex(self._folder, "readings"):
            self._read = {name: keys for name, keys in self._load().items() if name in present}
            self._read |= {document.name: set(map(_key, paragraphs(document))) for document in documents}
            state.write_record(self._path, {"files": {name: sorted(keys) for name, keys in self._read.items()}})


def _key(paragraph: Paragraph) -> int:
    """Another heading can reverse its meaning. Other line ends or wrapping cannot."""
    text = " ".join([*paragraph.sentences[0].above, *map(paragraph.text_of, paragraph.sentences)])
    return zlib.crc32(" ".join(text.split()).encode())
