import contextlib
import os
import sys
import zlib
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from support import platforms, tiers
from support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

LONGEST_ID = 200
END_OF_INPUT = b"\x04"  # so that a question too many fails the test, and does not hang it
END_TO_END = Path(__file__).parent / "e2e"
IN_MEMORY = "/dev/shm"
ROOM_FOR_SCRATCH = 2**30


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow, and every property example")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left out unless --slow is given")
    tiers.choose("slow" if config.option.slow else "quick")
    # In memory, fsync costs nothing. The client's sandbox hides /dev/shm, and one tier should meet a real disk.
    if not config.option.slow and can_keep_scratch_in_memory():
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", IN_MEMORY)


def can_keep_scratch_in_memory():
    """A container's /dev/shm is often small, and does not run the programs that tests write."""
    if sys.platform != "linux" or not os.access(IN_MEMORY, os.W_OK):
        return False
    mount = os.statvfs(IN_MEMORY)
    return mount.f_bavail * mount.f_frsize > ROOM_FOR_SCRATCH and not mount.f_flag & os.ST_NOEXEC


@pytest.fixture(autouse=True)
def world(tmp_path):
    """Every test, whether or not it asks, runs with a scratch home and config folder."""
    world = World(tmp_path)
    with mock.patch.dict(os.environ, world.environment, clear=True):
        yield world


@pytest.fixture
def terminal(world):
    """Run a command at a terminal, typing ahead, and return all that the screen was sent."""

    def run(*arguments, typed="", status=0, **env):
        ours, theirs = os.openpty()
        process = world.spawn(*arguments, stdin=theirs, stdout=theirs, stderr=theirs, env={"NO_COLOR": "1", **env})
        os.close(theirs)
        os.write(ours, typed.encode() + END_OF_INPUT)
        sent = b""
        with open(ours, "rb", buffering=0) as screen, contextlib.suppress(OSError):  # Linux ends with an error
            while chunk := screen.read(4096):
                sent += chunk
        assert process.wait(60) == status, sent.decode()
        return sent.decode().replace("\r\n", "\n")

    return run


def pytest_make_parametrize_id(val):
    """pytest puts a test's id in an environment variable, and Windows limits the length of those."""
    if isinstance(val, str | bytes) and len(val) > LONGEST_ID:
        return f"long-{zlib.crc32(ascii(val).encode()):08x}"
    return None


class PosixOnlyModule(pytest.Module):
    def collect(self):
        pytest.skip("imports a module that needs POSIX")


def pytest_pycollect_makemodule(module_path, parent):
    if os.name == "nt" and platforms.POSIX_IMPORT.search(module_path.read_text(encoding="utf-8")):
        return PosixOnlyModule.from_parent(parent, path=module_path)
    return None


def pytest_itemcollected(item):
    if END_TO_END in item.path.parents:
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(config, items):
    if not config.option.slow:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
    if sys.platform != "linux":
        skip_what_cannot_run_here(items)


def skip_what_cannot_run_here(items):
    for item in items:
        reason = platforms.why_not_here(platforms.source_of(item))
        if reason:
            item.add_marker(pytest.mark.skip(reason=reason))
