"""`review`."""

import sys

import click

from memkeeper.claims.standing import DOUBTED, FINE, UNCHECKED, WRONG, Lead, Standing
from memkeeper.claims.wording import cited, explained
from memkeeper.cli.output import progress, say, say_gaps, say_json
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core.text import count, one_line, some
from memkeeper.lint.runner import checked_config
from memkeeper.lint.scope import LintScope
from memkeeper.memory.lookup import snapshot_of

_COLOURS = {WRONG: "red", DOUBTED: "yellow", UNCHECKED: "yellow", FINE: "green"}


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the N worst.")
@json_option
@with_place
def review(place: Place, files: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Show the evidence against each memory, worst first.

    Exits 1 if any is wrong, or could not be checked. A FILE that is named is listed even when it is fine.
    """
    snapshot, names = snapshot_of(place.existing_folder(), files)
    scope = LintScope(snapshot, place.launch, checked_config(place.folder))
    with progress(scope, "Reviewing"):
        standings = scope.standings(names)
    listed = standings if files else [one for one in standings if one.verdict != FINE][:limit]
    if as_json:
        say_json({"folder": place.folder, **scope.completeness(), "memories": [one.as_json() for one in listed]})
    else:
        for one in listed:
            _say_standing(one)
        _say_tally(place, standings, len(listed))
        say_gaps(scope.gaps)
    sys.exit(int(bool(scope.gaps) or any(one.verdict == WRONG for one in standings)))


def _say_standing(found: Standing) -> None:
    say(one_line(f"{found.file}: {found.verdict}"), _COLOURS[found.verdict])
    for lead in found.leads:
        _say_lead(lead)
    for rework in found.reworks:
        say(f"  since then  {cited(rework.commit)} changed {some(rework.files, 4)}")
    say()


def _say_lead(lead: Lead) -> None:
    mark = "wrong" if lead.is_proven else "check"
    subject = one_line(lead.verdict.claim.subject, 150) or "This memory"
    say(f"  :{lead.line:<4}{mark}  {subject}  {one_line(explained(lead.verdict))}")


def _say_tally(place: Place, standings: list[Standing], shown: int) -> None:
    tally = {verdict: sum(one.verdict == verdict for one in standings) for verdict in _COLOURS}
    parts = ", ".join(f"{number:,} {verdict}" for verdict, number in tally.items() if number or verdict != UNCHECKED)
    say(f"{count(len(standings), 'memory', 'memories')} in {place.folder}: {parts}")
    hidden = len(standings) - tally[FINE] - shown
    if hidden > 0:
        say(f"{hidden:,} more to look at: leave out --limit.")
