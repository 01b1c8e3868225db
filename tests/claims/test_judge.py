"""The judge remembers a judgement for exactly as long as it is still right."""

import os

import pytest

from memkeeper.claims import judge as judge_module
from memkeeper.claims.judge import Judge
from memkeeper.memory.snapshot import read_document
from memkeeper.project.gaps import OUT_OF_TIME, SHALLOW, NoAnswer
from memkeeper.project.project import Project

from support.world import code, write

ROWS = "Rows are in `src/audit.ts`."


@pytest.fixture
def worked(monkeypatch):
    """The names of the documents whose claims were found, and of those that were judged."""
    done = {"found": [], "judged": []}
    find_claims, judge_claims = judge_module.find_claims, judge_module.judge_claims

    def finding(document, dropped):
        done["found"].append(document.name)
        return find_claims(document, dropped)

    def judging(claims, inquiry):
        done["judged"].append(inquiry.document.name)
        return judge_claims(claims, inquiry)

    monkeypatch.setattr(judge_module, "find_claims", finding)
    monkeypatch.setattr(judge_module, "judge_claims", judging)
    return done


def new_judge(world, launch=None):
    return Judge(str(world.memory), str(launch or world.project), Project(str(world.project), 60))


def document(world, name="m"):
    return read_document(f"{name}.md", str(world.memory / f"{name}.md"))


def judged(world, *names, shared=(), judge=None):
    return (judge or new_judge(world)).judge_all([document(world, name) for name in names or ["m"]], shared)


def changes(world, name="m", **options):
    return [verdict.evidence.change for verdict in judged(world, name, **options)[f"{name}.md"].verdicts]


@pytest.fixture
def stale(world):
    return world.story({"src/audit.ts": code("audit")}, ROWS, {"src/audit.ts": None})


def test_nothing_is_worked_out_twice(world, stale, worked):
    world.remember("sound", "Prices are in cents.")
    first = judged(world, "m", "sound")
    assert judged(world, "m", "sound") == first and first["m.md"].verdicts
    world.remember("later", ROWS)
    judged(world, "m", "later")
    judged(world, "sound", "later")
    assert worked["judged"] == worked["found"] == ["m.md", "sound.md", "later.md"]


def test_one_judge_asks_for_the_stamp_once(world, stale, monkeypatch):
    judge = new_judge(world)
    judged(world, judge=judge)
    monkeypatch.delattr(Project, "stamp")
    assert changes(world, judge=judge) == ["deleted"]


def test_claims_outlast_a_commit_and_judgements_do_not(world, stale, worked):
    assert changes(world) == ["deleted"]
    world.commit({"src/audit.ts": code("audit")})
    assert changes(world) == []
    assert worked == {"found": ["m.md"], "judged": ["m.md", "m.md"]}


def test_an_edit_to_an_untracked_or_edited_file_is_seen(world):
    world.story({"n.py": "MAX_TRIES = 3\n"}, "`MAX_TRIES` is 3. Call `send_all()`.")
    assert changes(world) == ["symbol-unknown"]
    world.change({"n.py": "MAX_TRIES = 5\n", "new.py": "x = 1\n"})
    assert changes(world) == ["value-changed", "symbol-unknown"]
    world.change({"new.py": "def send_all(): pass\n"})
    assert changes(world) == ["value-changed"]
    world.change({"n.py": "MAX_TRIES = 3  # again\n"})
    assert changes(world) == []


def test_an_edit_that_keeps_size_and_date_is_seen(world, stale):
    assert changes(world) == ["deleted"]
    before = stale.stat()
    stale.write_text(stale.read_text().replace("audit.ts", "other.ts"))
    os.utime(stale, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert changes(world) == ["never-here"]


def test_a_new_date_is_seen(world, stale):
    assert judged(world)["m.md"].verdicts[0].held_at_origin
    os.utime(stale)
    assert not judged(world)["m.md"].verdicts[0].held_at_origin


def test_a_keep_is_seen_and_counts_only_for_the_text_that_was_kept(world):
    world.story({"src/audit.ts": code("audit")}, ROWS, {"src/audit.ts": code("other")})
    assert changes(world) == ["changed"]
    world.run("keep", "m")
    assert changes(world) == [] and new_judge(world).kept_for(document(world))
    world.remember("m", "Other rows are in `src/audit.ts`.", listed=False, age_days=40)
    assert changes(world) == ["changed"]


def test_a_path_outside_git_is_looked_for_again_even_after_another_memory_was_judged(world, stale):
    world.remember("home", "The plan is in `~/notes/plan.md`.")
    assert changes(world, "home") == ["not-on-this-machine"]
    judged(world)
    write(world.home / "notes/plan.md", "")
    assert changes(world, "home") == []


def test_a_package_that_is_dropped_becomes_a_claim(world):
    world.story({"package.json": '{"dependencies": {"moment": "2"}}'}, "Format dates with `moment`.")
    assert changes(world) == []
    world.commit({"package.json": "{}"})
    assert changes(world) == ["dependency-dropped"]


def test_a_shared_document_is_not_held_against_the_project(world, stale):
    world.remember("everywhere", ROWS, age_days=40)
    found = judged(world, "m", "everywhere", shared=["everywhere.md"])
    assert found["m.md"].verdicts and not found["everywhere.md"].verdicts


def test_shared_documents_alone_do_not_read_the_manifests(world, stale, monkeypatch):
    judge = new_judge(world)
    monkeypatch.delattr(judge.project, "declared")
    assert changes(world, shared=["m.md"], judge=judge) == []


def test_each_place_where_sessions_start_remembers_its_own(world, stale, worked):
    for launch in (world.project, world.project / "web", world.project):
        judged(world, judge=new_judge(world, launch))
    assert len(worked["judged"]) == 2


def test_without_git_nothing_is_remembered(world):
    world.change({"src/audit.ts": "a", "src/other.ts": "b"})
    world.remember("m", ROWS)
    assert changes(world) == []
    world.change({"src/audit.ts": None})
    assert changes(world) == ["absent"]


def test_a_gap_that_lasts_is_remembered(world, stale, worked):
    write(world.project / ".git/shallow", world.git("rev-parse", "HEAD") + "\n")
    assert [judged(world)["m.md"].gaps for _ in range(2)] == [[SHALLOW], [SHALLOW]]
    assert worked["judged"] == ["m.md"]


def test_a_run_that_is_short_of_time_keeps_what_it_has_learnt(world, stale, worked):
    world.remember("next", ROWS)
    judge = new_judge(world)
    progress = []

    def run_out(done, total):
        progress.append((done, total))
        if done:
            raise NoAnswer(OUT_OF_TIME)

    judge.on_progress = run_out
    found = judged(world, "m", "next", judge=judge)
    assert (found["m.md"].gaps, found["next.md"].gaps, progress) == ([], [OUT_OF_TIME], [(0, 2), (1, 2)])
    assert found["m.md"].verdicts[0].is_problem
    assert judged(world, "m", "next")["next.md"].gaps == []
    assert worked["judged"] == ["m.md", "next.md"]


def test_time_that_runs_out_while_claims_are_found_keeps_those_that_were(world, stale, worked, monkeypatch):
    world.remember("plain", "Prices are in cents.")
    judge = new_judge(world)

    def seconds_left():
        if worked["found"]:
            raise NoAnswer(OUT_OF_TIME)
        return 60

    monkeypatch.setattr(judge.project.git, "seconds_left", seconds_left)
    assert [one.gaps for one in judged(world, "m", "plain", judge=judge).values()] == [[OUT_OF_TIME]] * 2
    assert worked["found"] == ["m.md"]
    judged(world, "m", "plain")
    assert worked["found"] == ["m.md", "plain.md"]


def test_the_history_is_searched_once_for_the_names_of_all_memories(world, monkeypatch):
    world.story({"a.py": "def first_name(): pass\ndef second_name(): pass\n"}, "Call `first_name()`.", {"a.py": ""})
    world.remember("other", "Call `second_name()`.")
    judge = new_judge(world)
    expected = []
    expect = judge.project.words.expect
    monkeypatch.setattr(judge.project.words, "expect", lambda names: (expected.extend(names), expect(expected)))
    judged(world, "m", "other", judge=judge)
    assert expected == ["first_name", "second_name"]
