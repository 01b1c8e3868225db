"""Follow a shell command line, without running it, to the paths that it plainly writes.

What a program does inside itself is not seen, and a path that cannot be worked out counts as harmless.
"""

import os

from memkeeper.lock.shell_programs import Arguments, program_name, writes_of
from memkeeper.lock.shell_syntax import BashReader
from memkeeper.lock.shell_words import (
    Bare,
    Command,
    Depth,
    Pipeline,
    ProcessSubstitution,
    TooDeep,
    Unclosed,
    Variable,
    Word,
    as_variable,
    expand,
    expand_all,
)
from memkeeper.lock.targets import CONTENT, UNKNOWN, MemoryFolders, Write, absolute

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Self

    # The paths that a command prints. They are worked out only if something acts on them.
    Printed = Callable[[], list[str]]

# Programs that run their arguments, each with its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -p -C -D --user --group --chdir",
    "doas": "-u",
    "env": "-u -C --unset --chdir",
    "timeout": "-s -k --signal --kill-after",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "time": "-f -o",
    "npx": "-p --package",
    "exec": "-a",
    "command": "",
    "builtin": "",
    "nohup": "",
    "busybox": "",
}
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
_DECLARATIONS = ("export", "local", "declare", "typeset", "readonly")
_XARGS_VALUES = "-I -J -L -n -P -s -d -E -a --max-args --max-procs --max-chars --delimiter --arg-file"
_LONGEST_FOLLOWED_PIPELINE = 20  # each stage asks the one before it, which takes room on the stack


def unknown() -> list[str]:
    return [UNKNOWN]


class Shell:
    """What Bash and PowerShell share: a folder, variables, pipelines and blocks."""

    def __init__(self, cwd: str, folders: MemoryFolders) -> None:
        self.cwd = cwd
        self.folders = folders
        self.variables = {"HOME": [os.path.expanduser("~")]}
        self.functions: dict[str, list[Pipeline]] = {}
        self.pushed: list[str] = []
        self.writes: list[Write] = []
        self.depth = Depth()

    def read(self, line: str) -> tuple[list[Write], str]:
        """The absolute paths that a command line writes, and why a part of it was not read, if so."""
        try:
            self.run_line(line)
        except TooDeep as error:
            return self.writes, str(error)
        return self.writes, ""

    def run_line(self, line: str) -> None:
        try:
            self.run(self.parse(line))
        except Unclosed:
            return

    def parse(self, line: str) -> "Iterable[Pipeline]":
        raise NotImplementedError

    def run_simple(self, command: Command, piped: "Printed") -> "Printed":
        raise NotImplementedError

    def fork(self) -> "Self":
        """A subshell: what it changes is forgotten, and what it writes is not."""
        child = type(self)(self.cwd, self.folders)
        child.variables = dict(self.variables)
        child.functions = dict(self.functions)
        child.writes = self.writes
        child.depth = self.depth
        return child

    def variable(self, name: str) -> list[str] | None:
        if name == "PWD":
            return [self.cwd]
        if name in self.variables:
            return self.variables[name]
        if name in os.environ:
            return [os.environ[name]]
        return None

    def note(self, writes: list[Write]) -> None:
        for path, reach in writes:
            resolved = absolute(path, self.cwd)
            if resolved not in (UNKNOWN, os.devnull):
                self.writes.append((resolved, reach))

    def change_folder(self, path: str) -> None:
        self.variables["OLDPWD"] = [self.cwd]
        (self.cwd,) = as_variable([absolute(path, self.cwd)])

    def pop_folder(self) -> None:
        self.cwd = self.pushed.pop() if self.pushed else UNKNOWN

    def run(self, body: "Iterable[Pipeline]", piped: "Printed" = unknown) -> "Printed":
        """Returns what the last pipeline prints."""
        printed: Printed = unknown
        with self.depth:
            for pipeline in body:
                printed = self._run_pipeline(pipeline, piped)
        return printed

    def _run_pipeline(self, pipeline: Pipeline, piped: "Printed") -> "Printed":
        if len(pipeline) == 1:
            return self._run_command(pipeline[0], piped)
        for place, command in enumerate(pipeline):
            piped = self.fork()._run_command(command, piped)
            if place > _LONGEST_FOLLOWED_PIPELINE:
                piped = unknown
        return piped

    def _run_command(self, command: Command, piped: "Printed") -> "Printed":
        self.note([(path, CONTENT) for path in expand_all(command.outputs, self)])
        if command.input:
            piped = self._input(command.input)
        if not command.block:
            return self.run_simple(command, piped)
        if command.block == "subshell":
            return self.fork().run(command.body, piped)
        if command.block == "group":
            return self.run(command.body, piped)
        if command.block == "function":
            self.functions["".join(expand_all(command.words, self))] = command.body
        elif command.block == "for":
            for value in self._loop_values(command.words):
                self.variables[command.variable] = [value]
                self.run(command.body)
        else:
            for line in piped():
                self.run(command.body, [line].copy)
        return unknown

    def _input(self, word: Word) -> "Printed":
        if isinstance(word[0], ProcessSubstitution):
            return self.fork().run(word[0].body)
        return expand(word, self).copy

    def _loop_values(self, words: list[Word]) -> list[str]:
        values = []
        for word in words:
            expanded = expand(word, self)
            is_a_list = len(word) == 1 and isinstance(word[0], Variable) and not word[0].quoted
            values += " ".join(expanded).split() if is_a_list else expanded
        return as_variable(values)

    def run_program(self, words: list[str], piped: "Printed") -> "Printed":
        """Anything but what is built into the shell."""
        if not words:
            return unknown
        name = program_name(words[0])
        with self.depth:
            if name in _WRAPPERS:
                return self._run_wrapped(name, words[1:], piped)
            if name in _SHELLS:
                self._run_bash(words[1:])
            elif name == "xargs":
                self._run_xargs(words[1:], piped())
            elif name == "find":
                from memkeeper.lock.shell_find import run_find

                return run_find(self, words[1:])
            else:
                self.note(writes_of(name, words[1:], self.cwd))
        return self._printed_by(name, words[1:], piped)

    def _printed_by(self, name: str, words: list[str], piped: "Printed") -> "Printed":
        cwd = self.cwd

        def work_out() -> list[str]:
            from memkeeper.lock.shell_output import printed_by

            return printed_by(name, words, cwd, piped)

        return work_out

    def _run_wrapped(self, wrapper: str, words: list[str], piped: "Printed") -> "Printed":
        arguments = Arguments(words, _WRAPPERS[wrapper], options_come_first=True)
        if wrapper == "command" and arguments.has("-v -V"):
            return unknown
        inner = self.fork()
        if wrapper == "env" and arguments.has("-C --chdir"):
            inner.change_folder(arguments.value("-C --chdir"))
        program = arguments.operands
        if wrapper == "timeout":
            program = program[1:]
        for place, word in enumerate(program):
            name, equals, value = word.partition("=")
            if not (equals and name.isidentifier()):
                return inner.run_program(program[place:], piped)
            inner.variables[name] = [value]
        return unknown

    def _run_bash(self, words: list[str], standard_input: str = "") -> None:
        arguments = Arguments(words, "-o -O --rcfile", options_come_first=True)
        if arguments.has("-n"):
            return
        inner = Bash(self.cwd, self.folders)
        inner.writes = self.writes
        inner.depth = self.depth
        inner.variables.update(self.variables)
        if arguments.has("-c") and arguments.operands:
            script, *parameters = arguments.operands
            inner.variables["0"] = parameters[:1] or [UNKNOWN]
            inner.set_parameters(parameters[1:])
            inner.run_line(script)
        elif not arguments.operands:
            inner.run_line(standard_input)

    def _run_xargs(self, words: list[str], items: list[str]) -> None:
        arguments = Arguments(words, _XARGS_VALUES, options_come_first=True)
        if arguments.has("-a --arg-file"):
            items = [UNKNOWN]
        if not arguments.has("-I -J -i --replace"):
            if arguments.operands:
                self.run_program(arguments.operands + items, unknown)
            return
        mark = arguments.value("-I -J --replace") or "{}"
        for item in items:
            self.run_program([word.replace(mark, item) for word in arguments.operands], unknown)


class Bash(Shell):
    def parse(self, line: str) -> "Iterable[Pipeline]":
        return BashReader(line, self.depth).pipelines()

    def set_parameters(self, values: list[str]) -> None:
        self.variables["@"] = self.variables["*"] = values
        for number in range(1, 10):
            self.variables[str(number)] = values[number - 1 : number] or [""]

    def run_simple(self, command: Command, piped: "Printed") -> "Printed":
        assignments = _leading_assignments(command.words)
        rest = command.words[len(assignments) :]
        if not rest:
            self._assign(assignments)
            return unknown
        if _bare_text(rest[0]) in _DECLARATIONS:
            self._assign([word for word in rest if _is_assignment(word)])
            return unknown
        words = expand_all(rest, self)
        if not words or self._run_builtin(words[0], words[1:], piped):
            return unknown
        shell = self
        if assignments:  # they hold for this command alone
            shell = self.fork()
            shell._assign(assignments)
        if command.heredoc and program_name(words[0]) in _SHELLS:
            shell._run_bash(words[1:], command.heredoc)
            return unknown
        return shell.run_program(words, piped)

    def _assign(self, assignments: list[Word]) -> None:
        for word in assignments:
            name = _bare_text(word).partition("=")[0]
            values = [text.partition("=")[2] for text in expand(word, self)]
            if name.endswith("+"):
                self.variables[name[:-1]] = [UNKNOWN]
            else:
                self.variables[name] = as_variable(values)

    def _run_builtin(self, name: str, words: list[str], piped: "Printed") -> bool:
        if name in self.functions:
            inner = self.fork()
            body = inner.functions.pop(name)  # so that one which calls itself comes to an end
            inner.set_parameters(words)
            inner.run(body, piped)
            self.cwd = inner.cwd
        elif name in ("builtin", "command") and words[:1] == ["cd"]:
            self._change_folder_by("cd", words[1:])
        elif name in ("cd", "pushd"):
            self._change_folder_by(name, words)
        elif name == "popd":
            self.pop_folder()
        elif name == "eval":
            self.run_line(" ".join(words))
        elif name == "read":
            names = Arguments(words, "-d -p -n -N -t -u -a").operands or ["REPLY"]
            self.variables.update(dict.fromkeys(names, unknown()))
            if len(names) == 1:
                self.variables[names[0]] = piped()[:1]
        elif name in ("mapfile", "readarray"):
            names = Arguments(words, "-d -n -O -s -u").operands or ["MAPFILE"]
            self.variables[names[0]] = as_variable(piped())
        elif name == "unset":
            self.variables.update(dict.fromkeys(words, unknown()))
        else:
            return False
        return True

    def _change_folder_by(self, name: str, words: list[str]) -> None:
        if name == "pushd":
            self.pushed.append(self.cwd)
        if words == ["-"]:
            choices = self.variables.get("OLDPWD", [])
        else:
            choices = Arguments(words).operands or self.variables["HOME"]
        self.change_folder(choices[0] if choices else UNKNOWN)


def _bare_text(word: Word) -> str:
    """The unquoted text that a word starts with."""
    if word and isinstance(word[0], Bare):
        return word[0].text
    return ""


def _is_assignment(word: Word) -> bool:
    name, equals, _ = _bare_text(word).partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _leading_assignments(words: list[Word]) -> list[Word]:
    for place, word in enumerate(words):
        if not _is_assignment(word):
            return words[:place]
    return words
