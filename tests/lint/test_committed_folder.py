"""A memory folder that is committed to the project, where git shows what its owner meant."""

import pytest

from support.world import memory_text

ENTRY = "- [Tax](./tax.md) — round each line\n"
OTHER = "- [Mail](mail.md) — send it through the queue\n"


@pytest.fixture
def place(world):
    files = {f"memory/{name}.md": memory_text(name, f"All about {name}.") for name in ("tax", "mail")}
    world.commit({**files, "memory/MEMORY.md": ENTRY + OTHER})
    return "--memory", world.project / "memory"


def test_an_entry_that_a_commit_took_out_is_not_put_back(world, place):
    world.change({"memory/MEMORY.md": OTHER})
    assert world.problems(*place) == [("index-orphan", "tax.md")]
    world.commit()
    assert world.problems(*place) == [] and "index-orphan" in world.rules(*place)
    world.run("fix", *place)
    assert (world.project / "memory/MEMORY.md").read_text() == OTHER


def test_a_memory_that_git_ignores_is_on_another_machine(world, place):
    index = ENTRY + OTHER + "- [Tokens](token-rules.md) — never paste one\n"
    world.commit({"memory/MEMORY.md": index})
    assert world.problems(*place) == [("index-broken-link", "token-rules.md")]
    world.commit({".gitignore": "*token*\n"})
    world.run("index", *place)
    assert world.problems(*place) == [] and (world.project / "memory/MEMORY.md").read_text() == index


def test_a_folder_that_git_ignores_whole_is_checked_like_any_other(world):
    world.commit({".gitignore": "memory/\n", "memory/MEMORY.md": ENTRY})
    assert world.problems("--memory", world.project / "memory") == [("index-broken-link", "./tax.md")]


def test_a_link_that_climbs_out_of_the_folder_means_that_very_file(world):
    index = "- [Releases](../../docs/release.md) — tag first, then publish\n"
    world.commit({".claude/memory/MEMORY.md": index, "docs/release.md": "Tag first.\n"}, age_days=30)
    world.move("docs/release.md", "site/docs/release.md")
    assert world.problems(".claude/memory", "--repo", ".") == [("index-broken-link", "../../docs/release.md")]
