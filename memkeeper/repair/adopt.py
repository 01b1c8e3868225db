"""Copy in another folder's memory: a project's old path, or another machine's. It can be run again and again."""

import os
import re
from collections import defaultdict
from typing import NamedTuple

from memkeeper.claude.folders import projects_dir, same_file, slug
from memkeeper.errors import MemkeeperError, Refused
from memkeeper.history.purge import name_before_retiring
from memkeeper.history.store import Store, blob_of
from memkeeper.memory.document import Document
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Content, Plan, numbered, read_content
from memkeeper.memory.snapshot import GRAPH, INDEX, MAX_FILE_BYTES, Snapshot, is_retired
from memkeeper.repair import report
from memkeeper.repair.adopt_index import merge_index, piece_hashes
from memkeeper.repair.adoptions import Adopted, Adoption, last_adoption, save_adoption
from memkeeper.repair.links import text_at
from memkeeper.text import count, some
from memkeeper.text.diffs import split_lines


def find_old_folder(given: str) -> str:
    """From the memory folder itself, the folder above it, or the project's old path."""
    path = os.path.abspath(os.path.expanduser(given))
    for folder in (os.path.join(projects_dir(), slug(path), "memory"), os.path.join(path, "memory"), path):
        named_so = os.path.basename(folder) == "memory" and os.path.isdir(folder)
        if named_so or os.path.isfile(os.path.join(folder, INDEX)):
            return folder
    raise MemkeeperError(f"There is no memory folder at or for {path}.")


def adopt(plan: Plan, store: Store, folder: str) -> None:
    if same_file(folder, plan.folder):
        raise Refused("That is this project's own memory folder.")
    theirs = Snapshot.read(folder)
    # A folder that has been emptied is being filled anew, whatever it once took.
    last = last_adoption(plan, folder) if plan.snapshot.documents else Adoption()
    contents = _read_files(plan, theirs)
    shared = {name for name in contents if _is_merged_by_line(plan, theirs, name)}
    whole = {name: content for name, content in contents.items() if name not in shared}
    placements = _Placer(plan, store, whole, last.files).place_all()
    renames = {name: placement.home for name, placement in placements.items() if placement.home != name}

    adoption = Adoption()
    copied = 0
    for name, placement in placements.items():
        content = _with_links_renamed(theirs, name, contents[name], renames)
        ours = placement.ours
        if placement.is_written:
            copied += not plan.content(placement.home)
            plan.put(placement.home, content)
            ours = blob_of(content.data)
        adoption.files[name] = Adopted(placement.home, blob_of(contents[name].data), ours)
    if copied:
        plan.steps.insert(0, f"Copied {count(copied, 'file')} from {folder}")
    for index in theirs.indexes:
        renamed = Document(index.name, text_at(index.name, theirs, index, renames), 0)
        if index.name in shared:
            merge_index(plan, renamed, set(last.pieces.get(index.name, [])))
        adoption.pieces[index.name] = piece_hashes(plan, renamed)
    for name in sorted(filter(report.is_report, shared)):
        _merge_report(plan, name, contents[name])
    list_memories(plan, {placement.home for placement in placements.values()})
    _say_what_left_there(plan, last, theirs, adoption)
    if adoption != last:
        save_adoption(plan, folder, adoption)
        plan.steps = plan.steps or [f"Noted what {folder} holds now: there was nothing new to copy"]


def _read_files(plan: Plan, theirs: Snapshot) -> dict[str, Content]:
    contents = {}
    for name in sorted({*theirs.documents, *theirs.others}):
        path = os.path.realpath(os.path.join(theirs.folder, name))
        is_readable = os.path.isfile(path) and os.path.getsize(path) <= MAX_FILE_BYTES
        content = read_content(path) if is_readable else None
        if content:
            contents[name] = content
        else:
            plan.steps.append(f"Left {name} behind: it is not a file, or is too large")
    return contents


def _is_merged_by_line(plan: Plan, theirs: Snapshot, name: str) -> bool:
    """Indexes and reports that both folders have."""
    if report.is_report(name):
        return name in plan.snapshot.others
    sides = (theirs.documents.get(name), plan.snapshot.documents.get(name))
    return not name.startswith(GRAPH) and all(side and side.scan.is_index for side in sides)


def _with_links_renamed(theirs: Snapshot, name: str, content: Content, renames: dict[str, str]) -> Content:
    if name not in theirs.documents:
        return content
    return content._replace(data=text_at(name, theirs, theirs.documents[name], renames).encode())


def _merge_report(plan: Plan, name: str, theirs: Content) -> None:
    ours = plan.text(name)
    known = {line.strip() for line in split_lines(ours)}
    lines = split_lines(theirs.data.decode(errors="replace"))
    new = [line for line in lines if line.strip() not in known]
    if any(map(str.strip, new)):
        plan.write(name, ours.rstrip("\r\n") + "\n\n## From the other folder\n\n" + "".join(new))
        plan.steps.append(f"Added the other folder's lines to {name}")


def _say_what_left_there(plan: Plan, last: Adoption, theirs: Snapshot, adoption: Adoption) -> None:
    in_step = {adopted.home for adopted in adoption.files.values()}
    gone = [adopted.home for name, adopted in last.files.items() if name not in theirs.documents]
    kept = [home for home in gone if home in plan.snapshot.documents and home not in in_step]
    if kept:
        plan.steps.append(f"Kept {some(kept)}, which the other folder no longer has in use")


class _Placement(NamedTuple):
    home: str
    is_written: bool
    ours: str = ""  # when it is not written: see `Adopted.ours`


class _Placer:
    """Chooses the name here for each of their files. No two that differ get the same, and none replaces our work."""

    def __init__(self, plan: Plan, store: Store, contents: dict[str, Content], last: dict[str, Adopted]) -> None:
        self.plan = plan
        self.contents = contents
        self.last = last
        self.claimed: set[str] = set()
        renamed_there = (adopted for name, adopted in last.items() if name not in contents)
        self.last_by_hash = {adopted.theirs: adopted for adopted in renamed_there}
        self.families: defaultdict[str, list[str]] = defaultdict(list)
        for name in [*plan.snapshot.documents, *sorted(plan.snapshot.others)]:
            self.families[_family(name)].append(name)
        self.superseded = {
            (file.name, file.before.blob)
            for record in store.newest_first()
            for file in record.files
            if file.before and file.after and not record.undoes
        }

    def place_all(self) -> dict[str, _Placement]:
        """Those that have a copy here go first, so that no other file takes it for its own."""
        placements = {}
        for choose in (self._adopted_before, self._same_under_its_name, self._same_elsewhere, self._new):
            for name in self.contents:
                placement = None if name in placements else choose(name)
                if placement:
                    placements[name] = placement
                    self.claimed.add(placement.home)
        return dict(sorted(placements.items()))

    def _adopted_before(self, name: str) -> _Placement | None:
        their_hash = blob_of(self.contents[name].data)
        adopted = self.last.get(name)
        if not adopted and not is_retired(name):
            adopted = self.last_by_hash.get(their_hash)
        if not adopted:
            return None
        ours = self.plan.content(adopted.home)
        if their_hash == adopted.theirs:  # whatever became of it here stands
            return _Placement(adopted.home, False, adopted.ours)
        if not ours:
            return None
        if blob_of(ours.data) == adopted.ours and adopted.home not in self.claimed:
            return self._updated(adopted.home)
        return self._same(name, adopted.home) or self._reconciled(name, adopted.home)

    def _same_under_its_name(self, name: str) -> _Placement | None:
        if name == f"{GRAPH}INDEX.md" and self.plan.content(name):  # made anew from the entities
            return _Placement(name, False)
        return self._same(name, name)

    def _same_elsewhere(self, name: str) -> _Placement | None:
        """Under a numbered name, as after a conflict, or among the retired."""
        for home in self.families[_family(name)]:
            is_in_use_only_here = is_retired(name) and not is_retired(home)
            placement = None if is_in_use_only_here else self._same(name, home)
            if not placement:
                continue
            if is_retired(name) or not is_retired(home):
                return placement
            self.plan.steps.append(f"Left {name} out: it was retired here, to {home}")
            return _Placement(name, False)
        return None

    def _new(self, name: str) -> _Placement:
        if not self.plan.content(name):
            return _Placement(name, True)
        return self._reconciled(name, name) or self._beside(name)

    def _same(self, name: str, home: str) -> _Placement | None:
        theirs = self.contents[name]
        ours = self._file_here(home)
        if not ours:
            return None
        # A copy keeps its mtime, but its links may have been given numbered names.
        is_copy = ours.mtime_ns == theirs.mtime_ns and _without_numbers(ours) == _without_numbers(theirs)
        if ours.data != theirs.data and not is_copy:
            return None
        if home in self.claimed:
            return _Placement(home, False)
        return _Placement(home, False, blob_of(ours.data))

    def _file_here(self, name: str) -> Content | None:
        path = os.path.realpath(os.path.join(self.plan.folder, name))
        if not os.path.isfile(path):
            return None
        return read_content(path)

    def _reconciled(self, name: str, home: str) -> _Placement | None:
        """Two versions that differ are no conflict when one has every line of the other, or came from it."""
        theirs = self.contents[name]
        ours = self.plan.content(home)
        if not ours or ours.is_link or home in self.claimed:
            return None
        if _has_every_line(ours, theirs) or (home, blob_of(theirs.data)) in self.superseded:
            self.plan.steps.append(f"Kept {home} as it is: the other folder has an earlier version")
            return _Placement(home, False)
        if _has_every_line(theirs, ours):
            return self._updated(home)
        return None

    def _updated(self, home: str) -> _Placement:
        self.plan.steps.append(f"Updated {home} with the other folder's edits")
        return _Placement(home, True)

    def _beside(self, name: str) -> _Placement:
        taken = {*self.claimed, *self.contents}
        home = next(option for option in numbered(name) if option not in taken and not self.plan.content(option))
        self.plan.steps.append(f"Copied {name} as {home}, since the one here differs")
        return _Placement(home, True)


def _family(name: str) -> str:
    """The same for plan.md, plan-2.md and their retired copies."""
    stem, extension = os.path.splitext(name_before_retiring(name))
    return re.sub(r"(?:-\d{1,2})+$", "", stem) + extension


def _without_numbers(content: Content) -> bytes:
    return re.sub(rb"(?<=\D)-[2-9](?=\]\]|\||\.md[)#])", b"", content.data)


def _has_every_line(longer: Content, shorter: Content) -> bool:
    """In the same order, since a line that moves under another heading says something else."""
    remaining = iter(longer.data.splitlines())
    return all(line in remaining for line in shorter.data.splitlines() if line.strip())
