"""`lock status`, `lock acquire` and `lock release`."""

import time

import click

from memkeeper.cli.output import say, say_json
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.lock import transitions
from memkeeper.lock.record import current_caller, read_lock


@click.group()
def lock() -> None:
    """Keep other sessions from writing to the memory folder."""


def lock_line(folder: str) -> str:
    held = read_lock(folder)
    if not held:
        return "Not locked."
    now = time.time()
    why_abandoned = held.why_abandoned(now)
    if why_abandoned:
        return f"Not locked. The lock of {held.holder} is abandoned: {why_abandoned}."
    if held.belongs_to(current_caller()):
        return f"Locked by you: {held.describe(now)}."
    return f"Locked by {held.describe(now)}."


def lock_json(folder: str) -> dict[str, object]:
    held = read_lock(folder)
    if not held:
        return {"locked": False}
    why_abandoned = held.why_abandoned(time.time())
    return {
        "locked": not why_abandoned,
        "abandoned": why_abandoned,
        "yours": held.belongs_to(current_caller()),
        **held._asdict(),
        "holder": held.holder._asdict(),
        "expires": held.expires,
    }


@lock.command()
@json_option
@with_place
def status(place: Place, as_json: bool) -> None:
    """Say who holds the lock, why and until when."""
    if as_json:
        say_json(lock_json(place.existing_folder()))
    else:
        say(lock_line(place.existing_folder()))


@lock.command()
@click.option("--reason", default="", metavar="TEXT", help="Shown to whoever is refused.")
@click.option("--wait", type=click.FloatRange(0), default=0, metavar="SECONDS", help="Wait this long for it.")
@with_place
def acquire(place: Place, reason: str, wait: float) -> None:
    """Take the lock, or renew it. Exits 1 when another holds it."""
    held = transitions.acquire(place.existing_folder(), current_caller(), reason[:500], wait=wait)
    say(f"Locked by you: {held.describe(time.time())}.")


@lock.command()
@click.option("--force", is_flag=True, help="Release it even though another holds it.")
@with_place
def release(place: Place, force: bool) -> None:
    """Give the lock up."""
    held = transitions.release(place.existing_folder(), current_caller(), force)
    say(f"Released the lock of {held.holder}." if held else "It was not locked.")
