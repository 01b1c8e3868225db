"""Write lines for cmd.exe in which a path or a value stays text."""

import os
import re

_CHCP = r'"%SystemRoot%\System32\chcp.com"'  # a bare name is looked for in the current folder first
_PLAIN_WORD = re.compile(r"[A-Za-z0-9_.-]+")

READ_AS_UTF8 = f"{_CHCP} 65001 >nul"


def script(lines: list[str]) -> str:
    # Where delayed expansion has been switched on for the whole machine, ! is special too.
    every_line = ["setlocal DisableDelayedExpansion", *lines]
    return "".join(f"@{line}\r\n" for line in every_line)


def command_line(arguments: list[str]) -> str:
    return " ".join(quoted(argument) for argument in arguments)


def quoted(argument: str) -> str:
    """Inside quotes, & | < > ^ and brackets mean nothing to cmd."""
    if _PLAIN_WORD.fullmatch(argument):
        return argument
    return f'"{_escaped(argument)}"'


def assignment(name: str, value: str) -> str:
    return f'set "{name}={_escaped(value)}"'


def read_as_utf8(line: str) -> list[str]:
    """cmd reads a script in the console's code page. Change that for one line, and leave the console as it was."""
    if line.isascii():
        return [line]
    return [
        f"""for /f "tokens=2 delims=:." %%p in ('{_CHCP}') do @set "MEMKEEPER_CODE_PAGE=%%p\"""",
        READ_AS_UTF8,
        line,
        f"{_CHCP} %MEMKEEPER_CODE_PAGE% >nul",
    ]


def _escaped(text: str) -> str:
    # No path or address can hold a quotation mark, but PATH may have them around a folder.
    text = text.replace('"', "").replace("%", "%%")
    # The person's name is the usual source of letters outside ASCII, and a variable needs no code page.
    home = os.environ.get("USERPROFILE", "").replace("%", "%%")
    if home.isascii():
        return text
    return text.replace(home + "\\", "%USERPROFILE%\\")
