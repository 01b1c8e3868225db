"""What retiring a memory leaves for the person to see to."""

import os
import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from memkeeper.claude.instructions import Instruction, instructions
from memkeeper.core import credentials
from memkeeper.core.paths import same_file
from memkeeper.memory.names import fold
from memkeeper.memory.plan import Plan


def loose_ends(plan: Plan, launch: str) -> Iterator[str]:
    if not plan.retired:
        return
    loaded = [instruction for instruction in instructions(launch) if instruction.text]
    for name, stored in plan.retired.items():
        for kind in sorted({kind for _, _, kind in credentials.find(plan.text(stored))}):
            purge = shlex.join(["memkeeper", "purge", name])
            yield f"{name} holds a credential ({kind}), which stays on disk. Revoke it, then run: {purge}"
        for instruction in loaded:
            for number, line in enumerate(instruction.text.split("\n"), 1):
                if _names_memory(line, name, plan.folder, instruction):
                    yield f"{instruction.path}:{number} still names {name}. Edit that line."


def _names_memory(line: str, name: str, folder: str, instruction: Instruction) -> bool:
    if any(fold(link) == fold(name) for link in re.findall(r"\[\[([^\[\]|#]+)", line)):
        return True
    line = unquote(line).replace("\\", "/")
    if name not in line:
        return False
    for lead in re.findall(rf"(?<![\w./~-])([\w./~-]*/)?{re.escape(name)}(?!\w|\.\w)", line):
        beside = os.path.join(os.path.dirname(instruction.path), os.path.expanduser(lead))
        if same_file(beside, folder):
            return True
        is_projects_own = os.path.exists(os.path.join(beside, name))
        if not is_projects_own and os.path.basename(lead.rstrip("/")) in ("", "memory", os.path.basename(folder)):
            return True
    return False
