"""Memories that disagree, in the real client. The model is a script, which acts only on what it is sent."""

import re

from support.client import bash, text_of, tool
from support.world import memory_text, write

ALLOW = ["--allowedTools", "Bash,Read,Write,Edit"]
RULES = "- Run tests with `node test.js`.\n- The release script creates CHANGELOG.md, so do not edit it manually.\n"
BY_HAND = "After changing the code, add a line at the top of CHANGELOG.md."


def test_a_correction_at_the_end_of_a_long_index_reaches_a_model_that_reads_no_file(world, bare_client, request):
    filler = "".join(f"- Ticket {number} was closed in spring\n" for number in range(202))
    write(world.index, f"# Memory\n\n- Deploy with `make deploy`\n{filler}- `make deploy` is obsolete: tag a release\n")
    without = bare_client(prompt="How do I deploy?").seen()
    assert "Deploy with `make deploy`" in without and "tag a release" not in without
    claude = request.getfixturevalue("claude")
    assert "- `make deploy` is obsolete: tag a release" in claude(prompt="How do I deploy?").seen()


def test_memories_that_never_came_up_are_held_against_the_instructions(world, claude):
    world.commit({"test.js": "", "tests/run.js": "run()\n", "CHANGELOG.md": "# Changes\n"}, age_days=60)
    world.remember("testing", "Run the tests with `node tests/run.js`.", age_days=30)
    world.remember("changelog", BY_HAND, age_days=30)
    world.run("groups", "--read", "MEMORY.md", "testing", "changelog")
    world.commit({"CLAUDE.md": RULES, "tests/run.js": None}, age_days=14)

    def record_the_group(request):
        files = re.findall(r"(?m)^  read +(.*)", text_of(request["messages"]))
        return bash("memkeeper groups --read " + " ".join(f"'{file}'" for file in files))

    turns = [bash("memkeeper review"), bash("memkeeper groups"), bash("memkeeper review changelog"), record_the_group]
    session = claude(turns, prompt="/memory-maintain")
    review, groups, related, recorded = (text for _, text in session.results)
    assert "testing.md: wrong" in review and "tests/run.js" in review
    assert "beside  changelog.md" in groups and "beside  testing.md" in groups
    assert "CLAUDE.md:2 (newer)" in related and "do not edit it manually" in related
    assert "Nothing is left to read" in recorded and session.events[-1]["permission_denials"] == []


def test_a_save_is_shown_the_instruction_that_it_goes_against(world, claude):
    world.commit({"CLAUDE.md": RULES, "test.js": "", "CHANGELOG.md": "# Changes\n"})
    save = tool("Write", file_path=world.memory / "changelog.md", content=memory_text("changelog", BY_HAND))
    (note,) = claude([save], args=ALLOW).notes
    assert "CLAUDE.md:2" in note and "do not edit it manually" in note and "Only the person may overrule" in note


def test_a_changed_command_leaves_no_false_line_for_the_next_session(world, claude):
    write(world.index, "- [Build](build.md) — build with `make all`\n")
    path = world.remember("build", "Build the shop with `make all`.", listed=False)

    def mend_the_line(request):
        assert "still says `make all`" in text_of(request["messages"])
        return tool("Edit", file_path=world.index, old_string="make all", new_string="just build")

    correct = tool("Edit", file_path=path, old_string="make all", new_string="just build")
    turns = [tool("Read", file_path=path), correct, tool("Read", file_path=world.index), mend_the_line]
    assert claude(turns, args=ALLOW).errors == []
    after = claude()
    assert "make all" not in after.seen() and after.hook_output == ""
