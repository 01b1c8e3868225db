"""Run a hook for the plugin. This comes before every tool call, so it imports only what the guard needs anyway."""

import os

from memkeeper.claude.folders import session_settings
from memkeeper.claude.settings import only_managed_hooks_run, read_managed
from memkeeper.install.our_hooks import handlers, hook_name
from memkeeper.moments.running import run


def run_for_plugin(name: str) -> None:
    """The client runs both copies of a hook. When the settings have one, the plugin's copy does nothing."""
    launch = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    in_force = read_managed() if only_managed_hooks_run() else session_settings(launch)
    for settings in in_force:
        if any(hook_name(handler) == name for _, _, _, handler in handlers(settings)):
            run(lambda event: None)  # the client expects its payload to be read
            return
    __import__(f"memkeeper.hooks.{name}", fromlist=["main"]).main()
