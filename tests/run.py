#!/usr/bin/env python3
"""Build a private environment in .dev/, then run every check. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEV = ROOT / ".dev"
BIN = DEV / "venv" / ("Scripts" if os.name == "nt" else "bin")
NODE_PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@modelcontextprotocol/server-memory@2026.8.31"]


def run(*command):
    print("+", *command, flush=True)
    if status := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(status)


def main():
    if not shutil.which("pip", path=BIN):
        run(sys.executable, "-m", "venv", "--clear", DEV / "venv")
    run(BIN / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", ".[dev]")
    if npm := shutil.which("npm"):
        run(npm, "install", "--prefix", DEV, "--no-audit", "--no-fund", "--ignore-scripts", *NODE_PACKAGES)
    run(BIN / "ruff", "check")
    run(BIN / "ruff", "format", "--check")
    run(BIN / "mypy")
    run(BIN / "lint-imports")
    run(BIN / "pytest", "--numprocesses", "auto", "--maxprocesses", "4", *sys.argv[1:])


if __name__ == "__main__":
    main()
