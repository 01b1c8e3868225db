import contextlib
import os
import sys
import zlib
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from support import platforms
from support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

LONGEST_ID = 200
END_OF_INPUT = b"\x04"  # so that a question too many fails the test, and does not hang it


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


def pytest_collection_modifyitems(items):
    if sys.platform == "linux":
        return
    for item in items:
        reason = platforms.why_not_here(platforms.source_of(item))
        if reason:
            item.add_marker(pytest.mark.skip(reason=reason))
