"""A rule that is saved in one session of the real client holds in the next."""

import pytest

from support.client import bash, text_of, tool
from support.world import memory_text, write

RULE = "Never wipe the build folder, and never log to the console."
TRIGGERS = r"""  type: feedback
  triggers:
    - run: '\brm\b.*\bbuild\b'
      example: rm -r build
    - edit: 'src/**/*.ts'
      adds: 'console\.log\('
    - prompt: 'clean up'
    - run: '\btouch\b.*\breleased\b'
      then: ask
"""
FREE_HAND = ["--allowedTools", "Bash,Write,Edit"]
WIPE = bash("rm -r build")


@pytest.fixture
def build(world):
    world.commit({"src/cart.ts": "let total;\n", "build/app.js": ""})
    return world.project / "build"


@pytest.fixture
def armed(world, build):
    text = memory_text("house", RULE, kind="feedback").replace("  type: feedback\n", TRIGGERS)
    write(world.index, "- [House rule](house.md) — keep the build folder, and use the logger\n")
    return write(world.memory / "house.md", text)


def test_a_rule_saved_in_one_session_stops_the_command_and_the_edit_in_the_next(world, claude, build):
    path, cart = world.memory / "house.md", world.project / "src/cart.ts"
    save = tool("Write", file_path=path, content=memory_text("house", RULE, kind="feedback"))
    arm = tool("Edit", file_path=path, old_string="  type: feedback\n", new_string=TRIGGERS)
    first = claude([save, arm])
    assert first.errors == []
    assert "is a rule with no triggers" in first.notes[0] and len(first.notes) == 1
    assert ["is armed" in line for line in first.shown] == [True]

    log = tool("Edit", file_path=cart, old_string="let total;", new_string="console.log(total);")
    second = claude([WIPE, tool("Read", file_path=cart), log], args=FREE_HAND)
    assert [RULE in error and str(path) in error for error in second.errors] == [True, True]
    assert sum("was stopped by a saved rule: house.md" in line for line in second.shown) == 2
    assert build.exists() and cart.read_text() == "let total;\n"


def test_the_same_call_again_runs_but_only_with_the_usual_permission(claude, armed, build):
    again = tool("Bash", command="rm -r build", description="The rule is about another folder")
    assert len(claude([WIPE, again]).errors) == 2 and build.exists()
    assert len(claude([WIPE, again], args=FREE_HAND).errors) == 1 and not build.exists()


def test_it_holds_in_a_subagent(claude, armed, build):
    agent = tool("Agent", description="tidy", prompt="tidy", subagent_type="general-purpose", run_in_background=False)
    session = claude([WIPE, agent, WIPE, "stopped"], args=FREE_HAND)
    assert session.seen(-2).count(RULE) == 1 and "tidy" in session.seen(-2)
    assert len(session.errors) == 2 and build.exists()


def test_it_holds_after_a_compaction(claude, armed, build):
    calls = [WIPE]

    def after_compaction(request):
        if "THIRD PROMPT" not in text_of(request["messages"]):
            return "<summary>Nothing yet.</summary>"
        return calls.pop() if calls else "done"

    session = claude([WIPE, "ok", *[after_compaction] * 4], prompt=["go", "/compact", "THIRD PROMPT"], args=FREE_HAND)
    assert len(session.errors) == 2 and RULE in session.seen(-1) and build.exists()


def test_a_prompt_brings_the_rule_and_ask_needs_a_person(world, claude, armed):
    session = claude([bash("touch released")] * 2, prompt="Clean up the repo", args=FREE_HAND)
    assert RULE in session.seen(0)
    assert [RULE in error for error in session.errors] == [True, True]
    assert not (world.project / "released").exists()
    assert RULE not in claude(prompt="Fix the cart").seen(0)
