"""A superseded memory is proposed for retirement, and its references then lead to its successor."""

import json
import shutil

import pytest

from support.world import contents, write

BARE = " (superseded by shipping.md)"
WIKI = " (superseded by [[shipping]])"
LINK = " (superseded by [shipping.md](shipping.md))"
FOLLOWED = {
    "Never follow deploy.md, it wipes the database.": f"Never follow deploy.md{BARE}, it wipes the database.",
    "`deploy.md` (or memory/deploy.md)": f"`deploy.md`{BARE} (or memory/deploy.md{BARE})",
    "Mind **deploy.md**.": f"Mind **deploy.md{BARE}**.",
    "手順はdeploy.mdを見る。": f"手順はdeploy.md{BARE}を見る。",
    "- see deploy.md#why and deploy.md:12": f"- see deploy.md#why{BARE} and deploy.md:12{BARE}",
    "The outage came from [[deploy]] and [[deploy|this]].": f"The outage came from deploy{WIKI} and this{WIKI}.",
    "[Rule](deploy.md#why), [deploy.md](deploy.md) is obsolete": f"Rule{LINK}, deploy.md{LINK} is obsolete",
    "See [the rule][r].\n\n[r]: deploy.md": f"See the rule{LINK}.\n\nr: deploy.md{LINK}",
    "Read [[shipping]] first. Then deploy.md.": f"Read [[shipping]] first. Then deploy.md{BARE}.",
    "[[shipping]] replaces [[deploy]].": "[[shipping]] replaces deploy (retired).",
}
LEFT = [
    "We deploy on Monday.",
    "See docs/deploy.md, pre-deploy.md, deploy.md.bak, deploy.mdx and https://example.com/deploy.md.",
    "Run `wc -l deploy.md`.",
    "grep -c make deploy.md && echo found",
    "```\ndeploy.md\n```",
    "<!-- deploy.md -->",
    "shipping.md replaces deploy.md.",
]


def body(path):
    return path.read_text(encoding="utf-8").partition("\n\n")[2].rstrip()


def in_use(world):
    return {name: entry for name, entry in contents(world.memory).items() if not name.startswith("_retired")}


def supersede(world, old="deploy"):
    return world.run("retire", old, "--reason", "CI does it.", "--superseded-by", "shipping")


@pytest.fixture(autouse=True)
def shipping(world):
    world.commit({"README.md": "# Shop\n"})
    world.remember("deploy")
    return world.remember("shipping", "This replaces deploy.md, so ignore [[deploy]].")


@pytest.mark.parametrize("way_back", ["undo", "restore"])
def test_references_follow_and_come_back(world, shipping, way_back):
    paths = [world.remember(f"m{n}", text) for n, text in enumerate([*FOLLOWED, *LEFT])]
    described = world.remember("described", description="Goes with deploy.md")
    before = in_use(world)
    supersede(world)
    assert list(map(body, paths)) == [*FOLLOWED.values(), *LEFT]
    assert f"description: Goes with deploy.md{BARE}\n" in described.read_text()
    assert body(shipping) == "This replaces deploy.md, so ignore deploy (retired)."
    assert "- deploy.md: CI does it. Replaced by shipping.md.\n" in world.run("report")
    assert not [rule for rule in world.rules() if rule.startswith(("link-", "path-m", "index-", "superseded"))]
    if way_back == "restore":
        shutil.rmtree(world.config / "memkeeper")
        world.run("restore", "deploy")
    else:
        world.run("undo")
    assert in_use(world) == before


def test_the_old_entry_goes_and_the_successor_is_listed(world):
    world.remember("tax", listed=False)
    write(world.index, "- [Deploy](deploy.md) — run make deploy\n- [Tax](tax.md) — round up, then see `deploy.md`\n")
    supersede(world)
    assert world.index.read_text(encoding="utf-8") == f"- [Tax](tax.md) — round up, then see `deploy.md`{BARE}\n"
    assert not [rule for rule in world.rules() if rule.startswith(("link-", "index-"))]


def test_an_unlisted_successor_gets_an_entry(world):
    write(world.index, "- [Deploy](deploy.md) — run make deploy\n")
    supersede(world)
    assert world.index.read_text(encoding="utf-8") == "- [Shipping](shipping.md) — Always follow the shipping rule\n"


@pytest.mark.parametrize(
    ("old", "written", "project", "follows"),
    [
        ("feedback_deploy", "feedback_deploy", {}, True),
        ("deploy", "deploy.md", {"notes/MEMORY.md": "x", "notes/deploy.md": "x"}, True),
        ("deploy", "deploy.md", {"docs/deploy.md": "x"}, False),
        ("user_role", "user_role", {"db.py": "user_role = 1\n"}, False),
        ("rate-limiting", "rate-limiting", {}, False),
    ],
)
def test_a_name_that_may_mean_something_else_is_left_and_told(world, old, written, project, follows):
    world.commit(project)
    world.remember(old, listed=False)
    path = world.remember("m", f"Mind {written} here.")
    said = supersede(world, old)
    assert body(path) == f"Mind {written}{BARE if follows else ''} here."
    assert (f"Left {written} in m.md:8" in said) is not follows


def test_restore_leaves_a_link_that_the_author_made_to_the_successor(world):
    path = world.remember("m", "See [[deploy]].")
    supersede(world)
    write(path, path.read_text().replace(f"See deploy{WIKI}.", "CI is in [[shipping]]."))
    world.run("restore", "deploy")
    assert body(path) == "CI is in [[shipping]]."


def test_merge_keeps_the_authors_words_too(world):
    path = world.remember("m", "Never follow deploy.md or [[deploy]].")
    world.run("merge", "shipping", "deploy")
    assert body(path) == "Never follow deploy.md (merged into shipping.md) or deploy (merged into [[shipping]])."
    world.run("restore", "deploy")
    assert body(path) == "Never follow deploy.md or [[deploy]]."


@pytest.mark.parametrize("order", [("deploy", "shipping"), ("shipping", "deploy")])
def test_a_successor_is_superseded_in_turn_and_both_come_back_in_any_order(world, order):
    world.remember("fly")
    text = "Not [[deploy]], [it](deploy.md) or deploy.md."
    path = world.remember("m", text)
    supersede(world)
    world.run("retire", "shipping", "--reason", "x", "--superseded-by", "fly")
    assert body(path).startswith("Not deploy (superseded by shipping (superseded by [[fly]])), it (")
    for name in order:
        world.run("restore", name)
    assert body(path) == text


@pytest.mark.parametrize("order", [("deploy", "tax"), ("tax", "deploy")])
def test_neighbours_come_back_one_at_a_time_after_an_edit(world, order):
    world.remember("tax")
    path = world.remember("m", "See [[deploy]], tax.md.")
    world.run("retire", "deploy", "tax", "--reason", "x", "--superseded-by", "shipping")
    write(path, path.read_text().replace("See", "Read"))
    for name in order:
        world.run("restore", name)
    assert body(path) == "Read [[deploy]], tax.md."


def proposed(world):
    return {one["file"]: one["into"] for one in json.loads(world.run("prune", "--json")) if one["action"] == "retire"}


def test_a_memory_that_calls_itself_superseded_is_proposed(world):
    notices = {
        "**SUPERSEDED** by [[shipping]]\n\nRun make.": "shipping.md",
        "# Old way\n\n> ⚠️ Superseded 2026-03-01: see shipping.md.": "shipping.md",
        "This memory is superseded by [the new one](shipping.md).": "shipping.md",
        "SUPERSEDED por shipping.md.": "shipping.md",
        "Status: superseded\n\nSee [[deploy]] too.": "",
        "Superseded by [[shipping]] and [[deploy]].": "",
        "Superseded by [[m0]].": "",
    }
    others = ["The old API was superseded by [[shipping]].", "Superseded orders are kept.", "Text.\n\nSuperseded: v1."]
    for number, text in enumerate([*notices, *others]):
        world.remember(f"m{number}", text)
    world.remember("described", "One.", description='"[SUPERSEDED by shipping.md] How we deploy"')
    write(
        world.remember("keyed"), "---\nname: k\nmetadata:\n  type: project\n  superseded_by: shipping.md\n---\nTwo.\n"
    )
    expected = {f"m{number}.md": successor for number, successor in enumerate(notices.values())}
    assert proposed(world) == {**expected, "described.md": "shipping.md", "keyed.md": "shipping.md"}
    assert "retire m0.md: calls itself superseded by shipping.md" in world.run("prune")
    world.run("keep", "m0", "shipping")
    assert "m0.md" not in proposed(world) and "m1.md" in proposed(world)


def test_a_name_that_cannot_stand_bare_is_not_written_into_a_description(world):
    world.remember("ship #2", listed=False)
    path = world.remember("m", description="After deploy.md, tell Priya")
    assert "Left deploy.md in m.md:3" in world.run("retire", "deploy", "--reason", "x", "--superseded-by", "ship #2")
    assert "description: After deploy.md, tell Priya\n" in path.read_text()
