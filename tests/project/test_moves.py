"""Where a deleted file or folder went, and when that is beyond doubt. Each limit is tried from both sides."""

import pytest

from memkeeper.project.project import Project

from support.world import code

OLD = code("audit")
LINES = OLD.splitlines(keepends=True)


def move_of(world, path, *commits):
    for files in commits:
        world.commit(files)
    moves = Project(str(world.project), 60).moves
    move = moves.of(path)
    return move, moves.is_certain(move)


def outcome(world, path, *commits):
    move, is_certain = move_of(world, path, *commits)
    return move.successor, is_certain


def lines(start, end):
    return "".join(LINES[start:end])


def fresh(count):
    return "".join(code("fresh").splitlines(keepends=True)[:count])


RENAMES = {
    "whole": ({"b/new.ts": OLD}, True),
    "four fifths kept": ({"b/new.ts": lines(0, 24)}, True),
    "less kept": ({"b/new.ts": lines(0, 23)}, False),
    "grown": ({"b/new.ts": OLD + fresh(10)}, True),
    "one line split off": ({"b/new.ts": lines(0, 29), "c/part.ts": lines(29, 30)}, True),
    "two lines split off": ({"b/new.ts": lines(0, 28), "c/part.ts": lines(28, 30)}, False),
    "split off into an old file": ({"b/new.ts": lines(0, 28), "z/other.ts": code("other") + lines(28, 30)}, False),
    "split off into another sort of file": ({"b/new.ts": lines(0, 28), "c/part.md": lines(28, 30)}, True),
    "copied": ({"b/new.ts": OLD, "c/copy.ts": lines(0, 24)}, False),
    "partly copied": ({"b/new.ts": OLD, "c/copy.ts": lines(0, 23)}, True),
    "copied into an old file": ({"b/new.ts": OLD, "z/other.ts": code("other") + OLD}, True),
    "an unrelated file came too": ({"b/new.ts": OLD, "c/more.ts": code("more")}, True),
}


@pytest.mark.parametrize("rename", RENAMES)
def test_a_rename_is_certain_when_the_content_went_there_and_nowhere_else(world, rename):
    after, is_certain = RENAMES[rename]
    before = {"a/old.ts": OLD, "z/other.ts": code("other")}
    assert outcome(world, "a/old.ts", before, {"a/old.ts": None, **after}) == ("b/new.ts", is_certain)


def test_lines_that_another_file_had_already_are_no_split(world):
    before = {"a/old.ts": OLD, "z/other.ts": code("other") + lines(28, 30)}
    after = {"a/old.ts": None, "b/new.ts": lines(0, 28), "z/other.ts": fresh(1) + before["z/other.ts"]}
    assert outcome(world, "a/old.ts", before, after) == ("b/new.ts", True)


def test_a_like_file_that_was_renamed_too_is_no_copy(world):
    before = {"a/old.ts": OLD, "y/like.ts": lines(0, 26) + fresh(9)}
    after = {"a/old.ts": None, "b/new.ts": OLD, "y/like.ts": None, "z/like.ts": before["y/like.ts"]}
    assert outcome(world, "a/old.ts", before, after) == ("b/new.ts", True)


@pytest.mark.parametrize(("text", "is_certain"), [("one two three\n", False), ("one two three four\n", True)])
def test_a_few_words_are_alike_by_chance(world, text, is_certain):
    assert outcome(world, "a.txt", {"a.txt": text}, {"a.txt": None, "b.txt": text}) == ("b.txt", is_certain)


@pytest.mark.parametrize("twin_goes", [False, True])
def test_a_file_with_a_twin_is_paired_by_chance(world, twin_goes):
    after = {"a/old.ts": None, "b/old.ts": OLD} | ({"z/twin.ts": None} if twin_goes else {})
    assert outcome(world, "a/old.ts", {"a/old.ts": OLD, "z/twin.ts": OLD}, after) == ("b/old.ts", False)


@pytest.mark.parametrize(("folder", "is_certain"), [("a", False), ("b", False), ("z", True)])
def test_lines_that_a_neighbour_has_too_come_from_a_template(world, folder, is_certain):
    before = {"a/old.ts": OLD, f"{folder}/neighbour.ts": lines(0, 26)}
    after = {"a/old.ts": None, "b/new.ts": lines(0, 26) + fresh(4)}
    assert outcome(world, "a/old.ts", before, after) == ("b/new.ts", is_certain)


def test_an_exact_copy_needs_no_lines_of_its_own(world):
    before = {"a/old.ts": OLD, "a/neighbour.ts": OLD + fresh(1)}
    assert outcome(world, "a/old.ts", before, {"a/old.ts": None, "b/new.ts": OLD}) == ("b/new.ts", True)


def test_a_neighbour_counts_as_it_was_just_before_the_move(world):
    first = {"a/old.ts": OLD, "a/neighbour.ts": lines(0, 26)}
    renamed = {"a/old.ts": None, "b/new.ts": lines(0, 26) + fresh(4)}
    commits = first, {"a/neighbour.ts": code("other")}, renamed, {"a/neighbour.ts": lines(0, 26)}
    assert outcome(world, "a/old.ts", *commits) == ("b/new.ts", True)


TO_B = {"a.ts": OLD}, {"a.ts": None, "b.ts": OLD}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([{"b.ts": None, "c.ts": OLD}], ("c.ts", True)),
        ([{"b.ts": None, "c.ts": lines(0, 20)}], ("c.ts", False)),
        ([{"b.ts": None}], ("", False)),
        ([{"b.ts": None}, {"b.ts": code("other")}], ("", False)),
        ([{"b.ts": None, "c.ts": OLD}, {"b.ts": code("other")}, {"b.ts": None}], ("c.ts", True)),
    ],
)
def test_a_file_is_followed_through_later_changes(world, later, expected):
    assert outcome(world, "a.ts", *TO_B, *later) == expected


def test_an_earlier_file_of_the_new_name_does_not_count(world):
    assert outcome(world, "a.ts", {"b.ts": code("other")}, {"b.ts": None}, *TO_B) == ("b.ts", True)


@pytest.mark.parametrize(("first", "is_certain"), [(code("other"), False), (OLD, True)])
def test_a_path_that_stood_for_two_files_is_ambiguous(world, first, is_certain):
    assert outcome(world, "a.ts", {"a.ts": first}, {"a.ts": None}, *TO_B) == ("b.ts", is_certain)


@pytest.mark.parametrize("how", ["staged", "by hand"])
def test_a_move_that_is_not_committed_is_followed(world, how):
    world.commit({"a.ts": OLD, "gone.ts": code("gone"), "empty.ts": ""})
    world.change({"a.ts": None, "gone.ts": None, "b.ts": OLD})
    if how == "staged":
        world.git("add", "-A")
    else:
        world.change({"empty.ts": None, "blank.ts": ""})
        assert outcome(world, "empty.ts")[0] == ""
    assert (outcome(world, "a.ts")[0], outcome(world, "gone.ts")[0]) == ("b.ts", "")


def moved(**homes):
    """Each named file leaves old/ for its home, or is deleted."""
    arrived = {f"{home}/{name}.ts": code(name) for name, home in homes.items() if home}
    return {f"old/{name}.ts": None for name in homes} | arrived


FOLDER = {f"old/{name}.ts": code(name) for name in ("a", "b", "c", "d")} | {"older/e.ts": code("e")}
FOLDER_MOVES = {
    "whole": ([moved(a="new", b="new", c="new", d="new")], "new", True),
    "most": ([moved(a="new", b="new", c="new", d="")], "new", True),
    "half": ([moved(a="new", b="new", c="", d="")], "", False),
    "none": ([moved(a="", b="", c="", d="")], "", False),
    "two ways": ([moved(a="new", b="new", c="new", d="other")], "new", False),
    "half went earlier": ([moved(a="", b=""), moved(c="new", d="new")], "new", False),
    "one went earlier": ([moved(a="new"), moved(b="new", c="new", d="new")], "new", True),
    "a like name went later": ([moved(a="new", b="new", c="new", d="new"), {"older/e.ts": None}], "new", True),
    "a file came later": ([moved(a="new", b="new", c="new", d="new"), {"new/f.ts": code("f")}], "new", True),
    "a file came along": ([moved(a="new", b="new", c="new", d="new") | {"new/f.ts": code("f")}], "new", True),
    "into a full folder": ([moved(a="older", b="older", c="older", d="older")], "older", False),
    "with another folder": (
        [moved(a="new", b="new", c="new", d="new") | {"older/e.ts": None, "new/e.ts": code("e")}],
        "new",
        False,
    ),
    "half rewritten": (
        [moved(a="new", b="new", c="new", d="new") | {f"new/{name}.ts": code(name)[:500] for name in "ab"}],
        "new",
        False,
    ),
    "one rewritten": ([moved(a="new", b="new", c="new", d="new") | {"new/a.ts": code("a")[:500]}], "new", True),
}


@pytest.mark.parametrize("story", FOLDER_MOVES)
def test_a_folder_has_moved_when_most_of_its_files_went_to_one_place(world, story):
    commits, *expected = FOLDER_MOVES[story]
    move, is_certain = move_of(world, "old", FOLDER, *commits)
    assert move.is_folder and [move.successor, is_certain] == expected


def test_a_folder_that_gave_its_files_to_its_parent_is_merged(world):
    move, is_certain = move_of(world, "src/old", {"src/old/a.ts": OLD}, {"src/old/a.ts": None, "src/a.ts": OLD})
    assert (move.successor, move.is_merged, is_certain) == ("src", True, False)


def test_a_folder_is_found_by_depth_and_its_empty_files_prove_nothing(world):
    before = {"old/x/a.py": OLD, "old/x/__init__.py": "x = 1\n"}
    after = dict.fromkeys(before) | {"lib/new/y/b.py": OLD, "lib/new/y/__init__.py": "x = 1\n"}
    assert outcome(world, "old", before, after) == ("lib/new", True)


def test_the_changes_before_a_rename_are_those_of_the_old_name_up_to_then(world):
    renamed = {"a.ts": None, "b.ts": OLD, "c.ts": code("c")}
    for files in ({"a.ts": lines(0, 29)}, {"a.ts": OLD}, renamed, {"a.ts": code("again")}):
        world.commit(files)
    project = Project(str(world.project), 60)
    earlier = {path: project.moves.touches_before(project.log.touches(path)[0]) for path in ("a.ts", "b.ts", "c.ts")}
    assert earlier == {"a.ts": [], "b.ts": project.log.touches("a.ts")[:3], "c.ts": []}


def test_renames_are_remembered_unless_git_lacks_the_files(world):
    world.commit({"a.ts": OLD, "same.ts": code("same")})
    world.commit({"a.ts": None, "b.ts": OLD + fresh(1), "same.ts": None, "exact.ts": code("same")})
    blob = world.git("rev-parse", "HEAD~:a.ts")
    stored = world.project / ".git/objects" / blob[:2] / blob[2:]

    def answer(path):
        project = Project(str(world.project), 60)
        return project.moves.of(path).successor, len(project.gaps)

    hidden = stored.rename(world.root / "blob")
    assert (answer("a.ts"), answer("same.ts")) == (("", 1), ("exact.ts", 0))
    hidden.rename(stored)
    assert answer("a.ts") == ("b.ts", 0)
    stored.rename(hidden)
    assert answer("a.ts") == ("b.ts", 0)
