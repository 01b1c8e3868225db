"""What a real session is told as it reads, saves and outdates memories, and what the person is shown."""

import json
import shutil
import subprocess

import pytest

from support import client
from support.client import bash, text_of, tool
from support.planted import TOKEN
from support.world import code, contents, memory_text, write

ALLOW = ["--allowedTools", "Bash,Read,Write,Edit"]
GIT = "git -c user.name=Dev -c user.email=dev@example.invalid"
MOVED = "`src/audit.ts` is now src/trail.ts"
FRIDAY = "Never deploy to production on a Friday, since the on-call rota is empty at weekends."


@pytest.fixture
def stale(world):
    before = {"src/audit.ts": code("audit"), "src/mail.ts": code("mail"), "src/cart.ts": code("cart")}
    after = {"src/audit.ts": None, "src/trail.ts": code("audit")}
    return world.story(before, "Every route logs through `src/audit.ts`.", after, name="auditing")


def read(path):
    return tool("Read", file_path=path)


def save(world, name, body):
    return tool("Write", file_path=world.memory / f"{name}.md", content=memory_text(name, body))


def test_a_read_brings_one_note_and_an_ordinary_file_starts_no_process(world, claude, stale):
    old = world.remember("mail", "Mail goes through `src/mail.ts`.", age_days=65)
    again = tool("Read", file_path=stale, offset=2)
    session = claude([read(world.project / "src/mail.ts"), read(old), read(stale), again])
    (note,) = session.notes
    assert MOVED in note and "Move on" in note
    assert session.errors == [] and session.hooks_started("PostToolUse") == ["PostToolUse:Read"] * 3
    assert "1 stale statement in 1 memory" in session.seen() and MOVED not in session.seen(-3)
    assert len(session.shown) == 1 and session.shown[0].endswith(" fix")


def test_a_subagent_gets_its_own_note_also_on_its_own_folder(world, claude, stale):
    own = write(world.project / ".claude/agent-memory/reviewer/routes.md", stale.read_text(), age_days=40)
    agent = tool("Agent", description="look", prompt="look", subagent_type="general-purpose", run_in_background=False)
    session = claude([read(stale), agent, read(stale), read(own), "looked"])
    subagent, parent = session.seen(-2), session.seen(-1)
    assert subagent.count(MOVED) == 2 and "`routes.md` is out of date" in subagent
    assert parent.count(MOVED) == 1 and "looked" in parent


def test_starts_correct_loaded_text_and_a_compaction_renews_the_note(world, claude, stale):
    write(world.index, world.index.read_text() + "\nLog with `src/audit.ts`.\n", age_days=40)
    correction = "MEMORY.md:3 path-moved: src/audit.ts is now src/trail.ts"
    reads = [read(stale)]

    def after_compaction(request):
        if "THIRD PROMPT" not in text_of(request["messages"]):
            return "<summary>Nothing yet.</summary>"
        return reads.pop() if reads else "done"

    first = claude([read(stale), "read", *[after_compaction] * 4], prompt=["go", "/compact", "THIRD PROMPT"])
    assert first.seen().count(correction) == first.seen(-1).count(correction) == 1
    assert first.hook_output.count("`auditing.md` is out of date") == 2 and len(first.notes) == 1
    assert len(first.shown) == 1
    assert claude([tool("Read", file_path=stale, offset=2)], args=["--resume", first.id]).hook_output == ""
    later = claude()
    assert correction in later.seen() and later.shown == []


def test_a_credential_never_reaches_the_disk_unless_it_is_overruled(world, claude):
    memory = world.remember("deploys", FRIDAY)
    before = memory.read_bytes()
    edit = tool("Edit", file_path=memory, old_string="Never", new_string=f"Use {TOKEN}. Never")
    vouched = save(world, "fixture", f"Tests use {TOKEN}. <!-- not a secret -->")
    session = claude([save(world, "ci", f"Sign in with {TOKEN}."), read(memory), edit, vouched])
    assert [failed for failed, _ in session.results] == [True, False, True, False]
    assert len(session.shown) == 2
    for text in (*session.errors, *session.shown):
        assert "GitHub token" in text and "not a secret" in text and TOKEN not in text
    assert not (world.memory / "ci.md").exists() and memory.read_bytes() == before
    assert (world.memory / "fixture.md").exists() and session.notes == []


def test_a_save_hears_only_of_a_neighbour_or_a_false_claim(world, claude, stale):
    world.remember("deploys", FRIDAY)
    mail = world.memory / "mail.md"
    turns = [
        save(world, "mail", "Mail goes through `src/mail.ts`."),
        save(world, "fridays", FRIDAY),
        read(mail),
        tool("Edit", file_path=mail, old_string="Mail goes", new_string="Log with `src/audit.ts`. Mail goes"),
        tool("Write", file_path=world.project / "notes.md", content="Log with `src/audit.ts`."),
    ]
    session = claude(turns, args=ALLOW)
    twin, false_claim = session.notes
    assert "- deploys.md:8" in twin and MOVED in false_claim
    assert session.errors == [] and len(session.hooks_started("PostToolUse")) == 5
    assert len(session.shown) == 1  # the start's


def test_its_own_move_removal_and_commit_name_each_memory_once(world, claude):
    files = {f"src/{name}.ts": code(name) for name in ("audit", "mail", "cart")}
    world.commit({**files, "limits.py": "MAX_RETRIES = 3\n"}, age_days=70)
    world.remember("auditing", "Log with `src/audit.ts`.", age_days=40)
    world.remember("mail", "Mail goes through `src/mail.ts`.", age_days=40)
    world.remember("retries", "`MAX_RETRIES` is 3.", age_days=40)
    commands = [
        "git status",
        f"git rm src/cart.ts && {GIT} commit -m Unrelated",
        "git mv src/audit.ts src/trail.ts",
        "rm src/mail.ts && false",
        f"echo 'MAX_RETRIES = 5' > limits.py && {GIT} commit -am 'Retry more'",
    ]
    session = claude([bash(command) for command in commands], args=ALLOW)
    moved, removed, committed = session.notes
    assert MOVED in moved and "`src/mail.ts` is gone" in removed and "is now 5 in limits.py" in committed
    assert [note.count("\n- ") for note in session.notes] == [1, 1, 1]
    assert session.shown == []


def test_a_custom_folder_is_covered_once_install_has_seen_it(world, claude, built, stale):
    folder = world.memory.rename(world.home / "Notes [work]")
    settings = json.loads(world.settings.read_text())
    write(world.settings, json.dumps({**settings, "autoMemoryDirectory": str(folder)}))
    assert "does not cover" in world.run("doctor", status=1)
    subprocess.run([built, "install"], cwd=world.project, env=client.environment(world), check=True)
    assert "does not cover" not in world.run("doctor")

    agents = write(world.config / "agent-memory/reviewer/routes.md", (folder / stale.name).read_text(), age_days=40)
    new = tool("Write", file_path=folder / "new.md", content="Tests mock `src/audit.ts`.")
    session = claude([read(folder / stale.name), read(agents), new, read(world.project / "src/mail.ts")], args=ALLOW)
    assert session.memory_dir == folder
    # The handlers for this folder and for the usual ones differ only in their `if`.
    assert [MOVED in note for note in session.notes] == [True, True, True]
    assert len(session.hooks_started("PostToolUse")) == 3


def test_a_custom_folder_with_the_word_in_capitals_starts_each_hook_once(world, claude, built, stale):
    folder = world.memory.rename(world.home / "Memory")
    settings = json.loads(world.settings.read_text())
    write(world.settings, json.dumps({**settings, "autoMemoryDirectory": "~/Memory"}))
    subprocess.run([built, "install"], cwd=world.project, env=client.environment(world), check=True)
    session = claude([read(folder / stale.name)])
    assert MOVED in session.notes[0] and session.hooks_started("PostToolUse") == ["PostToolUse:Read"]


def test_two_sessions_at_once(world, claude, stale):
    others = []

    def meanwhile(_):
        others.append(claude([read(stale)]))
        return read(stale)

    first = claude([save(world, "unlisted", "Money is integer cents."), meanwhile])
    (second,) = others
    assert MOVED in first.notes[0] and first.notes == second.notes
    assert "unlisted" not in second.hook_output and second.shown == []
    assert "unlisted.md" in claude().shown[0]


def test_a_read_only_state_folder_stops_nothing(world, claude, stale):
    state = world.config / "memkeeper"
    before = contents(state).keys()
    subprocess.run(["chmod", "-R", "a-w", state], check=True)
    turns = [
        read(stale),
        save(world, "ci", TOKEN),
        save(world, "new", "Tests mock `src/audit.ts`."),
        bash("git status"),
    ]
    bound_by_modes = [shutil.which("setpriv"), "--bounding-set=-dac_override"]  # the client is root in its namespace
    session = claude(turns, args=ALLOW, wrapper=bound_by_modes)
    subprocess.run(["chmod", "-R", "u+w", state], check=True)
    assert contents(state).keys() == before
    assert [failed for failed, _ in session.results] == [False, True, False, False]
    assert [MOVED in note for note in session.notes] == [True, True]
    assert "1 stale statement" in session.seen()
    assert sum("Permission denied" in line and "doctor" in line for line in session.shown) == 1
