"""The table of shell commands, each run by a real Bash between the hooks."""

import ntpath
import re
import sys
from types import SimpleNamespace

import pytest

from memkeeper.lock import naming

from support.commands import NAMES_THE_FOLDER, Scene, table

WRITES = [line for line, may_run in table("writes.txt") if may_run]
HARMLESS = [line for line, may_run in table("harmless.txt") if may_run]
NOT_RUN = [line for line, may_run in table("writes.txt") if not may_run]
TAKES_THE_HISTORY_TOO = ["rm -rf ~/.claude", "rm -r ~/.claude/*"]
with_gnu_tools = pytest.mark.skipif(sys.platform != "linux", reason="the commands are written for GNU's tools")


@pytest.fixture
def scene(tmp_path, monkeypatch):
    scene = Scene(tmp_path.resolve())
    for name, value in scene.environment.items():
        monkeypatch.setenv(name, value)
    return scene


@with_gnu_tools
@pytest.mark.parametrize("line", WRITES)
def test_under_a_lock_a_write_is_refused_or_restorable(scene, line):
    scene.lock()
    outcome = scene.run(line)
    assert outcome == "refused" or (outcome == "restorable" and not re.search(NAMES_THE_FOLDER, line))


@pytest.mark.slow
@with_gnu_tools
@pytest.mark.parametrize("line", [line for line in WRITES if line not in TAKES_THE_HISTORY_TOO])
def test_without_a_lock_a_write_is_restorable(scene, line):
    assert scene.run(line) == "restorable"


@with_gnu_tools
@pytest.mark.parametrize("line", HARMLESS)
def test_under_a_lock_only_a_command_that_names_the_folder_is_refused(scene, line):
    scene.lock()
    outcome = scene.run(line)
    assert outcome == "harmless" or (outcome == "refused" and re.search(NAMES_THE_FOLDER, line))


def test_any_program_that_names_the_folder_is_refused(scene):
    scene.lock()
    programs = [
        "python3 -c \"open('M/a.md', 'w')\"",
        "python3 <<'EOF'⏎import os⏎os.remove(os.path.expanduser('~/shop/link/a.md'))⏎EOF",
        "./tidy.sh M",
        "./tidy.sh --folder=M",
        "cd M/.. && ./tidy.sh memory",
    ]
    assert [line for line in [*programs, *NOT_RUN] if not scene.denies(line)] == []


def test_a_plain_read_passes(scene):
    scene.lock()
    reads = [
        "cat M/a.md | wc -l",
        "grep -rn 'rm -rf' M 2>/dev/null",
        "cd M && ls -la 2>&1 | head",
        "sed -n 1,5p M/a.md | sort | uniq -c",
        'D=M; for f in $D/*.md; do echo "$f: $(head -1 "$f")"; done',
        "find M -name '*.md'",
        "/opt/bin/memkeeper lock status --memory M",
        "python3 -I -m memkeeper log --memory M",
    ]
    assert [line for line in reads if scene.denies(line)] == []


def test_powershell(scene):
    scene.lock()
    writes = [
        r"Set-Content M\a.md 'x'",
        r"'x' >> M\a.md",
        r"@'⏎it's new⏎'@ | Set-Content M\a.md",
        r'Remove-Item -Force "$env:HOME\.claude\projects\*\memory\a.md"',
        r"rm -r '~\.claude'",
        "gci M | % { del $_.FullName }",
        "Set-Location M; del a.md",
        r"[IO.File]::WriteAllText('M\a.md', 'x')",
    ]
    others = [r"Select-String x M\*.md 2>$null", r"Get-Content M\a.md | Select-Object -First 3", "del a.md"]
    assert [line for line in writes + others if scene.denies(line, "PowerShell")] == writes


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/c/Users/Jo/a.md", r"C:\Users\Jo\a.md"),
        ("/cygdrive/c/Users", r"C:\Users"),
        ("/c", "C:\\"),
        ("C:/Users/Jo", r"C:\Users\Jo"),
        ("/code/a.md", r"D:\code\a.md"),
        ("c/a.md", r"D:\shop\c\a.md"),
    ],
)
def test_git_bash_paths(monkeypatch, path, expected):
    monkeypatch.setattr(naming, "os", SimpleNamespace(name="nt", path=ntpath))
    assert naming.absolute(path, r"D:\shop") == expected
