"""The one way that memkeeper changes memory: lock, check, record, write."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator

from memkeeper.claims.carrying import carry_over
from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.history import retention, swap
from memkeeper.history.checkpoint import record_outside_changes
from memkeeper.history.locations import as_recorded, planned_changes
from memkeeper.history.records import Record
from memkeeper.history.store import LostVersion, Store
from memkeeper.history.summaries import command_summary
from memkeeper.history.watch import PENDING
from memkeeper.lock import transitions
from memkeeper.lock.record import Holder
from memkeeper.memory.plan import Change, Plan, read_content
from memkeeper.memory.snapshot import Snapshot

_PATIENCE_SECONDS = 30  # for another memkeeper command to finish
_RETRIES = 2


@contextlib.contextmanager
def history(folder: str) -> Iterator[Store]:
    with state.mutex(folder, "history", timeout=60):
        yield Store(folder)


def plan_and_apply(
    folder: str, build: Callable[[Plan], object], caller: Holder, summary: str, wait: float = _PATIENCE_SECONDS
) -> tuple[Plan, Record | None]:
    """Plan under the lock, so that two commands never build on the same state.

    An editor takes no lock. If it changes a file meanwhile, plan again.
    """
    with transitions.holding(folder, caller, f"memkeeper {summary}", wait):
        with history(folder) as store:
            _complete_pending(store)
        for _ in range(_RETRIES):
            with contextlib.suppress(swap.Stale):
                return _attempt(folder, build, caller, summary)
        return _attempt(folder, build, caller, summary)


def _attempt(folder: str, build: Callable[[Plan], object], caller: Holder, summary: str) -> tuple[Plan, Record | None]:
    plan = Plan(Snapshot.read(folder))
    build(plan)
    if not plan.changes and not plan.undoes:
        return plan, None
    return plan, apply(plan, caller, summary)


def apply(plan: Plan, caller: Holder, summary: str) -> Record:
    with transitions.holding(plan.folder, caller, f"memkeeper {summary}"), history(plan.folder) as store:
        _complete_pending(store)
        record_outside_changes(store)
        changes = {name: _checked(plan.folder, name, change) for name, change in plan.changes.items()}
        files = as_recorded(store, changes)
        record = Record(
            id=store.next_id(),
            time=time.time(),
            author=caller.author,
            summary=command_summary(summary, plan.steps, files),
            ours=True,
            undoes=plan.undoes,
            files=files,
        )
        carry_over(plan.folder, plan.edits)
        store.begin(record)
        failure = swap.carry_out(plan.folder, changes)
        if failure:
            store.abandon()
            if isinstance(failure, OSError):
                raise MemkeeperError(f"Could not write to {plan.folder}: {failure.strerror}.", "Nothing was changed.")
            raise failure
        store.finish(record)
        retention.expire_if_due(store, record)
        return record


def _checked(folder: str, name: str, change: Change) -> Change:
    """The change as it applies now. Lines added to the end of a file since it was planned are kept."""
    current = read_content(os.path.join(folder, name))
    tail = swap.appended(current, change.before)
    if tail is None or (tail and not change.after):
        raise swap.Stale(name)
    if not change.after:
        return Change(current, None)
    return Change(current, change.after._replace(data=change.after.data + tail))


def _complete_pending(store: Store) -> Record | None:
    record = store.pending()
    if not record:
        return None
    try:
        changes = planned_changes(store, record)
    except LostVersion:  # what it got done is then recorded like any other change
        store.set_aside(PENDING)
        return None
    swap.complete(store.folder, changes)
    store.finish(record)
    return record


def complete_interrupted(folder: str, caller: Holder) -> Record | None:
    """Complete a command that was interrupted. While another holds the lock, that has to wait."""
    with (
        contextlib.suppress(transitions.Locked),
        transitions.holding(folder, caller, "completing an interrupted command"),
        history(folder) as store,
    ):
        return _complete_pending(store)
    return None


def catch_up(store: Store, author: str = "", deadline: float = math.inf) -> list[str]:
    """Record the changes made by others. Returns the files that there was no time for."""
    if store.pending():  # its half-made changes would be taken for someone else's
        return []
    return record_outside_changes(store, author, deadline)


@contextlib.contextmanager
def up_to_date(folder: str) -> Iterator[Store]:
    """The history, with changes made by others recorded."""
    with history(folder) as store:
        catch_up(store)
        yield store
