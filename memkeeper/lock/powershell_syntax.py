"""Read a PowerShell command line into commands and words."""

from memkeeper.lock.shell_words import (
    Array,
    Bare,
    Command,
    Cursor,
    Part,
    Pipeline,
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

_WORD_ENDS = " \t\r\n;&|(){}<>,"
_COMMAND_ENDS = "\n;&|)}"


class PowerShellReader(Cursor):
    """A command's script blocks become its body, and `a, b` becomes one word with two values."""

    def pipelines(self, closer: str = "") -> "Iterator[Pipeline]":
        while True:
            self._skip_lines()
            if self.peek() == closer:
                return
            if not self.peek():
                raise Unclosed
            if not self.take(*_COMMAND_ENDS):
                yield self._pipeline()

    def _block(self, closer: str) -> list[Pipeline]:
        with self.depth:
            body = list(self.pipelines(closer))
        self.take(closer)
        return body

    def _skip_blanks(self) -> None:
        while blank := self.take(" ", "\t", "\r", "`\n", "`\r\n", "<#"):
            if blank == "<#":
                self.take_through("#>")
        if self.at("#"):
            self.take_line()

    def _skip_lines(self) -> None:
        self._skip_blanks()
        while self.take("\n"):
            self._skip_blanks()

    def _pipeline(self) -> Pipeline:
        commands = [self._command()]
        while not self.at("||") and self.take("|"):
            self._skip_lines()
            commands.append(self._command())
        return commands

    def _command(self) -> Command:
        command = Command()
        self._skip_blanks()
        if self.peek(9).lower().startswith(("foreach (", "foreach(")):
            return self._foreach(command)
        while self.peek() not in _COMMAND_ENDS:
            if self.take(">&1", "2>&1", "*>&1", "<", ","):
                pass
            elif self.take(">>", ">", "1>>", "1>", "2>>", "2>", "*>>", "*>"):
                self._skip_blanks()
                command.outputs.append(self._word())
            elif self.take("{"):
                command.body += self._block("}")
            elif len(command.words) == 1 and isinstance(command.words[0][0], Variable) and self.take("="):
                return self._assignment(command, command.words[0][0].name)
            else:
                command.words.append(self._list())
            self._skip_blanks()
        return command

    def _assignment(self, command: Command, name: str) -> Command:
        command.variable = name
        with self.depth:
            command.words = [[Substitution([self._pipeline()])]]
        return command

    def _foreach(self, command: Command) -> Command:
        self.take_through("$")
        command.block = "for"
        command.variable = self.take_name().upper()
        self._skip_blanks()
        self.take_name()  # in
        command.words = [[Substitution(self._block(")"))]]
        self.take_through("{")
        command.body = self._block("}")
        return command

    def _list(self) -> Word:
        words = [self._word()]
        self._skip_blanks()
        while self.take(","):
            self._skip_lines()
            words.append(self._word())
            self._skip_blanks()
        if len(words) == 1:
            return words[0]
        return [Array(words)]

    def _word(self) -> Word:
        if self.take("(", "@("):
            return [self._with_property(Substitution(self._block(")")))]
        here_string = self.take("@'", '@"')
        if here_string:
            self.take_through(f"\n{here_string[1]}@")
            return [Quoted(UNKNOWN)]
        word: Word = []
        while self.peek() not in _WORD_ENDS:
            word += self._parts()
            if self.at("=") and isinstance(word[0], Variable):
                break
        return word or [Quoted("")]

    def _parts(self) -> Word:
        if self.take("'"):
            return [Quoted(self.take_through("'"))]
        if self.take('"'):
            return self._double_quoted()
        if self.take("`"):
            return [Quoted(self.take_character())]
        if self.take("$"):
            return [self._with_property(self._expansion())]
        return [Bare(self.take_until(_WORD_ENDS + "'\"`$"))]

    def _with_property(self, part: Part) -> Part:
        """A file's `.FullName` is its path. Of other properties nothing is known."""
        if self.take(".") and self.take_name().lower() not in ("fullname", "path"):
            return Quoted(UNKNOWN)
        return part

    def _double_quoted(self) -> Word:
        word: Word = [Quoted(self.take_until('"`$'))]
        while not self.take('"'):
            if self.take("`"):
                word.append(Quoted(self.take_character()))
            elif self.take("$"):
                word.append(self._expansion())
            else:
                raise Unclosed
            word.append(Quoted(self.take_until('"`$')))
        return word

    def _expansion(self) -> Part:
        if self.take("("):
            return Substitution(self._block(")"))
        if self.take("{"):
            return Variable(self.take_through("}").upper().removeprefix("ENV:"))
        if self.peek(4).lower() == "env:":
            self.take_through(":")
        return Variable(self.take_name().upper())
