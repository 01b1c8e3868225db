"""The log, one memory's past, and going back in it."""

import json
import os
import pty
import re
import shutil

import pytest

from support.planted import TOKEN
from support.world import contents, memory_text, write

STORY = "Carts expire after {} when nobody has opened them since they were filled."


def log(world, *arguments):
    return json.loads(world.run("log", "--json", *arguments))


def is_anywhere(world, text):
    return any(text.encode() in (entry[0] or b"") for entry in contents(world.config).values())


@pytest.fixture
def basket(world):
    """cart.md is edited (1), renamed (2), and renamed again with an edit (4). Change 3 is another memory's."""
    path = world.remember("cart", STORY.format("a day"))
    world.run("log")
    write(path, memory_text("cart", STORY.format("a week")))
    world.run("log")
    path = path.rename(world.memory / "trolley.md")
    world.run("log")
    world.remember("other")
    world.run("log")
    path.unlink()
    path = write(world.memory / "basket.md", memory_text("basket", STORY.format("a month")))
    world.run("log")
    return path


def test_a_memorys_past_crosses_renames_and_retirements(world, basket):
    world.run("retire", "basket", "--reason", "done")
    assert log(world, "basket")[0]["action"] == "retired basket.md, by retire"
    world.run("restore", "basket")
    assert [(entry["id"], entry["action"]) for entry in log(world, "basket")] == [
        (6, "restored basket.md, by restore"),
        (5, "retired basket.md, by retire"),
        (4, "renamed trolley.md to basket.md, +3 -3 lines"),
        (2, "renamed cart.md to trolley.md"),
        (1, "edited cart.md, +1 -1 lines"),
    ]
    assert "memkeeper restore basket.md --change N" in world.run("log", "basket")
    assert [entry["id"] for entry in log(world, "cart", "-n", 1)] == [2]
    assert "Did you mean basket.md?" in world.run("log", "baskett", status=2)


@pytest.mark.parametrize(("number", "expiry"), [(1, "a day"), (2, "a week"), (4, "a week")])
@pytest.mark.parametrize("now", ["in use", "retired", "deleted"])
def test_a_version_comes_back_under_the_latest_name(world, basket, number, expiry, now):
    if now == "retired":
        world.run("retire", "basket", "--reason", "done")
    elif now == "deleted":
        basket.unlink()
    world.run("restore", "basket", "--change", number)
    assert basket.read_text() == memory_text("cart", STORY.format(expiry))
    assert sorted(path.name for path in world.memory.glob("*.md")) == ["MEMORY.md", "basket.md", "other.md"]


def test_a_change_that_did_not_touch_the_memory_is_refused(world, basket):
    before = contents(world.memory)
    assert "memkeeper log basket.md" in world.run("restore", "basket", "--change", 3, status=1)
    assert "There is no change 9" in world.run("restore", "basket", "--change", 9, status=1)
    assert contents(world.memory) == before


def test_a_file_and_a_change_that_are_unrelated_both_come_back(world):
    paths = [world.remember(name) for name in "ab"]
    for path in paths:
        world.run("log")
        path.unlink()
    world.run("restore", "b", "--change", 1)
    assert all(path.exists() for path in paths)


def test_a_new_memory_is_not_taken_for_a_deleted_one(world):
    old = world.remember("old", STORY.format("a day"))
    world.run("log")
    old.unlink()
    world.remember("new", "Invoices are rounded half up when nobody has said otherwise.")
    assert [entry["action"] for entry in log(world, "new")] == ["added new.md"]


def test_a_damaged_version_is_never_put_back(world, basket):
    for blob in world.config.glob("memkeeper/folders/*/history/blobs/*"):
        write(blob, blob.read_bytes().replace(b"a day", b"a dog"))
    before = contents(world.memory)
    assert "is damaged" in world.run("restore", "basket", "--change", 1, status=2)
    assert "is damaged" in world.run("undo", 1, status=2)
    assert contents(world.memory) == before
    world.run("restore", "basket", "--change", 2)


def test_the_log_says_what_a_command_changed(world):
    world.remember("listed")
    for name in "abc":
        world.remember(name, name, listed=False)
    world.run("fix")
    world.run("undo")
    undo, fix = (entry["summary"] for entry in log(world))
    assert fix == "fix: Listed a.md in MEMORY.md; Listed b.md in MEMORY.md; and 1 more"
    assert undo.startswith("undo: Undid change 1: fix: Listed a.md")
    assert "and 1 more (undone)" in world.run("log")


def test_a_session_is_named_by_its_folder_branch_and_start(world):
    world.commit()
    world.git("worktree", "add", "-b", "feat/refunds", "../refunds")
    there = world.project.parent / "refunds"
    path = world.remember("tax")
    world.hook("checkpoint", session="abcdef0123", cwd=str(there))
    write(path, "Edited.")
    world.hook("checkpoint", "Stop", session="abcdef0123", cwd=str(there))
    world.run("retire", "tax", "--reason", "done", session="abcdef0123")
    world.run("lock", "acquire", session="abcdef0123")
    whereabouts = r"\(in ~.My Projects.refunds on feat/refunds, started \d{4}-\d\d-\d\d \d\d:\d\d\)"
    command, seen = (entry["author"] for entry in log(world))
    assert re.fullmatch(f"session abcdef01 {whereabouts}", command)
    assert re.fullmatch(f"seen after session abcdef01 {whereabouts}", seen)
    assert re.search(f"session abcdef0123 {whereabouts}", world.run("lock", "status"))
    assert re.search(whereabouts, world.guard("Write", file_path=path)["systemMessage"])
    world.hook("checkpoint", "SessionEnd", session="abcdef0123", cwd=str(there))
    assert os.listdir(world.config / "memkeeper/whereabouts") == []


@pytest.mark.parametrize("command", [("retire", "done", "--reason", "x"), ("merge", "kept", "done"), ("fix",)])
def test_the_printed_undo_reverses_that_change_alone(world, command):
    world.remember("kept")
    done = world.remember("done", "Finished.", listed=False)
    printed = world.run(*command)
    precious = world.remember("precious", "Saved since.")
    world.run(*printed.rpartition("memkeeper ")[2].split())
    assert precious.exists() and done.exists()
    assert "precious.md" in world.index.read_text() and "done.md" not in world.index.read_text()


def test_a_bare_undo_of_anothers_change_says_what_it_removes(world):
    world.remember("done")
    world.run("retire", "done", "--reason", "x")
    precious = world.remember("precious", "Saved since.")
    assert "Undoing it removes precious.md, 1 line of MEMORY.md." in world.run("undo")
    assert "not yours" not in world.run("undo")
    world.run("restore", "precious", session="one")
    assert "not yours (session one)" in world.run("undo", "--dry-run", session="two")
    assert precious.exists()


@pytest.mark.parametrize(("answer", "status"), [(b"n\n", 1), (b"y\n", 0)])
def test_at_a_terminal_it_asks_first(world, answer, status):
    world.run("log")
    precious = world.remember("precious")
    ours, theirs = pty.openpty()
    process = world.spawn("undo", stdin=theirs, stdout=theirs)
    os.write(ours, answer)
    assert process.wait(60) == status
    os.close(ours), os.close(theirs)
    assert precious.exists() == bool(status)


@pytest.mark.parametrize(("purged", "spared"), [("plan", "plan-2"), ("plan-2", "plan")])
@pytest.mark.parametrize("folder_deleted", [False, True])
def test_purge_spares_a_namesake(world, purged, spared, folder_deleted):
    """The second plan.md is retired as plan-2.md, and the real plan-2.md as plan-2-2.md."""
    for name, text in (
        ("plan", "Text of plan, first."),
        ("plan", "Text of plan, second."),
        ("plan-2", "Text of plan-2,"),
    ):
        world.remember(name, text)
        world.run("retire", name, "--reason", "done")
    if folder_deleted:
        shutil.rmtree(next(world.memory.glob("_retired*")))
    else:
        for path in world.memory.glob("_retired*/plan*"):
            write(path, f"Blank {path.name}")
    world.run("purge", purged)
    assert not is_anywhere(world, f"Text of {purged},") and is_anywhere(world, f"Text of {spared},")
    world.run("restore", spared)
    assert (world.memory / f"{spared}.md").exists()


def test_purge_reaches_versions_under_earlier_names(world, basket):
    assert "Would erase 2 past versions of basket.md" in world.run("purge", "basket", "--dry-run")
    assert is_anywhere(world, "a day")
    world.run("purge", "basket")
    assert not is_anywhere(world, "a day") and not is_anywhere(world, "a week") and "a month" in basket.read_text()


def test_retire_warns_of_a_credential_and_purge_takes_it_out(world):
    world.remember("ci", f"The CI token is {TOKEN}. It lasts a year.")
    printed = world.run("retire", "ci", "--reason", "leaked")
    assert "Revoke it, then run: memkeeper purge ci.md" in printed and TOKEN not in printed
    assert "Would erase 1 past version" in world.run("purge", "ci.md", "--dry-run") and is_anywhere(world, TOKEN)
    assert "Took the credential out of _retired" in world.run("purge", "ci.md")
    assert not is_anywhere(world, TOKEN)
    world.run("restore", "ci")
    assert "The CI token is [redacted]. It lasts a year." in (world.memory / "ci.md").read_text()


def test_report_alone_shows_the_latest(world):
    assert "There is no report yet" in world.run("report", status=1)
    for folder in ("_retired-2020-01-01", "_retired-by-hand"):
        write(world.memory / folder / "REPORT.md", "Long ago.")
    world.remember("tax")
    world.run("retire", "tax", "--reason", "The ledger rounds now")
    world.run("report", "Checked the rest")
    shown = world.run("report")
    assert "- tax.md: The ledger rounds now.\n\n## Maintenance\n\n- Checked the rest\n" in shown
    assert "<!--" not in shown and "Long ago" not in shown


def test_a_retired_file_is_meant_rather_than_a_memory_that_declares_its_name(world):
    world.remember("plan", "First.")
    world.run("log")
    path = world.remember("plan", "Second.", listed=False)
    twin = write(world.memory / "plan-2.md", memory_text("plan", "Another."))
    world.run("retire", "plan.md", "--reason", "done")
    world.run("restore", "plan", "--change", 1)
    assert "First." in path.read_text() and "Another." in twin.read_text()


def test_the_memory_that_left_last_comes_back(world):
    world.remember("plan", "Retired.")
    world.run("retire", "plan", "--reason", "done")
    path = world.remember("plan", "Deleted.")
    world.run("log")
    path.unlink()
    world.run("restore", "plan")
    assert "Deleted." in path.read_text()


def test_purge_spares_the_memory_that_had_the_name_before(world):
    path = world.remember("plan", STORY.format("a day"))
    world.run("log")
    path = path.rename(world.memory / "carts.md")
    world.run("log")
    write(path, memory_text("plan", STORY.format("a week")))
    for text in (f"Deploy with {TOKEN}", "Deploy with the token in the vault."):
        world.remember("plan", text, listed=False)
        world.run("log")
    world.run("purge", "plan.md")
    assert not is_anywhere(world, TOKEN)
    world.run("restore", "carts.md", "--change", 1)
    assert "a day" in path.read_text()
