import functools
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from support import client
from support.world import CHECKOUT, clean_environment


@pytest.fixture(scope="session")
def clone_into():
    def copy(target):
        junk = shutil.ignore_patterns(".*", "tests", "__pycache__", "*.egg-info", "build")
        shutil.copytree(CHECKOUT, target, ignore=junk)
        shutil.copytree(CHECKOUT / ".claude-plugin", target / ".claude-plugin")
        return target

    return copy


@pytest.fixture(scope="session")
def built(tmp_path_factory, clone_into):
    """The `memkeeper` program of a wheel, in an environment of its own, with the checkout gone."""
    root = tmp_path_factory.mktemp("built")
    run = functools.partial(subprocess.run, check=True, capture_output=True, env=clean_environment(root))
    run([sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", root, clone_into(root / "clone")])
    shutil.rmtree(root / "clone")
    run([sys.executable, "-m", "venv", root / "venv"])
    run([root / "venv/bin/pip", "install", *root.glob("*.whl")])
    return root / "venv/bin/memkeeper"


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """A folder with all that pip needs to install memkeeper, for a client that has no network."""
    folder = tmp_path_factory.mktemp("packages")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    command = [sys.executable, "-m", "pip", "wheel", "--wheel-dir", folder, *wanted]
    subprocess.run(command, check=True, capture_output=True, env=clean_environment(tmp_path_factory.mktemp("home")))
    return folder


@pytest.fixture
def require():
    def skip_if(reason):
        if reason:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)

    return skip_if


@pytest.fixture
def bare_client(world, require):
    require(client.why_unavailable())
    return functools.partial(client.run_session, world)


@pytest.fixture
def claude(world, bare_client, built):
    """Starts sessions in a home where the wheel has been installed."""
    subprocess.run(
        [built, "install"], cwd=world.project, env=client.environment(world), check=True, capture_output=True
    )
    return bare_client
