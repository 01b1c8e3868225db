"""A tool call or a prompt, as the texts that triggers look at. A hook does this before every call."""

import json
import os
from collections import Counter

from memkeeper.claude.events import FILE_TOOLS, SHELLS, Event
from memkeeper.claude.folders import checkout_root, project_root
from memkeeper.core import utf8
from memkeeper.core.paths import is_inside
from memkeeper.core.shell import Command, Word, simple_commands
from memkeeper.lock.plain_read import program_and_arguments, runs_memkeeper

# A regex can match only a text that holds at least one alternative of each of its clues.
Clue = tuple[str, ...]

MAX_COMMAND = 100_000  # characters that are split into commands
_MAX_FILE = 8 * 1024 * 1024  # bytes of a file that a Write replaces
_SHELL_PROGRAMS = ("sh", "bash", "zsh", "dash", "pwsh", "powershell", "eval")
_MAX_NESTING = 5  # of shells in shells
_LEFT_OUT = '""'  # stands for a quoted message


class Action:
    """One thing that a call would do. A compound command is several."""

    def __init__(self, kind: str, subject: str, **details: str) -> None:
        self.kind = kind
        # Each text is filed under the key of a trigger that is searched in it.
        self.texts = {kind: subject, **details}
        self._folded = {key: folded(text) for key, text in self.texts.items()}

    def holds(self, clues_by_key: dict[str, list[Clue]]) -> bool:
        for key, clues in clues_by_key.items():
            is_in_text = self._folded[key].__contains__
            for alternatives in clues:
                if not any(map(is_in_text, alternatives)):
                    return False
        return True


def folded(text: str) -> str:
    """Without case. A regex that ignores case also takes Turkish i's, with and without a dot, for one letter."""
    return text.casefold().replace("ı", "i").replace("\u0307", "")


def actions_of(event: Event, kind: str) -> list[Action]:
    """Those of one kind of trigger."""
    if event.name == "UserPromptSubmit":
        return [Action("prompt", event.text("prompt"))] if kind == "prompt" else []
    if kind == "run":
        return run_actions(event.command, event.tool == "PowerShell")
    if kind == "edit" and event.tool in FILE_TOOLS and event.file:
        return _edit_actions(event)
    if kind == "tool" and not _only_runs_memkeeper(event):
        return [Action("tool", event.tool, input=_as_searched(essentials(event)))]
    return []


def essentials(event: Event) -> dict[str, object]:
    """The arguments that say what a call does. Claude rewords a description when it repeats a call."""
    if event.tool in SHELLS:
        return {"command": event.command}
    arguments = event.field("tool_input")
    if not isinstance(arguments, dict):
        return {}
    if event.tool in ("Agent", "Task", "Monitor"):
        return {name: value for name, value in arguments.items() if name != "description"}
    return arguments


def _only_runs_memkeeper(event: Event) -> bool:
    if "memkeeper" not in event.command:
        return False
    commands = simple_commands(event.command[:MAX_COMMAND], event.tool == "PowerShell")
    return all(runs_memkeeper(command) or command.words[:1] == ["cd"] for command in commands)


def run_actions(line: str, is_powershell: bool = False, nesting: int = 0) -> list[Action]:
    actions = []
    for command in simple_commands(line[:MAX_COMMAND], is_powershell):
        if runs_memkeeper(command):
            continue
        actions.append(Action("run", _spellings(command)))
        for script in _scripts_in(command) if nesting < _MAX_NESTING else []:
            actions += run_actions(script, is_powershell, nesting + 1)
    return actions


def _spellings(command: Command) -> str:
    """As it is written and, on a second line, from its program's bare name, so that `^npm` finds `CI=1 npm`."""
    words = _without_messages(command)
    program, arguments = program_and_arguments(command)
    redirects = [*(f"< {file}" for file in command.reads), *(f"> {file}" for file in command.writes)]
    written = " ".join([*words, *redirects])
    bare = " ".join([program, *words[len(words) - len(arguments) :], *redirects])
    return written if bare == written or not program else f"{written}\n{bare}"


def _is_message(word: Word) -> bool:
    return word.is_quoted and len(word.split()) > 1


def _without_messages(command: Command) -> list[str]:
    """Talking about a command is not running it, so a quoted text of several words is left out."""
    words: list[str] = [*command.words[:1]]
    for word in command.words[1:]:
        words.append(_emptied(word) if _is_message(word) else word)
    return words


def _emptied(message: str) -> str:
    option, equals, _ = message.split()[0].partition("=")
    if equals and option.startswith("-"):
        return f"{option}={_LEFT_OUT}"
    return _LEFT_OUT


def _scripts_in(command: Command) -> list[str]:
    """What is quoted after a shell's name, as in `bash -c "git push"`, is run and not said."""
    scripts = []
    follows_shell = False
    for word in command.words:
        if follows_shell and _is_message(word):
            scripts.append(str(word))
        if not word.startswith("-"):
            follows_shell = os.path.basename(word).removesuffix(".exe") in _SHELL_PROGRAMS
    return scripts


def _edit_actions(event: Event) -> list[Action]:
    path = _path_from_root(event.file, event.launch)
    if not path:
        return []
    if event.tool == "Write":
        return [edit_action(path, _text_on_disk(event.file), event.text("tool_input", "content"))]
    several = event.field("tool_input", "edits")
    edits = several if isinstance(several, list) else [event.field("tool_input")]
    return [edit_action(path, _joined(edits, "old_string"), _joined(edits, "new_string", "new_source"))]


def _joined(edits: list[object], *keys: str) -> str:
    return "\n".join(str(edit[key]) for edit in edits for key in keys if isinstance(edit, dict) and key in edit)


def edit_action(path: str, old_text: str, new_text: str) -> Action:
    return Action("edit", path, adds=_lines_only_in(new_text, old_text), removes=_lines_only_in(old_text, new_text))


def _lines_only_in(text: str, other: str) -> str:
    """A line that is merely moved or indented is in both."""
    unpaired = Counter(line.strip() for line in other.splitlines())
    lines = []
    for line in text.splitlines():
        if unpaired[line.strip()]:
            unpaired[line.strip()] -= 1
        else:
            lines.append(line)
    return "\n".join(lines)


def _text_on_disk(path: str) -> str:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        return utf8.lossy(file.read(_MAX_FILE))


def _path_from_root(file: str, launch: str) -> str:
    """In whichever of the project's worktrees holds the file. Empty for a file outside the project."""
    folder, name = os.path.split(file)
    folder = os.path.realpath(folder)
    root = checkout_root(folder)
    if project_root(root) != project_root(launch):  # a submodule, or no repository at all
        root = checkout_root(launch)
    if not is_inside(folder, root):
        return ""
    return os.path.relpath(os.path.join(folder, name), root).replace(os.sep, "/")


def _as_searched(arguments: dict[str, object]) -> str:
    """As JSON, so that a regex can name an argument, and then each text again without JSON's escapes."""
    texts = [value for value in arguments.values() if isinstance(value, str)]
    return "\n".join([json.dumps(arguments, ensure_ascii=False), *texts])
