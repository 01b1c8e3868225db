import json
import textwrap

import pytest

from support.world import write

RULE = "Never force-push: add a commit instead."
PUSH = r"""
- run: 'git\b.*\bpush\b.*\s(--force|-f)\b'
  unless: '--force-with-lease'
"""


class Heard:
    """What one hook decided, and what it said to Claude and to the person."""

    def __init__(self, reply):
        own = (reply or {}).get("hookSpecificOutput", {})
        self.decision = own.get("permissionDecision")
        self.claude = own.get("permissionDecisionReason", "") + own.get("additionalContext", "")
        self.person = (reply or {}).get("systemMessage", "")


class Rules:
    """Saves rules, and puts calls and prompts to the hooks."""

    def __init__(self, world):
        self.world = world

    def text(self, triggers=PUSH, body=RULE):
        declared = (
            ""
            if triggers is None
            else "  triggers:\n" + textwrap.indent(textwrap.dedent(triggers).strip(), "    ") + "\n"
        )
        return f"---\nname: rule\ndescription: A house rule\nmetadata:\n  type: feedback\n{declared}---\n\n{body}\n"

    def arm(self, triggers=PUSH, body=RULE, name="house.md", folder=None):
        return write((folder or self.world.memory) / name, self.text(triggers, body))

    def hook(self, name, event, **fields):
        heard = Heard(self.world.hook(name, event, **fields))
        log = self.world.config / "memkeeper" / "last-hook-error.log"
        assert not log.exists(), log.read_text()
        return heard

    def call(self, tool, arguments, **fields):
        return self.hook("guard", "PreToolUse", tool_name=tool, tool_input=arguments, **fields)

    def run(self, command, **fields):
        return self.call("Bash", {"command": command}, **fields)

    def edit(self, path, old, new):
        return self.call("Edit", {"file_path": str(self.world.project / path), "old_string": old, "new_string": new})

    def prompt(self, text, **fields):
        return self.hook("prompt", "UserPromptSubmit", prompt=text, **fields)

    def start(self, source="startup", **fields):
        return self.hook("lint", "SessionStart", source=source, **fields)

    def save(self, path, text):
        response = {"originalFile": path.read_text() if path.exists() else None}
        write(path, text)
        arguments = {"file_path": str(path)}
        return self.hook("save", "PostToolUse", tool_name="Write", tool_input=arguments, tool_response=response)

    def listed(self):
        return {rule["file"]: rule for rule in json.loads(self.world.run("triggers", "--json"))["rules"]}


@pytest.fixture
def rules(world):
    return Rules(world)
