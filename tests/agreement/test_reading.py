"""What `review` and `groups` give a reader."""

import json

import pytest

from support.world import write

DEPLOY = "Deploy the shop to production with `make deploy` from the main branch."
SHIPPING = "Production deploys of the shop now run in CI. Do not deploy by hand."
RULES = "Keep functions short.\n\nRun unit tests with Vitest, and mock the payment gateway.\n"


@pytest.fixture
def shop(world):
    world.commit({"CLAUDE.md": RULES}, age_days=50)
    world.remember("deploy", DEPLOY, age_days=40)
    world.remember("shipping", SHIPPING, age_days=10)
    world.remember("tax", "Invoices are rounded half up, once, on the total.", age_days=20)
    world.remember("tests", "Unit tests run with Jest, against the real payment gateway.", age_days=20)


def left(world):
    groups = json.loads(world.run("groups", "--json"))["groups"]
    return [([one["file"] for one in group["read"]], group["beside"]) for group in groups]


def read_everything(world):
    for files, _ in left(world):
        world.run("groups", "--read", *files)


def test_related_passages_are_dated(world, shop):
    assert world.review("deploy")["related"][0] == {"file": "shipping.md", "line": 8, "newer": True, "own_line": 8}
    instruction = {"file": str(world.project / "CLAUDE.md"), "line": 3, "newer": False, "own_line": 8}
    assert world.review("tests")["related"][0] == instruction
    assert "related  deploy.md:8 (older)  Deploy the shop" in world.run("review", "shipping")


def test_an_edit_elsewhere_in_the_file_does_not_make_a_sentence_newer(world, shop):
    world.hook("checkpoint")
    world.remember("deploy", f"{DEPLOY}\n\nBe brief.", listed=False)
    assert world.review("deploy")["related"][0]["newer"] is True


def test_passages_of_one_commit_have_no_order(world):
    world.commit({"notes/deploy.md": DEPLOY, "notes/shipping.md": SHIPPING})
    reviewed = json.loads(world.run("review", "deploy", "--memory", world.project / "notes", "--json"))
    assert reviewed["memories"][0]["related"][0]["newer"] is None


def test_five_related_at_most(world):
    for number in range(8):
        world.remember(f"deploy-{number}", DEPLOY)
    assert len(world.review("deploy-0")["related"]) == 5


def test_only_a_memory_that_was_read_is_called_fine(world, shop):
    assert "fine" not in world.run("review").rpartition(": ")[2]
    assert world.run("review", "tax").startswith("tax.md: nothing found against it\n")
    world.run("keep", "tax")
    assert world.run("review", "tax").startswith("tax.md: fine\n") and world.review("tax")["kept"]
    assert world.run("review").endswith("1 read and fine, 4 with nothing found against them\n")


def test_a_small_folder_is_one_group_and_is_read_once(world, shop):
    memories = ["MEMORY.md", "deploy.md", "shipping.md", "tax.md", "tests.md"]
    ((files, beside),) = left(world)
    assert sorted(files) == sorted([str(world.project / "CLAUDE.md"), *memories]) and beside == []
    assert "1 file left" in world.run("groups", "--read", *memories)
    assert "Nothing is left" in world.run("groups", "--read", "CLAUDE.md")
    assert left(world) == []


def test_a_changed_memory_is_read_again_beside_its_neighbour(world, shop):
    read_everything(world)
    world.remember("shipping", f"{SHIPPING}\n\nThe shop deploys to production from a tag.", listed=False)
    assert left(world) == [(["shipping.md"], ["deploy.md"])]
    assert "read    shipping.md  (new at line 10)\n  beside  deploy.md" in world.run("groups")


def test_a_changed_instruction_brings_back_the_memories_on_its_subject(world, shop):
    read_everything(world)
    world.commit({"CLAUDE.md": f"{RULES}\nRound each line of an invoice half down, and not the total.\n"})
    assert left(world) == [([str(world.project / "CLAUDE.md")], ["tax.md"])]


@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n"), ("metadata:\n", "metadata:\n  triggers: []\n")])
def test_other_line_ends_and_triggers_are_no_change(world, shop, old, new):
    read_everything(world)
    for path in world.memory.glob("*.md"):
        write(path, path.read_text(encoding="utf-8").replace(old, new))
    assert left(world) == []


def test_a_large_folder_is_split_by_subject(world):
    for number in range(4):
        subject = ("Invoices are rounded half up. ", "Photos are resized by workers. ")[number % 2]
        world.remember(f"note-{number}", subject * 800)
    assert [files for files, _ in left(world)] == [["note-0.md", "note-2.md"], ["MEMORY.md", "note-1.md", "note-3.md"]]


def test_a_wrong_name_records_nothing(world, shop):
    before = left(world)
    assert "There is no memory tesst" in world.run("groups", "--read", "tax", "tesst", status=2)
    world.run("groups", "--read", status=2)
    world.run("groups", "tax", status=2)
    assert left(world) == before


def test_a_damaged_record_is_named(world, shop):
    read_everything(world)
    (record,) = world.config.glob("memkeeper/folders/*/readings.json")
    assert "Vitest" not in record.read_text()
    write(record, '{"version": 1, "files": [1]}')
    assert "readings.json is damaged" in world.run("groups", status=2)
