"""Run git read-only, offline and within a time budget.

Callers use plumbing commands, which the user's config for `log`, `diff` and `grep` does not reach.
"""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import time
from functools import cached_property

from memkeeper.core import utf8
from memkeeper.core.budget import allowed
from memkeeper.project.gaps import MISSING_OBJECTS, NO_GIT, NO_REPOSITORY, OUT_OF_TIME, Gap, NoAnswer

LIST_FILES = (
    "ls-files",
    "-z",
    "-t",
    "--stage",
    "--cached",
    "--deleted",
    "--modified",
    "--others",
    "--exclude-standard",
)
LIST_REFS = ("for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream)", "refs/heads/", "refs/remotes/")

_OPTIONS = [
    *("-c", "core.fsmonitor=false"),
    *("-c", "log.showSignature=false"),
    *("-c", "color.ui=never"),
    *("-c", "i18n.logOutputEncoding=UTF-8"),
]
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops a partial clone's fetches where git is too old for the line above
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "1",
    "LC_ALL": "C",
}
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "rebase-merge", "rebase-apply")
_UNFINISHED_REFS = b"CHERRY_PICK_HEAD\nREVERT_HEAD\n"  # these are files too, unless the refs are in a reftable


class Git:
    def __init__(self, root: str, budget: float = 10) -> None:
        self.root = root
        self.budget = budget  # seconds for all calls together, from the first one
        self.timed_out = False
        self.is_repo = os.path.exists(os.path.join(root, ".git"))
        self.gaps: list[Gap] = []  # what went unanswered, where the work went on without the answer
        self._outputs: dict[tuple[str, ...], bytes] = {}

    @cached_property
    def _deadline(self) -> float:
        return time.monotonic() + allowed(self.budget, "git")

    def seconds_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            self.timed_out = True
            raise NoAnswer(OUT_OF_TIME)
        return left

    @cached_property
    def _position(self) -> list[str]:
        """This worktree's git folder, the shared one, and HEAD's commit. Status 1 is a branch with no commit yet."""
        output = self.run("rev-parse", "--git-dir", "--git-common-dir", "--verify", "--quiet", "HEAD", success=(0, 1))
        position = decoded(output).split("\n")
        if not position[2]:
            self.run("symbolic-ref", "HEAD")  # fails where the branch is not new but damaged
        return position

    def verified_head(self) -> str:
        """Empty when there is no commit. Raises when git will not read the repository."""
        return self._position[2]

    @property
    def head(self) -> str:
        """For callers to whom no answer and no commit are the same."""
        try:
            return self.verified_head()
        except NoAnswer:
            return ""

    def own_path(self, name: str) -> str:
        """In this worktree's git folder."""
        return os.path.join(self.root, self._position[0], name)

    def common_path(self, name: str) -> str:
        return os.path.join(self.root, self._position[1], name)

    @property
    def has_reftable(self) -> bool:
        """Whether the refs and their logs are in git's binary tables, and not in files of their own."""
        return os.path.isdir(self.common_path("reftable"))

    @cached_property
    def is_in_mid_operation(self) -> bool:
        """In a merge, rebase or bisect, the files on disk are nobody's last word."""
        if any(os.path.exists(self.own_path(name)) for name in _UNFINISHED):
            return True
        if not self.has_reftable:
            return False
        return b"commit" in self.run("cat-file", "--batch-check=%(objecttype)", stdin=_UNFINISHED_REFS)

    @property
    def depth(self) -> int:
        """Marks how far a shallow clone reaches, which can change while HEAD stays put. 0 for a whole clone."""
        path = self.common_path("shallow")
        if not os.path.isfile(path):
            return 0
        return os.stat(path).st_mtime_ns

    @property
    def last_fetch(self) -> int:
        """Changes when a pack of objects arrives, as those that a partial clone lacks do."""
        path = self.common_path("objects/pack")
        if not os.path.isdir(path):
            return 0
        return os.stat(path).st_mtime_ns

    def remote_names(self) -> set[str]:
        """What the repository is called on its remotes, in lower case."""
        settings = self.text("config", "--get-regexp", r"^remote\..*\.url$").splitlines()
        urls = [setting.partition(" ")[2].rstrip("/").removesuffix(".git") for setting in settings]
        return {url.replace(":", "/").rpartition("/")[2].lower() for url in urls} - {""}

    def run(self, *arguments: str, stdin: bytes = b"", success: tuple[int, ...] = (0,)) -> bytes:
        seconds = self.seconds_left()
        with self.start(*arguments) as process:
            try:
                output, errors = process.communicate(stdin, seconds)
            except subprocess.TimeoutExpired:
                stop(process)
                self.timed_out = True
                raise NoAnswer(OUT_OF_TIME) from None
        if process.returncode not in success:
            raise NoAnswer(self._explained(errors))
        return output

    def run_once(self, *arguments: str) -> bytes:
        """For a listing that several questions start from."""
        if arguments not in self._outputs:
            self._outputs[arguments] = self.run(*arguments)
        return self._outputs[arguments]

    def text(self, *arguments: str, stdin: bytes = b"") -> str:
        """The output. It is empty where git says no (status 1), and where it fails, which is noted in `gaps`."""
        try:
            return decoded(self.run(*arguments, stdin=stdin, success=(0, 1)))
        except NoAnswer as error:
            if self.is_repo:
                self.gaps.append(error.gap)
            return ""

    def start(self, *arguments: str, errors: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        if not self.is_repo:
            raise NoAnswer(NO_REPOSITORY)
        try:
            return subprocess.Popen(
                [find_git(), "-C", self.root, *_OPTIONS, *arguments],
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            raise NoAnswer(Gap(f"git cannot be started: {error.strerror}", NO_GIT.remedy)) from None

    @cached_property
    def _environment(self) -> dict[str, str]:
        # Inside a git hook, GIT_DIR and its like would point at another repository.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
        }
        return {**inherited, **_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": os.path.dirname(self.root)}

    def _explained(self, errors: bytes) -> Gap:
        said = utf8.lossy(errors).strip()
        if "dubious ownership" in said or "unsafe repository" in said:
            trust = shlex.join(["git", "config", "--global", "--add", "safe.directory", self.root])
            return Gap("git refuses the repository, as another user owns it", f"If you trust it, run `{trust}`.")
        if "promisor" in said or "unable to read" in said:
            return MISSING_OBJECTS
        fatal = [line for line in said.split("\n") if line.startswith("fatal: ")]
        reason = (fatal or [said])[0].removeprefix("fatal: ")
        return Gap(f"git failed: {reason or 'it gave no reason'}", "Run `git status` and `git fsck` in the project.")


def find_git() -> str:
    """By PATH alone. Windows would try the working directory first, and that is the project's."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        path = os.path.join(folder, name)
        if os.path.isfile(path):
            return path
    raise NoAnswer(NO_GIT)


def stop(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # its children hold the pipe open too


def decoded(output: bytes) -> str:
    """Git's paths are any bytes. On Windows, os.fsdecode refuses those that are not UTF-8."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def encoded(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def names(output: bytes) -> list[str]:
    """Split the output of a command run with -z."""
    return [name for name in decoded(output).split("\0") if name]
