import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from support.world import World

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def world(tmp_path):
    """Every test, whether or not it asks, runs with a scratch home and config folder."""
    world = World(tmp_path)
    with mock.patch.dict(os.environ, world.environment, clear=True):
        yield world
