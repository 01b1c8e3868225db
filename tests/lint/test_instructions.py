"""How memory, CLAUDE.md and skills bear on each other."""

import pytest

from support.world import write

RULE = "Never use em dashes in articles; write short plain sentences with one idea each."


@pytest.mark.parametrize(
    ("file", "top", "text", "repeats"),
    [
        ("CLAUDE.md", "", RULE, True),
        (".claude/rules/style.md", "", RULE, True),
        ("CLAUDE.md", "", f"{RULE}\n\n**Why:** the printer turns them into question marks on every page.", False),
        (".claude/rules/style.md", "---\npaths: ['*.md']\n---\n", RULE, False),  # it loads only now and then
    ],
)
def test_a_memory_that_only_repeats_the_instructions(world, file, top, text, repeats):
    world.story({file: f"{top}# Rules\n\n- {RULE}\n- Cite every figure.\n"}, text)
    name = file.rpartition("/")[2]
    expected = [("repeats-instructions", "m.md", f"only repeats {name}; retire it")]
    assert [(f["rule"], f["file"], f["message"]) for f in world.findings()] == expected * repeats
    assert world.run("prune").startswith("retire m.md: only repeats") == repeats


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        ({"CLAUDE.md": "Before scheduling, read `memory/who.md`.\n"}, True),
        ({"CLAUDE.md": "Your memory has who.md.\n"}, True),
        ({"CLAUDE.md": "Your memory has who.md.\n", "docs/who.md": ""}, False),
    ],
)
def test_instructions_that_point_at_a_retired_memory(world, files, is_reported):
    world.story(files, "Jo runs billing.", name="who")
    assert world.findings() == []
    world.run("retire", "who", "--reason", "old")
    assert world.problems() == [("instructions-name-retired", "who.md")] * is_reported
    world.run("restore", "who")
    assert world.findings() == []


@pytest.mark.parametrize("file", ["skills/deploy-check/SKILL.md", "commands/deploy-check.md", "agents/deploy-check.md"])
@pytest.mark.parametrize("owner", ["project", "user"])
def test_a_link_may_name_a_skill(world, file, owner):
    world.remember("m", "Run [[deploy-check]] first.")
    world.remember("deploy-checks", "Things that broke.")
    assert world.rules() == ["link-misspelt"]
    home = world.project / ".claude" if owner == "project" else world.config
    write(home / file, "---\nname: deploy-check\ndescription: Check\n---\n")
    assert world.findings() == []


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("CLAUDE.md", "The editor appends to `memory/editor.md`, and reads it first.", "editor.md"),
        ("CLAUDE.md", "Keep each chapter's notes in `memory/notes-<chapter>.md`.", "notes-one.md"),
        (".claude/agents/editor.md", "Append to memory/editor.md.", "editor.md"),
    ],
)
def test_a_file_that_the_instructions_set_up_needs_no_entry_and_no_frontmatter(world, file, text, name):
    world.story({}, "Fine.")
    write(world.memory / name, "# Editor's log\n\nCut the second paragraph.\n")
    assert set(world.rules()) == {"index-orphan", "frontmatter-missing"}
    world.commit({file: text})
    assert world.rules() == []


def test_a_pattern_in_the_instructions_excuses_no_memory_that_the_client_wrote(world):
    write(world.project / "CLAUDE.md", "Notes are in `memory/*.md`.\n")
    world.remember("unlisted", listed=False)
    assert world.problems() == [("index-orphan", "unlisted.md")]


def test_a_nested_import_of_a_file_that_loads_anyway(world):
    guide = {"guide/flow.md": "Write it in @guide/task.md\n", "guide/task.md": "Task.\n"}
    world.story({"CLAUDE.md": "@guide/flow.md\n", **guide}, "Fine.")
    assert world.problems() == [("import-broken", "guide/task.md")]
    world.commit({"CLAUDE.md": "@guide/flow.md\n@guide/task.md\n"})
    assert world.problems() == []
