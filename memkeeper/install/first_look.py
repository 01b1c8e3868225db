"""The first lint that a new user sees: of their own project after an install, or of the sample project."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from memkeeper.core.config import Config
from memkeeper.install.demo import build_demo
from memkeeper.lint.runner import checked_config
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import Snapshot


def own_check(folder: str, launch: str) -> LintScope | None:
    """Nothing for a project that has no memory folder yet."""
    if not os.path.isdir(folder):
        return None
    return LintScope(Snapshot.read(folder), launch, checked_config(folder))


@contextlib.contextmanager
def demo_check() -> Iterator[LintScope]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["CLAUDE_CONFIG_DIR"] = scratch  # so that nothing of the user's is read or written
        memory, project = build_demo(Path(scratch))
        yield LintScope(Snapshot.read(str(memory)), str(project), Config())
