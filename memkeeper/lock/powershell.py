"""Follow a PowerShell command line to the paths that its cmdlets write."""

import os

from memkeeper.lock.powershell_syntax import PowerShellReader
from memkeeper.lock.shell import Shell, unknown
from memkeeper.lock.shell_programs import arrivals
from memkeeper.lock.shell_words import Bare, Command, Pipeline, Word, as_variable, expand, expand_all
from memkeeper.lock.targets import CONTENT, ENTRY, TREE, UNKNOWN, Write, absolute, something_in

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memkeeper.lock.shell import Printed

_ALIASES = {
    "set-content": "sc add-content ac clear-content clc out-file tee-object tee export-csv",
    "new-item": "ni mkdir md",
    "remove-item": "ri rm del erase rd rmdir",
    "copy-item": "cpi cp copy",
    "move-item": "mi mv move",
    "rename-item": "rni ren",
    "get-childitem": "gci ls dir",
    "get-item": "gi resolve-path",
    "set-location": "sl cd chdir",
    "push-location": "pushd",
    "pop-location": "popd",
    "foreach-object": "% foreach",
    "where-object": "? where select-object select",
    "invoke-webrequest": "iwr invoke-restmethod irm",
}
# Cmdlets that treat their paths alike go by one name.
_CMDLETS = {alias: cmdlet for cmdlet, aliases in _ALIASES.items() for alias in [cmdlet, *aliases.split()]}
_SWITCHES = (
    *("force", "recurse", "whatif", "confirm", "append", "nonewline", "noclobber", "passthru", "verbose"),
    *("file", "directory", "notypeinformation", "usebasicparsing"),
)


class _Parameters:
    """Each argument is a list, as `a, b` is one argument."""

    def __init__(self, words: list[Word], shell: Shell) -> None:
        self._named: dict[str, list[str]] = {}
        self.positional: list[list[str]] = []
        unread = iter(words)
        for word in unread:
            first = word[0]
            if not (isinstance(first, Bare) and first.text.startswith("-")):
                self.positional.append(_paths(word, shell))
                continue
            name, colon, _ = first.text[1:].lower().partition(":")
            if colon or any(switch.startswith(name) for switch in _SWITCHES):
                self._named[name] = []
            else:
                self._named[name] = _paths(next(unread, []), shell)

    def has(self, name: str) -> bool:
        return any(name.startswith(given) for given in self._named)

    def named(self, *names: str) -> list[str]:
        """A parameter's name may be cut short."""
        for given, values in self._named.items():
            if values and any(name.startswith(given) for name in names):
                return values
        return []

    def take(self, *names: str) -> list[str]:
        """The parameter by name, or else the next by position."""
        if self.named(*names) or not self.positional:
            return self.named(*names)
        return self.positional.pop(0)


def _paths(word: Word, shell: Shell) -> list[str]:
    return [_path(value) for value in expand(word, shell)]


def _path(value: str) -> str:
    path = value.replace("\\", "/")
    if path.partition("/")[0] == "~":  # unlike in Bash, even if it was quoted
        return os.path.expanduser(path)
    return path


class PowerShell(Shell):
    def parse(self, line: str) -> "Iterable[Pipeline]":
        return PowerShellReader(line, self.depth).pipelines()

    def note(self, writes: list[Write]) -> None:
        super().note([(_path(path), reach) for path, reach in writes])

    def run_simple(self, command: Command, piped: "Printed") -> "Printed":
        if command.variable:
            self.variables[command.variable] = as_variable(expand_all(command.words, self))
            return unknown
        if not command.words:
            return self.run(command.body)
        first = command.words[0][0]
        if not isinstance(first, Bare):  # a value
            return _paths(command.words[0], self).copy
        name = first.text.lower()
        cmdlet = _CMDLETS.get(name, name)
        if cmdlet == "foreach-object":
            for path in piped():
                self.variables["_"] = [path]
                self.run(command.body)
            return unknown
        if command.body and cmdlet != "where-object":
            if name in ("if", "elseif", "else", "try", "finally", "while", "for"):
                self.run(command.body)
            return unknown
        if name in _CMDLETS or "-" in name:
            return self._run_cmdlet(cmdlet, _Parameters(command.words[1:], self), piped)
        return self.run_program([path for word in command.words for path in _paths(word, self)], piped)

    def _run_cmdlet(self, cmdlet: str, parameters: _Parameters, piped: "Printed") -> "Printed":
        if cmdlet == "where-object":
            from memkeeper.lock.shell_output import some_of

            return lambda: some_of(piped())
        if cmdlet in ("remove-item", "copy-item", "move-item", "rename-item") and piped is not unknown:
            paths = parameters.named("path", "literalpath") or piped()
        else:
            paths = parameters.take("path", "literalpath", "filepath")
        if cmdlet == "push-location":
            self.pushed.append(self.cwd)
        if cmdlet in ("set-location", "push-location"):
            self.change_folder(paths[0] if paths else UNKNOWN)
        elif cmdlet == "pop-location":
            self.pop_folder()
        elif not parameters.has("whatif"):
            self.note(self._writes(cmdlet, paths, parameters))
        return self._printed(cmdlet, paths, parameters).copy

    def _writes(self, cmdlet: str, paths: list[str], parameters: _Parameters) -> list[Write]:
        if cmdlet == "set-content":
            return [(path, CONTENT) for path in paths]
        if cmdlet == "invoke-webrequest":
            return [(path, CONTENT) for path in parameters.named("outfile")]
        if cmdlet == "new-item":
            names = parameters.named("name")
            made = [f"{folder}/{name}" for folder in paths or ["."] for name in names] or paths
            return [(path, ENTRY) for path in made if not os.path.isdir(absolute(path, self.cwd))]
        if cmdlet == "remove-item":
            is_all = parameters.has("recurse") and not parameters.named("filter", "include", "exclude")
            return [(path, TREE if is_all else ENTRY) for path in paths]
        writes = []
        if cmdlet in ("move-item", "rename-item"):
            writes += [(path, TREE) for path in paths]
        if cmdlet in ("move-item", "copy-item"):
            for target in parameters.take("destination") or ["."]:
                writes += arrivals(paths, target, self.cwd)
        return writes

    def _printed(self, cmdlet: str, paths: list[str], parameters: _Parameters) -> list[str]:
        if cmdlet == "get-item":
            return paths
        if cmdlet == "join-path":
            children = parameters.take("childpath") + [child for more in parameters.positional for child in more]
            return ["/".join([path, *children]) for path in paths]
        if cmdlet == "get-childitem":
            is_filtered = bool(parameters.take("filter", "include", "exclude")) or parameters.has("file")
            return [self._children(path, is_filtered) for path in paths or ["."]]
        return [UNKNOWN]

    def _children(self, path: str, is_filtered: bool) -> str:
        if not os.path.isdir(absolute(path, self.cwd)):
            return path
        return something_in(path) if is_filtered else f"{path}/*"
