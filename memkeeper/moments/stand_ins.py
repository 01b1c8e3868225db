"""Find the line that a rewrite left in place of the text that it dropped, such as "... rest unchanged ..."."""

from memkeeper.core.lazy_regex import lazy_regex

_LEAST_GONE = 2  # lines. One line that became another was edited
_LONGEST = 80
_MARKUP = " \t-*_>#()[]<!/"
_ELLIPSES = ("...", "…")  # these stand for dropped text in any language
_SAYS_SO = lazy_regex(r"(?i)\b(?:unchanged|omitted|as before|(?:stays?|remains?) the same|existing (?:content|text))\b")


def find_stand_in(before: str, after: str) -> tuple[int, int] | None:
    """Its line number, and how many lines are gone. Either sign alone is an ordinary edit."""
    old_lines, new_lines = _lines(before), _lines(after)
    added = new_lines.keys() - old_lines.keys()
    gone = old_lines.keys() - new_lines.keys()
    numbers = [new_lines[line] for line in added if _is_stand_in(line)]
    has_shrunk = len(gone) >= _LEAST_GONE and sum(map(len, gone)) > sum(map(len, added))
    if not numbers or not has_shrunk:
        return None
    return min(numbers), len(gone)


def _lines(text: str) -> dict[str, int]:
    """Those that are not blank, with their numbers."""
    return {line.strip(): number for number, line in enumerate(text.split("\n"), 1) if line.strip()}


def _is_stand_in(line: str) -> bool:
    words = line.strip(_MARKUP)
    return len(words) <= _LONGEST and (words.startswith(_ELLIPSES) or bool(_SAYS_SO.search(words)))
