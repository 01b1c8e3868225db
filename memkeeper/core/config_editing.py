"""Add to a config file's `ignore` list, leaving its comments and layout alone."""

import glob
import json
import re

import yaml

from memkeeper.core.config import Config, Dismissal, layered
from memkeeper.core.errors import MemkeeperError, Refused


def with_dismissals(path: str, text: str, dismissals: list[Dismissal]) -> str:
    items = [_item(dismissal) for dismissal in dismissals]
    newline = "\r\n" if "\r\n" in text else "\n"
    edited = _inserted(text, items, newline)
    before = layered(Config(), path, text.encode())
    try:
        after = layered(Config(), path, edited.encode())
    except MemkeeperError:
        after = before
    if len(after.ignore) != len(before.ignore) + len(items):
        raise Refused(f"{path} is laid out in a way that this cannot add to.", f"Add under `ignore`: {items[0]}")
    return edited


def _item(dismissal: Dismissal) -> str:
    parts = [f"rule: {dismissal.rule}", f"file: {_pattern_for(dismissal.file)}"]
    if dismissal.subject:
        parts.append(f"subject: {_pattern_for(dismissal.subject)}")
    return "{" + ", ".join(parts) + "}"


def _pattern_for(name: str) -> str:
    """In YAML, of which a JSON string is one. A `*` or `[` in the name must not become a wildcard."""
    escaped = glob.escape(name)
    visible = "".join(char if char.isprintable() else "?" for char in escaped)
    with_its_ends = re.sub(r"^ | $", "[ ]", visible)  # the reader strips spaces there
    return json.dumps(with_its_ends, ensure_ascii=False)


def _inserted(text: str, items: list[str], newline: str) -> str:
    root = yaml.compose(text, yaml.BaseLoader)
    nodes = {}
    if isinstance(root, yaml.MappingNode):
        nodes = {key.value: (key, value) for key, value in root.value}
    if "ignore" not in nodes:
        return _with_new_key(text, items, newline)
    key, value = nodes["ignore"]
    start = value.start_mark.index
    end = value.end_mark.index
    is_list = isinstance(value, yaml.SequenceNode)
    if is_list and value.flow_style:
        after_bracket = start + 1
        added = "".join(f"{item}, " for item in items)
        return text[:after_bracket] + added + text[after_bracket:]
    is_single_value = not is_list and start < end
    if is_single_value:
        listed = ", ".join([text[start:end], *items])
        return f"{text[:start]}[{listed}]{text[end:]}"
    # Right below the key, so that every comment stays with what it is about.
    line_end = f"{text}{newline}".index(newline, key.end_mark.index)
    indent = value.start_mark.column if is_list else 2
    return text[:line_end] + _block(items, indent, newline) + text[line_end:]


def _with_new_key(text: str, items: list[str], newline: str) -> str:
    if text and not text.endswith("\n"):
        text += newline
    return f"{text}ignore:{_block(items, 2, newline)}{newline}"


def _block(items: list[str], indent: int, newline: str) -> str:
    margin = " " * indent
    return "".join(f"{newline}{margin}- {item}" for item in items)
