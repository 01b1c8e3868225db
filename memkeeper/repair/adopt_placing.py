"""Where each file of an adopted folder goes: over our copy, beside it, or nowhere."""

import os
import re
from collections import defaultdict
from typing import NamedTuple

from memkeeper.history.past import name_before_retiring
from memkeeper.history.records import Stored, blob_of
from memkeeper.history.store import Store
from memkeeper.memory.plan import Content, Plan, numbered, read_content
from memkeeper.memory.snapshot import GRAPH, is_retired
from memkeeper.repair.adoptions import Adopted


class Placement(NamedTuple):
    home: str
    is_written: bool
    ours: str = ""  # when it is not written: see `Adopted.ours`


class Placer:
    """Chooses the name here for each of their files. No two that differ get the same, and none replaces our work."""

    def __init__(self, plan: Plan, store: Store, contents: dict[str, Content], last: dict[str, Adopted]) -> None:
        self.plan = plan
        self.store = store
        self.in_conflict: set[str] = set()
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
            if file.before and file.after and not (record.undoes or record.adopted)
        }

    def place_all(self) -> dict[str, Placement]:
        """Those that have a copy here go first, so that no other file takes it for its own."""
        placements = {}
        for choose in (self._adopted_before, self._same_under_its_name, self._same_elsewhere, self._new):
            for name in self.contents:
                placement = None if name in placements else choose(name)
                if placement:
                    placements[name] = placement
                    self.claimed.add(placement.home)
        return dict(sorted(placements.items()))

    def _adopted_before(self, name: str) -> Placement | None:
        their_hash = blob_of(self.contents[name].data)
        adopted = self.last.get(name)
        if not adopted and not is_retired(name):
            adopted = self.last_by_hash.get(their_hash)
        if not adopted:
            return None
        ours = self.plan.content(adopted.home)
        if their_hash == adopted.theirs:  # whatever became of it here stands
            return Placement(adopted.home, False, adopted.ours)
        if not ours:
            return self._renamed_here(adopted)
        if blob_of(ours.data) == adopted.ours and adopted.home not in self.claimed:
            return self._updated(adopted.home)
        same = self._same(name, adopted.home)
        if same:
            return same
        if self._is_a_deletion_at_stake(adopted, ours, self.contents[name]):
            self.in_conflict.add(name)
            return None
        return self._reconciled(name, adopted.home)

    def _renamed_here(self, adopted: Adopted) -> Placement | None:
        for home in self.plan.snapshot.documents:
            is_free = home not in self.claimed and home not in self.contents
            content = self.plan.content(home) if is_free else None
            if content and blob_of(content.data) == adopted.ours:
                return self._updated(home)
        return None

    def _is_a_deletion_at_stake(self, adopted: Adopted, ours: Content, theirs: Content) -> bool:
        """Whether the longer side is longer by a line that the other has deleted since the last run."""
        if not adopted.ours:
            return False
        base = self.store.text(Stored(blob=adopted.ours, mode=0, mtime_ns=0, is_link=False))
        in_one_only = set(ours.data.splitlines()) ^ set(theirs.data.splitlines())
        return any(line in in_one_only for line in base.encode().splitlines() if line.strip())

    def _same_under_its_name(self, name: str) -> Placement | None:
        if name == f"{GRAPH}INDEX.md" and self.plan.content(name):  # made anew from the entities
            return Placement(name, False)
        return self._same(name, name)

    def _same_elsewhere(self, name: str) -> Placement | None:
        """Under a numbered name, as after a conflict, or among the retired."""
        for home in self.families[_family(name)]:
            is_in_use_only_here = is_retired(name) and not is_retired(home)
            placement = None if is_in_use_only_here else self._same(name, home)
            if not placement:
                continue
            if is_retired(name) or not is_retired(home):
                return placement
            self.plan.steps.append(f"Left {name} out: it was retired here, to {home}")
            return Placement(name, False)
        return None

    def _new(self, name: str) -> Placement:
        if not self.plan.content(name):
            return Placement(name, True)
        if name in self.in_conflict:
            return self._beside(name)
        return self._reconciled(name, name) or self._beside(name)

    def _same(self, name: str, home: str) -> Placement | None:
        theirs = self.contents[name]
        ours = self._file_here(home)
        if not ours:
            return None
        # A copy keeps its mtime, but its links may have been given numbered names.
        is_copy = ours.mtime_ns == theirs.mtime_ns and _without_numbers(ours) == _without_numbers(theirs)
        if ours.data != theirs.data and not is_copy:
            return None
        if home in self.claimed:
            return Placement(home, False)
        return Placement(home, False, blob_of(ours.data))

    def _file_here(self, name: str) -> Content | None:
        path = os.path.realpath(os.path.join(self.plan.folder, name))
        if not os.path.isfile(path):
            return None
        return read_content(path)

    def _reconciled(self, name: str, home: str) -> Placement | None:
        """Two versions that differ are no conflict when one has every line of the other, or came from it."""
        theirs = self.contents[name]
        ours = self.plan.content(home)
        if not ours or ours.is_link or home in self.claimed:
            return None
        if _has_every_line(ours, theirs) or (home, blob_of(theirs.data)) in self.superseded:
            self.plan.steps.append(f"Kept {home} as it is: the other folder has an earlier version")
            return Placement(home, False)
        if _has_every_line(theirs, ours):
            return self._updated(home)
        return None

    def _updated(self, home: str) -> Placement:
        self.plan.steps.append(f"Updated {home} with the other folder's edits")
        return Placement(home, True)

    def _beside(self, name: str) -> Placement:
        taken = {*self.claimed, *self.contents}
        home = next(option for option in numbered(name) if option not in taken and not self.plan.content(option))
        self.plan.steps.append(f"Copied {name} as {home}, since the one here differs")
        return Placement(home, True)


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
