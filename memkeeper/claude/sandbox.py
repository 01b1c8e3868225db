"""The client's sandbox, in which Claude's shell commands can read memory but not write it."""

import os

from memkeeper.claude.folders import session_settings
from memkeeper.claude.settings import setting

# `filesystem.allowWrite` is no remedy: the client keeps the default memory folder closed whatever it says.
EXCLUSION = "memkeeper *"
SETTING = f'"sandbox": {{"excludedCommands": ["{EXCLUSION}"]}}'


def is_inside() -> bool:
    return bool(os.environ.get("SANDBOX_RUNTIME"))


def is_on(launch: str) -> bool:
    return setting(session_settings(launch), "sandbox.enabled") is True


def lets_us_out(launch: str) -> bool:
    """Whether a plain `memkeeper` command runs outside it. The lists of all the files add up."""
    for settings in session_settings(launch):
        excluded = setting([settings], "sandbox.excludedCommands")
        if isinstance(excluded, list) and (EXCLUSION in excluded or "memkeeper:*" in excluded):
            return True
    return False
