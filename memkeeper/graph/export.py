"""The graph in other tools' formats."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from memkeeper.core.text import printable
from memkeeper.graph.entity import Entity, Fact, read_date
from memkeeper.graph.graph import Graph

_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dct": "http://purl.org/dc/terms/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}


def _edge(graph: Graph, fact: Fact) -> str:
    """The name at the far end, when the object is an entity or a link to one."""
    target = graph.target(fact.object)
    if target:
        return target.name
    return fact.object.link


def jsonl(graph: Graph) -> Iterator[str]:
    """For the reference memory MCP server. It has no place for a source or a date, so they go in the text."""
    for entity in graph.entities:
        kind = printable(entity.value("type")) or "thing"
        observations = [printable(text) for text in _observations(entity)]
        yield json.dumps({"type": "entity", "name": entity.name, "entityType": kind, "observations": observations})
    edges = ((entity.name, _edge(graph, fact), fact.predicate) for entity, fact in graph.statements if not fact.stale)
    for start, end, predicate in dict.fromkeys(edges):
        if end:
            yield json.dumps({"type": "relation", "from": start, "to": end, "relationType": predicate})


def _observations(entity: Entity) -> Iterator[str]:
    yield f"label: {entity.label}"
    if entity.qid:
        yield f"qid: {entity.qid}"
    for alias in entity.aliases:
        yield f"alias: {alias}"
    for fact in entity.facts:
        if fact.is_relation:
            continue
        notes = f"source: {fact.source}; verified: {fact.verified}"
        if fact.stale:
            notes += f"; stale, now: {fact.stale}"
        yield f"{fact.predicate}: {fact.object.text} ({notes})"


def _literal(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)  # JSON's escapes are all Turtle's too


def _iri(kind: str, name: str) -> str:
    return f"<urn:memkeeper:{kind}:{quote(printable(name), safe='')}>"


def _wikidata(qid: str) -> str:
    return f"<http://www.wikidata.org/entity/{quote(qid, safe='')}>"


def turtle(graph: Graph) -> Iterator[str]:
    for prefix, iri in _PREFIXES.items():
        yield f"@prefix {prefix}: <{iri}> ."
    for entity in graph.entities:
        node = _iri("entity", entity.name)
        yield f"\n{node} rdfs:label {_literal(entity.label)} ."
        for alias in entity.aliases:
            yield f"{node} skos:altLabel {_literal(alias)} ."
        if entity.value("type"):
            yield f"{node} dct:type {_literal(entity.value('type'))} ."
        if entity.qid:
            yield f"{node} owl:sameAs {_wikidata(entity.qid)} ."
        for fact in entity.facts:
            yield from _triples(graph, entity, fact)


def _triples(graph: Graph, entity: Entity, fact: Fact) -> Iterator[str]:
    """The fact, and a statement about it with its source and date. A stale fact is described and not asserted."""
    subject = _iri("entity", entity.name)
    predicate = _iri("predicate", fact.predicate)
    value = fact.object
    far_end = _edge(graph, fact)
    if value.qid and not graph.target(value):
        node = _wikidata(value.qid)
        yield f"{node} rdfs:label {_literal(value.label)} ."
    elif far_end:
        node = _iri("entity", far_end)
    else:
        node = _literal(value.text)
    if not fact.stale:
        yield f"{subject} {predicate} {node} ."
    if not fact.is_relation:
        notes = [f"rdf:subject {subject}", f"rdf:predicate {predicate}", f"rdf:object {node}", *_provenance(fact)]
        yield f"[] a rdf:Statement ; {' ; '.join(notes)} ."


def _provenance(fact: Fact) -> Iterator[str]:
    yield f"dct:source {_literal(fact.source)}"
    if fact.stale:
        yield "owl:deprecated true"
    day = read_date(fact.verified)
    if day:
        yield f'dct:date "{day}"^^xsd:date'


def mermaid(graph: Graph) -> Iterator[str]:
    """Entities and what links them. Plain values would crowd the picture."""
    labels = {entity.name: entity.label for entity in graph.entities}
    edges = []
    for entity, fact in graph.statements:
        end = _edge(graph, fact) or fact.object.qid
        if end:
            labels.setdefault(end, fact.object.label)
            arrow = "-.->" if fact.stale else "-->"
            edges.append((entity.name, arrow, fact.predicate, end))
    nodes = {name: f"n{number}" for number, name in enumerate(labels)}
    yield "graph LR"
    for name, label in labels.items():
        yield f"  {nodes[name]}[{_caption(label)}]"
    for start, arrow, predicate, end in dict.fromkeys(edges):
        yield f"  {nodes[start]} {arrow}|{_caption(predicate)}| {nodes[end]}"


def _caption(text: str) -> str:
    words = " ".join(printable(text).split())
    escaped = re.sub(r"[^\w .,'-]", lambda mark: f"#{ord(mark[0])};", words)
    return f'"{escaped}"'


FORMATS = {"jsonl": jsonl, "turtle": turtle, "mermaid": mermaid}
