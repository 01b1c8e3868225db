"""Decide what became of each path that a document names."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from memkeeper.claude.folders import is_inside
from memkeeper.lint.home_paths import absent_home_path
from memkeeper.markdown.records import Mention
from memkeeper.memory import prose
from memkeeper.memory.document import Document
from memkeeper.memory.path_text import PLACEHOLDER, readings
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repo.removals import Destination, Removals
from memkeeper.text import DAY

_FILE = re.compile(r"[^/]/.*\.[A-Za-z][A-Za-z0-9]{0,9}$")
# A URL, "a.ts/b.ts" or "React/Next.js".
_LOOK_ALIKE = r"^[\w.-]+\.(?:com|org|net|io|dev|ai|app)/|\w\.\w+/[\w.-]+$|^[A-Z]\w+/[A-Z]\w+\.js$"
_ROUTED = r"(?:^|/)(?:app|pages|routes)/"  # web frameworks name a URL after the folders below these
_MADE = r"(?i)\b(?:builds|generates|writes|creates|outputs|emits|produces)(?: to| into)?\W*$"


class Judged(NamedTuple):
    document: Document
    mention: Mention
    verdict: str  # present, moved, missing or unverified
    path: str  # from the project's root
    destination: Destination = Destination("", False)
    why: str = ""


class PathJudge:
    def __init__(self, snapshot: Snapshot, removals: Removals | None, launch: str | None, grace: float = DAY) -> None:
        """Work is often committed a while after the text that tells of it. `grace` is how long."""
        self.grace = grace
        self.snapshot = snapshot
        self.removals = removals
        self.files = removals.files if removals else None
        self.root = self.files.root if self.files else ""
        self.bases = list(dict.fromkeys(filter(None, (self.root, launch, snapshot.folder))))
        self.on_disk = cache(self._on_disk)

    def judge(self, about_project: list[Document], shared: list[Document]) -> list[Judged]:
        found = [judged for document in about_project for judged in self._document(document)]
        for document in shared:
            homely = (m for m in document.scan.mentions if m.kind == "path" and m.text.startswith("~"))
            found += [judged for mention in homely if (judged := self._outside(document, mention))]
        return self._excused(found)

    def _document(self, document: Document) -> Iterator[Judged]:
        # An index's links have rules of their own.
        linked = {link.target_start for link in document.scan.links if link.wiki or document.scan.is_index}
        done = 0
        for mention in document.scan.mentions:
            if mention.kind in ("path", "name") and mention.start not in linked:
                judged = self._mention(document, mention)
                if judged and not (mention.kind == "path" and judged.mention.start < done):
                    done = judged.mention.end if mention.kind == "path" else done  # its second word comes next
                    yield judged

    def _mention(self, document: Document, mention: Mention) -> Judged | None:
        path = self._relative(document, mention.text)
        if path == "" or (path and not self.files):
            return None
        if path and self.on_disk(path):
            return Judged(document, mention, "present", path)
        options = readings(document.text, mention) if self._may_be_cut(mention) else [mention]
        spellings = [(option, p) for option in options for p in self._spellings(document, option.text)]
        for option, spelling in spellings:
            if judged := self._known(document, option, spelling):
                return judged
        if path:
            return self._unknown(document, mention, path)
        inside = [(option, spelling) for option, spelling in spellings if option.start == mention.start]
        return self._unknown(document, *inside[-1]) if inside else self._outside(document, mention)

    def _may_be_cut(self, mention: Mention) -> bool:
        """Whether it could be part of a name with spaces, or has CJK text stuck to it."""
        if mention.kind != "path" or not self.files:
            return False
        words = re.findall(r"\w+", mention.text)
        return not mention.text.isascii() or not self._words_beside_spaces.isdisjoint((words[0], words[-1]))

    @cached_property
    def _words_beside_spaces(self) -> set[str]:
        assert self.files and self.removals
        paths = (self.root.replace(os.sep, "/"), *self.files.all, *self.removals.by_path)
        names = {name for path in paths if " " in path for name in path.split("/") if " " in name}
        return set(re.findall(r"\w+", " ".join(names)))

    def _on_disk(self, path: str) -> bool:
        return any(os.path.lexists(os.path.join(base, path)) for base in self.bases)

    def _relative(self, document: Document, written: str) -> str | None:
        """The path from the project's root. None for a path outside it."""
        path = written.replace("\\", "/")
        if path.startswith(("~/", "/", "../")) or path[1:3] == ":/":
            here = os.path.dirname(os.path.join(self.snapshot.folder, document.name))
            whole = os.path.normpath(os.path.join(here, os.path.expanduser(path)))
            if not self.root or not is_inside(whole, self.root):
                return None
            return whole[len(self.root) :].replace(os.sep, "/").strip("/")
        if "./" in path or "//" in path:
            path = posixpath.normpath(path)
        return None if path.startswith("..") else "" if path == "." else path.rstrip("/")

    def _spellings(self, document: Document, written: str) -> list[str]:
        path = self._relative(document, written) or ""
        first, _, rest = path.partition("/")
        return [p for p in (path, rest if first.lower() == os.path.basename(self.root).lower() else "") if p]

    def _known(self, document: Document, mention: Mention, path: str) -> Judged | None:
        """The verdict on a path that the project has, or once had."""
        assert self.files and self.removals
        if self.on_disk(path) or path in self.files.present.paths or self._beside(document, path):
            return Judged(document, mention, "present", path)
        deeper = self.files.present.ending_with(path)
        former = self.removals.once_here.ending_with(path) if self.files.git.is_repo else []
        # With a deeper match it is stale only if it meant the root, as it must have before the move.
        left_root = path in former and "/" in path and document.mtime < self.removals.vanished(path)
        if deeper and not left_root:
            return Judged(document, mention, "present", deeper[0] if len(deeper) == 1 else "")
        if not former:
            return None
        former = [path] if path in former else sorted(former, key=self.removals.vanished, reverse=True)
        return self._stale(document, mention, former)

    def _beside(self, document: Document, path: str) -> bool:
        if document.sibling(path) in self.snapshot.documents or path in self.snapshot.documents:
            return True
        return "/" in document.name and self.on_disk(document.sibling(path))

    def _stale(self, document: Document, mention: Mention, former: list[str]) -> Judged:
        assert self.files and self.removals
        written_before = document.mtime + self.grace < self.removals.vanished(former[0])
        where = (document.text, mention.start, mention.end)
        ends = [self.removals.destination(path) for path in former[:5]]
        targets = {end.path for end in ends if end.path}
        destination = Destination(next((e.path for e in ends if e.path), ""), len(targets) == 1 and ends[0].certain)
        names_both = destination.path and destination.path in " ".join(prose.around(*where))
        says_gone = prose.plainly_says_gone(*where) or names_both or (not written_before and prose.hints_gone(*where))
        if says_gone or (not destination.path and prose.allows_absence(*where)):
            return Judged(document, mention, "present", "")
        if doubt := _doubt(document.text, mention, former, written_before, bool(destination.path)):
            return Judged(document, mention, "unverified", former[0], why=doubt)
        if not written_before and prose.looks_back(*where):
            destination = destination._replace(certain=False)
        if not destination.path:
            namesakes = self.files.present.ending_with(posixpath.basename(former[0]))
            guess = namesakes[0] if len(namesakes) == 1 and "." in posixpath.basename(former[0]) else ""
            return Judged(document, mention, "missing", former[0], Destination(guess, False), "git shows it was here")
        return Judged(document, mention, "moved", former[0], destination)

    def _unknown(self, document: Document, mention: Mention, path: str) -> Judged | None:
        """A path with no history. Most things with a slash in them are not paths at all."""
        assert self.files
        names_folder = mention.quoted and mention.text.endswith("/") and "/" in path
        where = (document.text, mention.start, mention.end)
        if not (_FILE.search(path) or names_folder) or re.search(f"{PLACEHOLDER}|{_LOOK_ALIKE}", path):
            return None
        if prose.needs_no_file(*where):
            return None
        if self.files.git.is_repo or not self.files.known or names_folder or prose.is_tentative(*where):
            return Judged(document, mention, "unverified", path, why="nothing shows that it was ever here")
        return Judged(document, mention, "missing", path, why="the project has no such file")

    def _outside(self, document: Document, mention: Mention) -> Judged | None:
        file = os.path.join(self.snapshot.folder, document.name)
        absent = absent_home_path(file, document.text, mention, self.files)
        if not absent:
            return None
        if absent.doubt:
            return Judged(document, absent.mention, "unverified", "", why=absent.doubt)
        return Judged(document, absent.mention, "missing", "", why="this machine has no such path")

    def _excused(self, found: list[Judged]) -> list[Judged]:
        """Ignored files come and go, and what another branch has is not stale."""
        absent = sorted({judged.path for judged in found if judged.verdict != "present" and judged.path})
        if not absent or not self.files:
            return found
        ignored, elsewhere = self.files.ignored(absent), self.files.kept_elsewhere(absent)
        kept = []
        for judged in found:
            if judged.verdict != "present" and judged.path in elsewhere:
                if judged.verdict != "unverified":
                    kept.append(judged._replace(verdict="unverified", why=f"it is only {elsewhere[judged.path]}"))
            elif judged.verdict in ("moved", "missing") and judged.path and self.files.git.timed_out:
                kept.append(judged._replace(verdict="unverified", why="git ran out of time"))
            elif judged.path not in ignored or (judged.verdict == "moved" and judged.destination.certain):
                kept.append(judged)
        return kept


def _doubt(text: str, mention: Mention, former: list[str], written_before: bool, moved: bool) -> str:
    """Why the mention may not mean the path that git once had."""
    where = (text, mention.start, mention.end)
    if prose.is_about_another_project(*where):
        return "it may be another repository's"
    if "/" not in mention.text.replace("\\", "/").rstrip("/") and (len(former) > 1 or not written_before):
        return "a file of that name was removed"
    if re.fullmatch(r"[\w-]+(?:/[\w-]+)+", mention.text) and re.search(_ROUTED, former[0].removesuffix(mention.text)):
        return "it may be a route"
    if not moved and not written_before and re.search(_MADE, prose.around(*where)[0]):
        return "it seems to be generated"
    return ""
