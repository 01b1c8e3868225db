"""`status`, for one project and for all of them."""

import json
import os
import re
import shutil
import time

import pytest

from memkeeper.claude.folders import slug
from memkeeper.core.state import UNATTENDED, folder_state

from support.planted import plant
from support.world import DAY, git, memory_text, write


def ask(world, *options):
    return json.loads(world.run("status", "--json", *options))


def read(world, path, **options):
    world.after_tool("read", "Read", file_path=path, **options)


def rows(world, **options):
    lines = world.run("status", "--all-projects", cwd=world.root, **options).splitlines()
    return [re.split(r"  +", line) for line in lines]


def started_in(world, *projects):
    write(world.config / "history.jsonl", "".join(json.dumps({"project": str(path)}) + "\n" for path in projects))


@pytest.fixture
def blog(world):
    """The memory folder of a second project."""
    project = world.home / "blog"
    folder = world.config / "projects" / slug(str(project)) / "memory"
    write(project / "src/app.py", "")
    write(folder / "drafts.md", memory_text("drafts", "Drafts are private."), age_days=8)
    write(folder / "MEMORY.md", "- [drafts](drafts.md) — always follow the drafts rule\n")
    started_in(world, world.project, project)
    return folder


def test_status_is_one_screen(world):
    plant(world)
    world.run("lock", "acquire", "--reason", "pruning")
    write(world.project / "HANDOFF.md", "Next", age_days=2)
    screen = world.run("status")
    assert screen.count("\n") <= 24
    for part in (
        "207 of 200 lines: cut off",
        "of 25,000 characters",
        "2 path-moved",
        "40 days",
        "pruning",
        "2 days old",
    ):
        assert part in screen
    assert json.loads(world.run("status", "--json"))["problems"]["secret"] == 1


def test_it_says_what_claude_read_lately_and_what_never(world):
    tax, cart, _ = (world.remember(name) for name in ("tax", "billing/cart", "fonts"))
    assert "has not been seen to read" in world.run("status") and ask(world)["reads_since"] is None
    for path in (cart, tax, world.index):
        read(world, path)
    for name, days in {".first": 9, "billing/cart.md": 9, "tax.md": 2}.items():
        os.utime(folder_state(world.memory, "reads", name), (time.time() - days * DAY,) * 2)
    read(world, cart)
    since = time.strftime("%Y-%m-%d", time.localtime(time.time() - 9 * DAY))
    assert (
        "Read      billing/cart.md (under a minute ago)\n"
        "          tax.md (2 days ago)\n"
        f"Unread    fonts.md (counting since {since})\n"
    ) in world.run("status")
    assert [entry["file"] for entry in ask(world)["read"]] == ["billing/cart.md", "tax.md"]


def test_a_read_counts_when_its_note_is_silenced_and_not_in_a_scheduled_run(world):
    write(world.config / "memkeeper/config.yaml", "hooks: {read: false}\n")
    read(world, world.remember("tax"))
    read(world, world.remember("cart"), env={UNATTENDED: "1"})
    assert ask(world)["unread"] == ["cart.md"]


def test_a_read_that_cannot_be_recorded_still_gets_its_note(world):
    stale = world.story({"src/old.py": "x = 1\n"}, "See `src/old.py`.", {"src/old.py": None, "src/new.py": ""})
    write(world.root / folder_state(world.memory, "reads"), "")
    assert "src/old.py" in world.after_tool("read", "Read", file_path=stale)


def test_each_project_has_a_row(world, blog):
    world.commit({"src/app.py": ""})
    world.remember("tax", age_days=6)
    read(world, world.remember("cart"))
    write(world.index, world.index.read_text() + "Some text.\n" * 200)
    (world.config / "projects/never-used/memory").mkdir(parents=True)
    headings, shop, other = rows(world)
    problems = str(sum(ask(world)["problems"].values()))
    expected = {"Project": os.path.normpath("~/My Projects/shop"), "Memories": "2", "Index": "cut off"}
    expected |= {"Problems": problems, "Last read": "under a minute ago", "Saved this week": "cart.md and 1 more"}
    assert problems != "0" and dict(zip(headings, shop, strict=True)).items() >= expected.items()
    expected = {"Memories": "1", "Index": "0%", "Problems": "0", "Last read": "-", "Saved this week": "-"}
    assert dict(zip(headings, other, strict=True)).items() >= expected.items()
    assert ask(world, "--all-projects") == [ask(world), ask(world, "--repo", world.home / "blog")]


def test_a_count_that_may_be_short_is_marked(world, blog):
    world.story({"src/old.py": "x = 1\n"}, "See `src/old.py`.", {"src/old.py": None, "src/new.py": ""})
    world.project.rename(world.root / "origin")
    git(world.root, "clone", "--depth=1", (world.root / "origin").as_uri(), world.project)
    started_in(world, world.project)
    headings, *table, gap, unknown = rows(world)
    assert [row[headings.index("Problems")] for row in table] == ["0?", "0?"]
    assert "shallow" in gap[0] and "project is not known" in unknown[0]


def test_a_subagents_folder_goes_by_its_own_path(world, blog):
    write(world.home / "blog/.claude/agent-memory/editor/MEMORY.md", "Be brief.")
    assert [row[0].replace(os.sep, "/") for row in rows(world)[1:]] == ["~/blog", "~/blog/.claude/agent-memory/editor"]


def test_a_folder_that_was_deleted_whole_is_still_shown(world, blog):
    world.run("log", "--memory", blog)
    shutil.rmtree(blog)
    assert "blog: 1 memory vanished: drafts.md." in rows(world)[-1][0]


def test_one_bad_folder_hides_no_other(world, blog):
    world.remember("tax")
    write(world.root / folder_state(world.memory, "kept.json"), "{")
    write(world.root / folder_state(blog, "project.json"), "{")
    started_in(world, world.project)
    _, row, _, failure = rows(world, status=2)
    assert "blog" in row[0] and "kept.json is damaged" in failure[0]


def test_with_no_memory_anywhere(world):
    assert rows(world) == [["There is no memory on this machine yet."]] and ask(world, "--all-projects") == []
