"""One cause is one finding, and what is nearly always noise is listed only on request."""

import json

from support.world import code, write


def test_the_names_that_one_commit_took_out_of_one_file(world):
    before = {"a.ts": "function sumCart() {}\nfunction taxCart() {}\n", "b.ts": "function shipCart() {}\n"}
    world.story(before, "Call `sumCart`.\n\nThen `taxCart`.\n\nThen `shipCart`.", {"a.ts": "", "b.ts": ""})
    first, second = world.findings(rule="symbol-missing")
    assert (first["subject"], first["other_lines"], second["subject"]) == ("sumCart", [10], "shipCart")
    assert "the same goes for taxCart" in first["message"]
    assert len(world.review()["lines"]) == 3


def test_a_name_that_went_with_its_file(world):
    world.story({"src/a.ts": "function sumCart() {}\n"}, "Call `sumCart` (`src/a.ts`).", {"src/a.ts": None})
    assert world.problems() == [("path-missing", "src/a.ts")]


def test_a_second_index_that_nothing_links(world):
    for name in ("vat", "refunds", "coupons", "dunning"):
        world.remember(name)
    world.index.rename(world.memory / "MEMORY-billing.md")
    world.remember("prices")
    assert world.problems() == [("index-orphan", "MEMORY-billing.md")]
    world.run("fix")
    assert world.problems() == [] and "vat.md" not in world.index.read_text()


def test_a_file_with_neither_an_entry_nor_frontmatter(world):
    world.remember("prices")
    write(world.memory / "plan.md", "Ship in May.\n")
    assert world.problems() == [("index-orphan", "plan.md")]


def test_noise_is_listed_only_on_request(world):
    world.commit({"src/a.ts": code("a")}, age_days=200)
    world.remember("m", "See `src/a.ts` and `deploy/notes.md`.", age_days=100)
    world.commit({"src/a.ts": code("b")}, age_days=10)
    assert world.run("lint").startswith("Clean")
    assert world.rules("--select", "old,code-changed,path") == ["path-unverified", "code-changed", "old"]
    assert "unchanged for 100 days" in world.run("lint", "--days", "90")
    assert json.loads(world.run("lint", "--json"))["summary"]["old_files"] == 1


def test_a_folder_without_an_index(world):
    for name in ("vat", "refunds", "coupons"):
        world.remember(name, listed=False)
    (finding,) = world.findings(rule="index-orphan")
    assert "there is no MEMORY.md to list it, or refunds.md" in finding["message"]
    world.run("fix")
    assert world.problems() == [] and world.index.read_text().count(".md") == 3


def test_an_unlisted_memory_that_a_listed_one_links_to_is_a_note(world):
    world.remember("prices", "For tax see [[vat]].")
    world.remember("vat", "See [[refunds]].", listed=False)
    world.remember("refunds", listed=False)
    severities = {finding["file"]: finding["severity"] for finding in world.findings()}
    assert severities == {"vat.md": "note", "refunds.md": "problem"}
    world.run("fix")
    assert world.findings() == []
