import subprocess

import pytest

from support.world import code, memory_text, write


class Session:
    """Runs the hooks that the client would run around each thing that Claude does, and returns what Claude is told."""

    def __init__(self, world, name="one", **fields):
        self.world = world
        self.fields = {"session": name, **fields}

    def other(self, name="two", **fields):
        return Session(self.world, name, **fields)

    def subagent(self, agent):
        return Session(self.world, self.fields["session"], agent_id=agent)

    def start(self, source="startup"):
        """What Claude is told, and what the person is shown."""
        reply = self.world.hook("lint", source=source, **self.fields) or {}
        return reply.get("hookSpecificOutput", {}).get("additionalContext", ""), reply.get("systemMessage", "")

    def stop(self):
        assert self.world.hook("checkpoint", "Stop", **self.fields) is None

    def read(self, path):
        return self.world.after_tool("read", "Read", file_path=path, **self.fields)

    def write(self, path, text):
        earlier = path.read_text(encoding="utf-8") if path.exists() else None
        assert self.world.guard("Write", self.fields["session"], file_path=path, content=text) is None
        write(path, text)
        return self.world.after_tool("save", "Write", response={"originalFile": earlier}, file_path=path, **self.fields)

    def save(self, name, body, **header):
        return self.write(self.world.memory / f"{name}.md", memory_text(name, body, **header))

    def edit(self, path, old, new):
        earlier = path.read_bytes().decode()
        assert old in earlier
        write(path, earlier.replace(old, new))
        response = {"originalFile": earlier.replace("\r\n", "\n")}
        return self.world.after_tool("save", "Edit", response=response, file_path=path, **self.fields)

    def begin(self, command, tool="Bash"):
        """The hook before a call, whose work the test goes on to do."""
        return self.world.hook("guard", "PreToolUse", tool_name=tool, tool_input={"command": command}, **self.fields)

    def shell(self, command):
        """A Bash call that really runs, with the memory folder in $M."""
        command = command.replace("$M", f"'{self.world.memory}'")
        assert self.begin(command) is None
        done = subprocess.run(["bash", "-c", command], cwd=self.world.project, capture_output=True)
        return self.ran(command, "PostToolUseFailure" if done.returncode else "PostToolUse")

    def ran(self, command, event="PostToolUse", tool="Bash"):
        """The test has done what the command does."""
        return self.world.after_tool("outdated", tool, event, command=command, **self.fields)


@pytest.fixture
def session(world):
    return Session(world)


@pytest.fixture
def sound(world):
    """A memory that cites a file which is there."""
    files = {"src/audit.ts": code("audit"), "src/mail.ts": code("mail"), "src/cart.ts": code("cart")}
    return world.story(files, "Every route logs through `src/audit.ts`.", name="auditing")


@pytest.fixture
def stale(world, sound):
    """The same memory, after its file was renamed."""
    world.commit({"src/audit.ts": None, "src/trail.ts": code("audit")}, age_days=10, subject="Rename the audit log")
    return sound
