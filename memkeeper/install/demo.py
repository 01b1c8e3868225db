"""A small project whose memory has gone stale, for trying the lint without a memory folder."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from memkeeper.core.config import Config
from memkeeper.core.text import DAY
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import Snapshot
from memkeeper.project.samples import commit_sample

_STARTED = 1_772_452_800  # 2 March 2026
_WRITTEN = _STARTED + 30 * DAY
_MOVED_ON = _STARTED + 60 * DAY
_PROJECT = {
    "src/audit.ts": "export function logAudit(event: string) {\n  return rows.push(event);\n}\n",
    "src/net.ts": "export const MAX_RETRIES = 3;\n",
    "package.json": '{"scripts": {"test": "vitest", "deploy:staging": "./deploy staging"}}\n',
}
_MEMORIES = {
    "auditing": ("Every route writes an audit record", "Call `logAudit()` from `src/audit.ts`."),
    "releases": ("Release to staging from main only", "Run `npm run deploy:staging`. See [[merge-freze]]."),
    "retries": ("A fourth failure is final", "`MAX_RETRIES` is 3, so do not wrap calls in a loop."),
    "merge-freeze": ("Hold merges during the audit", "No merges until 30 April 2026."),
    "tax-rounding": ("Round tax per line, not per order", "Finance asked for this."),
}
_UNLISTED = "tax-rounding"


@contextlib.contextmanager
def demo_scope() -> Iterator[LintScope]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["CLAUDE_CONFIG_DIR"] = scratch  # so that nothing of the user's is read or written
        memory, project = build_demo(Path(scratch))
        yield LintScope(Snapshot.read(str(memory)), str(project), Config())


def build_demo(root: Path) -> tuple[Path, Path]:
    """Return the memory folder and the project."""
    memory = root / "memory"
    project = root / "shop"
    _write(project, _PROJECT)
    commit_sample(project, "Start", _STARTED)
    (project / "src/audit.ts").rename(project / "src/trail.ts")
    commit_sample(project, "Rename the audit module", _MOVED_ON)
    _write(project, {"src/net.ts": "export const MAX_RETRIES = 5;\n"})
    commit_sample(project, "Retry more often", _MOVED_ON + DAY)
    _write(project, {"package.json": _PROJECT["package.json"].replace("deploy:", "ship:")})
    commit_sample(project, "Call deploying shipping", _MOVED_ON + 2 * DAY)
    _write_memory(memory)
    return memory, project


def _write_memory(memory: Path) -> None:
    entries = []
    for name, (description, body) in _MEMORIES.items():
        _write(memory, {f"{name}.md": f"---\nname: {name}\ndescription: {description}\ntype: project\n---\n{body}\n"})
        os.utime(memory / f"{name}.md", (_WRITTEN, _WRITTEN))
        if name != _UNLISTED:
            entries.append(f"- [{name}]({name}.md) — {description}\n")
    entries.append("- [Old deploy](old-deploy.md) — use the blue-green script\n")
    _write(memory, {"MEMORY.md": "".join(entries)})


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
