"""Two real sessions in one checkout, each with a handoff of its own."""

import pytest

from support.client import bash, tool


def write_handoff(world, task):
    path = world.project / "HANDOFF.md"
    edit = tool("Edit", file_path=path, old_string="## Goal\n", new_string=f"## Goal\nFinish {task}.\n")
    return [bash("memkeeper handoff new"), tool("Read", file_path=path), edit]


@pytest.mark.parametrize("second_writes", ["during the first's turn", "after it"])
def test_each_gets_its_own_after_clear(world, claude, second_writes):
    world.commit({"src/a.py": ""})
    sessions = {}

    def second_session(_):
        sessions["search"] = claude(write_handoff(world, "search"), prompt=["/handoff", "/clear", "go on"])
        return "done"

    if second_writes == "after it":
        turns = [*write_handoff(world, "refunds"), "written", second_session]
        prompts = ["/handoff", "wait", "/clear", "go on"]
    else:
        turns = [*write_handoff(world, "refunds"), second_session]
        prompts = ["/handoff", "/clear", "go on"]
    sessions["refunds"] = claude(turns, prompt=prompts)

    for own, other in [("refunds", "search"), ("search", "refunds")]:
        after_clear = sessions[own].seen(-1)
        assert sessions[own].errors == []
        assert f"Finish {own}." in after_clear and f"Finish {other}." not in after_clear
        assert "1 other handoff" in after_clear
        assert '"systemMessage": "memkeeper: loaded' in sessions[own].hook_output
