import os
import subprocess
import sys

import pytest

from support.world import write

CONFIG = "days: 10\nignore:\n  - link-dangling\n  - rule: index\n    file: draft-*\n  - subject: 古い.md\n"


@pytest.fixture(autouse=True)
def faults(world):
    world.remember("aged", "[[later]]", age_days=20)
    world.remember("draft-one", "A first thought.", listed=False)
    world.remember("unlisted", "Something else.", listed=False)
    write(world.index, world.index.read_text() + "- [Old](古い.md) — use the script\n")


@pytest.mark.parametrize(
    "saved",
    [CONFIG, "\ufeff" + CONFIG.replace("\n", " \r\n"), CONFIG.encode("utf-16"), f"---\n# mine\n{CONFIG}wikidata:"],
)
@pytest.mark.parametrize("scope", ["user", "folder"])
def test_age_and_dismissals(world, saved, scope):
    write(world.config / "memkeeper/config.yaml" if scope == "user" else world.memory / ".memkeeper.yaml", saved)
    assert [(f["rule"], f["file"]) for f in world.findings()] == [("index-orphan", "unlisted.md"), ("old", "aged.md")]


def test_the_folder_adds_to_the_user_and_a_flag_beats_both(world):
    write(world.config / "memkeeper/config.yaml", "days: 10\nignore: index-*")
    write(world.memory / ".memkeeper.yaml", "days: 30\nignore: [link-dangling]")
    assert world.rules() == [] and world.hook("lint") is None
    assert world.rules("--days", 5) == ["old"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dayz: 3", "dayz: no such key"),
        ("days: soon", "days: Input should be a valid integer"),
        ("ignore:\n  - fiel: a.md", "ignore.1.fiel: no such key"),
        ("ignore:\n  - {}", "give a rule, a file or a subject"),
        ("ignore: [path-mising]", 'ignore: There is no rule "path-mising"'),
        ("version: 2", "version:"),
        ("days 3", "expected `key: value` lines"),
        ("ignore:\n\t- old", "line 2"),
        ("# Ours\ndays:\xa03", "Line 2 has a no-break space"),
        ("days:\xa03\nignore: old", "Line 1 has a no-break space"),
        (b"# caf\xe9\n", "UTF-8"),
    ],
)
def test_a_mistake_is_named_and_does_not_silence_the_hook(world, content, message):
    write(world.memory / ".memkeeper.yaml", content)
    assert message in world.run("lint", status=2)
    reply = world.hook("lint")
    assert message in reply["systemMessage"]
    assert "unlisted.md" in reply["hookSpecificOutput"]["additionalContext"]


def test_a_change_to_a_config_that_was_read_before_is_noticed(world):
    path = write(world.memory / ".memkeeper.yaml", "days: 10\nignore: [index, link]\n")
    times = path.stat().st_atime_ns, path.stat().st_mtime_ns

    def rewrite(old, new):
        """To the same size and date, as a sync may."""
        os.utime(write(path, path.read_text().replace(old, new)), ns=times)

    assert world.rules() == world.rules() == ["old"]
    rewrite("10", "30")
    assert world.rules() == []
    rewrite("30", "xx")
    for _ in range(2):
        assert "days: Input should be a valid integer" in world.run("lint", status=2)
    rewrite("xx", "10")
    assert world.rules() == ["old"]
    write(world.config / "memkeeper/config.yaml", "ignore: old")
    assert world.rules() == []
    path.unlink()
    assert "link-dangling" in world.rules()


def test_a_remembered_config_is_the_same_and_spares_the_slow_imports(world):
    write(world.memory / ".memkeeper.yaml", f"{CONFIG}hooks: {{read: false}}\nwikidata: {{language: ja}}\n")
    script = (
        "import sys, memkeeper.core.config as c; print(c.load_config(sys.argv[1])); print('pydantic' in sys.modules)"
    )
    command = [sys.executable, "-X", "utf8", "-c", script, world.memory]
    first, second = (subprocess.check_output(command, encoding="utf-8").splitlines() for _ in range(2))
    assert first[0] == second[0] and "language='ja', silenced=frozenset({'read'})" in first[0]
    assert (first[1], second[1]) == ("True", "False")
