"""retire, restore, merge, keep and prune."""

import os
import shutil
import time

import pytest

from support.planted import TOKEN
from support.world import contents, memory_text, write


def retired(world):
    return world.memory / f"_retired-{time.strftime('%Y-%m-%d')}"


def live(world):
    return {name: entry for name, entry in contents(world.memory).items() if not name.startswith("_retired")}


@pytest.fixture
def linked(world):
    write(world.remember("deploy", listed=False), memory_text("Deploy Rules", "Use the script. See [[other]]."), 50)
    world.remember("other", "See [[deploy-rules]], [[deploy|this]] and [the rule](deploy.md), `[[deploy]]`.", False)
    entries = "- [Deploy](deploy.md) — use the script\n  every time\n- [Other](other.md) — never skip review\n"
    write(world.index, f"# Index\n\nFirst read [the rules](deploy.md) twice.\n\n{entries}- [More](more-index.md)\n")
    write(world.memory / "more-index.md", "- `deploy.md` — use the script\n\nAlso in `deploy.md`.\n")


def test_retire_unlinks_and_restore_brings_everything_back(world, linked):
    before, original = live(world), contents(world.memory, times=True)["deploy.md"]
    world.run("retire", "Deploy Rules", "--reason", "We use\n[CI] now")
    assert contents(retired(world), times=True)["deploy.md"] == original
    assert "- deploy.md: We use \\[CI\\] now.\n" in (retired(world) / "REPORT.md").read_text()
    assert "First read the rules (retired) twice.\n\n- [Other]" in world.index.read_text()
    other = (world.memory / "other.md").read_text()
    assert "See deploy-rules (retired), this (retired) and the rule (retired), `[[deploy]]`." in other
    assert world.findings() == []
    shutil.rmtree(world.config / "memkeeper")  # months later, the history has expired
    world.run("restore", "deploy-rules")
    assert live(world) == before


@pytest.mark.parametrize("order", [("deploy", "other"), ("other", "deploy")])
@pytest.mark.parametrize("together", [True, False])
def test_memories_that_link_to_each_other_come_back_in_any_order(world, linked, order, together):
    before = live(world)
    for names in [("deploy", "other")] if together else [("deploy",), ("other",)]:
        world.run("retire", *names, "--reason", "done")
    for name in order:
        world.run("restore", name)
        assert world.problems() == [] and "link-dangling" not in world.rules()
    assert {**live(world), "MEMORY.md": 0} == {**before, "MEMORY.md": 0}


def test_the_same_words_for_two_memories_are_told_apart(world):
    for name in ("a", "b"):
        world.remember(name, name)
    path = world.remember("c", "For tax see [here](a.md). For shipping see [here](b.md).")
    world.run("retire", "a", "b", "--reason", "done")
    world.run("restore", "b")
    assert "For tax see here (retired). For shipping see [here](b.md)." in path.read_text()


@pytest.mark.parametrize("gap", ["", "\n"])
def test_an_entrys_sub_bullets_stay_in_sight(world, gap):
    world.remember("stays")
    before = world.index.read_text()
    world.remember("freeze")
    write(world.index, f"{world.index.read_text()}{gap}  - Finance signs off every exception\n")
    assert "1 line under its entry" in world.run("retire", "freeze", "--reason", "over")
    assert world.index.read_text() == before and "Finance signs off" in world.run("report")


def test_name_clashes_overwrite_nothing(world):
    for text in ("first", "second"):
        world.remember("REPORT", text)
        world.run("retire", "REPORT", "--reason", "done")
    assert sorted(os.listdir(retired(world))) == ["REPORT-memory-2.md", "REPORT-memory.md", "REPORT.md"]
    world.run("restore", "REPORT")
    assert "second" in (world.memory / "REPORT.md").read_text()
    assert "exists already" in world.run("restore", "REPORT", status=1)


def test_restore_from_a_folder_made_by_hand(world):
    write(world.memory / "_retired-2026-09-25/old-way.md", memory_text("old-way", "Text."))
    path = world.remember("new-way", "Unlike old-way (retired), this is short.")
    world.run("restore", "old-way.md")
    assert "Unlike [[old-way]], this" in path.read_text() and world.findings() == []


def test_retiring_a_second_index_keeps_its_memories_reachable(world):
    world.remember("post", listed=False)
    write(world.memory / "blog-index.md", "- [Post](post.md) — keep posts short\n")
    write(world.index, "- [Blog](blog-index.md)\n")
    world.run("retire", "blog-index", "--reason", "one is enough")
    assert world.findings() == []


def test_what_is_refused(world, linked):
    outside = write(world.root / "deploy.md", "")
    before = contents(world.memory)
    for name in ("../../../../../deploy.md", outside, "nothing"):
        assert "There is no memory" in world.run("retire", name, "--reason", "x", status=2)
    world.run("retire", "MEMORY.md", "--reason", "x", status=1)
    world.run("merge", "deploy", "deploy", status=1)
    world.run("restore", "deploy", status=1)
    retired(world).symlink_to(world.project)
    assert "behind a link" in world.run("retire", "deploy", "--reason", "x", status=1)
    retired(world).unlink()
    world.run("lock", "acquire", session="other")
    assert "locked by Claude Code session other" in world.run("retire", "deploy", "--reason", "x", status=1)
    world.run("lock", "release", "--force")
    assert contents(world.memory) == before and not os.listdir(world.project)


def test_a_report_cannot_send_a_file_out_of_the_folder(world):
    write(world.memory / "_retired-1/a.md", memory_text("a", ""))
    record = '{"kind": "file", "stored": "_retired-1/a.md", "memory": "%s"}'
    homes = ("../escaped.md", world.root / "escaped.md")
    write(world.memory / "_retired-1/REPORT.md", "".join(f"<!-- memkeeper {record % home} -->\n" for home in homes))
    world.run("restore", "a")
    assert (world.memory / "a.md").exists() and not list(world.root.rglob("escaped.md"))


def test_merge_drops_no_text_and_repoints_links(world):
    survivor = world.remember("keep", "First rule.")
    world.remember("sub/other", "Second rule. See [fan](../fan.md).", description="Only said here")
    world.remember("same", "First  rule.", description="First rule.")
    fan = world.remember("fan", "See [[other|it]], [x](sub/other.md#why) and [[same]].")
    world.run("merge", "keep", "other", "same")
    assert survivor.read_text().endswith(
        "First rule.\n\n## From other\n\nOnly said here\n\nSecond rule. See [fan](fan.md).\n"
    )
    wiki, link = " (merged into [[keep]])", " (merged into [keep.md](keep.md))"
    assert f"See it{wiki}, x{link} and same{wiki}." in fan.read_text()
    assert "(../fan.md)" in (retired(world) / "sub/other.md").read_text()
    assert world.findings() == [] and world.index.read_text().count("\n") == 2


@pytest.mark.parametrize("way_on", ["the other way round", "new frontmatter"])
def test_merge_does_not_disarm_a_rule(world, way_on):
    world.remember("plain", "Use pnpm.")
    write(world.remember("armed"), "---\ntriggers:\n  - run: npm install\n---\nNever use npm.\n")
    before = contents(world.memory)
    assert "(run: npm install)" in world.run("merge", "plain", "armed", status=1)
    assert contents(world.memory) == before
    if way_on == "new frontmatter":
        world.run("merge", "plain", "armed", "--body", "-", input="---\ntriggers: [run: npm i]\n---\nUse pnpm.\n")
    else:
        world.run("merge", "armed", "plain")
    assert "run: npm i" in world.run("triggers")


def test_merge_with_a_body(world):
    survivor = write(world.remember("keep"), memory_text("keep", "Old.").replace("\n", "\r\n"))
    world.remember("other")
    world.run("merge", "keep", "other", "--body", write(world.root / "body.md", "\ufeffOne\r\nrule.\r\n"))
    assert survivor.read_bytes() == memory_text("keep", "One\nrule.").replace("\n", "\r\n").encode()


def test_a_name_never_means_a_memory_of_another_type(world):
    world.remember("project_testing", "See [[feedback_testing]].")
    world.run("retire", "feedback_testing.md", "--reason", "x", status=2)
    assert world.rules() == ["link-dangling"]


@pytest.mark.parametrize("order", ["bc", "cb"])
@pytest.mark.parametrize("top", ["", "\ufeff"])
def test_entries_leave_with_their_sub_items_and_return_to_their_heading(world, order, top):
    for name in "abcd":
        world.remember(name, name)
    index = top + "- [A](a.md)\n\n## Two\n\n- [B](b.md)\n  - safe to wipe\n- [C](c.md)\n\n## Three\n  - [D](d.md)\n"
    write(world.index, index)
    world.run("retire", "a", "b", "c", "--reason", "x")
    assert world.index.read_text() == top + "\n## Two\n\n\n## Three\n  - [D](d.md)\n"
    for name in order + "a":
        world.run("restore", name)
    assert world.index.read_text() == index


def test_merge_keeps_text_that_is_only_part_of_the_survivors(world):
    survivor = world.remember("a", "Do not deploy on Fridays.")
    world.remember("b", "deploy on Fridays.")
    world.run("merge", "a", "b")
    assert survivor.read_text().endswith("\n\ndeploy on Fridays.\n")


def test_an_unreadable_index_is_named(world):
    world.remember("a")
    write(world.index, b"- [A](a.md) \x97 rule\n")
    assert "not UTF-8" in world.run("retire", "a", "--reason", "x", status=1)
    assert "not UTF-8" in world.run("index")


def test_merge_leaves_no_link_to_itself_and_mends_every_other(world):
    survivor = world.remember("keep", "Unlike [[other]], see [why](sub/other.md#why).")
    world.remember("sub/other", "As [the rule](../keep.md) says: [chart](chart.png), [docs](../../docs/), [x](/etc).")
    write(world.memory / "sub/chart.png", "")
    fan = world.remember("fan", "See [sub/other.md](sub/other.md).\n\n[ref]: sub/other.md")
    write(world.index, world.index.read_text() + "\nStart with `sub/other.md`.\n")
    world.run("merge", "keep", "other")
    assert "Unlike other, see [why](keep.md#why)." in survivor.read_text()
    assert "As the rule says: [chart](sub/chart.png), [docs](../docs/), [x](/etc)." in survivor.read_text()
    merged = "sub/other.md (merged into [keep.md](keep.md))"
    assert f"See {merged}.\n\nref: {merged}" in fan.read_text()
    assert "Start with `sub/other.md` (merged into keep.md)." in world.index.read_text()


def test_merge_mends_links_to_a_name_that_the_new_body_drops(world):
    write(world.remember("keep"), memory_text("Deploy Rules", "Old."))
    world.remember("other")
    fan = world.remember("fan", "See [[Deploy Rules]] and [[unknown]].")
    world.run("merge", "keep", "other", "--body", "-", input=memory_text("Shipping", "New."))
    assert "See [[keep]] and [[unknown]]." in fan.read_text()


@pytest.mark.parametrize(
    ("line", "is_told"),
    [
        ("Before scheduling, read `memory/who.md`.", True),
        ("See who.md.", True),
        ("See [[Who]].", True),
        ("See ~/.claude/projects/-shop/memory/who.md", True),
        (r"See memory\who.md", True),
        ("See docs/who.md, guess-who.md and who.mdx.", False),
        ("Ask who knows.", False),
    ],
)
def test_retire_tells_of_an_instruction_file_that_names_the_memory(world, line, is_told):
    instructions = write(world.project / "CLAUDE.md", f"# Shop\n{line}\n")
    world.remember("who")
    printed = world.run("retire", "who", "--reason", "old")
    assert (f"{instructions}:2 still names who.md" in printed) == is_told
    assert instructions.read_text() == f"# Shop\n{line}\n"


def test_merge_tells_too_unless_the_project_has_such_a_file(world):
    write(world.project / "CLAUDE.md", "Read who.md and notes.md.\n")
    write(world.project / "notes.md", "")
    for name in ("keep", "who", "notes"):
        world.remember(name)
    printed = world.run("merge", "keep", "who", "notes")
    assert "still names who.md" in printed and "still names notes.md" not in printed


def test_thousands_of_links_leave_and_come_back(world):
    for name in "ab":
        world.remember(name, name)
    path = world.remember("fan", "".join(f"- Item {n}: [here](a.md) or [here](b.md)\n" for n in range(1500)))
    before = path.read_text()
    world.run("retire", "a", "b", "--reason", "done")
    world.run("restore", "b")
    assert path.read_text() == before.replace("[here](a.md)", "here (retired)")
    world.run("restore", "a")
    assert path.read_text() == before


def test_a_credential_before_a_link_stays_out_of_the_report(world):
    world.remember("old")
    world.remember("ci", f"Use {TOKEN} as in [[old]].")
    world.run("retire", "old", "--reason", "done")
    assert TOKEN[-10:] not in (retired(world) / "REPORT.md").read_text()


@pytest.mark.parametrize("whole", [False, True], ids=["from the folder", "absolute"])
def test_of_two_retired_namesakes_the_path_says_which_comes_back(world, whole):
    for day, text in (("2026-01-01", "Older."), ("2026-02-01", "Newer.")):
        write(world.memory / f"_retired-{day}/plan.md", memory_text("plan", text))
    older = "_retired-2026-01-01/plan.md"
    world.run("restore", world.memory / older if whole else older)
    assert "Older." in (world.memory / "plan.md").read_text()


def test_a_link_that_its_author_marked_is_not_marked_twice(world):
    world.remember("a")
    path = world.remember("m", "See [[a]] (retired).")
    world.run("retire", "a", "--reason", "x")
    assert path.read_text().count("(retired)") == 1
