"""Rules on the knowledge graph. None of them uses the network."""

import time
from collections.abc import Iterator

from memkeeper.graph import index
from memkeeper.graph.entity import Entity, is_qid, read_date
from memkeeper.lint.findings import Finding, Fix, at
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import INDEX


def graph_stale(scope: LintScope) -> Iterator[Finding]:
    """`kg sync` found that a fact from Wikidata no longer holds.

    Example: `python | version | 3.12 | wikidata:Q28865 P348 | 2026-01-05 — stale, now: 3.14`.

    Remedy: `memkeeper kg sync --accept` takes the new values.
    """
    for entity, fact in scope.graph.statements:
        if fact.stale:
            message = f"{fact.predicate} is no longer {fact.object.text} (now: {fact.stale})"
            yield at(entity.document, fact.start, fact.predicate, message, "run `memkeeper kg sync --accept`")


def graph_bad_qid(scope: LintScope) -> Iterator[Finding]:
    """An entity's `qid` is not a Wikidata item id, so it is never synced.

    Example: `qid: 138457287`, without its Q.

    Remedy: correct it, or take the key out.
    """
    for entity in scope.graph.entities:
        if entity.qid and not is_qid(entity.qid):
            offset = _qid_offset(entity.document.text)
            yield at(entity.document, offset, entity.qid, f"{entity.qid} is not an id such as Q42", "correct it")


def _qid_offset(text: str) -> int:
    return max(0, text.find("qid:"))


def graph_repeated_qid(scope: LintScope) -> Iterator[Finding]:
    """Two entities have one QID, so they are one thing in two files, or one of the ids is wrong.

    Example: claude.md and claude-code.md both say `qid: Q118876059`.

    Remedy: correct the id, or move the facts into one file and `memkeeper retire` the other.
    """
    for entity in scope.graph.entities:
        first = scope.graph.with_qid(entity.qid)
        if first and first is not entity:
            offset = _qid_offset(entity.document.text)
            yield at(entity.document, offset, entity.qid, f"{entity.qid} is also {first.document.name}", "correct one")


def graph_qid_mismatch(scope: LintScope) -> Iterator[Finding]:
    """The QID beside a link is not the QID of the entity that it links to, so one of them is something else.

    Example: `[[anthropic]] (Q42)`, where anthropic.md says `qid: Q116758847`.

    Remedy: check both with `memkeeper kg add LABEL --qid QID --dry-run`, and correct the wrong one.
    """
    for entity, fact in scope.graph.statements:
        if not fact.object.qid:
            continue
        target = scope.graph.target(fact.object)
        if target and target.qid not in ("", fact.object.qid):
            message = f"{fact.object.text} disagrees with {target.document.name}, which is {target.qid}"
            yield at(entity.document, fact.start, fact.object.qid, message, "correct one")


def graph_index(scope: LintScope) -> Iterator[Finding]:
    """`_kg/INDEX.md` is out of step with the entity files, or MEMORY.md does not lead to it.

    Example: an entity file written by hand, with no line in the index.

    Remedy: `memkeeper fix` adds what is missing, and `memkeeper index` takes out dead entries too.
    """
    snapshot = scope.snapshot
    for document in index.unlisted(snapshot):
        fix = Fix(True, index.entry(Entity(document)), 0, 0)
        yield at(document, 0, document.name, f"{index.GRAPH_INDEX} does not list it", "run `memkeeper fix`", fix)
    for link in index.dead_entries(snapshot):
        graph_index = snapshot.documents[index.GRAPH_INDEX]
        yield at(graph_index, link.start, link.target, f"{link.target} is not there", "run `memkeeper index`")
    if index.lacks_pointer(snapshot):
        fault = f"nothing leads to {index.GRAPH_INDEX}"
        yield Finding(INDEX, 1, index.GRAPH_INDEX, fault, "run `memkeeper fix`", Fix(True, index.POINTER, 0, 0))


def graph_malformed_fact(scope: LintScope) -> Iterator[Finding]:
    """An item under Facts or Relations cannot be read, so queries, sync and export leave it out.

    Example: `- claude-code is made by Anthropic`.

    Remedy: write it as `subject | predicate | object | source | verified`. A `|` in the text is written `\\|`.
    """
    for entity in scope.graph.entities:
        for offset, form in entity.malformed:
            _, line_end = entity.document.line_span(offset)
            line = entity.document.quote(offset, line_end).strip()
            yield at(entity.document, offset, line, f"this line cannot be read: {form}", "rewrite it")


def graph_missing_source(scope: LintScope) -> Iterator[Finding]:
    """A fact does not say where it came from, so nobody can check it again.

    Example: `- claude-code | developer | Anthropic`.

    Remedy: check it, then run `memkeeper kg fact ENTITY PREDICATE OBJECT --source SOURCE`.
    """
    for entity, fact in scope.graph.statements:
        if not fact.is_relation and not fact.source:
            yield at(entity.document, fact.start, fact.predicate, f"{fact.predicate} has no source", "add one")


def graph_missing_date(scope: LintScope) -> Iterator[Finding]:
    """A fact has no date in the form 2026-09-26, so nobody can tell how old it is.

    Example: `- claude-code | developer | Anthropic | anthropic.com | recently`.

    Remedy: check it, then run `memkeeper kg fact ENTITY PREDICATE OBJECT --source SOURCE`.
    """
    for entity, fact in scope.graph.statements:
        if not fact.is_relation and not read_date(fact.verified):
            message = f"{fact.predicate} has no YYYY-MM-DD date"
            yield at(entity.document, fact.start, fact.predicate, message, "add one")


def graph_review_due(scope: LintScope) -> Iterator[Finding]:
    """The entity's `review_after` date has passed, or is not a date.

    Example: `- review_after: 2026-03-01`, read in April.

    Remedy: check its facts again, and set a later date.
    """
    today = time.strftime("%Y-%m-%d", time.localtime(scope.now))
    advice = "check the facts and set a later one"
    for entity in scope.graph.entities:
        offset, day = entity.review_after
        if not day:
            continue
        if not read_date(day):
            yield at(entity.document, offset, day, f"review_after {day} is not a YYYY-MM-DD date", advice)
        elif day < today:
            yield at(entity.document, offset, day, f"review_after {day} has passed", advice)
