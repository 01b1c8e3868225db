"""On Windows the lint hook goes through cmd, which speaks for a Python that cannot."""

import os
import subprocess
import sys

import pytest

from memkeeper.install import hook_entries
from memkeeper.install.our_hooks import handlers, hook_name

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows, or `python3 tests/run.py --wine`")


@pytest.fixture(params=["plain", "R&D (Zoë 日本) 100% ^!", "R&D(x)^"])
def venv(world, request, tmp_path):
    folder = tmp_path / request.param
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder


def start_lint(world, monkeypatch, python):
    monkeypatch.setattr(sys, "executable", str(python))
    entries = handlers({"hooks": hook_entries.wanted_hooks("user")})
    [handler] = [handler for *_, handler in entries if hook_name(handler) == "lint"]
    event = b'{"hook_event_name": "SessionStart"}'
    return subprocess.run([handler["command"], *handler["args"]], input=event, cwd=world.project, capture_output=True)


def test_the_lint_hook_says_when_it_cannot_start(world, monkeypatch, venv):
    python = venv / "Scripts" / "python.exe"
    base_packages = os.path.dirname(os.path.dirname(pytest.__file__))
    path_file = venv / "Lib" / "site-packages" / "ours.pth"
    path_file.write_text(f"import site; site.addsitedir({base_packages!a})\n")
    working = start_lint(world, monkeypatch, python)
    assert (working.returncode, working.stderr) == (0, b"")

    python.unlink()
    broken = start_lint(world, monkeypatch, python)
    assert broken.returncode == 1  # the client shows the last line of the error, and blocks nothing
    assert b"memkeeper cannot start" in broken.stderr.splitlines()[-1]
