"""The folder that we find is the one that the real client reports."""

import json
import os
from pathlib import Path

import pytest

from memkeeper.claude.folders import memory_dir, memory_is_on

from support.world import git, write


@pytest.fixture
def agrees(world, bare_client, monkeypatch):
    def compare(launch, **env):
        launch.mkdir(parents=True, exist_ok=True)
        for key, value in env.items():
            monkeypatch.delenv(key) if value is None else monkeypatch.setenv(key, value)
        ours = Path(memory_dir(str(launch))) if memory_is_on(str(launch)) else None
        assert ours == bare_client(cwd=launch, env=env).memory_dir, launch
        return ours

    return compare


@pytest.mark.parametrize("name", ["My.App_v2 (x)", "café", "cafe\u0301", "日本語", "a😀b", "long-é-" * 30, "z" * 250])
def test_names(world, agrees, name):
    assert agrees(world.root / name)


def test_subfolders_and_worktrees_share_the_main_checkouts_folder(world, agrees):
    world.commit({"src/a.py": ""})
    world.git("worktree", "add", world.root / "tree")
    os.symlink(world.project / "src", world.root / "link")
    for launch in (world.project / "src", world.root / "tree", world.root / "tree/src", world.root / "link"):
        assert agrees(launch) == world.memory
    (world.root / "tree").rename(world.root / "moved")
    assert agrees(world.root / "moved") != world.memory


def test_unusual_repositories(world, agrees):
    world.commit({"a.py": ""})
    git(world.root, "clone", "--bare", world.project, "bare.git")
    git(world.root / "bare.git", "worktree", "add", world.root / "of-bare")
    world.git("-c", "protocol.file.allow=always", "submodule", "add", world.root / "bare.git", "mod")
    git(world.project / "mod", "worktree", "add", world.root / "of-mod")
    git(world.root, "init", "--separate-git-dir", world.root / "apart.git", "apart")
    (world.root / "empty/.git").mkdir(parents=True)
    names = ("of-bare", "of-mod", "apart/sub", "empty/sub", "no-git/sub", world.project / "mod")
    assert len({agrees(world.root / name) for name in names}) == len(names)


def test_auto_memory_directory_by_scope(world, agrees):
    world.commit()
    files = [world.settings, world.project / ".claude/settings.json", world.project / ".claude/settings.local.json"]
    for number, file in enumerate(files):
        write(file, json.dumps({"autoMemoryDirectory": f"~/notes {number}"}))
        assert agrees(world.project) == world.home / f"notes {number}"
        agrees(world.project / "sub")
    write(files[2], json.dumps({"autoMemoryDirectory": "relative/notes"}))
    assert agrees(world.project) == world.memory
    write(files[2], '{"autoMemoryDirectory": "~/ignored",}')
    assert agrees(world.project) == world.home / "notes 1"


def test_variables(world, agrees):
    assert agrees(world.project, CLAUDE_CONFIG_DIR=None) == world.memory
    other = str(world.root / "other config")
    assert agrees(world.project, CLAUDE_CONFIG_DIR=other).is_relative_to(other)
    assert agrees(world.project, CLAUDE_CONFIG_DIR=other, CLAUDE_CODE_PROJECT_DIR_NAME="work").parent.name == "work"
    assert agrees(world.project, CLAUDE_CONFIG_DIR=other, CLAUDE_CODE_PROJECT_DIR_NAME="a.b").parent.name != "a.b"


def test_switched_off(world, agrees):
    write(world.settings, json.dumps({"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "true"}}))
    assert agrees(world.project) is None
    write(world.settings, json.dumps({"autoMemoryEnabled": False}))
    assert agrees(world.project) is None
    assert agrees(world.project, CLAUDE_CODE_DISABLE_AUTO_MEMORY="0") == world.memory
