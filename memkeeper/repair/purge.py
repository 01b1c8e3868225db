"""Purge a file: take its credentials out of the retired copies, then erase its past."""

from typing import NamedTuple

from memkeeper.core.errors import MemkeeperError
from memkeeper.history import purge as erasing
from memkeeper.history.apply import plan_and_apply, up_to_date
from memkeeper.history.store import Store
from memkeeper.lock.record import current_caller
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot, is_retired
from memkeeper.repair.restore import locate
from memkeeper.repair.restore_retired import homes


class Purged(NamedTuple):
    name: str
    versions: int
    redacted: list[str]  # retired files that a credential was taken out of
    holders: list[str]  # files that hold one still


def purge(folder: str, written: str, dry_run: bool) -> Purged:
    plan = Plan(Snapshot.read(folder))
    with up_to_date(folder) as store:
        name = _name_to_purge(plan, store, written)
        traces = erasing.find_traces(store, name, homes(plan))
    # While a file in use holds the credential, the retired copy is what lets the next purge recognise it.
    holders = [holder for holder in traces.holders if not is_retired(holder)]
    redacted = [] if holders else traces.holders
    if redacted and not dry_run:
        plan_and_apply(folder, lambda plan: _redact(plan, redacted, traces.leaked), current_caller(), f"purge {name}")
    with up_to_date(folder) as store:
        blobs = erasing.erasable(store, traces, changing=redacted if dry_run else [])
        if not dry_run:
            erasing.erase(store, blobs)
    return Purged(name, len(blobs), redacted, holders)


def _name_to_purge(plan: Plan, store: Store, written: str) -> str:
    try:
        name = locate(plan, store, written)
    except MemkeeperError:
        if plan.snapshot.names.matches(written):  # several files, and this cannot be undone
            raise
        return written.removesuffix(".md") + ".md"
    return homes(plan).get(name, name)


def _redact(plan: Plan, names: list[str], leaked: set[str]) -> None:
    for name in names:
        content = plan.content(name)
        if not content:
            continue
        data = content.data
        for credential in sorted(leaked, key=len, reverse=True):
            data = data.replace(credential.encode(), b"[redacted]")
        plan.put(name, content._replace(data=data))
