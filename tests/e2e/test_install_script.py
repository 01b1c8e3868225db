"""install.py, from a fresh clone, in a home with a space in its name."""

import json
import shutil
import subprocess
import sys

import pytest

from support.client import tool
from support.world import contents, write


@pytest.fixture
def install(world, clone_into):
    clone = clone_into(world.root / "clone")

    def run(*arguments, status=0):
        # -S: no site-packages, so only the standard library is there.
        command = [sys.executable, "-S", clone / "install.py", *arguments]
        done = subprocess.run(command, cwd=world.project, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    return run


def test_install_break_and_uninstall(world, install, bare_client):
    original = '{\n\t"model": "opus"\n}\n'
    write(world.settings, original)
    world.remember("orphan", listed=False)
    write(world.index, "")
    clone, memories = contents(world.root / "clone"), contents(world.memory)
    assert "orphan.md:1 index-orphan" in install()
    assert contents(world.root / "clone") == clone

    (world.root / "clone").rename(world.root / "away")
    write(world.project / "json.py", "raise SystemExit(2)")
    assert "orphan.md:1 index-orphan" in bare_client().seen()
    assert subprocess.run([world.home / ".local/bin/memkeeper", "doctor"], cwd=world.project).returncode == 0

    world.run("lock", "acquire")
    shutil.rmtree(world.config / "memkeeper/venv/lib")
    for gone in ("venv", "bin", None):
        session = bare_client([tool("Write", file_path=world.memory / f"{gone}.md", content="x")])
        assert session.errors == [] and "run python3 install.py" in session.hook_output
        (world.memory / f"{gone}.md").unlink()
        if gone:
            (world.config / "memkeeper" / gone).rename(world.root / gone)
    (world.root / "venv").rename(world.config / "memkeeper/venv")
    world.run("lock", "release")

    (world.root / "away").rename(world.root / "clone")
    install("--uninstall")
    assert world.settings.read_text() == original and contents(world.memory) == memories
    assert not (world.config / "memkeeper/venv").exists() and not list((world.home / ".local/bin").iterdir())


def test_the_demo_and_a_dry_run_change_nothing(world, install):
    before = contents(world.config)
    assert "src/audit.ts is now src/trail.ts" in install("--demo")
    assert '+    "PreToolUse": [' in install("--dry-run")
    assert contents(world.config) == before


def test_unreadable_settings_are_refused_before_anything_is_built(world, install):
    write(world.settings, '{\n  // mine\n  "model": "opus"\n}')
    before = contents(world.config)
    assert "a comment at line 2" in install(status=2)
    assert contents(world.config) == before


@pytest.mark.parametrize("newer_on_path", [True, False])
def test_an_old_python_finds_a_newer_one_or_says_how_to_get_one(world, clone_into, newer_on_path):
    script, path = clone_into(world.root / "clone") / "install.py", world.root / "bin"
    path.mkdir()
    if newer_on_path:
        (path / "python3.12").symlink_to(sys.executable)
    as_old = f"import runpy, sys; sys.version_info = (3, 8, 0); runpy.run_path({str(script)!r}, run_name='__main__')"
    command = [sys.executable, "-c", as_old, "--dry-run"]
    done = subprocess.run(command, env={**world.environment, "PATH": str(path)}, capture_output=True, text=True)
    assert ("Dry run" if newer_on_path else "needs Python 3.11 or later, and this is 3.8") in done.stdout + done.stderr


@pytest.mark.parametrize("scope", ["project", "local"])
def test_other_scopes_work_in_the_client(world, bare_client, built, scope):
    write(world.index, "- [Dead](dead.md)\n")
    subprocess.run([built, "install", "--scope", scope], cwd=world.project, check=True, capture_output=True)
    assert not world.settings.exists()
    assert bare_client().seen().count("dead.md is not there") == 1
    subprocess.run([built, "install"], cwd=world.project, check=True, capture_output=True)
    assert bare_client().seen().count("dead.md is not there") == 1
    assert str(world.root) not in json.dumps([p.read_text() for p in (world.project / ".claude").rglob("*.*")])
