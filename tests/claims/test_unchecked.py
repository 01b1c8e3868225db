"""A check that could not be made is never a clean result and never a false problem."""

import json
import os

import pytest

from memkeeper.project import files, log, objects, words
from memkeeper.project.gaps import OUT_OF_TIME, NoAnswer
from memkeeper.project.git import Git

from support.world import code, git, write

QUOTA = "def check_quota_old():\n    pass\n"
CALL = "Call `check_quota_old()` first."
FILLER = "rows = 1\n" * 200


def lint(world, *arguments):
    return json.loads(world.run("lint", "--json", *arguments, status=None))


def assert_unchecked(world, cause, remedy):
    for _ in range(2):  # the second answer is the remembered one
        printed = world.run("lint", status=1)
        assert cause in printed and remedy in printed and "Clean" not in printed
    assert world.problems() == []
    assert world.review()["verdict"] in ("unchecked", "doubtful")


def assert_clean(world):
    assert "Clean" in world.run("lint") and lint(world)["complete"]


def cut_history(world):
    write(world.project / ".git/shallow", world.git("rev-parse", "HEAD") + "\n")


@pytest.fixture
def small_limit(monkeypatch):
    for module in (files, objects):
        monkeypatch.setattr(module, "MAX_BYTES", 1000)


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("Rows are in `src/audit.ts`.", {"src/audit.ts": "a"}, {"src/audit.ts": None}),
        (CALL, {"q.py": QUOTA}, {"q.py": ""}),
        ("`MAX_RETRIES` is 3.", {"n.py": "MAX_RETRIES = 3\n"}, {"n.py": "MAX_RETRIES = 5\n"}),
        ("`maxRetries` is 3.", {"n.js": "const maxRetries = 3;\n"}, {"n.js": "const maxRetries = 5;\n"}),
        ("`check_quota_old` is defined in `a/q.py`.", {"a/q.py": QUOTA}, {"a/q.py": "", "b.py": QUOTA}),
        ("See `a/q.py:1`.", {"a/q.py": QUOTA}, {"a/q.py": FILLER + QUOTA}),
        ("Refunds are on branch `feat/refunds`, not merged yet.", {}, {"a.py": ""}),
    ],
    ids=["path", "symbol", "constant", "setting", "place", "line", "branch"],
)
def test_a_shallow_clone_cannot_decide(world, text, before, after):
    world.story(before, text, after)
    cut_history(world)
    assert_unchecked(world, "shallow", "git fetch --unshallow")


@pytest.mark.parametrize("text", [f"{CALL} It is in `src/q.py`.", "`src/old.py` was removed.", "Prices are in cents."])
def test_a_shallow_clone_that_decides_every_claim_is_quiet(world, text):
    world.story({"src/q.py": QUOTA}, text, {"other.py": ""})
    cut_history(world)
    assert_clean(world)


@pytest.fixture
def undecided(world):
    world.story({"q.py": QUOTA}, CALL, {"q.py": ""})
    world.remember("prices", "Prices are in cents.")
    cut_history(world)


def test_no_command_passes_an_unchecked_claim_for_clean(world, undecided):
    printed = world.run("review", status=1)
    assert "m.md: unchecked" in printed and "check_quota_old" in printed and "1 unchecked" in printed
    assert world.review("prices")["verdict"] == "fine"
    for command in ("status", "maintain"):
        assert "git fetch --unshallow" in world.run(command, status=None)
    assert not json.loads(world.run("status", "--json", status=None))["complete"]
    assert "::error title=incomplete" in world.run("lint", "--github", status=1)
    assert "incomplete" in world.run("lint", "--quiet")


@pytest.mark.parametrize("narrowed", [("--file", "prices"), ("--select", "path"), ("--ignore", "symbol-missing")])
def test_a_claim_that_was_not_asked_about_does_not_count(world, undecided, narrowed):
    assert "Clean" in world.run("lint", *narrowed)


def test_a_reader_can_settle_an_unchecked_claim(world, undecided):
    world.run("keep", "m")
    assert_clean(world)


def test_an_ignored_subject_is_not_unchecked(world, undecided):
    write(world.memory / ".memkeeper.yaml", "ignore:\n  - subject: check_quota_old\n")
    assert_clean(world)


def test_a_name_in_a_large_file_is_found_and_missed(world):
    large = "rows = 1\n" * 300_000
    world.story({"q.py": QUOTA}, CALL, {"q.py": QUOTA + large})
    assert_clean(world)
    world.commit({"q.py": large})
    assert world.problems() == [("symbol-missing", "check_quota_old")]


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (CALL, {"q.py": QUOTA}, {"q.py": QUOTA + FILLER}),
        (CALL, {"q.py": QUOTA}, {"q.py": "", "all.py": QUOTA + FILLER}),
        ("`MAX_RETRIES` is 3.", {"n.py": "MAX_RETRIES = 3\n" + FILLER}, {"n.py": "MAX_RETRIES = 5\n" + FILLER}),
        ("See `a/q.py:1`.", {"a/q.py": QUOTA}, {"a/q.py": FILLER + QUOTA}),
    ],
    ids=["grown", "moved", "constant", "line"],
)
def test_a_file_too_large_cannot_decide(world, small_limit, text, before, after):
    world.story(before, text, after)
    assert_unchecked(world, ".py is too large", "memkeeper keep")


def test_a_file_too_large_hides_no_other_claim(world, small_limit):
    world.story({"q.py": QUOTA, "data.json": FILLER}, f"{CALL} See `data.json`.", {"q.py": ""})
    assert world.problems() == [("symbol-missing", "check_quota_old")] and lint(world)["complete"]


def test_a_file_saved_as_utf_16_has_not_lost_its_names(world):
    world.story({"q.py": QUOTA}, CALL, {"q.py": QUOTA.encode("utf-16")})
    assert_unchecked(world, "q.py is no longer plain text", "UTF-8")


@pytest.mark.parametrize(("module", "limit"), [(log, "MAX_COMMITS"), (words, "MAX_VERSIONS")])
def test_a_history_past_the_limit_cannot_decide_for_older_text(world, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    world.story({"q.py": QUOTA}, CALL, {"q.py": ""})
    for number in range(3):
        world.commit({"q.py": f"n = {number}\n"}, age_days=5)
    assert_unchecked(world, "past the limit", "memkeeper keep")
    world.remember("m", "Call `some_library_function()` first.", listed=False)
    assert_clean(world)


def test_a_path_in_a_submodule_that_is_not_checked_out(world):
    world.story({}, "Quotas are in `lib/q.py`.")
    world.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    assert_unchecked(world, "submodule lib is not checked out", "git submodule update --init")


def test_a_file_in_a_folder_that_may_not_be_entered_is_not_gone(world, monkeypatch):
    world.change({"src/app.py": ""})
    world.remember("m", "Keys are loaded in `src/private/keys.py`.")
    real_lstat = os.lstat

    def lstat(path, **options):  # root may enter any folder, so the refusal is played
        if str(path).endswith("keys.py"):
            raise PermissionError(13, "Permission denied")
        return real_lstat(path, **options)

    monkeypatch.setattr(os, "lstat", lstat)
    assert_unchecked(world, "keys.py cannot be read", "right to read")


def test_time_that_runs_out_within_a_merge_question_is_not_remembered_as_unmerged(world, monkeypatch):
    world.story({}, "Refunds are on branch `feat/refunds`, not merged yet.")
    world.git("switch", "-c", "feat/refunds")
    world.commit({"refund.py": "a = 1\n"})
    world.git("switch", "main")
    world.git("merge", "--no-ff", "feat/refunds")
    real_run = Git.run

    def run(self, *arguments, **options):
        if "--count" in arguments:
            raise NoAnswer(OUT_OF_TIME)
        return real_run(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Git, "run", run)
        world.run("keep", "m")
        assert_unchecked(world, "ran out", "memkeeper lint")
    assert world.problems() == [("branch-merged", "feat/refunds")]


def test_a_failing_git_matters_only_to_a_memory_with_a_claim(world):
    world.story({"src/a.ts": code("a")}, "Prices are in cents.")
    write(world.project / ".git/index", "x")
    assert world.review()["verdict"] == "fine"
    world.remember("m", "See `src/a.ts`.", listed=False)
    assert_unchecked(world, "git failed", "git fsck")


def test_a_folder_whose_project_is_not_known_does_not_pass_for_clean(world):
    world.remember("m", "Prices are in cents.")
    assert "Clean" in world.run("lint", "--all-projects", cwd=world.root)
    world.remember("m", "See `src/a.ts`.", listed=False)
    assert "project is not known" in world.run("lint", "--all-projects", cwd=world.root, status=1)


def test_a_partial_clone_cannot_tell_a_squash(world):
    world.story({"a.py": "a = 1\n"}, "Refunds are on branch `feat/refunds`, not merged yet.")
    world.git("switch", "-c", "feat/refunds")
    world.commit({"a.py": "a = 2\n"})
    world.git("switch", "main")
    world.commit({"a.py": "a = 2\n"}, subject="Squashed")
    world.commit({"a.py": "a = 3\n"})
    world.git("config", "uploadpack.allowFilter", "true")
    whole = world.project.rename(world.root / "whole")
    git(world.root, "clone", "--filter=blob:none", whole.as_uri(), world.project)
    assert_unchecked(world, "lacks some old versions", "without `--filter`")


def test_a_manifest_that_cannot_be_parsed_leaves_its_packages_unchecked(world):
    manifest = json.dumps({"dependencies": {"moment": "2"}})
    world.story({"package.json": manifest}, "Format dates with `moment`.", {"package.json": "<<<<<<< HEAD"})
    assert "package.json cannot be parsed" in world.run("lint", status=1)
    assert (world.review()["verdict"], world.problems()) == ("unchecked", [])
