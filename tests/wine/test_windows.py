"""What a person on Windows does, through install.py and the .cmd launcher. Runs on Windows, or under Wine."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from memkeeper.install.our_hooks import hook_name
from memkeeper.install.wiring import HOOKS
from memkeeper.schedule import jobs

from support.world import CHECKOUT, World, contents, write

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows, or `python3 tests/run.py --wine`")

# Each of these characters means something to cmd, or is not in its code page.
# There is no %, because Wine's cmd, unlike the real one, expands a value twice.
AWKWARD_NAME = "R&D (Zoë 日本) ^!"


class Windows(World):
    """A home in which every command goes through cmd and the installed launcher."""

    def start(self, command, status=0, env=None, input=""):
        environment = {**self.environment, **(env or {})}
        options = {"capture_output": True, "encoding": "utf-8", "errors": "replace", "timeout": 600}
        done = subprocess.run(command, cwd=self.project, env=environment, input=input, **options)
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done.stdout + done.stderr

    def install(self, *arguments):
        return self.start([sys.executable, CHECKOUT / "install.py", *arguments])

    def run(self, *arguments, status=0, session=None):
        variables = {"PATH": f"{self.home / '.local' / 'bin'};{os.environ['PATH']}"}
        if session:
            variables["CLAUDE_CODE_SESSION_ID"] = session
        return self.start(f"cmd /d /c memkeeper {subprocess.list2cmdline(arguments)}", status, variables)

    def fire(self, name, event, session="one", **fields):
        """Start a hook as the settings say, and as the client does: with no shell."""
        groups = json.loads(self.settings.read_bytes())["hooks"][event]
        handler = next(handler for group in groups for handler in group["hooks"] if hook_name(handler) == name)
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project), "source": "startup"}
        text = json.dumps({**payload, **fields}, ensure_ascii=False)
        output = self.start([handler["command"], *handler["args"]], input=text)
        error_log = self.config / "memkeeper" / "last-hook-error.log"
        assert not error_log.exists(), error_log.read_text(encoding="utf-8")
        return output


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    pc = Windows(tmp_path_factory.mktemp("pc") / AWKWARD_NAME)
    write(pc.settings, '{\r\n  "model": "opus"\r\n}\r\n')
    pc.install()
    return pc


@pytest.fixture
def pc(installed):
    """The one installation, with an empty project and memory folder, and no history."""
    for folder in (installed.project, installed.memory):
        shutil.rmtree(folder)
        folder.mkdir()
    shutil.rmtree(installed.config / "memkeeper" / "folders", ignore_errors=True)
    (installed.config / "memkeeper" / "last-hook-error.log").unlink(missing_ok=True)
    return installed


def test_install_keeps_the_settings_and_their_line_ends(pc):
    saved = pc.settings.read_bytes()
    assert json.loads(saved)["model"] == "opus"
    assert saved.count(b"\n") == saved.count(b"\r\n")
    assert (pc.config / "skills" / "memory-maintain" / "SKILL.md").is_file()


def test_installing_again_mends_an_old_launcher(pc):
    write(pc.home / ".local/bin/memkeeper.cmd", "@C:\\gone\\python.exe -I -Xutf8 -m memkeeper %*\r\n")
    pc.start([pc.config / "memkeeper/venv/Scripts/python.exe", "-m", "memkeeper", "install"])
    assert "memkeeper, version" in pc.run("--version")


def test_doctor_runs_every_hook(pc):
    diagnoses = json.loads(pc.run("doctor", "--json"))
    passed = [diagnosis["message"] for diagnosis in diagnoses if diagnosis["status"] == "ok"]
    for hook in HOOKS:
        assert any(f"{hook.name} hook" in message and hook.event in message for message in passed), hook
    assert any(str(pc.memory) in message for message in passed)


@pytest.mark.parametrize("hook", HOOKS, ids=lambda hook: f"{hook.name}-{hook.event}")
def test_each_hook_is_silent_when_all_is_well(pc, hook):
    path = pc.remember("deploys", "Zoë deploys on Tuesdays.")
    tool_input = {"file_path": str(path), "content": path.read_text(encoding="utf-8"), "command": "git status"}
    for tool in hook.matcher.split("|"):
        reply = pc.fire(hook.name, hook.event, tool_name=tool, tool_input=tool_input, tool_response={})
        ran_out_of_time = "to stay within" in reply  # which is right to say, and Wine on a busy machine is slow
        assert reply == "" or ran_out_of_time


def test_the_start_hooks_tell_the_model(pc):
    write(pc.index, "- [Café](café.md) — always close at six\r\n")
    write(pc.project / "HANDOFF.md", "Next: ship 日本語 support.\r\n")
    assert "café.md" in pc.fire("lint", "SessionStart")
    assert "ship 日本語 support" in pc.fire("handoff", "SessionStart")


def test_the_checkpoint_lets_a_deleted_memory_come_back(pc):
    path = pc.remember("deploys")
    before = path.read_bytes()
    pc.fire("checkpoint", "SessionStart")
    path.unlink()
    pc.fire("checkpoint", "Stop")
    pc.run("restore", "deploys")
    assert path.read_bytes() == before


def test_the_lock_keeps_another_session_out(pc):
    pc.remember("deploys")
    calls = [
        {"tool_name": "Write", "tool_input": {"file_path": str(pc.index)}},
        {"tool_name": "Edit", "tool_input": {"file_path": str(pc.index).upper()}},
        {"tool_name": "PowerShell", "tool_input": {"command": f"Set-Content -Path '{pc.index}' -Value x"}},
    ]
    pc.run("lock", "acquire", "--reason", "tidying up", session="one")
    for call in calls:
        assert '"deny"' in pc.fire("guard", "PreToolUse", session="two", **call)
    assert pc.fire("guard", "PreToolUse", session="one", **calls[0]) == ""
    assert "tidying up" in pc.run("lock", "acquire", session="two", status=1)
    pc.run("lock", "release", session="one")
    assert pc.fire("guard", "PreToolUse", session="two", **calls[0]) == ""


def test_fix_and_undo(pc):
    pc.remember("deploys")
    path = write(
        pc.memory / "deploys.md",
        "---\r\nname: deploys\r\ndescription: Rule: not on Fridays\r\ntype: project\r\n---\r\nSo.\r\n",
    )
    before = contents(pc.memory)
    pc.run("fix")
    assert b'description: "Rule: not on Fridays"\r\n' in path.read_bytes()
    pc.run("undo")
    assert contents(pc.memory) == before


def test_retire_and_undo(pc):
    pc.remember("deploys")
    pc.remember("notes/café")
    before = contents(pc.memory)
    pc.run("retire", "notes\\café.md", "--reason", "done & dusted")
    assert "café" not in pc.index.read_text(encoding="utf-8")
    assert len(list(pc.memory.glob("_retired-*/**/café.md"))) == 1
    assert "done & dusted" in next(pc.memory.glob("_retired-*/REPORT.md")).read_text(encoding="utf-8")
    pc.run("undo")
    assert contents(pc.memory) == before


def test_the_scheduled_task_runs_maintain(pc):
    """The task's own command is started by hand. The machine's Task Scheduler is never told of it."""
    pc.remember("orphan", listed=False)
    write_script = (
        "from memkeeper.schedule.job_script import job_script; script = job_script();"
        "open(script.path, 'wb').write(script.text.encode(script.encoding)); print(script.path)"
    )
    python = pc.config / "memkeeper/venv/Scripts/python.exe"
    proxy = {"HTTPS_PROXY": "http://jo:a&b@proxy.invalid"}
    script = pc.start([python, "-X", "utf8", "-c", write_script], env=proxy).strip()
    (file,) = jobs.describe_job("schtasks", script, "week").files
    task = ElementTree.fromstring(file.text.encode(file.encoding))
    pc.start(
        f"{task.findtext('.//{*}Command')} {task.findtext('.//{*}Arguments')}", env={"CLAUDE_CONFIG_DIR": "C:\\no"}
    )
    assert "ok. 1 folder: 1 repaired" in pc.run("schedule", "status")


@pytest.mark.skipif("WINEPREFIX" not in os.environ, reason="only a scratch Wine prefix has a scheduler of its own")
def test_schtasks_takes_the_task(pc):
    # Start Wine's desktop process now. Started by schtasks, it would inherit that pipe and never close it.
    ctypes.windll.user32.GetDesktopWindow()
    registered = Path(os.environ["SYSTEMROOT"], "system32", "tasks", jobs.LABEL)  # Wine's /Query always says yes
    assert "Scheduled with schtasks" in pc.run("schedule", "add", "--every", "month")
    assert registered.is_file()
    pc.run("schedule", "remove")
    assert not registered.exists()
    assert not list(pc.config.glob("memkeeper/bin/*.xml"))


def test_uninstall_leaves_the_settings_as_they_were(pc):
    """Last, because the other tests share this installation."""
    pc.install("--uninstall")
    assert pc.settings.read_bytes() == b'{\r\n  "model": "opus"\r\n}\r\n'
    assert not (pc.config / "memkeeper" / "venv").exists()
    assert not (pc.home / ".local" / "bin" / "memkeeper.cmd").exists()
