"""Put planned contents in place: each file by one rename, and all of them or none."""

import contextlib
import os
import time

from memkeeper.core import state
from memkeeper.core.errors import Refused
from memkeeper.memory.plan import Change, Content, read_content, same_bytes

SETTLE_SECONDS = 0.05


class Stale(Refused):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} changed while this was being planned, so nothing was changed.", "Run it again.")


def appended(content: Content | None, base: Content | None) -> bytes | None:
    """What has been added to the end of `base` to give `content`. None if it was changed in any other way."""
    if content and base and not (content.is_link or base.is_link) and content.data.startswith(base.data):
        return content.data[len(base.data) :]
    if same_bytes(content, base):
        return b""
    return None


class Swap:
    """One file's part in a change."""

    def __init__(self, folder: str, number: int, name: str, change: Change) -> None:
        self.folder = folder
        self.name = name
        self.before, self.after = change
        self.path = os.path.normpath(os.path.join(folder, name))
        # Beside the file, since a rename cannot cross file systems.
        scratch = os.path.join(os.path.dirname(self.path), f".memkeeper-{number}")
        self.new = f"{scratch}.new"
        self.old = f"{scratch}.old"

    def is_due(self) -> bool:
        """After a crash: whether the file is still as it was, rather than done or changed by someone else."""
        current = read_content(self.path)
        since_before = appended(current, self.before)
        since_after = appended(current, self.after)
        if since_before is None or (since_before and not self.after):
            return False
        return since_after is None or len(since_before) <= len(since_after)

    def stage(self) -> None:
        if not self.after:
            return
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        if self.after.is_link:
            os.symlink(os.fsdecode(self.after.data), self.new)
        else:
            state.write_new(self.new, self.after.data, self.after.mode)
            os.utime(self.new, ns=(time.time_ns(), self.after.mtime_ns))

    def commit(self) -> None:
        if self.before and not self.before.is_link:
            # A writer that has the file open goes on writing to the displaced one. This link keeps it in reach.
            with contextlib.suppress(OSError):
                os.link(self.path, self.old)
        if appended(read_content(self.path), self.before) is None:
            state.remove(self.old)
            raise Stale(self.name)
        if self.after:
            state.replace(self.new, self.path)
        else:
            os.unlink(self.path)

    def keep_late_writes(self, after_crash: bool) -> None:
        """Carry over what another process wrote to the displaced file."""
        displaced = read_content(self.old)
        if not displaced or (os.path.lexists(self.path) and os.path.samefile(self.old, self.path)):
            return
        tail = appended(displaced, self.before)
        current = read_content(self.path)
        if tail is None or (tail and not current):  # rewritten at the last moment: their version stands
            state.replace(self.old, self.path)
        elif tail and current and not (after_crash and tail in current.data):
            with open(self.path, "ab") as file:
                file.write(tail)

    def tidy(self) -> None:
        state.remove(self.new)
        state.remove(self.old)
        parent = os.path.dirname(self.path)
        with contextlib.suppress(OSError):  # a folder that is left empty
            while not os.path.isabs(self.name) and parent != self.folder:
                os.rmdir(parent)
                parent = os.path.dirname(parent)


def _swaps(folder: str, changes: dict[str, Change]) -> list[Swap]:
    """New files, then edits, then removals: at no moment does a link point at a file that is yet to come."""

    def turn(name: str) -> tuple[bool, bool, str]:
        is_removal = changes[name].after is None
        exists_already = changes[name].before is not None
        return is_removal, exists_already, name

    return [Swap(folder, number, name, changes[name]) for number, name in enumerate(sorted(changes, key=turn))]


def _run(swaps: list[Swap], done: list[Swap]) -> None:
    try:
        for swap in swaps:  # everything that needs disk space comes before anything is replaced
            swap.stage()
        for swap in swaps:
            swap.commit()
            done.append(swap)
    finally:
        if any(swap.before for swap in done):
            time.sleep(SETTLE_SECONDS)
        _clean_up(swaps, after_crash=False)


def _clean_up(swaps: list[Swap], after_crash: bool) -> None:
    for swap in swaps:
        swap.keep_late_writes(after_crash)
        swap.tidy()


def carry_out(folder: str, changes: dict[str, Change]) -> OSError | Stale | None:
    """Make the changes, or take back those made and return why. If that fails too, it is raised."""
    done: list[Swap] = []
    try:
        _run(_swaps(folder, changes), done)
    except (OSError, Stale) as error:
        complete(folder, {swap.name: Change(swap.after, swap.before) for swap in done})
        return error
    return None


def complete(folder: str, changes: dict[str, Change]) -> None:
    """Make whichever of the changes are still to be made."""
    swaps = _swaps(folder, changes)
    _clean_up(swaps, after_crash=True)
    _run([swap for swap in swaps if swap.is_due()], [])
