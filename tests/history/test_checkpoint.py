"""What a look at the folder records, and what it must not take for a change."""

import pytest

from memkeeper.history import checkpoint
from memkeeper.history.apply import up_to_date
from memkeeper.history.watch import signatures

from support.world import write


def look(world):
    """The summary of each change recorded so far."""
    with up_to_date(str(world.memory)) as store:
        return [store.record(number).summary for number in store.ids()]


@pytest.fixture(autouse=True)
def tax(world):
    path = write(world.memory / "rules/tax.md", "Up.")
    look(world)
    return path


def test_an_edit_within_one_tick_of_a_coarse_clock_is_seen(world, tax, monkeypatch):
    unchanging = signatures(str(world.memory))
    monkeypatch.setattr(checkpoint, "signatures", lambda folder: unchanging)
    monkeypatch.setattr(checkpoint, "_CLOCK_TICK_NS", 3600 * 10**9)
    look(world)
    write(tax, "Dn.")
    assert look(world) == ["edited rules/tax.md"]


def test_a_new_mode_is_a_change_and_a_new_date_is_not(world, tax):
    write(tax, "Up.", age_days=3)
    assert look(world) == []
    tax.chmod(0o444)
    assert look(world) == ["edited rules/tax.md"]


def test_a_file_that_has_grown_too_large_has_not_vanished(world, tax, monkeypatch):
    monkeypatch.setattr(checkpoint, "MAX_FILE_BYTES", 3)
    write(tax, "Down.")
    assert look(world) == []
    write(tax, "Dn.")
    assert look(world) == ["edited rules/tax.md"]


def test_nor_has_one_in_a_folder_that_may_not_be_read(world, monkeypatch):
    monkeypatch.setattr(checkpoint, "signatures", lambda folder: {"rules/": []})
    assert look(world) == []
