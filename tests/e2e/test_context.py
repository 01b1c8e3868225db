"""`memkeeper context` lists what the real client sends, in its order."""

import json
import re
from pathlib import Path

import pytest

from memkeeper.claude.imports import IMPORTABLE
from memkeeper.claude.rule_paths import glob_matcher

from support.client import tool
from support.world import write


@pytest.fixture
def agrees(world, bare_client):
    def compare(files, launch=world.project, order=list):
        for name, text in files.items():
            write(world.project / name, f"{text}\n\nMARK<{(world.project / name).resolve()}>\n")
        rows = json.loads(world.run("context", "--json", cwd=launch))
        ours = [str(Path(row["file"]).resolve()) for row in rows if row["status"] == "loaded"]
        assert order(ours) == order(re.findall(r"MARK<(.*?)>", bare_client(cwd=launch).seen()))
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
    assert agrees({**files, ".claude/AGENTS.md": ""}).count("AGENTS.md") == 3
    assert "AGENTS.md" not in agrees({"CLAUDE.local.md": ""})


def test_from_a_subfolder(world, agrees):
    world.commit()
    files = {"CLAUDE.md": "@docs/style.md", "docs/style.md": "", ".claude/rules/all.md": "", "src/CLAUDE.md": ""}
    assert agrees(files, world.project / "src").count("CLAUDE.md") == 2


def test_too_large_and_excluded(world, agrees):
    write(world.settings, json.dumps({"claudeMdExcludes": ["**/rules/off.md"]}))
    files = {"CLAUDE.md": "word " * 840_000, ".claude/rules/off.md": "", "CLAUDE.local.md": ""}
    assert agrees(files) == ["CLAUDE.local.md"]


@pytest.mark.parametrize(("mode", "loaded"), [("claude-md-and-agents-md", 4), ("claude-md", 3), ("managed-only", 0)])
def test_a_setting_chooses_the_kinds_of_file(world, agrees, mode, loaded):
    options = {"agents-md@builtin": {"options": {"instructionFiles": mode}}}
    write(world.settings, json.dumps({"pluginConfigs": options}))
    names = [world.config / "CLAUDE.md", "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"]
    assert len(agrees(dict.fromkeys(names, ""))) == loaded


def test_the_kinds_of_file_that_are_imported(agrees):
    passed_over = [".mdx", ".markdown", ".jsonc", ".prisma", ".tf", ".svg", ".example"]
    names = [f"a{extension}" for extension in (*sorted(IMPORTABLE), *passed_over)] + ["b.MD", ".gitignore"]
    loaded = agrees({"CLAUDE.md": "\n".join(f"@{name}" for name in names), **dict.fromkeys(names, "")})
    assert sorted(set(names) - set(loaded)) == sorted(f"a{extension}" for extension in passed_over)


def test_symlinks(world, agrees):
    links = {
        "CLAUDE.md": "agents/main.md",
        "CLAUDE.local.md": "../private.md",
        "agents/far.md": "../../far.md",
        ".claude/rules/inside.md": "../../agents/rule.md",
        ".claude/rules/outside.md": "../../../rule.md",
        ".claude/rules/shared": "../../../shared",
    }
    for name, target in links.items():
        (world.project / name).parent.mkdir(parents=True, exist_ok=True)
        (world.project / name).symlink_to(target)
    others = ["agents/tone.md", "tone.md", "agents/rule.md", "../private.md", "../far.md", "../rule.md"]
    files = {"agents/main.md": "@tone.md @far.md", "../shared/team.md": "", **dict.fromkeys(others, "")}
    assert agrees(files) == ["main.md", "tone.md", "rule.md", "private.md"]


@pytest.mark.parametrize("link", [".claude", ".claude/rules"])
def test_rules_in_a_linked_folder(world, agrees, link):
    (world.project.parent / "dotfiles/.claude/rules").mkdir(parents=True)
    (world.project / link).parent.mkdir(exist_ok=True)
    (world.project / link).symlink_to(world.project.parent / "dotfiles" / link)
    assert "CLAUDE.md" in agrees({"CLAUDE.md": "", ".claude/rules/team.md": ""})


@pytest.mark.parametrize("place", [".claude/worktrees/x", "trees/x"])
def test_a_worktree_inside_the_checkout(world, agrees, place):
    world.commit({"a.txt": ""})
    world.git("worktree", "add", place)
    names = ["CLAUDE.md", ".claude/rules/main.md", "CLAUDE.local.md", f"{place}/.claude/rules/own.md"]
    assert agrees(dict.fromkeys(names, ""), world.project / place) == ["CLAUDE.local.md", "own.md"]


def test_the_patterns_of_excludes(world, agrees):
    patterns = ["**/rules/{go,java}.md", "**/team/*.md", "**/rules/whole", "**/WEB.md", ".claude/rules/relative.md"]
    write(world.settings, json.dumps({"claudeMdExcludes": patterns}))
    names = ["go", "java", "team/direct", "team/deep/kept", "whole/inner", "web", "relative"]
    loaded = agrees({f".claude/rules/{name}.md": "" for name in names}, order=sorted)
    assert sorted(loaded) == ["inner.md", "kept.md", "relative.md", "web.md"]


def test_what_loads_when_a_file_is_read(world, bare_client):
    read = "web/app/[slug]/page.tsx"
    globs = ["app/**", "WEB/**", "/web/**", "./web/**", "web/app/[slug]/**", r"web/app/\[slug\]/**", "app/*.tsx"]
    globs += ["{lib,web/{app,x}}/*/*.tsx", "*.ts", "web/*", "web/[a-zA-Z]pp"]
    files = {f".claude/rules/{n}.md": f"---\npaths:\n  - '{glob}'\n---\n" for n, glob in enumerate(globs)}
    nested = {"web/CLAUDE.md": "@more.md", "web/more.md": "", "web/.claude/rules/r.md": "", "web/app/AGENTS.md": ""}
    world.commit({read: "x", **{name: f"{text}\n\nMARK<{name}>\n" for name, text in (files | nested).items()}})
    session = bare_client([tool("Read", file_path=world.project / read)])
    rows = json.loads(world.run("context", "--json"))
    assert {row["status"] for row in rows} == {"on-demand"} and "MARK<" not in session.seen()
    ours = {name for name, glob in zip(files, globs, strict=True) if glob_matcher(glob)(read)}
    ours |= {str(Path(row["file"]).relative_to(world.project)) for row in rows} - set(files)
    assert ours == set(re.findall(r"MARK<(.*?)>", session.seen(-1)))
