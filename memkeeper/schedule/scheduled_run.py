"""What the scheduled job does: maintain every folder, hand over to Claude if wanted, and record the result.

Unlike its neighbours this needs the dependencies, so install.py must not import it.
"""

from collections.abc import Callable

from memkeeper.claude.folders import memory_dir, memory_is_on
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import count, one_line
from memkeeper.lock.transitions import Locked
from memkeeper.repair.all_projects import Visit, maintain_all
from memkeeper.repair.maintain import Outcome
from memkeeper.schedule import scheduling
from memkeeper.schedule.skill_run import run_skill

_LONGEST_FAILURE = 600


def run_job(dry_run: bool, on_visit: Callable[[Visit], None], on_claude: Callable[[str], None]) -> bool:
    """Whether all went well. The callbacks get each folder's result, and Claude's last words, as they come."""
    if dry_run:
        for visit in maintain_all(dry_run):
            on_visit(visit)
        return True
    visits = []
    failures = []
    try:
        for visit in maintain_all(dry_run):
            visits.append(visit)
            on_visit(visit)
            failure = _failure_of(visit) or _hand_over(visit, on_claude)
            if failure:
                failures.append(one_line(f"{visit.folder}: {failure}", _LONGEST_FAILURE))
    except Exception as error:  # nobody is watching, so it has to be recorded
        failures.append(one_line(repr(error), _LONGEST_FAILURE))
    scheduling.record_run(_summary(visits), failures)
    return not failures


def _failure_of(visit: Visit) -> str:
    """A held lock is no failure."""
    if isinstance(visit.result, Outcome | Locked):
        return ""
    if isinstance(visit.result, MemkeeperError):
        return f"{visit.result} {visit.result.hint}"
    return str(visit.result) or repr(visit.result)


def _hand_over(visit: Visit, on_claude: Callable[[str], None]) -> str:
    """Run the skill where it is wanted and has work to do. Returns what went wrong, if anything."""
    claude = scheduling.current().get("claude")
    if not claude or not visit.project or not _needs_judgement(visit):
        return ""
    session_would_see_it = memory_is_on(visit.project) and memory_dir(visit.project) == visit.folder
    if not session_would_see_it:
        return ""
    skill_run = run_skill(claude, visit.project)
    on_claude(skill_run.said)
    if skill_run.worked:
        return ""
    return f"claude: {skill_run.said}"


def _needs_judgement(visit: Visit) -> bool:
    if not isinstance(visit.result, Outcome):
        return False
    return bool(visit.result.problems or visit.result.proposals)


def _summary(visits: list[Visit]) -> str:
    repaired = [visit for visit in visits if isinstance(visit.result, Outcome) and visit.result.change]
    locked = [visit for visit in visits if isinstance(visit.result, Locked)]
    return f"{count(len(visits), 'folder')}: {len(repaired)} repaired, {len(locked)} locked."
