"""Move a memory into a rules folder, where it loads for the whole team or in every project."""

import os
import time

from memkeeper.core.credentials import find
from memkeeper.core.errors import Refused
from memkeeper.core.paths import config_dir, is_inside
from memkeeper.core.text import some
from memkeeper.memory.document import Document
from memkeeper.memory.plan import Content, Plan, read_content
from memkeeper.repair.retire import retire

SCOPES = ("project", "user")


def promote(plan: Plan, name: str, scope: str, root: str) -> None:
    """The rule has the memory's very bytes, so its triggers come along. The memory is retired in the same change."""
    memory = plan.snapshot.documents[name]
    _check(plan, memory)
    linked = sorted(set(plan.snapshot.targets(memory)) & plan.snapshot.documents.keys() - {name})
    content = _content(plan, name)
    path = plan.free_name(os.path.join(_rules_folder(scope, root), os.path.basename(name)))
    retire(plan, [name], f"Promoted to the {scope}'s rules, as {os.path.basename(path)}")
    plan.put(path, Content(content, 0o644, time.time_ns()))
    plan.steps.insert(0, f"Promoted {name} to {path}")
    if linked:
        plan.steps.append(f"The rule still links to {some(linked)}, which only this memory folder has. Edit it")


def _check(plan: Plan, memory: Document) -> None:
    if memory not in plan.snapshot.memories:
        raise Refused(f"{memory.name} is an index or an entity. Only a memory can be promoted.")
    if any(find(memory.text)):
        raise Refused(f"{memory.name} holds a credential, so nothing was changed.", "Edit it out first.")


def _content(plan: Plan, name: str) -> bytes:
    """Of a memory that is a symlink, the text behind it."""
    content = read_content(os.path.realpath(os.path.join(plan.folder, name)))
    if not content:
        raise Refused(f"{name} has gone, so nothing was changed.")
    return content.data


def _rules_folder(scope: str, root: str) -> str:
    if scope == "user":
        folder = os.path.realpath(os.path.join(config_dir(), "rules"))
    else:
        folder = os.path.realpath(os.path.join(root, ".claude", "rules"))
        if not is_inside(folder, root):  # a cloned repository could link anywhere
            raise Refused(f".claude/rules leads out of the project, to {folder}, so nothing was changed.")
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise Refused(f"{folder} is not a folder, so nothing was changed.")
    return folder
