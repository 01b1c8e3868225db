"""The tests themselves are skipped, with a reason, where the system lacks what they use."""

import inspect

import pytest

from support import platforms


def make_script(path):
    path.touch()
    return path


@pytest.fixture
def script(tmp_path):
    return make_script(tmp_path / "script")


def test_the_source_includes_fixtures_and_their_helpers(request, script):
    assert inspect.getsource(make_script) in platforms.source_of(request.node)


@pytest.mark.parametrize(
    ("source", "system", "reason"),
    [
        ("os.mkfifo(path)", "win32", "needs named pipes"),
        ("os.mkfifo(path)", "darwin", ""),
        ("client.why_unavailable()", "darwin", "needs Linux namespaces"),
        ("world.run('lint')", "win32", ""),
    ],
)
def test_the_reason_names_the_need(source, system, reason):
    assert platforms.why_not_here(source, system) == reason
