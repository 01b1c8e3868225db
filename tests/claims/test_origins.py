"""A verdict hangs on when its sentence was written, and not on the file's dates."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from memkeeper.claims import recording, stored_origins
from memkeeper.memory.snapshot import Snapshot

from support.world import DAY, code, git, write

VOICE = {"src/voice.py": code("voice")}
# "Legacy" excuses a path that was gone already, so this is a problem only if it is known to have come first.
LEGACY = "The legacy tone rules are in `src/voice.py`."
RENAMED = {"src/voice.py": None, "src/tone.py": code("voice")}


def origins_file(world):
    return Path(stored_origins.path_of(str(world.memory)))


def is_safe(world, *arguments):
    (finding,) = world.findings(*arguments, rule="path-moved")
    return bool(finding["fix"] and finding["fix"]["safe"])


@pytest.fixture
def recorded(world):
    world.commit(VOICE)
    memory = world.remember("m", LEGACY)
    world.hook("checkpoint")
    return memory


EVENTS = {
    "an unrelated edit": lambda path: write(path, path.read_text() + "\nHeadlines take sentence case.\n"),
    "a sentence added to its line": lambda path: write(path, path.read_text().rstrip() + " Keep them short.\n"),
    "a sync that resets dates": os.utime,
    "other line ends": lambda path: write(path, path.read_text().replace("\n", "\r\n")),
    "rewrapping": lambda path: write(path, path.read_text().replace("rules are", "rules\nare")),
    "a new file name": lambda path: path.rename(path.with_name("voice.md")),
}


@pytest.mark.parametrize("event", EVENTS)
def test_an_origin_survives(world, recorded, event):
    world.commit({"src/voice.py": None})
    EVENTS[event](recorded)
    assert ("path-missing", "src/voice.py") in world.problems()
    world.hook("checkpoint", "Stop")
    assert ("path-missing", "src/voice.py") in world.problems()


def test_it_survives_a_fix_and_a_merge(world, recorded):
    world.commit(RENAMED)
    world.run("fix")
    world.remember("other", "Something else.")
    world.run("merge", "other", "m")
    world.commit({"src/tone.py": None, "src/style.py": code("voice")})
    world.hook("checkpoint", "Stop")
    world.run("fix")
    assert "`src/style.py`" in (world.memory / "other.md").read_text()


def test_a_sentence_written_during_an_uncommitted_rename_is_not_older_than_it(world):
    world.commit(VOICE)
    world.change(RENAMED)
    world.remember("m", "Tone rules are in `src/voice.py`.")
    world.hook("checkpoint")
    world.commit()
    assert not is_safe(world)


def test_a_file_that_was_not_committed_yet_held_at_its_origin(world):
    world.commit({"README.md": ""})
    world.change(VOICE)
    world.remember("m", LEGACY)
    world.hook("checkpoint")
    world.commit()
    world.commit(RENAMED)
    assert is_safe(world)


@pytest.mark.parametrize(("written_after", "safe"), [(False, True), (True, False)])
def test_an_origin_on_a_branch_that_was_squashed_away(world, written_after, safe):
    world.commit(VOICE)
    world.git("switch", "-c", "work")
    world.commit(RENAMED if written_after else {"other": ""})
    world.remember("m", "Tone rules are in `src/voice.py`.")
    world.hook("checkpoint")
    world.commit({} if written_after else RENAMED)
    world.git("switch", "main")
    world.git("merge", "--squash", "work")
    world.commit(age_days=-5)
    world.git("branch", "-D", "work")
    assert is_safe(world) == safe


@pytest.mark.parametrize(("hours_before", "safe"), [(23, False), (25, True)])
def test_a_file_date_is_proof_only_by_more_than_a_day(world, hours_before, safe):
    world.commit(VOICE, age_days=9)
    world.remember("m", "Tone rules are in `src/voice.py`.", age_days=hours_before / 24)
    world.commit(RENAMED)
    assert is_safe(world) == safe


@pytest.mark.parametrize(("hours_before", "rules"), [(23, []), (25, ["code-changed"])])
def test_a_change_within_a_day_of_a_file_date_is_the_work_that_it_tells_of(world, hours_before, rules):
    world.commit(VOICE, age_days=9)
    world.remember("m", "Tone rules are in `src/voice.py`.", age_days=hours_before / 24)
    world.commit({"src/voice.py": code("tone")})
    assert world.rules() == rules


def test_work_that_was_under_way_is_no_change_and_the_next_is(world):
    world.commit(VOICE)
    world.change({"src/voice.py": code("tone")})
    world.remember("m", "Tone rules are in `src/voice.py`.")
    world.hook("checkpoint")
    world.commit()
    assert world.review()["verdict"] == "fine"
    world.commit({"src/voice.py": code("style")})
    assert world.review()["verdict"] == "doubtful"


def test_a_date_from_before_the_file_existed_is_no_proof(world):
    world.commit(VOICE, age_days=9)
    world.commit(RENAMED)
    os.utime(world.remember("m", "Tone rules are in `src/voice.py`."), (315_532_800,) * 2)
    assert not is_safe(world)


def test_modified_dates_a_copy_whose_mtime_is_new(world):
    world.commit(VOICE, age_days=30)
    world.commit(RENAMED)
    memory = world.remember("m", LEGACY)
    assert not is_safe(world)
    stamp = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(time.time() - 9 * DAY))
    write(memory, memory.read_text().replace("  type:", f"  modified: {stamp}\n  type:"))
    assert is_safe(world)


def test_a_committed_folder_goes_by_the_commit_of_each_sentence(world):
    world.commit({**VOICE, "memory/MEMORY.md": "Tone is set in `src/voice.py`."})
    world.commit(RENAMED)
    world.commit({"memory/MEMORY.md": "Tone is set in `src/voice.py`. Later, see `src/voice.py`."})
    git(world.root, "clone", world.project, "clone")
    place = ("--repo", world.root / "clone", "--memory", world.root / "clone/memory")
    world.run("fix", *place)
    text = (world.root / "clone/memory/MEMORY.md").read_text()
    assert text.startswith("Tone is set in `src/voice.py` (renamed to `src/tone.py` in ")
    assert text.endswith("). Later, see `src/voice.py`.")


def test_origins_json_holds_no_text(world):
    write(world.project / "prompts/voice.md", "Write plainly.\n")
    world.remember("tone", "Voice rules: `prompts/voice.md`.")
    world.hook("checkpoint")
    stored = origins_file(world).read_text()
    assert json.loads(stored)["version"] == 1 and json.loads(stored)["cited"]
    assert not [word for word in ("oice", "prompts", "plainly", "tone") if word in stored]


@pytest.mark.parametrize(
    "damage",
    [
        "",
        "{",
        "[]",
        '{"version": 1}',
        '{"version": 1, "moments": [], "passages": {"a": [3, 0]}, "cited": {}, "files_read": []}',
    ],
)
def test_a_damaged_origins_file_still_lints_and_starts_again(world, damage):
    world.story(VOICE, LEGACY)
    world.hook("checkpoint")
    write(origins_file(world), damage)
    world.commit({"src/voice.py": None})
    assert world.problems() == [("path-missing", "src/voice.py")]
    world.remember("new")
    assert world.hook("checkpoint", "Stop") is None
    assert json.loads(origins_file(world).read_text())["passages"]


def test_a_newer_origins_file_is_left_as_it_is(world, recorded):
    write(origins_file(world), '{"version": 2}')
    world.remember("new")
    world.hook("checkpoint", "Stop")
    assert origins_file(world).read_text() == '{"version": 2}'


def test_a_deleted_origins_file_is_started_again(world, recorded):
    origins_file(world).unlink()
    world.hook("checkpoint")
    assert origins_file(world).exists()


def test_it_is_bounded_and_keeps_what_is_live(world, recorded, monkeypatch):
    for module in (stored_origins, recording):
        monkeypatch.setattr(module, "MAX_PASSAGES", 20)
    for number in range(40):
        world.remember("busy", f"Count {number}.", listed=False)
        recording.record(
            str(world.memory), str(world.project), [*Snapshot.read(str(world.memory)).documents.values()], 9
        )
    stored = json.loads(origins_file(world).read_text())
    assert len(stored["passages"]) <= 20 and len(stored["moments"]) <= 20
    world.commit(RENAMED)
    assert is_safe(world)


WRITER = """
import sys
from memkeeper.claims.recording import record
from memkeeper.core.errors import Refused
from memkeeper.memory.document import Document
for number in range(int(sys.argv[3])):
    while True:
        try:
            record(sys.argv[1], ".", [Document("a.md", f"Fact {number} of {sys.argv[2]}.", 0)], 9, False)
            break
        except Refused:
            pass
    print(flush=True)
"""


def test_two_writers_lose_nothing_and_a_killed_one_damages_nothing(world, recorded):
    def writer(name, rounds):
        command = [sys.executable, "-c", WRITER, world.memory, name, str(rounds)]
        return subprocess.Popen(command, cwd=world.project, stdout=subprocess.PIPE)

    def size():
        return len(stored_origins.load(str(world.memory)).passages)

    before = size()
    for process in [writer("one", 15), writer("two", 15)]:
        process.communicate()
    assert size() == before + 30
    for pause in range(5):
        with writer(f"doomed{pause}", 10_000) as process:
            process.stdout.readline()
            time.sleep(pause * 0.004)
            process.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        assert size() > before + 30 + pause


def test_without_git_a_rewritten_source_is_doubtful_until_it_is_kept(world):
    rules = "Titles have at most 60 characters.\n"
    source = write(world.project / "prompts/seo.md", rules)
    world.remember("m", "Keep titles to 60 characters, as `prompts/seo.md` says.")
    world.hook("checkpoint")
    write(source, rules + "Use sentence case.\n")
    assert world.review()["verdict"] == "fine"
    write(source, "Titles are questions, of any length.\n")
    assert world.review()["verdict"] == "doubtful"
    world.run("keep", "m")
    assert world.review()["verdict"] == "fine"
    write(source, "Titles are one word.\n")
    assert world.review()["verdict"] == "doubtful"


@pytest.mark.parametrize("new", ["style/voice.md", "style/tone.md"])
def test_without_git_a_moved_file_is_found(world, new):
    write(world.project / "prompts/voice.md", "Write plainly.\n")
    world.remember("m", "The voice rules are in `prompts/voice.md`.")
    world.hook("checkpoint")
    shutil.rmtree(world.project / "prompts")
    assert world.problems() == [("path-missing", "prompts/voice.md")]
    write(world.project / new, "Write plainly.\n")
    assert [finding["fix"] for finding in world.findings()] == [{"safe": False, "replacement": new}]
