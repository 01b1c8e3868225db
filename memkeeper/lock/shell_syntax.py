"""Read a Bash command line into commands and words."""

from memkeeper.lock.shell_words import (
    Array,
    Bare,
    Command,
    Cursor,
    Depth,
    Part,
    Pipeline,
    ProcessSubstitution,
    Quoted,
    Substitution,
    Unclosed,
    Variable,
    Word,
)
from memkeeper.lock.targets import UNKNOWN

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Iterator

_WORD_ENDS = " \t\r\n;&|()<>"
_SPECIAL = "'\"\\$`~"
_REDIRECTS = ("&>>", "&>", "<<<", "<<-", "<<", "<&", "<>", "<", ">>", ">|", ">&", ">")
_PARAMETER_OPERATORS = (":-", ":=", ":?", "##", "%%", "-", "=", "?", "#", "%")
# Every branch is taken to run, so these words change nothing.
_PASSED_OVER = ("if", "then", "elif", "else", "fi", "do", "!")
_CASE_ENDS = (";;", ";&", "esac")


class BashReader(Cursor):
    def __init__(self, text: str, depth: Depth) -> None:
        super().__init__(text, depth)
        self._awaited_heredocs: list[tuple[Command, str]] = []

    def pipelines(self, *closers: str) -> "Iterator[Pipeline]":
        """Up to one of the closers, which is left; without any, to the end."""
        self._skip_separators()
        while not self._at_closer(closers):
            if not self.peek():
                if closers:
                    raise Unclosed
                return
            if self.take(")", ";"):  # stray
                self._skip_separators()
                continue
            pipeline = self._pipeline()
            self._skip_separators()
            yield pipeline

    def _block(self, closer: str) -> list[Pipeline]:
        with self.depth:
            body = list(self.pipelines(closer))
        self.take(closer)
        return body

    def _at_closer(self, closers: tuple[str, ...]) -> bool:
        for closer in closers:
            is_operator = closer[0] in _WORD_ENDS
            if self._keyword() == closer or (is_operator and self.at(closer)):
                return True
        return False

    def _keyword(self) -> str:
        """The word that comes next, if it is short enough to be a reserved one."""
        ahead = self.peek(10)
        for length, character in enumerate(ahead):
            if character in _WORD_ENDS:
                return ahead[:length]
        return ahead

    def _skip_blanks(self) -> None:
        while self.take(" ", "\t", "\r", "\\\n", "\\\r\n"):
            pass
        if self.at("#"):
            self.take_line()

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.take("\n"):
            self._read_heredocs()
            self._skip_blanks()

    def _skip_separators(self) -> None:
        self._skip_lines()
        while not self.at(";;", ";&", "&>") and self.take(";", "&", "||"):
            self._skip_lines()

    def _read_heredocs(self) -> None:
        for command, delimiter in self._awaited_heredocs:
            lines = []
            while self.peek():
                line = self.take_line()
                self.take("\n")
                if line.strip("\t\r") == delimiter:
                    break
                lines.append(line)
            command.heredoc = "\n".join(lines)
        self._awaited_heredocs.clear()

    def _pipeline(self) -> Pipeline:
        commands = [self._command()]
        while not self.at("||") and self.take("|&", "|"):
            self._skip_lines()
            commands.append(self._command())
        return commands

    def _command(self) -> Command:
        command = Command()
        while True:
            self._skip_blanks()
            if self._redirect(command):
                continue
            if self.peek() in "\n;&|)":
                return command
            if command.block and self._keyword() in ("}", "done", "esac"):
                return command
            if self.at("("):
                self._bracket(command)
            elif command.words or not self._reserved_word(command):
                command.words.append(self._word())

    def _redirect(self, command: Command) -> bool:
        start = self.position
        while self.peek().isdigit():
            self.position += 1
        operator = "" if self.at("<(", ">(") else self.take(*_REDIRECTS)
        if not operator:
            self.position = start
            return False
        self._skip_blanks()
        start = self.position
        target = self._word()
        written = self.text[start : self.position]
        is_descriptor = operator == ">&" and (written.isdigit() or written == "-")
        if operator in ("<<", "<<-"):
            delimiter = "".join(character for character in written if character not in "'\"\\")
            self._awaited_heredocs.append((command, delimiter))
        elif operator == "<<<" or written.startswith("<("):
            command.input = target
        elif ">" in operator and not is_descriptor:
            command.outputs.append(target)
        return True

    def _bracket(self, command: Command) -> None:
        if self.at("(("):
            self._skip_brackets()
        elif command.words and self.take("()"):
            self._function(command)
        else:
            self.take("(")
            command.block = "subshell"
            command.body = self._block(")")

    def _skip_brackets(self) -> None:
        """Arithmetic and patterns, in which `>` and `|` mean something else."""
        level = 0
        while character := self.take_character():
            if character == "(":
                level += 1
            elif character == ")":
                level -= 1
            if level == 0:
                return
        raise Unclosed

    def _reserved_word(self, command: Command) -> bool:
        keyword = self._keyword()
        if keyword not in (*_PASSED_OVER, "{", "while", "until", "for", "select", "case", "[[", "function"):
            return False
        self.take(keyword)
        self._skip_blanks()
        if keyword == "{":
            command.block = "group"
            command.body = self._block("}")
        elif keyword in ("while", "until"):
            command.block = "while"
            command.body = self._block("done")
        elif keyword in ("for", "select"):
            self._for_loop(command)
        elif keyword == "case":
            self._case(command)
        elif keyword == "[[":
            self._words_through("]]")
        elif keyword == "function":
            command.words.append(self._word())
            self._skip_blanks()
            self.take("()")
            self._function(command)
        return True

    def _function(self, command: Command) -> None:
        self._skip_lines()
        command.block = "function"
        with self.depth:
            command.body = [[self._command()]]

    def _for_loop(self, command: Command) -> None:
        command.block = "for"
        if self.at("(("):
            self._skip_brackets()
        command.variable = self.take_name()
        self._skip_blanks()
        if self.take("in"):
            self._skip_blanks()
            while self.peek() not in _WORD_ENDS:
                command.words.append(self._word())
                self._skip_blanks()
        else:
            command.words.append([Variable("@")])
        command.body = self._block("done")

    def _case(self, command: Command) -> None:
        command.block = "group"
        self._words_through("in")
        self._skip_lines()
        while not self.take("esac"):
            self._words_through(")")
            with self.depth:
                command.body += self.pipelines(*_CASE_ENDS)
            self.take(";;&", ";;", ";&")
            self._skip_lines()

    def _words_through(self, closer: str) -> list[Word]:
        """Words among which no operator has its usual meaning."""
        words = []
        self._skip_lines()
        while not self._at_closer((closer,)):
            if not self.peek():
                raise Unclosed
            if self.peek() in _WORD_ENDS:
                self.take_character()
            else:
                words.append(self._word())
            self._skip_lines()
        self.take(closer)
        return words

    def _word(self, ends: str = _WORD_ENDS) -> Word:
        if ends == _WORD_ENDS and self.take("<(", ">("):
            return [ProcessSubstitution(self._block(")"))]
        word: Word = []
        while self.peek() not in ends:
            word += self._parts(ends, is_start=not word)
        return word

    def _parts(self, ends: str, is_start: bool) -> Word:
        if self.take("'"):
            return [Quoted(self.take_through("'"))]
        if self.take('"', '$"'):
            return self._double_quoted()
        if self.take("$'"):
            return [self._escaped_string()]
        if self.take("\\"):
            return [Quoted(self.take_character().strip("\n"))]
        if self.at("$", "`"):
            return [self._expansion(quoted=False)]
        if self.at("~"):
            return [self._tilde(ends, is_start)]
        text = self.take_until(ends + _SPECIAL)
        if text.endswith("=") and self.take("("):
            with self.depth:
                return [Bare(text), Array(self._words_through(")"))]
        if text[-1] in "!@*+?" and self.at("("):
            self._skip_brackets()
            return [Bare(text[:-1] + "*" + UNKNOWN)]
        return [Bare(text)]

    def _tilde(self, ends: str, is_start: bool) -> Part:
        starts_a_path = is_start or self.text[self.position - 1] == "="
        self.take("~")
        if not starts_a_path:
            return Quoted("~")
        if self.peek() in ends + "/":
            return Variable("HOME")
        return Quoted(UNKNOWN)  # another user's home

    def _escaped_string(self) -> Part:
        pieces = [self.take_until("'\\")]
        while self.take("\\"):
            pieces += [self.take_character(), self.take_until("'\\")]
        self.take_through("'")
        return Quoted("".join(pieces))

    def _double_quoted(self) -> Word:
        word: Word = [Quoted(self.take_until('"\\$`'))]
        while not self.take('"'):
            if not self.peek():
                raise Unclosed
            if self.take("\\"):
                escaped = self.take("$", "`", '"', "\\", "\n") or "\\"
                word.append(Quoted(escaped.strip("\n")))
            else:
                word.append(self._expansion(quoted=True))
            word.append(Quoted(self.take_until('"\\$`')))
        return word

    def _expansion(self, quoted: bool) -> Part:
        if self.take("`"):
            inner = BashReader(self.take_through("`"), self.depth)
            return Substitution(list(inner.pipelines()))
        self.take("$")
        if self.at("(("):
            self._skip_brackets()
            return Quoted(UNKNOWN)
        if self.take("("):
            return Substitution(self._block(")"))
        if self.take("{"):
            return self._parameter(quoted)
        name = self.take(*"0123456789@*#?$!-") or self.take_name()
        if not name:
            return Quoted("$")
        return Variable(name, quoted=quoted)

    def _parameter(self, quoted: bool) -> Part:
        name = self.take("@", "*") or self.take_name()
        self.take("[@]", "[*]")
        if self.take("}"):
            return Variable(name, quoted=quoted)
        operator = self.take(*_PARAMETER_OPERATORS) or UNKNOWN
        with self.depth:
            argument = self._word(ends="}")
        self.take_through("}")
        return Variable(name, operator, argument, quoted)
