"""What the client sends a hook, and the replies it understands."""

import json
import os

# The client replaces a reply of more than 10,000 UTF-16 units with its first 2,000.
OUTPUT_CAP = 10_000

Reply = dict[str, object]


class Event:
    """One hook payload. A field that is absent or of the wrong type reads as empty."""

    def __init__(self, payload: bytes) -> None:
        self._fields = json.loads(payload)
        self.name = self.text("hook_event_name")
        self.session = self.text("session_id")
        # `cwd` follows the session's `cd`; the memory folder goes by where it was launched.
        self.cwd = self.text("cwd") or os.getcwd()
        self.launch = os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd

    def _field(self, keys: tuple[str, ...]) -> object:
        value = self._fields
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *keys: str) -> str:
        value = self._field(keys)
        return value if isinstance(value, str) else ""

    def number(self, *keys: str) -> float:
        value = self._field(keys)
        return value if isinstance(value, int | float) else 0


def tool_context(event: Event, for_model: str) -> Reply | None:
    """Text that follows a tool's result, whether the call worked or failed."""
    if not for_model:
        return None
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": for_model}}


def session_context(for_model: str, for_person: str = "") -> Reply:
    reply: Reply = {"systemMessage": for_person} if for_person else {}
    if for_model:
        reply["hookSpecificOutput"] = {"hookEventName": "SessionStart", "additionalContext": for_model}
    return reply


def denial(for_model: str, for_person: str) -> Reply:
    """Refuse a tool call. The client folds the reason away, so the person gets a line of their own."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": for_model}
    return {"systemMessage": for_person, "hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
