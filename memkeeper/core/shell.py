"""Split a Bash or PowerShell command line into its simple commands. Nothing is expanded, and nothing is run.

This imports nothing, since a hook uses it before every shell command. Any text can be split, in linear time.
"""

MAX_COMMAND = 100_000  # characters of a command line that a hook splits
SUBSTITUTION = "$()"  # stands in a word for a command inside it, which is listed as a command of its own

_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "!", "{", "}")
_REDIRECTS = ("&>>", "<<<", "<<-", "&>", ">>", ">|", ">&", "<<", "<&", "<>", ">", "<")  # longest first
_NOT_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty", "$null", "nul")


class Word(str):
    """A word without its quotes and escapes."""

    is_quoted = False  # in whole or in part


class Command:
    """One program with its arguments. The string after `bash -c` is one word like any other."""

    def __init__(self) -> None:
        self.words: list[Word] = []  # without leading keywords such as `if` and `do`, and without redirects
        self.reads: list[str] = []  # the files after `<`
        self.writes: list[str] = []  # the files after `>` and its like
        self.redirects: list[str] = []  # as they are written, such as `2>/dev/null`. No heredocs
        self.input: list[str] = []  # the bodies of its heredocs and here-strings


def simple_commands(line: str, is_powershell: bool = False) -> list[Command]:
    """In the order in which they end, so that a substitution comes before the command that holds it."""
    return _Splitter(line, is_powershell).split()


class _Level:
    """What has been read so far of one command, in the line itself or inside a substitution."""

    def __init__(self, closer: str = "") -> None:
        self.closer = closer
        self.open_brackets = 0
        self.command = Command()
        self.pieces: list[str] = []  # of the word
        self.is_quoted = False
        self.in_double_quotes = False
        self.redirect = ""  # the operator that the word belongs to
        self.written_redirect = ""  # with its stream's number, and the space after it


class _Splitter:
    def __init__(self, line: str, is_powershell: bool) -> None:
        self.line = line.replace("\r\n", "\n")
        self.is_powershell = is_powershell
        self.place = 0
        self.level = _Level()
        self.outer_levels: list[_Level] = []
        self.awaited_heredocs: list[tuple[Command, str]] = []
        self.commands: list[Command] = []

    def split(self) -> list[Command]:
        while self.place < len(self.line):
            self._read_next()
        while self.outer_levels:
            self._leave_substitution()
        self._end_command()
        return self.commands

    def _take(self, *texts: str) -> str:
        """Step over the first of these that comes next, and return it."""
        for text in texts:
            if self.line.startswith(text, self.place):
                self.place += len(text)
                return text
        return ""

    def _take_character(self) -> str:
        self.place += 1
        return self.line[self.place - 1 : self.place]

    def _take_until(self, closer: str) -> str:
        """Step past the closer, or to the end if there is none, and return what came before it."""
        start = self.place
        end = self.line.find(closer, start)
        if end < 0:
            end = len(self.line)
        self.place = end + len(closer)
        return self.line[start:end]

    def _read_next(self) -> None:
        level = self.level
        if self.line[self.place].isalnum():
            level.pieces.append(self._take_character())
        elif self._take("`" if self.is_powershell else "\\"):
            self._read_escaped()
        elif self._take("$(("):
            level.pieces.append("$((" + self._take_until("))") + "))")
        elif self._take("$("):
            self._enter_substitution(")")
        elif self._take("`"):
            self._read_backtick()
        elif self._take('"'):
            level.in_double_quotes = not level.in_double_quotes
            self._add_quoted("")
        elif level.in_double_quotes or not self._read_unquoted_syntax():
            level.pieces.append(self._take_character())

    def _read_unquoted_syntax(self) -> bool:
        return self._read_literal() or self._read_comment() or self._read_redirect() or self._read_separator()

    def _read_escaped(self) -> None:
        character = self._take_character()
        keeps_backslash = self.level.in_double_quotes and not self.is_powershell and character not in '$`"\\'
        if character != "\n":
            self.level.pieces.append("\\" + character if keeps_backslash else character)

    def _read_backtick(self) -> None:
        if self.level.closer == "`":
            self._leave_substitution()
        else:
            self._enter_substitution("`")

    def _read_literal(self) -> bool:
        if self._take("'"):
            self._add_quoted(self._take_until("'"))
        elif self._take("${"):
            self.level.pieces.append("${" + self._take_until("}") + "}")
        elif self.is_powershell and (opener := self._take("@'\n", '@"\n')):
            self._add_quoted(self._take_until(f"\n{opener[1]}@"))
        elif not self.is_powershell and self._take("$'"):
            self._add_quoted("")
            while (character := self._take_character()) not in ("'", ""):
                self._add_quoted(self._take_character() if character == "\\" else character)
        else:
            return False
        return True

    def _read_comment(self) -> bool:
        if self.level.pieces:
            return False
        if self.is_powershell and self._take("<#"):
            self._take_until("#>")
        elif self._take("#"):
            self._take_until("\n")
            self._end_line()
        else:
            return False
        return True

    def _read_redirect(self) -> bool:
        if self._take("<(", ">("):
            self._enter_substitution(")")
            return True
        operator = self._take(*_REDIRECTS)
        if not operator:
            return False
        is_stream_number = "".join(self.level.pieces).isdigit() and not self.level.is_quoted
        stream = ""
        if is_stream_number:
            stream = "".join(self.level.pieces)
            self.level.pieces = []
        self._end_word()
        self.level.redirect = operator
        self.level.written_redirect = stream + operator + self._take(" ")
        return True

    def _read_separator(self) -> bool:
        if self._take(" ", "\t"):
            self._end_word()
        elif self._take("\n"):
            self._end_line()
        elif self._take(";", "&", "|") or (self.is_powershell and self._take("{", "}")):
            self._end_command()
        elif self._take("("):
            self._end_command()
            self.level.open_brackets += 1
        elif self._take(")"):
            self._close_bracket()
        else:
            return False
        return True

    def _close_bracket(self) -> None:
        if self.level.closer == ")" and not self.level.open_brackets:
            self._leave_substitution()
        else:
            self._end_command()
            self.level.open_brackets = max(0, self.level.open_brackets - 1)

    def _enter_substitution(self, closer: str) -> None:
        self.level.pieces.append(SUBSTITUTION)
        self.outer_levels.append(self.level)
        self.level = _Level(closer)

    def _leave_substitution(self) -> None:
        self._end_command()
        self.level = self.outer_levels.pop()

    def _add_quoted(self, text: str) -> None:
        self.level.pieces.append(text)
        self.level.is_quoted = True

    def _end_word(self) -> None:
        level = self.level
        if not level.pieces:
            return
        word = Word("".join(level.pieces))
        word.is_quoted = level.is_quoted
        if level.redirect:
            self._add_redirect(level.redirect, word)
        elif level.command.words or word.is_quoted or word not in _KEYWORDS:
            level.command.words.append(word)
        level.pieces = []
        level.is_quoted = False
        level.redirect = ""

    def _add_redirect(self, operator: str, target: str) -> None:
        command = self.level.command
        is_stream = operator.endswith("&") and (target.isdigit() or target == "-")
        if not operator.startswith("<<"):
            command.redirects.append(self.level.written_redirect + target)
        if operator == "<<<":
            command.input.append(target)
        elif operator.startswith("<<"):
            self.awaited_heredocs.append((command, target))
        elif not is_stream and target.lower() not in _NOT_FILES:
            files = command.writes if ">" in operator else command.reads
            files.append(target)

    def _end_command(self) -> None:
        self._end_word()
        command = self.level.command
        if command.words or command.writes or command.reads:
            self.commands.append(command)
        self.level.command = Command()

    def _end_line(self) -> None:
        self._end_command()
        for command, delimiter in self.awaited_heredocs:
            body = []
            while self.place < len(self.line) and (text := self._take_until("\n")).lstrip("\t") != delimiter:
                body.append(text)
            command.input.append("\n".join(body))
        self.awaited_heredocs = []
