"""`explain`."""

import textwrap

import click

from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import json_option
from memkeeper.lint.rules import RULES, Rule
from memkeeper.lint.runner import rules_matching

_PAGE = """# Rules

A **problem** is something that the memory's owner would want to mend: the hooks report it, and `lint` exits 1. A
**note** is worth a look during maintenance. A rule on [claims](claims.md) gives a note, under the same id, where the
text is a record of the past or the evidence falls short of proof.

This page is the output of `memkeeper explain --markdown`. To change it, edit the rule's docstring."""


def complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in RULES if name.startswith(typed)]


@click.command()
@click.argument("rule", required=False, shell_complete=complete_rule)
@json_option
@click.option("--markdown", is_flag=True, hidden=True, help="Print docs/rules.md.")
def explain(rule: str | None, as_json: bool, markdown: bool) -> None:
    """Say why a rule matters and what to do, or list the rules."""
    rules = rules_matching(rule) if rule else list(RULES.values())
    if as_json:
        say_json([{"rule": one.id, "severity": one.severity, "text": "\n\n".join(one.manual)} for one in rules])
    elif markdown:
        say("\n\n".join([_PAGE, *map(_section, rules)]))
    elif rule:
        say("\n\n".join(_wrapped([f"{one.id} ({one.severity})", *one.manual], 88) for one in rules))
    else:
        say_table([[one.id, one.severity, _first_sentence(one)] for one in rules])


def _section(rule: Rule) -> str:
    first, *rest = rule.manual
    return f"## {rule.id}\n\n" + _wrapped([f"**{rule.severity.title()}.** {first}", *rest], 110)


def _first_sentence(rule: Rule) -> str:
    return textwrap.shorten(rule.manual[0].split(". ")[0], 90, placeholder="…")


def _wrapped(paragraphs: list[str], width: int) -> str:
    return "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs)
