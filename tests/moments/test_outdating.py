"""What Claude is told when its own command outdates a memory."""

import os
import re
import time

import pytest

from support.world import code, git, write

COMMIT = "git commit -am Work"
MOVED = "`auditing.md` line 8: `src/audit.ts` is now src/trail.ts"
GONE = "`auditing.md` line 8: `src/audit.ts` is gone"


def named(note):
    return re.findall(r"(?m)^- `(.*?)`", note)


@pytest.mark.parametrize(
    "command",
    [COMMIT, "git add -A && git commit -m \"$(cat <<'EOF'\nWork\nEOF\n)\"", "/usr/bin/git -C . -c a.b=c commit -a"],
)
def test_a_commit(world, session, sound, command):
    world.move("src/audit.ts", "src/trail.ts")
    assert f"{MOVED} since {world.git('rev-parse', '--short=7', 'HEAD')}" in session.ran(command)


def test_a_move_is_told_once_and_not_again_at_its_commit(world, session, sound):
    world.move("src/audit.ts", "src/trail.ts", commit=False)
    assert f"{MOVED} (not committed yet)" in session.ran("git mv src/audit.ts src/trail.ts")
    world.commit()
    assert session.ran(COMMIT) == ""


def test_a_plain_mv_in_a_command_that_goes_on_to_fail(world, session, sound):
    (world.project / "src/audit.ts").rename(world.project / "src/trail.ts")
    note = session.ran("mv src/audit.ts src/trail.ts && npm test", "PostToolUseFailure")
    assert named(note) == ["auditing.md"] and "src/trail.ts" in note


def test_each_way_of_removing(world, session, sound):
    world.change({"src/audit.ts": None})
    commands = [
        "rm src/audit.ts",
        "/bin/rm -f 'src/audit.ts'",
        "cd src && git rm audit.ts",
        "rm -r src/",
        "rm src/a*.ts",
        "rm -r src/*",
        'for f in src/a*; do rm "$f"; done',
        "git ls-files src | xargs rm",
        "rm src/{audit,other}.ts",
        "find . -name 'aud?t.ts' -delete",
    ]
    for command in commands:
        assert GONE in session.other(command).ran(command), command
    assert GONE in session.ran(r"Remove-Item src\audit.ts", tool="PowerShell")


def test_a_folder_with_a_space_in_its_name(world, session):
    world.story({"docs/Release Notes/steps.md": "Tag.\n", "docs/a.md": ""}, "See `docs/Release Notes/steps.md`.")
    world.change({"docs/Release Notes/steps.md": None})
    assert named(session.ran(r"rm -r docs/Release\ Notes")) == ["m.md"]


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ({"a.py": "def check_quota():\n    pass\n"}, "Call `check_quota()` first.", {"a.py": "def other(): ...\n"}),
        ({"a.py": "MAX_RETRIES = 3\n"}, "`MAX_RETRIES` is 3.", {"a.py": "MAX_RETRIES = 5\n"}),
        ({"package.json": '{"scripts": {"ship": "x"}}'}, "Run `npm run ship`.", {"package.json": '{"scripts": {}}'}),
        ({"lib/old/a.py": "a", "lib/b.py": "b"}, "Helpers are in `lib/old/`.", {"lib/old/a.py": None}),
        ({"lib/old/x/a.py": "a", "lib/b.py": "b"}, "Helpers are in `lib/old`.", {"lib/old/x/a.py": None}),
        ({"a.ts": code("one")}, "Totals are worked out in `a.ts`.", {"a.ts": code("two")}),
        ({"src/請求.ts": "a", "src/b.ts": "b"}, "See `src/請求.ts`.", {"src/請求.ts": None}),
    ],
    ids=["function", "value", "script", "folder", "outer folder", "rework", "Japanese name"],
)
def test_a_commit_of_any_kind_of_change(world, session, before, text, after):
    world.story(before, text)
    world.commit(after)
    assert named(session.ran(COMMIT)) == ["m.md"]


def test_a_memory_that_was_saved_in_the_same_turn(world, session, sound):
    session.save("mail", "Mail goes through `src/mail.ts`.")
    world.move("src/mail.ts", "src/post.ts")
    assert named(session.ran(COMMIT)) == ["mail.md"]


def test_the_index_counts_as_a_memory(world, session, sound):
    write(world.index, world.index.read_text() + "\nMail goes through `src/mail.ts`.\n", age_days=40)
    world.commit({"src/mail.ts": None})
    assert named(session.ran(COMMIT)) == ["MEMORY.md"]


def test_at_most_three_and_the_rest_are_counted(world, session, sound):
    for number in range(4):
        world.remember(f"m{number}", "Log with `src/audit.ts`.", age_days=40)
    world.move("src/audit.ts", "src/trail.ts")
    note = session.ran(COMMIT)
    assert len(named(note)) == 3 and "and 2 more memories" in note
    world.commit({"src/cart.ts": None})
    assert session.ran(COMMIT) == ""


def test_the_memory_is_found_among_hundreds_that_cite_a_namesake(world, session):
    world.story({"a/index.ts": code("a"), "z/index.ts": code("z")}, "Start at `z/index.ts`.", name="z")
    for number in range(250):
        world.remember(f"a{number}", "Start at `a/index.ts`.", age_days=40)
    world.commit({"z/index.ts": None})
    assert named(session.ran(COMMIT)) == ["z.md"]


def test_two_commits_by_a_script(world, session, sound):
    session.begin("./release.sh")
    world.move("src/audit.ts", "src/trail.ts")
    world.commit({"notes.txt": "x"})
    assert MOVED in session.ran("./release.sh")


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only"])
def test_a_merge_brings_all_of_its_commits(world, session, sound, how):
    world.git("switch", "-c", "topic")
    world.move("src/audit.ts", "src/trail.ts")
    world.commit({"notes.txt": "x"})
    world.git("switch", "main")
    session.begin(f"git merge {how} topic")
    world.git("merge", how, "--no-edit", "topic")
    assert MOVED in session.ran(f"git merge {how} topic")


def test_a_commit_in_the_sessions_worktree(world, session, sound):
    tree = world.root / "tree"
    world.git("worktree", "add", "-b", "rename", tree)
    git(tree, "mv", "src/audit.ts", "src/trail.ts")
    git(tree, "commit", "-m", "Rename")
    assert session.ran(COMMIT) == ""
    assert MOVED in session.other(cwd=str(tree), env={"CLAUDE_PROJECT_DIR": str(world.project)}).ran(COMMIT)


def test_an_unrelated_commit_or_a_small_edit_adds_nothing(world, session, stale):
    world.remember("mail", "Mail goes through `src/mail.ts`, and is logged by `src/audit.ts`.", age_days=40)
    world.commit({"src/cart.ts": None, "src/mail.ts": code("mail") + "export const extra = 1;\n"})
    assert session.ran(COMMIT) == ""


def test_a_command_that_changes_nothing_adds_nothing(world, session, sound):
    world.move("src/audit.ts", "src/trail.ts")
    for command in ("git status", "git log | grep commit", "git merge-base HEAD main", "npm run format", "rm -rf dist"):
        session.begin(command)
        assert session.ran(command) == "", command


def test_a_commit_or_a_staged_move_by_an_mcp_tool(world, session, sound):
    session.begin("", tool="mcp__git__move")
    world.move("src/audit.ts", "src/trail.ts", commit=False)
    world.git("mv", "src/cart.ts", "src/a_much_longer_name_for_the_cart.ts")
    assert MOVED in session.ran("", tool="mcp__git__move")
    session.other().begin("", tool="mcp__git__commit")
    world.commit()
    assert MOVED in session.other().ran("", tool="mcp__git__commit")


def test_a_commit_made_just_before_the_call_is_not_its_own(world, session, sound):
    world.move("src/audit.ts", "src/trail.ts")
    assert session.shell(COMMIT) == ""


def age_reflog(world, seconds):
    reflog = world.project / ".git/logs/HEAD"
    aged = re.sub(r"> (\d+) ", lambda found: f"> {int(found[1]) - seconds} ", reflog.read_text())
    reflog.write_text(aged)
    os.utime(reflog, (time.time() - seconds,) * 2)


def test_a_failed_commit_is_not_credited_with_an_earlier_one(world, session, sound):
    world.move("src/audit.ts", "src/trail.ts")
    age_reflog(world, 600)
    assert session.ran(COMMIT, "PostToolUseFailure") == ""
    world.git("switch", "-c", "topic")
    assert session.ran(f"git switch -c topic && {COMMIT}", "PostToolUseFailure") == ""


def test_a_file_that_someone_else_removed_adds_nothing(world, session, sound):
    world.change({"src/audit.ts": None, "src/cart.ts": None})
    assert session.ran("rm src/cart.ts") == ""


def test_without_git_or_before_the_first_commit_it_is_silent(world, session):
    world.remember("auditing", "Log with `src/audit.ts`.")
    assert session.ran("rm src/audit.ts") == ""
    world.git("init")
    assert session.ran(f"rm src/audit.ts; {COMMIT}") == ""
    world.commit({"a.txt": ""})
    assert session.ran(COMMIT) == ""


@pytest.mark.parametrize("command", ["rm -f *.log", 'rm -rf "$TMPDIR/build"', "rm -r dist/*"])
def test_a_file_that_was_gone_before_the_call_was_not_removed_by_it(world, session, sound, command):
    world.change({"src/audit.ts": None})
    os.utime(world.project / "src", (time.time() - 60,) * 2)
    assert session.ran(command) == ""


def test_a_commit_and_then_a_new_branch(world, session, sound):
    world.move("src/audit.ts", "src/trail.ts")
    world.git("checkout", "-b", "next")
    assert MOVED in session.ran(f"{COMMIT} && git checkout -b next")


def test_a_commit_made_before_the_command_started_is_not_its_own(world, session, sound):
    world.move("src/audit.ts", "src/trail.ts")
    age_reflog(world, 20)
    assert session.other(duration_ms=50).ran(COMMIT, "PostToolUseFailure") == ""
