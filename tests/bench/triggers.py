"""What armed rules add to an ordinary call and a prompt. Give the folder of the hookify plugin to time it too."""

import json
import os
import subprocess
import sys
from pathlib import Path

from measure import installed_hook, medians, payload, scratch_world

from support.world import write

ROUNDS = 60
# Each kind as memkeeper and hookify name it, with regexes such as Claude writes. The number makes each rule its own.
PATTERNS = [
    ("run", "bash", r"\bgit\b.*\bpush\b.*\s(--force|-f)\b.*branch{}"),
    ("run", "bash", r"\b(npm|yarn)\s+(install|add|i)\b.*package{}"),
    ("adds", "file", r"console\.(log|debug)\(.*name{}"),
    ("adds", "file", r":\s*any\b|\bas\s+Type{}"),
    ("prompt", "prompt", r"deploy|release|topic{}"),
]
CALLS = {
    "a command": {"tool_name": "Bash", "tool_input": {"command": "git status && npm test -- --run | tail -20"}},
    "an edit": {
        "tool_name": "Edit",
        "tool_input": {"file_path": "src/cart.ts", "old_string": "let total;", "new_string": "let total = sum(lines);"},
    },
    "a prompt": {"prompt": "The cart total is wrong when a coupon is used. Find out why, and fix it."},
    "a near miss": {"tool_name": "Bash", "tool_input": {"command": "git push --follow-tags origin branch0"}},
    "a breach": {"tool_name": "Bash", "tool_input": {"command": "git push -f origin branch0"}},
}


def arm(world, count):
    for number in range(count):
        key, event, pattern = PATTERNS[number % len(PATTERNS)]
        regex = pattern.format(number)
        trigger = {"edit": "src/**/*.ts", "adds": regex} if key == "adds" else {key: regex}
        header = f"name: rule{number}\nmetadata:\n  type: feedback\n  triggers: [{json.dumps(trigger)}]"
        write(world.memory / f"rule{number}.md", f"---\n{header}\n---\nKeep to rule {number}.\n")
        header = f"name: rule{number}\nenabled: true\nevent: {event}\npattern: {regex}\naction: block"
        write(world.project / f".claude/hookify.rule{number}.local.md", f"---\n{header}\n---\nKeep to rule {number}.\n")


def commands(world, hookify):
    found = {"bare": (["/bin/sh", "-c", f"'{sys.executable}' -I -c 'import json'"], "")}
    for label, fields in CALLS.items():
        is_prompt = "prompt" in fields
        sent = payload(world, "UserPromptSubmit" if is_prompt else "PreToolUse", **fields)
        found[label] = (installed_hook(world, "prompt" if is_prompt else "guard"), sent)
        if hookify:
            script = hookify / "hooks" / ("userpromptsubmit.py" if is_prompt else "pretooluse.py")
            found[f"{label}, hookify"] = (["/bin/sh", "-c", f"'{sys.executable}' '{script}'"], sent)
    return found


def check_that_only_the_breach_is_refused(world, timed):
    for label, (command, sent) in timed.items():
        said = subprocess.run(command, input=sent, text=True, cwd=world.project, capture_output=True).stdout
        assert ('"deny"' in said) == label.startswith("a breach"), (label, said)


def main(hookify):
    for count in (50, 500):
        with scratch_world() as world:
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
            os.environ["CLAUDE_PLUGIN_ROOT"] = str(hookify)
            world.commit({"src/cart.ts": "let total;\n"})
            arm(world, count)
            timed = commands(world, hookify)
            check_that_only_the_breach_is_refused(world, timed)
            times = medians(world, timed, ROUNDS)
            bare = times.pop("bare")
            print(f"{count} rules; a bare interpreter takes {bare * 1000:.1f} ms")
            for label, seconds in times.items():
                print(f"  {label:<22}{seconds / bare:5.2f} x")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None)
