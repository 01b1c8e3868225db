"""A tool call or a prompt, as the texts that triggers look at. A hook does this before every call."""

import json
import os
from collections import Counter

from memkeeper.claude.events import FILE_TOOLS, SHELLS, Event
from memkeeper.claude.folders import checkout_root, project_root
from memkeeper.core.file_starts import read_text
from memkeeper.core.paths import lineage, same_file
from memkeeper.core.shell import MAX_COMMAND, Command, Word, simple_commands
from memkeeper.lock.plain_read import program_and_arguments, runs_memkeeper

# A regex can match only a text that holds at least one alternative of each of its clues.
Clue = tuple[str, ...]

_POSIX_SHELLS = ("sh", "bash", "zsh", "dash", "eval")
_WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")
_PATH_OPENINGS = ("/", "~/", "./", "../", ".\\", "$HOME/")
_MAX_NESTING = 5  # of shells in shells
_LEFT_OUT = '""'  # stands for a quoted message


class Action:
    """One thing that a call would do. A compound command is several."""

    def __init__(self, kind: str, subject: str, ignores_case: bool = False, **details: str) -> None:
        self.kind = kind
        self.ignores_case = ignores_case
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
        actions += _spellings(command, is_powershell)
        for script, shell in _scripts_in(command) if nesting < _MAX_NESTING else []:
            actions += run_actions(script, shell in _WINDOWS_SHELLS, nesting + 1)
    return actions


def _spellings(command: Command, is_powershell: bool) -> list[Action]:
    """As it is written, and without the variables that it sets first, so that `^npm` finds `CI=1 npm`."""
    words = _without_messages(command)
    _, arguments = program_and_arguments(command)
    written = " ".join([*words, *command.redirects])
    bare = " ".join([*words[-len(arguments) - 1 :], *command.redirects])
    return [Action("run", text, is_powershell, written=written) for text in dict.fromkeys([written, bare])]


def _is_message(word: Word) -> bool:
    is_a_path = word.startswith(_PATH_OPENINGS) or word[1:3] in (":\\", ":/")
    return _is_several_words(word) and not is_a_path


def _is_several_words(word: Word) -> bool:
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


def _scripts_in(command: Command) -> list[tuple[str, str]]:
    """What is quoted for a shell to run, as in `bash -c "git push"`, each with that shell's name."""
    scripts = []
    shell = previous = ""
    for word in command.words:
        if shell and _is_several_words(word) and _leads_to_a_script(previous):
            scripts.append((str(word), shell))
        previous = word.lower()
        program = previous.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")
        if program in (*_POSIX_SHELLS, *_WINDOWS_SHELLS):
            shell = program
    return scripts


def _leads_to_a_script(word: str) -> bool:
    is_short_option = word.startswith("-") and not word.startswith("--")
    return (is_short_option and "c" in word) or word in ("/c", "//c", "eval")


def _edit_actions(event: Event) -> list[Action]:
    """A file behind a symlink has two names, and a glob may use either."""
    paths = [path for path in _paths_from_root(event.file, event.launch) if path]
    if not paths:
        return []
    if event.tool == "Write":
        old_text, new_text = read_text(event.file), event.text("tool_input", "content")
    else:
        several = event.field("tool_input", "edits")
        edits = several if isinstance(several, list) else [event.field("tool_input")]
        old_text, new_text = _joined(edits, "old_string"), _joined(edits, "new_string", "new_source")
    return [edit_action(path, old_text, new_text) for path in paths]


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


def _paths_from_root(file: str, launch: str) -> set[str]:
    """In whichever of the project's worktrees holds the file. Empty for a spelling that lies outside the project."""
    real = os.path.realpath(file)
    root = checkout_root(os.path.dirname(real))
    if project_root(root) != project_root(launch):  # a submodule, or no repository at all
        root = checkout_root(launch)
    return {_below(root, spelling) for spelling in {file, real}}


def _below(root: str, path: str) -> str:
    for folder in reversed(lineage(os.path.dirname(path))):
        if same_file(folder, root):  # the project itself may be reached through a symlink
            return os.path.relpath(path, folder).replace(os.sep, "/")
    return ""


def _as_searched(arguments: dict[str, object]) -> str:
    """As JSON, so that a regex can name an argument, and then each text again without JSON's escapes."""
    texts = [value for value in arguments.values() if isinstance(value, str)]
    return "\n".join([json.dumps(arguments, ensure_ascii=False), *texts])
