"""One story, from a fresh clone and install.py, in the real client."""

import subprocess
import sys

from support import client
from support.client import bash, tool
from support.planted import TOKEN
from support.world import code, contents, write

ALLOW = ["--allowedTools", "Bash,Read,Write"]


def test_a_stale_memory_is_reported_repaired_guarded_and_undone(world, clone_into, bare_client):
    before, after = {"src/audit.ts": code("audit")}, {"src/audit.ts": None, "src/trail.ts": code("audit")}
    memory = world.story(before, "Every route logs through `src/audit.ts`.", after, name="auditing")
    original = contents(world.memory, times=True)
    installer = [sys.executable, clone_into(world.root / "clone") / "install.py"]
    subprocess.run(installer, cwd=world.project, check=True, capture_output=True)

    def memkeeper(*arguments):
        """The installed command, as the person types it."""
        command = [world.home / ".local/bin/memkeeper", *arguments]
        subprocess.run(command, cwd=world.project, env=client.environment(world), check=True, capture_output=True)

    first = bare_client([tool("Read", file_path=memory), bash("memkeeper maintain")], args=ALLOW)
    assert "1 stale statement" in first.seen() and "1 memory problem" in first.shown[0]
    assert "`src/audit.ts` is now src/trail.ts" in first.notes[0] and first.errors == []
    repaired = memory.read_bytes()
    assert b"`src/audit.ts` (renamed to `src/trail.ts` in " in repaired

    memkeeper("lock", "acquire", "--reason", "monthly prune")
    turns = [bash(f"echo 'Log every refund.' >> '{memory}'"), bash(f"cat '{memory}'")]
    second = bare_client(turns, args=ALLOW)
    assert [failed for failed, _ in second.results] == [True, False] and "monthly prune" in second.errors[0]
    assert "stale statement" not in second.hook_output and memory.read_bytes() == repaired

    memkeeper("lock", "release")
    memkeeper("undo")
    assert contents(world.memory, times=True) == original
    assert "these saves were refused:\n- auditing.md" in bare_client().seen()


def test_a_script_is_watched_as_closely_as_a_save(world, claude):
    memory = world.remember("tax", "Round half up.")
    write(world.project / "token.txt", TOKEN)
    write(world.project / "note.sh", f"cat token.txt > '{memory}'; cp token.txt HANDOFF.md; exit 1")
    session = claude([bash("sh note.sh"), bash("memkeeper undo")], args=ALLOW)
    (note,) = session.notes
    assert "line 1 of tax.md" in note and "line 1 of HANDOFF.md" in note and TOKEN not in session.hook_output
    assert "Round half up." in memory.read_text()
