"""A plan stays inside the folder, remembers what it was worked out from, and shows what it would do."""

import os
import time

import pytest

from memkeeper.core.errors import Refused
from memkeeper.core.state import folder_state
from memkeeper.markdown.splices import spliced
from memkeeper.memory.document import Document
from memkeeper.memory.plan import Content, Plan, diff, read_content, same_bytes
from memkeeper.memory.snapshot import Snapshot

from support.world import DAY, write

NEW = Content(b"New.", 0o644, 0)
with_modes = pytest.mark.skipif(os.name == "nt", reason="modes do not tell there")


@pytest.fixture
def plan(world):
    for name in ("tax.md", "MEMORY.md", "_kg/acme.md", "notes.txt"):
        write(world.memory / name, "Old.", age_days=9)
    write(world.home / "shared/far.md", "Far.")
    (world.memory / "near.md").symlink_to("tax.md")
    (world.memory / "far.md").symlink_to(world.home / "shared/far.md")
    (world.memory / "shared").symlink_to(world.home / "shared")
    return Plan(Snapshot.read(str(world.memory)))


def is_old(content):
    return content.mtime_ns / 1e9 < time.time() - DAY


@pytest.mark.parametrize(
    ("splices", "text"),
    [
        ([(3, 4, "D"), (0, 1, "A")], "AbcD"),
        ([(0, 1, "A"), (1, 2, "B")], "ABcd"),
        ([(0, 2, "X"), (1, 3, "Y")], "Xcd"),
        ([(1, 2, "short"), (1, 3, "L")], "aLd"),
        ([(1, 3, "R"), (1, 1, "+")], "a+Rd"),
    ],
)
def test_of_two_splices_that_overlap_the_first_is_made(splices, text):
    assert spliced("abcd", splices) == text


def test_what_is_read_of_a_directory_entry(world, plan):
    assert read_content(str(world.memory / "near.md"))[::3] == (b"tax.md", True)
    assert read_content(str(world.memory / "none.md")) is None
    with pytest.raises(Refused, match="not a regular file"):
        read_content(str(world.memory / "_kg"))


def test_a_link_is_not_the_same_as_a_file_that_holds_its_target():
    assert same_bytes(NEW, NEW._replace(mode=0, mtime_ns=1)) and same_bytes(None, None)
    assert not same_bytes(None, NEW)
    assert not any(same_bytes(NEW, other) for other in (None, NEW._replace(is_link=True), NEW._replace(data=b"")))


@pytest.mark.parametrize("name", ["../out.md", "../memory-2/out.md", "shared/far.md", "shared/new/deep.md"])
def test_no_name_leads_out_of_the_folder(plan, name):
    with pytest.raises(Refused, match="behind a link or outside"):
        plan.put(name, NEW)
    assert plan.changes == {}


def test_a_write_follows_a_link_inside_the_folder_and_no_other(plan):
    with pytest.raises(Refused, match="leads out"):
        plan.write("far.md", "New.")
    plan.write("near.md", "New.")
    assert list(plan.changes) == ["tax.md"]
    assert {plan.snapshot.documents[name].text for name in ("near.md", "tax.md")} == {"New."}


def test_a_link_that_the_plan_makes_is_followed_too(plan):
    plan.move("far.md", "moved.md")
    assert not plan.can_edit("moved.md") and plan.snapshot.documents["moved.md"].text == "Far."


def test_a_file_outside_is_written_at_its_real_path_and_stays_out_of_the_snapshot(world, plan):
    before = plan.snapshot
    plan.write_outside(str(world.memory / "far.md"), "New.")
    assert list(plan.changes) == [str(world.home / "shared/far.md")] and plan.snapshot is before


def test_a_change_keeps_its_first_version_and_goes_when_it_is_taken_back(plan):
    original = plan.content("tax.md")
    for text in ("One.", "Two."):
        plan.write("tax.md", text)
    assert (plan.changes["tax.md"].before, plan.text("tax.md")) == (original, "Two.")
    plan.write("tax.md", "Old.")
    plan.put("none.md", None)
    assert plan.changes == {}
    plan.put("tax.md", original._replace(mode=0o400))
    assert list(plan.changes) == ["tax.md"]


@pytest.mark.parametrize("since", ["edited", "deleted"])
def test_a_change_is_from_the_text_that_it_was_worked_out_from(world, plan, since):
    write(world.memory / "tax.md", "Edited.") if since == "edited" else (world.memory / "tax.md").unlink()
    plan.move("tax.md", "moved.md")
    assert plan.changes["tax.md"].before.data == plan.changes["moved.md"].after.data == b"Old."


def test_the_snapshot_shows_the_plan_so_far(plan):
    plan.write("tax.md", "New.")
    plan.move("tax.md", "moved.md")
    plan.put("binary.md", NEW._replace(data=b"\xff"))
    plan.put("new.txt", NEW)
    plan.put("dangling.md", Content(b"none.md", 0o777, 0, is_link=True))
    assert plan.snapshot.documents["moved.md"].text == "New."
    assert {"binary.md", "new.txt", "dangling.md"} <= plan.snapshot.others
    assert "tax.md" not in {*plan.snapshot.documents, *plan.snapshot.others} and plan.text("tax.md") == ""


def test_only_a_memory_keeps_its_age_and_only_through_a_repair(world, plan):
    for name in ("tax.md", "MEMORY.md", "_kg/acme.md", "notes.txt", "new.md"):
        plan.write(name, "New.")
    plan.write_outside(str(write(world.project / "CLAUDE.md", "Old.", age_days=9)), "New.")
    assert [name for name, change in plan.changes.items() if is_old(change.after)] == ["tax.md"]
    plan.rewrite("near.md", "Newer.")
    assert not is_old(plan.content("tax.md")) and plan.text("tax.md") == "Newer." and "near.md" not in plan.changes


@with_modes
def test_a_file_keeps_its_mode_and_a_new_one_is_as_private_as_the_folder(world, plan):
    (world.memory / "tax.md").chmod(0o604)
    world.memory.chmod(0o750)
    for name in ("tax.md", "new.md"):
        plan.write(name, "New.")
    assert [plan.content(name).mode for name in ("tax.md", "new.md")] == [0o604, 0o640]


def test_an_edit_is_noted_only_if_it_changes_something(world, plan):
    tax = plan.snapshot.documents["tax.md"]
    plan.edit(tax, [(0, 1, "O")])
    assert plan.edits == []
    plan.edit(tax, iter([(0, 1, "Bo")]))
    assert plan.edits == [(tax, [(0, 1, "Bo")])] and plan.text("tax.md") == "Bold."


def test_an_edit_outside_is_made_and_noted(world, plan):
    path = str(write(world.project / "CLAUDE.md", "Old."))
    document = Document(path, "Old.", 0)
    plan.edit_outside(document, [(0, 1, "Bo")])
    assert plan.text(path) == "Bold." and plan.edits == [(document, [(0, 1, "Bo")])]


def test_a_file_that_is_changed_twice_is_still_checked_against_what_was_first_there(world, plan):
    plan.write("notes.txt", "One.")
    plan.write("notes.txt", "Two.")
    assert plan.changes["notes.txt"].before.data == b"Old."


def test_a_plan_for_a_folder_that_is_yet_to_be_made(world):
    plan = Plan(Snapshot.read(str(world.home / "new")))
    plan.write("tax.md", "New.")
    assert (plan.content("tax.md").mode, plan.today) == (0o644, time.strftime("%Y-%m-%d", time.localtime(plan.now)))
    assert plan.now > time.time() - DAY and Plan(plan.snapshot, now=5).now == 5


def test_a_free_name_is_taken_neither_on_disk_nor_by_the_plan(plan):
    plan.put("tax-2.md", NEW)
    assert [plan.free_name(name) for name in ("new.md", "notes.txt", "tax.md")] == ["new.md", "notes-2.txt", "tax-3.md"]


def test_the_diff_shows_moves_and_our_own_records_briefly(plan):
    plan.move("notes.txt", "moved.txt")
    plan.put("copy.txt", plan.content("moved.txt"))
    plan.write("tax.md", "New.")
    plan.write_outside(folder_state(plan.folder, "kept.json"), "hashes")
    shown = diff(plan.changes)
    assert shown.startswith("moved notes.txt -> moved.txt\n") and shown.count("moved.txt") == 1
    assert all(part in shown for part in ("copy.txt", "+Old.", "-Old.", "+New.", "noted in")) and "hashes" not in shown
