"""`review`."""

import sys
from collections import Counter

import click

from memkeeper.agreement.neighbours import Neighbourhood
from memkeeper.agreement.related import Related, related
from memkeeper.claims.standing import DOUBTED, FINE, UNCHECKED, WRONG, Lead, Standing
from memkeeper.claims.wording import cited, explained
from memkeeper.cli.output import progress, say, say_gaps, say_json
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core.text import count, one_line, some
from memkeeper.lint.runner import checked_config
from memkeeper.lint.scope import LintScope
from memkeeper.memory.lookup import resolve_all
from memkeeper.memory.snapshot import Snapshot

_COMMITS_SHOWN = 3  # many memories rest on the same few files, and --json has the rest
_COLOURS = {WRONG: "red", DOUBTED: "yellow", UNCHECKED: "yellow", FINE: "green"}
_NOTHING_FOUND = "nothing found against it"
_AGES = {True: " (newer)", False: " (older)", None: ""}


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the N worst.")
@json_option
@with_place
def review(place: Place, files: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Show the evidence against each memory, worst first.

    Exits 1 if any is wrong, or could not be checked.
    A FILE that is named is always listed, with the passages close to it.
    """
    snapshot = Snapshot.read(place.existing_folder())
    scope = LintScope(snapshot, place.launch, checked_config(place.folder))
    names = resolve_all(snapshot, files) if files else None
    if names:
        scope.is_asked_about = lambda file, rule: file in names
    with progress(scope, "Reviewing"):
        standings = scope.standings(names)
    listed = standings if files else [one for one in standings if one.verdict != FINE][:limit]
    # In a list of the whole folder, related passages would bury the evidence.
    closest = _related(scope, listed if files or as_json else [])
    if as_json:
        memories = [_as_json(one, scope, closest[one.file]) for one in listed]
        say_json({"folder": place.folder, **scope.completeness(), "memories": memories})
    else:
        for one in listed:
            _say_standing(one, _verdict(one, scope), closest.get(one.file, []))
        _say_tally(scope, standings, len(listed))
        say_gaps(scope.gaps)
    sys.exit(int(bool(scope.gaps) or any(one.verdict == WRONG for one in standings)))


def _related(scope: LintScope, listed: list[Standing]) -> dict[str, list[Related]]:
    if not listed:
        return {}
    neighbourhood = Neighbourhood(scope.snapshot, scope.instruction_documents.values())
    return {one.file: related(scope.snapshot.documents[one.file], neighbourhood, scope.judge) for one in listed}


def _is_kept(found: Standing, scope: LintScope) -> bool:
    kept = scope.kept.get(found.file)
    return kept is not None and not kept.unsure


def _verdict(found: Standing, scope: LintScope) -> str:
    """Git can show a memory to be wrong. Only a reader can say that it is fine."""
    if found.verdict == FINE and not _is_kept(found, scope):
        return _NOTHING_FOUND
    return found.verdict


def _as_json(found: Standing, scope: LintScope, closest: list[Related]) -> dict[str, object]:
    return {**found.as_json(), "kept": _is_kept(found, scope), "related": [one.as_json() for one in closest]}


def _say_standing(found: Standing, verdict: str, closest: list[Related]) -> None:
    say(one_line(f"{found.file}: {verdict}"), _COLOURS.get(verdict))
    for lead in found.leads:
        _say_lead(lead)
    for rework in found.reworks[:_COMMITS_SHOWN]:
        say(f"  since then  {cited(rework.commit)} changed {some(rework.files, 4)}")
    for one in closest:
        if one.is_close:
            other = f"{one.other.document.name}:{one.other.line}"
            say(f"  :{one.own.line:<4}related  {one_line(other)}{_AGES[one.is_newer]}  {one_line(one.other.text, 120)}")
    say()


def _say_lead(lead: Lead) -> None:
    mark = "wrong" if lead.is_proven else "check"
    subject = one_line(lead.verdict.claim.subject, 150) or "This memory"
    say(f"  :{lead.line:<4}{mark}  {subject}  {one_line(explained(lead.verdict))}")


def _say_tally(scope: LintScope, standings: list[Standing], shown: int) -> None:
    tally = Counter(_verdict(one, scope) for one in standings)
    parts = [f"{tally[WRONG]:,} wrong", f"{tally[DOUBTED]:,} doubtful"]
    if tally[UNCHECKED]:
        parts.append(f"{tally[UNCHECKED]:,} {UNCHECKED}")
    if tally[FINE]:
        parts.append(f"{tally[FINE]:,} read and fine")
    if tally[_NOTHING_FOUND]:
        parts.append(f"{tally[_NOTHING_FOUND]:,} with nothing found against them")
    say(f"{count(len(standings), 'memory', 'memories')} in {scope.snapshot.folder}: {', '.join(parts)}")
    hidden = len(standings) - tally[FINE] - tally[_NOTHING_FOUND] - shown
    if hidden > 0:
        say(f"{hidden:,} more to look at: leave out --limit.")
