"""Decision records: numbered markdown files in the repository, in whichever common form they were written."""

import os
import re
from typing import NamedTuple

from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.names import file_stem
from memkeeper.memory.snapshot import read_document

_FOLDERS = [
    f"{parent}{name}"
    for parent in ("docs/", "doc/", "docs/architecture/", "doc/architecture/", "architecture/", "")
    for name in ("decisions", "adr", "adrs", "ADR")
]
_NUMBERED = r"(?!\d{4}-\d\d-\d\d)((?i:adr[-_]?)?)(\d{1,5})(?:[-_. ].*)?\.md"
_STATUS = (
    r"(?im)^\| *status *\|.*\n\|[-:| ]+\r?\n\| *([^\s|][^\r\n|]*)"  # the first column of a table
    r"|(?:^|\|)[-*> ]*[*_]*status[*_ ]*[:|][*_ ]*([^\s|][^\r\n|]*)(?!.*\n\|[-:| ]+\r?$)"
    r"|^(?:#+ *(?:\d+\. *)?status:?|status\r?\n[-=]+)[ \t]*(?:\r?\n\s*)?([^#\s][^\r\n]*)"
)
_REFERENCE = lazy_regex(
    r"(?i)(?:[\s:*_,]|and\b)*(?:\[(?:\\.|[^\]])*\]\((?:[^()]*/)?(?:adr[-_]?)?(\d+)[^()]*\)"
    r"|\[?(?:adr|decision|#)[-_ #]*(\d+)|(0\d+|\d+(?! +(?!and|on|in)[a-z]))\b(?!-\d))"
)
_SECTIONS = ("Context", "Decision", "Rejected", "Consequences")
_TITLE = r"(?m)^# +(?:(?i:adr)?[- ]?\d+[.:]? +)?(.*\S)"


class Decision(NamedTuple):
    number: int
    document: Document

    @property
    def title(self) -> str:
        heading = re.search(_TITLE, self.document.body)
        if not heading:
            return self.document.stem
        return re.sub(r"\\([^\w\s])", r"\1", heading[1])

    @property
    def status_span(self) -> tuple[int, int] | None:
        found = re.search(_STATUS, self.document.text)
        if not found:
            return None
        return found.span(found.lastindex or 0)

    @property
    def status(self) -> str:
        start, end = self.status_span or (0, 0)
        return self.document.text[start:end].strip(" \"'")

    @property
    def successor(self) -> int | None:
        """The number of the record that supersedes this one."""
        return next(iter(self.references("superseded by")), None)

    def references(self, words: str) -> dict[int, int]:
        """The numbers that follow "supersedes" or "superseded by", each with its offset."""
        found = {}
        for cue in re.finditer(rf"(?i)\b{words}", self.document.text):
            position = cue.end()
            _, line_end = self.document.line_span(position)
            while reference := _REFERENCE.match(self.document.text, position, line_end):
                number = int(reference[reference.lastindex or 0])
                found[number] = cue.start()
                position = reference.end()
        return found


class _FileName(NamedTuple):
    name: str
    prefix: str  # such as "ADR-"
    digits: str

    @property
    def number(self) -> int:
        return int(self.digits)


def decisions_folder(root: str) -> str:
    """The folder that the repository already uses, or docs/decisions."""
    names = list(_FOLDERS)
    marker = os.path.join(root, ".adr-dir")  # adr-tools writes this
    if os.path.isfile(marker):
        names.insert(0, read_document(marker, marker).text.strip())
    paths = [os.path.normpath(os.path.join(root, name)) for name in names]
    existing = [path for path in paths if os.path.isdir(path)]
    for path in existing:
        if _numbered_files(path):
            return path
    if existing:
        return existing[0]
    return os.path.join(root, "docs", "decisions")


def _numbered_files(folder: str) -> list[_FileName]:
    if not os.path.isdir(folder):
        return []
    found = []
    for name in sorted(os.listdir(folder)):
        match = re.fullmatch(_NUMBERED, name)
        if match and "template." not in name.lower():
            found.append(_FileName(name, prefix=match[1], digits=match[2]))
    return sorted(found, key=lambda file: file.number)


def read_decisions(folder: str) -> list[Decision]:
    found = []
    for file in _numbered_files(folder):
        path = os.path.join(folder, file.name)
        try:
            document = read_document(path, path)
        except (MemkeeperError, OSError):  # its number is still taken
            document = Document(path, "", 0)
        found.append(Decision(file.number, document))
    return found


def new_decision(folder: str, title: str, supersedes: int | None, today: str) -> dict[str, str]:
    """The text of the new record by its path, and then of the one it supersedes."""
    number, label = _next_number(folder)
    name = f"{label}-{file_stem(title) or 'decision'}.md"
    paragraphs = [f"# {number}. {plain(title)}", "## Status", f"Accepted, {today}"]
    older_texts = {}
    if supersedes is not None:
        old = _to_supersede(folder, supersedes)
        paragraphs.append(f"Supersedes {_link(old.number, old.title, os.path.basename(old.document.name))}")
        older_texts[old.document.name] = _marked_superseded(old, number, _link(number, title, name))
    paragraphs += [f"## {section}" for section in _SECTIONS]
    return {os.path.join(folder, name): "\n\n".join(paragraphs) + "\n", **older_texts}


def _next_number(folder: str) -> tuple[int, str]:
    """The number, and how it is written in a file's name, in the style of the last record."""
    files = _numbered_files(folder)
    if not files:
        return 1, "0001"
    last = files[-1]
    number = last.number + 1
    return number, last.prefix + str(number).zfill(len(last.digits))


def _link(number: int, title: str, name: str) -> str:
    return f"[{number}. {plain(title)}]({link_target('', name)})"


def _to_supersede(folder: str, number: int) -> Decision:
    found = [decision for decision in read_decisions(folder) if decision.number == number]
    if len(found) != 1:
        raise MemkeeperError(f"{len(found) or 'No'} records in {folder} have the number {number}.")
    (old,) = found
    if not old.document.text:
        raise MemkeeperError(f"{old.document.name} is empty or is not UTF-8.")
    if old.successor is not None:
        raise Refused(f"Record {number} is superseded already, by {old.successor}.", "Supersede that one instead.")
    return old


def _marked_superseded(old: Decision, number: int, link: str) -> str:
    text = old.document.text
    gap = old.document.newline * 2
    last_line = f"Superseded by {link}{old.document.newline}"
    if not old.status_span:
        return gap.join([text.rstrip(), "## Status", last_line])
    start, end = old.status_span
    is_in_frontmatter = start < len(text) - len(old.document.body)
    if is_in_frontmatter:  # where a link could break the YAML
        return f"{text[:start]}superseded by {number}{text[end:].rstrip()}{gap}{last_line}"
    return f"{text[:start]}Superseded by {link}. Before that: {text[start:]}"
