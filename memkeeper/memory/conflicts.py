"""The second copy that a sync service leaves when two machines change one file."""

import re

from memkeeper.memory.document import Document

# Dropbox and Nextcloud, in several languages; Syncthing; ownCloud.
_SAYS_CONFLICT = (
    r"(?i) \([^()]*(?:conflict|conflit|konflikt|конфликт|競合|冲突|충돌)[^()]*(?:\(\d+\))?\)(?: \(\d+\))?(?=\.md$)"
    r"|\.sync-conflict-[\w-]+(?=\.md$)|_conflict-\d{8}-\d+(?=\.md$)"
)
_NUMBERED = r" (?:\d\d?|\(\d\d?\))(?=\.md$)"  # iCloud and Google Drive


def conflict_copies(documents: dict[str, Document]) -> dict[str, str]:
    """Each copy, with the file that it is a copy of."""
    found = {}
    for name in (name for name in documents if " " in name or "conflict" in name):
        original = re.sub(_SAYS_CONFLICT, "", name)
        if original == name:
            original = _original_of_numbered(documents, name)
        if original:
            found[name] = original
    return found


def _original_of_numbered(documents: dict[str, Document], name: str) -> str:
    """People number their own notes too, but give each its own `name` or title."""
    original = documents.get(re.sub(_NUMBERED, "", name))
    if not original or original.name == name:
        return ""
    if original.scan.is_index or _title(original) == _title(documents[name]):
        return original.name
    return ""


def _title(document: Document) -> str:
    return document.value("name") or document.body.strip().partition("\n")[0]
