"""Which Python the plugin builds with, and when it builds."""

import shutil
import subprocess
import sys

import pytest

from support.world import CHECKOUT, write


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins for Python are shell scripts")
@pytest.mark.parametrize("name", ["python3", "python3.11", "python3.15", "python3.27"])
def test_a_newer_python_is_found_behind_an_old_one(tmp_path, name):
    old, new = tmp_path / "system", tmp_path / "my tools"
    for program in (old / "python3", old / "python3.10"):
        write(program, "#!/bin/sh\nexit 1\n").chmod(0o755)
    write(new / name, '#!/bin/sh\necho "$0"\n').chmod(0o755)
    for program in ("cat", "cksum", "mkdir"):
        (old / program).symlink_to(shutil.which(program))
    environment = {
        "PATH": f"{old}:{new}",
        "HOME": str(tmp_path),
        "CLAUDE_PLUGIN_ROOT": str(CHECKOUT),
        "CLAUDE_PLUGIN_DATA": str(tmp_path / "data"),
    }
    command = ["/bin/sh", CHECKOUT / ".claude-plugin/prepare.sh"]
    assert subprocess.run(command, env=environment, capture_output=True, text=True).stdout == f"{new / name}\n"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Python is a shell script")
def test_a_change_at_any_depth_of_the_source_calls_for_a_new_build(tmp_path):
    root = tmp_path / "plugin"
    sources = [path.relative_to(CHECKOUT) for path in CHECKOUT.glob("memkeeper/**/*.py")]
    one_at_each_depth = {len(path.parts): path for path in sources}.values()
    write(tmp_path / "bin/python3", '#!/bin/sh\necho "$@"\n').chmod(0o755)
    environment = {
        "PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "CLAUDE_PLUGIN_ROOT": str(root),
        "CLAUDE_PLUGIN_DATA": str(tmp_path / "data"),
    }
    builds = set()
    for path in one_at_each_depth:
        write(root / path, "changed = True\n")
        command = ["/bin/sh", CHECKOUT / ".claude-plugin/prepare.sh"]
        builds.add(subprocess.run(command, env=environment, capture_output=True).stdout)
    assert len(builds) == len(one_at_each_depth)
