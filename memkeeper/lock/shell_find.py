"""What `find` does to memory. Its tests are tried on the memory files, since it often starts far above them."""

import os
import time

from memkeeper.lock.targets import CONTENT, ENTRY, UNKNOWN, absolute, something_in

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Iterator

    from memkeeper.lock.shell import Printed, Shell

_BEFORE_THE_PATHS = ("-H", "-L", "-P", "-E", "-O1", "-O2", "-O3")
_RUNNERS = ("-exec", "-execdir", "-ok", "-okdir")
_FILE_PRINTERS = ("-fprint", "-fprint0", "-fprintf", "-fls")
_ALWAYS_TRUE = ("-print", "-print0", "-delete", "-depth", "-xdev", "-mount", "-follow", "-true", "-ls")
_SECONDS = {"-mtime": 86400, "-mmin": 60}
_ENOUGH_MATCHES = 20  # in one folder: more would change neither a denial nor a lease


class _Undecided(Exception):
    """The expression has a test that is not followed here."""


def run_find(shell: "Shell", words: list[str]) -> "Printed":
    starts, expression = _split(words)
    tests, programs = _take_out_programs(expression)
    cwd = shell.cwd

    def found() -> list[str]:
        return [path for start in starts for path in _found_under(start, tests, cwd, shell)]

    for place, word in enumerate(tests[:-1]):
        if word in _FILE_PRINTERS:
            shell.note([(tests[place + 1], CONTENT)])
    if "-delete" in tests:
        shell.note([(path, ENTRY) for path in found()])
    for runner, *program in programs:
        for path in found():
            _run_on(path, shell, program, in_its_folder=runner.endswith("dir"))
    if programs or "-printf" in tests:
        return [UNKNOWN].copy
    return found


def _run_on(path: str, shell: "Shell", program: list[str], in_its_folder: bool) -> None:
    inner = shell.fork()
    if in_its_folder:
        inner.change_folder(os.path.dirname(path) or ".")
        path = f"./{os.path.basename(path)}"
    inner.run_program([word.replace("{}", path) for word in program], [UNKNOWN].copy)


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """The paths to start from, and the expression."""
    starts: list[str] = []
    for place, word in enumerate(words):
        if word in _BEFORE_THE_PATHS:
            continue
        if word.startswith(("-", "(", "!")):
            return starts or ["."], words[place:]
        starts.append(word)
    return starts or ["."], []


def _take_out_programs(expression: list[str]) -> tuple[list[str], list[list[str]]]:
    """The expression with a bare `-exec` for each program that it runs, and those programs."""
    tests = []
    programs = []
    unread = iter(expression)
    for word in unread:
        if word not in _RUNNERS:
            tests.append(word)
            continue
        tests.append("-exec")
        programs.append([word])
        for argument in unread:
            if argument in (";", "+"):
                break
            programs[-1].append(argument)
    return tests, programs


def _found_under(start: str, tests: list[str], cwd: str, shell: "Shell") -> list[str]:
    """The memory files that match, and a stand-in for whatever else may."""
    root = absolute(start, cwd)
    if root == UNKNOWN:
        return [UNKNOWN]
    roots = shell.folders.matches(root)
    if roots != [root]:
        return [path for match in roots for path in _found_under(match, tests, cwd, shell) if "*" not in match]
    if os.path.isfile(root) or "*" in root:
        return [start]
    real = os.path.realpath(root)
    is_in_memory = bool(shell.folders.around(root))
    matches = []
    for folder in [real] if is_in_memory else shell.folders.below(real):
        try:
            matches += _matches(folder, real, start, tests)
        except (_Undecided, OSError):
            break
    if is_in_memory and matches:
        return matches
    return [something_in(start), *matches]


def _matches(folder: str, root: str, start: str, tests: list[str]) -> list[str]:
    """What the expression acts on in one memory folder at or below `root`, spelt as `find` would print it."""
    matches = []
    for path, depth, acts in _visit(root, start.rstrip("/"), 0, folder, tests):
        if acts and depth >= _number_after("-mindepth", tests, 0):
            matches.append(path)
        if len(matches) >= _ENOUGH_MATCHES:
            break
    return matches


def _visit(real: str, spelt: str, depth: int, folder: str, tests: list[str]) -> "Iterator[tuple[str, int, bool]]":
    trial = _Trial(real, spelt, tests)
    is_in_folder = len(real) >= len(folder)
    if is_in_folder or trial.acts:
        yield spelt, depth, trial.acts
    if trial.prunes or depth >= _number_after("-maxdepth", tests, depth + 1):
        return
    if not is_in_folder:
        names = [os.path.relpath(folder, real).split(os.sep)[0]]
    elif os.path.isdir(real) and not os.path.islink(real):
        names = [name for name in sorted(os.listdir(real)) if name != ".lock"]
        if not names and real == folder:
            names = ["MEMORY.md"]  # the lock's holder may be about to write it
    else:
        names = []
    for name in names:
        yield from _visit(os.path.join(real, name), f"{spelt}/{name}", depth + 1, folder, tests)


def _number_after(option: str, tests: list[str], default: int) -> int:
    if option not in tests[:-1]:
        return default
    return _number(tests[tests.index(option) + 1])


def _number(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise _Undecided
    return int(text)


class _Trial:
    """The expression, tried on one file."""

    def __init__(self, real: str, spelt: str, tests: list[str]) -> None:
        if tests.count("(") + tests.count("!") + tests.count("-not") > 100:
            raise _Undecided
        self._real = real
        self._spelt = spelt
        self._unread = tests[::-1]
        self.prunes = False
        self.acts = False
        # A `-print` beside another action does not show what that one acts on.
        self._actions = ("-delete", "-exec") if {"-delete", "-exec"} & set(tests) else ("-print", "-print0")
        holds = self._any_of(is_reached=True)
        if not set(self._actions) & set(tests):
            self.acts = holds

    def _next(self) -> str:
        if not self._unread:
            raise _Undecided
        return self._unread.pop()

    def _take(self, *words: str) -> bool:
        if self._unread and self._unread[-1] in words:
            self._unread.pop()
            return True
        return False

    def _any_of(self, is_reached: bool) -> bool:
        holds = self._all_of(is_reached)
        while self._take("-o", "-or"):
            holds = self._all_of(is_reached and not holds) or holds
        return holds

    def _all_of(self, is_reached: bool) -> bool:
        holds = True
        while self._unread and self._unread[-1] not in ("-o", "-or", ")"):
            self._take("-a", "-and")
            holds = self._one(is_reached and holds) and holds
        return holds

    def _one(self, is_reached: bool) -> bool:
        word = self._next()
        if word in ("!", "-not"):
            return not self._one(is_reached)
        if word == "(":
            holds = self._any_of(is_reached)
            self._take(")")
            return holds
        if is_reached and word in self._actions:
            self.acts = True
        if is_reached and word == "-prune":
            self.prunes = True
        if word in (*_ALWAYS_TRUE, "-exec", "-prune"):
            return True
        if word == "-empty":
            return self._is_empty()
        return self._test(word, self._next())

    def _test(self, test: str, value: str) -> bool:
        from fnmatch import fnmatchcase

        if test in ("-maxdepth", "-mindepth"):
            return True
        if test in ("-name", "-iname", "-path", "-ipath", "-wholename"):
            subject = os.path.basename(self._spelt) if test in ("-name", "-iname") else self._spelt
            if test.startswith("-i"):
                return fnmatchcase(subject.lower(), value.lower())
            return fnmatchcase(subject, value)
        if test == "-type":
            return self._kind() in value.split(",")
        if test in _SECONDS:
            age = int(time.time() - os.lstat(self._real).st_mtime) // _SECONDS[test]
            return _compares(age, value)
        raise _Undecided

    def _kind(self) -> str:
        if os.path.islink(self._real):
            return "l"
        return "d" if os.path.isdir(self._real) else "f"

    def _is_empty(self) -> bool:
        if self._kind() == "d":
            return not os.listdir(self._real)
        return os.lstat(self._real).st_size == 0


def _compares(amount: int, bound: str) -> bool:
    number = _number(bound.lstrip("+-"))
    if bound.startswith("+"):
        return amount > number
    if bound.startswith("-"):
        return amount < number
    return amount == number
