"""Dismiss findings for good, by entries in the memory folder's config."""

import os

from memkeeper.core import utf8
from memkeeper.core.config import FOLDER_CONFIG, Dismissal, read_config_file
from memkeeper.core.config_editing import with_dismissals
from memkeeper.core.credentials import redact
from memkeeper.lint.findings import Finding
from memkeeper.lint.scope import LintScope
from memkeeper.memory.plan import Plan


def dismiss(plan: Plan, scope: LintScope, findings: list[Finding], is_selected: bool) -> None:
    """Notes, and a leaked secret, are dismissed only when their rule was asked for."""
    if not is_selected:
        findings = [finding for finding in findings if finding.is_problem and finding.rule != "secret"]
    path = os.path.join(plan.folder, FOLDER_CONFIG)
    dismissals = list(dict.fromkeys(_dismissal(scope, finding, path) for finding in findings))
    if not dismissals:
        return
    text = utf8.decode(read_config_file(path), path) if os.path.lexists(path) else ""
    plan.write_outside(path, with_dismissals(path, text, dismissals))
    plan.steps += [f"Ignoring {one.rule} in {one.file} {one.subject}" for one in dismissals]


def _dismissal(scope: LintScope, finding: Finding, source: str) -> Dismissal:
    # An age changes every day, and a credential must not be copied into the config.
    has_lasting_subject = finding.rule != "old" and redact(finding.subject) == finding.subject
    subject = finding.subject if has_lasting_subject else ""
    return Dismissal(finding.rule, scope.short_name(finding.file), subject, source)
