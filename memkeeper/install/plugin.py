"""The plugin as installed: whether it is on, and the files in its data folder, which the client deletes with it."""

import os
import re
import shlex

from memkeeper.claude.folders import session_settings
from memkeeper.core import state
from memkeeper.core.command_line import PROGRAM, python_command
from memkeeper.core.paths import config_dir
from memkeeper.install import environment, launchers
from memkeeper.install.wiring import Json

# .claude-plugin/prepare.sh knows the first two names as well.
LAUNCHER = "memkeeper-hook"
BUILT = "built"  # the checksum of the source that the environment was built from
FAILURE = "build-failure.log"


def enabled_in(scopes: list[Json]) -> str:
    """Our id, such as `memkeeper@memkeeper`, if these settings switch the plugin on."""
    switches: Json = {}
    for settings in reversed(scopes):
        if isinstance(settings.get("enabledPlugins"), dict):
            switches.update(settings["enabledPlugins"])
    for plugin_id, is_on in switches.items():
        if is_on and plugin_id.startswith("memkeeper@"):
            return plugin_id
    return ""


def enabled(launch: str) -> str:
    return enabled_in(session_settings(launch))


def data_dir(plugin_id: str) -> str:
    plugins = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or os.path.join(config_dir(), "plugins")
    return os.path.join(plugins, "data", re.sub(r"[^A-Za-z0-9_-]", "-", plugin_id))


def write_launchers(data: str) -> None:
    """Runs in the plugin's environment, and points the launchers at it."""
    *python, _, _ = python_command("memkeeper")
    start = shlex.join(part.replace(os.sep, "/") for part in python)
    code = "from memkeeper.install.plugin_hook import run_for_plugin; run_for_plugin('$1')"
    script = f'#!/bin/sh\nexec {start} -c "{code}"\n'
    state.write_atomically(os.path.join(data, LAUNCHER), os.fsencode(script), 0o755)
    # These serve Claude's shell and a team's committed hooks. Those of a working install stay its own.
    has_hook_launcher = os.path.exists(state.state_path("bin", "memkeeper-hook"))
    if not has_hook_launcher or not environment.succeeds([state.state_path("bin", PROGRAM), "--version"]):
        launchers.write_launchers()
