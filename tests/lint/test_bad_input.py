import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memkeeper.memory import snapshot

from support.tiers import examples
from support.world import write

LENGTH = examples(200_000)
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
FRAGMENTS = [b"---\n", b"name: ", b"description: ", b"[[", b"]]", b"](", b")", b"[", b"`", b"```\n", b"\n", b"\r", b" "]
FRAGMENTS += [b"src/", b"~/", b"../", b"C:\\", b".md", b"%00", b"%", b"\\", b"<!--", b"-->", b"- ", b"#", b"@", b":"]
FRAGMENTS += [b"npm run ", b"due ", b"2026-02-", b"31", b"May ", b"\xef\xbb\xbf", b"\xe6\x97\xa5", b"a", b'"\\ud800"']


def test_unreadable_files_are_findings_and_the_rest_is_checked(world):
    write(world.index, "- [Dead](dead.md)\n")
    write(world.memory / "latin.md", b"caf\xe9")
    write(world.memory / "wide.md", "text".encode("utf-16-le"))
    write(world.memory / "huge.md", b"x" * (snapshot.MAX_FILE_BYTES + 1))
    (world.memory / "folder.md").mkdir()
    (world.memory / "dangling.md").symlink_to("nowhere")
    (world.memory / "loop.md").symlink_to("loop.md")
    (world.memory / "again").symlink_to(".")
    os.mkfifo(world.memory / "pipe.md")
    assert world.rules() == ["unreadable"] * 7 + ["index-broken-link"]


def test_an_unreadable_index_does_not_make_every_memory_an_orphan(world):
    world.remember("deploys")
    write(world.index, world.index.read_text().encode("utf-16"))
    assert world.rules() == ["unreadable"]


@pytest.mark.parametrize(
    "text",
    [
        *(unit * (LENGTH // len(unit)) for unit in ["[[", "[a](", "`", "` ``", "<!--", "> ", "- ", "a/", "a/b ", " "]),
        *(unit * (LENGTH // len(unit)) for unit in ["a.", "://a:", "by ", "@a", "\\", "[a](<", "\n", "![", "1"]),
        *(unit * (LENGTH // len(unit)) + "pass" for unit in ["user" + "-" * 5000, "password for "]),
        f"`src/{'a' * 300}.ts` ~/{'b' * 300} [x]({'c' * 300}.md)",
        f"---\nname: {'[' * 8000}\n---\n",
        f"---\n{ALIASES}name: *a59\ndescription: &me [*me]\n---\n",
    ],
    ids=lambda text: repr(text[:6]),
)
def test_pathological_text_ends(world, text):
    for path in (world.index, world.memory / "bad.md", world.project / "CLAUDE.md"):
        write(path, text)
    assert "index-orphan" in world.rules()


def test_too_many_files_is_refused(world, monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_FILES", 3)
    for name in "abcd":
        world.remember(name)
    assert "more than 3 files" in world.run("lint", status=2)


def test_control_characters_are_not_echoed(world):
    world.remember("a", "[[x\x1b[2J\u202ey]] [[p\x07q]]", kind="odd\x1b]0;title")
    write(world.memory / os.fsdecode(b"new\nline\xff.md"), "")
    for text in (world.run("lint", status=1), world.told("lint")):
        assert not {"\x1b", "\x07", "\u202e"} & set(text) and "new line?.md" in text


@settings(max_examples=examples(250))
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map(b"".join) | st.binary())
def test_no_bytes_make_the_lint_raise(world, data):
    for path in (world.index, world.memory / "any.md", world.project / ".claude/rules/any.md"):
        write(path, data)
    assert world.run("lint", status=1)
