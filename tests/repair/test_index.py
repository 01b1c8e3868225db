import pytest

from memkeeper.claude.index_load import load_index

from support.world import contents, write


def report(world):
    return next(world.memory.glob("_retired-*/REPORT.md")).read_text()


def test_dead_and_repeated_entries_go_and_the_rest_stays(world):
    for name in ("one", "two"):
        world.remember(name, name, listed=False)
    write(world.memory / "_retired-1/old.md", "")
    kept = ["# Title\n", "Prose about [the old way](dead.md) stays.\n\n", "- [One](one.md) — always comes first\n"]
    dropped = [
        "- [Dead](dead.md) — a rule\n  that wraps\n",
        "- [Again](one.md) — worded anew\n",
        "- [x](_retired-1/old.md)\n",
        "- [Gone](gone.md) — keep MEMORY.md short\n",
    ]
    write(world.index, "".join([*kept, *dropped, "\n## End\n"]))
    world.run("index")
    two = "- [Two](two.md) — Always follow the two rule\n"
    assert world.index.read_text() == "".join([*kept, two, "\n## End\n"]).replace(
        "[the old way](dead.md)", "the old way"
    )
    assert all(" ".join(line.split()) in report(world) for line in dropped)
    assert world.findings() == [] and "Nothing to change" in world.run("index")


def test_a_log_that_stays_unlisted_is_named(world):
    world.remember("m")
    world.remember("2026-03-02-outage", listed=False)
    assert "put aside: 2026-03-02-outage.md\nNothing to change" in world.run("index")


def assert_fitted(world, before):
    """Under both limits with room, every line somewhere whole, every memory reachable, and stable."""
    now = world.index.read_bytes().decode()
    assert load_index(now).fullness <= 0.95
    lines = set((now + (world.memory / "MEMORY-archive.md").read_bytes().decode()).splitlines())
    assert set(before.splitlines()) - {""} <= lines
    assert world.problems() == [] and "index-repeated-entry" not in world.rules()
    assert "Nothing to change" in world.run("index", "--fit")
    return now


def test_user_feedback_and_recent_memories_stay(world):
    staying = {"u": ("user", 400), "f": ("feedback", 400), "r": ("project", 1)}
    for number in range(240):
        world.remember(f"billing-{number}", age_days=300 - number)
    for name, (kind, age) in staying.items():
        world.remember(name, kind=kind, age_days=age)
    before = world.index.read_text()
    world.run("index", "--fit")
    now = assert_fitted(world, before)
    assert (
        load_index(now).fullness <= 0.7 and "read this when" in now.split("\n")[0] and "billing" in now.split("\n")[0]
    )
    assert all(f"({name}.md)" in now for name in [*staying, "billing-239"]) and "(billing-0.md)" not in now
    for number in range(100):
        world.remember(f"later-{number}", age_days=30)
    world.run("index", "--fit")
    assert assert_fitted(world, before).count("MEMORY-archive.md") == 1


def test_when_even_those_do_not_fit_the_oldest_move(world):
    for number in range(260):
        world.remember(f"rule-{number}", kind="feedback", age_days=300 - number)
    before = f"## Rules\n\nRead these first.\n\n{world.index.read_text()}".replace("\n", "\r\n\r\n")
    write(world.index, before)
    world.run("index", "--fit")
    now = assert_fitted(world, before)
    assert "Read these first." in now and "(rule-259.md)" in now and "\n" not in now.replace("\r\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\n\n"
        + "".join(f"## Part {n}\n\nLine {n}\nwraps.\n\n```\ncode {n}\n\n# more\n```\n\n" for n in range(40)),
        "".join(f"- 事実 {n}: {'説明。' * 100}\n" for n in range(120)),
        "one endless line " * 2000,
        "".join(f"## Heading {n}\n" for n in range(300)),
    ],
    ids=["sections", "long bullets", "one line", "headings"],
)
def test_an_index_of_prose_is_split_between_blocks(world, text):
    write(world.index, text)
    world.run("index", "--fit")
    assert assert_fitted(world, text).count("```") % 2 == 0


def test_a_few_rules_stay_when_prose_takes_the_room(world):
    for number in range(5):
        world.remember(f"rule-{number}", kind="feedback", age_days=300)
    entries = world.index.read_text()
    prose = "".join(f"\n## Topic {number}\n\nWhat is known of topic {number}.\n" for number in range(60))
    write(world.index, entries + prose)
    assert "no longer loads: Topic 0, Topic 1" in world.run("index", "--fit")
    now = assert_fitted(world, entries + prose)
    assert entries in now and "## Topic 59" in now and "## Topic 0" not in now


TOPICS = [f"\n## Topic {number}\n\nA fact about topic {number}.\n" for number in range(55)]
STALE = "\n## Deploys\n\nShip from master.\n"
CORRECTION = "\n## Correction\n\nUse main now.\n"


@pytest.mark.parametrize("at_the_top", [False, True])
def test_a_line_never_stays_without_its_later_correction(world, at_the_top):
    before = "".join([*TOPICS[:45], STALE, *TOPICS[45:]])
    write(world.index, before)
    world.hook("checkpoint")
    write(world.index, CORRECTION + before if at_the_top else before + CORRECTION)
    world.run("index", "--fit")
    now = world.index.read_text()
    assert "Ship from master" in now and "Use main now" in now and load_index(now).fullness <= 0.7


def test_the_correction_of_an_entry_that_stays_does_not_move(world):
    world.remember("ship", listed=False, kind="feedback")
    world.remember("since", listed=False, age_days=300)
    lines = "- [Ship](ship.md) — deploy from the master branch\n- [Since](since.md) — never deploy master again\n"
    correction = "\n## Correction\n\nThe branch to deploy is main.\n"
    write(world.index, lines + correction + "".join(TOPICS))
    world.run("index", "--fit")
    assert lines + correction in world.index.read_text() and "Topic 0" not in world.index.read_text().split("\n", 1)[1]


def test_an_index_with_room_is_left_alone(world):
    world.remember("old", age_days=400)
    before = contents(world.memory, times=True)
    world.run("index", "--fit")
    assert contents(world.memory, times=True) == before


@pytest.mark.parametrize("level", ["#", "##"])
def test_moved_entries_keep_every_heading_above_them(world, level):
    for number in range(220):
        world.remember(f"m{number}", age_days=300 - number)
    entries = world.index.read_text().splitlines(keepends=True)
    heads = [f"{level} {place}\n\n### Clean-up\n\n" for place in ("Production", "Staging")]
    write(world.index, before := "".join([heads[0], *entries[:5], "\n", heads[1], *entries[5:]]))
    world.run("index", "--fit")
    assert_fitted(world, before)
    assert (world.memory / "MEMORY-archive.md").read_text().startswith(f"# More memories\n\n{before[:2000]}")


def test_a_table_moves_by_rows_and_a_reworded_pointer_stays(world):
    head, rows = "| Memory | Rule |\n|---|---|\n", [f"| [m](m{n}.md) | always follow rule {n} |\n" for n in range(230)]
    for number in range(230):
        world.remember(f"m{number}", listed=False, kind="user", age_days=300 - number)
    pointer = "- [More memories](MEMORY-archive.md) — my own words\n"
    write(world.memory / "MEMORY-archive.md", "")
    write(world.index, before := pointer + "\n" + head + "".join(rows))
    world.run("index", "--fit")
    now = assert_fitted(world, before)
    assert now.startswith(pointer + "\n" + head) and now.endswith("".join(rows[-100:]))
    assert (world.memory / "MEMORY-archive.md").read_text().startswith(head + rows[0])


def test_an_index_whose_lines_end_in_a_bare_cr_loses_no_text(world):
    world.remember("tone", listed=False)
    write(world.index, "- [Dead](dead.md) — never on Fridays\r- [Tone](tone.md) — always brief\rProse.\r")
    world.run("index")
    assert world.index.read_bytes().decode() == "- [Tone](tone.md) — always brief\rProse.\r"


def test_no_recent_entry_moves_while_the_rest_fits_well_enough(world):
    for number in range(20):
        world.remember(f"old-{number}", age_days=300)
    for number in range(160):
        world.remember(f"new-{number}", age_days=1)
    world.run("index", "--fit")
    now = world.index.read_text(encoding="utf-8")
    assert now.count("(old-") == 0 and now.count("(new-") == 160


@pytest.mark.parametrize("layout", ["{}", "{}\n", "## Part\n\n{}{}{}{}{}{}{}\n"], ids=["tight", "loose", "sections"])
def test_only_as_much_moves_as_it_takes_to_make_room(world, layout):
    for number in range(210):
        world.remember(f"m{number}", age_days=100 + number % 7)
    entries = world.index.read_text(encoding="utf-8").splitlines(keepends=True)
    write(world.index, (layout * (len(entries) // layout.count("{}"))).format(*entries))
    world.run("index", "--fit")
    assert 0.67 < load_index(world.index.read_text(encoding="utf-8")).fullness <= 0.7
