"""Named paths, against real git."""

import json
import os
import shutil

import pytest

from memkeeper.markdown.remarks import without_remarks

from support.world import git, short_of_time, write

CODE = "".join(f"line {number} of the module\n" for number in range(20))


@pytest.fixture
def moved(world):
    world.commit({"src/lib/audit.ts": CODE, "src/app.ts": "", "docs/Old Notes (v1)/a b.md": "notes"}, age_days=30)
    world.move("src/lib/audit.ts", "src/audit/log.ts")
    world.move("src/audit/log.ts", "src/trail.ts")


def fixes(world, **options):
    return [(f["subject"], *f["fix"].values()) for f in world.findings(rule="path-moved", **options)]


@pytest.mark.parametrize(
    ("text", "subject", "replacement"),
    [
        ("See `src/lib/audit.ts:12`.", "src/lib/audit.ts", "src/trail.ts"),
        ("See src/lib/audit.ts.", "src/lib/audit.ts", "src/trail.ts"),
        ("(see **src/lib/audit.ts#L3**)", "src/lib/audit.ts", "src/trail.ts"),
        ("`src/lib/audit.ts::log`", "src/lib/audit.ts", "src/trail.ts"),
        ("[code](src/lib/audit.ts)", "src/lib/audit.ts", "src/trail.ts"),
        ("`./src/lib/audit.ts`", "./src/lib/audit.ts", "./src/trail.ts"),
        ("`shop/src/lib/audit.ts`", "shop/src/lib/audit.ts", "shop/src/trail.ts"),
        ("`src\\lib\\audit.ts`", "src\\lib\\audit.ts", "src\\trail.ts"),
        ("`/src/lib/audit.ts`", "/src/lib/audit.ts", "/src/trail.ts"),
        ("`@src/lib/audit.ts`", "@src/lib/audit.ts", "@src/trail.ts"),
        ("Use `src/lib/audit.ts` instead of printing.", "src/lib/audit.ts", "src/trail.ts"),
        ("`lib/audit.ts`", "lib/audit.ts", "src/trail.ts"),
        ("代码在src/lib/audit.ts里。", "src/lib/audit.ts", "src/trail.ts"),
        (
            "`~/My Projects/shop/src/lib/audit.ts`",
            "~/My Projects/shop/src/lib/audit.ts",
            "~/My Projects/shop/src/trail.ts",
        ),
    ],
)
def test_a_chain_of_renames_is_followed(world, moved, text, subject, replacement):
    world.remember("older", text, age_days=9)
    world.remember("younger", text)
    remark = f" (renamed to `src/trail.ts` in {world.git('rev-parse', 'HEAD')[:7]})"
    assert fixes(world) == [(subject, True, remark), (subject, False, replacement)]
    assert len(world.findings("--select", "path-*")) == 2


def test_spaces_folders_and_staged_moves(world, moved):
    world.remember("docs", "Read `docs/Old Notes (v1)/a b.md`, or all of `docs/Old Notes (v1)/`.")
    assert world.findings() == []
    world.move("docs/Old Notes (v1)", "manual", commit=False)
    expected = [("docs/Old Notes (v1)/a b.md", False, "manual/a b.md"), ("docs/Old Notes (v1)/", False, "manual/")]
    assert fixes(world) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01: fixed src/lib/audit.ts",
        "## 3 March 2026\n\n- Fixed src/lib/audit.ts",
        f"| Mar 3, 2026 | {'A long story. ' * 100} Fixed src/lib/audit.ts |",
        "- `3fa9c1d` fixed src/lib/audit.ts",
    ],
)
def test_a_dated_record_is_a_note_that_nothing_rewrites(world, moved, text):
    world.remember("audit", text, age_days=9)
    assert [(f["rule"], f["severity"], f["fix"]) for f in world.findings()] == [("path-moved", "note", None)]


@pytest.mark.parametrize(
    "text",
    ["Before the refactor it lived in src/lib/audit.ts", "Do not use src/lib/audit.ts", "Rename src/lib/audit.ts soon"],
)
@pytest.mark.parametrize("age", [0, 9])
def test_a_sentence_that_may_mean_the_old_path_is_never_rewritten(world, moved, text, age):
    memory = world.remember("audit", text, age_days=age)
    world.run("fix")
    assert text in without_remarks(memory.read_text())


def test_an_arrow_written_before_the_move_is_not_about_it(world, moved):
    world.remember("flow", "Flow: `src/lib/audit.ts` → `src/app.ts`", age_days=9)
    assert world.rules() == ["path-moved"]


@pytest.mark.parametrize("written", ["{home}/notes/shop.md", "~/notes/shop.md"])
def test_a_home_path_is_a_problem_only_if_it_was_seen_here(world, written):
    written = written.format(home=world.home)
    notes = write(world.home / "notes/shop.md", "")
    world.remember("notes", f"Read `{written}`.")
    notes.rename(notes.with_name("away.md"))
    assert [(f["rule"], f["subject"]) for f in world.findings()] == [("path-unverified", written)]
    notes.touch()
    world.hook("checkpoint")
    notes.unlink()
    assert world.problems() == [("path-missing", written)]


def test_two_chains_have_no_safe_fix(world, moved):
    world.commit({"src/lib/audit.ts": "a different file\n"})
    world.move("src/lib/audit.ts", "src/second.ts")
    world.remember("audit", "See src/lib/audit.ts", age_days=9)
    assert fixes(world) == [("src/lib/audit.ts", False, "src/second.ts")]


def test_a_later_file_of_the_same_name_is_not_the_end_of_the_chain(world, moved):
    world.commit({"src/trail.ts": None})
    world.commit({"src/trail.ts": "unrelated"})
    world.remember("audit", "See src/lib/audit.ts")
    assert world.problems() == [("path-missing", "src/lib/audit.ts")]


@pytest.mark.parametrize(
    "text",
    [
        "We deleted `src/lib/audit.ts`.",
        "`src/lib/audit.ts` was renamed.",
        "src/lib/audit.ts → src/trail.ts",
        "src/lib/→audit/",
        "We reorganised src/lib/ into one file.",
        "`src/lib/audit.ts`（被 Trail 取代）",
        "删 src/lib/audit.ts",
        "~~src/lib/audit.ts~~",
        "Logging lived in `src/lib/audit.ts`. It is gone now.",
        "## Removed\n\n- src/lib/audit.ts",
        "Do not import from `src/lib/audit.ts` anymore.",
        "We got rid of `src/lib/audit.ts`.",
        "In the admin repo, see `src/lib/audit.ts`.",
        "Import with `~/src/app` in React/Next.js.",
        "On prod it is `~/logs/out.log`. The tool stores its token in `~/.config/tool.json`.",
        "已删除 `src/lib/audit.ts`",
        "`/api/orders` /clear origin/main feat/login @scope/pkg owner/repo and/or I/O 24/7 /var/www/app.js",
        "`src/**/*.ts` src/<name>/a.ts src/{a,b}.ts $ROOT/a.ts https://x.org/src/lib/audit.ts path/to/file.ts",
        "`--output=src/x.ts` `:(top)src/app.ts` `-C/tmp/x`",
    ],
)
def test_what_is_not_a_claim(world, moved, text):
    world.remember("audit", text)
    assert world.problems() == []


@pytest.mark.parametrize("text", ["Read `{}` (if present).", "If {} exists, read it.", "Read {}, when it exists."])
@pytest.mark.parametrize("path", ["docs/NEXT.md", "docs/never.md", "~/notes/next.md"])
def test_a_file_that_need_not_be_there(world, text, path):
    world.commit({"docs/NEXT.md": ""})
    world.commit({"docs/NEXT.md": None})
    world.remember("start", text.format(path))
    assert world.findings() == []


def test_a_route_is_not_its_folder(world):
    world.commit({"app/(user)/planning/sprints/page.tsx": CODE})
    world.move("app/(user)/planning/sprints", "app/(user)/sprints")
    world.remember("pages", "The `planning/sprints` page is in `planning/sprints/page.tsx`.")
    assert world.problems() == [("path-moved", "planning/sprints/page.tsx")]


def test_without_evidence_it_is_a_note(world, moved):
    world.remember("plans", "See `deploy/notes.md`.")
    assert world.rules() == ["path-unverified"]


def test_ignored_files_and_tails_are_not_stale(world):
    world.commit({"out/app.js": "", "packages/web/src/page.tsx": ""})
    world.commit({"out/app.js": None, ".gitignore": "out/\n"})
    world.remember("build", "`out/app.js` and `out/new.js` come from `src/page.tsx`.")
    assert world.findings() == []


def test_a_change_that_has_not_landed_is_a_note(world):
    world.commit({"src/a.ts": CODE, "src/b.ts": "b"})
    world.remember("both", "`src/a.ts` and `src/b.ts`")
    world.commit({"src/b.ts": None})
    world.git("switch", "-c", "experiment")
    world.commit({"src/a.ts": None})
    assert [(f["severity"], f["subject"]) for f in world.findings()] == [("problem", "src/b.ts"), ("note", "src/a.ts")]
    assert [line["proven"] for line in world.review("both")["lines"]] == [True, True]


def test_what_only_another_branch_or_worktree_has_is_not_stale(world):
    world.commit({"src/a.ts": CODE})
    world.remember("soon", "`src/branch.ts` and `src/tree.ts`")
    assert world.rules() == ["path-unverified"] * 2
    world.git("worktree", "add", "-b", "next", world.root / "tree")
    write(world.root / "tree/src/branch.ts", "")
    git(world.root / "tree", "add", "-A")
    git(world.root / "tree", "commit", "-m", "Next")
    (world.root / "tree/src/branch.ts").rename(world.root / "tree/src/tree.ts")
    assert world.rules() == []


def test_a_sparse_checkout_has_lost_nothing(world):
    world.commit({"web/a.ts": "", "api/b.ts": ""})
    world.git("sparse-checkout", "set", "web")
    world.remember("api", "See `api/b.ts`.")
    assert world.findings() == []


def test_without_git_a_plain_file_counts(world):
    write(world.project / "app/src/here.py", "")
    world.remember("files", "`src/here.py` and `src/gone.py`, and/or the `misc/` folder.")
    assert world.problems() == [("path-missing", "src/gone.py")]


def test_home_and_drive_paths(world):
    write(world.home / "My Notes/todo list.txt", "")
    text = "Keep ~/My Notes/todo list.txt current.\n\nUse `~/bin/tool`.\n\nOn the server it is ~/app/run.sh.\n\n"
    world.remember("home", text + "Run Q:\\Program Files\\Tool\\tool.exe first.")
    assert [(f["rule"], f["subject"]) for f in world.findings()] == [
        ("path-unverified", "~/bin/tool"),
        ("path-unverified", "~/app/run.sh"),
        ("path-unverified", "Q:\\Program Files\\Tool\\tool.exe"),
    ]


def test_a_project_folder_of_the_same_name_excuses_only_an_import(world):
    world.commit({"app/scripts/load.client.ts": ""})
    world.remember("home", "Import `~/scripts/load.client`. Back up with `~/scripts/backup.sh`.")
    assert [finding["subject"] for finding in world.findings()] == ["~/scripts/backup.sh"]


def test_indexes_and_instruction_files_are_checked_too(world, moved):
    write(world.index, "Audit through src/lib/audit.ts\n")
    world.commit({"CLAUDE.md": "Use src/lib/audit.ts and ~/.config/tool.toml\n"})
    write(world.config / "CLAUDE.md", "In every project, src/lib/audit.ts\n")
    problems = [finding["file"] for finding in world.findings() if finding["severity"] == "problem"]
    assert problems == [str(world.project / "CLAUDE.md"), "MEMORY.md"]


@pytest.mark.parametrize("clone", [["--depth", "1"], ["--filter", "blob:none"]])
def test_shallow_and_partial_clones_give_less_evidence(world, moved, clone):
    world.commit({"src/trail.ts": None, "src/edited.ts": CODE + "one more\n"})
    world.git("config", "uploadpack.allowFilter", "true")
    git(world.root, "clone", *clone, world.project.as_uri(), "clone")
    world.remember("audit", "`src/lib/audit.ts`, `src/app.ts`, `someFunction()`, `npm run build`")
    packs = os.listdir(world.root / "clone/.git/objects/pack")
    assert world.rules("--repo", world.root / "clone", "--memory", world.memory) == [
        "path-unverified" if "--depth" in clone else "path-missing"
    ]
    assert os.listdir(world.root / "clone/.git/objects/pack") == packs


def test_deepening_a_clone_is_noticed(world, moved):
    git(world.root, "clone", "--depth", "1", world.project.as_uri(), "clone")
    world.remember("audit", "`src/lib/audit.ts`")
    place = ("--repo", world.root / "clone", "--memory", world.memory)
    assert world.rules(*place) == ["path-unverified"]
    git(world.root / "clone", "fetch", "--unshallow")
    assert world.rules(*place) == ["path-moved"]


def test_no_commits_and_no_git_program(world):
    world.git("init")
    world.remember("audit", "`src/lib/audit.ts`, `someFunction()`, `npm run build`")
    assert world.rules() == ["path-unverified"]
    world.commit({"src/lib/audit.ts": ""})
    world.commit({"src/lib/audit.ts": None})
    result = json.loads(world.run("lint", "--json", env={"PATH": str(world.root)}, status=1))
    assert (result["complete"], result["incomplete"][0]["cause"]) == (False, "git is not on PATH")


def test_a_git_that_hangs_is_stopped_and_the_hook_says_so(world, moved):
    world.remember("audit", "`src/lib/audit.ts`")
    shim = f'#!/bin/sh\ncase "$*" in *" rev-list "*) sleep 600;; esac\n{shutil.which("git")} "$@"\n'
    write(world.root / "bin/git", shim).chmod(0o755)
    told = world.told("lint", env={"PATH": f"{world.root}/bin:{os.environ['PATH']}", **short_of_time("git")})
    assert "Not all was checked" in told and "stale" not in told
    assert "1 stale statement in 1 memory" in world.told("lint")


def test_the_repositorys_own_programs_never_run(world, moved):
    program = write(world.root / "program", f"#!/bin/sh\ntouch {world.root}/ran\n")
    program.chmod(0o755)
    world.commit({".gitattributes": "* diff=mine\n"})
    for key in ("core.fsmonitor", "diff.external", "diff.mine.textconv"):
        world.git("config", key, program)
    world.remember("audit", "`src/lib/audit.ts`, `someFunction()`, `npm run build`, `src/app.ts`")
    assert world.rules() == ["path-moved"]
    assert not (world.root / "ran").exists()
