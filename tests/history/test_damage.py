"""One damaged file never stops the rest of the history, and the person is told."""

import itertools
import json
from pathlib import Path

import pytest

from memkeeper.history import checkpoint
from memkeeper.history.records import blob_of
from memkeeper.history.store import Store
from memkeeper.history.watch import history_path

from support.world import memory_text, write

HEAD_FILES = ["manifest.json", "pending.json", "seen.json", "losses.json"]
DAMAGE = [b'{"version": 1, "id": 2, "ti', b"", b"\0\0", b"[]", b'{"version": 1, "files": 3, "changes": 3}']


def in_history(world, *names):
    return Path(history_path(str(world.memory), *names))


def log(world):
    world.hook("checkpoint")  # which tells of the damage, so that the log prints nothing but JSON
    return [(entry["id"], entry["summary"]) for entry in json.loads(world.run("log", "--json"))]


@pytest.fixture(autouse=True)
def tax(world):
    """It is edited (1), another memory is added (2), and it is deleted (3)."""
    path = world.remember("tax", "Round down.")
    world.remember("stock")
    world.run("log")
    write(path, memory_text("tax", "Round half up."))
    world.run("log")
    write(world.memory / "other.md", "Text.")
    world.run("log")
    path.unlink()
    world.run("log")
    return path


@pytest.mark.parametrize(
    ("name", "damage"),
    [*(("changes/000002.json", damage) for damage in DAMAGE), *itertools.product(HEAD_FILES, DAMAGE[::4])],
)
def test_the_rest_goes_on_and_the_damage_is_said(world, tax, name, damage):
    write(in_history(world, name), damage)
    shown = world.run("log")
    assert "removed tax.md" in shown and f"was damaged ({name})" in shown and "stock.md" not in shown
    world.run("restore", "tax")
    assert "half up" in tax.read_text()
    assert [path.read_bytes() for path in in_history(world, "damaged").iterdir()] == [damage]


def test_the_next_session_is_told_once_and_the_number_stays_taken(world):
    write(in_history(world, "changes/000003.json"), b"{")
    world.run("log")
    assert "was damaged (changes/000003.json)" in world.hook("checkpoint")["systemMessage"]
    write(world.memory / "other.md", "Edited.")
    assert log(world)[:2] == [(4, "edited other.md"), (3, "(its record was damaged)")]
    assert "cannot be undone" in world.run("undo", 3, status=1)


def test_a_deletion_is_still_seen_when_the_manifest_was_lost(world):
    write(in_history(world, "manifest.json"), b"{")
    (world.memory / "other.md").unlink()
    world.run("restore", "other")
    assert (world.memory / "other.md").read_text() == "Text."


@pytest.mark.parametrize("blob", ["../manifest.json", "A" * 64])
def test_a_record_can_name_no_file_but_a_blob(world, blob):
    path = in_history(world, "changes/000002.json")
    write(path, path.read_text().replace(blob_of(b"Text."), blob))
    assert "(its record was damaged)" in world.run("log")


def test_a_damaged_last_version_gives_way_to_the_one_before(world, tax):
    write(in_history(world, "blobs", blob_of(memory_text("tax", "Round half up.").encode())), "rot")
    assert "tax.md: a version is damaged" in world.run("diff", 1)
    assert "an earlier one was taken" in world.run("restore", "tax")
    assert "Round down." in tax.read_text()


def test_one_missing_version_does_not_keep_the_others_of_its_change_away(world):
    for name in ("other.md", "stock.md"):
        (world.memory / name).unlink()
    in_history(world, "blobs", blob_of(b"Text.")).unlink()
    assert "Could not restore other.md" in world.run("restore", "--change", 4)
    assert (world.memory / "stock.md").exists()


def test_a_damaged_copy_of_a_file_in_use_is_mended_before_the_file_is_replaced(world, monkeypatch):
    monkeypatch.setattr(checkpoint, "_CLOCK_TICK_NS", 0)  # or the file would be read again for being new
    world.run("log")
    write(in_history(world, "blobs", blob_of(b"Text.")), "Tixt.")
    world.run("undo", 2)
    world.run("undo", 4)
    assert (world.memory / "other.md").read_text() == "Text."


def test_an_interrupted_change_whose_version_is_lost_does_not_block_later_ones(world):
    store = Store(str(world.memory))
    store.begin(store.record(1)._replace(id=4))
    in_history(world, "blobs", store.record(1).files[0].before.blob).unlink()
    world.run("retire", "stock", "--reason", "done")
    assert "was damaged (pending.json)" in world.run("log")
