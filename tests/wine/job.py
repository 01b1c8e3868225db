"""Run tests on a Windows Python under Wine, in a scratch prefix. Arguments go to pytest.

`python3 tests/run.py --wine` starts this. It needs wine and micromamba on PATH.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".dev" / "wine"
PYTHON = CACHE / "python"
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
# Wine 8 crashes in the `platform` module of Python 3.12, and cannot load a recent pydantic-core.
PYTHON_VERSION = "3.11"
FOR_WINDOWS = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary", ":all:"]
# pip reads markers as the host does, so it would leave out colorama. install.py builds with setuptools.
PACKAGES = ["pydantic==2.7.0", "colorama", "setuptools", "pytest", "hypothesis", "rdflib"]


def run(*command):
    subprocess.run([str(part) for part in command], check=True)


def fetch_python():
    if not (PYTHON / "python.exe").exists():
        where = ["--root-prefix", CACHE / "mamba", "--prefix", PYTHON, "--platform", "win-64"]
        run("micromamba", "create", "--yes", "--quiet", *where, "--channel", "conda-forge", f"python={PYTHON_VERSION}")


def install_packages(scratch):
    """Install this checkout into the Windows Python. Returns a folder of wheels, so that Wine needs no network."""
    source = scratch / "source"  # pip would leave its build files in the checkout
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__", "*.egg-info", "build"))
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", scratch, source)
    (memkeeper,) = scratch.glob("*.whl")
    wheels = scratch / "wheels"
    run(*PIP, "download", *FOR_WINDOWS, "--dest", wheels, memkeeper, *PACKAGES)
    target = ["--upgrade", "--target", PYTHON / "Lib" / "site-packages"]
    run(*PIP, "install", *FOR_WINDOWS, "--no-index", "--no-deps", *target, *wheels.iterdir())
    return wheels


def wine_environment(scratch, wheels):
    """Nothing is inherited but PATH, and Wine's links to the home folder lead into the scratch one."""
    (scratch / "home").mkdir()
    return {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "HOME": str(scratch / "home"),
        "WINEPREFIX": str(scratch / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",  # no offer to download Mono or Gecko
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": f"Z:{wheels}",
    }


def run_in_wine(arguments, environment):
    """Through a pipe, because Python under Wine cannot use a file or a terminal that it inherits."""
    command = ["wine", PYTHON / "python.exe", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as process:
        process.stdin.close()
        for line in process.stdout:
            sys.stdout.buffer.write(line)
            sys.stdout.flush()
    return process.returncode


def main():
    for program in ("wine", "micromamba"):
        if not shutil.which(program):
            sys.exit(f"The Wine job needs {program} on PATH.")
    fetch_python()
    with tempfile.TemporaryDirectory(prefix="memkeeper-wine-") as folder:
        scratch = Path(folder)
        environment = wine_environment(scratch, install_packages(scratch))
        # -P keeps the checkout off the path, so the tests get the installed package with its hooks.
        pytest = ["-P", "-X", "utf8", "-m", "pytest", "-p", "no:cacheprovider", "-o", "testpaths=tests/wine"]
        try:
            return run_in_wine([*pytest, *sys.argv[1:]], environment)
        finally:
            subprocess.run(["wineserver", "--kill"], env=environment)  # the server of this prefix only


if __name__ == "__main__":
    sys.exit(main())
