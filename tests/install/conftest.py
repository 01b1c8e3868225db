from pathlib import Path

import pytest

from memkeeper.install import doctor_hooks, installer
from memkeeper.install.trial import try_hook

_passed = set()


@pytest.fixture(autouse=True)
def each_trial_once(world, monkeypatch, pytestconfig):
    """`install` and `doctor` start every hook. Only `--slow` repeats a trial that has passed with the same files."""

    def try_once(handler):
        files = (Path(world.config, "memkeeper", name) for name in ("bin/memkeeper-hook", "config.yaml"))
        trial = repr(handler), *(file.exists() and file.read_bytes() for file in files)
        fault = "" if trial in _passed else try_hook(handler)
        if not fault:
            _passed.add(trial)
        return fault

    if not pytestconfig.option.slow:
        monkeypatch.setattr(installer, "try_hook", try_once)
        monkeypatch.setattr(doctor_hooks, "try_hook", try_once)
