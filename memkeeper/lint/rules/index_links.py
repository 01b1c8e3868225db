"""The rule on an index's link to a file that is not there."""

import os
import re
from collections.abc import Iterator

from memkeeper.claims.judging import judge_link
from memkeeper.claims.shared_folder import is_in_any
from memkeeper.claims.verdicts import Verdict
from memkeeper.claims.wording import said_of_subject
from memkeeper.core.paths import is_inside
from memkeeper.lint.findings import NOTE, Finding, Fix, at
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.inline import Link
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target
from memkeeper.memory.snapshot import INDEX, is_retired
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.project import Project

_CLIMB = r"^(?:\.\./|/)+"


def index_broken_link(scope: LintScope) -> Iterator[Finding]:
    """An index points at a file that is not there, so Claude is promised something it cannot read.

    A project file that is only on another branch, outside a sparse checkout, or ignored, counts as there.

    Example: `- [Deploy](deploy.md) — use the script`, and there is no deploy.md.

    Remedy: `memkeeper fix` relinks it when the file is found. `memkeeper index` takes out a dead entry.
    """
    for index, link, target in scope.snapshot.index_links():
        if is_retired(target) or _is_in_folder(scope, target):
            continue
        try:
            if not _is_in_project(scope, target) and not _is_private(scope, target):
                finding = _finding(scope, index, link, target)
                is_far = not finding.verdict and not finding.fix and target.startswith(("../../../", "/", "~"))
                yield finding._replace(severity=NOTE) if is_far else finding  # it may be on another machine
        except NoAnswer as error:
            assert scope.project
            scope.project.gaps.append(error.gap)
            if "/" not in target:
                yield _in_folder(scope, index, link, target)


def _is_in_folder(scope: LintScope, target: str) -> bool:
    snapshot = scope.snapshot
    if target in snapshot.documents or target in snapshot.others:
        return True
    return os.path.lexists(os.path.join(snapshot.folder, os.path.expanduser(target)))


def _is_in_project(scope: LintScope, target: str) -> bool:
    """People also link to the project's files, from its root or from where the folder is committed."""
    project = scope.project
    if not project:
        return "/" in target
    path = re.sub(_CLIMB, "", target)
    if is_in_any(path, [project.root]) or is_in_any(path, _other_projects(scope)):
        return True
    if "/" not in target:
        return False
    if scope.path_in_project(target) in project.log.deleted.paths:  # it led somewhere once, so it was meant as written
        return False
    present = project.files.present
    if path in present.paths or (path != target and "/" in path and present.ending_with(path)):
        return True
    return _comes_and_goes(project, path)


def _other_projects(scope: LintScope) -> list[str]:
    return scope.judge.other_projects if scope.judge else []


def _is_private(scope: LintScope, target: str) -> bool:
    """In a committed folder, a memory that git ignores is on its author's machine alone."""
    index = scope.path_in_project(INDEX)
    path = scope.path_in_project(target)
    if not scope.project or not path or index not in scope.project.files.tracked:
        return False
    return scope.project.files.is_ignored(path)


def _comes_and_goes(project: Project, path: str) -> bool:
    if not project.git.is_repo or path in project.log.deleted.paths:
        return False
    return project.files.is_in_absent_submodule(path) or project.files.is_ignored(path) or project.is_elsewhere(path)


def _finding(scope: LintScope, index: Document, link: Link, target: str) -> Finding:
    verdict = _verdict(scope, index, link, target)
    if not scope.project or not verdict or not verdict.evidence.commit:
        return _in_folder(scope, index, link, target)
    fault = f"{link.target} {said_of_subject(verdict.evidence)}"
    finding = at(index, link.start, link.target, fault, "run `memkeeper index` to take the entry out")
    if verdict.evidence.change == "renamed" and _other_projects(scope):
        finding = finding._replace(advice="update it")
    elif verdict.evidence.change == "renamed":
        root = scope.project.root
        folder = os.path.realpath(scope.snapshot.folder)
        base = folder if target.startswith("../") and is_inside(folder, root) else root
        new = os.path.relpath(os.path.join(root, verdict.evidence.place), base).replace(os.sep, "/")
        finding = _with_fix(scope, finding, index, link, new, verdict.is_proven and not verdict.excuse)
    return finding._replace(verdict=verdict)


def _verdict(scope: LintScope, index: Document, link: Link, target: str) -> Verdict | None:
    if not scope.judge or not scope.project or "/" not in target:
        return None
    is_committed = is_inside(os.path.realpath(scope.snapshot.folder), scope.project.root)
    written = target if is_committed else re.sub(_CLIMB, "", target)
    return judge_link(link.target_start, written, scope.judge.inquiry(index))


def _in_folder(scope: LintScope, index: Document, link: Link, target: str) -> Finding:
    snapshot = scope.snapshot
    name = target.rpartition("/")[2]
    advice = "run `memkeeper index` to take the entry out"
    finding = at(index, link.start, link.target, f"{link.target} is not there", advice)
    matches = snapshot.names.matches(name) if name.endswith(".md") else []
    same = [match for match in matches if match != index.name and match not in snapshot.conflict_copies]
    found = same[0] if len(same) == 1 else snapshot.names.closest(name)
    if not found or found in snapshot.conflict_copies:
        return finding
    # A link that left the folder, or into a folder that it never had, may have meant a project file of that name.
    was_ours = "/" not in target or os.path.isdir(os.path.join(snapshot.folder, os.path.dirname(target)))
    stays_inside = (was_ours and not target.startswith("../")) or "memory/" in target
    would_repeat = index.is_entry(link) and found in snapshot.listed
    is_safe = len(same) == 1 and stays_inside and not would_repeat
    finding = finding._replace(fault=f"{finding.fault}, and {'is' if is_safe else 'may be'} {found}")
    return _with_fix(scope, finding, index, link, found, is_safe)


def _with_fix(scope: LintScope, finding: Finding, index: Document, link: Link, target: str, is_safe: bool) -> Finding:
    if scope.snapshot.is_in_conflict(index):
        return finding
    end = link.target_start + len(link.target.partition("#")[0])
    fix = Fix(is_safe, link_target(index.name, target), link.target_start, end)
    return finding._replace(advice=f"run `{fix.command}`", fix=fix)
