"""The store gives back exactly what it was given, or says that it cannot."""

import os

import pytest

from memkeeper.core.errors import Refused
from memkeeper.history.records import FileChange, Manifest, Record, Untold
from memkeeper.history.store import LostVersion, Store
from memkeeper.memory.plan import Content

from support.world import write

TEXT = Content(b"\xef\xbb\xbfText \xff", 0o640, 123)
LINK = Content(b"../tax.md", 0o777, 456, is_link=True)


@pytest.fixture
def store(world):
    return Store(str(world.memory))


def change(number, *files):
    return Record(number, 1.5, "jo", "fix", True, list(files), undoes=1, purged=["old.md"], adopted="key:3")


def test_a_version_is_stored_once_and_comes_back_whole(store):
    for content in (TEXT, LINK, None, TEXT._replace(mode=0o600)):
        assert store.content(store.keep(content)) == content
    assert len(store.blobs()) == 2 and store.bytes_added == len(TEXT.data + LINK.data)


def test_the_text_of_a_link_is_the_text_behind_it(store):
    text, link = store.keep(TEXT), store.keep(LINK)
    assert [store.text(version) for version in (link, None)] == ["", ""]
    assert store.text(text) == store.text(link._replace(behind=text)) == "Text \ufffd"


@pytest.mark.parametrize("fate", ["damaged", "no longer kept"])
def test_a_lost_version_is_said_and_mended_when_it_is_seen_again(world, store, fate):
    stored = store.keep(TEXT)
    path = world.root / store.path("blobs", stored.blob)
    write(path, TEXT.data.upper()) if fate == "damaged" else path.unlink()
    with pytest.raises(LostVersion, match=fate):
        store.content(stored)
    assert store.text(stored) == "" and not store.has(store.keep(LINK)._replace(behind=stored))
    assert store.content(store.keep(TEXT)) == TEXT


def test_records_read_back_in_the_order_of_their_numbers(world, store):
    file = FileChange("not utf-8 \udcff.md", None, store.keep(LINK)._replace(behind=store.keep(TEXT)))
    assert store.next_id() == 1
    for number in (9, 1_000_000, 999_999):
        store.save(change(number, file))
    for stray in ("7", "notes.json", "000008.json.1.tmp"):
        write(world.root / store.path("changes", stray), "")
    assert list(store.newest_first()) == [change(number, file) for number in (1_000_000, 999_999, 9)]
    assert store.next_id() == 1_000_001
    with pytest.raises(Refused, match="no change 8"):
        store.record(8)


def test_a_file_with_no_version_is_damage(store):
    store.save(change(1, FileChange("tax.md", None, None)))
    assert store.record(1).files == [] and store.untold().damaged == {"changes/000001.json"}
    assert store.ids() == [1]


def test_finishing_a_change_brings_the_manifest_up_to_it_however_often(world, store):
    old, new = store.keep(TEXT), store.keep(LINK)
    store.save_manifest(Manifest({"kept.md": old, "edited.md": old, "gone.md": old}, {"unread.md"}))
    outside = FileChange(str(world.project / "CLAUDE.md"), None, new)
    record = change(2, FileChange("edited.md", old, new), FileChange("gone.md", old, None), outside)
    store.begin(record)
    assert store.pending() == record
    for _ in range(2):
        store.finish(record)
        assert store.manifest() == Manifest({"kept.md": old, "edited.md": new}, {"unread.md"})
        assert (store.pending(), list(store.newest_first())) == (None, [record])


def test_finishing_makes_no_manifest_that_would_have_the_other_files_look_new(store):
    store.finish(change(1, FileChange("tax.md", None, store.keep(TEXT))))
    assert store.manifest() is None


def test_with_nothing_to_tell_there_is_no_file_for_the_hooks_to_find(store):
    for untold in (Untold({3}, set()), Untold(set(), {"manifest.json"}), Untold(set(), set())):
        store.save_untold(untold)
        assert store.untold() == untold
    assert not os.path.exists(store.path("losses.json"))


def test_a_command_is_still_its_sessions_on_another_branch():
    record = change(1)._replace(author="session one (on main)")
    assert record.is_by("session one (on fix)") and not record.is_by("session two (on main)")
    assert not record._replace(ours=False).is_by(record.author)
