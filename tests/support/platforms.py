"""Tell from a test's source what it needs of the system, so that it is skipped with a reason elsewhere."""

import functools
import inspect
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

LINUX = ("linux",)
POSIX = ("linux", "darwin")
# What gives a need away, where it is met, and its name.
NEEDS = [
    (r"why_unavailable|unshare", LINUX, "Linux namespaces"),
    (r"/proc/|/dev/full", LINUX, "Linux's /proc and /dev"),
    (r"fsdecode\(b", LINUX, "file names that are not UTF-8"),
    (r"mkfifo", POSIX, "named pipes"),
    (r"openpty", POSIX, "a pseudo-terminal"),
    (r"signal\.SIG|os\.kill|os\.fork", POSIX, "fork and signals"),
    (r"\bchmod\(|st_mode &|os\.gete?uid", POSIX, "POSIX file modes and users"),
    (r"/bin/sh\b|\[\"(?:ba)?sh\",|venv/bin", POSIX, "a POSIX shell and layout"),
    (r"memkeeper-hook|settings\.example", POSIX, "the shell form of the hook commands"),
]
POSIX_IMPORT = re.compile(r"(?m)^(?:import|from) (?:pty|fcntl|termios|resource|pwd|support\.races)\b")


def why_not_here(source, platform=sys.platform):
    for pattern, platforms, need in NEEDS:
        if platform not in platforms and re.search(pattern, source):
            return f"needs {need}"
    if re.search(r"symlink_to\(|os\.symlink\(", source) and not can_make_symlinks():
        return "needs the right to make symlinks"
    if re.search(r"\b(?:git|commit|move|plant)\(", source) and not shutil.which("git"):
        return "needs git"
    return ""


@functools.cache
def can_make_symlinks():
    with tempfile.TemporaryDirectory() as scratch:
        link = Path(scratch, "link")
        try:
            link.symlink_to("target")
        except OSError:
            return False
        return os.path.islink(link)


def source_of(item):
    """The test with its fixtures, and the helpers in their modules that they call."""
    waiting = [item.function]
    for definitions in item._fixtureinfo.name2fixturedefs.values():
        waiting.append(definitions[-1].func)
    sources = {}
    while waiting:
        function = waiting.pop()
        if function in sources or function.__module__.startswith("_pytest"):
            continue
        sources[function] = inspect.getsource(function)
        for word in set(re.findall(r"\w+", sources[function])):
            helper = function.__globals__.get(word)
            if inspect.isfunction(helper) and helper.__module__ == function.__module__:
                waiting.append(helper)
    return "\n".join(sources.values())
