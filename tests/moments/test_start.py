"""What Claude and the person are told when a session starts."""

import json

from support.world import code, git, short_of_time, write

COUNTED = "1 stale statement in 1 memory"


def test_loaded_text_is_corrected_at_every_start_and_the_person_is_told_once(world, session, stale):
    write(world.index, world.index.read_text() + "\nLog with `src/audit.ts`.\n", age_days=40)
    write(world.project / "CLAUDE.md", "Tests mock `src/audit.ts`.\n", age_days=40)
    starts = [session.start(), session.start("compact"), session.other().start("clear"), session.other("3").start()]
    for told, _ in starts:
        assert "MEMORY.md:3 path-moved: src/audit.ts is now src/trail.ts" in told and "CLAUDE.md:1 path-moved" in told
        assert COUNTED in told and "auditing.md" not in told
    first, *later = (shown for _, shown in starts)
    assert first.startswith("memkeeper: 3 memory problems.") and "\n" not in first
    assert later == ["", "", ""]


def test_a_stale_memory_is_only_counted(session, stale):
    told, _ = session.start()
    assert COUNTED in told and "audit" not in told and "\n" not in told


def test_an_imported_memory_is_loaded_text(world, session, stale):
    world.memory.rename(world.project / "notes")
    write(world.settings, json.dumps({"autoMemoryDirectory": str(world.project / "notes")}))
    write(world.project / "CLAUDE.md", "@notes/auditing.md\n")
    assert "auditing.md:8 path-moved" in session.start()[0]


def test_a_line_past_the_cut_is_not_loaded_text(world, session, stale):
    write(world.index, world.index.read_text() + "- a line\n" * 200 + "- Log with `src/audit.ts`.\n", age_days=40)
    told, _ = session.start()
    assert "path-moved" not in told and "2 stale statements in 2 memories" in told


def test_corrections_are_not_crowded_out_by_faults_of_the_folder(world, session, stale):
    world.commit({"src/mail.ts": None, "src/cart.ts": None}, age_days=5)
    lines = "".join(f"- Use `src/{name}.ts`.\n" for name in ("audit", "mail", "cart"))
    write(world.index, world.index.read_text() + lines, age_days=40)
    for number in range(30):
        write(world.memory / f"loose-{number}.md", f"Loose note {number}.\n")
    told, _ = session.start()
    assert all(f"src/{name}.ts is" in told for name in ("audit", "mail", "cart"))
    assert "index-orphan" in told and len(told) <= 1500


def test_a_resume_or_a_fork_hears_only_what_is_new(world, session):
    write(world.index, "")
    world.remember("first", "Money is integer cents.", listed=False)
    assert all(session.start())
    assert session.start("resume") == session.other().start("fork") == ("", "")
    world.remember("second", "Times are in UTC.", listed=False)
    told, shown = session.start("resume")
    assert "second.md" in told and "first.md" not in told
    assert "1 new memory problem (2 in all). second.md" in shown


def test_a_problem_is_not_news_when_its_line_moves_but_is_when_it_returns(world, session):
    write(world.index, "- [Dead](dead.md)\n")
    assert session.start()[1]
    write(world.index, "# Memory\n\n- [Dead](dead.md)\n")
    assert session.start()[1] == ""
    write(world.index, "# Memory\n")
    assert session.start() == ("", "")
    write(world.index, "- [Dead](dead.md)\n")
    assert session.start()[1]


def test_going_between_worktrees_repeats_nothing(world, session, stale):
    tree = world.root / "tree"
    world.git("worktree", "add", "-b", "old", tree, "HEAD~")
    assert session.start()[1]
    assert session.other(cwd=str(tree)).start()[1] == ""
    assert session.start()[1] == ""
    git(tree, "merge", "main")
    assert session.other(cwd=str(tree)).start()[1] == ""


def test_a_scheduled_session_does_not_use_up_the_persons_line(session, stale):
    session.other(env={"MEMKEEPER_UNATTENDED": "1"}).start()
    assert session.start()[1]


def test_the_command_is_fix_when_most_is_safe_to_fix_and_it_does_mend_them(world, session, stale):
    assert session.start()[1].endswith("memkeeper fix")
    world.run("fix")
    assert session.start() == ("", "")


def test_the_command_is_lint_when_most_needs_a_reader(world, session, sound):
    world.commit({"src/audit.ts": None, "src/new.ts": code("new")}, age_days=10)
    assert session.start()[1].endswith("memkeeper lint")


def test_the_command_for_an_index_that_is_only_too_long(world, session):
    write(world.index, "- a line\n" * 201)
    assert session.start()[1].endswith("memkeeper index --fit")


def test_only_the_person_hears_of_a_shallow_clone_and_only_once(world, session, stale):
    whole = world.project.rename(world.root / "whole")
    git(world.root, "clone", "--depth=1", whole.as_uri(), world.project)
    told, shown = session.start()
    assert "shallow" not in told and "git fetch --unshallow" in shown
    assert "shallow" not in session.read(stale)
    assert session.other().start()[1] == ""


def test_the_model_hears_why_nothing_was_checked_and_the_person_what_to_do(world, session, stale):
    told, shown = session.other(env={"PATH": str(world.home)}).start()
    assert told == "memkeeper: Not all was checked: git is not on PATH." and shown.endswith("Install git.")


def test_a_mistake_in_the_config_is_shown_once_and_stops_nothing(world, session, stale):
    write(world.memory / ".memkeeper.yaml", "hooks:\n  raed: false\n")
    told, shown = session.start()
    assert COUNTED in told and "hooks.raed: no such key" in shown
    assert session.start()[1] == ""
    assert "src/trail.ts" in session.read(stale)


def test_the_rest_of_a_check_that_ran_out_of_time_is_no_news(world, session, stale):
    assert session.start()[1]
    world.remember("mailing", "Mail goes through `src/mail.ts`.", age_days=40)
    world.remember("carts", "Carts are summed in `src/cart.ts`.", age_days=40)
    world.commit({"src/mail.ts": None}, age_days=5)
    write(world.root / "bin/git", "#!/bin/sh\nexec /bin/sleep 600\n").chmod(0o755)
    assert (
        "Run `memkeeper lint`"
        in session.other(env={"PATH": str(world.root / "bin"), **short_of_time("git")}).start()[1]
    )
    assert session.start()[1] == session.start()[1] == ""
    world.commit({"src/cart.ts": None}, age_days=2)
    assert "1 new memory problem (3 in all). carts.md" in session.start()[1]


def test_the_first_stale_claim_is_news_even_after_time_ran_out(world, session, stale):
    write(world.root / "bin/git", "#!/bin/sh\nexec /bin/sleep 600\n").chmod(0o755)
    assert "ran out" in session.other(env={"PATH": str(world.root / "bin"), **short_of_time("git")}).start()[1]
    assert "1 memory problem" in session.start()[1]
