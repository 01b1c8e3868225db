"""Git's answer: whatever the repository's shape or the user's config, and never a clean result without one."""

import json
import os
import shutil

import pytest

from support.world import code, git, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}
ROWS = "Audit rows are written in `src/audit.ts`."
QUOTA = "def check_quota_old():\n    pass\n"
CALL = "Call `check_quota_old()` first."


def lint(world, *arguments):
    return json.loads(world.run("lint", "--json", *arguments, status=None))


def lose(world, name):
    blob = world.git("rev-parse", name)
    path = world.project / ".git/objects" / blob[:2] / blob[2:]
    path.chmod(0o600)
    path.unlink()


def test_a_finding_names_its_commit(world):
    world.story(AUDIT, ROWS, RENAMED)
    commit, day = world.git("log", "-1", "--format=%H %as").split()
    (finding,) = world.findings()
    expected = {"change": "renamed", "commit": commit, "date": day, "subject": "Move on", "place": "src/trail.ts"}
    assert finding["evidence"] == {**expected, "value": None}
    assert f'is now src/trail.ts since {commit[:7]} ({day}, "Move on")' in finding["message"]


def test_a_change_made_in_a_merge_commit_is_seen(world):
    world.story({**AUDIT, "q.py": QUOTA}, f"{ROWS} {CALL}")
    world.git("switch", "-c", "side")
    world.commit({"side": "1"})
    world.git("switch", "main")
    world.commit({"main": "1"})
    world.git("merge", "--no-commit", "side")
    world.commit({**RENAMED, "q.py": ""})
    assert world.problems() == [("path-moved", "src/audit.ts"), ("symbol-missing", "check_quota_old")]


@pytest.mark.parametrize("lying", ["a merged branch", "an unmerged branch", "a tag called main", "an old worktree"])
def test_what_is_left_lying_hides_nothing(world, lying):
    world.story(AUDIT, ROWS)
    if lying == "a tag called main":
        world.git("tag", "main")
    elif lying == "an old worktree":
        world.git("worktree", "add", "--detach", world.root / "old")
    else:
        work = world.git("commit-tree", "-p", "HEAD", "-m", "Try", "HEAD^{tree}")
        world.git("branch", "old", work if lying == "an unmerged branch" else "HEAD")
    world.commit(RENAMED)
    assert [(f["severity"], f["fix"]["safe"]) for f in world.findings()] == [("problem", True)]


CONFIG = """[submodule]
recurse = true
[diff]
renames = false
renameLimit = 1
noprefix = true
ignoreSubmodules = all
orderFile = /nowhere
[log]
showRoot = false
follow = true
decorate = full
date = relative
[grep]
patternType = perl
lineNumber = true
[format]
pretty = oneline
[core]
abbrev = 4
quotePath = true
[color]
ui = always
[i18n]
logOutputEncoding = UTF-16
[status]
showUntrackedFiles = no
"""


def test_the_users_git_config_changes_no_result(world):
    before = {**AUDIT, "src/q é.py": QUOTA, "package.json": '{"scripts": {"ship": ""}}'}
    world.story(before, f"{ROWS} {CALL} Then `npm run ship`.", {**RENAMED, "src/q é.py": "", "package.json": "{}"})
    plain = lint(world)
    shutil.rmtree(world.config / "memkeeper")
    write(world.home / ".gitconfig", CONFIG)
    assert lint(world) == plain and len(plain["findings"]) == 3


@pytest.mark.parametrize("checked_out", [True, False])
def test_code_that_moved_into_a_submodule_is_not_gone(world, checked_out):
    library = write(world.root / "library/q.py", QUOTA).parent
    for command in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        git(library, *command)
    world.story({"lib/q.py": QUOTA}, f"{CALL} It is in `lib/q.py`.", {"lib/q.py": None})
    world.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    world.commit()
    if not checked_out:
        world.git("submodule", "deinit", "--force", "lib")
    assert world.findings() == []


def test_code_outside_a_sparse_checkout_is_still_there(world):
    world.story({"a/q.py": QUOTA, "web/x": ""}, CALL, {"a/q.py": "", "api/q.py": QUOTA})
    world.git("sparse-checkout", "set", "web")
    assert world.findings() == []


def test_an_unrelated_missing_blob_hides_nothing(world):
    world.story({"src/q.py": QUOTA}, CALL, {"src/q.py": "", "big.py": code("big")})
    world.commit({"big.py": None})
    lose(world, "HEAD~:big.py")
    assert world.problems() == [("symbol-missing", "check_quota_old")] and lint(world)["complete"]


def refuse(world):
    if not hasattr(os, "geteuid") or os.geteuid():
        pytest.skip("giving the repository to another user needs root")
    os.chown(world.project, 12345, 12345)


FAULTS = {
    "another user owns it": (refuse, "another user owns it", "safe.directory"),
    "a damaged index": (lambda world: write(world.project / ".git/index", "x"), "git failed", "git fsck"),
    "a damaged config": (lambda world: write(world.project / ".git/config", "[["), "git failed", "git fsck"),
    "a missing commit": (lambda world: lose(world, "HEAD~"), "git failed", "git fsck"),
    "a missing blob": (lambda world: lose(world, "HEAD~:src/q.py"), "lacks some old versions", "git fsck"),
    "a shallow clone": (
        lambda world: write(world.project / ".git/shallow", world.git("rev-parse", "HEAD") + "\n"),
        "shallow",
        "--unshallow",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_no_answer_is_no_clean_result(world, fault):
    cause_it, cause, remedy = FAULTS[fault]
    world.story({"src/q.py": QUOTA}, CALL, {"src/q.py": "other = 1\n"})
    cause_it(world)
    for _ in range(2):  # nor is it remembered as one
        result = lint(world)
        assert not result["complete"] and cause in result["incomplete"][0]["cause"]
    assert not json.loads(world.run("review", "--json", status=1))["complete"]
    for printed in (
        world.run("lint", status=1),
        world.run("lint", "--github", status=1),
        world.hook("lint")["systemMessage"],
    ):
        assert cause in printed and "Clean" not in printed
    assert "incomplete" in world.run("lint", "--quiet")
    assert remedy in world.run("doctor", status=1)


def test_a_git_in_the_project_is_never_run(world):
    world.story(AUDIT, ROWS, RENAMED)
    write(world.project / "git", f"#!/bin/sh\ntouch '{world.root}/ran'\n").chmod(0o755)
    assert world.rules(env={"PATH": os.pathsep.join([".", "", os.environ["PATH"]])}) == ["path-moved"]
    assert not (world.root / "ran").exists()


@pytest.mark.parametrize("remedy", ["clone it again", "--refetch"])
def test_a_partial_clone_cannot_tell_until_it_fetches_more(world, remedy):
    world.story({"src/q.py": QUOTA}, CALL, {"src/q.py": "other = 1\n"})
    world.git("config", "uploadpack.allowFilter", "true")
    whole = world.project.rename(world.root / "whole")
    git(world.root, "clone", "--filter=blob:none", whole.as_uri(), world.project)
    assert not lint(world)["complete"]
    assert remedy in lint(world)["incomplete"][0]["remedy"]
    if remedy == "clone it again":
        world.project.rename(world.root / "partial")
        git(world.root, "clone", whole.as_uri(), world.project)
    elif "--refetch" in world.git("fetch", "--git-completion-helper"):
        world.git("fetch", "--refetch", "--no-filter", "--no-auto-gc")
    else:
        pytest.skip("--refetch needs git 2.36 or later")
    assert lint(world)["incomplete"] == [] and world.rules() == ["symbol-missing"]


def test_a_broken_branch_is_not_taken_for_one_without_commits(world):
    world.story({"src/q.py": QUOTA}, CALL, {"src/q.py": "other = 1\n"})
    write(world.project / ".git/refs/heads/main", "")
    assert "git failed" in lint(world)["incomplete"][0]["cause"]
    assert "git fsck" in world.run("doctor", status=1)


@pytest.mark.parametrize(
    ("text", "is_complete"),
    [
        ("Format dates with `moment`.", False),
        ("The app is on React 18.", False),
        ("Run `yarn install`.", False),
        ("The app is on React 19. Format dates with `dayjs`, and check `total` with `cartTotal`.", True),
    ],
)
def test_a_shallow_clone_cannot_say_what_the_manifests_once_declared(world, text, is_complete):
    manifest = json.dumps({"dependencies": {"dayjs": "^1", "react": "^19"}})
    world.story({"package.json": manifest, "pnpm-lock.yaml": "", "a.js": "const cartTotal = total;\n"}, text)
    write(world.project / ".git/shallow", world.git("rev-parse", "HEAD") + "\n")
    assert lint(world)["complete"] == is_complete
