"""`memkeeper context` lists what the real client sends, in its order."""

import json
import re
from pathlib import Path

import pytest

from support.world import write


@pytest.fixture
def agrees(world, bare_client):
    def compare(files, launch=world.project):
        for name, text in files.items():
            write(world.project / name, f"{text}\n\nMARK<{(world.project / name).resolve()}>\n")
        rows = json.loads(world.run("context", "--json", cwd=launch))
        ours = [row["file"] for row in rows if row["status"] == "loaded"]
        assert ours == re.findall(r"MARK<(.*?)>", bare_client(cwd=launch).seen())
        return [Path(path).name for path in ours]

    return compare


def test_every_scope_in_order(world, agrees):
    names = [world.config / "CLAUDE.md", world.config / "rules/mine.md", "../CLAUDE.md", "../CLAUDE.local.md"]
    names += ["CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/all.md", "CLAUDE.local.md", world.index]
    skipped = {".claude/rules/some.md": "---\npaths:\n  - src/**\n---", "AGENTS.md": "", "src/CLAUDE.md": ""}
    assert len(agrees({**dict.fromkeys(names, ""), **skipped})) == len(names)


def test_imports(world, agrees):
    text = (
        "@a.md. @b.md, @c.md#part @sp\\ ace.md @noext **@d.md** @hop1.md @gone.md @pic.png @../outside.md\n\n"
        "`@span.md` me@mail.md (@paren.md)\n\n```\n@fence.md\n```\n\n    @indent.md\n\n<!-- @comment.md -->"
    )
    names = ["a", "b", "c", "sp ace", "d", "span", "mail", "paren", "fence", "indent", "comment", "../outside"]
    files = {f"{name}.md": "" for name in names} | {f"hop{n}.md": f"@hop{n + 1}.md" for n in range(1, 7)}
    files |= {"CLAUDE.md": text, "noext": "@CLAUDE.md", "pic.png": "", world.config / "CLAUDE.md": "@~/mine.md"}
    loaded = agrees({**files, world.home / "mine.md": ""})
    assert {"hop4.md", "mine.md", "sp ace.md"} <= set(loaded) and "hop5.md" not in loaded


def test_agents_md_is_a_fallback(world, agrees):
    files = {"AGENTS.md": "", world.config / "CLAUDE.md": "", ".claude/rules/all.md": "", "../AGENTS.md": ""}
    assert "AGENTS.md" in agrees(files)
    assert "AGENTS.md" not in agrees({"CLAUDE.local.md": ""})


def test_from_a_subfolder(world, agrees):
    world.commit()
    files = {"CLAUDE.md": "@docs/style.md", "docs/style.md": "", ".claude/rules/all.md": "", "src/CLAUDE.md": ""}
    assert agrees(files, world.project / "src").count("CLAUDE.md") == 2


def test_too_large_and_excluded(world, agrees):
    write(world.settings, json.dumps({"claudeMdExcludes": ["**/rules/off.md"]}))
    files = {"CLAUDE.md": "word " * 840_000, ".claude/rules/off.md": "", "CLAUDE.local.md": ""}
    assert agrees(files) == ["CLAUDE.local.md"]
