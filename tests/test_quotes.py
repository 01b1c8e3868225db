"""A word, a line or a sentence that is quoted by itself has lost the label that gave its credential away."""

import subprocess
import sys

import pytest

from support.world import memory_text, write

PASSWORD = "Xk29mQp7zLw4vRt8"
REPLICA = "The staging database replica opens read-only."


def save(world, path, before=""):
    response = {"originalFile": before} if before else {"type": "create"}
    return world.after_tool("save", "Write", file_path=path, response=response)


@pytest.mark.parametrize("stated", ["password: {}", "password: `{}`", "{}"])
@pytest.mark.parametrize("place", ["index", "description"])
def test_a_summary_that_kept_a_password_is_reported_without_it(world, stated, place):
    summaries = {"index": "Login", "description": "Login", place: f"Staging {stated.format(PASSWORD)}"}
    write(world.index, f"- [db](db.md) — {summaries['index']}\n")
    before = memory_text("db", f"Use password: `{PASSWORD}` for now.", description=f'"{summaries["description"]}"')
    path = write(world.memory / "db.md", before)
    world.hook("checkpoint")
    write(path, before.replace(f"`{PASSWORD}` for now", "ask the vault"))
    for said in (save(world, path, before), world.run("lint", status=1), world.run("lint", "--json", status=1)):
        assert "still says" in said and PASSWORD not in said
    assert PASSWORD not in str(world.hook("lint", session="two"))


@pytest.mark.parametrize("label", ["The password:\n  ", "The password:\n\n", "## Password:\n"])
def test_a_related_passage(world, label):
    world.remember("db", f"{label}{PASSWORD} opens the staging database replica.")
    path = world.remember("replica", REPLICA)
    for said in (save(world, path), world.run("review", "replica"), world.run("search", "replica")):
        assert "[redacted] opens" in said and PASSWORD not in said


def test_a_line_below_an_index_entry(world):
    path = world.remember("replica", REPLICA, listed=False)
    write(world.index, f"- [db](db.md) — password:\n  {PASSWORD} opens the staging database replica.\n")
    assert "[redacted] opens" in save(world, path)


def test_the_line_of_a_finding(world):
    world.story({"src/db.ts": "db()\n"}, f"Password:\n{PASSWORD} is read by `src/db.ts`.", {"src/db.ts": None})
    at_a_terminal = "import sys; from memkeeper.cli import main; sys.stdout.isatty = lambda: True; main()"
    command = [sys.executable, "-c", at_a_terminal, "lint"]
    done = subprocess.run(command, cwd=world.project, env=world.environment, capture_output=True, text=True)
    assert "[redacted] is read by" in done.stdout


def test_the_lines_past_the_cut(world):
    write(world.index, "- A fact\n" * 199 + f"The staging password:\n{PASSWORD} opens it.\n")
    for said in (world.told("lint"), world.run("lint", status=1)):
        assert "[redacted] opens it" in said and PASSWORD not in said


def test_a_rule_that_is_stated_at_the_start(world):
    world.remember("db")
    world.remember("login", f"## Password:\n{PASSWORD} is never to be typed.", listed=False, kind="feedback")
    assert "[redacted] is never to be typed" in world.told("lint")


def test_an_edit_that_the_lock_refused(world):
    path = world.remember("db", f"The password is {PASSWORD}.")
    world.run("lock", "acquire", session="holder")
    assert world.guard("Edit", file_path=path, old_string=PASSWORD, new_string="in the vault")
    (kept,) = (world.config / "memkeeper").rglob("*.waiting")
    assert "in the vault" in kept.read_text() and PASSWORD not in kept.read_text()


@pytest.mark.parametrize("indent", ["", "  "])
@pytest.mark.parametrize("name", ["db", "tax"])
def test_the_report_and_the_diff_of_an_entry_that_is_taken_out(world, indent, name):
    world.remember("db", listed=False)
    write(world.index, f"- [db](db.md) — password:\n{indent}{PASSWORD} opens it\n")
    world.remember("tax")
    assert PASSWORD not in world.run("retire", name, "--reason", "old", "--dry-run")
    world.run("retire", name, "--reason", "old")
    (report,) = world.memory.rglob("REPORT.md")
    assert PASSWORD not in report.read_text() + world.run("diff")
    world.run("restore", name)
    assert f"({name}.md)" in world.index.read_text()
