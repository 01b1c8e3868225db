"""`prune`."""

import os
import sys

import click

from memkeeper.cli.changing import change, scope_of
from memkeeper.cli.output import progress, say, say_gaps, say_json
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.core.text import count, one_line
from memkeeper.lint.runner import run
from memkeeper.lint.scope import LintScope
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import INDEX, Snapshot, read_document
from memkeeper.project.project import Project
from memkeeper.repair.keep import keep
from memkeeper.repair.merge import merge
from memkeeper.repair.prune import Proposal, proposals, rewrite
from memkeeper.repair.retire import retire
from memkeeper.repair.supersede import supersede

_PREVIEW_LINES = 8


@click.command()
@json_option
@dry_run_option
@with_place
def prune(place: Place, as_json: bool, dry_run: bool) -> None:
    """Propose edits, merges and retirements, with the evidence.

    At a terminal, it walks through them.
    """
    scope = scope_of(place, Snapshot.read(place.existing_folder()))
    with progress(scope, "Reviewing"):
        found = proposals(scope, run(scope))
    if as_json:
        say_json([proposal._asdict() for proposal in found])
        return
    say_gaps(scope.gaps)
    if not found:
        say("Nothing to propose.")
    elif sys.stdin.isatty() and sys.stdout.isatty():
        _walk(place, scope, found, dry_run)
    else:
        for proposal in found:
            say(one_line(f"{proposal}: {'; '.join(proposal.evidence)}", 600))
        say(f"{count(len(found), 'proposal')}. Nothing was changed: run this at a terminal to go through them.")


def _walk(place: Place, scope: LintScope, found: list[Proposal], dry_run: bool) -> None:
    standing = found
    for number, planned in enumerate(found, 1):
        proposal = next((one for one in standing if str(one) == str(planned)), None)
        if not proposal:
            continue
        say(one_line(f"[{number}/{len(found)}] {proposal}"), "cyan")
        for line in proposal.evidence:
            say(f"  {one_line(line, 200)}", "yellow")
        _show(proposal, scope.snapshot.documents)
        answer = _ask(_choices(proposal))
        if answer == "quit":
            return
        if answer != "skip":
            _act(place, scope.project, proposal, answer, dry_run)
            # An answer may settle later proposals, or move the lines that they show.
            scope = scope_of(place, Snapshot.read(place.folder))
            standing = proposals(scope, run(scope))
        say()


def _show(proposal: Proposal, documents: dict[str, Document]) -> None:
    if proposal.action == "edit" and proposal.lines:
        for number in proposal.lines[:_PREVIEW_LINES]:
            say(f"  {number:>4} | {one_line(documents[proposal.file].quote_line(number), 300)}")
        return
    for name in filter(None, (proposal.file, proposal.into)):
        for line in [f"{name}:", *documents[name].quote_body().strip().split("\n")[:_PREVIEW_LINES]]:
            say(f"  | {one_line(line, 200)}")


def _choices(proposal: Proposal) -> list[str]:
    """What is proposed comes first."""
    others = ["edit", "keep"] if proposal.file == INDEX else ["edit", "retire", "keep"]
    return list(dict.fromkeys([proposal.action, *others, "unsure", "skip", "quit"]))


def _edit(place: Place, name: str, dry_run: bool) -> None:
    before = read_document(name, os.path.join(place.folder, name))
    try:
        edited = click.edit(before.text.encode(), extension=".md")
    except click.ClickException as error:
        say(one_line(f"{error.message}. It was left as it is; $VISUAL or $EDITOR names the editor."), "yellow")
        return
    if not edited or not edited.strip() or edited == before.text.encode():
        say("It was left as it is.")
        return
    change(place, f"edit {name}", lambda plan: rewrite(plan, before, edited), dry_run)


def _ask(choices: list[str]) -> str:
    question = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices)
    while True:
        typed = click.prompt(question, default="skip").strip().lower()
        if matching := [choice for choice in choices if typed and choice.startswith(typed)]:
            return matching[0]


def _act(place: Place, project: Project | None, proposal: Proposal, answer: str, dry_run: bool) -> None:
    names, evidence, summary = [proposal.file], "; ".join(proposal.evidence), f"{answer} {proposal.file}"
    if answer == "edit":
        _edit(place, proposal.file, dry_run)
    elif answer == "merge":
        change(place, str(proposal), lambda plan: merge(plan, proposal.into, names, None, project), dry_run)
    elif answer == "retire" and proposal.into:
        change(place, summary, lambda plan: supersede(plan, names, evidence, proposal.into, project), dry_run)
    elif answer == "retire":
        change(place, summary, lambda plan: retire(plan, names, evidence), dry_run)
    elif answer in ("keep", "unsure"):
        why = click.prompt("Why unsure", default=one_line(evidence)) if answer == "unsure" else None
        change(place, summary, lambda plan: keep(plan, scope_of(place, plan.snapshot), names, why), dry_run)
