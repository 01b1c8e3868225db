"""Install and remove the skills. One that the user wrote or edited is never touched."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from memkeeper import state
from memkeeper.claude.settings import config_dir

SOURCE = Path(__file__).resolve().parent.parent / "skills"
_RECORD = "skills.json"


def skills_dir(scope: str, settings_path: str) -> str:
    """Only the project scope puts skills in the repository, to be committed with its settings."""
    return os.path.join(os.path.dirname(settings_path) if scope == "project" else config_dir(), "skills")


def _each(folder: str) -> Iterator[tuple[Path, bytes, bool]]:
    """Each skill's path and text, and whether what is there now is the user's own."""
    written = state.read_record(state.state_path(_RECORD)).get("files", {})
    for source in sorted(SOURCE.glob("*/SKILL.md")):
        path, text = Path(folder, source.parent.name, "SKILL.md"), source.read_bytes()
        present = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else None
        ours = present is None or _digest(present) in (_digest(text), written.get(str(path)))
        yield path, text, not ours or path.is_symlink() or path.parent.is_symlink()


def _digest(text: bytes) -> str:
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()


def install_skills(folder: str, dry_run: bool) -> Iterator[str]:
    written, names = state.read_record(state.state_path(_RECORD)).get("files", {}), []
    for path, text, theirs in _each(folder):
        if theirs:
            yield f"Left your own {path} as it is."
            continue
        names.append(f"/{path.parent.name}")
        if not dry_run:
            path.parent.mkdir(parents=True, exist_ok=True)
            state.write_atomically(str(path), text, 0o644)
            written[str(path)] = _digest(text)
            state.write_record(state.state_path(_RECORD), {"files": written})
    if names:
        yield f"{'Would install' if dry_run else 'Installed'} {', '.join(names)} in {folder}"


def remove_skills(folder: str, dry_run: bool) -> Iterator[str]:
    for path, _, theirs in _each(folder):
        if theirs:
            yield f"Left your own {path} as it is."
        elif path.exists() and dry_run:
            yield f"Would remove {path}"
        elif path.exists():
            path.unlink()
            yield f"Removed the /{path.parent.name} skill."
            with contextlib.suppress(OSError):  # unless something else is in them
                path.parent.rmdir()
                path.parent.parent.rmdir()
