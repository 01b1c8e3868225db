"""Retire memories in favour of another, and send their readers to that one."""

from memkeeper.core.errors import Refused
from memkeeper.markdown import marks
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Plan
from memkeeper.project.project import Project
from memkeeper.repair.redirect import Successor, retire_for


def supersede(
    plan: Plan, names: list[str], reason: str, successor: str, project: Project | None, relation: str = marks.SUPERSEDED
) -> None:
    if successor in names:
        raise Refused(f"{successor} cannot replace itself.")
    retire_for(plan, names, f"{reason.rstrip('. ')}. Replaced by {successor}", Successor(relation, successor), project)
    list_memories(plan, {successor})
