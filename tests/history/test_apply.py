"""Lock, check, record, write: each step of a change, and what happens when one of them cannot be taken."""

import os

import pytest

from memkeeper.core.errors import MemkeeperError
from memkeeper.history import apply as applying
from memkeeper.history import swap
from memkeeper.history.apply import apply, complete_interrupted, plan_and_apply, up_to_date
from memkeeper.history.store import Store
from memkeeper.lock import transitions
from memkeeper.lock.record import Holder, read_lock
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot

from support.world import contents, write

ME = Holder(session="me")
OTHER = Holder(session="other")


@pytest.fixture(autouse=True)
def tax(world, monkeypatch):
    monkeypatch.setattr(swap, "SETTLE_SECONDS", 0)
    return write(world.memory / "tax.md", "old\n")


@pytest.fixture
def folder(world):
    return str(world.memory)


@pytest.fixture
def plan(folder):
    plan = Plan(Snapshot.read(folder))
    plan.write("tax.md", "new\n")
    return plan


@pytest.fixture
def interrupted(plan, monkeypatch):
    """The change was recorded as begun, and then the command died."""
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(swap, "carry_out", lambda *_: 1 / 0)
        apply(plan, ME, "first")


def recorded(folder):
    with up_to_date(folder) as store:
        return [(record.summary.partition(":")[0], record.ours) for record in map(store.record, store.ids())]


def test_a_change_is_recorded_once_with_both_versions(folder, plan, tax):
    plan.undoes = 7
    record = apply(plan, ME, "fix")
    store = Store(folder)
    assert (record.id, record.author, record.undoes, store.record(1)) == (
        1,
        "session me",
        7,
        record._replace(purged=[]),
    )
    assert [store.text(version) for version in record.files[0].versions] == ["old\n", "new\n"]
    assert tax.read_text() == "new\n" and recorded(folder) == [("fix", True)]
    assert not store.pending() and not read_lock(folder)


def test_what_others_changed_is_recorded_first(world, folder, plan):
    recorded(folder)
    write(world.memory / "cart.md", "Theirs.")
    apply(plan, ME, "fix")
    assert recorded(folder) == [("added cart.md", False), ("fix", True)]


def test_anothers_lock_stops_it_before_anything_is_planned(folder, plan, tax):
    transitions.acquire(folder, OTHER)
    with pytest.raises(transitions.Locked):
        apply(plan, ME, "fix")
    with pytest.raises(transitions.Locked):
        plan_and_apply(folder, pytest.fail, ME, "fix")
    assert tax.read_text() == "old\n"


def test_a_line_added_since_planning_is_kept_and_recorded(folder, plan, tax):
    write(tax, "old\nmore\n")
    [file] = apply(plan, ME, "fix").files
    assert tax.read_text() == "new\nmore\n"
    assert [Store(folder).text(version) for version in file.versions] == ["old\nmore\n", "new\nmore\n"]


@pytest.mark.parametrize(("removes", "found"), [(False, "edited\n"), (False, None), (True, "old\nmore\n")])
def test_any_other_change_since_planning_stops_it(world, folder, plan, tax, removes, found):
    if removes:
        plan.put("tax.md", None)
    write(tax, found) if found else tax.unlink()
    before = contents(world.memory)
    with pytest.raises(swap.Stale):
        apply(plan, ME, "fix")
    assert contents(world.memory) == before and recorded(folder) == []


@pytest.mark.skipif(os.name == "nt", reason="modes do not tell there")
def test_a_removed_file_is_recorded_as_it_was_found(folder, plan, tax):
    plan.put("tax.md", None)
    tax.chmod(0o600)
    [file] = apply(plan, ME, "fix").files
    assert (file.before.mode, file.after, tax.exists()) == (0o600, None, False)


@pytest.mark.parametrize(("edits", "is_made"), [(0, True), (2, True), (3, False)])
def test_it_plans_again_twice_while_an_editor_gets_in_between(folder, tax, edits, is_made):
    attempts = []

    def build(plan):
        plan.write("tax.md", "new\n")
        attempts.append(plan)
        if len(attempts) <= edits:
            write(tax, f"edit {len(attempts)}\n")

    try:
        plan_and_apply(folder, build, ME, "fix")
    except swap.Stale:
        assert not is_made
    assert (tax.read_text() == "new\n", len(attempts)) == (is_made, min(edits + 1, 3))


def test_an_empty_plan_is_recorded_only_if_it_is_an_undo(folder):
    assert plan_and_apply(folder, lambda plan: None, ME, "fix")[1] is None
    assert plan_and_apply(folder, lambda plan: setattr(plan, "undoes", 3), ME, "undo")[1].undoes == 3


@pytest.mark.parametrize(
    ("failure", "said"), [(OSError(28, "Disk full"), "Could not write.*Disk full"), (swap.Stale("a"), "^a changed")]
)
def test_a_write_that_failed_is_not_recorded_or_completed_later(folder, plan, monkeypatch, failure, said):
    monkeypatch.setattr(swap, "carry_out", lambda *_: failure)
    with pytest.raises(MemkeeperError, match=said):
        apply(plan, ME, "fix")
    assert not Store(folder).pending() and recorded(folder) == []


def test_an_interrupted_change_is_completed_once_the_lock_is_free(folder, tax, interrupted):
    transitions.acquire(folder, OTHER)
    assert complete_interrupted(folder, ME) is None and tax.read_text() == "old\n"
    transitions.release(folder, OTHER)
    assert complete_interrupted(folder, ME).id == 1 and tax.read_text() == "new\n"
    assert complete_interrupted(folder, ME) is None and recorded(folder) == [("first", True)]


def test_its_half_is_not_taken_for_anothers_change(folder, tax, interrupted):
    write(tax, "new\n")
    assert recorded(folder) == []


def test_the_next_command_completes_it_before_planning(folder, interrupted):
    seen = []
    plan_and_apply(folder, lambda plan: seen.append(plan.text("tax.md")), ME, "second")
    assert seen == ["new\n"]


def test_so_does_a_plan_that_was_made_already(folder, tax, interrupted):
    plan = Plan(Snapshot.read(folder))
    plan.write("cart.md", "New.")
    apply(plan, ME, "second")
    assert tax.read_text() == "new\n" and recorded(folder) == [("first", True), ("second", True)]


def test_a_reworded_passage_is_handed_to_the_ledger(folder, monkeypatch):
    handed = []
    monkeypatch.setattr(applying, "carry_over", lambda _, edits: handed.extend(edits))
    plan, _ = plan_and_apply(
        folder, lambda plan: plan.edit(plan.snapshot.documents["tax.md"], [(0, 1, "b")]), ME, "fix"
    )
    assert handed == plan.edits != []


def test_a_file_outside_the_folder_is_not_taken_for_one_in_it(world, folder):
    plan_and_apply(folder, lambda plan: plan.write_outside(str(world.project / "CLAUDE.md"), "Text."), ME, "fix")
    assert list(Store(folder).present()) == ["tax.md"] and recorded(folder) == [("fix", True)]


def test_the_history_is_held_while_it_is_used(folder):
    with applying.history(folder), pytest.raises(MemkeeperError, match="busy"):
        applying.state.mutex(folder, "history", timeout=0)
