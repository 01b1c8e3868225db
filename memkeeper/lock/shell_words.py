"""What a command line is made of, and how a word becomes arguments. Nothing is run.

These are plain classes because dataclasses and typing take too long to import for the guard.
"""

import itertools

from memkeeper.lock.targets import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memkeeper.lock.shell import Shell

_DEEPEST = 40
_MOST_ARGUMENTS = 500
_MOST_CHARACTERS = 1_000_000
_LONGEST_PATH = 4096


class Unclosed(Exception):
    """The text ends inside a quote or a bracket. The shell will not run that part either."""


class TooDeep(Exception):
    def __str__(self) -> str:
        return f"the command is nested more than {_DEEPEST} deep"


class Depth:
    """A context that counts how often it is inside itself."""

    def __init__(self) -> None:
        self._level = 0

    def __enter__(self) -> None:
        self._level += 1
        if self._level > _DEEPEST:
            raise TooDeep

    def __exit__(self, *_: object) -> None:
        self._level -= 1


class Part:
    """A piece of a word."""

    def values(self, shell: "Shell") -> list[str]:
        """A part with several values makes several arguments of its word."""
        raise NotImplementedError


Word = list[Part]


class Command:
    """A program with its arguments, or a block of commands."""

    def __init__(self) -> None:
        self.words: list[Word] = []  # of a `for` loop, its list; of a function, its name
        self.outputs: list[Word] = []
        self.input: Word = []  # a here-string or a process substitution
        self.heredoc = ""
        self.block = ""  # "group", "subshell", "for", "while" or "function"
        self.variable = ""  # of a `for` loop
        self.body: list[list[Command]] = []


Pipeline = list[Command]


class Quoted(Part):
    def __init__(self, text: str) -> None:
        self.text = text

    def values(self, shell: "Shell") -> list[str]:
        return [self.text]


class Bare(Part):
    """Unquoted text, in which `{a,b}` stands for each of the two."""

    def __init__(self, text: str) -> None:
        self.text = text

    def values(self, shell: "Shell") -> list[str]:
        before, _, rest = self.text.partition("{")
        choices, closing, after = rest.partition("}")
        if not closing or "," not in choices or len(self.text) > _LONGEST_PATH:
            return [self.text]
        return [before + choice + after for choice in choices.split(",")]


class Variable(Part):
    def __init__(self, name: str, operator: str = "", argument: Word | None = None, quoted: bool = True) -> None:
        self.name = name
        self.operator = operator
        self.argument = argument or []
        self.quoted = quoted

    def values(self, shell: "Shell") -> list[str]:
        known = shell.variable(self.name)
        if self.operator in (":-", "-", ":=", "=") and known in (None, [""]):
            return expand(self.argument, shell)
        if known is None:
            return [UNKNOWN]
        if self.operator in ("", ":-", "-", ":=", "=", ":?", "?"):
            return known
        if self.operator in ("#", "##", "%", "%%"):
            pattern = "".join(expand(self.argument, shell))
            return [_trimmed(value, self.operator, pattern) for value in known]
        return [UNKNOWN]


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """`#` takes the shortest match from the start and `##` the longest. `%` and `%%` take it from the end."""
    from fnmatch import fnmatchcase

    cuts = list(range(len(value) + 1))
    if operator in ("##", "%"):
        cuts.reverse()
    for cut in cuts:
        if operator.startswith("#") and fnmatchcase(value[:cut], pattern):
            return value[cut:]
        if operator.startswith("%") and fnmatchcase(value[cut:], pattern):
            return value[:cut]
    return value


class Substitution(Part):
    """`$(...)`, which stands for what its commands print."""

    def __init__(self, body: list[Pipeline]) -> None:
        self.body = body

    def values(self, shell: "Shell") -> list[str]:
        return shell.fork().run(self.body)()


class ProcessSubstitution(Substitution):
    """`<(...)`, which stands for a pipe."""

    def values(self, shell: "Shell") -> list[str]:
        shell.fork().run(self.body)
        return [UNKNOWN]


class Array(Part):
    def __init__(self, words: list[Word]) -> None:
        self.words = words

    def values(self, shell: "Shell") -> list[str]:
        return expand_all(self.words, shell)


def expand(word: Word, shell: "Shell") -> list[str]:
    choices = [part.values(shell) for part in word]
    longest = sum(max(map(len, values), default=0) for values in choices)
    if longest > _MOST_CHARACTERS:
        return [UNKNOWN]
    room = min(_MOST_ARGUMENTS, _MOST_CHARACTERS // (longest + len(word) + 1) + 1)
    return ["".join(pieces) for pieces in itertools.islice(itertools.product(*choices), room)]


def expand_all(words: list[Word], shell: "Shell") -> list[str]:
    return [argument for word in words for argument in expand(word, shell)]


def as_variable(values: list[str]) -> list[str]:
    """Forget what is too long for a path. A few `a=$a$a` would otherwise fill the machine's memory."""
    return [value if len(value) <= _LONGEST_PATH else UNKNOWN for value in values[:_MOST_ARGUMENTS]]


class Cursor:
    """A place in a command line. It only moves forward, so reading takes time in step with the length."""

    def __init__(self, text: str, depth: Depth) -> None:
        self.text = text
        self.position = 0
        self.depth = depth

    def peek(self, length: int = 1) -> str:
        """Empty at the end."""
        return self.text[self.position : self.position + length]

    def at(self, *texts: str) -> bool:
        return self.text.startswith(texts, self.position)

    def take(self, *texts: str) -> str:
        """Move past the first of the texts that comes next, and return it."""
        for text in texts:
            if self.text.startswith(text, self.position):
                self.position += len(text)
                return text
        return ""

    def take_character(self) -> str:
        character = self.peek()
        self.position += len(character)
        return character

    def take_until(self, stops: str) -> str:
        """Up to any of the characters, or the end."""
        start = end = self.position
        while end < len(self.text) and self.text[end] not in stops:
            end += 1
        self.position = end
        return self.text[start:end]

    def take_through(self, closer: str) -> str:
        """Move past the closer, and return what came before it."""
        start = self.position
        end = self.text.find(closer, start)
        if end < 0:
            raise Unclosed
        self.position = end + len(closer)
        return self.text[start:end]

    def take_line(self) -> str:
        """Up to the line break, which is left."""
        start = self.position
        end = self.text.find("\n", start)
        self.position = len(self.text) if end < 0 else end
        return self.text[start : self.position]

    def take_name(self) -> str:
        start = self.position
        while self.peek().isalnum() or self.at("_"):
            self.position += 1
        return self.text[start : self.position]
