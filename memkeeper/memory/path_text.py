"""Where a path starts and ends in running text."""

import re

from memkeeper.markdown.records import Mention

PLACEHOLDER = r"(?i)\b(?:foo|path/to|your[\w-]*|xxx+|NNN+|YYYY)\b"
_LOCATION = r"(?:::|#|:(?![\\/])).*"
_ROOT_PREFIX = r"^(?:--[\w-]+=|\$\{?CLAUDE_PROJECT_DIR\}?/)"
_PAIRS = {")": "(", "]": "["}


def trim_path(token: str) -> tuple[int, str]:
    """Take off the punctuation around a path and a `:12` or `::symbol` after it. Give its offset too."""
    path = token.lstrip("*").removeprefix("~~")
    if path.startswith(("(", "[", "<")) and not re.match(r".[\w.-]+[)\]]/", path):  # (group)/page.tsx
        path = path[1:].lstrip("*[(")
    path = re.sub(_ROOT_PREFIX, "", path)
    offset = len(token) - len(path)
    angled = token[:offset].endswith("<")
    path = re.sub(_LOCATION, "", path) if "://" not in path else path
    while path:
        last = path[-1]
        unpaired = last in _PAIRS and path.count(last) > path.count(_PAIRS[last])
        if not (
            unpaired or last in ".:!?~" or (last == "*" and _ends_emphasis(token, path)) or (last == ">" and angled)
        ):
            break
        path = path[:-1]
    return offset, path


def _ends_emphasis(token: str, path: str) -> bool:
    return token.startswith("*") or (path.endswith("**") and not path.endswith("/**"))


def readings(text: str, mention: Mention) -> list[Mention]:
    """Other ways to read a path that was not found: with the words beside it, or cut from CJK text."""
    floor = max(0, mention.start - 120)
    before = re.split(r"[`\"'\n,;|]", text[floor : mention.start])[-1]
    after = re.split(r"[`\"'\n,;|]", text[mention.end : mention.end + 200])[0]
    starts = [mention.start - len(before) + word.start() for word in re.finditer(r"\S+", before)][-3:]
    ends = [mention.end + word.end() for word in re.finditer(r"\S+", after)][:6]
    found = []
    for start in (*starts, mention.start):
        for end in (*reversed(ends), mention.end):
            offset, path = trim_path(text[start:end].split("](")[0])
            if start + offset <= mention.start and start + offset + len(path) >= mention.end:
                found.append(mention._replace(start=start + offset, text=path))
    if not mention.text.isascii() and (latin := re.search(r"[!-~]+/[!-~]+\.\w+", mention.text, re.ASCII)):
        found.append(mention._replace(start=mention.start + latin.start(), text=latin[0]))
    return list(dict.fromkeys(found))
