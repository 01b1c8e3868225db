"""The list of rules. A rule's function gives its id, and `explain` prints the docstring."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from memkeeper.lint.findings import NOTE, PROBLEM, Finding
from memkeeper.lint.rules import (
    absent,
    content,
    decisions,
    files,
    graph,
    index,
    index_links,
    instructions,
    links,
    project,
    rule_files,
    sharing,
    stranded,
    superseded,
    triggers,
)
from memkeeper.lint.scope import LintScope


class Rule(NamedTuple):
    find: Callable[[LintScope], Iterator[Finding]]
    severity: str  # a problem rule gives a note for a record of the past, or where there is doubt

    @property
    def id(self) -> str:
        return self.find.__name__.replace("_", "-")

    @property
    def manual(self) -> list[str]:
        """The paragraphs of the docstring."""
        return [" ".join(paragraph.split()) for paragraph in (self.find.__doc__ or "").split("\n\n")]


# Worst first: reports keep this order, and the hook shows only the top of it.
_PROBLEMS = [
    files.secret,
    stranded.folder_stranded,
    sharing.folder_shared,
    index.index_over_budget,
    files.unreadable,
    files.conflict_markers,
    files.conflict_copy,
    instructions.instructions_skipped,
    index.index_lists_retired,
    index_links.index_broken_link,
    index.index_orphan,
    index.index_outdated,
    triggers.trigger_broken,
    triggers.trigger_broad,
    triggers.trigger_overridden,
    project.path_moved,
    project.path_missing,
    project.script_missing,
    project.symbol_missing,
    project.symbol_moved,
    project.value_changed,
    project.dependency_missing,
    project.version_changed,
    project.manager_changed,
    project.branch_merged,
    instructions.instructions_name_retired,
    instructions.import_broken,
    links.link_misspelt,
    files.frontmatter_missing,
    graph.graph_stale,
    graph.graph_index,
    graph.graph_bad_qid,
    graph.graph_repeated_qid,
    graph.graph_qid_mismatch,
]
_NOTES = [
    index.index_near_budget,
    content.deadline_passed,
    superseded.superseded,
    content.all_done,
    content.duplicate,
    content.negated_twin,
    content.repeats_instructions,
    project.open_work,
    project.line_moved,
    index.index_vague_line,
    index.index_repeated_entry,
    files.frontmatter_type,
    files.frontmatter_yaml,
    links.link_dangling,
    absent.memory_unwritten,
    absent.folder_never_loads,
    project.path_unverified,
    instructions.instructions_long,
    triggers.trigger_glob_unmatched,
    rule_files.rule_glob_unmatched,
    rule_files.rule_always_loads,
    instructions.agents_md_shadowed,
    instructions.local_not_ignored,
    decisions.decision_no_status,
    decisions.decision_broken_supersession,
    decisions.decision_repeated_number,
    decisions.decision_no_pointer,
    graph.graph_malformed_fact,
    graph.graph_missing_source,
    graph.graph_missing_date,
    graph.graph_review_due,
    project.code_changed,
    content.old,
]
_ON_REQUEST = (project.path_unverified, project.code_changed, content.old)  # true, and nearly always of no interest
RULES = {
    rule.id: rule for rule in (*(Rule(find, PROBLEM) for find in _PROBLEMS), *(Rule(find, NOTE) for find in _NOTES))
}
DEFAULT_RULES = [rule for rule in RULES.values() if rule.find not in _ON_REQUEST]
