"""Write links and index lines. Whatever a name or a description holds stays text."""

import os
import posixpath
import re

from memkeeper.core.text import one_line
from memkeeper.memory.document import Document

_LONG_HOOK = 200
_UNSAFE_IN_A_TARGET = r"[\x00-\x20\x7f\udc80-\udcff%#()<>\[\]`\\:|\"]"
_CODE_SPAN = r"(?<!`)`[^`]+`(?!`)"
_MARKUP = r"\\(?=[\[\]`<]|$)|[\[\]`]|<(?=!)"  # with each backslash that would undo our own
_END_OF_A_SENTENCE = r"\n\s*\n|\n(?=\s*[-*#])|(?<=[.!?。])\s"


def link_target(source: str, target: str) -> str:
    """How the file `source` links to the file `target`."""
    deep = "/_" * target.count("../") + "/"  # room for the target to climb out of the folder
    path = posixpath.relpath(deep + target, deep + posixpath.dirname(source))
    return escaped_target(path)


def escaped_target(path: str) -> str:
    return re.sub(_UNSAFE_IN_A_TARGET, _percent_encoded, path)


def _percent_encoded(match: re.Match[str]) -> str:
    return "%" + os.fsencode(match[0]).hex().upper()


def plain(text: str) -> str:
    """Text for one markdown line, unable to start a link or a comment there."""
    return re.sub(f"(?P<code>{_CODE_SPAN})|{_MARKUP}", _escaped, one_line(text))


def _escaped(match: re.Match[str]) -> str:
    if match["code"]:
        return match["code"]  # a whole code span is safe as it is
    return "\\" + match[0]


def entry_line(index: str, document: Document) -> str:
    """`- [Title](file.md) — hook`, as the client asks for it."""
    link = f"- [{plain(_title(document))}]({link_target(index, document.name)})"
    hook = _hook(document)
    if not hook:
        return link
    return f"{link} — {plain(hook)}"


def _title(document: Document) -> str:
    title = document.value("name") or document.stem
    is_a_slug = " " not in title
    if is_a_slug:
        words = re.sub(r"[-_]+", " ", title).strip() or title
        title = words[0].upper() + words[1:]
    return title.replace("`", "")


def _hook(document: Document) -> str:
    description = _description(document)
    if description:
        return description
    if document.scan.is_index:
        return "more memories; read it when nothing here covers the task"
    opening = _opening(document.body)
    is_prose = not opening.startswith(("```", "|", "<", "---"))
    if is_prose and len(opening) <= _LONG_HOOK:
        return opening
    return ""


def _description(document: Document) -> str:
    """As written where it has no quotes, since YAML would cut it at " #"."""
    for field in document.scan.fields:
        if field.key == "description" and field.raw[:1] not in "\"'|>":
            return field.raw
    return document.value("description")


def _opening(body: str) -> str:
    """Its title says what a memory is about, and failing that its first sentence."""
    first = re.split(_END_OF_A_SENTENCE, body[:5000].strip())[0]
    if first.startswith("#"):
        heading = first.partition("\n")[0]
        return heading.lstrip("# ")
    return first.removeprefix("- ")
