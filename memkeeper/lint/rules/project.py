"""Rules that hold memories, indexes and instruction files against the project. `claims` does the judging."""

from collections.abc import Iterator

from memkeeper.claims.verdicts import Verdict
from memkeeper.claims.wording import explained
from memkeeper.lint.findings import NOTE, Finding, Fix, at
from memkeeper.lint.scope import LintScope
from memkeeper.memory.document import Document


def _findings(scope: LintScope, rule: str, advice: str) -> Iterator[Finding]:
    for document, verdict in scope.verdicts_by_rule.get(rule, []):
        claim = verdict.claim
        fix = _fix(scope, document, verdict)
        finding = at(document, claim.start, claim.subject, f"{claim.subject} {explained(verdict)}", advice, fix)
        if not verdict.is_problem:
            finding = finding._replace(severity=NOTE, advice="check it")
        elif fix and rule == "path-moved":
            flag = " --instructions" if finding.is_in_instructions else ""
            finding = finding._replace(advice=f"run `{fix.command}{flag}`")
        yield finding._replace(verdict=verdict)


def _fix(scope: LintScope, document: Document, verdict: Verdict) -> Fix | None:
    """A record of the past was true when it was written, so it gets neither a remark nor a guess."""
    if not verdict.is_wrong_here or scope.snapshot.is_in_conflict(document):
        return None
    if verdict.remark:
        start, end, remark = verdict.remark
        return Fix(verdict.is_proven and not verdict.excuse, remark, start, end)
    if verdict.replacement:
        return Fix(False, verdict.replacement, verdict.claim.start, verdict.claim.end)
    return None


def path_moved(scope: LintScope) -> Iterator[Finding]:
    """The file or folder has been renamed, so Claude looks in the wrong place.

    Example: `src/lib/audit.ts`, after `git mv src/lib/audit.ts src/trail.ts`.

    Remedy: `memkeeper fix` adds the new path in a remark beside the old one, where git proves the move. `--unsafe`
    replaces the path where the move is only likely. Add `--instructions` for CLAUDE.md and rules. Correct a command or
    a code block yourself.
    """
    return _findings(scope, "path-moved", "update it")


def path_missing(scope: LintScope) -> Iterator[Finding]:
    """The path is gone, and the text does not say so.

    It counts as gone when git shows that it was here, or a hook saw it here. In a project without git, so does a
    file that is missing from one of the project's folders. Ignored files do not count.

    Example: "The procedure is in `prompts/voice.md`", after that file was deleted.

    Remedy: update the sentence.
    """
    return _findings(scope, "path-missing", "update it")


def path_unverified(scope: LintScope) -> Iterator[Finding]:
    """The path is not here, and nothing proves that it ever was. It may be another project's, or only planned.

    It is listed only when you ask for it with `--select`.

    Example: `deploy/notes.md`, which git has never tracked.

    Remedy: check it, then correct it or `memkeeper keep` the memory.
    """
    return _findings(scope, "path-unverified", "check it")


def script_missing(scope: LintScope) -> Iterator[Finding]:
    """The repository once declared this npm, pnpm, yarn, make or just target, and no longer does.

    Example: "Run `npm run deploy:staging`", after the script was renamed.

    Remedy: name the command that replaced it.
    """
    return _findings(scope, "script-missing", "name what replaced it")


def symbol_missing(scope: LintScope) -> Iterator[Finding]:
    """The code once defined this identifier, or read this environment variable, and now has it in a comment at most.

    Only names that look like code are checked: calls, camelCase and snake_case. One that is left in tests or
    migrations, or that was only ever a library's, is a note.

    Example: "Call `checkQuotaLegacy()` first", after the function was renamed.

    Remedy: name what replaced it.
    """
    return _findings(scope, "symbol-missing", "name what replaced it")


def symbol_moved(scope: LintScope) -> Iterator[Finding]:
    """The identifier has left the file that the text places it in. Other quoted code that has left it is a note.

    Example: "`chargeCard()` is defined in `src/pay.ts`", after it moved to src/card.ts.

    Remedy: name the file that has it now.
    """
    return _findings(scope, "symbol-moved", "name that file")


def value_changed(scope: LintScope) -> Iterator[Finding]:
    """The constant once had the value that the text gives, and now has another.

    Example: "`MAX_RETRIES` is 3", after it was raised to 5.

    Remedy: give the new value, and check what the text concludes from it.
    """
    return _findings(scope, "value-changed", "update it")


def dependency_missing(scope: LintScope) -> Iterator[Finding]:
    """The package was once a dependency, or the project's own name, and no manifest has it now.

    Example: "Format dates with `moment`", after it was taken out of package.json.

    Remedy: name what replaced it.
    """
    return _findings(scope, "dependency-missing", "name what replaced it")


def version_changed(scope: LintScope) -> Iterator[Finding]:
    """The dependency or the runtime has left the major version that the text gives.

    For Python, Go, Rust and versions below 1, the second number counts too.

    Example: "The app is on React 18", after package.json moved to ^19.0.0.

    Remedy: give the new version, and check what the text concludes from it.
    """
    return _findings(scope, "version-changed", "update it")


def manager_changed(scope: LintScope) -> Iterator[Finding]:
    """The package manager's lock file has gone, and another's has come.

    Example: "Run `yarn install`", after yarn.lock gave way to pnpm-lock.yaml.

    Remedy: give the new manager's command.
    """
    return _findings(scope, "manager-changed", "update it")


def branch_merged(scope: LintScope) -> Iterator[Finding]:
    """The text calls a branch unmerged, and the default branch has it.

    Example: "Refunds are on `feat/refunds`, not merged yet".

    Remedy: say that it is merged, or `memkeeper retire` the memory.
    """
    return _findings(scope, "branch-merged", "update it")


def line_moved(scope: LintScope) -> Iterator[Finding]:
    """What the text cites by its line number is no longer at that line.

    Example: `src/satin.py:12`, after 200 lines were added above it.

    Remedy: cite the function, which does not slide.
    """
    return _findings(scope, "line-moved", "check it")


def open_work(scope: LintScope) -> Iterator[Finding]:
    """The text calls some work open, and what it names has since been added, or a later commit speaks of it.

    Example: "`exportInvoices` is not implemented yet", before the commit that defined it.

    Remedy: read the commit, then update the line or `memkeeper keep` the memory.
    """
    return _findings(scope, "open-work", "check it")


def code_changed(scope: LintScope) -> Iterator[Finding]:
    """A file that the memory cites has changed since the memory said so.

    It is listed only when you ask for it with `--select`.

    Example: a memory from March describes `src/billing.ts`, which was reworked in May.

    Remedy: `memkeeper review` ranks the memories by how much has changed. Update or `memkeeper keep` each.
    """
    memories = {memory.name for memory in scope.snapshot.memories}
    return (finding for finding in _findings(scope, "code-changed", "check it") if finding.file in memories)
