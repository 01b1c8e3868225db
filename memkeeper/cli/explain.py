"""`explain`."""

import textwrap

import click

from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import json_option
from memkeeper.lint.rules import RULES, Rule
from memkeeper.lint.runner import rules_matching

_WIDTH = 88


def complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in RULES if name.startswith(typed)]


@click.command()
@click.argument("rule", required=False, shell_complete=complete_rule)
@json_option
def explain(rule: str | None, as_json: bool) -> None:
    """Say why a rule matters and what to do, or list the rules."""
    rules = rules_matching(rule) if rule else list(RULES.values())
    if as_json:
        say_json([{"rule": one.id, "severity": one.severity, "text": "\n\n".join(one.manual)} for one in rules])
    elif rule:
        say("\n\n".join(_wrapped([f"{one.id} ({one.severity})", *one.manual]) for one in rules))
    else:
        say_table([[one.id, one.severity, _first_sentence(one)] for one in rules])


def _first_sentence(rule: Rule) -> str:
    return textwrap.shorten(rule.manual[0].split(". ")[0], 90, placeholder="…")


def _wrapped(paragraphs: list[str]) -> str:
    return "\n\n".join(textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False) for paragraph in paragraphs)
