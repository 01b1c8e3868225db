"""Read the `triggers` of a file's frontmatter. A trigger with a mistake is skipped, and the others stand."""

import re
import textwrap
from typing import NamedTuple

from memkeeper.core import globs
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.text import one_line
from memkeeper.markdown.frontmatter import bounds, parse_yaml, repeated_keys
from memkeeper.triggers.actions import Clue
from memkeeper.triggers.clues import clues_of, unrolled_length
from memkeeper.triggers.trigger import ASK, KINDS, ONCE, STOP, Trigger, compiled

MAX_TRIGGERS = 20  # in one file
MAX_PATTERN = 1000  # characters of a regex or a glob
MAX_GLOBS = 100  # in one trigger, with braces expanded
MAX_EXAMPLES = 20
_MAX_UNROLLED = 5000
_SHARED_KEYS = ("unless", "then", "example", "counterexample")
_KEY = lazy_regex(r"""(?m)(?:^|[{,])[ \t\xa0]*["']?triggers["']?[ \t]*:""")
_EVERY_KEY = {"triggers", *KINDS, *_SHARED_KEYS, *(key for keys in KINDS.values() for key in keys)}
_ATTEMPT = lazy_regex(rf"(?im)(?:^|\r)[ \t]*(?P<key>triggers?):[\s\[{{-]*+(?:{'|'.join(KINDS)}):")
_BLOCK = lazy_regex(r"(?m)^([ \t]*)triggers:.*\n(?:(?:\1[ \t-].*|[ \t]*(?:#.*)?\r?)\n)*")
_QUOTE_IT = "Put each regex and glob in single quotes, and double any ' inside them"


class Mistake(Exception):
    """The message says what is wrong with one trigger."""


class Declaration(NamedTuple):
    """What a file says under `triggers`. With `triggers: []` it says that the rule has no moment."""

    offset: int  # of the key
    triggers: list[Trigger]
    mistakes: list[str]


def declaration_in(text: str) -> Declaration | None:
    """None for a file that says nothing of triggers."""
    if "rigger" not in text:
        return None
    start, end, _ = bounds(text) or (0, 0, 0)
    key = _KEY.search(text, start, end)
    if not key:
        return _misplaced(text)
    try:
        entries = _entries(text[start:end])
    except Mistake as mistake:
        return Declaration(key.end(), [], [str(mistake)])
    if entries is None:
        return None
    triggers, mistakes = _triggers(entries)
    repeated = [name for name in repeated_keys(text[start:end]) if name in _EVERY_KEY]
    mistakes += [f"`{name}` is written twice in one place, and only the last counts" for name in repeated]
    return Declaration(key.end(), triggers, mistakes)


def _misplaced(text: str) -> Declaration | None:
    """Triggers that were meant, but are not where they are read. In a code block they are a sample."""
    attempt = _ATTEMPT.search(text.partition("```")[0])
    if not attempt:
        return None
    cause = "they have to stand under `triggers:`, in frontmatter that opens the file with `---` and closes with `---`"
    if "\n" not in text.rstrip():
        cause = "its lines end in a bare carriage return. Save it with LF or CRLF"
    return Declaration(attempt.start("key"), [], [f"the triggers are not armed: {cause}"])


def _entries(header: str) -> list[object] | None:
    fields, error = parse_yaml(header)
    if error and (block := _BLOCK.search(header)):
        # A colon in a description is common, and must not disarm the rule.
        fields, error = parse_yaml(textwrap.dedent(block[0]))
    if error:
        cause = "a no-break space stands for a space" if "\xa0" in header else error
        raise Mistake(f"the triggers are not valid YAML: {cause}. {_QUOTE_IT}")
    metadata = fields.get("metadata")
    written = fields.get("triggers")
    if isinstance(metadata, dict) and "triggers" in metadata:
        written = _joined(metadata["triggers"], written)
    if written in (None, ""):
        return None
    return _as_list(written)


def _joined(nested: object, top_level: object) -> object:
    if not top_level:
        return nested
    return [*_as_list(nested), *_as_list(top_level)]


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _triggers(entries: list[object]) -> tuple[list[Trigger], list[str]]:
    triggers = []
    mistakes = []
    for number, entry in enumerate(entries[:MAX_TRIGGERS], 1):
        try:
            triggers.append(_trigger(entry))
        except (Mistake, globs.BadGlob) as mistake:
            mistakes.append(f"trigger {number} is skipped: {mistake}")
    if len(entries) > MAX_TRIGGERS:
        mistakes.append(f"only the first {MAX_TRIGGERS} of its {len(entries)} triggers are armed")
    return triggers, mistakes


def _trigger(entry: object) -> Trigger:
    if not isinstance(entry, dict):
        raise Mistake("it has to be keys and values, as in `- run: 'git push'`")
    kind = _kind(entry)
    regex_keys = [key for key in (kind, *KINDS[kind], "unless") if key in entry and key != "edit"]
    regexes = {key: _regex(key, entry[key]) for key in regex_keys}
    clues = {key: clues_of(pattern) for key, pattern in regexes.items() if key != "unless"}
    paths = []
    if kind == "edit":
        paths = _globs(entry["edit"])
        clues["edit"] = _clues_of_any([pattern for _, pattern, includes in paths if includes])
    examples = _texts("example", entry.get("example", []))[:MAX_EXAMPLES]
    counterexamples = _texts("counterexample", entry.get("counterexample", []))[:MAX_EXAMPLES]
    return Trigger(kind, clues, _then(entry, kind), regexes, paths, examples, counterexamples)


def _kind(entry: dict[str, object]) -> str:
    kinds = [kind for kind in KINDS if kind in entry]
    if len(kinds) != 1:
        raise Mistake("it needs exactly one of `run`, `edit`, `tool` and `prompt`")
    (kind,) = kinds
    known = (kind, *KINDS[kind], *_SHARED_KEYS)
    for key in entry:
        if key not in known:  # with a misspelt `adds` left out, it would stop every edit
            raise Mistake(f"`{kind}` goes with {', '.join(known[1:])}, and not with `{one_line(key, 40)}`")
    return kind


def _then(entry: dict[str, object], kind: str) -> str:
    then = entry.get("then", STOP)
    if not isinstance(then, str) or then.lower() not in (STOP, ONCE, ASK):
        raise Mistake("`then` has to be stop, once or ask")
    return ONCE if kind == "prompt" else then.lower()


def _texts(key: str, value: object) -> list[str]:
    items = _as_list(value)
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) < len(items):
        raise Mistake(f"`{key}` has to be text. Put it in single quotes")
    return texts


def _pattern(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Mistake(f"`{key}` has to be one text that is not empty. {_QUOTE_IT}")
    if len(value) > MAX_PATTERN:
        raise Mistake(f"`{key}` is longer than {MAX_PATTERN:,} characters")
    if "\b" in value:
        raise Mistake(f"in double quotes, YAML reads the \\b of `{key}` as a backspace. {_QUOTE_IT}")
    if value[0] in "‘“" and value[-1] in "’”":
        raise Mistake(f"`{key}` stands in curly quotes, which YAML takes for part of it. {_QUOTE_IT}")
    return value.removesuffix("\n")  # which a block of YAML text ends in


def _regex(key: str, value: object) -> str:
    pattern = _pattern(key, value)
    try:
        if unrolled_length(pattern) > _MAX_UNROLLED:
            raise Mistake(f"`{key}` repeats too often")
        compiled(pattern)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise Mistake(f"`{key}` is not a valid regex: {error}") from None
    return pattern


def _globs(value: object) -> list[tuple[str, str, bool]]:
    found = []
    for item in _as_list(value):
        glob = _pattern("edit", item).strip()
        found += [(glob, pattern, includes) for pattern, includes in globs.as_regexes(glob)]
        if len(found) > MAX_GLOBS:
            raise Mistake(f"`edit` stands for more than {MAX_GLOBS} globs")
    if not any(includes for _, _, includes in found):
        raise Mistake("`edit` includes no file. To leave some out of all, write ['**', '!docs/**']")
    return found


def _clues_of_any(patterns: list[str]) -> list[Clue]:
    unnamed = [re.sub(r"\(\?P<\w+>", "(", pattern) for pattern in patterns]  # a group's name may stand only once
    return clues_of("|".join(f"(?:{pattern})" for pattern in unnamed))
