"""What a real session starts with."""

import re

from support.client import bash
from support.planted import TOKEN, plant
from support.world import write


def test_a_clean_folder_adds_nothing(world, claude):
    plant(world, clean=True)
    # The client does not load a second index, so the rules that only it lists would be given.
    write(world.index, world.index.read_text() + (world.memory / "blog-index.md").read_text())
    session = claude()
    assert session.hook_output == ""
    assert "hook additional context" not in session.seen()


def test_problems_reach_the_model_and_the_person_and_the_command_runs(world, claude):
    plant(world)

    def run_what_it_was_told(request):
        return bash(
            "cd src && " + re.search(r"To see them all: (.*?)\\n", str(request["messages"]))[1].replace("\\'", "'")
        )

    session = claude([run_what_it_was_told], args=["--allowedTools", "Bash"])
    assert "6 stale statements in 6 memories" in session.seen() and "ci-access.md:8 secret" in session.seen()
    assert "unless the person asks" in session.seen()
    assert '"systemMessage": "memkeeper: 11 memory problems' in session.hook_output
    assert "review-style.md:1 frontmatter-missing" in session.results[0][1]
    assert TOKEN not in session.seen(-1)


def test_without_git_a_cd_keeps_the_sessions_folder(world, claude):
    world.remember("deploys")
    (world.project / "sub").mkdir()
    session = claude([bash("cd sub && memkeeper lint")], args=["--allowedTools", "Bash"])
    assert f"Clean: 1 memory in {world.memory}" in session.results[0][1]


def test_damaged_files_do_not_hide_the_rest(world, claude):
    world.remember("orphan", listed=False)
    write(world.index, "# 記憶\n")
    write(world.memory / "latin.md", b"caf\xe9")
    seen = claude(env={"LANG": "C"}).seen()
    assert "latin.md:1 unreadable" in seen and "orphan.md:1 index-orphan" in seen


def test_handoff_on_startup_and_clear_but_not_resume(world, claude):
    world.commit({"src/a.py": ""})
    write(world.project / "HANDOFF.md", "## Next\nFinish the 請求書 export.\n", age_days=2)
    first = claude(prompt=["go", "/clear", "again"], cwd=world.project / "src")
    for request in (0, -1):
        assert first.seen(request).count("Finish the 請求書 export.") == 1
    assert "written 2 days ago" in first.seen()
    assert "請求書" not in claude(args=["--resume", first.id], cwd=world.project / "src").hook_output


def test_a_long_handoff_and_300_findings_both_arrive_whole(world, claude):
    write(world.index, "".join(f"[dead {n}](dead-{n}.md) " for n in range(300)))
    write(world.project / "HANDOFF.md", "## Done\n" + "- 😀 a finished step\n" * 800 + "## Next\nThe last step.\n")
    seen = claude().seen()
    assert "The last step." in seen and "The rest is in" in seen
    assert "+299 more" in seen and "To see them all" in seen
