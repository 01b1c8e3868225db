"""`promote` moves a memory into a rules folder, and one undo reverses both sides."""

import pytest

from support.planted import TOKEN
from support.world import contents, write

NESTED = (
    "---\nname: push\nmetadata:\n  type: feedback\n  triggers:\n    - run: 'git\\b.*\\s-f\\b'  # force\n---\n\nNever.\n"
)
AT_THE_TOP = "\ufeff---\r\nname: push\r\ntriggers:\r\n  - {edit: 'src/**', then: ask}\r\n---\r\n\r\nNever.\r\n"


def rules(world, scope="project"):
    return world.project / ".claude/rules" if scope == "project" else world.config / "rules"


@pytest.fixture
def push(world):
    world.remember("other", "See [[push]].")
    return world.remember("push")


@pytest.mark.parametrize(("scope", "text"), [("project", NESTED), ("user", AT_THE_TOP)])
def test_the_rule_has_the_memorys_bytes_and_one_undo_reverses_both_sides(world, push, scope, text):
    write(push, text)
    before = contents(world.memory, times=True)
    world.run("promote", "push", "--to", scope, "--dry-run")
    assert not rules(world, scope).exists()
    world.run("promote", "push", "--to", scope)
    assert (rules(world, scope) / "push.md").read_bytes() == text.encode()
    assert not push.exists() and "push.md" not in world.index.read_text()
    assert "retired push.md, by promote" in world.run("log", "push")
    world.run("undo")
    assert contents(world.memory, times=True) == before and contents(rules(world, scope)) == {}


def test_it_overwrites_no_rule_and_undo_removes_no_edited_one(world, push):
    theirs = write(rules(world) / "push.md", "The team's own.")
    assert "push-2.md" in world.run("promote", "push", "--to", "project")
    edited = write(rules(world) / "push-2.md", "Reworded since.")
    assert "would overwrite later work" in world.run("undo", status=1)
    assert (theirs.read_text(), edited.read_text(), push.exists()) == ("The team's own.", "Reworded since.", False)


def test_a_memory_that_is_a_link_gives_its_text(world, push):
    push.symlink_to(push.rename(world.home / "push.md"))
    world.run("promote", "push", "--to", "project")
    rule = rules(world) / "push.md"
    assert not rule.is_symlink() and rule.read_text() == (world.home / "push.md").read_text()


def test_it_says_which_links_will_not_work_there(world, push):
    assert "still links to push.md" in world.run("promote", "other", "--to", "user")


@pytest.mark.parametrize("case", ["credential", "index", "leads out", "not a folder"])
def test_what_is_refused(world, push, case):
    if case == "credential":
        write(push, f"Use {TOKEN}.")
    elif case == "leads out":
        (world.project / ".claude").symlink_to(world.config)
    elif case == "not a folder":
        write(rules(world), "")
    before = contents(world.memory)
    assert case in world.run("promote", "MEMORY.md" if case == "index" else "push", "--to", "project", status=1)
    assert contents(world.memory) == before and not list(world.home.rglob("rules/*"))
