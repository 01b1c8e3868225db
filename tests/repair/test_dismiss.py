"""`lint --add-ignore` writes the config, so that nobody has to."""

import pytest

from support.planted import TOKEN
from support.world import code, contents, write

ENTRY = '{rule: index-orphan, file: "o.md", subject: "o.md"}'


@pytest.fixture
def config(world):
    return world.memory / ".memkeeper.yaml"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "ignore:\n  - ENTRY\n"),
        ("# Ours\ndays: 30 # a month", "# Ours\ndays: 30 # a month\nignore:\n  - ENTRY\n"),
        ("ignore: # none yet\ndays: 30\n", "ignore: # none yet\n  - ENTRY\ndays: 30\n"),
        ("ignore: old # all are\n", "ignore: [old, ENTRY] # all are\n"),
        ("ignore: [old]\n", "ignore: [ENTRY, old]\n"),
        ("ignore:\n- old\n", "ignore:\n- ENTRY\n- old\n"),
        (
            "# 設定 😀\nignore:\n    - rule: old # all are\n      file: a*\n# Last\ndays: 30\n",
            "# 設定 😀\nignore:\n    - ENTRY\n    - rule: old # all are\n      file: a*\n# Last\ndays: 30\n",
        ),
        ("ignore:\n  # Why: all are\n  - old\n", "ignore:\n  - ENTRY\n  # Why: all are\n  - old\n"),
        ("\ufeffignore:\r\n  - old\r\n", "\ufeffignore:\r\n  - ENTRY\r\n  - old\r\n"),
    ],
)
def test_comments_and_other_entries_stay(world, config, before, after):
    world.remember("o", listed=False)
    write(config, before)
    world.run("lint", "--add-ignore")
    assert config.read_bytes().decode() == after.replace("ENTRY", ENTRY)
    assert world.findings() == [] and "Nothing to change" in world.run("lint", "--add-ignore")
    world.run("undo")
    assert config.read_bytes().decode() == before


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [(b"{days: 30}", 1, f"Add under `ignore`: {ENTRY}"), ("days: 30".encode("utf-16"), 2, "Save it as UTF-8")],
)
def test_a_config_that_cannot_be_added_to_is_left(world, config, content, status, message):
    world.remember("o", listed=False)
    write(config, content)
    assert message in world.run("lint", "--add-ignore", status=status)
    assert config.read_bytes() == content


@pytest.mark.parametrize("subject", ["a*", "x: y #z", "a, b} c", "a\\b", "a😀", " a ", "a\xa0", "a\x1b", "a\uffff"])
def test_a_subject_stays_text_and_dismisses_no_other(world, subject):
    path = world.remember("m", f"See [[{subject}]].")
    assert world.rules() == ["link-dangling"]
    world.run("lint", "--add-ignore", "--select", "link")
    write(path, path.read_text(encoding="utf-8") + "And [[another]].\n")
    assert [finding["subject"] for finding in world.findings()] == ["another"]


def test_a_file_name_stays_text(world):
    world.remember("draft[12]", "One thing.", listed=False)
    world.remember("draft1", "Another matter.", listed=False)
    (world.memory / "draft1.md").rename(world.root / "draft1.md")
    world.run("lint", "--add-ignore")
    (world.root / "draft1.md").rename(world.memory / "draft1.md")
    assert world.problems() == [("index-orphan", "draft1.md")]


def test_notes_and_secrets_go_only_when_asked_for_and_no_credential_is_copied(world, config):
    world.remember("m", f"See [[{TOKEN}]].", listed=False, age_days=90)
    world.run("lint", "--add-ignore")
    assert world.rules() == ["secret", "link-dangling", "old"]
    world.run("lint", "--add-ignore", "--select", "secret,link,old")
    assert world.rules() == [] and "ghp_" not in config.read_text()
    world.remember("m", listed=False, age_days=120)
    assert world.rules() == []


def test_only_the_named_file_is_dismissed_and_review_agrees(world):
    before = {"src/pay/card.ts": code("card"), "src/a.ts": ""}
    world.story(before, "Cards are in `src/pay/`.\n\nImport from `src/pay`.")
    world.remember("other", "Refunds go to `src/pay/`.", age_days=40)
    world.commit({"src/pay/card.ts": None})
    world.run("lint", "--add-ignore", "--file", "m")
    assert [finding["file"] for finding in world.findings()] == ["other.md"]
    assert [world.review(name)["verdict"] for name in ("m", "other")] == ["fine", "wrong"]


def test_a_dry_run_shows_the_entry_and_writes_nothing(world):
    world.remember("o", listed=False)
    before = contents(world.memory)
    assert f"+  - {ENTRY}" in world.run("lint", "--add-ignore", "--dry-run")
    world.run("lint", "--add-ignore", "--json", status=2)
    assert contents(world.memory) == before
