import os

import pytest

from memkeeper.text import units

from support.planted import TOKEN
from support.world import write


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
