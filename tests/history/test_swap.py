"""Each check that stands between a plan and the files, broken into one step at a time."""

import os

import pytest

from memkeeper.core import state
from memkeeper.history import swap
from memkeeper.memory.plan import Change, Content

from support.world import contents, write


def file(data, mode=0o644):
    return Content(data, mode, 5_000_000_000)


def link(target):
    return Content(target, 0o777, 0, is_link=True)


def texts(world):
    return {name: data for name, (data, _) in contents(world.memory).items()}


@pytest.fixture(autouse=True)
def settling(monkeypatch):
    """What other writers do while a change settles. No test waits for it."""
    writers = []
    monkeypatch.setattr(swap.time, "sleep", lambda _: [writer() for writer in writers])
    return writers


@pytest.fixture
def folder(world):
    write(world.memory / "a.md", "old\n")
    return str(world.memory)


EDIT = {"a.md": Change(file(b"old\n"), file(b"new\n"))}
REMOVAL = {"a.md": Change(file(b"old\n"), None)}


@pytest.mark.parametrize(
    ("content", "base", "tail"),
    [
        (file(b"ab"), file(b"a"), b"b"),
        (file(b"a"), file(b"a"), b""),
        (file(b"ba"), file(b"a"), None),
        (file(b"a"), file(b"ab"), None),
        (link(b"ab"), link(b"a"), None),
        (link(b"a"), file(b"a"), None),
        (file(b"a"), link(b"a"), None),
        (link(b"a"), link(b"a"), b""),
        (None, None, b""),
        (None, file(b""), None),
        (file(b""), None, None),
    ],
)
def test_what_counts_as_appended(content, base, tail):
    assert swap.appended(content, base) == tail


def test_a_file_gets_its_bytes_mode_and_mtime_and_a_link_its_target(world, folder):
    changes = {"sub/b.md": Change(None, file(b"b", 0o640)), "c.md": Change(None, link(b"a.md"))}
    assert swap.carry_out(folder, changes) is None
    status = (world.memory / "sub/b.md").stat()
    assert (status.st_mode & 0o777, status.st_mtime_ns) == (0o640, 5_000_000_000)
    assert texts(world) == {"a.md": b"old\n", "c.md": "a.md", "sub": None, "sub/b.md": b"b"}


def test_a_link_is_replaced_and_its_target_left_alone(world, folder):
    (world.memory / "c.md").symlink_to("a.md")
    assert swap.carry_out(folder, {"c.md": Change(link(b"a.md"), file(b"own"))}) is None
    assert texts(world) == {"a.md": b"old\n", "c.md": b"own"}


def test_emptied_folders_go_but_not_the_memory_folder_or_one_outside(world):
    write(world.memory / "one/two/a.md", "old\n")
    outside = write(world.project / "rules/a.md", "old\n")
    swap.carry_out(str(world.memory), {"one/two/a.md": REMOVAL["a.md"], str(outside): REMOVAL["a.md"]})
    assert os.listdir(world.memory) == [] and os.listdir(outside.parent) == []


def test_new_files_come_first_and_removals_last(world, folder, monkeypatch):
    write(world.memory / "b.md", "old\n")
    order = []
    monkeypatch.setattr(swap.Swap, "commit", lambda self: order.append(self.name))
    swap.carry_out(folder, {**REMOVAL, "b.md": EDIT["a.md"], "c.md": Change(None, file(b"c"))})
    assert order == ["c.md", "b.md", "a.md"]


@pytest.mark.parametrize("last", [Change(file(b"planned"), file(b"new")), Change(file(b"planned"), None)])
def test_a_file_that_is_not_as_planned_takes_back_those_before_it(world, folder, last):
    write(world.memory / "z.md", "theirs")
    failure = swap.carry_out(folder, {**EDIT, "b.md": Change(None, file(b"b")), "z.md": last})
    assert isinstance(failure, swap.Stale) and "z.md" in str(failure)
    assert texts(world) == {"a.md": b"old\n", "z.md": b"theirs"}


def test_a_new_file_never_replaces_one_that_appeared(world, folder):
    assert isinstance(swap.carry_out(folder, {"a.md": Change(None, file(b"ours"))}), swap.Stale)
    assert texts(world) == {"a.md": b"old\n"}


def test_nothing_is_replaced_until_everything_is_written(world, folder, monkeypatch):
    write(world.memory / "z.md", "old\n")
    inode = (world.memory / "a.md").stat().st_ino
    os.link(world.memory / "a.md", world.root / "keeps the inode taken")
    write_new = state.write_new

    def fail_on_the_second(path, data, mode):
        if data == b"large":
            raise OSError(28, "No space left on device")
        write_new(path, data, mode)

    monkeypatch.setattr(state, "write_new", fail_on_the_second)
    assert swap.carry_out(folder, {**EDIT, "z.md": Change(file(b"old\n"), file(b"large"))}).errno == 28
    assert texts(world) == {"a.md": b"old\n", "z.md": b"old\n"} and (world.memory / "a.md").stat().st_ino == inode


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced there")
@pytest.mark.parametrize(
    ("changes", "mode", "late", "left"),
    [
        (EDIT, "ab", b"late\n", b"new\nlate\n"),
        (EDIT, "ab", b"new\n", b"new\nnew\n"),
        (EDIT, "r+b", b"OLD", b"OLD\n"),
        (REMOVAL, "ab", b"late\n", b"old\nlate\n"),
        (REMOVAL, "ab", b"", None),
    ],
)
def test_a_write_to_the_displaced_file_is_not_lost(world, folder, settling, changes, mode, late, left):
    with open(world.memory / "a.md", mode, buffering=0) as held_open:
        settling.append(lambda: held_open.write(late))
        assert swap.carry_out(folder, changes) is None
    assert texts(world) == ({"a.md": left} if left else {})


@pytest.mark.parametrize(
    ("before", "after", "found", "left"),
    [
        (b"old\n", b"new\n", b"old\n", b"new\n"),
        (b"old\n", b"new\n", b"new\n", b"new\n"),
        (b"old\n", b"new\n", b"old\nmore\n", b"new\nmore\n"),
        (b"old\n", b"new\n", b"theirs\n", b"theirs\n"),
        (b"old\n", b"old\nours\n", b"old\nours\n", b"old\nours\n"),
        (b"old\nours\n", b"old\n", b"old\nours\n", b"old\n"),
        (b"old\n", None, b"old\n", None),
        (b"old\n", None, b"old\nmore\n", b"old\nmore\n"),
    ],
)
def test_after_a_crash_only_what_is_still_due_is_done(world, folder, before, after, found, left):
    write(world.memory / "a.md", found)
    swap.complete(folder, {"a.md": Change(file(before), after and file(after))})
    assert texts(world) == ({"a.md": left} if left else {})


@pytest.mark.skipif(os.name == "nt", reason="modes do not tell there")
def test_after_a_crash_a_change_of_mode_alone_is_made(world, folder):
    swap.complete(folder, {"a.md": Change(file(b"old\n"), file(b"old\n", 0o600))})
    assert (world.memory / "a.md").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("found", [b"new\n", b"new\nlate\n"])
def test_after_a_crash_a_late_write_is_carried_over_once(world, folder, found):
    write(world.memory / "a.md", found)
    write(world.memory / ".memkeeper-0.old", "old\nlate\n")
    write(world.memory / ".memkeeper-0.new", "half written")
    swap.complete(folder, EDIT)
    assert texts(world) == {"a.md": b"new\nlate\n"}


def test_after_a_crash_a_file_that_was_not_yet_displaced_is_not_added_to_itself(world, folder):
    os.link(write(world.memory / "a.md", "old\nmore\n"), world.memory / ".memkeeper-0.old")
    swap.complete(folder, EDIT)
    assert texts(world) == {"a.md": b"new\nmore\n"}
