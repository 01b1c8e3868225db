"""What Claude is told, so that memory agrees with its index, with the instructions and with itself."""

import pytest

from support.planted import TOKEN
from support.world import memory_text, write

DEPLOY = "Deploy the shop to production with `make deploy` from the main branch."
SHIPPING = "Production deploys of the shop now run in CI when a release is tagged. Do not deploy by hand."
FRIDAY = "Never deploy to production on a Friday, since the on-call rota is empty at weekends. Suggest Monday."
OTHERS = {
    "tax": "Invoices are rounded half up, once, on the total and never on a line.",
    "photos": "Product photos are resized by the image worker and served from the CDN.",
    "search": "The search index is rebuilt every night from the catalogue export.",
}


def listed(world, name, body, hook, description=None, age_days=0):
    with open(world.index, "a", encoding="utf-8") as index:
        index.write(f"- [{name}]({name}.md) — {hook}\n")
    return world.remember(name, body, listed=False, description=description or f"About {name}", age_days=age_days)


@pytest.fixture
def deploy(world):
    for name, body in OTHERS.items():
        listed(world, name, body, body.partition(",")[0])
    return listed(world, "deploy", DEPLOY, "deploy with `make deploy`")


def test_a_correction_is_shown_its_index_line_once(session, deploy):
    note = session.edit(deploy, "make deploy", "fly launch")
    assert "- MEMORY.md:4 " in note and "still says `make deploy`" in note
    assert session.edit(deploy, "fly launch", "make deploy") == session.edit(deploy, "make deploy", "fly") == ""


def test_a_correction_from_a_shell_is_shown_its_index_line(world, session, deploy):
    world.hook("checkpoint")
    assert "MEMORY.md:4" in session.shell("sed -i.bak 's/make deploy/fly launch/' $M/deploy.md")


def test_a_correction_is_shown_its_description(world, session):
    memory = listed(world, "tests", "Unit tests run with Jest.", "the runner", description="Jest runs the unit tests")
    assert "- tests.md:3 `description: Jest runs the unit tests` still says `Jest`" in session.edit(
        memory, "with Jest", "with Vitest"
    )


def test_a_reversal_that_keeps_every_word_is_shown_its_index_line(session, deploy):
    note = session.edit(deploy, DEPLOY, "Never use `make deploy`: it is obsolete, so tag a release.")
    assert "MEMORY.md:4" in note and "a sentence that you replaced" in note


@pytest.mark.parametrize(
    ("old", "new"), [("branch.", "branch. It takes four minutes."), ("main", "release"), (" from", "\nfrom")]
)
def test_an_edit_that_the_line_survives_is_quiet(session, deploy, old, new):
    assert session.edit(deploy, old, new) == ""


def test_a_line_that_was_corrected_first_is_left_alone(world, session, deploy):
    assert session.edit(world.index, "with `make deploy`", "with `fly launch`, not `make deploy`") == ""
    assert session.edit(deploy, "make deploy", "fly launch") == ""


def test_a_new_memory_meets_the_older_one_and_neither_hears_of_it_again(world, session, deploy):
    note = session.save("shipping", SHIPPING)
    assert "older" in note and "- deploy.md:8 `Deploy the shop to production" in note
    assert not any(name in note for name in OTHERS) and "merge" not in note
    assert session.save("shipping", f"{SHIPPING} The shop deploys to production at noon.") == ""
    assert session.edit(deploy, "branch.", "branch. Production deploys of the shop run in CI too.") == ""
    assert "shipping.md" in session.other().edit(deploy, "CI too", "CI as well")


def test_arming_a_rule_brings_no_neighbours(world, session, deploy):
    shipping = listed(world, "shipping", SHIPPING, "CI deploys")
    triggers = "  triggers:\n    - run: make deploy\n      example: make deploy shop production\n"
    assert "deploy.md" not in session.edit(shipping, "metadata:\n", f"metadata:\n{triggers}")


def test_a_new_subject_is_quiet(session, deploy):
    assert session.save("fonts", "Headings use a serif typeface that is bundled with the app.") == ""


def test_only_the_sentences_that_a_save_wrote_meet_neighbours(world, session, deploy):
    shipping = listed(world, "shipping", SHIPPING, "CI deploys")
    assert session.edit(shipping, "hand.", "hand. Headings use a serif typeface.") == ""


@pytest.mark.parametrize("file", ["CLAUDE.md", ".claude/rules/testing.md"])
def test_a_new_memory_meets_the_instruction_on_its_subject(world, session, deploy, file):
    rules = (
        "## Style\n\nKeep functions short.\n\n## Tests\n\nRun unit tests with Vitest, and mock the payment gateway.\n"
    )
    world.commit({file: rules})
    note = session.save("tests", "Unit tests run with Jest, against the real payment gateway.")
    assert f"{file.rpartition('/')[2]}:7 `Run unit tests with Vitest" in note and "Only the person" in note
    assert "functions short" not in note


def test_one_shared_file_name_finds_a_rule_among_many(world, session):
    rules = [*OTHERS.values(), FRIDAY, "The release script creates CHANGELOG.md, so do not edit it manually."]
    world.commit({"CLAUDE.md": "".join(f"- {rule}\n" for rule in rules), "CHANGELOG.md": ""})
    assert "CLAUDE.md:5" in session.save("m", "After changing the code, add a line at the top of CHANGELOG.md.")


def test_an_edit_in_a_linked_folder_is_no_fault(world, session, deploy):
    write(world.root / "shared/ship.md", memory_text("ship", "Ship on Mondays."))
    (world.memory / "shared").symlink_to(world.root / "shared")
    assert "deploy.md" in session.edit(world.memory / "shared/ship.md", "Ship on Mondays.", SHIPPING)


def test_a_new_memory_meets_prose_in_the_index(world, session):
    write(world.index, f"# Shop\n\n- {DEPLOY}\n")
    assert "- MEMORY.md:3 " in session.save("shipping", SHIPPING)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("本番環境へのデプロイは手動で行う。", "本番環境へのデプロイは自動になった。"),
        ("운영 서버 배포는 금요일에 수동으로 한다.", "운영 서버 배포는 금요일에 하지 않는다."),
        ("Магазин выкладывается на боевой сервер вручную.", "Магазин больше не выкладывается на боевой сервер."),
    ],
    ids=["Japanese", "Korean", "Russian"],
)
def test_neighbours_meet_in_any_language(world, session, deploy, old, new):
    world.remember("first", old)
    assert f"- first.md:8 `{old}`" in session.save("second", new)


def test_a_negated_copy_is_shown_and_not_offered_for_merging(world, session):
    world.remember("no-friday-deploys", FRIDAY)
    note = session.save("fridays", FRIDAY.replace("Never", "Always"))
    assert "no-friday-deploys.md:8 `Never deploy" in note and "merge" not in note and "keep one" not in note


def test_the_same_description_makes_a_neighbour_whatever_the_body(world, session):
    world.remember("deploy-day", FRIDAY, description="When to deploy")
    assert "- deploy-day.md:8" in session.save("shipping", "Any day will do.", description="When to deploy")


def test_a_memory_is_no_neighbour_of_itself_or_of_a_retired_one(world, session):
    write(world.memory / "_retired-2026-01-01/old.md", memory_text("old", FRIDAY))
    world.remember("fridays", FRIDAY)
    assert session.save("fridays", f"{FRIDAY} Never deploy to production on a Sunday.") == ""


def test_three_neighbours_at_most_and_no_credential(world, session):
    for number in range(6):
        world.remember(f"deploy-{number}", f"Deploy the shop to production by hand with {TOKEN}, {'slowly ' * 90}.")
    note = session.save("shipping", SHIPPING)
    assert note.count("\n- ") == 3 and len(note) < 600 and TOKEN[4:12] not in note


@pytest.fixture
def full(world):
    write(world.index, "".join(f"- Ticket {number} was closed\n" for number in range(200)))


def test_cut_lines_arrive_newest_first_with_their_heading(world, session, full):
    listed(world, "shipping", "Tag it.", "tag a release instead", age_days=1)
    write(world.index, world.index.read_text() + "<!-- private -->\n## Obsolete\n")
    listed(world, "ftp", "Upload it.", "upload by FTP\n  on port 21", age_days=30)
    lines = session.start()[0].partition("\n\n")[0].split("\n")[1:]
    assert lines == [
        "- [shipping](shipping.md) — tag a release instead",
        '- [ftp](ftp.md) — upload by FTP on port 21 (under "Obsolete")',
    ]


def test_the_newest_of_very_many_cut_lines_arrive_within_the_cap(world, session):
    write(world.index, "".join(f"- 😀 Ticket {number} was closed\n" for number in range(20_000)) + f"- Use {TOKEN}\n")
    note = session.start()[0].partition("\n\n")[0]
    assert "Ticket 19999 " in note and "Ticket 200 " not in note and "older lines more, from line 201 on" in note
    assert len(note.encode("utf-16-le")) // 2 <= 4000 and TOKEN[4:12] not in note


def test_cut_lines_come_again_only_to_a_context_that_lacks_them(world, session, full):
    assert "after the cut" not in session.start()[0]
    write(world.index, world.index.read_text() + "- Tag a release\n")
    arrivals = ["- Tag a release\n" in session.start(source)[0] + "\n" for source in ("resume", "resume", "compact")]
    assert arrivals == [True, False, True]


def test_an_index_that_is_imported_whole_has_no_cut_lines(world, session):
    folder = world.project / "memory"
    write(world.settings, f'{{"autoMemoryDirectory": "{folder.as_posix()}"}}')
    write(folder / "MEMORY.md", "".join(f"- Ticket {number} was closed\n" for number in range(210)))
    assert "after the cut" in session.start()[0]
    write(world.project / "CLAUDE.md", "@memory/MEMORY.md\n")
    assert "after the cut" not in session.start()[0]
