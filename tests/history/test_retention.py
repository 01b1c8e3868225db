"""The caps on the history, on the copies of handoffs and on the backups of settings."""

import json
import time

import pytest

from memkeeper.handoff import copies
from memkeeper.history import retention
from memkeeper.history.records import FileChange
from memkeeper.history.store import Store
from memkeeper.install import settings_file
from memkeeper.memory.plan import Content

from support.world import DAY, write


def save_versions(world, name, texts):
    for text in texts:
        write(world.memory / name, text)
        world.run("log")


def kept_texts(world):
    return {path.read_text() for path in world.config.glob("memkeeper/folders/*/history/blobs/*")}


@pytest.fixture
def store(world):
    """Six changes, of which the first two are past their time."""
    save_versions(world, "tax.md", [f"version {number}" for number in range(7)])
    store = Store(str(world.memory))
    for number, days in ((1, retention.KEEP_DAYS + 1), (2, retention.KEEP_DAYS + 1), (3, retention.KEEP_DAYS - 1)):
        store.save(store.record(number)._replace(time=time.time() - days * DAY))
    return store


@pytest.mark.parametrize(("at_least", "at_most", "first_kept"), [(6, 9, 1), (5, 9, 2), (1, 9, 3), (1, 2, 5)])
def test_changes_go_by_age_and_by_number(world, store, monkeypatch, at_least, at_most, first_kept):
    monkeypatch.setattr(retention, "KEEP_AT_LEAST", at_least)
    monkeypatch.setattr(retention, "KEEP_AT_MOST", at_most)
    retention.expire(store)
    assert store.ids() == list(range(first_kept, 7))
    assert kept_texts(world) == {f"version {number}" for number in range(first_kept - 1, 7)}


@pytest.mark.parametrize("command", [("log",), ("report", "Checked")], ids=["noticed", "ours"])
def test_any_kind_of_change_sets_it_off(world, store, monkeypatch, command):
    monkeypatch.setattr(retention, "KEEP_AT_MOST", 2)
    monkeypatch.setattr(retention, "_CHECK_EVERY_CHANGES", 7)
    if command == ("log",):
        write(world.memory / "tax.md", "version 7")
    world.run(*command)
    assert store.ids() == [6, 7]


def test_a_large_file_that_keeps_changing_pushes_out_no_memorys_past(world, monkeypatch):
    monkeypatch.setattr(retention, "MAX_PAST_BYTES", 25_000)
    monkeypatch.setattr(retention, "_CHECK_AFTER_BYTES", 5000)
    world.remember("untouched", "Never changed.")
    save_versions(world, "tax.md", ["Round half up.", "Round to cents."])
    save_versions(world, "dump.txt", [letter * 10_000 for letter in "abcdef"])
    assert {text[0] for text in kept_texts(world) if len(text) == 10_000} == set("def")
    assert any("Never changed." in text for text in kept_texts(world))
    assert "no longer kept" in world.run("restore", "dump.txt", "--change", 3, status=2)
    world.run("restore", "tax", "--change", 1)
    assert (world.memory / "tax.md").read_text() == "Round half up."


def test_the_versions_of_an_interrupted_change_are_kept(store):
    planned = store.keep(Content(b"Not in place yet.", 0o644, 0))
    store.begin(store.record(6)._replace(id=7, files=[FileChange("new.md", None, planned)]))
    retention.expire(store)
    assert store.has(planned)


def test_the_latest_change_can_be_undone_however_large(world, monkeypatch):
    monkeypatch.setattr(retention, "MAX_PAST_BYTES", 1)
    monkeypatch.setattr(retention, "_CHECK_AFTER_BYTES", 1)
    save_versions(world, "tax.md", ["first", "second", "third"])
    assert kept_texts(world) == {"second", "third"}


@pytest.mark.parametrize(("cap", "limit"), [("MAX_PUT_AWAY", 2), ("MAX_PUT_AWAY_BYTES", 60)])
def test_only_the_latest_handoffs_are_kept_under_their_own_numbers(world, monkeypatch, cap, limit):
    monkeypatch.setattr(copies, cap, limit)
    for number in range(1, 6):
        write(world.project / "HANDOFF.md", f"# Task {number}\n\nPublish the tag.\n", age_days=9 - number)
        if number < 5:
            world.run("handoff", "done")
    listed = json.loads(world.run("handoff", "list", "--json"))
    assert [(row["number"], row["title"]) for row in listed] == [(5, "Task 5"), (4, "Task 4"), (3, "Task 3")]
    assert len(list(world.config.glob("memkeeper/folders/*/handoffs/*.md"))) == 3


def test_the_first_and_the_latest_backups_are_kept(world, monkeypatch):
    monkeypatch.setattr(settings_file, "KEPT_BACKUPS", 2)
    other = write(world.config / "memkeeper/backups/settings.local.json.20200101-000000-abcd", "other", age_days=20)
    for number in range(6):
        write(world.settings, str(number))
        backup = settings_file.write(str(world.settings), "{}")
        write(other.with_name(backup.rpartition("/")[2]), str(number), age_days=9 - number)
    assert sorted(path.read_text() for path in other.parent.iterdir()) == ["0", "4", "5", "other"]
