"""How memkeeper writes and reads its own files."""

import os
import stat

import pytest

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError

from support.world import contents, write


def test_a_link_in_the_place_of_a_new_file_is_not_followed(world):
    theirs = write(world.home / "theirs", "Theirs.")
    path = world.home / "ours"
    path.symlink_to(theirs)
    state.write_new(str(path), b"Ours.", 0o600)
    assert (theirs.read_text(), path.read_text()) == ("Theirs.", "Ours.")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_record_and_each_folder_made_for_it_are_private(world):
    state.write_record(str(world.home / "ours/a/b/record.json"), {})
    modes = [stat.S_IMODE(mode) for _, mode in contents(world.home / "ours").values()]
    assert modes == [0o700, 0o700, 0o600]


def test_a_write_that_fails_leaves_no_temporary_file(world):
    write(world.home / "ours/record.json/in the way", "")
    with pytest.raises(OSError, match="record"):
        state.write_record(str(world.home / "ours/record.json"), {})
    assert os.listdir(world.home / "ours") == ["record.json"]


@pytest.mark.parametrize(("text", "said"), [('{"version": 2}', "newer"), ("{}", "damaged"), ("[", "damaged")])
def test_a_record_that_cannot_be_read(world, text, said):
    path = str(write(world.home / "record.json", text))
    with pytest.raises(MemkeeperError, match=said) as raised:
        state.read_record(path)
    assert isinstance(raised.value, state.Damaged) == (said == "damaged")
    assert state.read_or_empty(path) == {}
