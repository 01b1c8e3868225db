"""Try a rule's triggers before they meet a real call: on their examples, and on the project's files and commits."""

from collections.abc import Iterator
from functools import cached_property

from memkeeper.core.text import one_line
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.project import Project
from memkeeper.triggers.actions import run_actions
from memkeeper.triggers.recent_commits import RecentCommits
from memkeeper.triggers.syntax import Declaration
from memkeeper.triggers.trigger import KINDS, Matcher, Trigger

_SECONDS = 1  # for one trigger on every file of the project


class Trial:
    """Each method gives what it finds wrong, in words. What git cannot answer is added to the project's gaps."""

    def __init__(self, project: Project | None) -> None:
        self._project = project

    def breakages(self, declaration: Declaration) -> Iterator[str]:
        yield from declaration.mistakes
        for trigger in declaration.triggers:
            try:
                yield from [f"{named(trigger)} {failure}" for failure in _failed_examples(trigger)]
            except TimeoutError:
                yield f"{named(trigger)} runs out of time on its own example"

    def excesses(self, declaration: Declaration) -> Iterator[str]:
        for trigger in declaration.triggers:
            try:
                if _matches_everything(trigger):
                    yield f"{named(trigger)} fires on any text at all"
                elif stopped := self._commits_stopped_by(trigger):
                    share = f"{stopped} of the last {len(self._recent_commits or ())} commits"
                    yield f"{named(trigger)} would have stopped {share}. Narrow it to the breach itself"
            except TimeoutError:  # it is reported if it does so on a call
                continue

    def idle_globs(self, declaration: Declaration) -> Iterator[str]:
        for trigger in declaration.triggers:
            try:
                if trigger.kind == "edit" and self._covers_no_file(trigger):
                    globs = one_line(", ".join(trigger.written_globs), 120)
                    yield f"`{globs}` matches no file of the project. That is right only for files yet to be made"
            except TimeoutError:
                continue

    def _covers_no_file(self, trigger: Trigger) -> bool:
        matcher = Matcher(trigger, _SECONDS)
        return bool(self._files) and not any(map(matcher.covers, self._files))

    def _commits_stopped_by(self, trigger: Trigger) -> int:
        if trigger.kind != "edit" or not self._project:
            return 0
        try:
            return self._recent_commits.stopped_by(trigger) if self._recent_commits else 0
        except NoAnswer as error:
            self._project.gaps.append(error.gap)
            return 0

    @cached_property
    def _recent_commits(self) -> RecentCommits | None:
        return RecentCommits(self._project) if self._project else None

    @cached_property
    def _files(self) -> list[str]:
        if not self._project:
            return []
        try:
            return self._project.files.all
        except NoAnswer as error:
            self._project.gaps.append(error.gap)
            return []


def named(trigger: Trigger) -> str:
    return f"the trigger `{one_line(str(trigger), 120)}`"


def _failed_examples(trigger: Trigger) -> Iterator[str]:
    """Raises TimeoutError for a regex that runs away."""
    matcher = Matcher(trigger)
    for example in trigger.examples:
        if not _fires_on_example(matcher, trigger, example):
            yield f"does not fire on its example `{one_line(example, 120)}`{_hint(trigger, example)}"
    for counterexample in trigger.counterexamples:
        if _fires_on_example(matcher, trigger, counterexample):
            yield f"fires on its counterexample `{one_line(counterexample, 120)}`"


def _narrowing_keys(trigger: Trigger) -> list[str]:
    return [key for key in KINDS[trigger.kind] if key in trigger.regexes]


def _fires_on_example(matcher: Matcher, trigger: Trigger, example: str) -> bool:
    if trigger.kind == "run":
        return any(matcher.fires_on(action) for action in run_actions(example))
    if keys := _narrowing_keys(trigger):
        return matcher.matches({keys[0]: example})
    if trigger.kind != "edit":
        return matcher.matches({trigger.kind: example})
    if _is_a_path(example):
        return matcher.covers(example) and matcher.matches({"edit": example})
    return matcher.matches({"adds": example})


def _is_a_path(example: str) -> bool:
    """A trigger on any edit has no text to show, so its example is most often a file."""
    return len(example.split()) == 1 and not any(mark in example for mark in ";=\"'")


def _hint(trigger: Trigger, example: str) -> str:
    if trigger.kind != "run" or not Matcher(trigger).matches({"run": example}):
        return ""
    return " (`run` sees one command at a time, and no quoted message: use `tool: Bash` with `input` for those)"


def _matches_everything(trigger: Trigger) -> bool:
    """A regex that is found in the empty text, such as `push|`, is found in any."""
    if list(trigger.regexes) != [trigger.kind]:  # something narrows it
        return False
    matcher = Matcher(trigger)
    return all(matcher.matches({trigger.kind: text}) for text in ("ls", "0", "Read"))
