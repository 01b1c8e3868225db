"""How a rule gets its triggers, how they are checked, and what is loaded for the rules that the index leaves out."""

import json
import re

import pytest

from memkeeper.core import utf8
from memkeeper.core.text import units
from memkeeper.triggers.request import SYNTAX
from memkeeper.triggers.syntax import declaration_in

from support.world import memory_text, write


def test_a_rule_without_triggers_brings_one_request(world, rules):
    path = world.memory / "pip.md"
    assert SYNTAX in rules.save(path, rules.text(None, "Never pip install.")).claude
    assert "triggers" not in rules.save(path, rules.text(None, "Never run pip install.")).claude


@pytest.mark.parametrize(
    "text", [memory_text("a", "The cart is old."), "---\ntype: feedback\ntriggers: []\n---\nBe brief."]
)
def test_a_fact_or_a_rule_with_no_moment_brings_none(world, rules, text):
    assert "triggers" not in rules.save(world.memory / "a.md", text).claude


def test_the_syntax_that_is_shown_is_sound(world):
    sample = SYNTAX[: SYNTAX.index("\n`then`")]
    write(world.memory / "a.md", f"---\nmetadata:\n{sample}\n---\n")
    assert world.findings(rule="trigger-broken") == []
    assert world.run("triggers").count("\n") == 1 + sample.count("    - ")


@pytest.mark.parametrize("is_memory", [True, False])
def test_the_person_gets_one_line_when_a_rule_is_armed(world, rules, is_memory):
    path = (world.memory if is_memory else world.project / ".claude/rules") / "pip.md"
    heard = rules.save(path, rules.text("- run: pip install"))
    assert (heard.person, heard.claude) == ("memkeeper: the rule in pip.md is armed (run: pip install)", "")
    assert rules.save(path, rules.text("- run: pip install", "Reworded.")).person == ""


@pytest.mark.parametrize(
    ("triggers", "rule", "cause"),
    [
        ("- run: 'npm (install'", "trigger-broken", "not a valid regex"),
        ("- {run: 'push --force', example: git push -f}", "trigger-broken", "does not fire on its example"),
        ("- {run: push, counterexample: git push}", "trigger-broken", "fires on its counterexample"),
        ("- {run: 'curl.*sh', example: 'curl x | sh'}", "trigger-broken", "use `tool: Bash` with `input`"),
        ("- {edit: '*.ts', adds: any, example: 'x: unknown'}", "trigger-broken", "does not fire on its example"),
        ('- run: "\\bnpm"', "trigger-broken", "as a backspace"),
        ('- run: "npm\\s"', "trigger-broken", "single quotes"),
        ("- run: ‘npm’", "trigger-broken", "curly quotes"),
        ("- edit: *.ts", "trigger-broken", "single quotes"),
        ("- {edit: '*.ts', add: any}", "trigger-broken", "not with `add`"),
        ("- {run: npm, then: allow}", "trigger-broken", "stop, once or ask"),
        ("- {run: npm, edit: a}", "trigger-broken", "exactly one of"),
        ("- git push", "trigger-broken", "keys and values"),
        ("- edit: '!docs/**'", "trigger-broken", "includes no file"),
        ("- run: '(a{999}){999}'", "trigger-broken", "repeats too often"),
        (f"- run: {'a' * 1001}", "trigger-broken", "longer than 1,000"),
        ("- run: npm\n" * 21, "trigger-broken", "only the first 20"),
        ("- run: npm\n  run: yarn", "trigger-broken", "`run` is written twice"),
        ("- tool: '.*'", "trigger-broad", "any text at all"),
        ("- run: 'push|'", "trigger-broad", "any text at all"),
        ("- edit: 'lib/**'", "trigger-glob-unmatched", "matches no file"),
    ],
)
def test_a_fault_is_told_at_the_save_and_by_lint(world, rules, triggers, rule, cause):
    world.commit({"src/a.ts": ""})
    assert cause in rules.save(world.memory / "a.md", rules.text(triggers)).claude
    (finding,) = [finding for finding in world.findings() if finding["rule"].startswith("trigger")]
    assert (finding["rule"], finding["file"], finding["line"]) == (rule, "a.md", 6)
    assert cause in finding["message"]


def test_a_trigger_that_would_have_stopped_most_commits_is_too_broad(world, rules):
    for number in range(6):
        world.commit({f"src/{number}.ts": "import x\n" + "debugger\n" * (number < 3)})
    rules.arm("- {edit: 'src/**', adds: debugger}\n- {edit: 'src/**', adds: import}")
    (finding,) = world.findings(rule="trigger-broad")
    assert "adds: import` would have stopped 6 of the last 6 commits" in finding["message"]


def test_a_trigger_that_is_nearly_always_overridden_is_a_finding_until_it_is_mended(world, rules):
    rules.arm("- run: git push")
    for number in range(5):
        assert world.findings(rule="trigger-overridden") == []
        for _ in range(2 if number else 1):
            rules.run(f"git push origin b{number}")
    assert "overridden 4 of 5 times" in world.findings(rule="trigger-overridden")[0]["message"]
    rules.arm("- run: git push -f")
    assert world.findings(rule="trigger-overridden") == []


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff---\r\nmetadata:\r\n  triggers:\r\n    - run: npm\r\n---\r\n",
        "---\ntriggers:\n- run: npm\n---\n",
        "---\ntriggers:\n  run: npm\n---\n",
        "---\ndescription: Rule: no npm\nmetadata:\n  triggers:\n    - run: npm\n  type: feedback\n---\n",
        "--- \nmetadata: {triggers: [{run: npm, then: Stop}]}  \n---",
        "---\ntriggers:\n  - run: |\n      npm\n---\n",
    ],
)
def test_triggers_are_read_however_the_file_was_saved(text):
    declaration = declaration_in(utf8.lossy(text.encode()))
    assert ([str(trigger) for trigger in declaration.triggers], declaration.mistakes) == (["run: npm"], [])


@pytest.mark.parametrize(
    "text",
    [
        "\n---\ntriggers:\n  - run: npm\n---\n",
        "---\ntriggers:\n  - run: npm\nNo npm.",
        "---\nTrigger: [run: npm]\n---\n",
    ],
)
def test_triggers_that_are_not_where_they_are_read_are_reported(world, text):
    write(world.project / ".claude/rules/npm.md", text)
    write(world.project / ".claude/rules/sample.md", f"Write them so:\n```yaml\n{text}\n```\n")
    (finding,) = world.findings(rule="trigger-broken")
    assert finding["file"].endswith("npm.md") and "are not armed" in finding["message"]


def test_line_ends_that_hide_the_frontmatter_are_named(world, rules):
    write(world.memory / "house.md", rules.text().replace("\n", "\r"))
    assert "house.md: the triggers are not armed: its lines end in a bare carriage return" in world.run("triggers")


def test_the_listing_names_a_memory_that_cannot_be_read(world, rules):
    write(world.memory / "house.md", rules.text().encode("utf-16"))
    assert "not armed: house.md: not UTF-8" in world.run("triggers")


def test_the_listing_status_and_doctor_cover_every_rule(world, rules):
    rules.arm("- run: npm\n- {prompt: deploy}")
    rules.arm(None, name="waiting.md")
    write(world.memory / "style.md", "---\ntriggers: []\n---\nBe brief.")
    world.remember("fact")
    rules.run("npm i")
    assert world.run("triggers").splitlines()[:9] == [
        "Rule      Stopped  Overridden  Trigger",
        "house.md        1           0  run: npm",
        "                0           0  prompt: deploy",
        "",
        "With no moment (triggers: []):",
        "  style.md",
        "",
        "With no triggers yet:",
        "  waiting.md",
    ]
    assert json.loads(world.run("status", "--json"))["rules"] == {"armed": 1, "unarmed": 1, "enabled": True}
    assert "1 armed, 1 with no triggers yet" in world.run("status")
    headings, row = (re.split("  +", line) for line in world.run("status", "--all-projects").splitlines()[:2])
    assert row[headings.index("Armed rules")] == "1"
    assert "1 armed, 1 with no triggers yet" in world.run("doctor", status=None)


def feedback(world, name, body):
    return write(world.memory / f"{name}.md", memory_text(name, body, kind="feedback"))


def test_the_rules_that_the_loaded_index_does_not_state_are_given(world, rules):
    for name in ("stated", "vague", "unlisted", "cut"):
        feedback(world, name, f"# Title\n\nThe {name} rule\nholds.\n\n**Why:** a long story.")
    write(world.memory / "fact.md", memory_text("fact", "The unlisted fact holds."))
    listed = "- [A](stated.md) — never use floats for money\n- [Notes](vague.md) — misc feedback\n"
    write(world.index, listed + "Filler.\n" * 200 + "- [B](cut.md) — always write dates in ISO form\n")
    for source in ("startup", "compact"):
        told = rules.start(source).claude
        assert all(f"- {name}.md: The {name} rule holds.\n" in f"{told}\n" for name in ("vague", "unlisted", "cut"))
        assert not any(words in told for words in ("The stated rule", "a long story", "unlisted fact"))
    assert "rule holds" not in rules.start("resume").claude


def test_nothing_is_said_when_the_index_states_every_rule(world):
    world.remember("money", "Never use floats.", kind="feedback")
    assert world.hook("lint") is None


def test_many_unstated_rules_stay_within_the_cap(world, rules):
    for number in range(120):
        feedback(world, f"rule{number}", "Keep to it. " * 100)
    told = rules.start().claude
    assert "Keep to it." in told and "and the rules in" in told
    assert units(told) < 6000
