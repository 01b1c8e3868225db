"""What a shell may still do in a folder that another has locked: read it, or run memkeeper, which obeys the lock."""

from memkeeper.core.shell import Command

_READERS = """
    cat head tail less more nl tac wc ls tree stat file du find grep egrep fgrep rg diff cmp comm jq
    sort uniq cut tr sed column md5sum sha256sum shasum basename dirname realpath readlink
    cd pushd popd pwd echo printf date sleep test [ [[ true false for read
    get-content gc type get-childitem gci dir get-item select-string sls test-path join-path
    select-object sort-object measure-object format-table format-list out-string
    set-location push-location pop-location write-output write-host
    memkeeper
"""
# The options with which one of those writes after all. A single letter also counts among others, as in `sed -ni`.
_WRITING_LETTERS = {"sed": "i", "sort": "o", "tree": "o"}
_WRITING_OPTIONS = {
    "sed": ("--in-place",),
    "sort": ("--output",),
    "find": ("-delete", "-exec", "-ok", "-fprint", "-fls"),
}


def is_plain_read(commands: list[Command]) -> bool:
    return all(map(_only_reads, commands))


def program_and_arguments(command: Command) -> tuple[str, list[str]]:
    """The program's bare name in lower case. It is empty for a command that only sets variables."""
    for place, word in enumerate(command.words):
        variable, is_set, _ = word.partition("=")
        if not (is_set and variable.isidentifier()):
            name = word.replace("\\", "/").rpartition("/")[2].lower()
            return name.removesuffix(".exe").removesuffix(".cmd"), list(command.words[place + 1 :])
    return "", []


def _only_reads(command: Command) -> bool:
    program, arguments = program_and_arguments(command)
    if command.writes:
        return False
    if program.startswith("python"):
        return runs_memkeeper(command)
    if program == "uniq":  # it writes to its second file
        return sum(not argument.startswith("-") for argument in arguments) < 2
    if any(_is_writing_option(program, argument) for argument in arguments):
        return False
    return not program or program in _READERS.split()


def runs_memkeeper(command: Command) -> bool:
    program, arguments = program_and_arguments(command)
    if not program.startswith("python"):
        return program == "memkeeper"
    operands = [argument for argument in arguments if not argument.startswith("-")]
    return "-m" in arguments and operands[:1] == ["memkeeper"]


def _is_writing_option(program: str, argument: str) -> bool:
    if argument.startswith(_WRITING_OPTIONS.get(program, ())):
        return True
    is_short_option = argument.startswith("-") and not argument.startswith("--")
    return is_short_option and program in _WRITING_LETTERS and _WRITING_LETTERS[program] in argument
