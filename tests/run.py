#!/usr/bin/env python3
"""Build a private environment in .dev/, then run every check. Other arguments go to pytest."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEV = ROOT / ".dev"
BIN = DEV / "venv" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / "python"
NODE_PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@modelcontextprotocol/server-memory@2026.8.31"]
COVERAGE_SETTINGS = ROOT / "tests" / "coverage.ini"
# Some tests list a hook's imports with -X importtime, and coverage's own would hide them.
# Python runs .pth files in the order of their names, so this one comes before coverage's.
UNMEASURED_PTH = 'import os, sys; "importtime" in sys._xoptions and os.environ.pop("COVERAGE_PROCESS_START", None)\n'
# A hook does its work in a bare thread, and coverage follows only those of the threading module.
THREADS_PTH = (
    'import os; "COVERAGE_PROCESS_START" in os.environ and setattr(__import__("_thread"), "start_new_thread", '
    'lambda work, args, Thread=__import__("threading").Thread: Thread(target=work, args=args, daemon=True).start())\n'
)


def call(*command, env=None):
    print("+", *command, flush=True)
    return subprocess.call([str(part) for part in command], cwd=ROOT, env={**os.environ, **(env or {})})


def run(*command, env=None):
    status = call(*command, env=env)
    if status:
        sys.exit(status)


def install_python_packages():
    if not shutil.which("pip", path=BIN):
        run(sys.executable, "-m", "venv", "--clear", DEV / "venv")
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]")


def install_node_packages():
    npm = shutil.which("npm")
    if npm:
        run(npm, "install", "--prefix", DEV, "--no-audit", "--no-fund", "--ignore-scripts", *NODE_PACKAGES)


def unpack_cron():
    """Not installed, because that would start the daemon on this machine. Without it, one test is skipped."""
    if (DEV / "cron").exists() or not shutil.which("apt-get"):
        return
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.call(["apt-get", "download", "--quiet=2", "cron"], cwd=scratch)
        for package in Path(scratch).glob("*.deb"):
            run("dpkg-deb", "--extract", package, DEV / "cron")


def check_source():
    run(BIN / "ruff", "check")
    run(BIN / "ruff", "format", "--check")
    run(BIN / "mypy", "--platform", "linux")  # the code tells systems apart by os.name, which mypy does not follow
    run(BIN / "lint-imports")


def run_tests(arguments, env):
    if os.name == "nt":
        env = {**env, "PYTHONUTF8": "1"}  # the tests read their files as UTF-8
    return call(BIN / "pytest", "--numprocesses", "auto", "--maxprocesses", "4", *arguments, env=env)


def run_tests_with_coverage(arguments):
    (packages,) = (DEV / "venv").glob("Lib/site-packages" if os.name == "nt" else "lib/*/site-packages")
    (packages / "0_unmeasured.pth").write_text(UNMEASURED_PTH + THREADS_PTH, encoding="utf-8")
    shutil.rmtree(DEV / "coverage", ignore_errors=True)
    settings = {"COVERAGE_CHECKOUT": str(ROOT), "COVERAGE_RCFILE": str(COVERAGE_SETTINGS)}
    status = run_tests(arguments, {**settings, "COVERAGE_PROCESS_START": str(COVERAGE_SETTINGS)})
    call(BIN / "coverage", "combine", "--quiet", env=settings)
    # Named one by one, so that a module which no test imports counts too.
    modules = [*ROOT.glob("memkeeper/**/*.py"), *ROOT.glob("hooks/*.py")]
    names = [module.relative_to(ROOT) for module in modules]
    subprocess.call([BIN / "coverage", "report", *names], cwd=ROOT, env={**os.environ, **settings})
    return status


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--no-coverage", action="store_true", help="do not measure coverage, which is faster")
    parser.add_argument("--wine", action="store_true", help="run only the Windows tests, under Wine")
    options, pytest_arguments = parser.parse_known_args()
    install_python_packages()
    if options.wine:
        return call(PYTHON, ROOT / "tests" / "wine" / "job.py", *pytest_arguments)
    install_node_packages()
    unpack_cron()
    check_source()
    if options.no_coverage:
        return run_tests(pytest_arguments, {})
    return run_tests_with_coverage(pytest_arguments)


if __name__ == "__main__":
    sys.exit(main())
