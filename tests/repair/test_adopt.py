import re
import shlex

import pytest

from memkeeper.claude.folders import slug

from support.world import contents, memory_text, write


def relocate(world, path):
    old = world.memory
    path.parent.mkdir(exist_ok=True)
    world.project = world.project.rename(path)
    world.memory = world.config / "projects" / slug(str(path)) / "memory"
    world.index = world.memory / "MEMORY.md"
    return old


@pytest.mark.parametrize("evidence", ["first commit", "inode", "name", "named files"])
def test_the_old_folder_is_pointed_out_and_copied_on_request(world, evidence):
    world.remember("deploys", "See src/a.py and src/b.py." * (evidence == "named files"), age_days=5)
    for name in ("src/a.py", "src/b.py"):
        write(world.project / name, "")
    if evidence == "first commit":
        world.commit()
    if evidence in ("first commit", "inode"):
        world.hook("checkpoint")
    old = relocate(world, world.home / "work" / ("shop" if evidence == "name" else "store"))
    before = contents(old, times=True)
    reply = world.hook("lint")
    assert "folder-stranded" in reply["hookSpecificOutput"]["additionalContext"] and not world.memory.exists()
    world.run(*shlex.split(world.findings()[0]["message"].partition("run memkeeper ")[2]))
    assert contents(world.memory, times=True) == contents(old, times=True) == before
    assert world.hook("lint") is None


def test_other_projects_are_not_claimed(world):
    world.commit({"a": "ours"})
    world.remember("deploys")
    world.hook("checkpoint")
    namesake = world.home / "elsewhere/shop"
    namesake.mkdir(parents=True)
    assert world.hook("lint", cwd=str(namesake)) is None  # the old path is still in use
    relocate(world, world.home / "store")
    assert world.hook("lint", cwd=str(namesake)) is None  # a different history


def test_adopting_merges_the_indexes_and_overwrites_nothing(world):
    world.remember("shared", "The same.")
    world.remember("clash", "The old text.")
    world.remember("only-old", "See [[clash]].")
    old_path = world.project
    relocate(world, world.home / "store")
    write(world.index, "# New\n\n")
    world.remember("shared", "The same.")
    world.remember("clash", "A new text.")
    world.run("adopt", old_path)
    assert (world.memory / "clash.md").read_text() == memory_text("clash", "A new text.")
    assert "The old text." in (world.memory / "clash-2.md").read_text()
    assert "[[clash-2]]" in (world.memory / "only-old.md").read_text()
    assert world.findings() == [] and "Nothing to change" in world.run("adopt", old_path)


def test_adopted_lines_keep_their_headings_and_tables(world):
    table = "| a | b |\n|---|---|\n"
    write(world.index, f"# Old\n\nLoose.\n\n## Always\n- migrate\n- test\n\n{table}| 1 | 2 |\n")
    old = relocate(world, world.home / "store")
    write(world.index, ours := f"## Always\n- test\n\n{table}\n## Never\n- migrate\n")
    world.run("adopt", old)
    added = f"\n## From the old folder\n\nLoose.\n\n## Always\n\n- migrate\n\n{table}| 1 | 2 |\n"
    assert world.index.read_text() == ours + added and "Nothing to change" in world.run("adopt", old)


class Machine:
    """A memory folder that adopts another, and is adopted by it."""

    def __init__(self, world, name):
        self.world = world
        self.folder = world.root / name / "memory"
        self.index = write(self.folder / "MEMORY.md", "")

    def save(self, name, body):
        path = self.folder / f"{name}.md"
        if not path.exists():
            write(self.index, self.index.read_text() + f"- [{name}]({name}.md) - follow the {name} rule\n")
        write(path, memory_text(name, body))

    def run(self, *arguments):
        return self.world.run(*arguments, "--memory", self.folder)

    def adopt(self, other):
        return self.run("adopt", other.folder)

    def bodies(self):
        paths = (path for path in self.folder.glob("*.md") if path != self.index)
        return {path.stem: path.read_text().partition("\n\n")[2].strip() for path in paths}

    def listed(self):
        return sorted(re.findall(r"\((.*)\.md\)", self.index.read_text()))


@pytest.fixture
def desk(world):
    return Machine(world, "desk")


@pytest.fixture
def laptop(world):
    return Machine(world, "laptop")


@pytest.mark.parametrize("ours", [["plan"], ["plan", "plan-2"], ["plan", "plan-3"], ["plan-2"]])
def test_numbered_names_all_arrive(desk, laptop, ours):
    for name in ours:
        desk.save(name, f"Our {name}.")
    for name in ("plan", "plan-2", "plan-3"):
        laptop.save(name, f"Their {name}.")
    laptop.save("fan", "[[plan]] [[plan-2]] [[plan-3]]")
    expected = {*desk.bodies().values(), "Their plan.", "Their plan-2.", "Their plan-3."}
    desk.adopt(laptop)
    bodies = desk.bodies()
    assert desk.listed() == sorted(bodies)
    linked = re.findall(r"\[\[(.*?)\]\]", bodies.pop("fan"))
    assert [bodies[name] for name in linked] == ["Their plan.", "Their plan-2.", "Their plan-3."]
    assert sorted(bodies.values()) == sorted(expected)
    assert "Nothing to change" in desk.adopt(laptop)


@pytest.mark.parametrize("start", ["copied", "the same on both", "copied beside ours"])
def test_a_second_run_takes_the_edit_and_makes_no_twin(desk, laptop, start):
    laptop.save("cart", "A day.")
    ours = {"copied": None, "the same on both": "A day.", "copied beside ours": "Ours."}[start]
    if ours:
        desk.save("cart", ours)
    desk.adopt(laptop)
    expected = {name: body.replace("A day", "A week") for name, body in desk.bodies().items()}
    laptop.save("cart", "A week.")
    write(laptop.index, laptop.index.read_text().replace("follow", "obey"))
    assert "Updated cart" in desk.adopt(laptop)
    assert desk.bodies() == expected and desk.listed() == sorted(expected)
    assert desk.index.read_text().count("obey") == 1


@pytest.mark.parametrize("work", ["edited", "retired", "deleted"])
def test_our_later_work_stands(desk, laptop, work):
    laptop.save("cart", "A day.")
    desk.adopt(laptop)
    if work == "edited":
        desk.save("cart", "An hour.")
    elif work == "retired":
        desk.run("retire", "cart", "--reason", "done")
    else:
        (desk.folder / "cart.md").unlink()
        write(desk.index, "")
    before = contents(desk.folder)
    desk.adopt(laptop)
    assert contents(desk.folder) == before


def test_a_conflict_keeps_both_sides_and_both_machines_settle(desk, laptop):
    laptop.save("cart", "A day.")
    desk.adopt(laptop)
    laptop.adopt(desk)
    desk.save("cart", "An hour.")
    laptop.save("cart", "A week.")
    assert "Copied cart.md as cart-2.md" in desk.adopt(laptop)
    assert desk.bodies() == {"cart": "An hour.", "cart-2": "A week."}
    for _ in range(3):
        laptop.adopt(desk)
        desk.adopt(laptop)
    for machine in (desk, laptop):
        assert sorted(machine.bodies().values()) == ["A week.", "An hour."]
        assert set(machine.listed()) == set(machine.bodies())


def test_edits_made_in_turn_go_both_ways(desk, laptop):
    desk.save("cart", "Version 0.")
    laptop.adopt(desk)
    desk.adopt(laptop)
    for number, (editor, other) in enumerate([(laptop, desk), (desk, laptop)] * 2, 1):
        editor.save("cart", f"Version {number}.")
        other.adopt(editor)
        editor.adopt(other)
        assert desk.bodies() == laptop.bodies() == {"cart": f"Version {number}."}


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("One.", "One.\nTwo.", ["One.\nTwo."]),
        ("One.\nTwo.", "One.", ["One.\nTwo."]),
        ("One.\nTwo.", "Two.\nOne.", ["One.\nTwo.", "Two.\nOne."]),
    ],
)
def test_a_version_that_only_adds_lines_is_no_conflict(desk, laptop, ours, theirs, expected):
    desk.save("cart", ours)
    laptop.save("cart", theirs)
    desk.adopt(laptop)
    assert sorted(desk.bodies().values()) == expected


def test_a_version_that_we_have_moved_on_from_is_not_brought_back(desk, laptop):
    for machine in (desk, laptop):
        machine.save("cart", "A day.")
        machine.save("tax", "Round up.")
    desk.run("retire", "tax", "--reason", "done")
    desk.save("cart", "A week.")
    assert "Left tax.md out: it was retired here" in desk.adopt(laptop)
    assert desk.bodies() == {"cart": "A week."} and desk.listed() == ["cart"]


def test_a_third_folder_never_overwrites_what_came_from_another(world, desk, laptop):
    server = Machine(world, "server")
    laptop.save("plan", "The laptop's.")
    server.save("plan", "The server's.")
    desk.adopt(laptop)
    desk.adopt(server)
    assert desk.bodies() == {"plan": "The laptop's.", "plan-2": "The server's."}


def test_an_undone_run_can_be_made_again(desk, laptop):
    laptop.save("cart", "A day.")
    desk.save("tax", "Round up.")
    assert "theirs" not in desk.run("adopt", laptop.folder, "--dry-run")
    for body in ("A day.", "A week."):
        laptop.save("cart", body)
        desk.adopt(laptop)
        desk.run("undo")
        assert desk.bodies().get("cart") != body
        desk.adopt(laptop)
        assert desk.bodies()["cart"] == body and desk.listed() == ["cart", "tax"]


def test_what_is_renamed_or_retired_there_stays_here_once(desk, laptop):
    laptop.save("cart", "A day.")
    laptop.save("tax", "Round up.")
    desk.save("ours", "Done with.")
    desk.adopt(laptop)
    (laptop.folder / "cart.md").rename(laptop.folder / "basket.md")
    laptop.run("retire", "tax", "--reason", "their reason")
    desk.run("retire", "ours", "--reason", "our reason")
    assert "Kept tax.md, which the other folder no longer has" in desk.adopt(laptop)
    assert desk.bodies() == {"cart": "A day.", "tax": "Round up."}
    report = desk.run("report")
    assert "their reason" in report and "our reason" in report
    assert "Nothing to change" in desk.adopt(laptop)


def test_an_edited_line_of_the_index_replaces_its_earlier_wording(desk, laptop):
    write(desk.index, "- Ours stays.\r\n")
    write(laptop.index, "- Carts expire after a day.\n- Tax is rounded up.\n")
    desk.adopt(laptop)
    write(laptop.index, "- Carts expire after a week.\n- Something quite new.\n")
    desk.adopt(laptop)
    lines = ["- Ours stays.", "- Carts expire after a week.", "- Tax is rounded up.", "- Something quite new."]
    assert desk.index.read_bytes().decode() == "".join(f"{line}\r\n" for line in lines)


def test_an_edited_entry_replaces_only_the_entry_of_the_same_memory(desk, laptop):
    for name in ("a", "b"):
        laptop.save(name, name)
    desk.adopt(laptop)
    first_line = desk.index.read_text().splitlines()[0]
    write(laptop.index, "- [b](b.md) - reworded\n")
    desk.adopt(laptop)
    assert desk.index.read_text().splitlines() == [first_line, "- [b](b.md) - reworded"]


@pytest.mark.parametrize(("ours", "theirs"), [("One.", "One.\nWrong.\nThree."), ("One.\nWrong.\nThree.", "One.")])
def test_a_line_deleted_on_one_side_and_one_added_on_the_other_are_a_conflict(desk, laptop, ours, theirs):
    laptop.save("cart", "One.\nWrong.")
    desk.adopt(laptop)
    desk.save("cart", ours)
    laptop.save("cart", theirs)
    desk.adopt(laptop)
    assert desk.bodies() == {"cart": ours, "cart-2": theirs}


def test_the_first_run_back_starts_from_the_run_there(desk, laptop):
    desk.save("cart", "A day.")
    desk.save("tax", "Round up.")
    laptop.adopt(desk)
    laptop.save("cart", "A week.")
    (desk.folder / "tax.md").unlink()
    desk.adopt(laptop)
    assert desk.bodies() == {"cart": "A week.", "tax": "Round up."} and desk.listed() == ["cart", "tax"]


def test_an_edit_there_reaches_a_memory_that_was_renamed_here(desk, laptop):
    laptop.save("ship", "By post.")
    desk.adopt(laptop)
    (desk.folder / "ship.md").rename(desk.folder / "dhl.md")
    write(desk.index, desk.index.read_text().replace("(ship.md)", "(dhl.md)"))
    laptop.save("ship", "By courier.")
    desk.adopt(laptop)
    assert desk.bodies() == {"dhl": "By courier."} and desk.listed() == ["dhl"]
