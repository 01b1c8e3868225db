"""The guard against a bare interpreter, and a checkpoint with nothing changed against the guard."""

import sys

from measure import installed_hook, medians, payload, peak_megabytes, scratch_world

from support.planted import plant

with scratch_world() as world:
    plant(world)
    guard = installed_hook(world, "guard")
    write = {"tool_name": "Write", "tool_input": {"file_path": str(world.project / "src/app.ts"), "content": "x"}}
    bash = {"tool_name": "Bash", "tool_input": {"command": 'cd src && npm test -- -t "cart" > out.log 2>&1'}}
    commands = {
        "import json": ([sys.executable, "-I", "-c", "import json"], ""),
        "guard, Write": (guard, payload(world, "PreToolUse", **write)),
        "guard, Bash": (guard, payload(world, "PreToolUse", **bash)),
        "checkpoint": (installed_hook(world, "checkpoint"), payload(world, "Stop")),
    }
    medians(world, commands, 3)
    times = medians(world, commands, 300)
    for label, seconds in times.items():
        ratio, peak = seconds / times["import json"], peak_megabytes(world, *commands[label])
        print(f"{label:<14}{seconds * 1000:6.1f} ms  {ratio:.2f} x import json  {peak:.0f} MB")
    print(f"checkpoint: {times['checkpoint'] / times['guard, Write']:.2f} x guard")
