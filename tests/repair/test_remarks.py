"""A repair keeps the author's words, and puts git's fact beside the name."""

import os
import random
import re

import pytest
import yaml

from support.world import code, memory_text, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}
ROWS = "Audit rows are written in `src/audit.ts`."

# Each ^ is where a remark belongs.
PLACES = [
    "Never import from `src/audit.ts`^.",
    "Note the typo in src/audit.ts^, then go on.",
    "See `src/audit.ts:3`^ and src/audit.ts#L3^.",
    "Edit **src/audit.ts**^ or **`src/audit.ts`**^ or ``src/audit.ts``^.",
    'It is called "src/audit.ts"^ (or `./src/audit.ts`^).',
    "| File | Job |\n|---|---|\n| `src/audit.ts`^ | rows |\n|src/audit.ts^|rows|",
    "## `src/audit.ts`^\n\nText.",
    "See [the rows](src/audit.ts)^ and [src/audit.ts](src/audit.ts)^.",
    "See [rows in `src/audit.ts`^ today](https://example.com/rows).",
    "行は`src/audit.ts`^に書く。",
    "> - `src/audit.ts`^ — rows",
    "- src/audit.ts^ — rows",
    "src/audit.ts^ holds the rows.",
    "Rows go to src/audit.ts^. Then run git add -A && git commit.",
    "With `--all`, it's src/audit.ts^ that writes.",
]
FOR_A_READER = [
    "Run `node src/audit.ts`.",
    "Run `src/audit.ts --all`.",
    "Run node src/audit.ts --all first.",
    "node --import=src/audit.ts",
    "$ node src/audit.ts",
    "git add src/audit.ts && git commit",
    "- git checkout main -- src/audit.ts",
    "1. node src/audit.ts",
    "After edits: npx prettier --write src/audit.ts",
    "**Check:** node src/audit.ts.",
    'Run "git add src/audit.ts" first.',
    "Run 'git add src/audit.ts' first.",
    "Run **node src/audit.ts all** first.",
    "Seed it (node src/audit.ts) first.",
    "Always run git add src/audit.ts && git commit.",
    "Count with cat src/audit.ts | wc.",
    'git add "src/audit.ts"',
    'git commit -m "Rows: done." src/audit.ts',
    "git add . src/audit.ts",
    "git add \\\n  src/audit.ts",
    "CI=1 node src/audit.ts",
    "Get-Content src/audit.ts",
    "./src/audit.ts production",
    "| Job | Command |\n|---|---|\n| Rows | node src/audit.ts |",
    "テストは node src/audit.ts で行う。",
    "```\nsrc/audit.ts\n```",
    "Then:\n\n    node src/audit.ts",
]
NO_ROOM = ["![rows](src/audit.ts)", '<a href="src/audit.ts">rows</a>', "A stray ` and src/audit.ts here."]


def remark(world, name="src/trail.ts"):
    return f" (renamed to `{name}` in {world.git('rev-parse', 'HEAD')[:7]})"


def text_of(path):
    return path.read_bytes().decode()


def remember_each(world, texts):
    world.commit(AUDIT, age_days=70)
    paths = [world.remember(f"m{n}", text.replace("^", ""), age_days=40) for n, text in enumerate(texts)]
    world.commit(RENAMED, age_days=10)
    return paths


def test_a_remark_stands_beside_the_name_and_settles_the_finding(world):
    paths = remember_each(world, PLACES)
    world.run("maintain")
    bodies = [text_of(path).partition("\n\n")[2].rstrip() for path in paths]
    assert bodies == [text.replace("^", remark(world)) for text in PLACES]
    assert not [rule for rule in world.rules() if rule.startswith("path-")]
    assert "Nothing to change" in world.run("fix", "--unsafe")


def test_commands_and_fences_are_left_to_a_reader_even_by_unsafe(world):
    paths = remember_each(world, FOR_A_READER)
    before = list(map(text_of, paths))
    world.run("fix", "--unsafe")
    assert list(map(text_of, paths)) == before
    assert {finding["file"] for finding in world.findings(rule="path-moved")} == {path.name for path in paths}


def test_where_a_remark_has_no_room_only_unsafe_writes_the_new_name(world):
    paths = remember_each(world, NO_ROOM)
    assert "Nothing to change" in world.run("fix")
    world.run("fix", "--unsafe")
    assert all(text.replace("audit", "trail") in text_of(path) for text, path in zip(NO_ROOM, paths, strict=True))


def test_a_remark_in_prose_does_not_excuse_a_command_or_a_neighbour(world):
    before = {**AUDIT, "src/mail.ts": code("mail")}
    text = "Both `src/audit.ts` and `src/mail.ts` write rows.\n\nRun `node src/audit.ts`."
    world.story(before, text, {**RENAMED, "src/mail.ts": None})
    world.run("fix")
    found = [(finding["rule"], finding["line"], finding["severity"]) for finding in world.findings()]
    assert found == [("path-moved", 10, "problem"), ("path-missing", 8, "problem")]


@pytest.mark.parametrize("name", ["src/trail.ts", 'src/it\'s "x": y #1.ts'])
@pytest.mark.skipif(os.name == "nt", reason="Windows forbids such a name")
def test_a_description_stays_valid_yaml(world, name):
    written = ["See src/audit.ts", '"See src/audit.ts"', "'In `src/audit.ts`'", "Rows: See src/audit.ts"]
    meant = ["See src/audit.ts", "See src/audit.ts", "In `src/audit.ts`", "Rows: See src/audit.ts"]
    world.commit(AUDIT, age_days=70)
    paths = [world.remember(f"m{n}", description=text, age_days=40) for n, text in enumerate(written)]
    world.move("src/audit.ts", name)
    world.run("fix")
    added = remark(world) if name == "src/trail.ts" else ""
    assert [yaml.safe_load(text_of(path).split("---")[1])["description"] for path in paths] == [
        text + added for text in meant
    ]


def test_an_index_line_gets_a_remark_that_lists_no_memory(world):
    world.commit({"docs/tax.md": code("tax")}, age_days=70)
    world.remember("tax", listed=False)
    world.remember("m", listed=False)
    write(world.index, "- [m](m.md) — always follow `docs/tax.md`\n", age_days=40)
    world.move("docs/tax.md", "tax.md")
    world.run("fix")
    lines = text_of(world.index).splitlines()
    assert lines[0].endswith(remark(world, "tax.md")) and lines[1].startswith("- [Tax](tax.md)")


def test_a_remark_follows_later_moves_and_goes_with_a_revert(world):
    memory = world.story(AUDIT, f"**Why:** {ROWS}", RENAMED)
    original = text_of(memory)
    world.run("maintain")
    os.utime(memory)  # as a sync does, after which the sentence no longer seems older than the rename
    world.move("src/trail.ts", "lib/rows.ts")
    world.run("maintain")
    assert text_of(memory) == original.replace("ts`.", f"ts`{remark(world, 'lib/rows.ts')}.")
    world.move("lib/rows.ts", "src/audit.ts")
    world.run("maintain")
    assert text_of(memory) == original and world.problems() == []


def test_a_remark_after_two_moves_names_the_second_commit(world):
    memory = world.story(AUDIT, ROWS, RENAMED)
    world.move("src/trail.ts", "lib/rows.ts")
    world.run("fix")
    assert remark(world, "lib/rows.ts") in text_of(memory)


@pytest.mark.parametrize("name", ["src/audit.ts", "lib/rows.ts"])
def test_a_move_on_a_branch_leaves_the_remark_alone(world, name):
    world.story(AUDIT, ROWS, RENAMED)
    world.run("fix")
    world.git("switch", "-c", "try")
    world.move("src/trail.ts", name)
    assert "Nothing to change" in world.run("fix")
    assert world.rules() == ["path-moved"] and world.problems() == []


def test_a_remark_stays_when_a_new_file_takes_the_old_name(world):
    world.story(AUDIT, ROWS, RENAMED)
    world.run("fix")
    world.commit({"src/audit.ts": code("other")})
    assert "Nothing to change" in world.run("fix") and world.problems() == []


def test_a_remark_does_not_hide_a_later_deletion(world):
    world.story(AUDIT, ROWS, RENAMED)
    world.run("fix")
    world.commit({"src/trail.ts": None})
    (finding,) = world.findings()
    assert (finding["rule"], finding["severity"]) == ("path-missing", "problem")
    assert finding["evidence"]["commit"] == world.git("rev-parse", "HEAD")


@pytest.mark.parametrize("committed", [True, False])
def test_a_passage_keeps_its_origin(world, committed):
    """Only a sentence that is known to be older than the second move gets a remark for it."""
    text = "Both `src/audit.ts` and `src/mail.ts` write rows.\n"
    world.commit({**AUDIT, "src/mail.ts": code("mail"), **({"CLAUDE.md": text} if committed else {})}, age_days=70)
    path = world.project / "CLAUDE.md" if committed else world.remember("m", text, age_days=40)
    world.hook("checkpoint")
    world.commit(RENAMED, age_days=10)
    world.git("switch", "-c", "later")
    world.move("src/mail.ts", "src/post.ts")
    world.run("fix", "--instructions")
    world.commit()
    os.utime(path)
    world.hook("checkpoint")
    world.git("branch", "-f", "main")
    world.run("fix", "--instructions")
    assert re.findall("renamed to `(.*?)`", text_of(path)) == ["src/trail.ts", "src/post.ts"]


WORDS = ["Never", "import", "is safe to wipe", "the", "行は", "é", "🚀", "(", ")", "|", "**", "`", '"', "[", "]", "<b>"]
WORDS += [".", ",", ":", "\n", "\n\n", "\n- ", "\n## ", "\n```\n", "\t", "renamed to", "--all"]
FORMS = ["`{}`", "`{}`", "{}", "**{}**", "[x]({})", "[{0}]({0})", "`{}:2`", "`node {}`", '"{}"', "({})", "./{}"]
NEW_NAMES = ["b.ts", "(admin)/b.ts", "[id]/b.ts", "my file.ts", "ü/日本.py", "a#b.ts", "it's.ts", "a`b.ts", "$x;y.ts"]
NEW_NAMES += ["b) (renamed to c.ts", "[[wiki]].ts", "archive/old.example.ts"]


def random_text(chance, paths):
    def piece():
        return chance.choice(FORMS).format(chance.choice(paths)) if chance.random() < 0.3 else chance.choice(WORDS)

    body = "".join(piece() + chance.choice(["", " ", " ", " "]) for _ in range(chance.randrange(1, 25)))
    text = memory_text("m", body, description=f"See {chance.choice(paths)}")
    return chance.choice(["", "\ufeff"]) + text.replace("\n", chance.choice(["\n", "\r\n"]))


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))])
def test_taking_the_remarks_out_gives_back_the_original_bytes(world, seed):
    """In memories and in rules, after a move and after a second one. A revert takes them out by itself."""
    chance = random.Random(seed)
    first = [f"src/part{n}.ts" for n in range(len(NEW_NAMES))]
    contents = [code(f"part{n}_") for n in range(len(NEW_NAMES))]
    world.commit(zip(first, contents, strict=True), age_days=70)
    memories = [world.remember(f"m{n}") for n in range(40)]
    rules = [world.project / f".claude/rules/r{n}.md" for n in range(15)]
    files = memories + rules
    originals = {write(path, random_text(chance, first), age_days=40): path.read_bytes() for path in files}
    world.commit(age_days=40)

    def move_and_repair(old, new):
        world.commit(dict.fromkeys(old) | dict(zip(new, contents, strict=True)))
        world.run("maintain")
        world.run("fix", "--instructions")
        assert "Nothing to change" in world.run("fix", "--instructions")

    second, third = [f"lib/{name}" for name in NEW_NAMES], [f"app/{name}" for name in NEW_NAMES]
    for old, new in [(first, second), (second, third)]:
        move_and_repair(old, new)
        remarks = b"|".join(re.escape(remark(world, name).encode()) for name in new)
        stripped = {path: re.subn(remarks, b"", path.read_bytes()) for path in files}
        assert {path: data for path, (data, _) in stripped.items()} == originals
        assert sum(stripped[path][1] for path in memories) > len(memories)
        assert sum(stripped[path][1] for path in rules) > len(rules)
    move_and_repair(third, first)
    assert {path: path.read_bytes() for path in files} == originals
