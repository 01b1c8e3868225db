"""How the guard and the handoff hook grow with their input, and whether they keep to their budgets."""

from measure import installed_hook, medians, payload, scratch_world

from support.world import write

SIZE = 1000
COMMANDS = {
    "unclosed ${a:-": lambda size: "echo " + "${a:-" * size,
    "the same, quoted": lambda size: 'rm "' + "${a:-" * size + '"',
    "closed ${a:-b}": lambda size: "echo " + "${a:-b}" * size,
    "unclosed $(": lambda size: "echo " + "$(" * size,
    "unclosed [[": lambda size: "[[ a " * size,
    "heredocs": lambda size: "cat <<A " * size + "\n" + "text\n" * size,
    "files": lambda size: "rm " + " ".join(f"file{number}" for number in range(size)),
    "commands": lambda size: "cd . && echo x > a; " * size,
}

with scratch_world() as world:
    world.commit({"src/a.py": ""})
    world.run("lock", "acquire")
    guard = installed_hook(world, "guard")

    def call(command):
        return guard, payload(world, "PreToolUse", tool_name="Bash", tool_input={"command": command})

    for label, build in COMMANDS.items():
        small, large = medians(world, {size: call(build(size)) for size in (SIZE, 10 * SIZE)}, 3).values()
        print(f"{label:<18}{small:6.3f} s, and {large:6.3f} s at 10 times the size: {large / small:.1f} x")

    write(world.project / "HANDOFF.md", "".join(f"See `src/file{number}.py` and more.\n" for number in range(220_000)))
    start = installed_hook(world, "handoff"), payload(world, "SessionStart", source="clear")
    print(f"handoff hook, on a 7 MB handoff: {medians(world, {'': start}, 1)['']:.1f} s")
