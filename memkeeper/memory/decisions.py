"""Decision records: numbered markdown files in the repository, in whichever common form they were written."""

import os
import re
from typing import NamedTuple

from memkeeper.errors import MemkeeperError, Refused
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
_REFERENCE = re.compile(
    r"(?i)(?:[\s:*_,]|and\b)*(?:\[(?:\\.|[^\]])*\]\((?:[^()]*/)?(?:adr[-_]?)?(\d+)[^()]*\)"
    r"|\[?(?:adr|decision|#)[-_ #]*(\d+)|(0\d+|\d+(?! +(?!and|on|in)[a-z]))\b(?!-\d))"
)
_SECTIONS = ("Context", "Decision", "Rejected", "Consequences")


class Decision(NamedTuple):
    number: int
    document: Document

    @property
    def title(self) -> str:
        heading = re.search(r"(?m)^# +(?:(?i:adr)?[- ]?\d+[.:]? +)?(.*\S)", self.document.body)
        return re.sub(r"\\([^\w\s])", r"\1", heading[1]) if heading else self.document.stem

    @property
    def status_span(self) -> tuple[int, int] | None:
        found = re.search(_STATUS, self.document.text)
        return found.span(found.lastindex or 0) if found else None

    @property
    def status(self) -> str:
        return self.document.text[slice(*self.status_span)].strip(" \"'") if self.status_span else ""

    def references(self, words: str) -> dict[int, int]:
        """The numbers that follow "supersedes" or "superseded by", each with its offset."""
        found = {}
        for cue in re.finditer(rf"(?i)\b{words}", self.document.text):
            position, line_end = cue.end(), self.document.line_span(cue.end())[1]
            while reference := _REFERENCE.match(self.document.text, position, line_end):
                found[int(reference[reference.lastindex or 0])] = cue.start()
                position = reference.end()
        return found


def decisions_folder(root: str) -> str:
    """The folder that the repository already uses, or docs/decisions."""
    names = list(_FOLDERS)
    if os.path.isfile(marker := os.path.join(root, ".adr-dir")):  # adr-tools writes this
        names.insert(0, read_document(marker, marker).text.strip())
    existing = [path for name in names if os.path.isdir(path := os.path.normpath(os.path.join(root, name)))]
    return next((path for path in (*filter(_numbered, existing), *existing)), os.path.join(root, "docs", "decisions"))


def _numbered(folder: str) -> list[re.Match[str]]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    found = (re.fullmatch(_NUMBERED, name) for name in names if "template." not in name.lower())
    return sorted(filter(None, found), key=lambda match: int(match[2]))


def read_decisions(folder: str) -> list[Decision]:
    found = []
    for match in _numbered(folder):
        path = os.path.join(folder, match[0])
        try:
            found.append(Decision(int(match[2]), read_document(path, path)))
        except (MemkeeperError, OSError):  # its number is still taken
            found.append(Decision(int(match[2]), Document(path, "", 0)))
    return found


def new_decision(folder: str, title: str, supersedes: int | None, today: str) -> dict[str, str]:
    """The text of the new record by its path, and of the one it supersedes."""
    last = next(reversed(_numbered(folder)), None)
    number = int(last[2]) + 1 if last else 1
    label = f"{last[1]}{number:0{len(last[2])}}" if last else f"{number:04}"
    name = f"{label}-{file_stem(title) or 'decision'}.md"
    status, texts = f"Accepted, {today}", {}
    if supersedes is not None:
        old = _only(folder, supersedes)
        status += f"\n\nSupersedes {_link(old.number, old.title, os.path.basename(old.document.name))}"
        texts[old.document.name] = _superseded(old, number, _link(number, title, name))
    text = f"# {number}. {plain(title)}\n\n## Status\n\n{status}\n" + "".join(f"\n## {part}\n" for part in _SECTIONS)
    return {os.path.join(folder, name): text, **texts}


def _link(number: int, title: str, name: str) -> str:
    return f"[{number}. {plain(title)}]({link_target('', name)})"


def _only(folder: str, number: int) -> Decision:
    found = [decision for decision in read_decisions(folder) if decision.number == number]
    if len(found) != 1:
        raise MemkeeperError(f"{len(found) or 'No'} records in {folder} have the number {number}.")
    if not found[0].document.text:
        raise MemkeeperError(f"{found[0].document.name} is empty or is not UTF-8.")
    if later := found[0].references("superseded by"):
        raise Refused(f"Record {number} is superseded already, by {min(later)}.", "Supersede that one instead.")
    return found[0]


def _superseded(old: Decision, number: int, link: str) -> str:
    text, newline = old.document.text, old.document.newline
    if not old.status_span:
        return (newline * 2).join([text.rstrip(), "## Status", f"Superseded by {link}{newline}"])
    start, end = old.status_span
    if start < len(text) - len(old.document.body):  # in frontmatter, where a link could break the YAML
        return f"{text[:start]}superseded by {number}{text[end:].rstrip()}{newline * 2}Superseded by {link}{newline}"
    return f"{text[:start]}Superseded by {link}. Before that: {text[start:]}"
