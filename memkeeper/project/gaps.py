"""Why a question about the project went unanswered. A gap is never a clean result, and never a problem either."""

from typing import NamedTuple

_BY_HAND = "Check the lines that `memkeeper review` lists as unchecked, then `memkeeper keep` those memories."


class Gap(NamedTuple):
    cause: str
    remedy: str
    lasts: bool = False  # asking again will not help until the project changes, so it may be cached
    horizon: float = float("inf")  # what happened after this time is known all the same

    def __str__(self) -> str:
        return f"Not all was checked: {self.cause}. {self.remedy}"


def completeness(gaps: list[Gap]) -> dict[str, object]:
    """For JSON."""
    return {"complete": not gaps, "incomplete": [{"cause": gap.cause, "remedy": gap.remedy} for gap in gaps]}


class NoAnswer(Exception):
    """Raised by any question about the project. Where the gap lasts, other questions may still have an answer."""

    def __init__(self, gap: Gap) -> None:
        super().__init__(gap.cause)
        self.gap = gap


NO_GIT = Gap("git is not on PATH", "Install git.")
NO_REPOSITORY = Gap("the project is not a git repository", "Run `git init`.")
NO_PROJECT = Gap("this memory folder's project is not known", "Run `memkeeper lint` in the project, or pass --repo.")
OUT_OF_TIME = Gap("the time for checking ran out", "Run `memkeeper lint`, which has longer and keeps what it learns.")
SHALLOW = Gap("the clone is shallow, so older commits are missing", "Run `git fetch --unshallow`.", lasts=True)
MISSING_OBJECTS = Gap(
    "git lacks some old versions of files",
    "If the clone is partial, clone it again without `--filter`, or with git 2.36 or later run "
    "`git fetch --refetch --no-filter`. Otherwise run `git fsck`.",
    lasts=True,
)
GAPS_OF_THE_CLONE = (SHALLOW, MISSING_OBJECTS)


def past_limit(what: str, limit: int, horizon: float) -> Gap:
    """`horizon` is the time of the oldest change that was searched."""
    return Gap(f"the history is past the limit: only the last {limit:,} {what} are searched", _BY_HAND, True, horizon)


def too_large(name: str, limit: int) -> Gap:
    return Gap(f"{name} is too large to read (over {limit / 2**20:g} MB)", _BY_HAND, lasts=True)


def not_text(path: str) -> Gap:
    return Gap(f"{path} is no longer plain text", "Save it as UTF-8. It may be in UTF-16.", lasts=True)


def unreadable(path: str, error: OSError) -> Gap:
    return Gap(f"{path} cannot be read ({error.strerror})", "Give yourself the right to read it.", lasts=True)


def unread_memory(name: str, why: str) -> Gap:
    return Gap(f"{name} cannot be read: {why}", "`memkeeper explain unreadable` says how to mend it.", lasts=True)


def unsearched(name: str) -> Gap:
    return Gap(f"{name} was not searched for credentials", "Move it out of the memory folder.", lasts=True)


def absent_submodule(path: str) -> Gap:
    return Gap(f"the submodule {path} is not checked out", "Run `git submodule update --init`.", lasts=True)
