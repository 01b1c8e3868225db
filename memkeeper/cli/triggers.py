"""`triggers`."""

import click

from memkeeper.cli.lint import folder_to_check
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core.config import load_config
from memkeeper.core.text import count, one_line
from memkeeper.memory.snapshot import Snapshot
from memkeeper.triggers.request import SYNTAX
from memkeeper.triggers.rules import Rule, rules_of
from memkeeper.triggers.tally import OVERRIDDEN, STOPPED, Tally


@click.command()
@click.option("--syntax", is_flag=True, help="Show how to write a trigger.")
@json_option
@with_place
def triggers(place: Place, syntax: bool, as_json: bool) -> None:
    """List the saved rules, and how often each stopped a call."""
    if syntax:
        say(f"Triggers go under `metadata:` in a rule's frontmatter:\n{SYNTAX}")
        return
    snapshot = Snapshot.read(folder_to_check(place))
    rules = rules_of(snapshot, place.launch)
    for name, cause in snapshot.faults.items():
        say(one_line(f"Not read, so any rule in it is not armed: {name}: {cause}"), "red", aside=True)
    tally = Tally(place.folder)
    is_on = "triggers" not in load_config(place.folder).silenced
    if as_json:
        say_json({"enabled": is_on, "rules": [_as_json(rule, tally) for rule in rules]})
        return
    if not is_on:
        say("Triggers are switched off, by `hooks.triggers` in the config.", "yellow")
    if not rules:
        say("No rules are saved yet. Tell Claude one, and ask it to remember.")
    _say_armed(rules, tally)
    _say_mistakes(rules)
    _say_names("With no moment (triggers: [])", [rule for rule in rules if rule.has_no_moment])
    unarmed = [rule for rule in rules if not rule.declaration]
    _say_names("With no triggers yet", unarmed)
    if unarmed:
        say(f"\nTo arm {count(len(unarmed), 'rule')}, run /memory-maintain in Claude Code.")


def _as_json(rule: Rule, tally: Tally) -> dict[str, object]:
    listed = [
        {
            "kind": trigger.kind,
            "trigger": str(trigger),
            "then": trigger.then,
            "stopped": tally.of(rule.name, trigger)[STOPPED],
            "overridden": tally.of(rule.name, trigger)[OVERRIDDEN],
        }
        for trigger in rule.triggers
    ]
    return {
        "file": rule.document.name,
        "triggers": listed if rule.declaration else None,
        "mistakes": rule.declaration.mistakes if rule.declaration else [],
    }


def _say_armed(rules: list[Rule], tally: Tally) -> None:
    rows = []
    for rule in rules:
        for place, trigger in enumerate(rule.triggers):
            counts = tally.of(rule.name, trigger)
            name = "" if place else rule.document.name
            rows.append([name, f"{counts[STOPPED]:,}", f"{counts[OVERRIDDEN]:,}", str(trigger)])
    if rows:
        say_table([["Rule", "Stopped", "Overridden", "Trigger"], *rows], right=(1, 2))


def _say_mistakes(rules: list[Rule]) -> None:
    for rule in rules:
        for mistake in rule.declaration.mistakes if rule.declaration else []:
            say(one_line(f"{rule.document.name}: {mistake}"), "red")


def _say_names(heading: str, rules: list[Rule]) -> None:
    if rules:
        say(f"\n{heading}:")
    for rule in rules:
        say(f"  {one_line(rule.document.name)}")
