"""A small project whose memory has gone stale, for trying the lint without a memory folder."""

import os
import shutil
import subprocess
from pathlib import Path

_PROJECT = {
    "src/lib/audit.ts": "export function logAudit(event: string) {}\n",
    "prompts/voice.md": "Write plainly.\n",
    "package.json": '{"scripts": {"test": "vitest", "deploy:staging": "./deploy staging"}}\n',
}
_MEMORIES = {
    "auditing": ("Every route writes an audit record", "Call `logAudit()` from `src/lib/audit.ts`."),
    "releases": ("Release to staging from main only", "Run `npm run deploy:staging`. See [[merge-freze]]."),
    "voice": ("Read the voice prompt before drafting", "It is in `prompts/voice.md`."),
    "merge-freeze": ("Hold merges during the audit", "No merges until 30 November 2024."),
    "tax-rounding": ("Round tax per line, not per order", "Finance asked for this."),
}


def build_demo(root: Path) -> tuple[Path, Path]:
    """Return the memory folder and the project."""
    memory, project = root / "memory", root / "shop"
    _write(project, _PROJECT)
    _commit(project, "Start")
    (project / "src/lib/audit.ts").rename(project / "src/trail.ts")
    (project / "prompts/voice.md").unlink()
    _write(project, {"package.json": _PROJECT["package.json"].replace("deploy:", "ship:")})
    _commit(project, "Move on")
    entries = [f"- [{name}]({name}.md) — {text[0]}\n" for name, text in _MEMORIES.items() if name != "tax-rounding"]
    _write(
        memory,
        {"MEMORY.md": "".join(entries) + "- [Old deploy](old-deploy.md) — use the blue-green script\n"},
    )
    for name, (description, body) in _MEMORIES.items():
        _write(
            memory,
            {f"{name}.md": f"---\nname: {name}\ndescription: {description}\ntype: project\n---\n{body}\n"},
        )
    return memory, project


def _write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def _commit(project: Path, message: str) -> None:
    if not shutil.which("git"):
        return
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", message]):
        subprocess.run([*git, *arguments], cwd=project, env=environment, capture_output=True, check=True)
