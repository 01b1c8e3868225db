"""What the handoff commands do. Writing the project's files is left to the caller, which may only show it."""

import contextlib
import os
from typing import NamedTuple

from memkeeper.core import utf8
from memkeeper.core.errors import Refused
from memkeeper.handoff.copies import DONE, OPEN, TAKEN, Copies, Copy, changing
from memkeeper.handoff.greeting import Handoff, choose, present, read_copy, title
from memkeeper.handoff.keeping import NOBODY, Writer, before_writing, catch_up, current_writer
from memkeeper.handoff.watch import NAME, find_handoff, handoff_files
from memkeeper.project.git import Git
from memkeeper.project.worktrees import checkouts


class Listed(NamedTuple):
    number: int
    title: str
    status: str
    written: float
    checkout: str
    checkout_removed: bool
    branch: str
    session: str
    own: bool  # the calling session wrote it
    in_file: str | None  # the file in the checkout that holds it now
    file: str


def listing(root: str) -> list[Listed]:
    """The handoffs of all of the repository's worktrees, newest first."""
    for checkout in checkouts(Git(root)):
        _catch_up_if_allowed(checkout, current_writer() if checkout == root else NOBODY)
    copies = Copies(root)
    own = copies.own(root, current_writer().client)
    newest_first = sorted(copies.all, key=lambda copy: (copy.written, copy.number), reverse=True)
    return [_listed(copy, copy is own) for copy in newest_first]


def _listed(copy: Copy, is_own: bool) -> Listed:
    return Listed(
        number=copy.number,
        title=title(utf8.lossy(copy.read())),
        status=copy.status,
        written=copy.written,
        checkout=copy.checkout,
        checkout_removed=not os.path.isdir(copy.checkout),
        branch=copy.branch,
        session=copy.session,
        own=is_own,
        in_file=copy.place if os.path.isfile(copy.place) else None,
        file=copy.file,
    )


def _catch_up_if_allowed(root: str, suspect: Writer) -> None:
    """A command that only reads has to work in the client's sandbox, where our folder is read-only."""
    with contextlib.suppress(OSError):
        catch_up(root, suspect)


def shown(root: str, number: int | None) -> str:
    """What a session would be told of a numbered handoff, or of the one it would get. Empty if there is none."""
    if number is not None:
        return present(root, Handoff(read_copy(Copies(root).numbered(number))))
    _catch_up_if_allowed(root, current_writer())
    handoff = choose(root, find_handoff(root), current_writer().client)
    if not handoff:
        return ""
    return present(root, handoff)


def make_room(root: str, path: str) -> Copy | None:
    """Get ready for the caller to overwrite a handoff file. Returns the copy of what it holds."""
    before_writing(root, current_writer())
    with changing(root) as copies:
        old = copies.held_by(path)
        if old:
            old.place = ""  # however like it the next text is, that is no edit of this one
    return old


def to_take_up(root: str, number: int) -> tuple[str, str]:
    """The file that a kept handoff would be written to, and its text."""
    text = read_copy(Copies(root).numbered(number)).text
    return find_handoff(root) or os.path.join(root, NAME), text


def mark_taken_up(root: str, number: int, path: str) -> None:
    """Once its text is in `path`, give the file the handoff's age, from which drift is told."""
    with changing(root) as copies:
        taken = copies.numbered(number)
        if not os.path.isfile(taken.place):
            taken.status = TAKEN
            taken.place = ""
    # It has to stay the newer file, where the checkout has two.
    rivals = [os.path.getmtime(other) + 1 for other in handoff_files(root) if other != path]
    written = max([taken.written, *rivals])
    os.utime(path, (written, written))
    catch_up(root, current_writer())


def to_finish(root: str, number: int | None, dry_run: bool) -> tuple[Copy | None, list[str]]:
    """The handoff that `done` means, if it is not simply the checkout's, and the files to remove."""
    if not dry_run:
        catch_up(root, current_writer())
    copies = Copies(root)
    if number is not None:
        copy = copies.numbered(number)
        if copy.status != OPEN:
            raise Refused(f"Handoff {number} is {copy.status} already.")
        if not os.path.isfile(copy.place):
            return copy, []
        if copy.checkout != root:
            raise Refused(f"Handoff {number} is in use in {copy.checkout}.", "Run the command there.")
        return copy, [copy.place]
    own = copies.own(root, current_writer().client)
    if own and not own.place:
        return own, []
    if not handoff_files(root):
        raise Refused("There is no handoff here.")
    return None, handoff_files(root)


def mark_done(root: str, chosen: Copy | None, paths: list[str]) -> list[Copy]:
    """Once the files are removed. Returns the copies that remain."""
    number = chosen.number if chosen else None
    with changing(root) as copies:
        finished = [copy for copy in copies.all if copy.place in paths or copy.number == number]
        for copy in finished:
            copy.status = DONE
            copy.place = ""
    return finished
