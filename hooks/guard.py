"""PreToolUse: refuse a write to a memory folder that another holds, or one that would put a credential there."""

from memkeeper.claude.events import Event, Reply
from memkeeper.hook import run
from memkeeper.lock.guard import check

_MAY_DESTROY_A_HANDOFF = ("HANDOFF.md", "worktree remove", "git clean", "git stash")


def _vet_save(event: Event, folder: str) -> Reply | None:
    from memkeeper.moments.credentials import refuse_credentials  # only a save to memory pays for this

    return refuse_credentials(event, folder)


def _guard(event: Event) -> Reply | None:
    reply = check(event, _vet_save)
    is_denied = reply is not None and "hookSpecificOutput" in reply
    call = event.text("tool_input", "file_path") + event.text("tool_input", "command")
    if not is_denied and any(cue in call for cue in _MAY_DESTROY_A_HANDOFF):
        from memkeeper.handoff.tool_calls import before_tool_call  # keeps a copy of a handoff that would be lost

        before_tool_call(event)
    return reply


def main() -> None:
    run(_guard)


if __name__ == "__main__":
    main()
