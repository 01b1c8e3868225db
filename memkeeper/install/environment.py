"""Build the private virtual environment that the hooks run in, for install.py and for the plugin."""

import os
import shutil
import subprocess
import sys
import tempfile

from memkeeper.core import utf8
from memkeeper.core.errors import MemkeeperError

_PACKAGES = ("memkeeper", "hooks")
_METADATA = ("pyproject.toml", "README.md", "LICENSE")
_HEALTH_CHECK = "import pip, memkeeper.cli.setup, filelock, psutil, pydantic, yaml"
_PIP_INSTALL = ["-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]


def build(checkout: str, venv: str) -> str:
    """Install the checkout into the venv, and return the venv's Python."""
    python = python_in(venv)
    # A working venv is upgraded in place, so that a failed download leaves the hooks running.
    if not works(venv):
        hint = "On Debian or Ubuntu: sudo apt install python3-venv"
        step([sys.executable, "-I", "-m", "venv", "--clear", venv], "Could not make a virtual environment.", hint)
    with tempfile.TemporaryDirectory() as source:  # pip would leave its build files in the checkout
        for name in _PACKAGES:
            shutil.copytree(os.path.join(checkout, name), os.path.join(source, name), copy_function=shutil.copyfile)
        for name in _METADATA:
            shutil.copyfile(os.path.join(checkout, name), os.path.join(source, name))
        hint = "No settings were changed. Check that this machine can reach PyPI."
        step([python, *_PIP_INSTALL, source], "pip failed.", hint)
    return python


def works(venv: str) -> bool:
    return succeeds([python_in(venv), "-I", "-c", _HEALTH_CHECK])


def python_in(venv: str) -> str:
    if os.name == "nt":
        return os.path.join(venv, "Scripts", "python.exe")
    return os.path.join(venv, "bin", "python")


def succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0
    except OSError:
        return False


def step(command: list[str], failure: str, hint: str = "") -> None:
    """Run one step of a build. If it fails, the error is one line, followed by the end of its output."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        output = utf8.lossy(done.stdout)[-2000:].strip()
        raise MemkeeperError(f"{failure}\n{output}", hint)
