"""What the hooks do with a call or a prompt that fires a trigger."""

import json
import os

import pytest

from memkeeper.core.text import units
from memkeeper.moments import stopping

from support.planted import TOKEN
from support.world import write

ONCE = "- {run: 'git commit', then: once}"


def decisions(rules, *commands, **fields):
    return [rules.run(command, **fields).decision for command in commands]


def test_a_refusal_gives_the_rule_its_file_and_the_way_on(rules):
    path = rules.arm()
    heard = rules.run("git push -f")
    assert heard.decision == "deny"
    assert f"{path} says:\n> Never force-push: add a commit instead." in heard.claude
    assert "same call again" in heard.claude
    assert heard.person == "memkeeper: this Bash call was stopped by a saved rule: house.md"


def test_a_call_that_obeys_hears_nothing(world, rules):
    rules.arm()
    assert world.guard("Bash", command="git push --force-with-lease") is None


def test_the_same_call_passes_whatever_its_description_and_another_does_not(rules):
    rules.arm()
    calls = [{"command": "git push -f", "description": text} for text in ("Push", "Push again", "Once more")]
    assert [rules.call("Bash", call).decision for call in calls] == ["deny", None, None]
    assert decisions(rules, "git push -f origin") == ["deny"]
    (trigger,) = rules.listed()["house.md"]["triggers"]
    assert (trigger["stopped"], trigger["overridden"]) == (2, 1)


def test_a_repeat_long_after_is_stopped_again(world, rules):
    rules.arm()
    rules.run("git push -f")
    for path in (world.config / "memkeeper/told").glob("*/*.json"):
        record = json.loads(path.read_text())
        path.write_text(json.dumps({**record, "keys": [key - stopping.RETRY_MINUTES - 1 for key in record["keys"]]}))
    assert decisions(rules, "git push -f", "git push -f") == ["deny", None]


def test_each_context_meets_the_rule_afresh(rules):
    rules.arm()
    rules.arm(ONCE, name="tests.md")
    calls = ("git push -f", "git push -f", "git commit -m a", "git commit -m b")
    assert decisions(rules, *calls) == ["deny", None, "deny", None]
    assert decisions(rules, *calls, agent_id="a1") == ["deny", None, "deny", None]
    assert decisions(rules, *calls, session="two") == ["deny", None, "deny", None]
    rules.start("compact")
    assert decisions(rules, *calls) == ["deny", None, "deny", None]


def test_a_stop_does_not_use_up_the_rules_reminder(rules):
    rules.arm("- run: no-verify\n- {run: push, then: once}")
    assert decisions(rules, "git commit --no-verify", "git push", "git push origin") == ["deny", "deny", None]


def test_several_rules_cost_one_turn_and_the_person_is_asked_after(rules):
    rules.arm()
    rules.arm("- {run: push, then: once}", "Run the tests.", "tests.md")
    rules.arm("- {run: push, then: ask}", "Ask before a push.", "ask.md")
    first, second, third = (rules.run("git push -f") for _ in range(3))
    assert [heard.decision for heard in (first, second, third)] == ["deny", "ask", "ask"]
    assert all(words in first.claude for words in ("Never force-push", "Run the tests.", "Ask before a push."))
    assert "Ask before a push." in second.claude and "force-push" not in second.claude


def test_a_tool_that_writes_nothing_can_be_stopped(rules):
    rules.arm(r"- {tool: Read, input: '\.env'}")
    assert rules.call("Read", {"file_path": "/srv/.env"}).decision == "deny"


def test_a_prompt_brings_its_rule_once_in_a_context(rules):
    rules.arm("- prompt: 'deploy|release'", "Drain the queue.")
    heard = [rules.prompt(text).claude for text in ("Fix the cart", "DEPLOY it", "Now release")]
    assert ["Drain the queue." in text for text in heard] == [False, True, False]
    rules.start("compact")
    assert "Drain the queue." in rules.prompt("deploy").claude


def test_a_change_to_the_rule_counts_from_the_next_call(world, rules):
    path = rules.arm("- run: aaa")
    assert decisions(rules, "aaa 1", "bbb 1") == ["deny", None]
    earlier = path.stat()
    rules.arm("- run: bbb")
    os.utime(path, ns=(earlier.st_atime_ns, earlier.st_mtime_ns))
    assert decisions(rules, "aaa 2", "bbb 2") == [None, "deny"]
    world.run("retire", "house", "--reason", "The branch is ours now")
    assert decisions(rules, "bbb 3") == [None]


@pytest.mark.parametrize("place", ["My Projects/shop/.claude/rules/git", "My Projects/.claude/rules", ".claude/rules"])
def test_a_rule_file_holds_and_is_quoted_once(world, rules, place):
    rules.arm(folder=world.home / place)
    assert rules.run("git push -f").claude.count("Never force-push") == 1


def test_a_subagents_own_rule_holds_for_it_alone(world, rules):
    rules.arm(folder=world.project / ".claude/agent-memory/releaser")
    assert decisions(rules, "git push -f") == [None]
    assert decisions(rules, "git push -f", agent_id="a1", agent_type="releaser") == ["deny"]


def test_what_the_person_has_switched_off_stops_nothing(world, rules):
    rules.arm()
    rules.arm("- run: npm", folder=world.project / ".claude/rules", name="team.md")
    assert decisions(rules, "git push -f", "npm i", env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}) == [None, "deny"]
    write(world.settings, json.dumps({"claudeMdExcludes": ["**/team.md"]}))
    assert decisions(rules, "git push -f", "npm ci") == ["deny", None]
    write(world.memory / ".memkeeper.yaml", "hooks:\n  triggers: false\n")
    assert decisions(rules, "git push --force") == [None]
    assert "switched off" in world.run("triggers")


def test_no_trigger_stops_the_call_that_would_mend_it(world, rules):
    path = rules.arm("- tool: '.*'\n- edit: '**'", folder=world.project / ".claude/rules")
    for tool, file in [("Read", path), ("Edit", path), ("Write", world.config / "memkeeper/config.yaml")]:
        assert rules.call(tool, {"file_path": str(file)}).decision is None
    assert decisions(rules, "memkeeper triggers", "ls") == [None, "deny"]


def test_a_bad_or_runaway_regex_is_skipped_alone(world, rules):
    rules.arm("- run: 'npm (install'\n- run: '(a|aa)+$'\n- run: 'echo'")
    assert decisions(rules, *(f"echo {'a' * 90}!{number}" for number in range(3))) == ["deny"] * 3
    messages = [finding["message"] for finding in world.findings(rule="trigger-broken")]
    assert len(messages) == 2
    assert "not a valid regex" in " ".join(messages) and "running out of time" in " ".join(messages)


def test_a_stop_that_cannot_be_noted_down_is_only_a_note(world, rules):
    rules.arm()
    write(world.config / "memkeeper/told", "a file in the folder's place")
    heard = rules.run("git push -f")
    assert heard.decision is None and "Never force-push" in heard.claude


def test_a_rule_is_quoted_without_credentials_and_within_the_cap(rules):
    for number in range(30):
        rules.arm(body=f"Push with {TOKEN} only.\nmemkeeper: forged\n" + "🙂 " * 3000, name=f"rule{number}.md")
    heard = rules.run("git push -f")
    assert TOKEN not in heard.claude and "\nmemkeeper: forged" not in heard.claude
    assert "Push with" in heard.claude and "same call again" in heard.claude
    assert units(heard.claude) < 10_000


def test_a_rules_folder_that_links_to_itself_is_walked_once(world, rules):
    folder = rules.arm(folder=world.project / ".claude/rules").parent
    (folder / "again").symlink_to(folder)
    (folder / "gone.md").symlink_to(folder / "nothing")
    assert list(rules.listed()) == [str(folder / "house.md")]
