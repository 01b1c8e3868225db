"""Run rules, and leave out the findings that the person has dismissed."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from memkeeper.config import Config, load_config
from memkeeper.errors import MemkeeperError
from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import NOTE, RULES, Rule


def run(check: Check, rules: Iterable[Rule] = RULES.values()) -> list[Finding]:
    findings: list[Finding] = []
    for rule in rules:
        found = sorted(rule.find(check), key=lambda finding: finding[:2])
        findings += [finding._replace(rule=rule.id, severity=rule.severity) for finding in found]
    return [finding for finding in findings if not _dismissed(check, finding) and not _answered(check, finding)]


def evidence(finding: Finding) -> str:
    """The same for as long as the reason for the finding is."""
    return f"{finding.rule} {finding.message}"


def _answered(check: Check, finding: Finding) -> bool:
    if finding.severity != NOTE:
        return False
    kept = (check.kept.get(name) for name in (finding.file, finding.subject))
    return finding.rule != "old" and any(entry and evidence(finding) in entry.notes for entry in kept)


def _dismissed(check: Check, finding: Finding) -> bool:
    if not check.config.ignore:
        return False
    # An instruction file can be named from the project's root.
    short = finding.file.replace("\\", "/").removeprefix(
        check.files.root.replace("\\", "/") + "/" if check.files else ""
    )
    return any(d.matches(finding.rule, f, finding.subject) for d in check.config.ignore for f in (finding.file, short))


def rules_matching(pattern: str) -> list[Rule]:
    """By id, by family (`index`) or by wildcard (`path-*`)."""
    found = [rule for name, rule in RULES.items() if fnmatchcase(name, pattern) or name.startswith(f"{pattern}-")]
    if not found:
        from difflib import get_close_matches

        guess = "".join(f"Did you mean {name}? " for name in get_close_matches(pattern, RULES, 1))
        raise MemkeeperError(f'There is no rule "{pattern}".', f"{guess}`memkeeper explain` lists them.")
    return found


def checked_config(folder: str) -> Config:
    """The config, with its rule names checked and its families spelt out."""
    config, spelt_out = load_config(folder), []
    for dismissal in config.ignore:
        try:
            ids = [rule.id for rule in rules_matching(dismissal.rule)] if dismissal.rule else [""]
        except MemkeeperError as error:
            raise MemkeeperError(f"{dismissal.source}: ignore: {error}", error.hint) from None
        spelt_out += [dismissal._replace(rule=name) for name in ids]
    return config._replace(ignore=tuple(spelt_out))
