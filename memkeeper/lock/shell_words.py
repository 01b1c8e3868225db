"""Split a Bash or PowerShell command line into simple commands. Nothing is run."""

import os
import re

_WORD = {
    "bash": r"""(?:'[^']*+'|"(?:\\.|[^"\\])*+"|\\.|\$(?!\()|[^\s;&|()<>`'"\\$])++""",
    "powershell": r"""(?:'[^']*+'|"[^"]*+"|`.|\$\{[^}]*+\}|[^\s;&|(){}<>,'"`])++""",
}
# Comments, line continuations, and tests in which `>` compares.
_SKIPPED = r"#[^\n]*|\\\r?\n|\[\[ [^\n]{0,300}? \]\]|\(\([^()\n]{0,300}\)\)"
_REDIRECT = r"[\d&*]?(?:>>?[|&]?|<<[<-]?|<&?)"


class Command:
    def __init__(self, piped_from: "Command | None" = None) -> None:
        self.words: list[str] = []  # still quoted
        self.outputs: list[str] = []
        self.piped_from = piped_from
        self.pipeline_start: Command = piped_from.pipeline_start if piped_from else self
        self.ended_by = ""


def split(line: str, dialect: str) -> list[Command]:
    token = re.compile(rf"(?s){_SKIPPED}|({_REDIRECT})|({_WORD[dialect]})|(\|\|?|[;&()\n`{{}}])")
    commands, heredocs, redirect, position = [Command()], [], "", 0
    while match := token.search(line, position):
        position, word, operator = match.end(), match[2], match[3]
        if word and redirect.endswith(("<<", "<<-")) and redirect != "<<<":
            heredocs.append(word.strip("'\"\\"))
        elif word and ">" in redirect and not (redirect.endswith("&") and (word.isdigit() or word == "-")):
            commands[-1].outputs.append(word)
        elif word and not redirect:
            commands[-1].words.append(word)
        elif operator:
            commands[-1].ended_by = operator
            commands.append(Command(commands[-1] if operator == "|" else None))
            while operator == "\n" and heredocs:
                position = _after_heredoc(line, position, heredocs.pop(0))
        redirect = match[1] or ""
    return commands


def _after_heredoc(line: str, position: int, delimiter: str) -> int:
    end = re.compile(rf"(?m)^\t*{re.escape(delimiter)}\r?$").search(line, position)
    return end.end() if end else len(line)


def expand(word: str, variables: dict[str, str], dialect: str) -> str:
    """Remove quotes and fill in `~` and variables. An unknown variable stays as written."""
    if word[0] == "~" or (dialect == "powershell" and word.lstrip("'\"")[:1] == "~"):
        word = word.replace("~", "${HOME}", 1) if dialect == "bash" else "${HOME}" + word.replace("~", "", 1)
    if not any(mark in word for mark in "'\"\\$`"):
        return word
    escape = r"\\" if dialect == "bash" else "`"
    variable = r"\$(?:env:)?(\w+)|\$\{(?:env:)?(\w+)(?::-([^}]*))?\}"

    def fill(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        default = expand(match[3], variables, dialect) if match[3] else match[0]
        return variables.get(name) or os.environ.get(name) or default

    def piece(match: re.Match[str]) -> str:
        text = match[0]
        if text[0] == "'":
            return text[1:-1]
        return match[1] or re.sub(variable, fill, text.strip('"'))

    return re.sub(rf"""'[^']*'|"[^"]*"|{escape}(.)|[^'"{escape}]+""", piece, word)
