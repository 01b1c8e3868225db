"""At a start and after a compaction: the rules that the loaded index does not state."""

from memkeeper.claude.events import Note
from memkeeper.core.text import one_line, some, units
from memkeeper.lint.rules.index import is_vague
from memkeeper.lint.scope import LintScope
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import INDEX
from memkeeper.moments.briefing import CONTINUED, Start
from memkeeper.triggers.quoting import first_paragraph
from memkeeper.triggers.rules import is_feedback

_ROOM = 3400  # of the client's 10,000 units, which the other notes of a start share
_LONGEST = 500  # characters of one rule
_SHORTEST = 200


def unstated_rules_note(start: Start) -> Note | None:
    has_heard_them = start.event.text("source") in CONTINUED
    if has_heard_them or "triggers" in start.scope.config.silenced:
        return None
    rules = _unstated_rules(start.scope)
    if not rules:
        return None
    folder = one_line(start.folders.memory, 300)
    opening = f"memkeeper: the loaded index does not state these saved rules (in {folder}). Follow them:"
    return Note("\n".join([opening, *_lines(rules)]))


def _unstated_rules(scope: LintScope) -> list[Document]:
    """Newest first."""
    rules = [document for document in scope.snapshot.memories if is_feedback(document)]
    if not rules:
        return []
    left_out = _stated(scope) | scope.snapshot.conflict_copies.keys()
    unstated = [rule for rule in rules if rule.name not in left_out and not scope.is_imported(rule.name)]
    return sorted(unstated, key=lambda rule: rule.mtime, reverse=True)


def _stated(scope: LintScope) -> set[str]:
    """The memories that have a line in what the client loads, which does more than point."""
    index = scope.snapshot.documents.get(INDEX)
    if not index:
        return set()
    first_cut = scope.index_load.first_cut_line
    stated = set()
    for link, target in scope.snapshot.pointers(index):
        is_loaded = first_cut is None or index.line_number(link.start) < first_cut
        if is_loaded and not is_vague(index, link, scope.snapshot.documents.get(target)):
            stated.add(target)
    return stated


def _lines(rules: list[Document]) -> list[str]:
    """Each rule is cut shorter before any is left out."""
    limit = max(_SHORTEST, min(_LONGEST, _ROOM // len(rules) - 40))
    lines: list[str] = []
    room = _ROOM
    for place, rule in enumerate(rules):
        line = f"- {one_line(rule.name, 100)}: {first_paragraph(rule, limit)}"
        room -= units(line) + 1
        if room < 0:
            return [*lines, f"- and the rules in {some(rule.name for rule in rules[place:])}"]
        lines.append(line)
    return lines
