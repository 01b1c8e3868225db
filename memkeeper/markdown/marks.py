"""The mark beside the name of a memory that has left: deploy.md (superseded by shipping.md)."""

from memkeeper.core.lazy_regex import lazy_regex

RETIRED = "retired"
SUPERSEDED = "superseded by"
MERGED = "merged into"
PROMOTED = "promoted to"

LOCATION = r"(?:#[\w-]+|:\d+)?"  # what belongs to a name, and so stands before its mark
_OPENING_WORDS = rf" \((?:{RETIRED}(?=\))|(?:{SUPERSEDED}|{MERGED}|{PROMOTED}) )"
_OPENING = lazy_regex(_OPENING_WORDS)
_AFTER_A_NAME = lazy_regex(LOCATION + _OPENING_WORDS)
_BRACKET_OR_LINE_END = lazy_regex(r"[()\n]")
_LONGEST = 5000  # characters


def mark(*words: str) -> str:
    return f" ({' '.join(words)})"


def is_marked(text: str, end_of_name: int) -> bool:
    return bool(_AFTER_A_NAME.match(text, end_of_name))


def find_marks(text: str) -> list[tuple[int, int]]:
    """For each mark, where its opening words end, and where it ends. A successor's own mark can lie between them."""
    return [(opening.end(), end) for opening in _OPENING.finditer(text) if (end := _closing(text, opening.end()))]


def without_marks(text: str) -> str:
    pieces = []
    position = 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= position and (end := _closing(text, opening.end())):
            pieces.append(text[position : opening.start()])
            position = end
    return "".join([*pieces, text[position:]])


def _closing(text: str, start: int) -> int | None:
    depth = 1
    for found in _BRACKET_OR_LINE_END.finditer(text, start, start + _LONGEST):
        if found[0] == "\n":
            break
        depth += 1 if found[0] == "(" else -1
        if not depth:
            return found.end()
    return None
