import os

import pytest
import yaml

from support.planted import TOKEN, plant
from support.world import code, contents, memory_text, write


def remark(world):
    return f" (renamed to `src/b.py` in {world.git('rev-parse', 'HEAD')[:7]})"


def test_safe_fixes_only_and_a_second_run_changes_nothing(world):
    plant(world)
    before = contents(world.memory, times=True)
    assert "(renamed to `tools/publish.sh` in " in world.run("fix", "--dry-run")
    assert contents(world.memory, times=True) == before
    assert "hotfix-policy.md:8 link-misspelt" in world.run("fix")
    after = contents(world.memory, times=True)
    assert {name for name in after if after[name] != before[name]} == {
        "MEMORY.md",
        "route-auditing.md",
        "site-publishing.md",
    }
    assert not {"path-moved", "index-orphan"} & set(world.rules())
    assert "Nothing to change" in world.run("fix") and contents(world.memory, times=True) == after
    world.run("fix", "--unsafe")
    assert "link-misspelt" not in world.rules()


def test_only_the_bytes_meant_to_change_do(world):
    world.commit({"src/a.py": code("a")}, age_days=40)
    world.move("src/a.py", "src/b.py")
    text = "\ufeff---\nname: no\ndescription: Note: see #1\ntype: user\n---\r\nUse src/a.py \r\nlast"
    path = write(world.remember("real"), text, age_days=30)
    path.chmod(0o440)
    (world.memory / "alias.md").symlink_to("real.md")
    stamp = path.stat().st_mtime_ns
    world.run("fix")
    assert (
        path.read_bytes()
        == text.replace("a.py", f"a.py{remark(world)}").replace("Note: see #1", '"Note: see #1"').encode()
    )
    assert (path.stat().st_mode & 0o777, path.stat().st_mtime_ns) == (0o440, stamp)
    assert os.readlink(world.memory / "alias.md") == "real.md"


def test_nothing_outside_the_folder_is_written_unasked(world):
    world.commit({"src/a.py": code("a"), "CLAUDE.md": "Use src/a.py\n"})
    world.move("src/a.py", "src/b.py")
    outside = write(world.root / "outside.md", memory_text("linked", "Use src/a.py and [[deploys]]"))
    world.remember("linked").unlink()
    world.remember("deploys")
    (world.memory / "linked.md").symlink_to(outside)
    assert "2 problems are left" in world.run("fix")
    world.run("fix", "--instructions")
    assert "leads out of the memory folder" in world.run("retire", "deploys", "--reason", "x", status=1)
    assert (
        "src/a.py" in outside.read_text()
        and (world.project / "CLAUDE.md").read_text() == f"Use src/a.py{remark(world)}\n"
    )
    world.run("undo")
    assert world.git("status", "--porcelain") == ""


@pytest.mark.parametrize("rest", ["", "title: Deploys: never\n"])
@pytest.mark.parametrize("written", [r'"\ud83d\ude80 Deploy"', r'"Say \"no\" in C:\work"', "'It''s 'done''"])
def test_an_escape_in_a_description_is_never_turned_into_text(world, written, rest):
    header = f"---\nname: m\ndescription: {written}\n{rest}type: user\n---\nBody.\n"
    memory = write(world.memory / "m.md", header)
    world.run("fix")
    assert f"description: {written}\n" in memory.read_text()
    assert ("🚀 Deploy" in world.index.read_text(encoding="utf-8")) == ("ud83d" in written)


def test_an_index_link_is_mended_and_not_listed_twice(world):
    world.remember("topics/Deploy_Rules", listed=False)
    write(world.index, "- [Deploys](deploy-rules.md#why) — never on Friday\n")
    world.run("fix")
    assert world.index.read_text() == "- [Deploys](topics/Deploy_Rules.md#why) — never on Friday\n"


def test_an_orphan_joins_the_entries_of_its_type(world):
    for name, kind in (("a", "feedback"), ("b", "project"), ("c", "feedback")):
        world.remember(name, name, listed=False, kind=kind, description="Fixed in #12")
    write(world.index, "## Feedback\r\n- [A](a.md)\r\n  - detail\r\n\r\n## Project\r\n- [B](b.md)\r\n")
    world.run("fix")
    assert b"  - detail\r\n- [C](c.md) \xe2\x80\x94 Fixed in #12\r\n\r\n## Project" in world.index.read_bytes()


@pytest.mark.parametrize("index", [None, "", "\ufeff", "Prose with no line end", "```\nan unclosed fence\n", "<!-- x"])
def test_odd_names_and_descriptions_stay_text(world, index):
    description = f'"[x](gone.md) [[no]] <!-- `code [1]` ` {TOKEN} \\\\"'
    write(world.memory / "a (1) #%[b]`.md", memory_text('"] ` ["', "Text.", description=description))
    if index is not None:
        write(world.index, index)
    world.run("fix")
    assert [
        finding for finding in world.findings() if "index" in finding["rule"] or finding["file"] == "MEMORY.md"
    ] == []
    assert "Nothing to change" in world.run("fix")


def test_an_index_link_to_a_project_file_follows_its_move(world):
    index = "- [Guide](../../docs/guide.md) — how to release\n- [Again](docs/guide.md) — from the root\n"
    world.commit({"docs/guide.md": "Tag the commit, then announce it.", ".claude/memory/MEMORY.md": index})
    world.move("docs/guide.md", "manual/release.md")
    world.run("index", "--memory", ".claude/memory")
    assert (world.project / ".claude/memory/MEMORY.md").read_text() == index.replace("docs/guide", "manual/release")


@pytest.mark.parametrize(("text", "hook"), [("# Scene rules\n> Note", "Scene rules"), ("Be brief. More.", "Be brief.")])
def test_without_a_description_the_entry_uses_the_title_or_first_sentence(world, text, hook):
    write(world.memory / "bare.md", text)
    world.run("fix")
    assert world.index.read_text() == f"- [Bare](bare.md) — {hook}\n"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"Done" means "deployed"', '"Done" means "deployed"'),
        ('"Say "no" on Fridays"', 'Say "no" on Fridays'),
        ("'The users' data stays'", "The users' data stays"),
    ],
)
def test_quoting_keeps_the_quotation_marks_that_are_text(world, written, meant):
    memory = world.remember("words", description=written)
    world.run("fix")
    assert yaml.safe_load(memory.read_text().split("---")[1])["description"] == meant
