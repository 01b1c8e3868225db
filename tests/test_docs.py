"""Every command that a skill, a doc or a message quotes exists, with those flags."""

import re

import click

from memkeeper.cli import cli

from support.world import CHECKOUT

SOURCES = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("memkeeper/**/*.md")]
SOURCES += CHECKOUT.glob("memkeeper/**/*.py")
QUOTED = (
    r"`memkeeper (?P<span>[^`]+)`"
    r"|(?:Bash|PowerShell)\(memkeeper (?P<permission>[^)]+)\)"
    r"|(?m:^(?:\$ )?memkeeper (?P<line>[a-z][^#\n]*))"
)


def unknown_parts(line):
    command, context = cli, click.Context(cli)
    words = re.findall(r"'[^']*'|\"[^\"]*\"|[^\s\[\]|]+", line)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        if not (command := command.get_command(context, name := words.pop(0))):
            return [name]
    flags = {flag for parameter in command.get_params(context) for flag in parameter.opts}
    return [word for word in words if re.fullmatch(r"--?[a-z-]+", word) and word not in flags]


def quoted_commands(text):
    """In backticks, in a tool's permission, or at the start of a line in a code block."""
    commands = []
    for match in re.finditer(QUOTED, text):
        in_code_block = text.count("```", 0, match.start()) % 2 == 1
        if match.lastgroup != "line" or in_code_block:
            commands.append(match[match.lastgroup])
    return commands


def quoted_in_the_project():
    """Each distinct command, with a file that quotes it."""
    found = {}
    for path in sorted(SOURCES):
        for line in quoted_commands(path.read_text(encoding="utf-8")):
            found.setdefault(line, path.relative_to(CHECKOUT).as_posix())
    return found


def test_quoted_commands_exist():
    quoted = quoted_in_the_project()
    wrong = [f"{file}: memkeeper {line}" for line, file in quoted.items() if unknown_parts(line)]
    assert wrong == []
    # Finding nothing wrong means something only if the search sees the commands at all.
    first_words = {line.split()[0] for line in quoted}
    assert first_words >= set(cli.list_commands(click.Context(cli)))


def test_each_way_of_quoting_is_found_and_prose_is_not():
    text = (
        "Run `memkeeper lint --json`.\n"
        "allowed-tools: Bash(memkeeper fix), PowerShell(memkeeper log *)\n"
        "memkeeper keeps memory true.\n"
        "```sh\n$ memkeeper undo 3\nmemkeeper prune# a remark\n```\n"
    )
    assert quoted_commands(text) == ["lint --json", "fix", "log *", "undo 3", "prune"]


def test_an_unknown_command_or_flag_is_noticed():
    assert unknown_parts("lock acquire --force") == ["--force"]
    assert unknown_parts("kg remove x") == ["remove"]


def test_every_command_is_in_the_reference():
    reference, context = (CHECKOUT / "docs/commands.md").read_text(encoding="utf-8"), click.Context(cli)
    for name in cli.list_commands(context):
        for sub in getattr(cli.get_command(context, name), "commands", [""]):
            assert f"memkeeper {name} {sub}".strip() in reference
