"""Rules that hold memories, indexes and instruction files against the project."""

import os
import re
import time
from collections.abc import Iterator

from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding, Fix, at
from memkeeper.lint.paths import Judged
from memkeeper.markdown.records import Mention
from memkeeper.memory import prose
from memkeeper.memory.document import Document
from memkeeper.repo.scripts import removed_scripts
from memkeeper.repo.symbols import removed_symbols
from memkeeper.text import DAY


def _finding(judged: Judged, message: str, fix: Fix | None = None) -> Finding:
    return at(judged.document, judged.mention.start, judged.mention.text, f"{judged.mention.text} {message}", fix)


def _rewrite(judged: Judged) -> Fix | None:
    """The new path, written the way the old one was."""
    document, mention, new = judged.document, judged.mention, judged.destination.path
    if not new or re.search(r"[`\"'|\x00-\x1f]", new):
        return None
    written = mention.text.replace("\\", "/")
    stem = written.rstrip("/")
    if stem.endswith(judged.path):
        new = stem.removesuffix(judged.path) + new
    new += "/" * written.endswith("/")
    if document.text.endswith("](", 0, mention.start):
        new = new.replace(" ", "%20")
    dated = prose.is_dated_record(document.name, document.text, mention.start, mention.end)
    # A new space would split a command's argument in two.
    splits = " " in new and " " not in written and document.text[mention.start - 1] != "`"
    safe = judged.destination.certain and not dated and not splits
    return Fix(safe, new.replace("/", "\\") if "\\" in mention.text else new, mention.start, mention.end)


def path_moved(check: Check) -> Iterator[Finding]:
    """The file or folder has been renamed, so Claude looks in the wrong place.

    The fix is safe when one chain of renames ends at something that exists and the sentence is not a dated record.

    Example: `src/lib/audit.ts`, after `git mv src/lib/audit.ts src/trail.ts`.

    Remedy: `memkeeper fix` writes the new path. Add `--instructions` for CLAUDE.md and rules.
    """
    for judged in check.paths:
        if judged.verdict == "moved":
            fix = _rewrite(judged)
            flag = " --instructions" * os.path.isabs(judged.document.name)
            advice = f"run `{fix.command}{flag}`" if fix else "update it"
            yield _finding(judged, f"is now {judged.destination.path}; {advice}", fix)


def path_missing(check: Check) -> Iterator[Finding]:
    """The path is gone, and the text does not say so.

    It counts as gone when git shows that it was here, when it is a home or drive path of this machine, or when a
    project without git has no such file. Ignored files and files on another local branch or worktree do not count.

    Example: "The procedure is in `prompts/voice.md`", after that file was deleted.

    Remedy: update the sentence, or `memkeeper retire` the memory.
    """
    for judged in check.paths:
        if judged.verdict == "missing":
            guess = f" (perhaps it is {judged.destination.path})" if judged.destination.path else ""
            yield _finding(judged, f"is gone: {judged.why}{guess}; update or retire this", _rewrite(judged))


def path_unverified(check: Check) -> Iterator[Finding]:
    """The path is not here, but nothing shows that it ever was. It may be another project's, or only planned.

    Example: `deploy/notes.md`, which git has never tracked.

    Remedy: check it, then correct it or `memkeeper keep` the memory.
    """
    for judged in check.paths:
        if judged.verdict == "unverified":
            yield _finding(judged, f"is not here, but {judged.why}; check it")


def _mentions(check: Check, kind: str) -> list[tuple[Document, Mention]]:
    return [(d, mention) for d in check.about_project for mention in d.scan.mentions if mention.kind == kind]


def _still_claimed(named: list[tuple[Document, Mention]], gone: set[str]) -> Iterator[tuple[Document, Mention]]:
    for document, mention in named:
        if mention.text in gone:
            # The whole code span, so that the words beside it are seen as such.
            start = document.text.rfind("`", max(0, mention.start - 20), mention.start) + 1 or mention.start
            where = (document.text, start if mention.quoted else mention.start, mention.end)
            excused = prose.plainly_says_gone(*where) or prose.hints_gone(*where, loosely=False)
            if not (excused or prose.is_log_entry(*where) or prose.is_about_another_project(*where)):
                yield document, mention


def script_missing(check: Check) -> Iterator[Finding]:
    """The repository once declared this npm, pnpm, yarn, make or just target, and no longer does.

    Example: "Run `npm run deploy:staging`", after the script was renamed.

    Remedy: name the command that replaced it.
    """
    for runner, noun in (("npm", "package script"), ("make", "make target"), ("just", "just recipe")):
        if check.files and (named := _mentions(check, runner)):
            gone = removed_scripts(check.files, runner, {mention.text for _, mention in named})
            for document, mention in _still_claimed(named, gone):
                message = f"the {noun} {mention.text} no longer exists; name what replaced it"
                yield at(document, mention.start, mention.text, message)


def symbol_missing(check: Check) -> Iterator[Finding]:
    """The repository once defined this identifier, and its code no longer holds the name anywhere.

    Only names in backticks that look like code are checked: calls, camelCase and snake_case. A log entry, which
    opens with a date or cites a commit, is left alone.

    Example: "Call `checkQuotaLegacy()` first", after the function was renamed.

    Remedy: name what replaced it, or `memkeeper retire` the memory.
    """
    if check.files and (named := _mentions(check, "symbol")):
        gone = removed_symbols(check.files.git, {mention.text for _, mention in named}, not check.hurried)
        for document, mention in _still_claimed(named, gone):
            message = f"{mention.text} is no longer in the code; name what replaced it"
            yield at(document, mention.start, mention.text, message)


def code_changed(check: Check) -> Iterator[Finding]:
    """A file that the memory cites was changed by a commit more than a day after the memory was written.

    Example: a memory from March describes `src/billing.ts`, which was reworked in May.

    Remedy: compare the two, then update the memory or `memkeeper keep` it.
    """
    memories = {memory.name for memory in check.snapshot.memories}
    cited = [j for j in check.paths if j.verdict == "present" and j.path and j.document.name in memories]
    if check.files and cited:
        changed = check.files.last_changed(min(judged.document.mtime for judged in cited))
        for judged in cited:
            if changed.get(judged.path, 0) > judged.document.mtime + DAY:
                day = time.strftime("%Y-%m-%d", time.localtime(changed[judged.path]))
                yield _finding(judged, f"changed on {day}, after this was written; check that it still holds")
