"""After a shell command: whether it may have outdated a memory. This runs after every one, so it imports little."""

import re

from memkeeper.claude.events import Event, Reply, tool_context

_CUES = ("commit", "merge", "revert", "cherry-pick", "mv", "rm", "-delete", "unlink", "-item", "del ", "ren ", "move ")
_COMMITS = r"\bgit\b[^|;&\n]*?\s(?:commit|merge|revert|cherry-pick)(?![\w-])"
_REMOVES = r"(?i)(?<![\w.-])(?:mv|rm|rmdir|unlink|move-item|remove-item|rename-item|del|ren|move)(?:\s|$)|\s-delete\b"


def after_command(event: Event) -> Reply | None:
    command = event.text("tool_input", "command")
    if not any(cue in command.lower() for cue in _CUES):
        return None
    commits = len(re.findall(_COMMITS, command[:20_000]))
    removes = bool(re.search(_REMOVES, command))
    if not commits and not removes:
        return None
    from memkeeper.claude.budget import OutOfTime, within
    from memkeeper.moments.limits import NOTE_SECONDS
    from memkeeper.moments.outdating import outdated_note

    try:
        return tool_context(event, within(NOTE_SECONDS, lambda: outdated_note(event, commits, removes)))
    except OutOfTime:
        return {
            "systemMessage": f"memkeeper: memory was not checked against that command within {NOTE_SECONDS} seconds."
        }
