"""The lint's findings for programs: JSON and GitHub annotations."""

import os

from memkeeper.claude.index_load import MAX_LINES
from memkeeper.core.paths import is_inside
from memkeeper.core.text import printable
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import run
from memkeeper.lint.scope import LintScope
from memkeeper.project.gaps import Gap

# The keys of `summary` and `detail`: their rules, and how each item reads.
_DETAIL = {
    "broken_index_links": (("index-broken-link",), "{file}: {subject}"),
    "orphans": (("index-orphan",), "{file}"),
    "bad_frontmatter": (("frontmatter-missing", "frontmatter-type"), "{file}"),
    "broken_wiki_links": (("link-misspelt", "link-dangling"), "{file}: [[{subject}]]"),
    "missing_paths": (("path-moved", "path-missing"), "{file}: {subject}"),
    "old_files": (("old",), "{file} ({subject})"),
}


def as_json(scope: LintScope, findings: list[Finding]) -> dict[str, object]:
    counted = [*findings, *run(scope, [RULES["old"]])]  # the summary has the ages, asked for or not
    detail = {
        key: list(dict.fromkeys(form.format(file=f.file, subject=f.subject) for f in counted if f.rule in rules))
        for key, (rules, form) in _DETAIL.items()
    }
    summary = {
        "files": len(scope.snapshot.memories),
        "indexes": [index.name for index in scope.snapshot.indexes],
        "memory_md_lines": scope.index_load.lines,
        "load_cap": MAX_LINES,
        **{key: len(items) for key, items in detail.items()},
    }
    return {
        "folder": scope.snapshot.folder,
        **scope.completeness(),
        "summary": summary,
        "detail": detail,
        "findings": [finding.as_json() for finding in findings],
    }


def annotations(scope: LintScope, findings: list[Finding]) -> str:
    lines = [*(_annotation(scope, finding) for finding in findings), *map(_gap_annotation, scope.gaps)]
    return "".join(f"{line}\n" for line in lines)


def _annotation(scope: LintScope, finding: Finding) -> str:
    path = os.path.join(os.path.realpath(scope.snapshot.folder), finding.file)
    if scope.project and is_inside(path, scope.project.root):
        path = os.path.relpath(path, scope.project.root)
    file = _escaped(path.replace(os.sep, "/")).replace(":", "%3A").replace(",", "%2C")
    level = "error" if finding.is_problem else "notice"
    return f"::{level} file={file},line={finding.line},title={finding.rule}::{_escaped(finding.message)}"


def _gap_annotation(gap: Gap) -> str:
    return f"::error title=incomplete::{_escaped(str(gap))}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
