"""Files in the memory folder that Claude reaches by another way than the index."""

import re
from fnmatch import fnmatchcase

from memkeeper.lint.scope import LintScope
from memkeeper.memory.bygone import is_bygone
from memkeeper.memory.document import Document

# Teams that commit the folder explain it to people in these.
_ABOUT_THE_FOLDER = ("readme", "schema", "template", "contributing")
_IN_MEMORY = r"memory/([^\s`'\"(),|]+)"
_PLACEHOLDER = r"\{[^{}]*\}|<[^<>]*>|\[[^\[\]]*\]|YYYY-MM(?:-DD)?"


def needs_no_index_entry(scope: LintScope, document: Document) -> bool:
    """It needs no index entry and no frontmatter when it is for people, or when instructions lead to it."""
    has_frontmatter = document.scan.values is not None
    if not has_frontmatter and document.stem.lower().strip("_") in _ABOUT_THE_FOLDER:
        return True
    if scope.is_imported(document.name):
        return True
    texts = scope.texts_on_memory
    if any(names_memory(text, document.name) is not None for text in texts):
        return True
    # A pattern would also take in each memory that the client wrote, and those do need their entries.
    patterns = (pattern for text in texts for pattern in _patterns(text))
    return not has_frontmatter and any(fnmatchcase(document.name, pattern) for pattern in patterns)


def is_working_paper(document: Document) -> bool:
    """A log, a shelved file, or a file in a subfolder that has no type, such as a draft or a skill."""
    is_filed_untyped = "/" in document.name and not document.value("type") and not document.scan.is_index
    return is_filed_untyped or is_bygone(document)


def names_memory(text: str, name: str) -> int | None:
    """Where an instruction file names this file of the memory folder, if it does."""
    if name not in text:
        return None
    found = re.search(rf"(?:(?<=memory/)|(?<![\w./-])){re.escape(name)}(?![\w-])", text)
    return found.start() if found else None


def _patterns(text: str) -> list[str]:
    written = (path.rstrip(".:;*") for path in re.findall(_IN_MEMORY, text))
    globs = (re.sub(_PLACEHOLDER, "*", path) for path in written)
    return [f"{glob}*" if glob.endswith("/") else glob for glob in globs]
