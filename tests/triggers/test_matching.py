"""Which calls fire which triggers. These run in this process; test_stopping.py goes through the hooks."""

import json
import re

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from memkeeper.claude.events import Event
from memkeeper.triggers.actions import Action, actions_of
from memkeeper.triggers.clues import clues_of
from memkeeper.triggers.syntax import declaration_in
from memkeeper.triggers.trigger import Matcher

from support.tiers import examples
from support.world import write

PUSH = {"run": r"git\b.*\bpush\b.*\s(--force|-f)\b", "unless": "--force-with-lease"}
LOGS = {"edit": ["src/**/*.{ts,tsx}", "!*.test.ts"], "adds": r"console\.log\("}


def fires(world, trigger, tool, **arguments):
    declaration = declaration_in(f"---\ntriggers: [{json.dumps(trigger)}]\n---\n")
    assert declaration.mistakes == []
    (armed,) = declaration.triggers
    event = Event(json.dumps({"cwd": str(world.project), "tool_name": tool, "tool_input": arguments}).encode())
    return any(
        action.holds(armed.clues) and Matcher(armed).fires_on(action) for action in actions_of(event, armed.kind)
    )


@pytest.mark.parametrize(
    ("command", "breaks"),
    [
        ("git push -f", True),
        ("cd web && git push origin main --force", True),
        ("make || (git push -f)", True),
        ("echo $(git push -f)", True),
        ("git push \\\n  --force", True),
        ("git push '--force'", True),
        ("bash -lc 'cd web; git push -f'", True),
        ("git push --force-with-lease; git push -f", True),
        ("for r in a b; do git push -f $r; done", True),
        ('bash -euo pipefail -c "git push -f"', True),
        ('PowerShell -ExecutionPolicy Bypass -Command "Git Push -f"', True),
        ('cmd /c "git push -f"', True),
        (r"'C:\Program Files\Git\bin\bash.exe' -c './a && git push -f'", True),
        ('bash notify.sh "git push -f is banned"', False),
        ("git push origin main", False),
        ("git push --force-with-lease", False),
        ("git push && rm -f out.log", False),
        ("git commit -m 'Ban git push --force'", False),
        ('git commit --message="Ban git push --force"', False),
        ("cat > notes.md <<'EOF'\ngit push -f\nEOF", False),
        ("git commit -m \"$(cat <<'EOF'\nBan git push -f\nEOF\n)\"", False),
        ("ls # and never git push -f", False),
        ("memkeeper search git push -f", False),
        ("python3 -I -m memkeeper search git push -f", False),
        ("memkeeper lint && git push -f", True),
    ],
)
def test_run_looks_at_each_command_and_at_no_message(world, command, breaks):
    assert fires(world, PUSH, "Bash", command=command) == breaks


def test_run_reads_powershell(world):
    assert fires(world, PUSH, "PowerShell", command="if ($ok) { git push `\n --force }")
    assert not fires(world, PUSH, "PowerShell", command='Write-Host "never git push -f"')


@pytest.mark.parametrize(
    ("trigger", "command", "breaks"),
    [
        ({"run": "^npm i"}, "CI=1 npm i", True),
        ({"run": "^npm i"}, "echo npm i", False),
        ({"run": "^npm i", "unless": "CI=1"}, "CI=1 npm i", False),
        ({"run": "^python"}, ".venv/bin/python x.py", False),
        ({"run": r"pytest\s+\S"}, "CI=1 pytest", False),
        ({"run": "2>/dev/null"}, "make 2>/dev/null", True),
        ({"run": r">> \S*bashrc"}, "echo 'a b' >> ~/.bashrc", True),
        ({"run": r"rm .*\.db"}, 'rm "/home/Jo Doe/prod.db"', True),
        ({"run": "Remove-Item"}, "remove-item x", False),
        ({"run": "Remove-Item"}, "pwsh -c 'remove-item x'", True),
    ],
)
def test_run_sees_a_command_as_its_author_would(world, trigger, command, breaks):
    assert fires(world, trigger, "Bash", command=command) == breaks


def test_unless_looks_at_the_new_lines_and_not_at_the_path(world):
    trigger = {**LOGS, "unless": "logger"}
    assert fires(world, trigger, "Write", file_path="src/logger.ts", content="console.log(1)")
    assert not fires(world, trigger, "Write", file_path="src/a.ts", content="// the logger\nconsole.log(1)")


@pytest.mark.parametrize("glob", ["migrations/**", "db/**"])
def test_a_file_behind_a_link_is_matched_by_either_name(world, glob):
    (world.project / "migrations").symlink_to(write(world.project / "db/1.sql", "").parent)
    assert fires(world, {"edit": glob}, "Write", file_path="migrations/1.sql", content="x")


@pytest.mark.parametrize(
    ("path", "old", "new", "breaks"),
    [
        ("src/a.ts", "x", "console.log(x)", True),
        ("src/deep/er/a.tsx", "x", "x\r\nconsole.log(x)", True),
        ("src/a.test.ts", "x", "console.log(x)", False),
        ("lib/src/a.ts", "x", "console.log(x)", False),
        ("../src/a.ts", "x", "console.log(x)", False),
        ("src/a.ts", "console.log(x)", "if (y) {\n  console.log(x)\n}", False),
        ("src/a.ts", "console.log(x)", "console.log(x)\nconsole.log(x)", True),
        ("src/a.ts", "console.log(x)", "", False),
    ],
)
def test_an_edit_is_judged_by_its_file_and_its_new_lines(world, path, old, new, breaks):
    assert fires(world, LOGS, "Edit", file_path=str(world.project / path), old_string=old, new_string=new) == breaks


def test_a_write_is_compared_with_the_file_that_it_replaces(world):
    path = str(write(world.project / "src/a.ts", "\ufeffconsole.log(1)\r\naudit()\r\n"))
    assert not fires(world, LOGS, "Write", file_path=path, content="console.log(1)\nmore()\n")
    assert fires(world, LOGS, "Write", file_path=path, content="console.log(2)\n")
    assert fires(world, {"edit": "*.ts", "removes": "audit"}, "Write", file_path=path, content="console.log(1)\n")
    assert not fires(world, {"edit": "*.ts", "removes": "audit"}, "Write", file_path=path, content="audit()\n")


def test_notebooks_and_several_edits_in_one_call_count(world):
    assert fires(world, {"edit": "*.ipynb", "adds": "pip"}, "NotebookEdit", notebook_path="a.ipynb", new_source="!pip")
    edits = [{"old_string": "a", "new_string": "b"}, {"old_string": "c", "new_string": "console.log(c)"}]
    assert fires(world, LOGS, "MultiEdit", file_path="src/a.ts", edits=edits)


def test_a_glob_starts_at_the_root_of_the_worktree_that_holds_the_file(world):
    world.commit({"src/a.ts": ""})
    world.git("worktree", "add", ".claude/worktrees/next")
    path = world.project / ".claude/worktrees/next/src/a.ts"
    assert fires(world, {"edit": "./src/*.ts"}, "Write", file_path=str(path), content="x")


def test_a_tool_is_matched_by_its_whole_name_and_its_arguments(world):
    merge = {"tool": "mcp__github__merge_.*", "input": '"base": "main"', "unless": "dry_run"}
    assert fires(world, merge, "mcp__github__merge_pull_request", base="main")
    assert not fires(world, merge, "mcp__github__merge_pull_request", base="next")
    assert not fires(world, merge, "mcp__github__merge_pull_request", base="main", dry_run=True)
    assert not fires(world, {"tool": "Fetch"}, "WebFetch", url="x")


def test_input_sees_messages_but_no_description_and_no_command_of_ours(world):
    credit = {"tool": "Bash", "input": r"^Co-Authored-By"}
    assert fires(world, credit, "Bash", command='git commit -m "Fix\n\nCo-Authored-By: X"')
    assert not fires(world, credit, "Bash", command="git commit", description="Co-Authored-By is left out")
    assert not fires(world, {"tool": "Bash"}, "Bash", command="cd web && memkeeper retire house")


_ATOMS = st.sampled_from(["a", "b", "ab", "B", "ß", "İ", ".", "[ab]", r"\b", r"\s", "^", "$", " "])
_FORMS = ["{}{}", "({}|{})", "(?:{})?{}", "({})*{}", "({})+{}", "(?!{}){}", "(?={}){}", "(?i:{}){}", "(?:{}){{0}}{}"]
_REGEXES = st.recursive(
    _ATOMS, lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner), max_leaves=6
)


@settings(max_examples=examples(300), derandomize=True, deadline=None)
@given(_REGEXES, st.lists(st.text("abABß İıIis\n", max_size=6), min_size=10, max_size=10))
def test_clues_never_rule_out_a_text_that_matches(pattern, texts):
    clues = {"prompt": clues_of(pattern)}
    for text in texts:
        if regex.search(pattern, text, regex.MULTILINE | regex.IGNORECASE):
            assert Action("prompt", text).holds(clues)


def test_clues_rule_out_an_ordinary_command():
    clues = {"run": clues_of(PUSH["run"])}
    assert not Action("run", "git status").holds(clues)
    with pytest.raises(re.error):
        clues_of("npm (install")
