"""`promote` moves a memory into a rules folder, and one undo reverses both sides."""

import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from memkeeper.project.sharing import note_user

from support.planted import TOKEN
from support.world import contents, git, write

NESTED = (
    "---\nname: push\nmetadata:\n  type: feedback\n  triggers:\n    - run: 'git\\b.*\\s-f\\b'  # force\n---\n\nNever.\n"
)
AT_THE_TOP = "\ufeff---\r\nname: push\r\ntriggers:\r\n  - {edit: 'src/**', then: ask}\r\n---\r\n\r\nNever.\r\n"


def rules(world, scope="project"):
    return world.project / ".claude/rules" if scope == "project" else world.config / "rules"


@pytest.fixture
def push(world):
    world.remember("other", "See [[push]].")
    write(world.index, world.index.read_text() + "- [Push](push.md)\n")
    return world.remember("push", listed=False)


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
    assert not rule.is_symlink() and rule.read_text().endswith("\nNothing more to it.\n")


@pytest.mark.parametrize(("scope", "home"), [("project", ".claude/rules"), ("user", "~/.claude/rules")])
def test_references_lead_to_the_rule_and_come_back(world, push, scope, home):
    world.commit({"README.md": "# Shop\n"})
    path = world.remember("m", "Follow [the rule](push.md), [[push]] and push.md.")
    write(world.index, world.index.read_text() + "\nStart with `push.md`.\n")
    before = path.read_text(), world.index.read_text()
    world.run("promote", "push", "--to", scope)
    mark = f" (promoted to `{home}/push.md`)"
    assert path.read_text().endswith(f"Follow the rule{mark}, push{mark} and push.md{mark}.\n")
    assert world.index.read_text().endswith(f"Start with `push.md`{mark}.\n")
    assert world.findings() == []
    world.run("restore", "push")
    assert (path.read_text(), world.index.read_text()) == before


def test_what_only_the_index_or_the_description_said_goes_on_loading(world):
    world.remember("tax", "Why: the auditor said so.", listed=False, description="Always round half up")
    world.remember("rates")
    entry = "- [Tax](tax.md) — round up; EXCEPT Swiss invoices\n  - and refunds, see [[rates]]\n"
    write(
        world.index,
        entry + world.index.read_text(),
    )
    assert "EXCEPT Swiss invoices" in world.run("promote", "tax", "--to", "user")
    body = (rules(world, "user") / "tax.md").read_text(encoding="utf-8").partition("---\n\n")[2]
    assert body.startswith(
        "Always round half up\n\n- Tax — round up; EXCEPT Swiss invoices\n  - and refunds, see [rates]("
    )
    assert body.endswith(")\n\nWhy: the auditor said so.\n")


def test_what_the_text_says_already_is_not_said_twice(world):
    memory = world.remember("tax", "Round half up.", listed=False, description="Round half up")
    text = memory.read_text()
    write(world.index, "- [Tax](tax.md) — round half up\n")
    world.run("promote", "tax", "--to", "user")
    assert (rules(world, "user") / "tax.md").read_text() == text


@pytest.mark.parametrize("scope", ["project", "user"])
def test_the_rules_own_links_keep_their_targets(world, push, scope):
    files = [write(world.memory / name, "1") for name in ("sub/rates.csv", "sub/chart.png")]
    kept = "[code](src/tax.ts), [web](https://example.com/a.md), [top](#top)"
    text = f"[Sheet](rates.csv), ![chart](chart.png), [why](../push.md#why), [[other]], [me](tax.md). {kept}"
    world.remember("sub/tax", text, listed=False)
    assert "which only this machine has" in world.run("promote", "sub/tax", "--to", scope)
    rule = (rules(world, scope) / "tax.md").read_text()
    targets = [unquote(target).replace("~", str(world.home), 1) for target in re.findall(r"\]\((.*?)\)", rule)]
    meant = [*files, f"{push}#why", world.memory / "other.md", "tax.md"]
    assert list(map(Path, targets[:5])) == list(map(Path, meant)) and kept in rule


def test_a_rule_that_loads_only_for_some_files_is_told(world, push):
    write(push, "---\npaths: src/**\n---\nNever.\n")
    assert "loads only when Claude reads src/**" in world.run("promote", "push", "--to", "project")


@pytest.mark.parametrize("promoted_in", ["main", "linked"])
def test_the_memory_stays_until_every_worktree_has_the_rule(world, push, promoted_in):
    write(push, NESTED)
    world.commit({"README.md": "# Shop\n"})
    linked = world.home / "linked"
    world.git("worktree", "add", "-b", "side", str(linked))
    here, there = (world.project, linked) if promoted_in == "main" else (linked, world.project)
    assert f"stays in memory, as the rule is not yet in {Path('~') / there.relative_to(world.home)}" in world.run(
        "promote", "push", "--to", "project", cwd=here
    )
    assert "git" in world.run("triggers", cwd=there) and push.exists()
    assert "Nothing to change" in world.run("promote", "push", "--to", "project", cwd=here)
    git(here, "add", ".claude/rules")
    git(here, "commit", "-m", "Share the rule")
    git(there, "merge", "main" if promoted_in == "main" else "side")
    world.run("promote", "push", "--to", "project", cwd=here)
    assert not push.exists() and list(contents(rules(world))) == list(contents(linked / ".claude/rules")) == ["push.md"]


def test_a_memory_that_another_project_shares_stays(world, push):
    other = world.home / "My" / "Projects" / "shop"
    other.mkdir(parents=True)
    note_user(str(world.memory), str(other))
    assert f"not yet in {Path('~/My/Projects/shop')}" in world.run("promote", "push", "--to", "project")
    assert push.exists()


@pytest.mark.parametrize("case", ["credential", "index", "leads out", "not a folder", "ignores", "claudeMdExcludes"])
def test_what_is_refused(world, push, case):
    if case == "credential":
        write(push, f"Use {TOKEN}.")
    elif case == "leads out":
        (world.project / ".claude").symlink_to(world.config)
    elif case == "ignores":
        world.commit({".gitignore": ".claude/\n"})
    elif case == "claudeMdExcludes":
        write(world.settings, '{"claudeMdExcludes": ["**/rules/**"]}')
    elif case == "not a folder":
        write(rules(world), "")
    before = contents(world.memory)
    assert case in world.run("promote", "MEMORY.md" if case == "index" else "push", "--to", "project", status=1)
    assert contents(world.memory) == before and not list(world.home.rglob("rules/*"))


def test_a_credential_in_the_index_line_is_not_copied(world, push):
    write(world.index, f"- [Push](push.md) — with {TOKEN}\n")
    assert "credential" in world.run("promote", "push", "--to", "project", status=1)
    assert not rules(world).exists()


def test_neither_a_mark_nor_its_removal_outdates_an_index_line(world, push):
    world.remember("push-checks", "First see [the steps](push.md).")
    world.run("promote", "push", "--to", "project")
    assert "index-outdated" not in world.rules()
    world.run("restore", "push")
    assert "index-outdated" not in world.rules()
