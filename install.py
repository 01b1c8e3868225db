#!/usr/bin/env python3
"""Install memkeeper's hooks and skills into Claude Code. Needs only the standard library."""

# Old Pythons have to get as far as saying that they are too old, so this file uses no newer syntax.
import argparse
import os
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


def build_environment(venv: str) -> "list[str]":
    """Install this checkout into the venv, and return the command that runs it there."""
    from memkeeper.install import environment

    print("Installing memkeeper and its dependencies into {} ...".format(venv), flush=True)
    return [environment.build(HERE, venv), "-I", "-m", "memkeeper"]


def act(options: argparse.Namespace) -> int:
    # These run from the checkout, so they work when the venv is missing or broken.
    from memkeeper.core import state
    from memkeeper.install import installer, settings_file

    scope = options.scope or "user"
    if options.demo:
        with tempfile.TemporaryDirectory() as scratch:
            return subprocess.call([*build_environment(scratch), "demo"])
    if options.uninstall:
        lines = installer.uninstall(options.scope, os.getcwd(), options.dry_run)
    elif options.dry_run:
        lines = installer.install(scope, os.getcwd(), dry_run=True, outside_sandbox=options.outside_sandbox)
    else:
        settings_file.read(installer.scope_file(scope, os.getcwd()))  # refuse before the slow part
        state.make_private_dir(state.state_path())
        command = [*build_environment(state.state_path("venv")), "install", "--scope", scope]
        if options.outside_sandbox:
            command.append("--outside-sandbox")
        return subprocess.call(command)
    for line in lines:
        sys.stdout.buffer.write(line.encode(errors="replace") + b"\n")
    return 0


def main() -> int:
    if tuple(sys.version_info) < OLDEST:
        return run_with_newer_python()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # a pipe on Windows is not UTF-8
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scope", choices=["user", "project", "local"], help="which settings (default: user)")
    parser.add_argument("--dry-run", action="store_true", help="print the diff and change nothing")
    parser.add_argument("--outside-sandbox", action="store_true", help="let Claude run memkeeper outside its sandbox")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--uninstall", action="store_true", help="remove the hooks, skills and schedule")
    mode.add_argument("--demo", action="store_true", help="lint a sample project and change no settings")
    sys.dont_write_bytecode = True
    from memkeeper.core.errors import MemkeeperError

    try:
        return act(parser.parse_args())
    except (MemkeeperError, OSError) as error:
        print("memkeeper: {}\n{}".format(error, getattr(error, "hint", "")).strip(), file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
