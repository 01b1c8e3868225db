"""Commit to a scratch repository that memkeeper has made itself, for the demo and the hooks' trial."""

import os
import subprocess
from pathlib import Path

from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import find_git


def commit_sample(root: Path, subject: str, when: int) -> bool:
    """False where there is no git. The same files, subject and time give the same commit."""
    try:
        git = [find_git(), "-c", "user.name=demo", "-c", "user.email=demo@example.invalid"]
    except NoAnswer:
        return False
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environment |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{when} +0000")
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", subject]):
        subprocess.run([*git, *arguments], cwd=root, env=environment, capture_output=True, check=True)
    return True
