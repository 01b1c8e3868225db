"""The lint's findings for programs: JSON and GitHub annotations."""

import os

from memkeeper.claude.folders import is_inside
from memkeeper.claude.index_load import MAX_LINES
from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import PROBLEM
from memkeeper.text import printable

# The keys of memory_lint.py, the script that `lint` stands in for: their rules, and how each item reads.
_DETAIL = {
    "broken_index_links": (("index-broken-link",), "{file}: {subject}"),
    "orphans": (("index-orphan",), "{file}"),
    "bad_frontmatter": (("frontmatter-missing", "frontmatter-type"), "{file}"),
    "broken_wiki_links": (("link-misspelt", "link-dangling"), "{file}: [[{subject}]]"),
    "missing_paths": (("path-moved", "path-missing"), "{file}: {subject}"),
    "old_files": (("old",), "{file} ({subject})"),
}


def as_json(check: Check, findings: list[Finding]) -> dict[str, object]:
    detail = {
        key: list(dict.fromkeys(form.format(file=f.file, subject=f.subject) for f in findings if f.rule in rules))
        for key, (rules, form) in _DETAIL.items()
    }
    summary = {
        "files": len(check.snapshot.memories),
        "indexes": [index.name for index in check.snapshot.indexes],
        "memory_md_lines": check.index_load.lines,
        "load_cap": MAX_LINES,
        **{key: len(items) for key, items in detail.items()},
    }
    return {
        "folder": check.snapshot.folder,
        "complete": not check.out_of_time,
        "summary": summary,
        "detail": detail,
        "findings": [finding.as_json() for finding in findings],
    }


def annotation(check: Check, finding: Finding) -> str:
    path = os.path.join(os.path.realpath(check.snapshot.folder), finding.file)
    if check.files and is_inside(path, check.files.root):
        path = os.path.relpath(path, check.files.root)
    file = _escaped(path.replace(os.sep, "/")).replace(":", "%3A").replace(",", "%2C")
    level = "error" if finding.severity == PROBLEM else "notice"
    return f"::{level} file={file},line={finding.line},title={finding.rule}::{_escaped(finding.message)}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
