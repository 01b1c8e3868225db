"""`lint` and `explain`."""

import os
import sys
import textwrap
from collections import Counter
from itertools import groupby

import click

from memkeeper.cli import describe
from memkeeper.cli.output import say, say_finding, say_json, say_table
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.errors import MemkeeperError
from memkeeper.lint import reports
from memkeeper.lint.check import FULL_GIT_SECONDS, Check
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import PROBLEM, RULES, Rule
from memkeeper.lint.runner import checked_config, rules_matching, run
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repo.identity import known_memory_dirs
from memkeeper.text import count

NOTES_SHOWN = 5


def _complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in RULES if name.startswith(typed)]


def _chosen(patterns: tuple[str, ...]) -> list[Rule]:
    return [rule for text in patterns for pattern in text.split(",") for rule in rules_matching(pattern.strip())]


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path())
@click.option("--days", type=click.IntRange(0), help="The age at which a memory is old.  [default: 60]")
@json_option
@click.option("--quiet", is_flag=True, help="Print one line if there are problems, and exit 0.")
@click.option("--github", is_flag=True, help="Print GitHub Actions annotations.")
@click.option("--select", multiple=True, metavar="RULE", shell_complete=_complete_rule, help="Only these rules.")
@click.option("--ignore", multiple=True, metavar="RULE", shell_complete=_complete_rule, help="Not these rules.")
@click.option("--all-projects", is_flag=True, help="Check every memory folder on this machine.")
@with_place
def lint(
    place: Place,
    days: int | None,
    as_json: bool,
    quiet: bool,
    github: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    all_projects: bool,
) -> None:
    """Check the memory folder against itself and the project."""
    selected, ignored = _chosen(select), _chosen(ignore)
    rules = [rule for rule in RULES.values() if (rule in selected or not select) and rule not in ignored]
    folders = known_memory_dirs() if all_projects else {folder_to_check(place): place.launch}
    results, status = [], 0
    for folder, launch in folders.items():
        try:
            config = checked_config(folder)
            check = Check(Snapshot.read(folder), launch, config if days is None else config._replace(days=days))
            findings = run(check, rules)
        except (MemkeeperError, OSError) as error:
            if not all_projects:
                raise
            say(f"{folder}: {describe(error)}", "red", aside=True)
            status = 2
            continue
        status = max(status, any(finding.severity == PROBLEM for finding in findings))
        if quiet:
            _say_one_line(folder, findings)
        elif as_json:
            results.append(reports.as_json(check, findings))
        elif github:
            click.echo("".join(reports.annotation(check, finding) + "\n" for finding in findings), nl=False)
        else:
            say_report(check, findings, every_note=bool(select))
    if as_json and not quiet:
        say_json(results if all_projects else results[0])
    elif not folders:
        say("There are no memory folders on this machine yet.", aside=True)
    sys.exit(0 if quiet else int(status))


def folder_to_check(place: Place) -> str:
    """A folder that is not there is an error, unless the lint can say where the memory went."""
    if not os.path.lexists(place.folder):
        check = Check(Snapshot.read(place.folder), place.launch, checked_config(place.folder))
        if run(check, [RULES["folder-stranded"]]):
            return place.folder
    return place.existing_folder()


def _say_one_line(folder: str, findings: list[Finding]) -> None:
    if tally := Counter(finding.rule for finding in findings if finding.severity == PROBLEM):
        kinds = ", ".join(f"{rule}={number}" for rule, number in tally.items())
        say(f"MEMORY LINT: {kinds} in {folder} - run memkeeper lint for detail")


def say_report(check: Check, findings: list[Finding], every_note: bool = False) -> None:
    for rule, group in groupby(findings, lambda finding: finding.rule):
        alike = list(group)
        shown = alike if every_note or alike[0].severity == PROBLEM else alike[:NOTES_SHOWN]
        for finding in shown:
            say_finding(finding)
        if len(shown) < len(alike):
            say(f"... and {len(alike) - len(shown):,} more: memkeeper lint --select {rule}")
    problems = sum(finding.severity == PROBLEM for finding in findings)
    tally = f"{count(problems, 'problem')} and {count(len(findings) - problems, 'note')}" if findings else "Clean"
    memories = count(len(check.snapshot.memories), "memory", "memories")
    say(f"{tally}: {memories} in {check.snapshot.folder}", "red" if problems else "green")
    if not check.launch:
        say("Its project is not known, so nothing was checked against one.")
    if check.out_of_time:
        say(f"Git took more than {FULL_GIT_SECONDS} seconds, so some paths, scripts or symbols were left unchecked.")


@click.command()
@click.argument("rule", required=False, shell_complete=_complete_rule)
@json_option
@click.option("--markdown", is_flag=True, hidden=True, help="Print docs/rules.md.")
def explain(rule: str | None, as_json: bool, markdown: bool) -> None:
    """Say why a rule matters and what to do, or list the rules."""
    rules = rules_matching(rule) if rule else list(RULES.values())
    if as_json:
        say_json([{"rule": r.id, "severity": r.severity, "text": "\n\n".join(r.manual)} for r in rules])
    elif markdown:
        say(
            _PAGE
            + "\n\n".join(
                f"## {r.id}\n\n" + _wrapped([f"**{r.severity.title()}.** {r.manual[0]}", *r.manual[1:]]) for r in rules
            )
        )
    elif rule:
        say("\n\n".join(_wrapped([f"{r.id} ({r.severity})", *r.manual], 88) for r in rules))
    else:
        say_table(
            [[r.id, r.severity, textwrap.shorten(r.manual[0].split(". ")[0], 90, placeholder="…")] for r in rules]
        )


def _wrapped(paragraphs: list[str], width: int = 110) -> str:
    return "\n\n".join(textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs)


_PAGE = """# Rules

A **problem** means that Claude loses something or is misled now: the session-start hook reports it, and `lint`
exits 1. A **note** is worth a look during maintenance, and never reaches the hook.

This page is the output of `memkeeper explain --markdown`. To change it, edit the rule's docstring.

"""
