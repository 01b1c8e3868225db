"""Add to a config file's `ignore` list, leaving its comments and layout alone."""

import glob
import json

import yaml

from memkeeper.config import Config, Dismissal
from memkeeper.config.schema import layered
from memkeeper.errors import MemkeeperError, Refused


def with_dismissals(path: str, text: str, dismissals: list[Dismissal]) -> str:
    items = [_item(dismissal) for dismissal in dismissals]
    body = text.removeprefix("\ufeff")
    newline = "\r\n" if "\r\n" in text else "\n"
    edited = text.removesuffix(body) + _inserted(body, items, newline)
    before = layered(Config(), path, text.encode())
    try:
        after = layered(Config(), path, edited.encode())
    except MemkeeperError:
        after = before
    if len(after.ignore) != len(before.ignore) + len(items):
        raise Refused(f"{path} is laid out in a way that this cannot add to.", f"Add under `ignore`: {items[0]}")
    return edited


def _item(dismissal: Dismissal) -> str:
    """A JSON string is a YAML one too. A `*` or `[` in a name must not become a wildcard."""
    file, subject = (json.dumps(glob.escape(name), ensure_ascii=False) for name in (dismissal.file, dismissal.subject))
    return f"{{rule: {dismissal.rule}, file: {file}, subject: {subject}}}"


def _inserted(text: str, items: list[str], newline: str) -> str:
    root = yaml.compose(text, yaml.BaseLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    value = next((value for key, value in reversed(pairs) if key.value == "ignore"), None)
    block = "".join(f"{newline}  - {item}" for item in items)
    if value is None:
        gap = newline if text and not text.endswith("\n") else ""
        return f"{text}{gap}ignore:{block}{newline}"
    start, end = value.start_mark.index, value.end_mark.index
    if isinstance(value, yaml.SequenceNode) and value.flow_style:
        return text[: start + 1] + "".join(f"{item}, " for item in items) + text[start + 1 :]
    if isinstance(value, yaml.SequenceNode):
        first_dash = text.index("-", start)
        indent = text[text.rfind("\n", 0, first_dash) + 1 : first_dash]
        return text[:first_dash] + "".join(f"- {item}{newline}{indent}" for item in items) + text[first_dash:]
    if start == end:  # the key stands alone
        return text[:end] + block + text[end:]
    return f"{text[:start]}[{', '.join([text[start:end], *items])}]{text[end:]}"
