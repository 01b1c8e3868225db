"""Find what can be brought back, in the retired folders and in the history, and choose where to take it from."""

import os
import re
from typing import NamedTuple

from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.text import some
from memkeeper.history.past import name_before_retiring, past_of, removals
from memkeeper.history.records import Record, Stored
from memkeeper.history.store import Store
from memkeeper.memory.lookup import resolve
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import is_retired
from memkeeper.repair import report
from memkeeper.repair.restore_recorded import restore_change, restore_version
from memkeeper.repair.restore_retired import find_retired, homes, is_called, restore_retired


class Restorable(NamedTuple):
    file: str
    date: str  # when it was retired or removed; empty for a retired folder with no date in its name
    retired_to: str | None
    change: int | None  # the change that removed it
    reason: str


def restorable(plan: Plan, store: Store) -> list[Restorable]:
    """The latest first."""
    reasons = report.reasons(plan)
    found = []
    for stored, home in homes(plan).items():
        date = "".join(re.findall(r"_retired-(\d{4}-\d\d-\d\d)", stored)[:1])
        found.append(Restorable(home, date, stored, None, reasons.get(stored, "")))
    for name, record in _removed_files(store).items():
        found.append(Restorable(name, record.date, None, record.id, ""))
    return sorted(found, key=lambda item: item.date, reverse=True)


def _removed_files(store: Store) -> dict[str, Record]:
    return {name: record for name, record in removals(store).items() if _is_for_people(name)}


def _is_for_people(name: str) -> bool:
    return not os.path.isabs(name) and not report.is_report(name)


def restore(plan: Plan, store: Store, files: tuple[str, ...], numbers: tuple[int, ...]) -> None:
    """A file that one of the changes touched goes back to how the earliest of those found it.

    Any other file comes back as it last was, and any other change gives back all that it removed.
    """
    records = {number: store.record(number) for number in numbers}
    unused = set(numbers)
    whole_files = []
    for written in files:
        used = _restore_as_found(plan, store, written, records) if numbers else set()
        unused -= used
        if not used:
            whole_files.append(written)
    for number in sorted(unused, reverse=True):
        restore_change(plan, store, records[number])
    for written in whole_files:
        _restore_file(plan, store, written)


def _restore_as_found(plan: Plan, store: Store, written: str, records: dict[int, Record]) -> set[int]:
    """Returns which of the changes touched the file."""
    name = locate(plan, store, written)
    steps = [step for step in past_of(store, name) if step.record.id in records]
    # A change that added the file found none, and stands for the version that it added.
    versions = {step.record.id: step.replaced or step.file.after for step in steps}
    for number, record in records.items():
        namesake = record.file(written.removesuffix(".md") + ".md")  # another file that had the name then
        if namesake:
            versions.setdefault(number, namesake.versions[0])
    earliest = min(versions, default=0)
    version = versions.get(earliest)
    if not version:
        if name in plan.snapshot.documents:
            raise Refused(f"No version of {name} is kept with that change.", f"See: memkeeper log {name}")
        return set()
    if is_retired(name) and not report.is_report(name):
        name = _out_of_retirement(plan, store, name)
    restore_version(plan, store, name, version, earliest)
    return set(versions)


def _restore_file(plan: Plan, store: Store, written: str) -> None:
    name = _out_of_use(plan, store, written)
    if not name:
        hint = "`memkeeper restore` lists them. For an earlier version of a memory, see `memkeeper log FILE`."
        raise Refused(f"No retired or vanished memory is called {written}.", hint)
    if is_retired(name):
        _out_of_retirement(plan, store, name)
    elif not plan.content(name):
        _restore_last_version(plan, store, name)


def _restore_last_version(plan: Plan, store: Store, name: str) -> None:
    version, number = _last_sound_version(plan, store, name)
    restore_version(plan, store, name, version, number)


def _last_sound_version(plan: Plan, store: Store, name: str) -> tuple[Stored, int]:
    """With the number of a change that names it."""
    versions = [(version, step.record.id) for step in past_of(store, name) for version in step.file.versions[::-1]]
    sound = next((pair for pair in versions if store.has(pair[0])), versions[0])
    if sound != versions[0]:
        plan.steps.append(f"The last version of {name} is damaged or no longer kept, so an earlier one was taken")
    return sound


def _out_of_retirement(plan: Plan, store: Store, stored: str) -> str:
    """Returns its name. The retired folder may have been deleted since, report and all."""
    if plan.content(stored):
        return restore_retired(plan, stored)
    home = home_in_history(store, stored)
    if not plan.content(home):
        version, _ = _last_sound_version(plan, store, stored)
        plan.put(stored, store.content(version))
        return restore_retired(plan, stored, home)
    raise Refused(f"{home} exists already, so nothing was changed.", "Retire or rename that one first.")


def home_in_history(store: Store, name: str) -> str:
    if not is_retired(name):
        return name
    for step in past_of(store, name):
        if step.source and not is_retired(step.source.name):
            return step.source.name
    return name_before_retiring(name)


def _named_among(store: Store, latest_first: list[str], written: str) -> str:
    key = written.replace(os.sep, "/")
    for exact in (key, f"{key}.md"):
        if exact in latest_first:
            return exact
    # Retiring adds at most a number to a name, which saves following every file back.
    stem = key.rpartition("/")[2]
    likely = [name for name in latest_first if is_called(name, key) or is_called(_unnumbered(name), stem)]
    home_of = {name: home_in_history(store, name) for name in likely}
    found = [name for name, home in home_of.items() if is_called(home, key)]
    if len({home_of[name] for name in found}) > 1:
        raise Refused(f"{written} can mean several files: {some(found)}.", "Give one of those names.")
    return next(iter(found), "")


def _unnumbered(name: str) -> str:
    return re.sub(r"-\d+\.md$", ".md", name)


def locate(plan: Plan, store: Store, written: str) -> str:
    """The latest name of the file that FILE means, be it in use, retired or only in the history by now."""
    try:
        in_use = resolve(plan.snapshot, written)
    except MemkeeperError:
        name = _out_of_use(plan, store, written) or _named_among(store, _former_names(plan, store), written)
        if not name:
            raise
        return name
    exact = written.removesuffix(".md") + ".md"
    if in_use == exact:
        return in_use
    # A file of that very name is meant, though it is gone, rather than one that has it in its frontmatter.
    gone = [*homes(plan).values(), *(home_in_history(store, name) for name in _removed_files(store))]
    if exact in gone:
        return _out_of_use(plan, store, written)
    return in_use


def _out_of_use(plan: Plan, store: Store, written: str) -> str:
    """A memory may have been retired, saved anew and then deleted. Here the one that left last is meant."""
    removed = _removed_files(store)
    stored = find_retired(plan, written)
    if not stored:
        return _named_among(store, list(removed), written)
    home = homes(plan)[stored]
    if home in removed and not is_retired(written):
        return home
    return stored


def _former_names(plan: Plan, store: Store) -> list[str]:
    names = dict.fromkeys(file.name for record in store.newest_first() for file in record.files)
    return [name for name in names if name not in plan.snapshot.documents and not os.path.isabs(name)]
