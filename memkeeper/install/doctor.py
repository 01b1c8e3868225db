"""Find out whether the installed hooks really work, and say how to mend them."""

import os
import time
from collections.abc import Iterator

from memkeeper.claude import sandbox
from memkeeper.claude.folders import checkout_root, memory_dir
from memkeeper.core.config import config_or_defaults
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import config_dir
from memkeeper.core.state import state_path
from memkeeper.core.text import DAY, duration
from memkeeper.install import plugin, skills
from memkeeper.install.diagnosis import REINSTALL, Diagnosis
from memkeeper.install.doctor_hooks import diagnose_hooks
from memkeeper.install.doctor_sessions import diagnose_sessions
from memkeeper.install.doctor_settings import diagnose_settings
from memkeeper.lint.runner import checked_config
from memkeeper.memory.snapshot import Snapshot
from memkeeper.moments.faults import ERROR_LOG
from memkeeper.project.gaps import MISSING_OBJECTS, NO_GIT, OUT_OF_TIME, SHALLOW
from memkeeper.project.health import standing_gaps
from memkeeper.schedule import scheduling
from memkeeper.triggers.counts import RuleCounts
from memkeeper.triggers.rules import rules_of

_ORDINARY_GAPS = (NO_GIT, SHALLOW, MISSING_OBJECTS, OUT_OF_TIME)  # people choose to work so


def diagnose(folder: str, launch: str) -> Iterator[Diagnosis]:
    yield from diagnose_settings(launch)
    yield from diagnose_hooks(launch)
    yield from diagnose_sessions(launch)
    yield _memory_folder(launch)
    yield from _skills(launch)
    yield from _schedule()
    yield from _git(launch)
    yield from _last_hook_error()
    yield from _config(folder)
    yield from _rules(folder, launch)


def _memory_folder(launch: str) -> Diagnosis:
    folder = memory_dir(launch)
    if os.path.isdir(folder):
        return Diagnosis("ok", f"Memory folder: {folder}")
    return Diagnosis("ok", f"Memory folder: {folder} (not made yet)")


def _skills(launch: str) -> Iterator[Diagnosis]:
    if plugin.enabled(launch):  # it brings its own
        return
    homes = [config_dir(), os.path.join(checkout_root(launch), ".claude")]
    for name in skills.names():
        if not any(os.path.isfile(os.path.join(home, "skills", name, "SKILL.md")) for home in homes):
            yield Diagnosis("note", f"The /{name} skill is not installed.", REINSTALL)


def _schedule() -> Iterator[Diagnosis]:
    if sandbox.is_inside():  # no scheduler can be asked from there
        return
    if scheduling.current() and not scheduling.is_active():
        yield Diagnosis("fault", "The system's scheduler no longer has the job.", "Run `memkeeper schedule add`.")


def _git(launch: str) -> Iterator[Diagnosis]:
    for gap in standing_gaps(checkout_root(launch)):
        message = f"Memory cannot be fully checked against this project: {gap.cause}."
        yield Diagnosis("note" if gap in _ORDINARY_GAPS else "fault", message, gap.remedy)


def _last_hook_error() -> Iterator[Diagnosis]:
    log = state_path(ERROR_LOG)
    if not os.path.isfile(log):
        return
    age = time.time() - os.path.getmtime(log)
    if age < 7 * DAY:
        yield Diagnosis("note", f"A hook hit an error {duration(age)} ago.", f"The details are in {log}")


def _config(folder: str) -> Iterator[Diagnosis]:
    try:
        checked_config(folder)
    except MemkeeperError as error:
        yield Diagnosis("fault", str(error), error.hint or "Correct the file.")


def _rules(folder: str, launch: str) -> Iterator[Diagnosis]:
    try:
        rules = rules_of(Snapshot.read(folder), launch)
    except (MemkeeperError, OSError):  # `lint` says why the folder cannot be read
        return
    counts = RuleCounts.of(rules, config_or_defaults(folder))
    if counts.enabled and counts.unarmed:
        yield Diagnosis("note", f"Rules: {counts}", "Run /memory-maintain in Claude Code to arm them.")
    else:
        yield Diagnosis("ok", f"Rules: {counts}")
