"""Export and import, against the real MCP server and rdflib."""

import json
import os
import subprocess

import pytest
import rdflib

from support.client import NODE_MODULES
from support.world import contents, write

SERVER = NODE_MODULES / "@modelcontextprotocol/server-memory/dist/index.js"
LABEL = 'Tool "x" \\ <b>]\n--> 日本'


@pytest.fixture(autouse=True)
def graph(world, wikibase):
    world.run("kg", "add", "Acme")
    world.run("kg", "add", "ct", "--qid", "Q1")
    world.run("kg", "add", LABEL, "--local", "--alias", "odd")
    world.run("kg", "fact", "odd", "made by | for", "[[acme]]", "--source", 'a "memo"')


def call_server(path, *calls):
    if not SERVER.exists():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("the MCP server needs npm and run.py --slow")
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [("initialize", hello), *(("tools/call", {"name": name, "arguments": given}) for name, given in calls)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["node", SERVER], env={**os.environ, "MEMORY_FILE_PATH": str(path)}, **pipes) as server:
        for number, (method, params) in enumerate(messages):
            print(
                json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            result = json.loads(server.stdout.readline())["result"]
            assert not result.get("isError"), result
    return json.loads(result["content"][0]["text"])


@pytest.mark.slow
def test_the_server_reads_our_export_and_we_import_what_it_writes(world):
    exported = world.run("kg", "export", "--format", "jsonl")
    path = write(world.root / "memory.jsonl", exported)
    person = {"name": "Jo Doe", "entityType": "person", "observations": ["Likes a | b", "label: [[none]]"]}
    relation = {"from": "Jo Doe", "to": "acme", "relationType": "works at"}
    calls = [("create_entities", {"entities": [person]}), ("create_relations", {"relations": [relation]})]
    read = call_server(path, *calls, ("read_graph", {}))
    assert [entity["name"] for entity in read["entities"]] == ["acme", "claude-tool", "tool-x-b-日本", "Jo Doe"]
    assert {"from": "claude-tool", "to": "acme", "relationType": "developer"} in read["relations"]

    assert "Imported 3 facts into 1 entity" in world.run("kg", "import", path)
    facts = json.loads(world.run("kg", "show", "Jo Doe", "--json"))["facts"]
    assert [fact["object"] for fact in facts] == [*person["observations"], "[[acme]]"]
    assert world.findings() == [] and "Nothing to change" in world.run("kg", "import", path)


def test_an_export_imports_whole_into_an_empty_folder(world):
    exported = world.run("kg", "export")
    saved_on_windows = write(world.root / "graph.jsonl", "\ufeff" + exported.replace("\n", "\r\n\r\n"))
    world.run("kg", "import", saved_on_windows, "--memory", world.root / "empty")
    assert world.run("kg", "export", "--memory", world.root / "empty") == exported


@pytest.mark.parametrize("line", ["{", '{"type": "entity"}', '{"type": "other"}', "[]"])
def test_a_bad_line_is_named_and_nothing_is_imported(world, line):
    before = contents(world.memory)
    path = write(world.root / "bad.jsonl", f'{{"type": "entity", "name": "fine"}}\n{line}\n')
    assert "bad.jsonl, line 2" in world.run("kg", "import", path, status=2)
    assert contents(world.memory) == before


def test_turtle_parses_and_carries_sources(world):
    parsed = rdflib.Graph().parse(data=world.run("kg", "export", "--format", "turtle"), format="turtle")
    acme = parsed.value(predicate=rdflib.OWL.sameAs, object=rdflib.URIRef("http://www.wikidata.org/entity/Q2"))
    odd = parsed.value(predicate=rdflib.RDFS.label, object=rdflib.Literal(LABEL))
    assert (odd, None, acme) in parsed
    assert (
        str(parsed.value(parsed.value(predicate=rdflib.RDF.subject, object=odd), rdflib.DCTERMS.source)) == 'a "memo"'
    )


def test_mermaid_keeps_labels_as_text(world):
    lines = world.run("kg", "export", "--format", "mermaid").split("\n")
    assert '  n2["Tool #34;x#34; #92; #60;b#62;#93; --#62; 日本"]' in lines
    assert '  n2 -->|"made by #124; for"| n0' in lines
