"""Purge a file after a leak: erase its past, and take its credentials out of everything else that memkeeper holds."""

import os
import shutil
from typing import NamedTuple

from memkeeper.claude.projects import all_memory_dirs
from memkeeper.core import state, utf8
from memkeeper.core.credentials import find_unvouched, searchable
from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.paths import is_hidden
from memkeeper.core.text import some
from memkeeper.handoff.copies import Copies, Copy, changing
from memkeeper.handoff.keeping import earlier_copies
from memkeeper.handoff.watch import NAME, handoff_files
from memkeeper.history import erasing, scrubbing
from memkeeper.history.apply import history, plan_and_apply, up_to_date
from memkeeper.history.scrubbing import Credentials
from memkeeper.history.store import BLOBS, Store
from memkeeper.history.watch import signatures
from memkeeper.lint.other_files import plain_files
from memkeeper.lock.record import current_caller
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot, is_retired
from memkeeper.repair.restore import home_in_history, locate
from memkeeper.repair.restore_retired import homes


class Purged(NamedTuple):
    name: str
    versions: int  # of that file, erased
    retired: list[str]  # retired files that a credential was taken out of
    others: int  # files of our own that a credential was taken out of
    elsewhere: list[str]  # the person's own files, outside this folder, that still hold one


def purge(folder: str, root: str, written: str, dry_run: bool) -> Purged:
    plan = Plan(Snapshot.read(folder))
    with up_to_date(folder) as store:
        name = _name_to_purge(plan, store, written)
        past = erasing.find_past(store, name, homes(plan))
        texts = [store.text(version) for version in past.versions]
    handoffs: list[Copy] = []
    if name == NAME:
        copies = _handoff_copies(root)
        texts += [utf8.lossy(copy.read()) for copy in copies.all]
        handoffs = earlier_copies(copies, root)
    leaked = Credentials({text[start:end] for text in map(searchable, texts) for start, end, _ in find_unvouched(text)})
    retired = _retired_holders(folder, leaked)
    blobs = past.erasable(changing=retired)
    erased_paths = {store.path(BLOBS, blob) for blob in blobs} | {copy.file for copy in handoffs}
    others = set(scrubbing.holders(leaked)) - erased_paths
    if not (blobs or handoffs or retired or others):
        hint = "The file as it is now is not erased: edit the secret out first."
        raise Refused(f"The history has no earlier version of {name}, so nothing was erased.", hint)
    if not dry_run:
        _erase(folder, name, past, leaked, retired)
        if handoffs:
            _erase_handoffs(root)
    return Purged(name, len(blobs) + len(handoffs), retired, len(others), _holders_elsewhere(folder, root, leaked))


def _name_to_purge(plan: Plan, store: Store, written: str) -> str:
    try:
        name = locate(plan, store, written)
    except MemkeeperError:
        if os.path.basename(written) == NAME:
            return NAME
        if is_hidden(os.path.basename(written)):
            problem = f"memkeeper keeps no copy of a hidden file such as {written}, so there is nothing to erase."
            raise Refused(problem, "It is enough to edit the secret out, or to delete the file.") from None
        raise
    return homes(plan).get(name) or home_in_history(store, name)


def _holders(folder: str, leaked: Credentials) -> list[str]:
    names = []
    for name in sorted({*signatures(folder), *dict(plain_files(folder))}):  # the first has those behind links
        path = os.path.join(folder, name)
        is_readable = os.path.isfile(path) and os.access(path, os.R_OK)
        if is_readable and leaked.are_in_file(path):
            names.append(name)
    return names


def _retired_holders(folder: str, leaked: Credentials) -> list[str]:
    """Nothing is erased while a file in use holds one, as the past is what lets the next purge recognise it."""
    names = _holders(folder, leaked)
    in_use = [name for name in names if not is_retired(name) or is_hidden(name)]
    if in_use:
        verb = "holds" if len(in_use) == 1 else "hold"
        problem = f"{some(in_use, 30)} still {verb} a credential, so nothing was erased."
        raise Refused(problem, "Edit it out, then run this again.")
    return [name for name in names if not os.path.islink(os.path.join(folder, name))]


def _holders_elsewhere(folder: str, root: str, leaked: Credentials) -> list[str]:
    paths = [path for path in handoff_files(root) if leaked.are_in_file(path)]
    for other in all_memory_dirs():
        if os.path.realpath(other) != os.path.realpath(folder):
            paths += [os.path.join(other, name) for name in _holders(other, leaked)]
    return paths


def _erase(folder: str, name: str, past: erasing.Past, leaked: Credentials, retired: list[str]) -> None:
    if retired:
        plan_and_apply(folder, lambda plan: _redact(plan, retired, leaked), current_caller(), f"purge {name}")
    scrubbing.scrub(leaked, last=folder)
    with history(folder) as store:
        erasing.erase(store, past, past.erasable(changing=retired))
    # A secret of a kind that we do not know may be among the cached pieces of the file's text.
    shutil.rmtree(state.folder_state(folder, "cache"), ignore_errors=True)


def _handoff_copies(root: str) -> Copies:
    with changing(root) as copies:
        copies.add_unlisted(root)
    return copies


def _erase_handoffs(root: str) -> None:
    with changing(root) as copies:
        for copy in earlier_copies(copies, root):
            copies.erase(copy)


def _redact(plan: Plan, names: list[str], leaked: Credentials) -> None:
    for name in names:
        content = plan.content(name)
        if content:
            plan.put(name, content._replace(data=leaked.redact(content.data)))
