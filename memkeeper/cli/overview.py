"""`status --all-projects`: a row for each memory folder on this machine."""

import os
import sys

from memkeeper.claude.folders import AGENT_FOLDERS, memory_dir
from memkeeper.claude.projects import recorded_launch_dirs
from memkeeper.cli.failures import describe
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.survey import Survey
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import with_tilde
from memkeeper.core.text import count, duration, one_line, some
from memkeeper.history.watch import history_path
from memkeeper.project.identity import known_memory_dirs


def say_overview(as_json: bool) -> None:
    surveys = []
    failures = []
    for folder, launch in (_deleted_folders() | known_memory_dirs()).items():
        try:
            surveys.append(Survey(folder, launch))
        except (MemkeeperError, OSError) as error:
            failures.append(f"{folder}: {describe(error)}")
    # The client makes a folder for every project that it is started in, and many stay empty.
    surveys = [survey for survey in surveys if survey.snapshot.documents or survey.vanished or survey.problems]
    surveys.sort(key=_name)
    if as_json:
        say_json([survey.as_json() for survey in surveys])
    elif surveys:
        _say_screen(surveys)
    elif not failures:
        say("There is no memory on this machine yet.")
    for failure in failures:
        say(one_line(failure), "red", aside=True)
    if failures:
        sys.exit(2)


def _deleted_folders() -> dict[str, str | None]:
    """Those of which only the history is left, while the project is still there."""
    folders = {memory_dir(launch): launch for launch in recorded_launch_dirs() if os.path.isdir(launch)}
    return {
        folder: launch
        for folder, launch in folders.items()
        if not os.path.lexists(folder) and os.path.isdir(history_path(folder))
    }


def _say_screen(surveys: list[Survey]) -> None:
    rows = [_row(survey) for survey in surveys]
    headings = list(rows[0])
    say_table([headings, *(list(row.values()) for row in rows)], right=(1, 2, 3, 4))
    for survey in surveys:
        for warning in _warnings(survey):
            say(one_line(f"{_name(survey)}: {warning}"), "yellow")
    if not all(survey.launch for survey in surveys):
        say("A folder whose project is not known is not checked against code.", "yellow")


def _row(survey: Survey) -> dict[str, str]:
    """By heading."""
    load = survey.scope.index_load
    is_fully_checked = survey.launch and not survey.scope.gaps
    last_read = max(survey.reads.times.values(), default=None)
    return {
        "Project": _name(survey),
        "Memories": f"{len(survey.snapshot.memories):,}",
        "Index": "cut off" if load.fullness > 1 else f"{load.fullness:.0%}",
        "Problems": f"{survey.problems.total():,}" + ("" if is_fully_checked else "?"),
        "Armed rules": f"{survey.rules.armed:,}" if survey.rules.enabled else "off",
        "Last read": f"{duration(survey.scope.now - last_read)} ago" if last_read else "-",
        "Saved this week": some(survey.saved_this_week, 1) or "-",
    }


def _name(survey: Survey) -> str:
    is_a_subagents = os.path.basename(os.path.dirname(survey.folder)) in AGENT_FOLDERS
    if is_a_subagents or not survey.launch:
        return with_tilde(survey.folder)
    return with_tilde(survey.launch)


def _warnings(survey: Survey) -> list[str]:
    warnings = [str(gap) for gap in survey.scope.gaps]
    if survey.vanished:
        memories = count(len(survey.vanished), "memory", "memories")
        warnings.append(f"{memories} vanished: {some(survey.vanished)}.")
    return warnings
