"""The upkeep that needs no judgement, as one change that can be undone."""

import time
from typing import NamedTuple

from memkeeper.core import state
from memkeeper.core.config import Config
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import DAY
from memkeeper.graph.graph import Graph
from memkeeper.graph.sync import News, fetch_news, sync
from memkeeper.graph.wikidata import Wikidata
from memkeeper.history.apply import plan_and_apply, up_to_date
from memkeeper.history.losses import deleted_memories
from memkeeper.history.retention import expire
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import checked_config, every_finding, run
from memkeeper.lint.scope import LintScope
from memkeeper.lock.record import current_caller, live_lock, this_process
from memkeeper.lock.transitions import Locked
from memkeeper.memory.entries import plain
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.repair import report
from memkeeper.repair.fix import fix
from memkeeper.repair.index import fit_unless_in_conflict, repair_indexes
from memkeeper.repair.prune import Proposal, proposals

_SYNC_RECORD = "graph-sync.json"
_SYNC_EVERY = 6.5 * DAY  # a weekly timer must never fall just short


class Outcome(NamedTuple):
    plan: Plan
    change: int | None
    problems: list[Finding]  # what is left
    proposals: list[Proposal]
    warning: str


def maintain(folder: str, launch: str | None, dry_run: bool = False) -> Outcome:
    # A timer runs as the person, and must not walk through the lock that the person took.
    caller = current_caller() if current_caller().session else this_process()
    if (lock := live_lock(folder, time.time())) and not lock.belongs_to(caller):
        raise Locked(lock, "Nothing was changed.")
    scope = LintScope(Snapshot.read(folder), launch, checked_config(folder))
    news, warning = _graph_news(scope.snapshot, scope.config)
    deleted = _deleted_memories(scope)
    left: list[tuple[list[Finding], list[Proposal]]] = []

    def build(plan: Plan) -> None:
        _repair(plan, scope.of(plan.snapshot), news, deleted)
        left.append(_report(plan, scope.of(plan.snapshot)))

    # Plan once without the lock, which would be a write to a folder that may need none.
    plan, record = Plan(scope.snapshot), None
    build(plan)
    if not dry_run:
        if plan.changes:
            plan, record = plan_and_apply(folder, build, caller, "maintain", wait=0)
        if news is not None:
            state.write_record(state.folder_state(folder, _SYNC_RECORD), {"time": plan.now})
        with up_to_date(folder) as store:
            expire(store)
    gaps = map(str, scope.gaps)
    return Outcome(plan, record.id if record else None, *left[-1], " ".join([warning, *gaps]).strip())


def _graph_news(snapshot: Snapshot, config: Config) -> tuple[News | None, str]:
    """What has changed on Wikidata, and a warning. It is fetched before the lock is taken, as that can be slow."""
    last = state.read_record(state.folder_state(snapshot.folder, _SYNC_RECORD)).get("time", 0)
    if not snapshot.entities or 0 <= time.time() - last < _SYNC_EVERY:
        return None, ""
    try:
        return fetch_news(Wikidata(config), Graph(snapshot), accept=False), ""
    except MemkeeperError as error:
        return None, f"The graph was not synced: {error}"


def _deleted_memories(scope: LintScope) -> set[str]:
    """The history is opened only if an index has an entry that this could explain."""
    if not every_finding(scope, [RULES["index-broken-link"], RULES["graph-index"]]):
        return set()
    with up_to_date(scope.snapshot.folder) as store:
        return deleted_memories(store)


def _repair(plan: Plan, scope: LintScope, news: News | None, deleted: set[str]) -> None:
    fix(plan, scope)
    repair_indexes(plan, scope, deleted)
    if scope.of(plan.snapshot).index_load.fullness > 1 and plan.can_edit(INDEX):
        fit_unless_in_conflict(plan)
    if news:
        sync(plan, news, accept=False)


def _report(plan: Plan, scope: LintScope) -> tuple[list[Finding], list[Proposal]]:
    findings = run(scope)
    proposed = proposals(scope, findings)
    if plan.changes:
        report.add(plan, report.MAINTENANCE, [f"- {plain(step)}" for step in plan.steps])
        report.add(plan, report.PROPOSED, [f"- {plain(str(p))}: {plain('; '.join(p.evidence))}" for p in proposed])
    return [finding for finding in findings if finding.is_problem], proposed
