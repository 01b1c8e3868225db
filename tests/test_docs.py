"""Every command that a skill, a doc or a message quotes exists, with those flags."""

import re

import click
import pytest

from memkeeper.cli import cli

from support.world import CHECKOUT

SOURCES = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("memkeeper/**/*.md")]
SOURCES += CHECKOUT.glob("memkeeper/**/*.py")
QUOTED = r"`memkeeper ([^`]+)`|Bash\(memkeeper ([^)]+)\)|(?m:^(?:\$ )?memkeeper ([a-z][^#\n]*))"


def unknown_parts(line):
    command, context = cli, click.Context(cli)
    words = re.findall(r"'[^']*'|\"[^\"]*\"|[^\s\[\]|]+", line)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        if not (command := command.get_command(context, name := words.pop(0))):
            return [name]
    flags = {flag for parameter in command.get_params(context) for flag in parameter.opts}
    return [word for word in words if re.fullmatch(r"--?[a-z-]+", word) and word not in flags]


@pytest.mark.parametrize("path", sorted(SOURCES), ids=lambda path: str(path.relative_to(CHECKOUT)))
def test_quoted_commands_exist(path):
    text = path.read_text(encoding="utf-8")
    lines = ["".join(groups) for groups in re.findall(QUOTED, text)]
    in_prose = [
        line for line in lines if f"\nmemkeeper {line}" in text and text.partition(line)[0].count("```") % 2 == 0
    ]
    assert {line: unknown_parts(line) for line in lines if line not in in_prose and unknown_parts(line)} == {}


def test_that_check_can_fail():
    assert unknown_parts("lock acquire --force") == ["--force"] and unknown_parts("kg remove x") == ["remove"]


def test_every_command_is_in_the_reference():
    reference, context = (CHECKOUT / "docs/commands.md").read_text(encoding="utf-8"), click.Context(cli)
    for name in cli.list_commands(context):
        for sub in getattr(cli.get_command(context, name), "commands", [""]):
            assert f"memkeeper {name} {sub}".strip() in reference
