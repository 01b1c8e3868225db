"""One trigger: what it is made of, and whether an action fires it."""

import re
import time
import zlib
from typing import TYPE_CHECKING, NamedTuple

from memkeeper.triggers.actions import Action, Clue

if TYPE_CHECKING:
    from regex import Pattern

# Each kind, with the keys that narrow it.
KINDS = {"run": (), "edit": ("adds", "removes"), "tool": ("input",), "prompt": ()}
STOP = "stop"
ONCE = "once"
ASK = "ask"
SECONDS = 0.25  # of processor time, for one trigger on one call


class Trigger(NamedTuple):
    kind: str
    clues: dict[str, list[Clue]]
    then: str
    regexes: dict[str, str]  # by key. An edit trigger has `globs` in place of its kind's own
    globs: list[tuple[str, str, bool]]  # each as written, as a regex, and whether it includes or excludes
    examples: list[str]
    counterexamples: list[str]

    def __str__(self) -> str:
        """As one would write it on a line, without the examples."""
        parts = [f"{key}: {pattern}" for key, pattern in self.regexes.items()]
        if self.globs:
            parts.insert(0, f"edit: {', '.join(self.written_globs)}")
        if self.then != STOP and self.kind != "prompt":
            parts.append(f"then: {self.then}")
        return "  ".join(parts)

    @property
    def written_globs(self) -> list[str]:
        return list(dict.fromkeys(written for written, _, _ in self.globs))

    @property
    def key(self) -> int:
        """Changes when the trigger is mended, so that its counts start again."""
        return zlib.crc32(ascii(str(self)).encode())


class Matcher:
    """Tries one trigger, and raises TimeoutError once it has used up its time."""

    def __init__(self, trigger: Trigger, seconds: float = SECONDS) -> None:
        self._trigger = trigger
        self._seconds_left = seconds

    def fires_on(self, action: Action) -> bool:
        if action.kind != self._trigger.kind:
            return False
        if action.kind == "edit" and not self.covers(action.texts["edit"]):
            return False
        return self.matches(action.texts, action.ignores_case)

    def covers(self, path: str) -> bool:
        """As in .gitignore, the last glob that matches decides."""
        for _, pattern, includes in reversed(self._trigger.globs):
            if self._finds("edit", pattern, path):
                return includes
        return False

    def matches(self, texts: dict[str, str], ignores_case: bool = False) -> bool:
        """Whether each regex is found in the text of its key, and `unless` in none that the trigger looks at."""
        regexes = self._trigger.regexes
        keys = [key for key in texts if key in regexes]
        if not all(self._finds(key, regexes[key], texts[key], ignores_case) for key in keys):
            return False
        if "unless" not in regexes:
            return True
        looked_at = [text for key, text in texts.items() if self._looks_at(key)]
        return not any(self._finds("unless", regexes["unless"], text, ignores_case) for text in looked_at)

    def _looks_at(self, key: str) -> bool:
        regexes = self._trigger.regexes
        if key == "removes":
            return "removes" in regexes
        if key == "adds":
            return "adds" in regexes or "removes" not in regexes
        if key == "edit":  # or `unless: logger` would excuse all of logger.ts
            return "adds" not in regexes and "removes" not in regexes
        return True

    def _finds(self, key: str, pattern: str, text: str, ignores_case: bool = False) -> bool:
        if self._seconds_left <= 0:
            raise TimeoutError
        regex = compiled(pattern, ignores_case or self._trigger.kind == "prompt")
        search = regex.fullmatch if key == "tool" else regex.search
        started = time.process_time()
        found = search(text, timeout=self._seconds_left)
        self._seconds_left -= time.process_time() - started
        return found is not None


def compiled(pattern: str, ignores_case: bool = False) -> "Pattern[str]":
    """By the `regex` library, because the standard one cannot be stopped in mid-search on every system."""
    import regex  # slow to import, and many people have no triggers

    flags = regex.MULTILINE | regex.IGNORECASE if ignores_case else regex.MULTILINE
    try:
        return regex.compile(pattern, flags)
    except regex.error as error:
        raise re.error(str(error)) from None
