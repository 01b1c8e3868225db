import pytest
from hypothesis import given
from hypothesis import strategies as st

from memkeeper.core.shell import simple_commands


def words(line, **options):
    return [command.words for command in simple_commands(line, **options)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cd web && git push -f|tee log; ls &", [["cd", "web"], ["git", "push", "-f"], ["tee", "log"], ["ls"]]),
        ("git commit -m 'a; b' -m \"c && d\"", [["git", "commit", "-m", "a; b", "-m", "c && d"]]),
        ("rm a\\ b \\\n c '' # rm d\nls a#b", [["rm", "a b", "c", ""], ["ls", "a#b"]]),
        ("echo \"$(rm a) `rm b`\" '$(rm c)'", [["rm", "a"], ["rm", "b"], ["echo", "$() $()", "$(rm c)"]]),
        ("if true; then (cd a; ls); fi", [["true"], ["cd", "a"], ["ls"]]),
        ("diff <(sort a) b", [["sort", "a"], ["diff", "$()", "b"]]),
        ("echo $((1 > 2)) ${a:->} $'it\\'s'", [["echo", "$((1 > 2))", "${a:->}", "it's"]]),
        ("echo \"$(cat <<'E'\nDon't) rm a\nE\n)\"; ls", [["cat"], ["echo", "$()"], ["ls"]]),
        ('echo "unclosed; rm a', [["echo", "unclosed; rm a"]]),
    ],
)
def test_bash(line, expected):
    assert words(line) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"gci C:\a | % { del $_ }", [["gci", r"C:\a"], ["%"], ["del", "$_"]]),
        ("@'\r\nit's; new\r\n'@ | sc a` b", [["it's; new"], ["sc", "a b"]]),
        ('<# del a #> echo "a`"; b"', [["echo", 'a"; b']]),
    ],
)
def test_powershell(line, expected):
    assert words(line, is_powershell=True) == expected


def test_redirects_and_heredocs_are_no_words():
    first, second = simple_commands("cat <in 2>&1 >out 2>/dev/null <<-A <<<text\nrm a\n\tA\nls &>>'the log'")
    assert (first.words, first.reads, first.writes, first.input) == (["cat"], ["in"], ["out"], ["text", "rm a"])
    assert (second.words, second.writes) == (["ls"], ["the log"])


def test_a_word_knows_whether_it_was_quoted():
    assert [word.is_quoted for word in words("a 'b' c\"d\" e")[0]] == [False, True, True, False]


SYNTAX = r"""' " ` \ $ ${ $( $(( $' ( ) { } ; & | < << <<< > >& <( # <# @' a"""
PIECES = [*SYNTAX.split(), " ", "\n"]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.booleans())
def test_nothing_that_follows_loses_the_first_command(pieces, is_powershell):
    assert words("rm a; " + "".join(pieces), is_powershell=is_powershell)[0] == ["rm", "a"]
