"""Rules that need only the memory folder."""

import pytest

from support.planted import FAULTS, plant
from support.world import contents, memory_text, write


def test_every_planted_fault_is_found_and_no_decoy(world):
    plant(world)
    before = contents(world.memory, times=True), contents(world.project, times=True)
    found = world.findings()
    expected = {(rule, f"{name}.md") for name, (rule, _) in FAULTS.items()}
    expected |= {(rule, "MEMORY.md") for rule in ("index-broken-link", "index-over-budget", "index-vague-line")}
    assert {(finding["rule"], finding["file"]) for finding in found} == expected
    assert (contents(world.memory, times=True), contents(world.project, times=True)) == before


def test_the_decoys_alone_are_clean(world):
    plant(world, clean=True)
    assert world.findings() == []


@pytest.mark.parametrize(
    "line",
    [
        "- [Rule (v2)](my rule.md) — never deploy on Fridays",
        "* [Rule](<my rule.md>): never deploy on Fridays",
        "1. **[Rule](./my%20rule.md#why)**; never deploy on Fridays",
        'Before a deploy, read [the rule](my%20rule.md "title") twice.',
        "- `my rule.md` - never deploy on Fridays",
        "- [[my-rule]] — never deploy on Fridays",
        "| [Rule](my%20rule.md) | never deploy on Fridays |",
        "- [Rule]({folder}/my%20rule.md) — never deploy on Fridays",
        "- [Rule](../memory/my%20rule.md) — never deploy on Fridays",
    ],
)
def test_ways_to_list_a_memory(world, line):
    world.remember("my rule", listed=False)
    write(world.project / "docs/guide.md", "")
    outward = "See [docs](docs/guide.md), [again](../../docs/guide.md), [web](https://x.org/a.md), [top](#top)."
    write(world.index, f"# Notes\n\n{outward}\n\n{line.format(folder=str(world.memory).replace(' ', '%20'))}\n")
    assert world.findings() == []


@pytest.mark.parametrize("name", ["MEMORY-archive.md", "MEMORY_ARCHIVE.md", "blog-index.md", "older things.md"])
def test_a_second_index_counts_once_memory_md_leads_to_it(world, name):
    world.remember("topics/deploys", listed=False)
    write(world.memory / name, "# More\n\n- [Deploys](topics/deploys.md) — never deploy on Fridays\n")
    write(world.index, "")
    assert world.problems() == [("index-orphan", name)]
    write(world.index, f"For older work read [this](<{name}>).\n")
    assert world.findings() == []


def test_what_is_not_a_memory(world):
    world.remember("deploys")
    for name in ("_retired-2026-01-01/a.md", ".trash/a.md", ".consolidate-lock", "a.md~", ".#a.md", "logs/2026/1.md"):
        write(world.memory / name, "[[nothing]]")
    assert world.findings() == []


def test_a_readme_for_people_needs_no_entry_and_no_frontmatter(world):
    world.remember("deploys")
    write(world.memory / "README.md", "# Why this folder is committed\n")
    assert world.findings() == []
    world.remember("README", "A memory after all.", listed=False)
    assert world.rules() == ["index-orphan"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("\n", "\r", "bare CR"), (": ", ":\xa0", "no-break space"), ("type: ", "type:\xa0", "no-break space")],
)
def test_an_invisible_fault_in_frontmatter_is_named(world, old, new, cause):
    write(world.remember("deploys"), "---\nname: a\ndescription: b\ntype: user\n---\n".replace(old, new))
    assert [cause in finding["message"] for finding in world.findings()] == [True]


def test_an_entry_the_client_never_shows_does_not_count(world):
    world.remember("deploys", listed=False)
    write(world.index, "<!--\n- [Deploys](deploys.md)\n-->\n")
    assert world.rules() == ["index-orphan"]


def test_retired_repeated_and_near_budget(world):
    world.remember("deploys")
    write(world.memory / "_retired-1/old.md", "")
    write(world.index, world.index.read_text() * 2 + "- [Old](_retired-1/old.md) — use the script\n" + "text\n" * 160)
    assert world.rules() == ["index-lists-retired", "index-near-budget", "index-repeated-entry"]


@pytest.mark.parametrize(
    ("header", "rules"),
    [
        ("name: Deploy Rules\ndescription: Never on Friday\ntype: feedback", []),
        ("name: no\ndescription: >\n  Never on\n  Friday\nmetadata: {type: user}  # mine", []),
        ('name: a\ndescription: "See #12: now"\ntype: user', []),
        ("name: a\ndescription: Deploys: never on Friday\nmetadata:\n  type: user", ["frontmatter-yaml"]),
        ("name: a\ndescription: Fixed in PR #12\ntype: user", ["frontmatter-yaml"]),
        ("name: a\ndescription: b\nmetadata:\n\ttype: user", ["frontmatter-yaml"]),
        ("name: a\ndescription: b\ntype: decision", ["frontmatter-type"]),
        ("name: a\ndescription:\ntype: user", ["frontmatter-missing"]),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n")], ids=["plain", "windows"])
def test_frontmatter(world, header, rules, saved):
    write(world.remember("deploys"), saved(f"---\n{header}\n---\nText\n"))
    assert world.rules() == rules


def test_every_spelling_of_a_link_resolves(world):
    write(world.remember("feedback_ship_it"), memory_text("Deploy Rules", ""))
    spellings = ["feedback_ship_it", "Deploy Rules", "deploy-rules", "ship-it", "feedback-ship-it.md", "ship_it#why"]
    world.remember("links", " ".join(f"[[{spelling}]]" for spelling in [*spellings, "MEMORY"]))
    assert world.findings() == []


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ("release-proces", "link-misspelt"),
        ("relaese-process", "link-misspelt"),
        ("melease-process", "link-misspelt"),
        ("release-plan", "link-dangling"),
        ("sprint-plan-13", "link-dangling"),
        ("release-processs", "link-dangling"),  # a retired memory
    ],
)
def test_only_a_clear_slip_is_a_problem(world, link, rule):
    world.remember("release-process")
    world.remember("sprint-plan-12", f"See [[{link}]].")
    write(world.memory / "_retired-1/release-processs.md", "")
    assert world.rules() == [rule]


def test_age(world):
    world.remember("fresh", "One thing.", age_days=59)
    world.remember("stale", "Another matter.", age_days=61)
    assert [finding["file"] for finding in world.findings(rule="old")] == ["stale.md"]
    assert world.rules("--days", 10) == ["old", "old"]


def test_a_link_in_another_case_is_judged_as_the_file_system_would(world):
    world.remember("c", listed=False)
    write(world.index, "- [C](C.md) — never deploy on Fridays\n")
    ignores_case = (world.memory / "C.md").exists()
    assert world.rules() == ([] if ignores_case else ["index-broken-link", "index-orphan"])
    world.run("maintain")
    target = "C.md" if ignores_case else "c.md"
    assert world.index.read_text(encoding="utf-8") == f"- [C]({target}) — never deploy on Fridays\n"


def test_two_cases_of_one_name_make_no_orphan_and_no_second_entry(world):
    world.remember("topics/c", listed=False)
    if not (world.memory / "Topics").exists():
        (world.memory / "Topics").symlink_to("topics")  # so that any file system ignores this case
    index = write(world.index, "- [C](Topics/c.md) — never deploy on Fridays\n").read_bytes()
    assert world.findings() == []
    world.run("maintain")
    assert world.index.read_bytes() == index
    world.run("retire", "c", "--reason", "done")
    assert world.index.read_bytes() == b""


def test_a_memory_with_no_frontmatter_is_a_problem_unless_something_describes_it(world):
    write(world.remember("bare"), "Never deploy on Fridays.\n")
    assert [(f["rule"], f["severity"]) for f in world.findings()] == [("frontmatter-missing", "note")]
    write(world.index, "- [Bare](bare.md)\n")
    assert ("frontmatter-missing", "problem") in [(f["rule"], f["severity"]) for f in world.findings()]
