"""The package scripts and make or just targets that a text tells someone to run."""

import re
from collections.abc import Iterator

from memkeeper.markdown.inline import Markup, covers
from memkeeper.markdown.records import Mention

_COMMAND = re.compile(r"(?<![\w/.-])(npm|pnpm|yarn|bun|make|just) +([^`\n;&|#'\"]{1,200})")
_NAME = re.compile(r"(\w(?:[\w:.-]*\w)?)[.,)]*")
_COMMAND_START = re.compile(r"(?:[`\n;$]|&&)[ \t]*(?:(?:sudo|time|\w+=\S*) +)*\Z")
_TAKES_VALUE = {"--filter", "-F", "-C", "--dir", "--cwd", "--prefix", "-w", "--workspace", "workspace", "-f", "--file"}
_BUILT_IN = {"install", "add", "remove", "update", "upgrade", "link", "pack", "publish", "audit", "dlx", "exec"}


def script_mentions(text: str, found: Markup) -> Iterator[Mention]:
    if not any(map(text.__contains__, ("npm ", "yarn ", "bun ", "make ", "just "))):
        return
    for match in _COMMAND.finditer(text):
        runner, words = match[1], _words(text, *match.span(2))
        quoted = covers(found.spans, match.start()) or covers(found.code, match.start())
        if runner in ("make", "just"):
            # Both are English words too, so they count only where a command starts.
            is_command = quoted and _COMMAND_START.search(text, max(0, match.start() - 80), match.start())
            chosen = (words if runner == "make" else words[:1]) if is_command else []
        else:
            runner, chosen = "npm", _package_script(runner, words, quoted)
        yield from (
            Mention(runner, start, name[1], quoted) for start, word in chosen if (name := _NAME.fullmatch(word))
        )


def _words(text: str, start: int, end: int) -> list[tuple[int, str]]:
    """Each word with its offset, less options, their values and assignments."""
    words = [(start + word.start(), word[0]) for word in re.finditer(r"\S+", text[start:end])]
    values = {place + 1 for place, (_, word) in enumerate(words) if word in _TAKES_VALUE}
    plain = (word for place, word in enumerate(words) if place not in values and word[1] not in _TAKES_VALUE)
    return [(offset, word) for offset, word in plain if word[0] != "-" and "=" not in word]


def _package_script(runner: str, words: list[tuple[int, str]], quoted: bool) -> list[tuple[int, str]]:
    first = words[0][1] if words else ""
    if first in ("run", "run-script"):
        return words[1:2]
    needs_no_run = first in ("test", "start") if runner == "npm" else runner != "bun" and first not in _BUILT_IN
    return words[:1] if quoted and needs_no_run else []
