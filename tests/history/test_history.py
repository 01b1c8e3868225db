import json
import os
import shlex
import shutil

import pytest

from support.planted import TOKEN
from support.world import contents, write


def log(world):
    return json.loads(world.run("log", "--json", "-n", 1000))


def run_offered_command(world, reply):
    world.run(*shlex.split(reply["systemMessage"].partition("memkeeper restore")[2].replace("--", "restore --", 1)))


@pytest.fixture
def recorded(world):
    for number in range(30):
        world.remember(f"fact-{number}", f"Fact {number}.", age_days=10)
    assert world.hook("checkpoint") is None
    return contents(world.memory, times=True)


def test_changes_by_anyone_are_listed_shown_and_undone(world, recorded):
    path = world.memory / "fact-1.md"
    stamp = path.stat().st_mtime_ns
    path.write_text(path.read_text().replace("Fact", "Myth"))
    os.utime(path, ns=(stamp, stamp))
    world.hook("checkpoint", "Stop", session="abcdef0123")
    world.run("retire", "fact-2", "--reason", "done", session="second")
    write(world.memory / "notes/new.txt", b"\xff binary")
    assert [(entry["author"], entry["summary"]) for entry in log(world)] == [
        ("", "added notes/new.txt"),
        ("session second", "retire fact-2"),
        ("seen after session abcdef01", "edited fact-1.md"),
    ]
    assert "-Fact 1.\n+Myth 1.\n" in world.run("diff", 1)
    for _ in range(3):
        world.run("undo")
    assert contents(world.memory, times=True) == recorded
    assert "nothing to undo" in world.run("undo", status=1)
    world.run("undo", 6)
    assert "Myth" in path.read_text()


def test_undo_keeps_later_work_or_refuses(world, recorded):
    world.run("retire", "fact-2", "--reason", "done")
    world.remember("later")
    world.run("undo", 1)
    assert (
        world.index.read_bytes()
        == recorded["MEMORY.md"][0] + b"- [later](later.md) \xe2\x80\x94 always follow the later rule\n"
    )
    write(world.memory / "later.md", "reworked")
    before = contents(world.memory)
    assert "would overwrite later work in later.md" in world.run("undo", 2, status=1)
    assert contents(world.memory) == before


def test_vanished_memories_are_reported_once_and_come_back(world, recorded):
    lines = world.index.read_text().splitlines(keepends=True)
    for number in range(3, 26):
        (world.memory / f"fact-{number}.md").unlink()
    write(world.index, "".join(lines[:3] + lines[26:]))
    reply = world.hook("checkpoint")
    for told in (reply["systemMessage"], reply["hookSpecificOutput"]["additionalContext"]):
        assert "23 memories vanished" in told and all(f"fact-{number}.md" in told for number in range(3, 26))
    assert world.hook("checkpoint") is None
    world.remember("later")
    run_offered_command(world, reply)
    assert world.index.read_text().startswith("".join(lines)) and world.problems() == []
    assert contents(world.memory, times=True)["fact-9.md"] == recorded["fact-9.md"]


@pytest.mark.parametrize("loss", ["most of the index", "the index", "the folder"])
def test_other_losses(world, recorded, loss):
    if loss == "most of the index":
        write(world.index, world.index.read_text().split("\n")[0] + "\n")
    else:
        world.index.unlink() if loss == "the index" else shutil.rmtree(world.memory)
    assert world.hook("checkpoint", "Stop") is None
    run_offered_command(world, world.hook("checkpoint"))
    assert {n: entry[0] for n, entry in contents(world.memory).items()} == {n: e[0] for n, e in recorded.items()}


def test_what_is_not_a_loss(world, recorded):
    world.run("retire", "fact-1", "--reason", "done")
    (world.memory / "fact-2.md").rename(world.memory / "renamed.md")
    write(world.memory / "_retired-by-hand/fact-3.md", "edited on the way")
    (world.memory / "fact-3.md").unlink()
    write(world.index, world.index.read_text().replace("always follow", "obey"))
    (world.memory / "fact-4.md").unlink()
    world.run("restore", "fact-4")
    assert world.hook("checkpoint") is None


def test_the_history_is_private_and_outside_the_folder(world, recorded):
    world.run("retire", "fact-1", "--reason", "done")
    assert (world.config / "memkeeper").stat().st_mode & 0o077 == 0
    assert not list(world.memory.rglob(".*"))


def test_purge_leaves_no_trace_of_a_secret(world, recorded):
    world.remember("draft", "Text.", description=f"Use: {TOKEN}")
    world.hook("checkpoint", "Stop"), world.hook("lint")
    path = (world.memory / "draft.md").rename(world.memory / "ci.md")
    assert TOKEN not in world.run("diff", 1) + world.run("diff") + world.run("fix", "--dry-run")
    assert "still holds a credential" in world.run("purge", "ci", status=1)
    write(path, "Ask for the token.")
    world.run("purge", "ci")
    assert not any(TOKEN.encode() in (entry[0] or b"") for entry in contents(world.config).values())
    assert "its past was purged" in world.run("undo") and path.read_text() == "Ask for the token."


def test_a_newer_format_is_refused_and_left(world, recorded):
    manifest = next(world.config.glob("memkeeper/folders/*/history/manifest.json"))
    write(manifest, '{"version": 2}')
    assert "written by a newer memkeeper" in world.run("retire", "fact-1", "--reason", "done", status=2)
    assert contents(world.memory, times=True) == recorded


def test_a_credential_does_not_spread_and_purge_follows_it(world, recorded):
    world.remember("ci", f"Use {TOKEN}", listed=False)
    write(world.index, world.index.read_text() + f"- [CI](ci.md) — <code>{TOKEN}</code>\n")
    assert TOKEN not in world.run("merge", "fact-1", "ci") + world.run("diff")
    assert TOKEN not in next(world.memory.glob("*/REPORT.md")).read_text()
    assert "fact-1.md" in world.run("purge", "ci", status=1)
    for path in (world.memory / "fact-1.md", *world.memory.glob("*/ci.md")):
        write(path, "Ask for it.")
    world.run("purge", "ci")
    assert not any(TOKEN.encode() in (entry[0] or b"") for entry in contents(world.config).values())


def test_an_earlier_retirement_of_the_day_is_undone_and_a_later_mode_kept(world, recorded):
    for name in ("fact-1", "fact-9"):
        world.run("retire", name, "--reason", "done")
    world.run("undo", 1)
    report = next(world.memory.glob("*/REPORT.md")).read_text()
    assert "fact-9" in report and "- fact-1.md" not in report and world.problems() == []
    world.index.chmod(0o600)
    world.run("undo", 3)
    assert world.index.stat().st_mode & 0o777 == 0o600
