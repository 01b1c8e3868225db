"""Find a project's memory folder exactly as the client does."""

import os

from memkeeper.claude.settings import config_dir, read_settings, setting

_SLUG_LIMIT = 200
_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


def slug(path: str) -> str:
    codes = memoryview(path.encode("utf-16", "surrogatepass")[2:]).cast("H")
    name = "".join(chr(code) if code < 128 and chr(code).isalnum() else "-" for code in codes)
    if len(name) <= _SLUG_LIMIT:
        return name
    number = 0
    for code in codes:
        number = (31 * number + code) % 2**32
    number, digits = min(number, 2**32 - number), ""  # the absolute value of a signed 32-bit number
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{name[:_SLUG_LIMIT]}-{digits or 0}"


def lineage(path: str) -> list[str]:
    """The path and each folder above it, nearest first."""
    found = [path]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies below it, going by the names alone."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def checkout_root(start: str) -> str:
    """The nearest folder with a `.git` entry, even an empty one; without one, `start` itself."""
    start = os.path.realpath(start)
    return next((path for path in lineage(start) if os.path.exists(os.path.join(path, ".git"))), start)


def project_root(start: str) -> str:
    """The folder that names the project: for a linked worktree, its main checkout."""
    root = checkout_root(start)
    try:
        private = _pointer(root, ".git", "gitdir:")
        common = _pointer(private, "commondir")
        if _pointer(private, "gitdir") != os.path.join(root, ".git"):  # moved, and not repaired
            return root
    except (OSError, ValueError):
        return root
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def _pointer(folder: str, name: str, prefix: str = "") -> str:
    with open(os.path.join(folder, name), "rb") as file:
        target = os.fsdecode(file.read(8192)).removeprefix(prefix).strip()
    return os.path.realpath(os.path.join(folder, target))


def projects_dir() -> str:
    return os.path.join(os.environ.get("CLAUDE_CODE_REMOTE_MEMORY_DIR") or config_dir(), "projects")


def memory_dir(launch: str) -> str:
    """The memory folder of a session started in `launch`. It may not exist yet."""
    root = project_root(launch)
    override = os.environ.get("CLAUDE_COWORK_MEMORY_PATH_OVERRIDE")
    for chosen in (override, setting(read_settings(launch, root), "autoMemoryDirectory")):
        if path := accepted_dir(chosen):
            return path
    return os.path.join(projects_dir(), _fixed_name() or slug(root), "memory")


def accepted_dir(chosen: object) -> str:
    """The folder that a setting names. Empty for a value that the client passes over."""
    if not isinstance(chosen, str) or "\0" in chosen:
        return ""
    path = os.path.normpath(os.path.expanduser(chosen) if chosen[:2] in ("~/", "~\\") else chosen)
    return path if os.path.isabs(path) and len(path) > 3 and path != os.path.expanduser("~") else ""


def _fixed_name() -> str:
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    plain = name.isascii() and name.replace("-", "a").replace("_", "a").isalnum()
    return name if plain and os.environ.get("CLAUDE_CONFIG_DIR") else ""


def memory_is_on(launch: str) -> bool:
    scopes = read_settings(launch, project_root(launch))
    variables = [scope["env"] for scope in scopes if isinstance(scope.get("env"), dict)]
    switch = str(setting([*variables, dict(os.environ)], _SWITCH)).strip().lower()
    if switch in ("1", "true", "yes", "on"):
        return False
    return switch in ("0", "false", "no", "off") or setting(scopes, "autoMemoryEnabled") is not False


def is_standard_memory_dir(path: str) -> bool:
    """Whether the client keeps some project's or some subagent's memory at this path."""
    parent, name = os.path.split(path)
    above, kind = os.path.split(parent)
    if name == "memory":
        return same_file(above, projects_dir())
    is_claude = os.path.basename(above) == ".claude"
    return kind in ("agent-memory", "agent-memory-local") and (is_claude or same_file(above, config_dir()))


def same_file(one: str, other: str) -> bool:
    """Compare by identity, which sees through symlinks and a file system that ignores case."""
    try:
        return one == other or os.path.samefile(one, other)
    except OSError:
        return False
