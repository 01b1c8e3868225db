"""Install and remove the skills. One that the user wrote or edited is never touched."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from memkeeper.core import state
from memkeeper.core.paths import config_dir

SOURCE = Path(__file__).resolve().parent.parent / "skills"
_RECORD = "skills.json"


def names() -> list[str]:
    return sorted(source.parent.name for source in SOURCE.glob("*/SKILL.md"))


def skills_dir(scope: str, settings_path: str) -> str:
    """Only the project scope puts skills in the repository, to be committed with its settings."""
    if scope == "project":
        return os.path.join(os.path.dirname(settings_path), "skills")
    return os.path.join(config_dir(), "skills")


def _written() -> dict[str, str]:
    """Each file that we wrote, with the digest of what we wrote."""
    return dict(state.read_record(state.state_path(_RECORD)).get("files", {}))


def _digest(text: bytes) -> str:
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()


def _our_text(name: str) -> bytes:
    return (SOURCE / name / "SKILL.md").read_bytes()


def _is_the_users(path: Path) -> bool:
    if path.is_symlink() or path.parent.is_symlink():
        return True
    if not path.is_file():
        return False
    ours = (_digest(_our_text(path.parent.name)), _written().get(str(path)))
    return _digest(path.read_bytes()) not in ours


def install_skills(folder: str, dry_run: bool) -> Iterator[str]:
    installed = []
    for name in names():
        path = Path(folder, name, "SKILL.md")
        if _is_the_users(path):
            yield f"Left your own {path} as it is."
            continue
        installed.append(f"/{name}")
        if not dry_run:
            _write(path, _our_text(name))
    if installed:
        verb = "Would install" if dry_run else "Installed"
        yield f"{verb} {', '.join(installed)} in {folder}"


def _write(path: Path, text: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    state.write_atomically(str(path), text, 0o644)
    state.write_record(state.state_path(_RECORD), {"files": {**_written(), str(path): _digest(text)}})


def remove_skills(folder: str, dry_run: bool) -> Iterator[str]:
    for name in names():
        path = Path(folder, name, "SKILL.md")
        if _is_the_users(path):
            yield f"Left your own {path} as it is."
        elif path.exists() and dry_run:
            yield f"Would remove {path}"
        elif path.exists():
            path.unlink()
            yield f"Removed the /{name} skill."
            with contextlib.suppress(OSError):  # unless something else is in them
                path.parent.rmdir()
                path.parent.parent.rmdir()
