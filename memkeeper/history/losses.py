"""Notice memory that is lost without being retired, and say so once.

Each tool call is a change of its own, so no change is judged alone. One that removes something is noted, and
those noted are judged together: at the end of the turn, and again at the next session start.
"""

import time
from itertools import islice, takewhile
from typing import NamedTuple

from memkeeper.core import state
from memkeeper.core.command_line import command
from memkeeper.core.text import DAY, count, one_line, some
from memkeeper.history import cuts
from memkeeper.history.past import removals, renames, vanished
from memkeeper.history.records import Record, Untold, Versions
from memkeeper.history.store import DAMAGED, Store
from memkeeper.memory.snapshot import INDEX, is_live

_FEW = 3  # memories or index lines: as many as someone drops on purpose in one turn
_GUTTED_NAMED = 5
_RECENT_CHANGES = 100  # how far back, within a day, an earlier change can belong with a later one
_SHOWN_DAYS = 30
_TOLD = "vanished.json"


class _Losses(NamedTuple):
    """Each with the number of the change to restore from."""

    vanished: dict[str, int]
    gutted: dict[str, int]
    index_lines: dict[str, int]  # the lines that MEMORY.md lost, if that is most of them

    @property
    def changes(self) -> set[int]:
        return {*self.vanished.values(), *self.gutted.values(), *self.index_lines.values()}


def note(store: Store, record: Record, present: Versions) -> None:
    """Called for each change that memkeeper did not make."""
    changes = _first_cuts(store, record, present)
    if _removes_something(store, record, present):
        changes.append(record.id)
    if changes:
        untold = store.untold()
        untold.changes.update(changes)
        store.save_untold(untold)


def end_turn(store: Store) -> None:
    """Let go of the changes that lost nothing, so that they do not add up with those of later turns."""
    standing = _judge(store).changes
    store.save_untold(store.untold()._replace(changes=standing))


def take_notices(store: Store) -> list[str]:
    """What to tell a starting session, of the losses that still stand and of damage to the history."""
    losses = _judge(store)
    if losses.vanished:
        still_gone = (_told(store) - store.present().keys()) | losses.vanished.keys()
        state.write_record(store.path(_TOLD), {"files": sorted(still_gone)})
    notices = [*_vanished_notice(losses), *_gutted_notices(losses), *damage_notice(store)]
    store.save_untold(Untold(set(), set()))
    return notices


def lately_vanished(store: Store) -> list[str]:
    """The memories that vanished in the last month and are still gone, whether or not a session has been told."""
    names = _told(store) | _judge(store).vanished.keys()
    if not names:
        return []
    since = time.time() - _SHOWN_DAYS * DAY
    return sorted(name for name, record in removals(store).items() if name in names and record.time > since)


def deleted_memories(store: Store) -> set[str]:
    """The memories that the history saw being deleted, and that `restore` can bring back."""
    return {name for name in removals(store) if is_live(name)}


def _told(store: Store) -> set[str]:
    return store.read(_TOLD, lambda fields: set(map(str, fields["files"]))) or set()


def _removes_something(store: Store, record: Record, present: Versions) -> bool:
    for file in record.files:
        if file.name == INDEX and cuts.lines_dropped(store, file):
            return True
        if (cuts.is_memory(file.name) and not file.after) or cuts.is_mostly_gone(store, file, present):
            return True
    return False


def _first_cuts(store: Store, record: Record, present: Versions) -> list[int]:
    """Earlier changes that began what this one completes: a memory can be gutted a part at a time."""
    sizes = {file.name: len(cuts.body(store, file.before)) for file in record.files if cuts.is_cut(store, file)}
    if not sizes:
        return []
    found = []
    for earlier in _changes_around(store, record):
        for file in earlier.files:
            if earlier.ours or earlier.id == record.id or file.name not in sizes:
                continue
            was_gutted_already = sizes[file.name] < len(cuts.body(store, file.before)) * cuts.GUTTED_SHARE
            if not was_gutted_already and cuts.is_mostly_gone(store, file, present):
                found.append(earlier.id)
    return found


def _changes_around(store: Store, record: Record) -> list[Record]:
    """Every change since this one, itself, and those that came shortly before. The latest comes first."""
    ids = store.ids()[::-1]
    since = [store.record(number) for number in ids if number >= record.id]
    earlier = map(store.record, islice(ids, len(since), len(since) + _RECENT_CHANGES))
    return [*since, *takewhile(lambda other: other.time > record.time - DAY, earlier)]


def _judge(store: Store) -> _Losses:
    noted = [store.record(number) for number in sorted(store.untold().changes.intersection(store.ids()))]
    if not noted:
        return _Losses({}, {}, {})
    present = store.present()
    around = _changes_around(store, noted[0])
    # Lines that moved to another file are not lost, whichever of the two was written first.
    surviving: set[str] = set()
    for name in {file.name for record in around for file in record.files}:
        surviving |= cuts.lines_of(store.text(present.get(name)))
    gutted: dict[str, int] = {}
    for record in noted:
        for file in record.files:
            if cuts.is_gutted(store, file, present, surviving):
                gutted.setdefault(file.name, record.id)
    return _Losses(_vanished(store, noted, around, present), gutted, _index_lines_lost(store, noted, surviving))


def _vanished(store: Store, noted: list[Record], around: list[Record], present: Versions) -> dict[str, int]:
    """Whoever removes a few files and their index lines means to forget those memories."""
    gone: dict[str, int] = {}
    for record in noted:
        renamed = {source.name for source in renames(store, record).values()}
        gone |= {name: record.id for name in vanished(record, present) if cuts.is_memory(name) and name not in renamed}
    if not gone:
        return {}
    forgotten = gone.keys() & _unlisted_by_hand(store, around, present)
    left = sum(map(cuts.is_memory, present))
    if len(forgotten) > max(1, min(_FEW, left)):
        return gone
    return {name: number for name, number in gone.items() if name not in forgotten}


def _unlisted_by_hand(store: Store, newest_first: list[Record], present: Versions) -> set[str]:
    """The names whose index lines these changes took out for good. Those that a repair took out do not count."""
    is_by_hand: dict[str, bool] = {}
    for record in newest_first:
        for file in record.files:
            if not file.after or not cuts.lines_dropped(store, file):
                continue
            listed_since = cuts.names_listed(store, file.name, file.after)
            listed_since |= cuts.names_listed(store, file.name, present.get(file.name))
            for name in cuts.names_listed(store, file.name, file.before) - listed_since:
                is_by_hand.setdefault(name, not record.ours)
    return {name for name in is_by_hand if is_by_hand[name]}


def _index_lines_lost(store: Store, noted: list[Record], surviving: set[str]) -> dict[str, int]:
    lost: dict[str, int] = {}
    lines_at_first = 0
    for record in noted:
        index = record.file(INDEX)
        if index:
            lines_at_first = lines_at_first or len(cuts.lines_of(store.text(index.before)))
            lost |= dict.fromkeys(cuts.lines_dropped(store, index) - surviving, record.id)
    if len(lost) <= max(_FEW, lines_at_first / 2):
        return {}
    return lost


def _vanished_notice(losses: _Losses) -> list[str]:
    sentences = []
    if losses.vanished:
        memories = count(len(losses.vanished), "memory", "memories")
        sentences.append(f"{memories} vanished without being retired: {some(losses.vanished, 30)}.")
    if losses.index_lines:
        sentences.append(f"{INDEX} lost most of its lines ({len(losses.index_lines):,}).")
    if not sentences:
        return []
    options = []
    for number in sorted({*losses.vanished.values(), *losses.index_lines.values()}):
        options += ["--change", str(number)]
    return [" ".join([*sentences, f"To bring them back: {command('restore', *options)}"])]


def _gutted_notices(losses: _Losses) -> list[str]:
    names = list(losses.gutted)
    notices = []
    for name in names[:_GUTTED_NAMED]:
        remedy = command("restore", name, "--change", str(losses.gutted[name]))
        notices.append(one_line(f"{name} lost most of its text. To bring back the earlier version: {remedy}"))
    if names[_GUTTED_NAMED:]:
        notices.append(f"So did {some(names[_GUTTED_NAMED:], 30)}. See: {command('log')}")
    return notices


def damage_notice(store: Store) -> list[str]:
    damaged = store.untold().damaged
    if not damaged:
        return []
    return [f"Part of the history was damaged ({some(sorted(damaged))}), and is set aside in {store.path(DAMAGED)}."]
