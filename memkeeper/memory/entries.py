"""Write links and index lines. Whatever a name or a description holds stays text."""

import os
import posixpath
import re

from memkeeper.memory.document import Document
from memkeeper.text import one_line

_LONG_HOOK = 200


def link_target(source: str, target: str) -> str:
    """How the file `source` links to the file `target`."""
    deep = "/_" * target.count("../") + "/"  # room for the target to climb out of the folder
    path = posixpath.relpath(deep + target, deep + posixpath.dirname(source))
    unsafe = r"[\x00-\x20\x7f\udc80-\udcff%#()<>\[\]`\\:|\"]"
    return re.sub(unsafe, lambda match: f"%{os.fsencode(match[0]).hex().upper()}", path)


def plain(text: str) -> str:
    """Text for one markdown line, unable to start a link or a comment there."""
    line = one_line(text)
    pattern = r"((?<!`)`[^`]+`(?!`))|\\(?=[\[\]`<]|$)|[\[\]`]|<(?=!)"  # whole code spans are safe as they are
    return re.sub(pattern, lambda match: match[1] or "\\" + match[0], line)


def entry_line(index: str, document: Document) -> str:
    """`- [Title](file.md) — hook`, as the client asks for it."""
    title = document.value("name") or document.stem
    if " " not in title:
        title = re.sub(r"[-_]+", " ", title).strip() or title
        title = title[0].upper() + title[1:]
    hook = _hook(document)
    link = f"- [{plain(title.replace('`', ''))}]({link_target(index, document.name)})"
    return f"{link} — {plain(hook)}" if hook else link


def _hook(document: Document) -> str:
    # As written, when YAML would cut the description at " #".
    written = [f.raw for f in document.scan.fields if f.key == "description" and f.raw[:1] not in "\"'|>"]
    if description := (written[0] if written else document.value("description")):
        return description
    if document.scan.is_index:
        return "more memories; read it when nothing here covers the task"
    # With no description, its title says what it is about, and failing that its first sentence.
    first = re.split(r"\n\s*\n|\n(?=\s*[-*#])|(?<=[.!?。])\s", document.body[:5000].strip())[0]
    gist = first.partition("\n")[0].lstrip("# ") if first.startswith("#") else first.removeprefix("- ")
    return gist if len(gist) <= _LONG_HOOK and not gist.startswith(("```", "|", "<", "---")) else ""
