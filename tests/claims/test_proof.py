"""A repair acts only on proof."""

import pytest

from support.world import code, contents, memory_text, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}
ROWS = "Audit rows are written in `src/audit.ts`."
RUNBOOK = "- [Runbook](docs/run.md) — drain before a restart\n  - page the on-call first\n"
LICENCE = "".join(f"// Licensed on condition number {number} of many\n" for number in range(30))
HALVES = code("audit").splitlines(keepends=True)


def assert_no_line_is_lost(world):
    before = contents(world.memory)
    world.run("maintain")
    world.run("fix")
    after = contents(world.memory)
    for name, (data, _) in before.items():
        assert set(data.splitlines()) <= set(after[name][0].splitlines()), name


def listing(world, line):
    write(world.index, world.index.read_text() + line)


def moved(files, old, new):
    return dict.fromkeys(files) | {name.replace(old, new): text for name, text in files.items()}


BILLING = {f"src/billing/{name}.ts": code(name) for name in ("tax", "card", "refund")}
SPEC = {"test/a.test.ts": code("spec")}
PACKAGE = {"src/billing/__init__.py": "", **BILLING}
PARTS = {f"src/billing/part{number}.ts": code(f"part{number}_") for number in range(10)}


@pytest.mark.parametrize(
    ("before", "text", "after", "fixed"),
    [
        (AUDIT, ROWS, RENAMED, "`src/trail.ts`"),
        (AUDIT, ROWS, {**RENAMED, "src/trail.ts": code("audit") + "export const more = 1;\n"}, "`src/trail.ts`"),
        (AUDIT, "The legacy rows go through `src/audit.ts`.", RENAMED, "`src/trail.ts`"),
        (AUDIT, "`src/audit.ts` logs them.\n\nSo import `src/audit.ts`.", RENAMED, "import `src/audit.ts` (renamed"),
        (BILLING, "Stripe code is in `src/billing/`.", moved(BILLING, "src/", "packages/"), "`packages/billing/`"),
        (PACKAGE, "Stripe code is in `src/billing/`.", moved(PACKAGE, "billing", "pay"), "`src/pay/`"),
        (AUDIT, ROWS, moved(AUDIT, "src/", "apps/web/src/"), "`apps/web/src/audit.ts`"),
        (SPEC, "Copy `test/a.test.ts`.", moved(SPEC, "test/", "src/__tests__/"), "`src/__tests__/a.test.ts`"),
        (BILLING, "See `src/billing/`.", moved(BILLING, "billing", "pay") | {"src/pay/new.ts": "1"}, "`src/pay/`"),
        (
            {"web/scripts/build.js": code("build")},
            "The web app is built by `scripts/build.js`.",
            {"web/scripts/build.js": None, "web/tools/build.js": code("build")},
            "`scripts/build.js` (renamed to `web/tools/build.js` in",
        ),
    ],
)
def test_a_landed_move_is_fixed(world, before, text, after, fixed):
    memory = world.story(before, text, after)
    world.run("maintain")
    assert fixed in memory.read_text()
    assert world.problems() == []


UNPROVEN = {
    "two empty files": (
        {"src/billing/__init__.py": "", "src/billing/stripe.py": code("stripe")},
        "Stripe code is in `src/billing/`.",
        {"src/billing/__init__.py": None, "src/billing/stripe.py": None, "src/search/__init__.py": ""},
    ),
    "one stock line": (
        {"src/audit.ts": "export default {};\n"},
        ROWS,
        moved({"src/audit.ts": "export default {};\n"}, "audit", "x"),
    ),
    "only a licence in common": (
        {"src/audit.ts": LICENCE + "export const audit = rows.one;\n"},
        ROWS,
        {"src/audit.ts": None, "src/search.ts": LICENCE + "export const search = words.two;\n"},
    ),
    "only a template in common": (
        {"src/audit.ts": code("page") + "title = 'audit';\n", "src/home.ts": code("page") + "title = 'home';\n"},
        ROWS,
        {"src/audit.ts": None, "src/search.ts": code("page") + "title = 'search';\n"},
    ),
    "a copy that another file has too": ({**AUDIT, "lib/same.ts": code("audit")}, ROWS, RENAMED),
    "one file of ten": (
        PARTS,
        "Stripe code is in `src/billing/`.",
        dict.fromkeys(PARTS) | {"src/utils/part0.ts": code("part0_")},
    ),
    "a folder split in two": (
        BILLING,
        "Stripe code is in `src/billing/`.",
        dict.fromkeys(BILLING)
        | {"src/a/tax.ts": code("tax"), "src/a/card.ts": code("card"), "src/b/refund.ts": code("refund")},
    ),
    "a file split in two": (
        AUDIT,
        ROWS,
        {**RENAMED, "src/trail.ts": "".join(HALVES[:18]), "src/rows.ts": "".join(HALVES[18:])},
    ),
    "a little split off": (
        AUDIT,
        ROWS,
        {**RENAMED, "src/trail.ts": "".join(HALVES[:25]), "src/rows.ts": "".join(HALVES[25:])},
    ),
    "a file copied twice": (AUDIT, ROWS, {**RENAMED, "src/other.ts": code("audit")}),
    "what it names stayed behind": (
        {"src/audit.ts": code("audit") + "export function writeRow() {}\n"},
        "`src/audit.ts` is the place for calls of `writeRow()`.",
        {**RENAMED, "src/rows.ts": "export function writeRow() {}\n"},
    ),
    "now ignored on purpose": (
        {"config/secrets.yml": code("key")},
        "Put keys in `config/secrets.yml`; never commit it.",
        {"config/secrets.yml": None, "config/secrets.example.yml": code("key"), ".gitignore": "config/secrets.yml\n"},
    ),
    "ignored, under a plain new name": (AUDIT, ROWS, {**RENAMED, ".gitignore": "audit.ts\n"}),
    "a package still has it": (
        {"src/index.ts": code("cli"), "packages/api/src/index.ts": code("handlers")},
        "The API starts in `src/index.ts`.",
        {"src/index.ts": None, "src/cli.ts": code("cli")},
    ),
    "it left the folder that the command enters": (
        {"web/scripts/build.js": code("build")},
        "Run `cd web && node scripts/build.js`.",
        {"web/scripts/build.js": None, "tools/build.js": code("build")},
    ),
    "another program runs it": (
        {"run/all.js": code("a")},
        "Run `node run/all.js`.",
        moved({"run/all.js": code("a")}, ".js", ".ts"),
    ),
    "another project's": (AUDIT, "In the billing-service project the file is `src/audit.ts`.", RENAMED),
    "another machine's": (AUDIT, "Rows are in `/Users/someone/shop/src/audit.ts`.", RENAMED),
    "a list of documents": (
        {},
        "".join(f"- [{n}](docs/{n}.md) — a fact about {n}\n" for n in ("auth", "tax", "deploy", "ci")),
        None,
    ),
}


MAIN = {"src/main.ts": code("main")}
TWO_FOLDERS = {**BILLING, "src/mail/send.ts": code("send")}
UNPROVEN |= {
    "a folder dissolved into its parent": (
        {**BILLING, **MAIN},
        "First run `rm -rf src/billing/`.",
        moved(BILLING, "billing/", ""),
    ),
    "into a parent with nothing else": (BILLING, "Run `rm -rf src/billing/`.", moved(BILLING, "billing/", "")),
    "a folder merged into another": (
        {**BILLING, "src/core/main.ts": code("main")},
        "Code in `src/billing/` needs a second review.",
        moved(BILLING, "billing", "core"),
    ),
    "two folders made one": (
        TWO_FOLDERS,
        "Code in `src/billing/` needs a second review.",
        moved(BILLING, "billing", "core") | {"src/mail/send.ts": None, "src/core/send.ts": code("send")},
    ),
    "at another revision": (AUDIT, "For the first logic, run `git checkout v1.0 -- src/audit.ts`.", RENAMED),
    "on a release branch": (AUDIT, "Hotfixes go to `src/audit.ts` on `release/1.x`.", RENAMED),
    "under another repository's heading": (AUDIT, "## App (separate repository)\n\n- Rows: `src/audit.ts`", RENAMED),
    "after another repository's name": (AUDIT, "It is in a different repo. Rows are in `src/audit.ts`.", RENAMED),
    "upstream's": (AUDIT, "Upstream keeps the rows in `src/audit.ts`.", RENAMED),
}


@pytest.mark.parametrize("name", UNPROVEN)
def test_what_is_not_proven_is_not_written(world, name):
    world.story(*UNPROVEN[name])
    assert_no_line_is_lost(world)


def test_an_unproven_move_is_still_reported_and_offered(world):
    memory = world.story(*UNPROVEN["a file split in two"])
    assert world.problems() == [("path-moved", "src/audit.ts")]
    world.run("fix", "--unsafe")
    assert "src/trail.ts" in memory.read_text()


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "Use `src/trail.ts`. Not `src/audit.ts`.",
        "- before: `src/audit.ts`\n- after: `src/trail.ts`",
        "On the release/1.x branch the file is still `src/audit.ts`.",
    ],
)
def test_a_sentence_written_after_the_rename_is_not_rewritten(world, text):
    world.story(AUDIT, "Fine.", RENAMED)
    world.remember("later", text, age_days=5)
    assert_no_line_is_lost(world)


@pytest.mark.parametrize("state", ["staged", "moved by hand", "on a branch", "reverted on the default branch"])
def test_a_rename_that_has_not_landed_is_not_written(world, state):
    world.story(AUDIT, ROWS)
    if state == "on a branch":
        world.git("switch", "-c", "try")
    world.change(RENAMED)
    if state == "staged":
        world.git("add", "-A")
    elif state != "moved by hand":
        world.commit()
    if state.startswith("reverted"):
        world.git("revert", "--no-edit", "HEAD")
        world.git("switch", "--detach", "HEAD~")
    assert "is now src/trail.ts" in world.review()["lines"][0]["evidence"]
    assert_no_line_is_lost(world)


@pytest.mark.parametrize("operation", ["bisect", "merge"])
def test_nothing_is_written_while_git_is_in_the_middle_of_something(world, operation):
    world.story(AUDIT, ROWS, RENAMED)
    world.git("switch", "-c", "side")
    world.commit({"a": "1"})
    world.commit({"docs/run.md": "Drain.\n"})
    listing(world, RUNBOOK)
    if operation == "bisect":
        world.git("bisect", "start", "HEAD", "HEAD~2")
    else:
        world.git("switch", "main")
        world.git("merge", "--no-commit", "--no-ff", "side")
    assert_no_line_is_lost(world)


@pytest.mark.parametrize("where", ["another branch", "outside a sparse checkout"])
def test_an_entry_whose_target_is_out_of_sight_is_no_dead_link(world, where):
    world.story(AUDIT, "Fine.")
    if where == "another branch":
        world.git("switch", "-c", "runbook")
    world.commit({"docs/run.md": "Drain.\n"})
    world.git(*(["switch", "main"] if where == "another branch" else ["sparse-checkout", "set", "src"]))
    listing(world, RUNBOOK)
    assert world.problems() == []
    assert_no_line_is_lost(world)


def test_maintain_drops_only_the_entry_of_a_memory_that_the_history_saw_go(world):
    for name in ("stays", "deleted"):
        world.remember(name, name)
    listing(world, "- [Never](never.md) — the only place that says so\n- [Old](_retired-1/old.md) — as it was\n")
    write(world.memory / "_retired-1/old.md", "")
    original = world.index.read_text()
    world.hook("checkpoint")
    (world.memory / "deleted.md").unlink()
    world.run("maintain")
    assert world.index.read_text() == original.replace("- [deleted](deleted.md) — always follow the deleted rule\n", "")
    world.run("restore", "deleted")
    assert world.index.read_text() == original


def test_maintain_drops_a_repeat_only_when_it_is_exact(world):
    world.remember("m")
    entry = world.index.read_text()
    shorter = entry.replace(" rule", "")
    listing(world, shorter + entry + entry + "  - but not on Fridays\n")
    world.run("maintain")
    assert world.index.read_text() == entry + shorter + entry + "  - but not on Fridays\n"


@pytest.mark.parametrize(
    "copy",
    [
        "m (laptop's conflicted copy 2026-11-02).md",
        "m (conflicted copy 2026-11-02 101500).md",
        "m.sync-conflict-20261102-101500-ABCDEFG.md",
        "m 2.md",
        "m (1).md",
    ],
)
def test_a_conflict_copy_is_reported_and_neither_side_is_touched(world, copy):
    world.story(AUDIT, ROWS, RENAMED)
    write(world.memory / copy, memory_text("m", "Deploy from release."))
    before = contents(world.memory)
    world.run("maintain")
    world.run("fix", "--unsafe")
    assert contents(world.memory) == before
    assert world.problems() == [("conflict-copy", copy), ("path-moved", "src/audit.ts")]


def test_a_numbered_memory_of_its_own_is_no_conflict_copy(world):
    world.remember("phase", "One thing.")
    world.remember("phase 2", "Another matter.")
    assert world.problems() == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("conflict", ["markers", "copy"])
def test_an_index_in_conflict_is_reported_and_left(world, conflict, newline):
    world.remember("m")
    world.remember("orphan", "Unlisted.", listed=False)
    line = "- [m](m.md) — always use port 1 for staging\n"
    if conflict == "markers":
        write(world.index, f"<<<<<<< HEAD\n{line}=======\n{line}>>>>>>> theirs\n".replace("\n", newline))
    else:
        write(world.memory / "MEMORY 2.md", line.replace("\n", newline))
    before = contents(world.memory)
    for command in (["maintain"], ["fix"], ["index", "--fit"]):
        world.run(*command)
    assert contents(world.memory) == before
    assert world.problems()[0][0] == f"conflict-{conflict}"


def test_markers_in_a_code_sample_are_no_conflict(world):
    world.remember("m", "They look like this:\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n```")
    assert world.findings() == []


@pytest.mark.parametrize(
    "rest",
    [
        "tags: [a,\nb]\ntype: project",
        "tags: [a,\nb: c]\ntype: project",
        'note: "one\ntwo: three"\ntype: project',
        "metadata:\n  why: |\n    first: a: b\n  type: project",
    ],
)
def test_a_frontmatter_fix_changes_no_other_field(world, rest):
    memory = write(world.remember("m"), f"---\nname: m\ndescription: Deploys: never on Friday\n{rest}\n---\nBody.\n")
    world.run("fix")
    assert f"\n{rest}\n---" in memory.read_text()


def test_a_fixed_path_does_not_hide_that_its_line_has_slid(world):
    longer = "".join(f"import m{number};\n" for number in range(8)) + code("audit")
    world.story(AUDIT, "The total is at `src/audit.ts:10`.", {**RENAMED, "src/trail.ts": longer})
    world.run("fix")
    (line,) = world.review()["lines"]
    assert line["subject"] == "src/audit.ts:10" and "is now at line 18" in line["evidence"]
