"""Shell commands under another's lock. Where it can be run, a real Bash confirms what a command does."""

import ntpath
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memkeeper.lock import targets

from support.commands import Scene, table

POWERSHELL_WRITES = r"""
Set-Content M\a.md 'x'
Add-Content -Value 'x' -Path "M\a.md"
'x' | Out-File -Encoding utf8 M\a.md
'x' | Out-File -Append "M\a.md"
'x' >> M\a.md
@'⏎it's new⏎'@ | Set-Content M\a.md
(Get-Content M\a.md) -replace 'a', 'b' | Set-Content M\a.md
Remove-Item -Force "$env:HOME\.claude\projects\*\memory\a.md"
Remove-Item a.md, M\a.md
rm -r '~\.claude'
Copy-Item a.md -Destination M\b.md
Copy-Item -Dest M a.md
Move-Item M\a.md OUT
Rename-Item M\a.md c.md
Get-ChildItem M | Remove-Item
gci M -Filter *.md | Where-Object { $_.Length -gt 0 } | % { del $_.FullName }
foreach ($f in Get-ChildItem M) { Clear-Content $f }
$d = 'M'; New-Item -ItemType File "$D\c.md"
$p=Join-Path M a.md; Set-Content $p x
Set-Content (Join-Path 'M' 'a.md') x
New-Item -Path M -Name c.md
if (Test-Path M\a.md) { Remove-Item M\a.md }
Set-Location M; del a.md
bash -c 'rm M/a.md'
"""
POWERSHELL_HARMLESS = r"""
Get-Content M\a.md | Set-Content copy.md
Copy-Item M\a.md copy.md
Copy-Item -Recurse -Path M -Destination OUT
Get-ChildItem M | Copy-Item -Destination OUT
Set-Content notes.txt M\a.md
Select-String x M\*.md 2>$null
cd M; Get-Content a.md 2>&1 > $null
cd M; Set-Content -Encoding utf8 -Path OUT\x.md -Value a.md
cd M; Remove-Item OUT\x.md -ErrorAction SilentlyContinue
Remove-Item M\a.md -WhatIf
New-Item -ItemType Directory -Force M
Get-ChildItem ~\.claude\projects -Recurse -Filter *.jsonl | Remove-Item
gci M | % { Set-Content $_.Name x }
Push-Location M; Pop-Location; del a.md
Write-Host "del M\a.md" # > M\a.md
<# del M\a.md #> Get-Date
function Drop { del M\a.md }
"""


@pytest.fixture
def scene(tmp_path, monkeypatch):
    scene = Scene(tmp_path.resolve())
    for name, value in scene.environment.items():
        monkeypatch.setenv(name, value)
    scene.lock()
    return scene


@pytest.mark.parametrize(("line", "may_run"), table("writes.txt"))
def test_a_plain_write_is_denied(scene, line, may_run):
    assert scene.denies(line)
    if may_run and sys.platform == "linux":
        assert scene.is_changed_by(line)


@pytest.mark.parametrize(("line", "may_run"), table("harmless.txt"))
def test_a_harmless_command_passes(scene, line, may_run):
    assert scene.reply(line) is None
    if may_run and sys.platform == "linux":
        assert not scene.is_changed_by(line)


@pytest.mark.parametrize("line", POWERSHELL_WRITES.strip().split("\n"))
def test_a_powershell_write_is_denied(scene, line):
    assert scene.denies(line, "PowerShell")


@pytest.mark.parametrize("line", POWERSHELL_HARMLESS.strip().split("\n"))
def test_harmless_powershell_passes(scene, line):
    assert scene.reply(line, "PowerShell") is None


@pytest.mark.parametrize("opening", ["${a:-", "$(", "( ", "{ ", '"$(', "while ", "a=(", "f() ", "env ", "eval "])
def test_past_the_nesting_limit_it_says_so_and_checks_what_came_before(scene, opening):
    assert "nested more than 40 deep" in scene.reply(opening * 100)["systemMessage"]
    assert scene.denies("rm M/a.md; " + opening * 100)


def test_a_variable_that_keeps_doubling_is_given_up(scene):
    assert scene.denies("a=x; " + "a=$a$a; " * 100 + "rm M/a.md")


SYNTAX = r"""' " ` \ $ ${ $( $(( (( ( ) { } [[ ]] ; ;; & && | || < << <<< > >& <( = , . # ~ * ⏎ @ @' - -- ! % a a= M"""
WORDS = "cd for in do done while case esac function find -exec -name xargs -I rm cp tar git sed -i bash -c read foreach"
PIECES = f"{SYNTAX} {WORDS}".split()


@pytest.mark.parametrize("tool", ["Bash", "PowerShell"])
def test_no_text_makes_it_fail_or_hang(scene, tool):
    @settings(max_examples=300)
    @given(st.lists(st.sampled_from([*PIECES, *(f"{piece} " for piece in PIECES)]), max_size=14))
    def check(pieces):
        assert "without a full check" not in str(scene.reply("".join(pieces), tool))

    check()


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
    monkeypatch.setattr(targets, "os", SimpleNamespace(name="nt", path=ntpath))
    assert targets.absolute(path, r"D:\shop") == expected
