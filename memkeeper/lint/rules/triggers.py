"""Rules on the triggers of memories and of the files under `.claude/rules/`."""

import os
from collections.abc import Iterator

from memkeeper.core.paths import is_inside
from memkeeper.lint.findings import Finding, at
from memkeeper.lint.scope import LintScope
from memkeeper.triggers.checking import Trial, named
from memkeeper.triggers.rules import Rule
from memkeeper.triggers.syntax import Declaration
from memkeeper.triggers.tally import OVERRIDDEN, STOPPED, TIMED_OUT, Tally

_FEWEST_STOPS = 5
_NEARLY_ALWAYS = 0.8
_FEWEST_TIME_OUTS = 3  # one enormous call can use up the time of a sound trigger


def _declared(scope: LintScope) -> list[tuple[Rule, Declaration]]:
    return [(rule, rule.declaration) for rule in scope.rules if rule.declaration]


def _of_this_project(scope: LintScope) -> list[tuple[Rule, Declaration]]:
    """The user's own rule files are for every project, so one project's files and commits say little of them."""
    root = scope.project.root if scope.project else ""
    return [
        (rule, declaration)
        for rule, declaration in _declared(scope)
        if not os.path.isabs(rule.document.name) or is_inside(rule.document.name, root)
    ]


def trigger_broken(scope: LintScope) -> Iterator[Finding]:
    """A trigger cannot be read, fails one of its own examples, or keeps running out of time. The rule may not hold.

    Example: `run: 'git push --force'` with `example: git push -f`.

    Remedy: correct the trigger. The other triggers of the file stay armed.
    """
    trial = Trial(scope.project)
    tally = Tally(scope.snapshot.folder)
    for rule, declaration in _declared(scope):
        for fault in trial.breakages(declaration):
            yield at(rule.document, declaration.offset, fault, fault)
        for trigger in rule.triggers:
            if tally.of(rule.name, trigger)[TIMED_OUT] >= _FEWEST_TIME_OUTS:
                fault = f"{named(trigger)} keeps running out of time, and is then skipped"
                yield at(rule.document, declaration.offset, str(trigger), fault, "simplify its regex")


def trigger_broad(scope: LintScope) -> Iterator[Finding]:
    """A trigger fires on any text, or would have stopped most of the project's last 20 commits.

    Example: `edit: 'src/**'` with no `adds`.

    Remedy: match the breach itself, with `adds` or `unless`. If no text shows it, use a `prompt` trigger.
    """
    trial = Trial(scope.project)
    for rule, declaration in _declared(scope):
        for trigger in declaration.triggers:
            for fault in trial.excesses(declaration._replace(triggers=[trigger])):
                yield at(rule.document, declaration.offset, str(trigger), fault)


def trigger_overridden(scope: LintScope) -> Iterator[Finding]:
    """A trigger has stopped five calls or more, and Claude went on with at least four in five of them.

    Example: a rule against force-pushes whose trigger is `run: 'git push'`.

    Remedy: narrow the trigger, which starts its counts again, or retire a rule that no longer holds.
    """
    tally = Tally(scope.snapshot.folder)
    for rule, declaration in _declared(scope):
        for trigger in rule.triggers:
            counts = tally.of(rule.name, trigger)
            stops, overrides = counts[STOPPED], counts[OVERRIDDEN]
            if stops >= _FEWEST_STOPS and overrides >= stops * _NEARLY_ALWAYS:
                fault = f"{named(trigger)} was overridden {overrides} of {stops} times"
                yield at(rule.document, declaration.offset, str(trigger), fault, "narrow it, or retire the rule")


def trigger_glob_unmatched(scope: LintScope) -> Iterator[Finding]:
    """The globs of an `edit` trigger match no file that git lists.

    Example: `edit: 'src/api/**'`, after src/api became services/api.

    Remedy: correct the glob. A rule against making such a file is right as it is, and the note can be dismissed.
    """
    trial = Trial(scope.project)
    for rule, declaration in _of_this_project(scope):
        for fault in trial.idle_globs(declaration):
            yield at(rule.document, declaration.offset, fault, fault)
