#!/usr/bin/env python3
"""Write the files that repeat the table of hooks, the version or memkeeper's output. Run it after changing those."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from run import DEV, PYTHON, ROOT

# Windows has no pty, and this is all that the command asks of one.
AS_AT_A_TERMINAL = "import sys; from memkeeper.cli import main; sys.stdout.isatty = lambda: True; main()"
PAGE_OF_SAMPLE = {"rule": "README.md", "refusal": "README.md", "finding": "README.md", "read": "docs/hooks.md"}
RULE = r"""---
name: no-force-push
description: Never force-push
metadata:
  type: feedback
  triggers:
    - run: '\bgit\b.*\bpush\b.*\s(--force|-f)\b'
---
Never force-push: add a commit instead. Others build on these branches."""


def generated():
    """Each file's path in the checkout, with its text."""
    from memkeeper import __version__
    from memkeeper.install.hook_entries import plugin_hooks, wanted_hooks

    manifest = {
        "name": "memkeeper",
        "version": __version__,  # the client fetches an update only when this changes
        "description": "Keep Claude Code's auto memory true, and lose none of it",
        "author": {"name": "The memkeeper contributors"},
        "license": "MIT",
        "skills": ["./memkeeper/skills/"],
    }
    files = {
        ".claude-plugin/plugin.json": manifest,
        "hooks/hooks.json": {"hooks": plugin_hooks()},
        "settings.example.json": {"hooks": wanted_hooks("project")},
    }
    return {name: json.dumps(content, indent=2) + "\n" for name, content in files.items()}


def samples():
    """What memkeeper says of the demo, by the name that the docs give each sample."""
    from memkeeper.core.command_line import PROGRAM
    from memkeeper.install.demo import build_demo

    from support.world import World, write

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        world = World(Path(scratch))
        memory, _ = build_demo(world.project.parent)
        world.memory.rmdir()
        memory.rename(world.memory)
        # A note calls the command by its bare name only when that is on PATH.
        programs = write(world.root / "bin" / PROGRAM, "").parent
        world.environment |= {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "TZ": "UTC", "NO_COLOR": "1"}
        note = world.after_tool("read", "Read", file_path=world.memory / "retries.md")
        return {"finding": finding_at_a_terminal(world), "read": note, **rule_samples(world)}


def rule_samples(world):
    path = world.memory / "no-force-push.md"
    path.write_text(RULE + "\n", encoding="utf-8")
    refusal = world.guard("Bash", command="git push -f origin main")["hookSpecificOutput"]["permissionDecisionReason"]
    return {"rule": RULE, "refusal": refusal.replace(str(path), f"~/.claude/projects/-src-shop/memory/{path.name}")}


def finding_at_a_terminal(world):
    command = [sys.executable, "-c", AS_AT_A_TERMINAL, "lint", "--select", "path-moved"]
    done = subprocess.run(command, cwd=world.project, env=world.environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (1, ""), done
    finding, _tally = done.stdout.split("\n\n")
    return finding


def pages_with_samples():
    """The path of each page that shows samples, with its text brought up to date."""
    pages = {path: (ROOT / path).read_text(encoding="utf-8") for path in PAGE_OF_SAMPLE.values()}
    for name, text in samples().items():
        path = PAGE_OF_SAMPLE[name]
        page = pages[path]
        block = re.search(rf"(?ms)^<!-- sample: {name} -->\n```text\n(.*?)^```$", page)
        assert block, f"{path} has no place for the sample `{name}`."
        assert text, f"memkeeper said nothing for the sample `{name}`."
        pages[path] = f"{page[: block.start(1)]}{text}\n{page[block.end(1) :]}"
    return pages


def main():
    if not PYTHON.exists():
        return "This needs the environment in .dev/: run python3 tests/run.py first."
    if not Path(sys.prefix).resolve().is_relative_to(DEV.resolve()):
        return subprocess.call([PYTHON, __file__])
    for name, text in {**generated(), **pages_with_samples()}.items():
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
