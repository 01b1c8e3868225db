"""The line that says in the log what a change did."""

import os

from memkeeper.core.text import one_line, some
from memkeeper.history.records import FileChange, Record

_STEPS_NAMED = 2


def files_summary(files: list[FileChange]) -> str:
    """Such as "added a.md; removed b.md, c.md and 3 more"."""
    names_by_verb: dict[str, list[str]] = {"added": [], "edited": [], "removed": []}
    for file in files:
        name = os.path.basename(file.name) if os.path.isabs(file.name) else file.name
        names_by_verb[verb(file)].append(name)
    return "; ".join(f"{done} {some(names, 2)}" for done, names in names_by_verb.items() if names)


def verb(file: FileChange) -> str:
    if not file.before:
        return "added"
    if not file.after:
        return "removed"
    return "edited"


def summary_of(record: Record) -> str:
    """A change recorded with only its command's name is described by its files."""
    if record.adopted:
        return f"{record.summary} (adopted)"
    if record.undoes and record.summary == "undo":
        return f"undo {record.undoes}"
    if record.ours and ":" not in record.summary:
        return command_summary(record.summary, [], record.files)
    return record.summary


def command_summary(command: str, steps: list[str], files: list[FileChange]) -> str:
    """A command that names what it acted on speaks for itself. A bare one, such as "fix", gets what it did."""
    arguments = command.split()[1:]
    if any(not argument.startswith("--") for argument in arguments):
        return command
    done = [one_line(step, 100) for step in steps[:_STEPS_NAMED]]
    if len(steps) > _STEPS_NAMED:
        done.append(f"and {len(steps) - _STEPS_NAMED:,} more")
    details = "; ".join(done) or files_summary(files)
    if not details:
        return command
    return f"{command}: {details}"
