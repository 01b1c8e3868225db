"""Find a project's memory folder exactly as the client does."""

import os
import sys

from memkeeper.claude.settings import managed_files, own_files, read_settings, setting
from memkeeper.core.dot_git import git_folders, pointed_to
from memkeeper.core.paths import config_dir, lineage, same_file

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from memkeeper.claude.settings import Settings

AGENT_FOLDERS = ("agent-memory", "agent-memory-local")  # in .claude, each with a folder to a subagent
_SLUG_LIMIT = 200
_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def slug(path: str) -> str:
    """The name of a path's folder under `projects`."""
    if sys.platform == "darwin" and not path.isascii():  # there an accent may come as a character of its own
        import unicodedata  # the hooks' fast paths come through here, and few of them need it

        path = unicodedata.normalize("NFC", path)
    units = memoryview(path.encode("utf-16", "surrogatepass")[2:]).cast("H")
    name = "".join(map(_slug_character, units))
    if len(name) <= _SLUG_LIMIT:
        return name
    return f"{name[:_SLUG_LIMIT]}-{_base36(_slug_hash(units))}"


def _slug_character(unit: int) -> str:
    character = chr(unit)
    if character.isascii() and character.isalnum():
        return character
    return "-"


def _slug_hash(units: memoryview) -> int:
    number = 0
    for unit in units:
        number = (31 * number + unit) % 2**32
    return min(number, 2**32 - number)  # the absolute value of a signed 32-bit number


def _base36(number: int) -> str:
    digits = ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits or "0"


def checkout_root(start: str) -> str:
    """The nearest folder with a `.git` entry, even an empty one; without one, `start` itself."""
    start = os.path.realpath(start)
    for folder in lineage(start):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
    return start


def project_root(start: str) -> str:
    """The folder that names the project: for a linked worktree, its main checkout."""
    root = checkout_root(start)
    own, shared = git_folders(root)
    if own == shared:
        return root
    if pointed_to(own, "gitdir") != os.path.join(root, ".git"):  # moved, and not repaired
        return root
    if os.path.basename(shared) == ".git":
        return os.path.dirname(shared)
    return shared  # a bare repository


def session_settings(launch: str) -> "list[Settings]":
    """The settings that a session started there obeys, strongest first."""
    return read_settings(launch, project_root(launch))


def session_settings_files(launch: str) -> list[str]:
    """Their files, strongest first. Some may not exist."""
    return [*managed_files(), *own_files(launch, project_root(launch))]


def projects_dir() -> str:
    return os.path.join(os.environ.get("CLAUDE_CODE_REMOTE_MEMORY_DIR") or config_dir(), "projects")


def memory_dir(launch: str) -> str:
    """The memory folder of a session started in `launch`. It may not exist yet."""
    root = project_root(launch)
    override = accepted_dir(os.environ.get("CLAUDE_COWORK_MEMORY_PATH_OVERRIDE"))
    chosen = override or accepted_dir(setting(read_settings(launch, root), "autoMemoryDirectory"))
    return chosen or os.path.join(projects_dir(), _fixed_name() or slug(root), "memory")


def transcripts_dir(launch: str) -> str:
    """Unlike memory, transcripts go by the launch folder itself."""
    return os.path.join(config_dir(), "projects", _fixed_name() or slug(os.path.realpath(launch)))


def accepted_dir(chosen: object) -> str:
    """The folder that a setting names. Empty for a value that the client passes over."""
    if not isinstance(chosen, str) or "\0" in chosen:
        return ""
    if chosen.startswith(("~/", "~\\")):
        chosen = os.path.expanduser(chosen)
    path = os.path.normpath(chosen)
    is_too_wide = len(path) <= 3 or path == os.path.expanduser("~")
    if is_too_wide or not os.path.isabs(path):
        return ""
    return path


def _fixed_name() -> str:
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    is_plain = name.isascii() and name.replace("-", "a").replace("_", "a").isalnum()
    if is_plain and os.environ.get("CLAUDE_CONFIG_DIR"):
        return name
    return ""


def memory_is_on(launch: str) -> bool:
    scopes = session_settings(launch)
    switch = setting(scopes, f"env.{_SWITCH}")
    is_hook = "CLAUDE_PROJECT_DIR" in os.environ  # the client has put the settings into a hook's environment
    if switch is None or is_hook:
        switch = os.environ.get(_SWITCH, switch)
    word = str(switch).strip().lower()
    if word in ("1", "true", "yes", "on"):
        return False
    if word in ("0", "false", "no", "off"):
        return True
    return setting(scopes, "autoMemoryEnabled") is not False


def is_standard_memory_dir(path: str) -> bool:
    """Whether the client keeps some project's or some subagent's memory at this path."""
    parent, name = os.path.split(path)
    above, kind = os.path.split(parent)
    if name == "memory":
        return same_file(above, projects_dir())
    is_claude = os.path.basename(above) == ".claude"
    return kind in AGENT_FOLDERS and (is_claude or same_file(above, config_dir()))
