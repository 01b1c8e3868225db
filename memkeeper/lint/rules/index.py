"""Rules on MEMORY.md and the indexes it leads to."""

import re
from collections.abc import Iterator

from memkeeper.agreement.left_behind import left_behind
from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS
from memkeeper.core.text import count, one_line, some
from memkeeper.lint.exemptions import is_working_paper, names_memory, needs_no_index_entry
from memkeeper.lint.findings import NOTE, Finding, Fix, at
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.inline import Link
from memkeeper.memory.document import Document, is_named_like_index
from memkeeper.memory.entries import entry_line
from memkeeper.memory.kept import load_kept
from memkeeper.memory.snapshot import GRAPH, INDEX, is_retired
from memkeeper.search.words import STOP_WORDS, words

NEAR = 0.8
_STATES_A_RULE = r"(?i)(?:no|never|always|don't|do not|use|prefer|avoid) \S"
_POINTS = (
    r"(?i)^\W*(?:see|read (?:this|the file))\b|\b(?:notes|details|info|information|overview)\W*$"
    r"|\b(?:notes|details|info|information|rules|tips) (?:about|on|for)\b"
)


def index_over_budget(scope: LintScope) -> Iterator[Finding]:
    """The client loads only the first 200 lines or 25,000 characters of MEMORY.md, and tells only the model.

    Example: MEMORY.md has 238 lines, and the last 38 never reach Claude.

    Remedy: `memkeeper index --fit` moves entries to a second index. Long prose belongs in topic files.
    """
    load = scope.index_load
    if load.fullness <= 1:
        return
    index, first = scope.snapshot.documents[INDEX], load.first_cut_line or 1
    start = len("\n".join(index.text.split("\n")[: first - 1]))
    lost = [link.target for link in index.scan.links if link.start >= start]
    what = f"losing {some(lost)}" if lost else f'from "{one_line(index.quote(start, start + 200), 60)}"'
    message = f"{count(load.cut_lines, 'line is', 'lines are')} cut off, {what} ({_size(scope)})"
    yield Finding(INDEX, first, INDEX, message, "run `memkeeper index --fit`")


def _size(scope: LintScope) -> str:
    load = scope.index_load
    return f"{load.lines:,} of {MAX_LINES} lines, {load.units:,} of {MAX_UNITS:,} characters"


def index_near_budget(scope: LintScope) -> Iterator[Finding]:
    """MEMORY.md has used 80% of one of its limits, so new entries will soon be cut off.

    Example: MEMORY.md has 170 lines.

    Remedy: retire what is finished with `memkeeper prune`, or run `memkeeper index --fit`.
    """
    if NEAR <= scope.index_load.fullness <= 1:
        yield Finding(
            INDEX, 1, INDEX, f"nearly full ({_size(scope)})", "retire what is finished, or run `memkeeper index --fit`"
        )


def index_orphan(scope: LintScope) -> Iterator[Finding]:
    """No index that MEMORY.md leads to names this memory, so Claude never learns that it exists.

    A file that CLAUDE.md names or imports needs no entry, and nor does a README.md for people. It is a note, and no
    repair lists it, if it is a log or a draft, was put aside as legacy, or had its entry taken out by a commit.
    It is also a note if a listed memory links to it, or a page of the project that MEMORY.md points to names it.

    Example: tax-rounding.md is in the folder, and MEMORY.md has no line for it.

    Remedy: `memkeeper fix` lists it, using its description.
    """
    snapshot = scope.snapshot
    if any(name in snapshot.listed and is_named_like_index(name) for name in snapshot.faults):
        return  # the index that cannot be read may well list them
    # One side of a conflict in an index may list it already.
    can_list = not any(map(snapshot.is_in_conflict, snapshot.indexes))
    within_reach = _linked_from_listed_memories(scope)
    behind_an_orphan = _listed_by_unlisted_indexes(scope)
    for document in (*snapshot.indexes, *snapshot.memories):
        is_listed = document.name in snapshot.listed or document.name in behind_an_orphan
        is_reached = is_listed or needs_no_index_entry(scope, document)
        if is_reached or document.name in snapshot.conflict_copies:
            continue
        finding = at(document, 0, document.name, "no index lists it", "settle the conflict first")
        if is_working_paper(document) or document.name in scope.struck_from_index:
            finding = finding._replace(severity=NOTE, advice="list it if it still matters, or `memkeeper retire` it")
        elif can_list and not snapshot.is_in_conflict(document):
            fix = Fix(True, entry_line(INDEX, document), 0, 0)
            finding = finding._replace(advice="run `memkeeper fix`", fix=fix)
        is_named = any(names_memory(text, document.name) is not None for text in scope.pages_behind_index)
        yield finding._replace(severity=NOTE) if is_named or document.name in within_reach else finding


def index_outdated(scope: LintScope) -> Iterator[Finding]:
    """An edit took words out of a memory, and its index line or its description still has them.

    The line loads in every session and the file does not, so Claude goes on believing what was corrected.

    Example: deploy.md now says `fly launch`, and its line in MEMORY.md still says `make deploy`.

    Remedy: rewrite the line. If it is still true, `memkeeper keep` the memory.
    """
    for summary, memory, phrases in left_behind(scope.snapshot, load_kept(scope.snapshot.folder)):
        stated = some((f'"{phrase}"' for phrase in phrases), 3)
        if summary.document.name == memory:
            fault = f"the description still says {stated}, which the text below it no longer does"
        else:
            fault = f"the line still says {stated}, which {memory} no longer does"
        advice = "rewrite it, or `memkeeper keep` the memory if it is still true"
        yield Finding(summary.document.name, summary.line, memory, fault, advice)


def _linked_from_listed_memories(scope: LintScope) -> set[str]:
    snapshot = scope.snapshot
    listed = (memory for memory in snapshot.memories if memory.name in snapshot.listed)
    return {target for memory in listed for target in snapshot.targets(memory)}


def _listed_by_unlisted_indexes(scope: LintScope) -> set[str]:
    """One line for such an index brings all of these back into sight."""
    snapshot = scope.snapshot
    unlisted = [index for index in snapshot.indexes if index.name not in snapshot.listed]
    in_use = [index for index in unlisted if index.name not in snapshot.conflict_copies and not is_working_paper(index)]
    targets = {target for index in in_use for target in snapshot.targets(index)}
    return targets & {memory.name for memory in snapshot.memories}


def index_lists_retired(scope: LintScope) -> Iterator[Finding]:
    """An index lists a retired memory, so Claude takes it for current.

    The client does this when it rebuilds a missing MEMORY.md.

    Example: `- [Old deploy](_retired-2026-09-25/old-deploy.md) — use the script`.

    Remedy: `memkeeper index` takes the entry out. `memkeeper restore FILE` brings the memory back.
    """
    for index, link, target in scope.snapshot.index_links():
        if is_retired(target) and not target.endswith("/REPORT.md"):
            yield at(index, link.start, link.target, f"{link.target} is retired", "run `memkeeper index`")


def index_repeated_entry(scope: LintScope) -> Iterator[Finding]:
    """A memory has two entries in the indexes, which spends the budget twice.

    Example: two lines of MEMORY.md both start with a link to deploy.md.

    Remedy: `memkeeper index` keeps the first, and puts the other's text in the report.
    """
    seen = set()
    for index, link, target in scope.snapshot.index_links():
        # A file that merely looks like an index may be someone's notes, whose bullets are not repeats.
        counts = is_named_like_index(index.name) and index.name in scope.snapshot.listed
        if (
            counts
            and not scope.snapshot.is_in_conflict(index)
            and index.is_entry(link)
            and target in scope.snapshot.documents
        ):
            key = (target, link.target.partition("#")[2])
            if key in seen:
                yield at(index, link.start, link.target, f"{target} is listed already", "run `memkeeper index`")
            seen.add(key)


def index_vague_line(scope: LintScope) -> Iterator[Finding]:
    """The line points at a memory and states nothing. Smaller models act on the line and never open the file.

    Example: `- [Notes](notes.md) — misc notes`, for a memory that says money is stored as integer cents.

    Remedy: put the rule itself in the line.
    """
    for index, link, target in scope.snapshot.index_links():
        if is_vague(index, link, scope.snapshot.documents.get(target)):
            yield at(index, link.start, link.target, f"the line for {target} only points", "state the rule in it")


def is_vague(index: Document, link: Link, memory: Document | None) -> bool:
    if not memory or memory.scan.is_index or memory.name.startswith(GRAPH) or not index.is_entry(link):
        return False
    hook = index.text[link.end : index.line_span(link.start)[1]]
    return _only_points(link.label, hook[:500].strip(), memory.value("type"))


def _only_points(title: str, hook: str, kind: str) -> bool:
    if _substance(title) >= 4 or re.match(_STATES_A_RULE, title) or re.search(r"[\d`]", hook):
        return False
    announces = kind in ("user", "feedback") and re.fullmatch(r"(?i)\W*(?:how|what|where) [\w ']+\.?", hook)
    substance = _substance(hook)
    return bool(announces) or substance < 2 or (substance < 4 and bool(re.search(_POINTS, hook)))


def _substance(text: str) -> float:
    """Words that say something. In scripts written without spaces, two characters make about one."""
    telling = [word for word in words(text[:500]) if word not in STOP_WORDS]
    return sum(0.5 if len(word) == 1 and not word.isascii() else 1 for word in telling)
