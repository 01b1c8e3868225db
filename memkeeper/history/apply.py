"""The one way that memkeeper changes memory: lock, check, record, write."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator

from memkeeper import state
from memkeeper.errors import MemkeeperError
from memkeeper.history import swap
from memkeeper.history.checkpoint import record_outside_changes
from memkeeper.history.store import FileChange, Record, Store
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
            _finish_pending(store)
        for _ in range(_RETRIES):
            with contextlib.suppress(swap.Stale):
                return _attempt(folder, build, caller, summary)
        return _attempt(folder, build, caller, summary)


def _attempt(folder: str, build: Callable[[Plan], object], caller: Holder, summary: str) -> tuple[Plan, Record | None]:
    build(plan := Plan(Snapshot.read(folder)))
    return plan, apply(plan, caller, summary) if plan.changes or plan.undoes else None


def apply(plan: Plan, caller: Holder, summary: str) -> Record:
    with transitions.holding(plan.folder, caller, f"memkeeper {summary}"), history(plan.folder) as store:
        _finish_pending(store)
        record_outside_changes(store)
        changes = {name: _checked(plan.folder, name, change) for name, change in plan.changes.items()}
        files = [FileChange(name=n, before=store.keep(c.before), after=store.keep(c.after)) for n, c in changes.items()]
        fields = {"id": store.next_id(), "time": time.time(), "author": author(caller), "undoes": plan.undoes}
        record = Record.model_validate({**fields, "summary": summary, "ours": True, "files": files})
        store.begin(record)
        if failure := swap.carry_out(plan.folder, changes):
            state.remove(store.path(PENDING))
            if isinstance(failure, OSError):
                raise MemkeeperError(f"Could not write to {plan.folder}: {failure.strerror}.", "Nothing was changed.")
            raise failure
        store.finish(record)
        return record


def author(caller: Holder) -> str:
    return f"session {caller.session[:8]}" if caller.session else caller.user


def _checked(folder: str, name: str, change: Change) -> Change:
    """The change as it applies now. Lines added to the end of a file since it was planned are kept."""
    current = read_content(os.path.join(folder, name))
    tail = swap.appended(current, change.before)
    if tail is None or (tail and not change.after):
        raise swap.Stale(name)
    return Change(current, change.after and change.after._replace(data=change.after.data + tail))


def _finish_pending(store: Store) -> Record | None:
    if record := store.pending():
        swap.complete(store.folder, store.changes(record))
        store.finish(record)
    return record


def recover(folder: str, caller: Holder) -> Record | None:
    """Complete a command that was interrupted. While another holds the lock, that has to wait."""
    with (
        contextlib.suppress(transitions.Locked),
        transitions.holding(folder, caller, "recovery"),
        history(folder) as store,
    ):
        return _finish_pending(store)
    return None


@contextlib.contextmanager
def up_to_date(folder: str, changed_by: str = "") -> Iterator[Store]:
    """The history, with changes made by others recorded."""
    with history(folder) as store:
        if not store.pending():  # or its half-made changes would be taken for someone else's
            record_outside_changes(store, changed_by)
        yield store
