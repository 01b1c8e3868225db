import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

from support.planted import plant
from support.world import CHECKOUT, write


def test_the_baseline_scripts_arguments_status_and_keys(world):
    plant(world)
    place = (world.memory, "--repo", world.project, "--days", 30)
    report = json.loads(world.run("lint", *place, "--json", status=1, cwd=world.root))
    counts = {"broken_index_links": 1, "orphans": 1, "bad_frontmatter": 2, "broken_wiki_links": 1, "missing_paths": 4}
    index = {"indexes": ["MEMORY.md", "blog-index.md"], "memory_md_lines": 207, "load_cap": 200}
    assert report["summary"] == {"files": 130, **index, **counts, "old_files": 130}
    assert report["detail"]["broken_wiki_links"] == ["hotfix-policy.md: [[no-friday-deploy]]"]
    assert report["detail"]["old_files"][0].endswith(".md (40 days)")
    assert world.run("lint", *place, "--quiet").count("\n") == 1


def test_clean_and_absent_are_told_apart(world):
    assert world.run("lint").startswith("Clean") and world.run("lint", "--quiet") == ""
    assert "There is no memory folder at" in world.run("lint", world.root / "nowhere", status=2)
    assert "There is no memory folder at" in world.run("status", cwd=world.root, status=2)


@pytest.mark.parametrize(
    ("rest", "is_ignored"), [("", False), (",", True), (" // mine", True), (', "cleanupPeriodDays": "30"', True)]
)
def test_a_mistake_in_the_settings_that_moves_the_folder_is_named(world, rest, is_ignored):
    write(world.home / "notes/MEMORY.md", "- [Dead](dead.md)\n")
    write(world.settings, f'{{"autoMemoryDirectory": "~/notes"{rest}}}')
    printed, warned = world.spawn("lint", "--json", stderr=subprocess.PIPE).communicate()
    assert json.loads(printed)["folder"] == str(world.memory if is_ignored else world.home / "notes")
    assert (f"Claude Code ignores {world.settings}" in warned) == is_ignored


def test_select_and_ignore(world):
    plant(world, 40)
    assert set(world.rules("--select", "path,secret", "--ignore", "path-moved")) == {"secret", "path-missing"}
    assert "Did you mean index-orphan?" in world.run("lint", "--select", "index-orfan", status=2)


def test_github_annotations_escape_their_text(world):
    world.commit({"memory/MEMORY.md": "- [x](100%25.md)\n", "memory/a,b:c.md": ""})
    lines = world.run("lint", "memory", "--github", status=1).split("\n")
    assert lines[0].startswith("::error file=memory/MEMORY.md,line=1,title=index-broken-link::100%2525.md is not")
    assert lines[1].startswith("::error file=memory/a%2Cb%3Ac.md,line=1,")


def test_all_projects_uses_only_recorded_paths(world):
    world.remember("code", "See `src/gone.py`.")
    write(world.project / "src/here.py", "")
    write(world.config / "agent-memory/reviewer/MEMORY.md", "- [Dead](dead.md)\n")
    write(world.project / ".claude/agent-memory/tester/MEMORY.md", "")

    def by_folder():
        reports = json.loads(world.run("lint", "--all-projects", "--json", status=1, cwd=world.root))
        return {os.path.basename(r["folder"]): [f["rule"] for f in r["findings"]] for r in reports}

    assert by_folder() == {"reviewer": ["index-broken-link"], "memory": []}
    write(world.memory.parent / "1.jsonl", '{"type": "summary"}\n' + json.dumps({"cwd": str(world.project)}) + "\n{")
    assert by_folder() == {"reviewer": ["index-broken-link"], "memory": ["path-missing"], "tester": []}


def test_colour_only_on_a_terminal(world, terminal):
    assert "\x1b[" in terminal("lint", NO_COLOR="") and "\x1b[" not in terminal("lint")
    assert "\x1b[" not in world.spawn("lint").communicate()[0]


def test_help_is_grouped_by_task_with_the_everyday_commands_first(world):
    text = world.run("--help")
    _, _, sections = text.partition("\nEvery day:\n")
    everyday, *others = (re.findall(r"(?m)^  (\w+)  ", section) for section in sections.split("\n\n"))
    assert everyday == ["status", "lint", "review", "fix", "triggers", "search", "undo"]
    assert ["log", "diff", "restore", "adopt"] in others
    summaries = re.findall(r"(?m)^  \w+  +(.*)", sections)
    assert [summary for summary in summaries if not re.search(r"\w\.$", summary)] == [] and len(summaries) > 25
    assert max(map(len, text.split("\n"))) <= 80


def test_every_rule_is_explained(world):
    for rule in json.loads(world.run("explain", "--json")):
        assert "\n\nExample: " in rule["text"] and "\n\nRemedy: " in world.run("explain", rule["rule"])


def test_the_pre_commit_hooks_command(world):
    hook = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())[0]
    world.commit({".claude/memory/MEMORY.md": "See src/a.py\n", "src/a.py": "code"})
    command = [*shlex.split(hook["entry"])[1:], *hook["args"]]
    world.run(*command)
    world.move("src/a.py", "src/b.py", commit=False)
    assert "is now src/b.py" in world.run(*command, status=1, env={"GIT_INDEX_FILE": ".git/index"})
