"""A project that the job may not read."""

import json
import shutil
import subprocess
import sys

import pytest

from memkeeper.claude.folders import slug

from support.world import contents, memory_text, write

AS_MACOS = "from memkeeper.project import access; access._IS_MACOS = True; "


@pytest.fixture
def run_obeying_modes(world):
    """In a user namespace even root has to obey modes."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-U", "true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not available")

    def run(*arguments, prelude=""):
        command = ["unshare", "-U", sys.executable, "-c", prelude + "from memkeeper.cli import main; main()"]
        return subprocess.run([*command, *arguments], cwd=world.home, capture_output=True, text=True)

    return run


@pytest.fixture
def thesis(world):
    """A second project, in ~/Documents, with a memory that is not in its index."""
    project = world.home / "Documents" / "thesis"
    (project / ".git").mkdir(parents=True)
    (project / "src").mkdir()
    write(memory_of(world, project) / "orphan.md", memory_text("orphan", "Nothing more to it."))
    write(memory_of(world, project) / "MEMORY.md", "")
    yield project
    for folder in (project.parent, project):
        folder.chmod(0o755)


def memory_of(world, project):
    return world.config / "projects" / slug(str(project)) / "memory"


def record_session_in(world, folder):
    write(world.config / "history.jsonl", json.dumps({"project": str(folder)}))


@pytest.mark.parametrize("started_in", [".", "src"])
@pytest.mark.parametrize(("closed", "mode"), [("..", 0o000), (".", 0o000), (".", 0o111), (".", 0o444)])
def test_nothing_is_repaired_there_and_the_others_go_on(world, thesis, run_obeying_modes, started_in, closed, mode):
    record_session_in(world, thesis / started_in)
    world.remember("orphan", listed=False)
    before = contents(memory_of(world, thesis))
    (thesis / closed).resolve().chmod(mode)
    done = run_obeying_modes("maintain", "--all-projects")
    assert done.returncode == 2
    assert f"{thesis} could not be read (Permission denied)" in done.stdout
    assert contents(memory_of(world, thesis)) == before
    assert "orphan.md" in world.index.read_text()


def test_a_project_that_only_our_hook_has_recorded(world, thesis, run_obeying_modes):
    world.hook("checkpoint", cwd=str(thesis), env={"CLAUDE_PROJECT_DIR": str(thesis)})
    thesis.parent.chmod(0)
    assert f"{thesis} could not be read" in run_obeying_modes("maintain", "--all-projects").stdout


def test_on_macos_the_status_names_the_protected_folder(world, thesis, run_obeying_modes):
    record_session_in(world, thesis)
    thesis.parent.chmod(0)
    assert run_obeying_modes("schedule", "run", prelude=AS_MACOS).returncode == 2
    status = world.run("schedule", "status")
    assert f"macOS keeps this job out of ~/Documents, so {thesis} could not be read" in status
    assert "run `memkeeper maintain` there yourself" in status


def test_the_memory_of_a_deleted_project_is_still_maintained(world):
    record_session_in(world, world.project)
    world.remember("orphan", listed=False)
    world.project.rmdir()
    world.run("maintain", "--all-projects", cwd=world.home)
    assert "orphan.md" in world.index.read_text()
