"""Instructions and memories that do not load as their authors meant."""

import json
import sys

import pytest

from memkeeper.claude.folders import slug

from support.world import write


def found(world, rule, **options):
    return [finding["subject"] for finding in world.findings(**options) if finding["rule"] == rule]


def test_the_instructions_of_a_subfolder_are_checked(world):
    files = {"api/CLAUDE.md": "Routes are in `api/routes.py`.\n\n@gone.md\n", "api/routes.py": "a", "api/b.py": "b"}
    world.story(files, "Fine.", {"api/routes.py": None})
    assert world.problems() == [("path-missing", "api/routes.py"), ("import-broken", "gone.md")]


def test_an_import_that_the_client_passes_over(world):
    world.story({"CLAUDE.md": "@schema.prisma @schema.sql\n", "schema.prisma": "a", "schema.sql": "b"}, "Fine.")
    assert world.problems() == [("import-broken", "schema.prisma")]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_instructions_in_another_encoding(world, encoding):
    world.story({}, "Fine.")
    (world.project / "CLAUDE.md").write_bytes("Meet at the café.\r\n".encode(encoding))
    assert ["not UTF-8" in f["message"] for f in world.findings()] == [True] * (encoding != "utf-8-sig")


def test_rule_globs(world):
    sound = [r"app/\[slug\]/**", "cart/**", "APP/*", "{x,web/{cart,y}}/*.ts", "generated/*.ts", "*.env", "!gone"]
    dead = ["app/[slug]/**", "./web/**", "cart/*.ts", "widgets/**"]
    files = {"app/[slug]/page.tsx": "", "web/cart/sum.ts": "", ".gitignore": "generated/\nlocal.env\n"}
    world.story({**files, ".claude/rules/r.md": f"---\npaths: {json.dumps(sound + dead)}\n---\n"}, "Fine.")
    write(world.project / "local.env", "")
    assert found(world, "rule-glob-unmatched") == dead


def test_rules_that_always_load_by_mistake(world):
    mistaken = {
        "cursor": "---\nglobs: src/**\n---\n",
        "copilot": "---\napplyTo: '**/*.ts'\n---\n",
        "singular": "---\npath:\n  - src/**\n---\n",
        "comment": "<!-- Back end -->\n---\npaths: src/**\n---\n",
        "blank": "\r\n---\r\npaths: src/**\r\n---\r\n",
        "unquoted": "---\npaths:\n  - **/*.ts\n---\n",
    }
    meant = {
        "plain": "# Style\n\nShow this:\n\n---\npaths: src/**\n---\n",
        "everything": "---\npaths: '**'\n---\n",
        "empty": "---\nglobs:\ndescription: Style\n---\n",
        "purpose": "---\nglobs: src/**\nalwaysApply: true\n---\n",
        "forgiven": "\ufeff---\r\ndescription: a: b\r\npaths:\r\n\t- src/**\r\n---\r\n",
        "inline": "---\npaths: **/*.ts\n---\n",
    }
    rules = {f".claude/rules/{name}.md": text for name, text in (mistaken | meant).items()}
    world.story({"src/a.ts": "", **rules}, "Fine.")
    reported = {(f["rule"], f["file"].replace("\\", "/").rpartition("/")[2]) for f in world.findings()}
    assert reported == {("rule-always-loads", f"{name}.md") for name in mistaken}


def test_a_memory_that_is_named_and_not_written(world):
    lines = [
        "Read feedback_releases.md, feedback_tone.md and project_plan.md in your memory.",
        "Contacts are in `memory/who.md`.",
        "Name each memory by its type, e.g. user_role.md.",
        "The build writes project_summary.md.",
    ]
    world.story({"CLAUDE.md": "\n".join(lines), "docs/project_plan.md": ""}, "See user_jo.md.", name="feedback_tone")
    assert sorted(found(world, "memory-unwritten")) == ["feedback_releases.md", "user_jo.md", "who.md"]


@pytest.mark.parametrize("owner", ["user", "project"])
def test_memories_in_a_folder_that_never_loads(world, owner):
    world.story({}, "Fine.")
    folder = (world.config if owner == "user" else world.project / ".claude") / "memory"
    write(folder / "m.md", "A copy.\n")
    assert world.findings() == []
    write(folder / "tabs.md", "Indent with tabs.\n")
    assert found(world, "folder-never-loads") == [str(folder)]
    write(world.project / "CLAUDE.md", "First read everything in .claude/memory.\n")
    assert world.findings() == []


@pytest.mark.skipif(sys.platform == "win32", reason="a symlink needs a privilege there")
def test_a_project_that_moved_and_left_a_symlink(world):
    world.story({}, "Carts expire.")
    moved = world.project.rename(world.project.with_name("store"))
    world.project.symlink_to(moved)
    assert found(world, "folder-stranded", cwd=moved) == [str(world.memory)]


@pytest.mark.parametrize(("platform", "name"), [("darwin", "-caf-"), ("linux", "-cafe-")])
def test_only_macos_composes_accents_in_a_folder_name(monkeypatch, platform, name):
    monkeypatch.setattr(sys, "platform", platform)
    assert slug("/cafe\u0301") == name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_that_the_client_obeys_are_obeyed(world, encoding):
    settings = {"autoMemoryDirectory": "~/notes", "attribution": False, "language": "français"}
    write(world.settings, json.dumps(settings, ensure_ascii=False).encode(encoding))
    write(world.home / "notes/MEMORY.md", "")
    assert json.loads(world.run("lint", "--json"))["folder"] == str(world.home / "notes")


def test_install_works_while_memory_is_switched_off(world):
    write(world.settings, json.dumps({"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}))
    assert "Auto memory is switched off" in world.run("install")
    assert "hooks" in json.loads(world.settings.read_text())
