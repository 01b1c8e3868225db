"""The graph in other tools' formats."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from memkeeper.graph.entity import Entity, Fact, read_date
from memkeeper.graph.model import Graph
from memkeeper.text import printable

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
    return target.name if target else fact.object.link


def jsonl(graph: Graph) -> Iterator[str]:
    """For the reference memory MCP server. It has no place for a source or a date, so they go in the text."""
    for entity in graph.entities:
        about = [f"label: {entity.label}", *[f"qid: {entity.qid}"] * bool(entity.qid)]
        about += [f"alias: {alias}" for alias in entity.aliases]
        about += [_observation(fact) for fact in entity.facts if not fact.is_relation]
        kind = printable(entity.value("type")) or "thing"
        observations = list(map(printable, about))
        yield json.dumps({"type": "entity", "name": entity.name, "entityType": kind, "observations": observations})
    edges = ((entity.name, _edge(graph, fact), fact.predicate) for entity, fact in graph.statements if not fact.stale)
    for start, end, predicate in dict.fromkeys(edges):
        if end:
            yield json.dumps({"type": "relation", "from": start, "to": end, "relationType": predicate})


def _observation(fact: Fact) -> str:
    stale = f"; stale, now: {fact.stale}" if fact.stale else ""
    return f"{fact.predicate}: {fact.object.text} (source: {fact.source}; verified: {fact.verified}{stale})"


def _literal(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)  # JSON's escapes are all Turtle's too


def _iri(kind: str, name: str) -> str:
    return f"<urn:memkeeper:{kind}:{quote(printable(name), safe='')}>"


def _wikidata(qid: str) -> str:
    return f"<http://www.wikidata.org/entity/{quote(qid, safe='')}>"


def turtle(graph: Graph) -> Iterator[str]:
    yield from (f"@prefix {prefix}: <{iri}> ." for prefix, iri in _PREFIXES.items())
    for entity in graph.entities:
        node = _iri("entity", entity.name)
        yield f"\n{node} rdfs:label {_literal(entity.label)} ."
        yield from (f"{node} skos:altLabel {_literal(alias)} ." for alias in entity.aliases)
        yield from [f"{node} dct:type {_literal(entity.value('type'))} ."] * bool(entity.value("type"))
        yield from [f"{node} owl:sameAs {_wikidata(entity.qid)} ."] * bool(entity.qid)
        for fact in entity.facts:
            yield from _triples(graph, entity, fact)


def _triples(graph: Graph, entity: Entity, fact: Fact) -> Iterator[str]:
    """The fact, and a statement about it with its source and date. A stale fact is described and not asserted."""
    subject, predicate, value = _iri("entity", entity.name), _iri("predicate", fact.predicate), fact.object
    if value.qid and not graph.target(value):
        node = _wikidata(value.qid)
        yield f"{node} rdfs:label {_literal(value.label)} ."
    else:
        node = _iri("entity", end) if (end := _edge(graph, fact)) else _literal(value.text)
    if not fact.stale:
        yield f"{subject} {predicate} {node} ."
    if not fact.is_relation:
        notes = [f"rdf:subject {subject}", f"rdf:predicate {predicate}", f"rdf:object {node}"]
        notes += [f"dct:source {_literal(fact.source)}", *["owl:deprecated true"] * bool(fact.stale)]
        notes += [f'dct:date "{day}"^^xsd:date'] if (day := read_date(fact.verified)) else []
        yield f"[] a rdf:Statement ; {' ; '.join(notes)} ."


def mermaid(graph: Graph) -> Iterator[str]:
    """Entities and what links them. Plain values would crowd the picture."""
    labels, edges = {entity.name: entity.label for entity in graph.entities}, []
    for entity, fact in graph.statements:
        if end := _edge(graph, fact) or fact.object.qid:
            labels.setdefault(end, fact.object.label)
            edges.append((entity.name, "-.->" if fact.stale else "-->", fact.predicate, end))
    nodes = {name: f"n{number}" for number, name in enumerate(labels)}
    yield "graph LR"
    yield from (f"  {nodes[name]}[{_caption(label)}]" for name, label in labels.items())
    yield from (f"  {nodes[a]} {arrow}|{_caption(word)}| {nodes[b]}" for a, arrow, word, b in dict.fromkeys(edges))


def _caption(text: str) -> str:
    return '"' + re.sub(r"[^\w .,'-]", lambda mark: f"#{ord(mark[0])};", " ".join(printable(text).split())) + '"'


FORMATS = {"jsonl": jsonl, "turtle": turtle, "mermaid": mermaid}
