import os

import pytest

from memkeeper.core.text import units
from memkeeper.handoff.watch import PLACES

from support.planted import TOKEN
from support.world import short_of_time, write


def test_silent_without_one_and_on_other_sources(world):
    assert world.hook("handoff") is None
    write(world.project / "HANDOFF.md", " \n")
    assert world.hook("handoff") is None
    write(world.project / "HANDOFF.md", "Next: ship.")
    assert [s for s in ("startup", "resume", "clear", "compact", "fork") if world.hook("handoff", source=s)] == [
        "startup",
        "clear",
    ]


@pytest.mark.parametrize("place", ["HANDOFF.md", ".claude/HANDOFF.md"])
def test_found_from_a_subfolder_however_it_was_saved(world, place):
    world.commit({"src/a.py": ""}, age_days=9)
    write(world.project / place, f"\ufeffJust prose, ünïcode\r\nand\x1b {TOKEN}\r\n", age_days=3)
    told = world.told("handoff", cwd=str(world.project / "src"), env={"LC_ALL": "C"})
    assert "written 3 days ago" in told and told.endswith("Just prose, ünïcode\nand [redacted]")


def test_each_worktree_has_its_own(world):
    world.commit()
    world.git("worktree", "add", world.root / "tree")
    write(world.project / "HANDOFF.md", "main work")
    entered = {"cwd": str(world.root / "tree"), "env": {"CLAUDE_PROJECT_DIR": str(world.project)}}
    assert world.hook("handoff", **entered) is None
    write(world.root / "tree/HANDOFF.md", "tree work")
    assert world.told("handoff", **entered).endswith("tree work")


@pytest.mark.parametrize("link", ["HANDOFF.md", ".claude"])
def test_a_link_out_of_the_project_is_not_followed(world, link):
    private = write(world.root / "private/HANDOFF.md", "private")
    os.symlink(private if link == "HANDOFF.md" else private.parent, world.project / link)
    reply = world.hook("handoff")
    assert list(reply) == ["systemMessage"] and "leads out of the project" in reply["systemMessage"]


def test_another_encoding_is_named(world):
    write(world.project / "HANDOFF.md", "Next".encode("utf-16"))
    assert "not UTF-8" in world.hook("handoff")["systemMessage"]


@pytest.mark.parametrize(
    "text", ["😀" * 15_000, "a line\n" * 5000, "## Part\nwords\n" * 5000, "## Next\n" + "x" * 15_000]
)
def test_stays_under_the_cap(world, text):
    write(world.project / "HANDOFF.md", text)
    told = world.told("handoff")
    assert 8000 < units(told) <= 10_000 and told.endswith(f"The rest is in {world.project / 'HANDOFF.md'}.)")


@pytest.mark.parametrize("form", ["## {}", "**{}**", "{}:"])
def test_tried_and_next_survive_shortening(world, form):
    sections = {"Goal": "g\n" * 6000, "Done": "d\n" * 6000, "Tried and failed": "t\n" * 900 + "last try"}
    sections |= {"Decisions": "c\n" * 6000, "Next": "### First\n" + "n\n" * 900 + "last step"}
    write(world.project / "HANDOFF.md", "".join(f"{form.format(k)}\n{v}\n\n" for k, v in sections.items()))
    told = world.told("handoff")
    assert "last try" in told and "last step" in told and units(told) <= 10_000


@pytest.mark.parametrize(("newer", "older"), [PLACES, PLACES[::-1]])
def test_the_newer_of_two_is_handed_over(world, newer, older):
    write(world.project / newer, "newer work", age_days=1)
    write(world.project / older, "older work", age_days=2)
    assert world.told("handoff").endswith("newer work")


def test_the_person_sees_one_line(world):
    write(world.project / "HANDOFF.md", "# Handoff\n\n## Goal\n\nShip refunds\n\n## Next\n\nTest.", age_days=2)
    assert world.hook("handoff")["systemMessage"] == 'memkeeper: loaded the handoff, written 2 days ago: "Ship refunds"'


@pytest.mark.parametrize("state", ["no git", "no commit", "a branch", "detached", "many changes"])
def test_an_outline_that_nobody_filled_in_is_not_handed_over(world, state):
    if state != "no git":
        world.git("init", "-b", "main")
    if state in ("a branch", "detached"):
        world.commit()
        world.git("switch", "--detach" if state == "detached" else "-cwork")
        world.commit()
    if state == "many changes":
        for number in range(20):
            write(world.project / f"new {number}.txt", "")
    world.run("handoff", "new")
    path = world.project / "HANDOFF.md"
    outline = path.read_text()
    for saved in (outline, "\ufeff" + outline.replace("\n", " \r\n")):
        write(path, saved)
        assert world.hook("handoff") is None
    assert "no handoffs" in world.run("handoff", "list")
    write(path, outline + "Ship it.")
    assert world.told("handoff").endswith("Ship it.")


def test_it_says_what_it_skipped_of_a_huge_one(world):
    world.commit()
    write(world.project / "HANDOFF.md", "See `src/a.py`.\n" * 400_000)
    told = world.told("handoff")
    assert "first 200,000 characters were read" in told and "first 20,000 characters were checked" in told


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for git is a shell script")
def test_it_is_handed_over_when_git_hangs(world):
    world.commit()
    write(world.project / "HANDOFF.md", "Ship it.")
    write(world.root / "bin/git", "#!/bin/sh\nsleep 60\n").chmod(0o755)
    told = world.told("handoff", env={"PATH": f"{world.root / 'bin'}:{os.environ['PATH']}", **short_of_time("git")})
    assert "Time ran out" in told and told.endswith("Ship it.")
