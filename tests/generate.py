#!/usr/bin/env python3
"""Write the files that repeat the table of hooks or the version. Run it after changing either."""

import json
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def generated():
    """Each file's path in the checkout, with its text."""
    from memkeeper import __version__
    from memkeeper.setup.hook_entries import plugin_hooks, wanted_hooks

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


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT))
    for name, text in generated().items():
        (ROOT / name).write_text(text, encoding="utf-8", newline="\n")
