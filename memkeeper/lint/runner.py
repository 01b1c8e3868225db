"""Run rules, and leave out the findings that the person has dismissed or settled."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from memkeeper.core.config import Config, load_config, names_rule
from memkeeper.core.errors import MemkeeperError
from memkeeper.lint.causes import ABOUT_A_SUBJECT, one_for_each_cause
from memkeeper.lint.findings import NOTE, PROBLEM, Finding
from memkeeper.lint.rules import DEFAULT_RULES, RULES, Rule
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import INDEX


def run(scope: LintScope, rules: Iterable[Rule] = DEFAULT_RULES) -> list[Finding]:
    """Worst first, and each cause once for each file."""
    findings = one_for_each_cause(every_finding(scope, rules), has_index=INDEX in scope.snapshot.documents)
    return sorted(findings, key=lambda finding: not finding.is_problem)


def problems(scope: LintScope, family: str = "", skipped: Collection[str] = ()) -> list[Finding]:
    wanted = (rule for rule in RULES.values() if rule.id.startswith(family) and rule.id not in skipped)
    rules = [rule for rule in wanted if rule.severity == PROBLEM]
    return [finding for finding in run(scope, rules) if finding.is_problem]


def every_finding(scope: LintScope, rules: Iterable[Rule]) -> list[Finding]:
    """With a finding for each place, as a repair needs."""
    findings = []
    for rule in rules:
        for finding in sorted(rule.find(scope), key=lambda finding: (finding.file, finding.line)):
            findings.append(finding._replace(rule=rule.id, severity=finding.severity or rule.severity))
    return [finding for finding in findings if not _is_dismissed(scope, finding) and not _is_settled(scope, finding)]


def _is_settled(scope: LintScope, finding: Finding) -> bool:
    """`keep` settles a memory's notes and its claims. It does not settle a fault of the folder."""
    if not scope.kept or finding.rule == "old" or (finding.is_problem and not finding.verdict):
        return False
    # A note on a pair, or on a memory's index line, has that memory for its subject.
    return any(_is_settled_in(scope, name, finding) for name in (finding.file, finding.subject) if name in scope.kept)


def _is_settled_in(scope: LintScope, name: str, finding: Finding) -> bool:
    """A finding on one sentence is settled while that sentence stands, and any other while the whole memory does."""
    kept, memory = scope.kept[name], scope.snapshot.documents[name]
    if finding.verdict:
        return name == finding.file and finding.verdict.is_settled_by(kept, memory)
    is_on_a_sentence = finding.rule in ABOUT_A_SUBJECT and name == finding.file
    if not (kept.covers(memory, finding.offset) if is_on_a_sentence else kept.is_of_whole(memory)):
        return False
    is_note = finding.severity == NOTE
    return kept.settles(finding.key) or (is_note and kept.answered_note(finding.rule, finding.subject, 0))


def _is_dismissed(scope: LintScope, finding: Finding) -> bool:
    return bool(scope.config.ignore) and scope.dismisses(finding.rule, finding.file, finding.subject)


def rules_matching(pattern: str) -> list[Rule]:
    found = [rule for name, rule in RULES.items() if names_rule(pattern, name)]
    if not found:
        guess = "".join(f"Did you mean {name}? " for name in get_close_matches(pattern, RULES, 1))
        raise MemkeeperError(f'There is no rule "{pattern}".', f"{guess}`memkeeper explain` lists them.")
    return found


def chosen_rules(select: Iterable[str], ignore: Iterable[str], also: Iterable[str] = ()) -> list[Rule]:
    """Each item may list several patterns, with commas. With nothing selected, the default rules are."""
    selected = _listed(select) or [*DEFAULT_RULES, *_listed(also)]
    ignored = _listed(ignore)
    return [rule for rule in RULES.values() if rule in selected and rule not in ignored]


def _listed(items: Iterable[str]) -> list[Rule]:
    patterns = [pattern.strip() for item in items for pattern in item.split(",")]
    return [rule for pattern in patterns for rule in rules_matching(pattern)]


def checked_config(folder: str) -> Config:
    """The config, once its rule names are known to be right."""
    config = load_config(folder)
    for pattern, source in dict.fromkeys((item.rule, item.source) for item in config.ignore if item.rule):
        try:
            rules_matching(pattern)
        except MemkeeperError as error:
            raise MemkeeperError(f"{source}: ignore: {error}", error.hint) from None
    return config
