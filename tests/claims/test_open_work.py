"""Work that a memory calls open, and whose result the project now has."""

import json

import pytest

from memkeeper.claims.kinds import open_work

from support.world import code

EXPORT = "export function exportInvoices() {}\n"
NOT_YET = "`exportInvoices` is not implemented, so send them by hand."


def scripts(*names):
    return {"package.json": json.dumps({"scripts": dict.fromkeys(names, "node run.js")}, indent=2)}


def arrivals(world):
    return [line["evidence"] for line in world.review()["lines"] if "the project has" in line["evidence"]]


@pytest.mark.parametrize(
    ("text", "before", "after", "what"),
    [
        (NOT_YET, {}, {"src/csv.ts": EXPORT}, "exportInvoices in src/csv.ts"),
        (NOT_YET, {"src/csv.ts": "// exportInvoices goes here\n"}, {"src/csv.ts": EXPORT}, "exportInvoices in"),
        ("Fill it with `npm run seed` (TBD).", scripts("build"), scripts("build", "seed"), "seed in package.json"),
        ("TODO: write `docs/runbook.md`.", {}, {"docs/runbook.md": "Drain.\n"}, "docs/runbook.md"),
    ],
)
def test_the_commit_that_brought_it_is_named(world, text, before, after, what):
    world.story(before, text, after)
    commit = world.git("rev-parse", "--short=7", "HEAD")
    world.commit({path: content + "\n" for path, content in after.items()})
    (evidence,) = arrivals(world)
    assert what in evidence and commit in evidence
    assert "open-work" in world.run("lint")


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (NOT_YET, {"src/csv.ts": EXPORT}, {"src/csv.ts": EXPORT + code("more")}),
        (NOT_YET, {"src/csv.ts": EXPORT}, {"src/csv.ts": "", "src/out.ts": EXPORT}),
        (NOT_YET, {}, {"src/csv.ts": "exportInvoices();\n"}),
        (
            "TODO: tidy `lib/cart.ts`.",
            {"src/cart.ts": code("cart")},
            {"src/cart.ts": None, "lib/cart.ts": code("cart")},
        ),
        ("Call `exportInvoices` each month.", {}, {"src/csv.ts": EXPORT}),
    ],
    ids=["was there", "name moved", "only called", "file moved", "no open work"],
)
def test_what_is_not_new_work(world, text, before, after):
    world.story(before, text, after)
    assert arrivals(world) == []


@pytest.mark.parametrize("was_on_disk", [False, True])
def test_work_of_the_same_day_counts_unless_it_was_on_disk_already(world, was_on_disk):
    world.commit({"src/csv.ts": ""}, age_days=5)
    if was_on_disk:
        world.change({"src/csv.ts": EXPORT})
    world.remember("m", NOT_YET)
    world.hook("checkpoint", "Stop")
    world.commit({"src/csv.ts": EXPORT})
    assert bool(arrivals(world)) != was_on_disk


def test_open_work_goes_to_a_reader_once_the_project_has_moved_far_on(world, monkeypatch):
    monkeypatch.setattr(open_work, "_LONG_AGO", 3)
    world.story({}, "Refunds are not wired yet.", {"a.py": ""})
    assert world.review()["verdict"] == "fine"
    world.commit()
    world.commit()
    assert "more than 3 commits ago" in world.review()["lines"][0]["evidence"]
    assert world.rules() == []


def test_a_name_that_was_there_is_not_new_because_another_file_took_it_up(world):
    world.story({"src/csv.ts": EXPORT}, NOT_YET, {"src/cron.ts": "exportInvoices();\n"})
    world.commit({"src/csv.ts": EXPORT + code("more")})
    assert arrivals(world) == []


@pytest.mark.parametrize(("file", "rules"), [("export.py", ["open-work"]), ("Tasks.md", [])])
def test_a_commit_that_only_speaks_of_the_work_does_none(world, file, rules):
    world.story({}, "TODO: export the invoices.")
    world.commit({file: ""}, age_days=10, subject="Export invoices")
    assert world.rules() == rules
