#!/usr/bin/env python3
"""Build a private environment in .dev/, then run the checks and the quick tests. Other arguments go to pytest."""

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


def call(*command, env=None):
    print("+", *command, flush=True)
    return subprocess.call([str(part) for part in command], cwd=ROOT, env={**os.environ, **(env or {})})


def run(*command, env=None):
    status = call(*command, env=env)
    if status:
        sys.exit(status)


def install_if_changed(stamp, wanted, install):
    """The stamp is a file that says what was last installed. It lies among the packages, so it goes when they do."""
    if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
        return
    stamp.unlink(missing_ok=True)
    install()
    stamp.write_text(wanted, encoding="utf-8")


def install_python_packages():
    def install():
        if not is_environment_usable():
            run(sys.executable, "-m", "venv", "--clear", DEV / "venv")
        run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]")

    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    install_if_changed(DEV / "venv" / "installed.txt", f"{ROOT}\n{sys.version}\n{project}", install)


def is_environment_usable():
    """Its programs stop working when the checkout is moved, or when its Python is removed."""
    pip = shutil.which("pip", path=BIN)
    if not pip:
        return False
    try:
        said = subprocess.run([pip, "--version"], capture_output=True).stdout
    except OSError:
        return False
    return os.fsencode(DEV) in said


def install_node_packages():
    def install():
        run(npm, "install", "--prefix", DEV, "--no-audit", "--no-fund", "--ignore-scripts", *NODE_PACKAGES)

    npm = shutil.which("npm")
    if npm:
        install_if_changed(DEV / "node_modules" / "installed.txt", "\n".join(NODE_PACKAGES), install)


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
    (packages / "0_unmeasured.pth").write_text(UNMEASURED_PTH, encoding="utf-8")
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
    parser.add_argument("--slow", action="store_true", help="also run the slow tests, and measure coverage")
    parser.add_argument("--no-coverage", action="store_true", help="with --slow, do not measure coverage")
    parser.add_argument("--wine", action="store_true", help="run only the Windows tests, under Wine")
    options, pytest_arguments = parser.parse_known_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process that a test starts would compile all it imports
    install_python_packages()
    if options.wine:
        return call(PYTHON, ROOT / "tests" / "wine" / "job.py", *pytest_arguments)
    check_source()
    if not options.slow:
        return run_tests(pytest_arguments, {})
    install_node_packages()
    unpack_cron()
    if options.no_coverage:
        return run_tests(["--slow", *pytest_arguments], {})
    return run_tests_with_coverage(["--slow", *pytest_arguments])


if __name__ == "__main__":
    sys.exit(main())
