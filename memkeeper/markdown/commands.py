"""Tell whether a name stands in a command that was typed without backticks. Its shape tells, and not its words."""

import re

from memkeeper.core.lazy_regex import lazy_regex

_SET_APART = lazy_regex(r"""(`+).+?\1|"[^"]*"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)""")
_LINE_MARKERS = lazy_regex(r"(?:[\s>]|(?:[^\w\s$]|#+|\d+[.)]|\[[ xX]\])\s)*")
_CLAUSE_BREAK = lazy_regex(
    r"""(?<=[\w)*])[.!?](?:\s|$)|:[*_]*(?:\s|$)|\s-\s|\*\*|(?<!\w)'|'(?!\w)|["“”()\[\]—–→\t]"""
    r"|[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]"  # Chinese, Japanese and Korean, which have no capitals
)
_SHELL_SYNTAX = lazy_regex(r"(?<!\S)(?:--?[A-Za-z]|[A-Z_]+=|(?:--|&&|\|\|?|\d?>>?|<|\$|\\)(?!\S))")
_PROGRAM = lazy_regex(r"\s*(?:[a-z./~]|[A-Z][a-z]+-[A-Z])")  # git, ./run, Get-Content
_ARGUMENTS_TO_THE_END = lazy_regex(r"""(?: +[\w./=:@"'-]+)+(?<![.:])\s*""", re.ASCII)
_REACH = 1000  # characters of its line, on each side of a name


def has_shell_syntax(text: str, start: int, end: int) -> bool:
    """Whether the name's clause holds a flag, a prompt, an operator or a variable, or continues the line above."""
    before, after = _clause_around(text, start, end)
    is_continued = text[max(0, start - _REACH) : start].rstrip().endswith("\\")
    return is_continued or bool(_SHELL_SYNTAX.search(f"{before}X{after}"))


def may_be_command(text: str, start: int, end: int) -> bool:
    """A sentence opens with a capital and a program's name does not. In doubt it is a command, and so is left alone."""
    if has_shell_syntax(text, start, end):
        return True
    before, after = _clause_around(text, start, end)
    if before.strip():
        return bool(_PROGRAM.match(before))
    _, rest_of_line = _line_around(text, start, end)
    return bool(after.strip() and _ARGUMENTS_TO_THE_END.fullmatch(rest_of_line))


def _clause_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before and after the name. A quotation or a code span beside it counts as one word."""
    before, after = (_SET_APART.sub("X", side) for side in _line_around(text, start, end))
    is_table_row = before.lstrip("> ").startswith("|")
    if is_table_row:
        before, after = before.rpartition("|")[2], after.partition("|")[0]
    markers = _LINE_MARKERS.match(before)
    assert markers
    return _CLAUSE_BREAK.split(before[markers.end() :])[-1], _CLAUSE_BREAK.split("X" + after)[0][1:]


def _line_around(text: str, start: int, end: int) -> tuple[str, str]:
    """Without the quotation marks that hold the name alone."""
    before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    after = text[end : end + _REACH].partition("\n")[0]
    if before[-1:] == after[:1] and before[-1:] in ("'", '"'):
        return before[:-1], after[1:]
    return before, after
