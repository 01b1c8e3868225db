"""Copy a checkout's handoffs as they change, and work out whose each one is.

A file does not say who wrote it. So a session claims the checkout's handoff just before a call that names it, and
a change goes to the session with the claim. Without one it goes to the session whose call or turn has just ended,
unless it is only an edit of what was there.
"""

import hashlib
import os
import time
from typing import Any, NamedTuple

from memkeeper.claude.events import Event
from memkeeper.core import state, utf8
from memkeeper.core.paths import is_inside
from memkeeper.handoff.copies import DONE, OPEN, REPLACED, Copies, Copy, changing
from memkeeper.handoff.outline import filled_in_lines
from memkeeper.handoff.watch import seen_path, signatures
from memkeeper.lock.record import current_caller
from memkeeper.project.branches import current_branch
from memkeeper.project.git import Git

_CLAIM_SECONDS = 3600  # a client that is killed never ends its turn
_GIT_SECONDS = 0.5
_COMPARED_BYTES = 100_000
_SURVIVES_AN_EDIT = 0.75  # of its lines


class Writer(NamedTuple):
    session: str = ""
    client: str = ""


NOBODY = Writer()


def current_writer(session: str = "") -> Writer:
    """NOBODY for a person at a terminal."""
    caller = current_caller(session)
    if not caller.pid:
        return Writer(caller.session)
    # The start time tells this client from an earlier one with the same process id.
    return Writer(caller.session, f"{caller.pid} {caller.started:.1f} {caller.host} {caller.namespace}")


def at_checkpoint(event: Event, root: str) -> None:
    writer = current_writer(event.session)
    if event.name == "SessionStart":
        catch_up(root, NOBODY)
    else:
        catch_up(root, writer, drop_claim=True)
    if event.text("source") == "resume":
        _follow_resumed_session(root, writer)


def catch_up(root: str, suspect: Writer, drop_claim: bool = False) -> None:
    """Copy what has changed. `suspect` is taken for the writer if no session has a claim."""
    with changing(root) as copies:
        seen = _copy_changes(copies, root, suspect)
        if drop_claim and seen.get("claim", {}).get("session") == suspect.session:
            del seen["claim"]
        _save(copies, root, seen)


def before_writing(root: str, writer: Writer) -> None:
    """Copy what is there now, and claim the next change for the writer."""
    with changing(root) as copies:
        seen = _copy_changes(copies, root, NOBODY)
        seen["claim"] = {"session": writer.session, "client": writer.client, "time": time.time()}
        _save(copies, root, seen)


def earlier_copies(copies: Copies, root: str) -> list[Copy]:
    """Those of a checkout that no file holds now. It looks at the files, as no hook may have seen an edit yet."""
    return [copy for copy in copies.all if copy.checkout == root and not _is_in_place(copy)]


def _is_in_place(copy: Copy) -> bool:
    if not os.path.isfile(copy.place):
        return False
    with open(copy.place, "rb") as file:
        return _checksum(file.read()) == copy.checksum


def _save(copies: Copies, root: str, seen: dict[str, Any]) -> None:
    # In this order, a kill between the two only means that the files are looked at again.
    copies.save()
    state.write_record(seen_path(root), seen)


def _follow_resumed_session(root: str, writer: Writer) -> None:
    with changing(root) as copies:
        for copy in copies.all:
            if copy.session == writer.session:
                copy.client = writer.client


def _claimant(seen: dict[str, Any]) -> Writer:
    claim = seen.get("claim")
    if not claim or claim["time"] < time.time() - _CLAIM_SECONDS:
        return NOBODY
    return Writer(claim["session"], claim["client"])


def _copy_changes(copies: Copies, root: str, suspect: Writer) -> dict[str, Any]:
    """Returns the checkout's record of what has been seen, brought up to date."""
    seen = state.read_record(seen_path(root))
    files = signatures(root)
    copies.add_unlisted(root)
    for copy in copies.all:
        if copy.checkout == root and copy.place and copy.place not in files:
            copy.place = ""
            copy.status = DONE
    for path, signature in files.items():
        is_changed = signature != seen.get("files", {}).get(path) or not copies.held_by(path)
        # A cloned repository could link to any file of the user's.
        if is_changed and is_inside(os.path.realpath(path), root):
            _copy_file(copies, root, path, _claimant(seen), suspect)
    return {**seen, "files": files}


def _copy_file(copies: Copies, root: str, path: str, claimant: Writer, suspect: Writer) -> None:
    with open(path, "rb") as file:
        content = file.read()
    previous = copies.held_by(path)
    if previous and previous.checksum == _checksum(content):
        return
    if previous:
        previous.place = ""
    if not _lines(content):
        return
    if previous and _is_edit(previous, content, claimant, suspect):
        copy = previous
    else:
        writer = suspect if claimant == NOBODY else claimant
        copy = _start_copy(copies, root, content, writer)
    state.write_atomically(copy.file, content)
    copy.checksum = _checksum(content)
    copy.place = path
    copy.written = os.path.getmtime(path)
    copy.branch = current_branch(Git(root, _GIT_SECONDS))


def _is_edit(previous: Copy, content: bytes, claimant: Writer, suspect: Writer) -> bool:
    old_lines = _lines(previous.read())
    surviving = old_lines & _lines(content)
    if claimant != NOBODY and not _wrote(claimant, previous):
        return False
    if claimant == NOBODY and suspect != NOBODY and not _wrote(suspect, previous):
        # It may be another session's handoff on the same pattern, so no line of the old one may be lost.
        return surviving == old_lines
    return len(surviving) > _SURVIVES_AN_EDIT * len(old_lines)


def _start_copy(copies: Copies, root: str, content: bytes, writer: Writer) -> Copy:
    for earlier in copies.open_in(root):
        if _wrote(writer, earlier):
            earlier.status = REPLACED
    copy = _put_away_twin(copies, root, content) or copies.add(root)
    copy.session = writer.session
    copy.client = writer.client
    copy.status = OPEN
    return copy


def _put_away_twin(copies: Copies, root: str, content: bytes) -> Copy | None:
    """A committed handoff comes back with every switch to its branch."""
    wanted = _checksum(content)
    for copy in copies.all:
        if copy.checksum == wanted and copy.checkout == root and copy.status != OPEN and not copy.place:
            return copy
    return None


def _wrote(writer: Writer, copy: Copy) -> bool:
    if writer.client:
        return writer.client == copy.client
    return writer.session == copy.session


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _lines(content: bytes) -> set[str]:
    return set(filled_in_lines(utf8.lossy(content[:_COMPARED_BYTES])))
