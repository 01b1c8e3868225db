"""An index line or a description that an edit left behind."""

import pytest

from support.world import write

LINE = "- [Deploy](deploy.md) — deploy with `make deploy`\n"


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    write(path, text.replace(old, new))


def outdated(world):
    return [(found["file"], found["line"], found["subject"]) for found in world.findings(rule="index-outdated")]


def seen(world, line, body, description="Shipping"):
    write(world.index, line)
    path = world.remember("deploy", body, listed=False, description=description)
    world.hook("checkpoint")
    return path


@pytest.fixture
def corrected(world):
    path = seen(world, LINE, "Deploy with `make deploy` from main.")
    edit(path, "make deploy", "fly launch")
    return path


def test_a_hand_edit_is_a_problem_before_and_after_a_hook_sees_it_until_the_line_is_mended(world, corrected):
    assert world.problems() == [("index-outdated", "deploy.md")]
    world.hook("checkpoint")
    edit(corrected, "main", "a tag")
    write(world.index, "- Prices are in cents\n" + LINE)
    world.hook("checkpoint")
    assert outdated(world) == [("MEMORY.md", 2, "deploy.md")]
    assert 'still says "make deploy"' in world.told("lint")
    edit(world.index, "make deploy", "fly launch")
    assert outdated(world) == []


def test_keep_settles_it_until_more_is_taken_away(world, corrected):
    world.run("keep", "deploy", "--unsure", "Which is it?")
    assert outdated(world)
    world.run("keep", "deploy")
    edit(corrected, "main", "a tag")
    assert outdated(world) == []
    edit(corrected, "Deploy with", "Run")
    assert outdated(world)


def test_undoing_the_edit_settles_it(world, corrected):
    world.hook("checkpoint")
    world.run("undo", 1)
    assert "make deploy" in corrected.read_text() and outdated(world) == []


def test_a_line_written_after_the_edit_may_name_what_is_gone(world, corrected):
    world.hook("checkpoint")
    edit(world.index, "deploy with", "never deploy with")
    assert outdated(world) == []
    world.hook("checkpoint")
    assert outdated(world) == []


def test_a_description_is_left_behind_too(world):
    path = seen(world, "- [Deploy](deploy.md) — on tags\n", "We host on Heroku.", description="Hosted on Heroku")
    edit(path, "host on Heroku", "host on Fly")
    assert outdated(world) == [("deploy.md", 3, "deploy.md")]
    edit(path, "Heroku", "Fly")
    assert outdated(world) == []


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        ("- [Deploy](deploy.md) — wait 30 seconds\n", "Wait 30 seconds.", "Wait 60 seconds."),
        (
            "- [Deploy](deploy.md) — needs Python 3.11\n",
            "Needs Python 3.11, in 11 steps.",
            "Needs Python 3.12, in 11 steps.",
        ),
        ("- [Deploy](deploy.md) — make deploy\n", "Deploy by `make deploy`.", "Deploy by `make ship`."),
        ("- [Deploy](deploy.md) — `make all`\n", "Build by `make all`.", "Build by `just build`."),
        ("- [Always squash](deploy.md)\r\n", "Always squash.", "Never squash."),
        ("| deploy.md | hosted on Heroku |\n", "It runs on Heroku.", "It runs on Fly."),
        ("- [デプロイ](deploy.md) — 手動で行う\n", "デプロイは手動で行う。", "デプロイは自動で行う。"),
    ],
    ids=["number", "version", "command", "command of stop words", "title", "table", "Japanese"],
)
def test_each_kind_of_statement(world, line, old, new):
    edit(seen(world, line, old), old, new)
    assert outdated(world) == [("MEMORY.md", 1, "deploy.md")]


@pytest.mark.parametrize(
    "new", ["From main, deploying is done by `make deploy`.", "Deploy with `make deploy`.", "Deploy with make\ndeploy."]
)
def test_rewording_and_cutting_what_the_line_never_said_are_no_problem(world, new):
    old = "Deploy with `make deploy` from main."
    edit(seen(world, LINE.replace("\n", ", and be quick\n"), old), old, new)
    assert outdated(world) == []


def restate(world, old, new):
    edit(seen(world, f"- [Deploy](deploy.md) — limit {old}\n", f"The limit is {old} here."), old, new)
    return outdated(world)


SAME_QUANTITIES = [
    ("10,000 rows", "10000 rows"),
    ("10_000", "10k"),
    ("10\u202f000", "10'000"),
    ("30 seconds", "30s"),
    ("5 mins", "5-minute"),
    ("1.5 hours", "1.5h"),
    ("512MB", "512 megabytes"),
    ("80 percent", "80%"),
    ("12px", "12 px"),
    ("three tries", "3 tries"),
]


@pytest.mark.parametrize(("old", "new"), [*SAME_QUANTITIES, *(pair[::-1] for pair in SAME_QUANTITIES)])
def test_another_way_to_write_a_quantity_is_no_problem(world, old, new):
    assert restate(world, old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("10,000", "100000"), ("10,000", "10"), ("30 secs", "30 mins"), ("30s", "30ms"), ("3.10", "3.1"), ("two", "3")],
)
def test_another_quantity_is(world, old, new):
    assert restate(world, old, new)
