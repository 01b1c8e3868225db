"""The text of batch files. tests/wine runs them."""

import pytest

from memkeeper.core import cmd_script


@pytest.fixture(autouse=True)
def home(world, monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\Zoë")


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        ("-Xutf8", "-Xutf8"),
        (r"C:\R&D\python.exe", r'"C:\R&D\python.exe"'),
        (r"C:\a^b(1),c;d=e", r'"C:\a^b(1),c;d=e"'),
        (r"C:\100%\%PATH%", r'"C:\100%%\%%PATH%%"'),
        (r"C:\Users\Zoë\python.exe", r'"%USERPROFILE%\python.exe"'),
        (r"C:\Users\Zoë2\python.exe", r'"C:\Users\Zoë2\python.exe"'),
    ],
)
def test_an_argument_stays_text(argument, written):
    assert cmd_script.quoted(argument) == written


def test_a_quoted_folder_in_path_does_not_end_the_value():
    assert cmd_script.assignment("PATH", r'C:\bin;"C:\R&D"') == r'set "PATH=C:\bin;C:\R&D"'


def test_the_code_page_changes_only_around_a_line_that_needs_it():
    assert cmd_script.read_as_utf8("set A=b") == ["set A=b"]
    remember, switch, line, restore = cmd_script.read_as_utf8("set A=é")
    assert "MEMKEEPER_CODE_PAGE=%%p" in remember
    assert "65001" in switch
    assert line == "set A=é"
    assert "%MEMKEEPER_CODE_PAGE%" in restore
