"""`review`."""

import sys

import click

from memkeeper.claims.wording import cited, explained
from memkeeper.cli.output import progress, say, say_gaps, say_json
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core.text import count, one_line, some
from memkeeper.lint.check import Check
from memkeeper.lint.review import DOUBTED, FINE, WRONG, Review
from memkeeper.lint.runner import checked_config
from memkeeper.memory.lookup import snapshot_of

_COLOURS = {WRONG: "red", DOUBTED: "yellow", FINE: "green"}


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the N worst.")
@json_option
@with_place
def review(place: Place, files: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Show the evidence against each memory, worst first.

    Exits 1 if any is wrong. A FILE that is named is listed even when it is fine.
    """
    snapshot, names = snapshot_of(place.existing_folder(), files)
    check = Check(snapshot, place.launch, checked_config(place.folder))
    with progress(check, "Reviewing"):
        reviews = check.reviews(names)
    listed = reviews if files else [one for one in reviews if one.verdict != FINE][:limit]
    if as_json:
        say_json({"folder": place.folder, **check.completeness(), "memories": [one.as_json() for one in listed]})
    else:
        for one in listed:
            _say_review(one)
        _say_tally(place, reviews, len(listed))
        say_gaps(check.gaps)
    sys.exit(int(any(one.verdict == WRONG for one in reviews)))


def _say_review(found: Review) -> None:
    say(one_line(f"{found.file}: {found.verdict}"), _COLOURS[found.verdict])
    for lead in found.leads:
        mark = "wrong" if lead.is_proven else "check"
        say(
            f"  :{lead.line:<4}{mark}  {one_line(lead.verdict.claim.subject, 150)}  {one_line(explained(lead.verdict))}"
        )
    for rework in found.reworks:
        say(f"  since then  {cited(rework.commit)} changed {some(rework.files, 4)}")
    say()


def _say_tally(place: Place, reviews: list[Review], shown: int) -> None:
    tally = {verdict: sum(one.verdict == verdict for one in reviews) for verdict in _COLOURS}
    parts = ", ".join(f"{number:,} {verdict}" for verdict, number in tally.items())
    say(f"{count(len(reviews), 'memory', 'memories')} in {place.folder}: {parts}")
    hidden = tally[WRONG] + tally[DOUBTED] - shown
    if hidden > 0:
        say(f"{hidden:,} more to look at: leave out --limit.")
