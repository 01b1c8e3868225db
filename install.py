#!/usr/bin/env python3
"""Install memkeeper's hooks and skills into Claude Code. Needs only the standard library."""

# Old Pythons have to get as far as saying that they are too old, so this file uses no newer syntax.
import argparse
import os
import shutil
import subprocess
import sys
import tempfile

HERE = os.path.dirname(os.path.abspath(__file__))
OLDEST = (3, 11)
NEWER = [["python3.{}".format(minor)] for minor in range(20, 10, -1)] + [
    ["python3"],
    ["python"],
    ["py", "-3"],
]
TOO_OLD = """memkeeper needs Python 3.11 or later, and this is {}.{}. No newer one is on PATH.
Get one from https://www.python.org/downloads/, or with `brew install python`, `sudo apt install python3.11`
or `uv python install`. Then run this again."""


def succeeds(command: "list[str]") -> bool:
    try:
        return subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


def run_with_newer_python() -> int:
    for python in NEWER:
        if succeeds([*python, "-c", "import sys; sys.exit(sys.version_info < {})".format(OLDEST)]):
            return subprocess.call([*python, os.path.abspath(__file__), *sys.argv[1:]])
    print(TOO_OLD.format(*sys.version_info), file=sys.stderr)
    return 2


def step(command: "list[str]", failure: str, hint: str) -> None:
    from memkeeper.errors import MemkeeperError

    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        raise MemkeeperError(failure + "\n" + done.stdout.decode(errors="replace")[-2000:].strip(), hint)


def build_environment(venv: str) -> "list[str]":
    """Install this checkout into the venv, and return the command that runs it there."""
    python = os.path.join(venv, "Scripts", "python.exe") if os.name == "nt" else os.path.join(venv, "bin", "python")
    print("Installing memkeeper and its dependencies into {} ...".format(venv), flush=True)
    # A working venv is upgraded in place, so that a failed download leaves the hooks running.
    if not succeeds([python, "-I", "-c", "import pip, memkeeper.cli.setup, filelock, psutil, pydantic, yaml"]):
        hint = "On Debian or Ubuntu: sudo apt install python3-venv"
        step([sys.executable, "-m", "venv", "--clear", venv], "Could not make a virtual environment:", hint)
    with tempfile.TemporaryDirectory() as source:  # pip would leave its build files in the checkout
        for name in ("memkeeper", "hooks"):
            shutil.copytree(os.path.join(HERE, name), os.path.join(source, name), copy_function=shutil.copyfile)
        for name in ("pyproject.toml", "README.md", "LICENSE"):
            shutil.copyfile(os.path.join(HERE, name), os.path.join(source, name))
        pip = [python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", source]
        step(pip, "pip failed:", "No settings were changed. Check that this machine can reach PyPI.")
    return [python, "-I", "-m", "memkeeper"]


def act(options: argparse.Namespace) -> int:
    # These run from the checkout, so they work when the venv is missing or broken.
    from memkeeper import state
    from memkeeper.setup import installer, settings_file

    scope = options.scope or "user"
    if options.demo:
        with tempfile.TemporaryDirectory() as scratch:
            return subprocess.call([*build_environment(scratch), "demo"])
    if options.uninstall:
        lines = installer.uninstall(options.scope, os.getcwd(), options.dry_run)
    elif options.dry_run:
        lines = installer.install(scope, os.getcwd(), dry_run=True)
    else:
        settings_file.read(installer.scope_file(scope, os.getcwd()))  # refuse before the slow part
        state.make_private_dir(state.state_path())
        return subprocess.call([*build_environment(state.state_path("venv")), "install", "--scope", scope])
    for line in lines:
        sys.stdout.buffer.write(line.encode(errors="replace") + b"\n")
    return 0


def main() -> int:
    if tuple(sys.version_info) < OLDEST:
        return run_with_newer_python()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scope", choices=["user", "project", "local"], help="which settings (default: user)")
    parser.add_argument("--dry-run", action="store_true", help="print the diff and change nothing")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--uninstall", action="store_true", help="remove the hooks, skills and schedule")
    mode.add_argument("--demo", action="store_true", help="lint a sample project and change no settings")
    sys.dont_write_bytecode = True
    from memkeeper.errors import MemkeeperError

    try:
        return act(parser.parse_args())
    except (MemkeeperError, OSError) as error:
        print("memkeeper: {}\n{}".format(error, getattr(error, "hint", "")).strip(), file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
