"""Rules on MEMORY.md and the indexes it leads to."""

import os
import re
from collections.abc import Iterator

from memkeeper.claude.folders import is_inside
from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS
from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding, Fix, at
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document, is_named_like_index
from memkeeper.memory.entries import entry_line, link_target
from memkeeper.memory.snapshot import GRAPH, INDEX, is_retired
from memkeeper.repo.files import Files
from memkeeper.text import count, one_line, some

NEAR = 0.8
_CLIMB = r"^(?:\.\./|/)+"
_STATES_A_RULE = r"(?i)(?:no|never|always|don't|do not|use|prefer|avoid) \S"
_POINTS = (
    r"(?i)^\W*(?:see|read (?:this|the file))\b|\b(?:notes|details|info|information|overview)\W*$"
    r"|\b(?:notes|details|info|information|rules|tips) (?:about|on|for)\b"
)
_FILLER = (
    "a an the of on in to for and or about see read this that file here more misc miscellaneous various general "
    "other some note notes detail details info information stuff thing things doc docs context related md"
)


def _links(check: Check) -> Iterator[tuple[Document, Link, str]]:
    for index in check.snapshot.indexes:
        for link, target in zip(index.scan.links, check.snapshot.targets(index), strict=True):
            if target:
                yield index, link, target


def index_over_budget(check: Check) -> Iterator[Finding]:
    """The client loads only the first 200 lines or 25,000 characters of MEMORY.md, and tells only the model.

    Example: MEMORY.md has 238 lines, and the last 38 never reach Claude.

    Remedy: `memkeeper index --fit` moves entries to a second index. Long prose belongs in topic files.
    """
    load = check.index_load
    if load.fullness <= 1:
        return
    index, first = check.snapshot.documents[INDEX], load.first_cut_line or 1
    start = len("\n".join(index.text.split("\n")[: first - 1]))
    lost = [link.target for link in index.scan.links if link.start >= start]
    what = f"losing {some(lost)}" if lost else f'from "{one_line(index.text[start : start + 200], 60)}"'
    message = f"{count(load.cut_lines, 'line is', 'lines are')} cut off, {what} ({_size(check)})"
    yield Finding(INDEX, first, INDEX, f"{message}; run `memkeeper index --fit`")


def _size(check: Check) -> str:
    load = check.index_load
    return f"{load.lines:,} of {MAX_LINES} lines, {load.units:,} of {MAX_UNITS:,} characters"


def index_near_budget(check: Check) -> Iterator[Finding]:
    """MEMORY.md has used 80% of one of its limits, so new entries will soon be cut off.

    Example: MEMORY.md has 170 lines.

    Remedy: retire what is finished with `memkeeper prune`, or run `memkeeper index --fit`.
    """
    if NEAR <= check.index_load.fullness <= 1:
        yield Finding(
            INDEX, 1, INDEX, f"nearly full ({_size(check)}); retire what is finished, or run `memkeeper index --fit`"
        )


def index_broken_link(check: Check) -> Iterator[Finding]:
    """An index points at a file that is not there, so Claude is promised something it cannot read.

    Example: `- [Deploy](deploy.md) — use the script`, and there is no deploy.md.

    Remedy: `memkeeper fix` relinks it when the file is found. `memkeeper index` takes out a dead entry.
    """
    for index, link, target in _links(check):
        if not is_retired(target) and not _exists(check, target):
            fix = _relink(check, index, link, target)
            advice = "run `memkeeper index` to take the entry out"
            if fix:
                advice = f"it is {'' if fix.safe else 'perhaps '}{fix.replacement}; run `{fix.command}`"
            yield at(index, link.start, link.target, f"{link.target} is not there; {advice}", fix)


def _exists(check: Check, target: str) -> bool:
    snapshot = check.snapshot
    if target in snapshot.documents or target in snapshot.others:
        return True
    if os.path.lexists(os.path.join(snapshot.folder, os.path.expanduser(target))):
        return True
    # People also link to the project's files, from its root or from where the folder is committed.
    if not check.files:
        return "/" in target
    path = re.sub(_CLIMB, "", target)
    return os.path.lexists(os.path.join(check.files.root, path)) or (path != target and _deeper(check.files, path))


def _deeper(files: Files, path: str) -> bool:
    return "/" in path and bool(files.present.ending_with(path))


def _relink(check: Check, index: Document, link: Link, target: str) -> Fix | None:
    names, name = check.snapshot.names, target.rpartition("/")[2]
    same = [match for match in names.matches(name) if match != index.name] if name.endswith(".md") else []
    # A link that left the folder may have meant a project file of the same name.
    found, safe = _moved_in_project(check, target) or (
        same[0] if len(same) == 1 else names.closest(name),
        len(same) == 1
        and not target.startswith("../")
        and not (index.is_entry(link) and same[0] in check.snapshot.listed),
    )
    end = link.target_start + len(link.target.partition("#")[0])
    return Fix(safe, link_target(index.name, found), link.target_start, end) if found else None


def _moved_in_project(check: Check, target: str) -> tuple[str, bool] | None:
    """The new target, reached the same way as the old, and whether that is certain."""
    if not check.files or not check.removals or "/" not in target:
        return None
    removals, root, folder = check.removals, check.files.root, os.path.realpath(check.snapshot.folder)
    for base in (folder, root):
        path = os.path.relpath(os.path.join(base, target), root) if is_inside(base, root) else ""
        new, certain = removals.destination(path.replace(os.sep, "/")) if path else ("", False)
        if new:
            return os.path.relpath(os.path.join(root, new), base).replace(os.sep, "/"), certain
    return None


def index_orphan(check: Check) -> Iterator[Finding]:
    """No index that MEMORY.md leads to names this memory, so Claude never learns that it exists.

    Example: tax-rounding.md is in the folder, and MEMORY.md has no line for it.

    Remedy: `memkeeper fix` lists it, using its description.
    """
    snapshot = check.snapshot
    if any(name in snapshot.listed and is_named_like_index(name) for name in snapshot.faults):
        return  # the index that cannot be read may well list them
    for document in (*snapshot.indexes, *snapshot.memories):
        if document.name not in snapshot.listed and not document.is_readme:
            fix = Fix(True, entry_line(INDEX, document), 0, 0)
            yield at(document, 0, document.name, "no index lists it; run `memkeeper fix`", fix)


def index_lists_retired(check: Check) -> Iterator[Finding]:
    """An index lists a retired memory, so Claude takes it for current.

    The client does this when it rebuilds a missing MEMORY.md.

    Example: `- [Old deploy](_retired-2026-09-25/old-deploy.md) — use the script`.

    Remedy: `memkeeper index` takes the entry out. `memkeeper restore FILE` brings the memory back.
    """
    for index, link, target in _links(check):
        if is_retired(target) and not target.endswith("/REPORT.md"):
            yield at(index, link.start, link.target, f"{link.target} is retired; run `memkeeper index`")


def index_repeated_entry(check: Check) -> Iterator[Finding]:
    """A memory has two entries in the indexes, which spends the budget twice.

    Example: two lines of MEMORY.md both start with a link to deploy.md.

    Remedy: `memkeeper index` keeps the first, and puts the other's text in the report.
    """
    seen = set()
    for index, link, target in _links(check):
        # A file that merely looks like an index may be someone's notes, whose bullets are not repeats.
        counts = is_named_like_index(index.name) and index.name in check.snapshot.listed
        if counts and index.is_entry(link) and target in check.snapshot.documents:
            key = (target, link.target.partition("#")[2])
            if key in seen:
                yield at(index, link.start, link.target, f"{target} is listed already; run `memkeeper index`")
            seen.add(key)


def index_vague_line(check: Check) -> Iterator[Finding]:
    """The line points at a memory and states nothing. Smaller models act on the line and never open the file.

    Example: `- [Notes](notes.md) — misc notes`, for a memory that says money is stored as integer cents.

    Remedy: put the rule itself in the line.
    """
    for index, link, target in _links(check):
        memory = check.snapshot.documents.get(target)
        if memory and not memory.scan.is_index and not target.startswith(GRAPH) and index.is_entry(link):
            hook = index.text[link.end : index.line_span(link.start)[1]]
            if _only_points(link.label, hook[:500].strip(), memory.value("type")):
                yield at(index, link.start, link.target, f"the line for {target} only points; state the rule in it")


def _only_points(title: str, hook: str, kind: str) -> bool:
    if _substance(title) >= 4 or re.match(_STATES_A_RULE, title) or re.search(r"[\d`]", hook):
        return False
    announces = kind in ("user", "feedback") and re.fullmatch(r"(?i)\W*(?:how|what|where) [\w ']+\.?", hook)
    return bool(announces) or _substance(hook) < (4 if re.search(_POINTS, hook) else 2)


def _substance(text: str) -> float:
    """Words that say something. In scripts written without spaces, two characters make about one."""
    words = [word for word in re.findall(r"\w+", text[:500].lower()) if word not in _FILLER.split()]
    return sum(len(word) / 2 if max(word) >= "\u0e00" else 1 for word in words)
