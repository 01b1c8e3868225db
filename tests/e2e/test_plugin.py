"""The plugin in the real client, from a clone that is its own marketplace, with packages from a local folder."""

import contextlib
import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from memkeeper import __version__

from support import client
from support.client import bash, tool
from support.world import contents, git, write

DEAD_LINK = "dead.md is not there"
ALLOW_COMMAND = ["--allowedTools", "Bash(memkeeper *)"]


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


class Plugin:
    def __init__(self, world, clone, packages):
        self.world = world
        self.clone = clone
        self.data = world.config / "plugins/data/memkeeper-memkeeper"
        self.programs = world.root / "programs"
        self.programs.mkdir()
        (self.programs / "python3").symlink_to(os.path.realpath(sys.executable))  # the one that the packages fit
        path = f"{self.programs}:{client.environment(world)['PATH']}"
        self.env = {"PATH": path, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": packages.as_uri()}

    def command(self, *arguments):
        return client.run_command(self.world, "plugin", *arguments)

    def install(self, source=None):
        assert "Successfully added" in self.command("marketplace", "add", source or self.clone)
        assert "Successfully installed" in self.command("install", "memkeeper@memkeeper")

    def session(self, turns=(), env=None, **options):
        return client.run_session(self.world, turns, env={**self.env, **(env or {})}, **options)

    def memkeeper(self, arguments):
        """What Claude's shell gets from the command."""
        return self.session([bash(f"memkeeper {arguments}")], args=ALLOW_COMMAND).results[0][1]

    def is_building(self):
        with open(self.data / "build.lock", "ab") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def build(self, env=None):
        """Start a session that has cause to build, and wait for the end of that build."""
        outcomes = [self.data / "built", self.data / "build-failure.log"]

        def stamps():
            found = set()
            for path in outcomes:
                with contextlib.suppress(FileNotFoundError):
                    found.add(path.stat().st_mtime_ns)
            return found

        before = stamps()
        session = self.session(env=env)
        wait_until(lambda: stamps() - before)
        wait_until(lambda: not self.is_building())
        return session


@pytest.fixture
def plugin(world, bare_client, clone_into, packages):
    write(world.index, "- [Dead](dead.md)\n")
    return Plugin(world, clone_into(world.root / "the $clone"), packages)


@contextlib.contextmanager
def stalled_pip(world):
    """pip waits for its constraints, which are a pipe, until the block ends."""
    gate = world.root / "constraints.txt"
    os.mkfifo(gate)
    held_open = os.open(gate, os.O_RDWR)
    try:
        yield {"PIP_CONSTRAINT": gate.as_uri(), "PIP_LOG": str(world.root / "pip.log")}
    finally:
        write(world.root / "none.txt", "").replace(gate)
        os.close(held_open)


def publish(clone):
    git(clone, "add", "-A")
    git(clone, "commit", "-m", "Release")


def test_the_client_finds_it_valid(plugin):
    for manifest in ("marketplace.json", "plugin.json"):
        report = plugin.command("validate", "--strict", plugin.clone / ".claude-plugin" / manifest)
        assert report.endswith("Validation passed\n")


def test_a_saved_rule_holds(world, plugin):
    write(world.memory / "house.md", "---\ntriggers: [run: touch, prompt: stamp]\n---\nLeave no stamp files.\n")
    plugin.install()
    plugin.build()
    session = plugin.session([bash("touch done")], prompt="Stamp it", args=["--allowedTools", "Bash"])
    assert "Leave no stamp files." in session.seen(0)
    assert "Leave no stamp files." in session.errors[0] and not (world.project / "done").exists()


def test_from_install_to_uninstall(world, plugin):
    world.commit({"src/audit.ts": "export function logAudit() {}\n"}, age_days=3)
    memory = world.remember("auditing", "Call `logAudit()` from `src/audit.ts`.", age_days=2)
    world.move("src/audit.ts", "src/trail.ts")
    write(world.project / "venv.py", "raise SystemExit('the project had a part in the build')")

    # As from a git host: the client runs a cached copy, whose path changes with the version.
    url = "https://127.0.0.1/memkeeper.git"
    git(plugin.clone, "init", "-b", "main")
    publish(plugin.clone)
    git(world.home, "config", "--global", f"url.{plugin.clone}.insteadOf", url)
    plugin.install(url)

    # Two first sessions at once. Both end while the build cannot.
    with stalled_pip(world) as env, ThreadPoolExecutor() as pool:
        turns = [bash("memkeeper lint")]
        starts = [pool.submit(plugin.session, turns, env, args=ALLOW_COMMAND) for _ in range(2)]
        for first in [start.result() for start in starts]:
            assert first.hook_output == ""
            assert "its environment is not built yet" in first.errors[0]
        wait_until(plugin.is_building)
        assert not (plugin.data / "built").exists()
    wait_until(lambda: not plugin.is_building())
    assert not (plugin.data / "build-failure.log").exists()
    assert (world.root / "pip.log").read_text().count("Successfully built memkeeper-hooks") == 1

    built = (plugin.data / "built").stat().st_mtime_ns
    later = plugin.session([tool("Read", file_path=memory)])
    assert later.seen().count(DEAD_LINK) == 1
    (note,) = later.notes
    assert "`src/audit.ts` is now src/trail.ts" in note
    assert "Bring this project's auto memory up to date" in plugin.session(prompt="/memory-maintain").seen()
    report = plugin.memkeeper("doctor")
    assert "The guard hook runs" in report and "The hooks ran in" in report
    assert "fault" not in report and "note" not in report
    assert (plugin.data / "built").stat().st_mtime_ns == built

    for path in (plugin.clone / "memkeeper/__init__.py", plugin.clone / ".claude-plugin/plugin.json"):
        write(path, path.read_text().replace(__version__, "99.0.0"))
    publish(plugin.clone)
    plugin.command("marketplace", "update", "memkeeper")
    assert "99.0.0" in plugin.command("update", "memkeeper@memkeeper")
    assert DEAD_LINK in plugin.build().seen()  # the old version serves meanwhile
    assert "version 99.0.0" in plugin.memkeeper("--version")

    world.remember("deploys")
    plugin.session()
    history = contents(world.config / "memkeeper/folders")
    assert "Successfully uninstalled" in plugin.command("uninstall", "memkeeper@memkeeper")
    assert not plugin.data.exists()
    assert DEAD_LINK not in plugin.session().seen()
    assert contents(world.config / "memkeeper/folders") == history
    assert "deploys.md" in world.run("log", "--json")


def test_installed_both_ways_each_hook_acts_once(world, plugin, built):
    write(world.project / "HANDOFF.md", "Ship the cart.\n")

    def installed(*arguments):
        subprocess.run(
            [built, *arguments], cwd=world.project, env=client.environment(world), check=True, capture_output=True
        )

    def assert_each_acts_once():
        world.run("lock", "acquire")
        session = plugin.session([tool("Write", file_path=world.memory / "new.md", content="x")])
        world.run("lock", "release")
        assert session.seen().count(DEAD_LINK) == 1
        assert session.seen().count("Ship the cart.") == 1
        assert session.hook_output.count('"deny"') == 1

    installed("install")
    launchers = contents(world.config / "memkeeper/bin")
    plugin.install()
    plugin.build()
    assert contents(world.config / "memkeeper/bin") == launchers
    assert_each_acts_once()
    assert "as well as in the plugin" in world.run("doctor")

    # The plugin does the work of a hook that the settings lack.
    settings = json.loads(world.settings.read_text())
    del settings["hooks"]["PreToolUse"]
    write(world.settings, json.dumps(settings))
    assert_each_acts_once()

    installed("uninstall")
    plugin.build()
    assert_each_acts_once()
    assert "memkeeper, version" in plugin.memkeeper("--version")

    # A team's committed hooks need no install of their own beside the plugin.
    write(world.project / ".claude/settings.json", (plugin.clone / "settings.example.json").read_text())
    assert_each_acts_once()


def test_a_failed_build_is_told_once_and_tried_again(world, plugin):
    offline = {"PIP_FIND_LINKS": (world.root / "tmp").as_uri()}
    plugin.install()
    assert plugin.build(offline).hook_output == ""
    assert "could not build its environment" in plugin.build(offline).hook_output
    assert "setuptools" in (plugin.data / "build-failure.log").read_text()
    assert "The plugin's last build failed" in world.run("doctor", status=1)
    assert plugin.build().hook_output == ""
    assert DEAD_LINK in plugin.session().seen()

    # A broken environment blocks nothing, and is built anew.
    shutil.rmtree(plugin.data / "venv/lib")
    assert plugin.build().hook_output == ""
    assert DEAD_LINK in plugin.session().seen()


def test_having_no_python_is_told_once(plugin):
    (plugin.programs / "python3").unlink()
    for program in ("sh", "cat", "cksum", "mkdir", "unshare"):
        (plugin.programs / program).symlink_to(shutil.which(program))
    plugin.install()
    without_python = {"PATH": str(plugin.programs)}
    assert "needs Python 3.11 or later" in plugin.session(env=without_python).hook_output
    assert plugin.session(env=without_python).hook_output == ""
