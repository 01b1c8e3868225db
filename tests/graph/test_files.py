"""Entity files, queries and the graph's lint. All offline."""

import json
import subprocess
import sys
import time

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from support.tiers import examples
from support.world import contents, write

TODAY = time.strftime("%Y-%m-%d")
BY_HAND = """---
name: widget
label: The Widget
qid: Q11
type: software
aliases: [widget cli]
wikidata_rev: <lastrevid at sync>
synced: 2026-09-26
---
Our notes | kept as typed.

## Facts (subject | predicate | object | source | verified)
- widget | developer | [[acme]] (Q22) | wikidata:Q11 P178 | 2026-09-26
- widget |  config-dir  | ~/.widget/<project>/ | example.org/docs | 2026-09-26  # ask Ops
  - a note under a fact

## Relations
- part_of [[suite]] (Q33)

## Review
- review_after: 2099-12-26   # the docs change fast
"""
AS_THE_CLIENT_LEAVES_IT = """---
name: "widget"
metadata:
  node_type: memory
  label: "The Widget"
  qid: "Q11"
  type: "software"
  aliases:
    - "widget cli"
  wikidata_rev: "<lastrevid at sync>"
  synced: "2026-09-26"
---
""" + BY_HAND.split("---\n")[2]


def show(world, name):
    return json.loads(world.run("kg", "show", "--json", "--", name))


def query(world, *arguments):
    return [(row["entity"], row["object"]) for row in json.loads(world.run("kg", "query", *arguments, "--json"))]


@pytest.fixture
def widget(world):
    path = write(world.memory / "_kg/widget.md", BY_HAND)
    world.run("fix")
    return path


@pytest.mark.parametrize("text", [AS_THE_CLIENT_LEAVES_IT, "\ufeff" + BY_HAND.replace("\n", " \r\n")])
def test_every_shape_reads_the_same(world, widget, text):
    expected = show(world, "widget")
    assert (expected["qid"], expected["aliases"], len(expected["facts"])) == ("Q11", ["widget cli"], 3)
    write(widget, text)
    assert [show(world, name) for name in ("q11", "Widget CLI", "the widget")] == [expected] * 3
    assert world.findings() == []


def test_facts_are_added_and_reverified_around_hand_written_text(world, widget):
    write(widget, BY_HAND.replace("\n", "\r\n"))
    world.run("kg", "fact", "widget", "a", "b", status=2)
    world.run("kg", "fact", "widget", "config dir", "~/.widget/<project>/", "--source", "example.org/docs")
    world.run("kg", "fact", "Q11", "licence", "MIT", "--source", "LICENSE")
    expected = BY_HAND.replace("2026-09-26  #", f"{TODAY}  #")
    expected = expected.replace("under a fact\n", f"under a fact\n- widget | licence | MIT | LICENSE | {TODAY}\n")
    assert widget.read_bytes() == expected.replace("\n", "\r\n").encode()


def test_the_lock_a_dry_run_and_undo_apply(world):
    world.remember("deploys")
    before = contents(world.memory)
    assert "+label: Acme" in world.run("kg", "add", "Acme", "--local", "--dry-run")
    world.run("lock", "acquire", session="other")
    world.run("kg", "add", "Acme", "--local", status=1)
    world.run("lock", "release", "--force")
    for label in ("Acme", "Other"):
        world.run("kg", "add", label, "--local")
    assert world.index.read_text().count("_kg/") == 1 and world.findings() == []
    world.run("undo"), world.run("undo")
    assert contents(world.memory) == before


awkward = st.lists(
    st.sampled_from([*"|\\[]`#:'\"/.\n-", "[[", "]]", " ", "a", "日本", "Ж", "(Q1)", " — stale, now: ", "<!--"])
)


@settings(max_examples=examples(60))
@given(awkward.map("".join).filter(str.strip))
def test_any_label_and_value_stay_text(world, monkeypatch, text):
    monkeypatch.setattr("memkeeper.history.swap.SETTLE_SECONDS", 0)
    world.run("kg", "add", "--local", "--", text)
    (path,) = (path for path in (world.memory / "_kg").iterdir() if path.name != "INDEX.md")
    world.run("kg", "fact", f"--source={text}", "--", path.stem, text, f"={text}")
    entity, line = show(world, path.stem), " ".join(text.split())
    assert yaml.safe_load(path.read_text().split("\n---\n")[0])["label"] == text
    assert [(f["predicate"], f["object"], f["source"]) for f in entity["facts"]] == [
        (line, " ".join(f"={text}".split()), line)
    ]
    assert world.findings() == []
    world.run("undo"), world.run("undo")


def test_file_names_are_safe_and_distinct(world):
    world.remember("acme")
    for label in ("../../etc", "INDEX", "CON", "C++", "C#", "東京", "हिन्दी", "🙂", "Acme", "語" * 300):
        world.run("kg", "add", label, "--local")
    names = {"etc", "index-1", "con-1", "c", "c-2", "東京", "हिन्दी", "entity", "acme-2", "語" * 26, "INDEX"}
    assert {path.stem for path in (world.memory / "_kg").iterdir()} == names
    assert show(world, "C#")["name"] == "c-2"


def test_queries_follow_links_to_a_depth(world):
    for name in "abcd":
        world.run("kg", "add", f"Node {name}", "--local")
    for start, end in ("ab", "bc", "cd", "da"):
        world.run("kg", "fact", f"node-{start}", "part_of", f"[[Node {end}]]", "--source", "s")
    world.run("kg", "fact", "node-c", "colour", "Deep Red", "--source", "s")
    assert query(world, "--subject", "node-a") == [("node-a", "[[node-b]]")]
    assert query(world, "--subject", "node-a", "--depth", 2) == [("node-a", "[[node-b]]"), ("node-b", "[[node-c]]")]
    assert len(query(world, "--subject", "node-a", "--depth", 99)) == 5
    assert query(world, "--object", "Node d", "--predicate", "part of") == [("node-c", "[[node-d]]")]
    assert query(world, "red") == [("node-c", "Deep Red")]


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("- part_of [[suite]]", "- part of the suite", ["graph-malformed-fact"]),
        ("| wikidata:Q11 P178 | 2026-09-26", "", ["graph-missing-source", "graph-missing-date"]),
        ("P178 | 2026-09-26", "P178 | 2026-13-01", ["graph-missing-date"]),
        ("P178 | 2026-09-26", "P178 | x | 2026-09-26", ["graph-malformed-fact"]),
        ("P178 | 2026-09-26", "P178 | 2026-09-26 — stale, now: Other (Q5)", ["graph-stale"]),
        ("qid: Q11", "qid: 11", ["graph-bad-qid"]),
        ("qid: Q11", "qid: Q2147483648", ["graph-bad-qid"]),
        ("qid: Q11", "qid: Q22", ["graph-repeated-qid"]),
        ("(Q22)", "(Q23)", ["graph-qid-mismatch"]),
        ("2099-12-26", "2020-01-01", ["graph-review-due"]),
    ],
)
def test_rules(world, widget, old, new, rules):
    write(world.memory / "_kg/acme.md", "---\nqid: Q22\n---\n")
    world.run("fix")
    write(widget, BY_HAND.replace(old, new))
    assert world.rules() == rules


def test_an_index_out_of_step_is_fixed(world, widget):
    index = world.memory / "_kg/INDEX.md"
    write(index, "My words.\n\n- [Gone](gone.md)\n")
    write(world.index, "")
    assert world.rules() == ["graph-index"] * 3
    world.run("fix")
    assert "[Gone]" in index.read_text() and world.rules() == ["graph-index"]
    world.run("index")
    assert index.read_text() == "My words.\n\n- [The Widget](widget.md) — software, Q11\n" and world.findings() == []


def test_links_between_memories_and_entities(world, widget):
    world.remember("deploys", "Uses [[widget]].")
    write(widget, BY_HAND + "\nSee [[deploys]].\n")
    assert world.findings() == []
    world.run("retire", "widget", "--reason", "replaced")
    assert world.findings() == []
    world.run("restore", "widget")
    assert world.findings() == [] and "[[widget]]" in (world.memory / "deploys.md").read_text()


def test_hooks_never_load_the_network_code(world):
    def imported():
        command = [sys.executable, "-X", "importtime", "-m", "memkeeper.hooks.lint"]
        return subprocess.run(command, input="{}", cwd=world.project, capture_output=True, text=True).stderr

    world.run("kg", "add", "Acme", "--local")
    modules = imported()
    assert "memkeeper.graph.graph" in modules and "requests" not in modules and "pydantic" not in modules


def test_a_fact_with_another_id_is_another_fact(world, widget):
    world.run("kg", "fact", "widget", "developer", "[[acme]] (Q23)", "--source", "s")
    assert query(world, "--predicate", "developer") == [("widget", "[[acme]] (Q22)"), ("widget", "[[acme]] (Q23)")]


def test_the_pointer_is_never_past_the_cut(world):
    write(world.index, "- a fact\n" * 205)
    world.run("kg", "add", "Acme", "--local")
    assert world.index.read_text().startswith("- [Knowledge graph]")
