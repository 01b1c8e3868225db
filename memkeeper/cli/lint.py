"""`lint`."""

import os
import sys
from collections import Counter
from fnmatch import fnmatchcase

import click

from memkeeper.cli.changing import change
from memkeeper.cli.explain import complete_rule
from memkeeper.cli.failures import describe
from memkeeper.cli.findings import say_report
from memkeeper.cli.output import progress, say, say_json
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import same_file
from memkeeper.lint import reports
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES, Rule
from memkeeper.lint.runner import checked_config, chosen_rules, every_finding, run
from memkeeper.lint.scope import LintScope
from memkeeper.memory.lookup import resolve
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.project.identity import known_memory_dirs
from memkeeper.repair.dismiss import dismiss


@click.command()
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path())
@click.option("--days", type=click.IntRange(0), help="Also list the memories that are older than this.")
@json_option
@click.option("--quiet", is_flag=True, help="Print one line if there are problems, and exit 0.")
@click.option("--github", is_flag=True, help="Print GitHub Actions annotations.")
@click.option("--select", multiple=True, metavar="RULE", shell_complete=complete_rule, help="Only these rules.")
@click.option("--ignore", multiple=True, metavar="RULE", shell_complete=complete_rule, help="Not these rules.")
@click.option("--file", "files", multiple=True, metavar="NAME", help="Only findings in this file. Wildcards work.")
@click.option("--add-ignore", is_flag=True, help="Dismiss the problems, or all that --select finds, in the config.")
@dry_run_option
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
    files: tuple[str, ...],
    add_ignore: bool,
    dry_run: bool,
    all_projects: bool,
) -> None:
    """Check the memory folder against itself and the project."""
    rules = chosen_rules(select, ignore, also=["old"] if days is not None else [])
    if add_ignore and (all_projects or as_json or quiet or github):
        raise click.UsageError("--add-ignore takes one folder, and prints only what it adds.")
    if add_ignore:
        _add_ignore(place, rules, files, days, bool(select), dry_run)
        return
    folders = known_memory_dirs() if all_projects else {folder_to_check(place): place.launch}
    results = []
    status = 0
    for folder, launch in folders.items():
        try:
            scope = _scope(Snapshot.read(folder), launch, days)
            with progress(scope, "Checking"):
                findings = _in_files(scope, run(scope, rules), rules, files, must_exist=not all_projects)
        except (MemkeeperError, OSError) as error:
            if not all_projects:
                raise
            say(f"{folder}: {describe(error)}", "red", aside=True)
            status = 2
            continue
        if scope.gaps or any(finding.is_problem for finding in findings):
            status = max(status, 1)
        if quiet:
            _say_one_line(scope, findings)
        elif as_json:
            results.append(reports.as_json(scope, findings))
        elif github:
            click.echo(reports.annotations(scope, findings), nl=False)
        else:
            say_report(scope, findings, every_note=bool(select or files))
    if as_json and not quiet:
        say_json(results if all_projects else results[0])
    elif not folders:
        say("There are no memory folders on this machine yet.", aside=True)
    sys.exit(0 if quiet else status)


def _scope(snapshot: Snapshot, launch: str | None, days: int | None) -> LintScope:
    config = checked_config(snapshot.folder)
    if days is not None:
        config = config._replace(days=days)
    return LintScope(snapshot, launch, config)


def _in_files(
    scope: LintScope, findings: list[Finding], rules: list[Rule], patterns: tuple[str, ...], must_exist: bool
) -> list[Finding]:
    """The findings in the files that were named, if any were. Only those files' and rules' gaps count from here on."""
    files = {*scope.snapshot.documents, *scope.snapshot.others, *scope.instruction_documents}
    files.update(finding.file for finding in findings)
    if patterns:
        files = _named(scope, files, patterns, must_exist)
    ids = {"", *(rule.id for rule in rules)}
    if "path-moved" in ids:  # an unchecked path may have moved as well as gone
        ids.add("path-missing")
    scope.is_asked_about = lambda file, rule: file in files and rule in ids
    return [finding for finding in findings if finding.file in files]


def _named(scope: LintScope, files: set[str], patterns: tuple[str, ...], must_exist: bool) -> set[str]:
    wanted: set[str] = set()
    for pattern in patterns:
        named = [file for file in files if _names(scope, pattern, file)]
        if not named and must_exist and not os.path.isfile(pattern):
            named = [resolve(scope.snapshot, pattern)]  # a slip is an error, and must not pass for a clean result
        wanted.update(named)
    return wanted


def _names(scope: LintScope, pattern: str, file: str) -> bool:
    name = scope.short_name(file)
    if pattern.removeprefix("./") in (name, name.removesuffix(".md")) or fnmatchcase(name, pattern):
        return True
    return same_file(pattern, os.path.join(scope.snapshot.folder, file))


def _add_ignore(
    place: Place, rules: list[Rule], files: tuple[str, ...], days: int | None, is_selected: bool, dry_run: bool
) -> None:
    def build(plan: Plan) -> None:
        scope = _scope(plan.snapshot, place.launch, days)
        findings = _in_files(scope, every_finding(scope, rules), rules, files, must_exist=True)
        dismiss(plan, scope, findings, is_selected)

    change(place, "lint --add-ignore", build, dry_run)


def folder_to_check(place: Place) -> str:
    """A folder that is not there is an error, unless the lint can say where the memory went."""
    if not os.path.lexists(place.folder):
        scope = LintScope(Snapshot.read(place.folder), place.launch, checked_config(place.folder))
        if run(scope, [RULES["folder-stranded"]]):
            return place.folder
    return place.existing_folder()


def _say_one_line(scope: LintScope, findings: list[Finding]) -> None:
    tally = Counter(finding.rule for finding in findings if finding.is_problem)
    if scope.gaps:
        tally["incomplete"] = len(scope.gaps)
    if tally:
        kinds = ", ".join(f"{rule}={number}" for rule, number in tally.items())
        say(f"MEMORY LINT: {kinds} in {scope.snapshot.folder} - run memkeeper lint for detail")
