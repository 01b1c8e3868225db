"""Run a hook in a fork of a process that has imported memkeeper already, which saves most of a hook's time.

The warm process only imports and forks, so each hook starts from the same state. It takes its environment, folder and
streams from the request. Imports that go wrong are hidden by this, so test_hook_commands.py starts the real commands.
"""

import atexit
import contextlib
import gc
import importlib
import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import time
import traceback

_NOT_IN_HOOKS = ("memkeeper.__main__", "memkeeper.cli", "memkeeper.graph", "memkeeper.install", "memkeeper.schedule")
_SLOW_LIBRARIES = ("filelock", "psutil", "pydantic", "yaml")
# Python reads these as it starts, so a fork cannot take them on.
_READ_AT_START = ("LANG", "LC_", "COVERAGE_", "SYSTEMROOT")
_idle = {}  # the warm processes that are free, by the variables that they started with


def run_cold(module, payload, cwd, env):
    """Returns the status, stdout and stderr of the command that the client runs."""
    done = subprocess.run([sys.executable, "-I", "-m", module], input=payload, cwd=cwd, env=env, capture_output=True)
    return done.returncode, done.stdout, done.stderr


def run_warm(module, payload, cwd, env):
    """Like `run_cold`. Threads may call it at once: each gets a warm process of its own."""
    if not hasattr(os, "fork"):
        return run_cold(module, payload, cwd, env)
    at_start = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
    idle = _idle.setdefault((os.getpid(), frozenset(at_start.items())), [])
    try:
        process = idle.pop()
    except IndexError:
        process = _start(at_start)
    env = {name: os.fspath(value) for name, value in env.items()}
    pickle.dump((module, payload, os.fspath(cwd), env, _umask()), process.stdin)
    process.stdin.flush()
    result = pickle.load(process.stdout)
    idle.append(process)
    return result


def _umask():
    mask = os.umask(0o022)
    os.umask(mask)
    return mask


def _start(variables):
    nowhere = {"HOME": os.devnull, "CLAUDE_CONFIG_DIR": os.devnull}  # for an import that should not look there at all
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-I", __file__], cwd=os.sep, env={**variables, **nowhere}, **pipes)
    atexit.register(process.communicate)  # it ends when its input does
    return process


def _serve():
    _import_all_that_hooks_use()
    gc.freeze()  # so that a fork does not copy every page in order to collect
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as results, contextlib.suppress(EOFError):
        while True:
            pickle.dump(_fork(*pickle.load(requests)), results)
            results.flush()


def _import_all_that_hooks_use():
    for library in _SLOW_LIBRARIES:
        importlib.import_module(library)
    _import_below("memkeeper")
    lazy = sys.modules["memkeeper.core.lazy_regex"].LazyRegex
    for regex in [one for one in gc.get_objects() if type(one) is lazy]:
        regex.search  # noqa: B018 - compiles it here, and not in every fork


def _import_below(name):
    folders = getattr(importlib.import_module(name), "__path__", [])
    for module in pkgutil.iter_modules(folders, f"{name}."):
        if module.name not in _NOT_IN_HOOKS:
            _import_below(module.name)


def _fork(module, payload, cwd, env, umask):
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        stdin.write(payload)
        stdin.seek(0)
        child = os.fork()
        if child == 0:
            for number, stream in enumerate((stdin, stdout, stderr)):
                os.dup2(stream.fileno(), number)
            _be_the_hook(module, cwd, env, umask)
        _, status = os.waitpid(child, 0)
        stdout.seek(0)
        stderr.seek(0)
        return os.waitstatus_to_exitcode(status), stdout.read(), stderr.read()


def _be_the_hook(module, cwd, env, umask):
    status = 1
    try:
        os.chdir(cwd)
        os.umask(umask)
        os.environ.clear()
        os.environ.update(env)
        time.tzset()
        tempfile.tempdir = None  # it was chosen in the other environment
        importlib.import_module(module).main()
        status = 0
    except SystemExit as leaving:
        status = leaving.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    _serve()
