"""What the client sends a hook, and the replies it understands."""

import json
import os

# The client replaces a reply of more than 10,000 UTF-16 units with its first 2,000.
OUTPUT_CAP = 10_000
_CUT = "\nmemkeeper had more to say than fits here. `memkeeper lint` lists every problem."

SHELLS = ("Bash", "PowerShell")
FILE_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
# Any other tool may write, whether or not we know it. A subagent's calls come to the hooks one by one.
HARMLESS_TOOLS = (
    "Read",
    "Grep",
    "Glob",
    "WebFetch",
    "WebSearch",
    "ToolSearch",
    "Agent",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskUpdate",
    "TodoWrite",
    "AskUserQuestion",
)

Reply = dict[str, object]


class Event:
    """One hook payload. A field that is absent or of the wrong type reads as empty."""

    def __init__(self, payload: bytes) -> None:
        self._fields = json.loads(payload)
        self.name = self.text("hook_event_name")
        self.session = self.text("session_id")
        self.tool = self.text("tool_name")
        # `cwd` follows the session's `cd`; the memory folder goes by where it was launched.
        self.cwd = self.text("cwd") or os.getcwd()
        self.launch = os.environ.get("CLAUDE_PROJECT_DIR") or self.cwd

    def field(self, *keys: str) -> object:
        value = self._fields
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(self, *keys: str) -> str:
        value = self.field(*keys)
        return value if isinstance(value, str) else ""

    def number(self, *keys: str) -> float:
        value = self.field(*keys)
        return value if isinstance(value, int | float) else 0

    @property
    def can_write(self) -> bool:
        return bool(self.tool) and self.tool not in HARMLESS_TOOLS

    @property
    def command(self) -> str:
        """The command line of a shell call."""
        return self.text("tool_input", "command") if self.tool in SHELLS else ""

    @property
    def file(self) -> str:
        """The absolute path that a Read or a file tool names."""
        path = self.text("tool_input", "file_path") or self.text("tool_input", "notebook_path")
        if not path or self.tool not in ("Read", *FILE_TOOLS):
            return ""
        return os.path.normpath(os.path.join(self.cwd, os.path.expanduser(path)))


class Note:
    """A paragraph for Claude and a line for the person. Either may be empty."""

    def __init__(self, for_claude: str = "", for_person: str = "") -> None:
        self.for_claude = for_claude
        self.for_person = for_person

    @classmethod
    def joined(cls, notes: "list[Note]") -> "Note":
        paragraphs = [note.for_claude for note in notes if note.for_claude]
        lines = [note.for_person for note in notes if note.for_person]
        return cls("\n\n".join(paragraphs), "\n".join(lines))


def reply_with(event: Event, notes: list[Note]) -> Reply | None:
    """Around a tool call, Claude gets its paragraphs with the tool's result, whether the call worked or failed."""
    note = Note.joined(notes)
    reply: Reply = {}
    if note.for_person:
        reply["systemMessage"] = note.for_person
    if note.for_claude and event.name not in ("Stop", "SessionEnd"):  # there it would force another turn
        reply["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": _capped(note.for_claude)}
    return reply or None


def _capped(text: str) -> str:
    """Several notes together may pass the cap. Losing their last lines is better than losing all but the first."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * OUTPUT_CAP:
        return text
    start = units[: 2 * (OUTPUT_CAP - len(_CUT))].decode("utf-16-le", "ignore")
    return start.rsplit("\n", 1)[0] + _CUT


def denial(for_claude: str, for_person: str) -> Reply:
    """Refuse a tool call. The client folds the reason away, so the person gets a line of their own."""
    decision = {"permissionDecision": "deny", "permissionDecisionReason": for_claude}
    return {"systemMessage": for_person, "hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def question(for_person: str) -> Reply:
    """Put a tool call to the person. Where nobody can be asked, the client refuses it and gives Claude the reason."""
    decision = {"permissionDecision": "ask", "permissionDecisionReason": for_person}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def merged(*replies: Reply | None) -> Reply | None:
    """One reply that says what each of these does. At most one of them may hold a decision."""
    whole: Reply = {}
    for reply in filter(None, replies):
        _merge(whole, reply)
    return whole or None


def _merge(whole: Reply, part: Reply) -> None:
    for key, value in part.items():
        earlier = whole.get(key)
        if isinstance(earlier, dict) and isinstance(value, dict):
            _merge(earlier, value)
        elif earlier and key in ("systemMessage", "additionalContext"):
            whole[key] = f"{earlier}\n{value}"
        else:
            whole[key] = value


def is_denial(reply: Reply | None) -> bool:
    decision = (reply or {}).get("hookSpecificOutput")
    return isinstance(decision, dict) and decision.get("permissionDecision") == "deny"
