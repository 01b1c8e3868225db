"""What `lint` prints at a terminal and into a pipe, and for which files."""

import pytest

from support.world import code, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}


@pytest.fixture
def since(world):
    """Faults in three files. Gives the words that cite the commit behind them."""
    world.commit({**AUDIT, "CLAUDE.md": "Start at `src/audit.ts`.\n"}, age_days=70)
    world.remember("audit", "See [[later]].\n\n監査は `src/audit.ts` です。\n\nImport `src/audit.ts`.", age_days=40)
    world.remember("billing", "Amounts are whole cents.", listed=False)
    world.commit(RENAMED, subject="Move on")
    commit, day = world.git("log", "-1", "--format=%H %as").split()
    return f'since {commit[:7]} ({day}, "Move on")'


def test_a_terminal_gets_each_file_once_with_the_line_and_the_evidence(world, since, terminal):
    *files, tally = terminal("lint", status=1).rpartition("\r")[2].split("\n\n")
    by_name = {name: rest.split("\n") for name, rest in (block.split("\n", 1) for block in files)}
    assert sorted(by_name) == ["CLAUDE.md", "audit.md", "billing.md"] and len(files) == 3
    assert by_name["audit.md"] == [
        "    8  link-dangling (note)  [[later]] leads nowhere",
        "       | See [[later]].",
        "       |       ^^^^^",
        "       = write it or unlink it",
        f"   10  path-moved  src/audit.ts is now src/trail.ts {since}",
        "       | 監査は `src/audit.ts` です。",
        "       |         ^^^^^^^^^^^^",
        "       = again on line 12",
        "       = run `memkeeper fix`",
    ]
    assert tally.startswith("3 problems and 1 note: 2 memories in ")


def test_a_pipe_gets_one_line_for_each_finding(world, since):
    *lines, _ = world.spawn("lint").communicate()[0].splitlines()
    assert lines == [f"{f['file']}:{f['line']} {f['rule']} {f['message']}" for f in world.findings()]
    assert f"audit.md:10 path-moved src/audit.ts is now src/trail.ts {since}; run `memkeeper fix`" in lines


def test_a_long_line_is_cut_around_its_subject(world, terminal):
    world.remember("m", f"{'Before. ' * 50}[[later]]{' After.' * 50}")
    excerpt, marks = (line for line in terminal("lint").split("\n") if line.startswith("       | "))
    assert excerpt[marks.index("^") : len(marks)] == "later"
    assert excerpt.count("…") == 2 and len(excerpt) < 120


@pytest.mark.parametrize(
    ("names", "rules"),
    [
        (["billing.md"], ["index-orphan"]),
        (["billing"], ["index-orphan"]),
        (["./billing.md"], ["index-orphan"]),
        (["{memory}/billing.md"], ["index-orphan"]),
        (["a*"], ["path-moved", "link-dangling"]),
        (["CLAUDE.md"], ["path-moved"]),
        (["{project}/CLAUDE.md", "billing"], ["index-orphan", "path-moved"]),
        (["MEMORY.md"], []),
    ],
)
def test_only_the_files_that_are_named(world, since, names, rules):
    flags = [f"--file={name.format(memory=world.memory, project=world.project)}" for name in names]
    assert world.rules(*flags) == rules
    world.run("lint", *flags, status=1 if rules else 0)


@pytest.mark.parametrize("name", ["biling", "z*"])
def test_a_name_that_no_file_has_is_not_clean(world, since, name):
    assert f"There is no memory {name} in" in world.run("lint", "--file", name, status=2)


def test_across_projects_a_name_need_not_be_in_each(world, since):
    write(world.config / "agent-memory/reviewer/MEMORY.md", "- [Dead](dead.md)\n")
    printed = world.run("lint", "--all-projects", "--file", "billing", status=1)
    assert "billing.md:1 index-orphan" in printed and "dead.md" not in printed
