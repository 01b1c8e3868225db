"""What holds for all the hooks together: each can be switched off, and none is stopped by bad state or bad input."""

import pytest

from support.planted import TOKEN
from support.world import short_of_time, write

MOMENTS = {"read", "save", "credentials", "outdated"}


def moments_that_speak(world, session, stale):
    routes = write(world.memory / "routes.md", "New routes import `src/audit.ts`.\n")
    replies = {
        "read": session.read(stale),
        "save": world.after_tool("save", "Write", file_path=routes, **session.fields),
        "credentials": world.guard("Write", file_path=world.memory / "ci.md", content=TOKEN),
        "outdated": session.ran("git commit -am Rename"),
    }
    return {moment for moment, reply in replies.items() if reply}


@pytest.mark.parametrize("moment", sorted(MOMENTS))
def test_each_switch_silences_its_own_moment(world, session, stale, moment):
    write(world.config / "memkeeper/config.yaml", f"hooks:\n  {moment}: false\n")
    assert moments_that_speak(world, session, stale) == MOMENTS - {moment}


def test_a_folders_switch_overrules_the_users(world, session, stale):
    write(world.config / "memkeeper/config.yaml", "hooks: {read: off, save: no}\n")
    write(world.memory / ".memkeeper.yaml", "\ufeffhooks:\r\n  read: true\r\n  outdated: False\r\n")
    assert moments_that_speak(world, session, stale) == {"read", "credentials"}


def test_with_a_state_folder_that_cannot_be_written_things_are_said_again(world, session, stale):
    write(world.config / "memkeeper", "A file in its place stops root too.")
    for _ in range(2):
        assert all(session.start())
        assert moments_that_speak(world, session, stale) == MOMENTS
    assert world.guard("Write", file_path=stale, content="x") is None


def test_damaged_records_of_what_was_said_cost_only_a_repeat(world, session, stale):
    assert all(session.start()) and moments_that_speak(world, session, stale) == MOMENTS
    records = [*world.config.glob("memkeeper/told/*/*"), *world.config.glob("memkeeper/folders/*/announced.json")]
    for damage in ("{", '{"version": 1, "keys": 7, "checkouts": []}'):
        for path in records:
            write(path, damage)
        assert all(session.start()) and moments_that_speak(world, session, stale) == MOMENTS


def test_a_git_that_hangs_holds_nothing_up(world, session, stale):
    write(world.root / "bin/git", "#!/bin/sh\nexec /bin/sleep 600\n").chmod(0o755)
    stuck = session.other(env={"PATH": str(world.root / "bin"), **short_of_time("git")})
    assert "the time for checking ran out" in stuck.start()[1]
    assert "could not check `auditing.md`: the time for checking ran out" in stuck.read(stale)
    assert "auditing.md:8" in stuck.save("routes", "New routes import `src/audit.ts`.")  # a neighbour needs no git
    assert stuck.ran("git commit -am Work") == ""


def test_odd_payloads_raise_nothing(world, stale):
    odd = [{}, {"tool_input": None}, {"tool_input": {"file_path": 7, "command": ["rm"]}, "duration_ms": "x"}]
    for hook in ("read", "save", "outdated"):
        assert [world.hook(hook, "PostToolUse", **fields) for fields in odd] == [None] * len(odd)
    assert not (world.config / "memkeeper/last-hook-error.log").exists()


def test_a_7_mb_memory_with_97_000_paths_hides_nothing_else(world, session, stale):
    step = "- Step {0} of the import is handled in `src/steps/step-{0}.ts`, as agreed.\n"
    steps = "".join(map(step.format, range(97_000)))
    huge = world.remember("huge", f"Log with `src/audit.ts`.\n\n{steps}", age_days=40)
    assert huge.stat().st_size > 7_000_000
    world.remember("orphan", listed=False)
    told, shown = session.start()
    assert "orphan.md:1 index-orphan" in told and "Only the start of huge.md was checked" in shown
    assert "src/trail.ts" in session.read(stale)
    note = session.read(huge)
    assert "line 8: `src/audit.ts` is now src/trail.ts" in note and "Only its start was checked" in note
    assert len(note) < 2000
    assert "`huge.md`" in session.ran("git commit -am Rename")
    assert session.save("new", "Money is integer cents.") == ""
    reply = world.guard("Edit", file_path=huge, old_string="Step 96999 ", new_string=f"{TOKEN} ")
    assert "line 97009 of huge.md" in reply["systemMessage"]


def test_an_index_too_large_to_check_whole_makes_no_orphans(world, session):
    write(world.index, "- A line that goes on and on and on and on and on and on.\n" * 5000)
    world.remember("last")
    told, _ = session.start()
    assert "index-orphan" not in told and "5,001 of 200 lines" in told


def test_notes_that_pass_the_clients_cap_together_lose_only_their_last_lines(world, session):
    paths = [f"src/{'😀' * 20}{'long-name-' * 8}/file{number}.ts" for number in range(10)]
    world.commit({"src/kept.ts": "", **{path: path for path in paths}}, age_days=70)
    world.commit(dict.fromkeys(paths), age_days=10, subject="Remove the files " * 5)
    session.begin("./save.sh")
    for name in "abcde":
        world.remember(name, "\n".join(f"- Use `{path}` for {name}." for path in paths), listed=False)
    told = session.ran("./save.sh")
    assert 9000 < len(told.encode("utf-16-le")) // 2 <= 10_000
    assert "`a.md` is saved, but" in told and told.endswith("lists every problem.")
