"""The paths that a shell command names, anywhere in its text: as a word, inside a string, or in a heredoc."""

import os

from memkeeper.core.shell import Command
from memkeeper.lock.plain_read import program_and_arguments

_MOST_PATHS = 300  # past these, a command is taken to be a text that mentions many
_LONGEST_PATH = 4096
_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys("'\"`;&|()<>{},=", " "))
_ENTERS_A_FOLDER = ("cd", "pushd", "set-location", "push-location")
_REMOVES = ("rm", "remove-item")


def named_paths(commands: list[Command], cwd: str) -> list[str]:
    """Absolute, with the folder that the line starts in. Wildcards are left as they are."""
    paths = {cwd: None}
    for command in commands:
        for text in [*command.words, *command.writes, *command.reads, *command.input]:
            paths |= dict.fromkeys(_paths_in(text, cwd))
        program, arguments = program_and_arguments(command)
        if program in _ENTERS_A_FOLDER and arguments:
            cwd = absolute(arguments[-1], cwd)
        if len(paths) > _MOST_PATHS:
            break
    return list(paths)[:_MOST_PATHS]


def removed_paths(commands: list[Command], cwd: str) -> list[str]:
    """The arguments of `rm`, which name all that lies below them too."""
    paths = []
    for program, arguments in map(program_and_arguments, commands):
        if program in _ENTERS_A_FOLDER and arguments:
            cwd = absolute(arguments[-1], cwd)
        if program in _REMOVES:
            paths += [absolute(argument, cwd) for argument in arguments if argument]
    return paths[:_MOST_PATHS]


def _paths_in(text: str, cwd: str) -> list[str]:
    strings = [*text.split('"')[1::2], *text.split("'")[1::2]]
    pieces = [text, text.partition("=")[2], *strings, *text.translate(_PUNCTUATION_TO_SPACES).split()]
    paths = []
    for piece in dict.fromkeys(pieces):
        if piece and len(piece) < _LONGEST_PATH and "\0" not in piece and "\n" not in piece:
            path = absolute(piece, cwd)
            if "/" in piece or "\\" in piece or piece.endswith(".md") or os.path.lexists(path):
                paths.append(path)
    return paths


def absolute(word: str, cwd: str) -> str:
    """With `~` and the variables of our own environment filled in, and either kind of slash."""
    path = os.path.expandvars(word.replace("$env:", "$")).replace("\\", "/").replace("\0", "")
    if os.name == "nt":
        path = _from_git_bash(path)
    return os.path.normpath(os.path.join(cwd, os.path.expanduser(path)))


def _from_git_bash(path: str) -> str:
    """Git Bash writes C:\\Users as /c/Users."""
    if not path.startswith("/"):
        return path
    drive, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    if len(drive) == 1 and drive.isalpha():
        return f"{drive.upper()}:/{rest}"
    return path
