import os
import shutil

from support.planted import plant
from support.world import write


def test_silent_when_clean_absent_or_switched_off(world):
    world.remember("deploys", "[[a-note-only]]", age_days=100)
    assert world.hook("lint") is None
    write(world.index, "")
    assert world.hook("lint")
    assert world.hook("lint", env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}) is None
    shutil.rmtree(world.memory)
    assert world.hook("lint") is None and not world.memory.exists()


def test_brief_worst_first_and_grouped(world):
    plant(world, 300)
    for number in range(300):
        world.remember(f"unlisted-{'x' * 60}-{number}", listed=False)
    reply = world.hook("lint")
    notes = reply["hookSpecificOutput"]["additionalContext"].split("\n\n")
    (told,) = [note for note in notes if note.startswith("memkeeper found")]
    items = [line for line in told.split("\n") if line.startswith("- ") and not line.startswith("- and")]
    assert len(told) <= 1500 and 3 < len(items) <= 10
    assert "secret" in items[0] and "+300 more" in items[3]
    assert "\n" not in reply["systemMessage"]


def test_the_person_is_told_what_is_cut(world):
    world.remember("key-rule")
    write(world.index, "a line\n" * 237 + world.index.read_text())
    assert "38 lines are cut off, losing key-rule.md" in world.hook("lint")["systemMessage"]


def test_a_warm_run_equals_a_cold_one(world):
    def same_as_cold():
        warm = world.findings()
        shutil.rmtree(world.config / "memkeeper")
        assert warm == world.findings() == world.findings()
        return str(warm)

    world.commit({"src/a.py": "def first_name(): ...\n", "src/b.py": "b", "src/c.py": "c"})
    world.commit({"src/b.py": None})
    path = world.remember("code", "`src/a.py` has `first_name()`. Also src/c.py")
    assert world.hook("lint") is None
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"a.py", b"b.py"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "src/b.py is gone" in same_as_cold()
    world.commit({"src/a.py": "", "src/c.py": None})
    assert "first_name is no longer" in same_as_cold()
    world.git("reset", "--hard", "HEAD~2")
    assert "problem" not in same_as_cold()


def test_damaged_caches_change_nothing(world):
    plant(world, 40)
    cold = world.told("lint")
    caches = list((world.config / "memkeeper").glob("folders/*/cache/*"))
    for path in caches:
        path.write_bytes(path.read_bytes()[:20])
    assert len(caches) > 2 and world.told("lint") == cold
