"""Judge a path under the home folder or on a drive, where git has no evidence to give."""

import os
import re
from typing import NamedTuple

from memkeeper.claude.folders import is_inside
from memkeeper.markdown.records import Mention
from memkeeper.memory import prose
from memkeeper.memory.path_text import PLACEHOLDER, readings
from memkeeper.repo.files import Files

_NEVER_IMPORTED = r"\.(?:sh|zsh|ps1|py|rb|sql|md|txt|log|csv|toml|ya?ml|env|conf|pem|pdf)$"


class Absent(NamedTuple):
    mention: Mention
    doubt: str  # why that may be no fault; empty when it plainly is one


def absent_home_path(file: str, text: str, mention: Mention, files: Files | None) -> Absent | None:
    """`file` is where the text is kept. Other absolute paths are mostly routes or a server's, and are passed over."""
    options = _readings_here(text, mention)
    if not options or any(os.path.lexists(_on_this_machine(option.text)) for option in options):
        return None
    where = (text, options[-1].start, options[-1].end)
    if prose.needs_no_file(*where) or re.search(PLACEHOLDER, options[-1].text):
        return None
    if files and _is_import_alias(files, mention.text):
        return None
    doubt = ""
    if _is_drive(mention.text) and not os.path.isdir(_on_this_machine(mention.text[:3])):
        doubt = "this machine has no such drive"
    elif files and _is_committed(files, file):
        doubt = "a committed file may speak of another machine"
    elif prose.is_about_another_machine(*where) or prose.is_tentative(*where):
        doubt = "it may be optional, or on another machine"
    return Absent(_whole(text, options), doubt)


def _is_drive(written: str) -> bool:
    return bool(re.match(r"[A-Za-z]:[\\/]", written))


def _readings_here(text: str, mention: Mention) -> list[Mention]:
    """The ways to read the mention as a home or drive path, longest first."""
    is_drive, home = _is_drive(mention.text), os.path.expanduser("~")
    if not (is_drive or mention.text.startswith(("~", home.partition(" ")[0]))):
        return []
    options = [option for option in readings(text, mention) if option.start == mention.start] or [mention]
    return [option for option in options if is_drive or is_inside(_on_this_machine(option.text), home)]


def _whole(text: str, options: list[Mention]) -> Mention:
    """Nothing marks the end of a path with spaces, so take the last word that looks like part of one."""
    whole = next((o for o in options if re.fullmatch(r"(?:\S+ ){1,3}\S*[\\/]\S+", o.text)), options[-1])
    return whole if _is_drive(whole.text) or text.startswith(("`", '"'), whole.end) else options[-1]


def _is_import_alias(files: Files, written: str) -> bool:
    """Web frameworks write `~/components/Button` for a folder of the project."""
    if not re.match(r"~/[^.]", written) or re.search(_NEVER_IMPORTED, written):
        return False
    first = written.split("/")[1]
    return bool(files.present.ending_with(first)) and not os.path.exists(os.path.expanduser(f"~/{first}"))


def _is_committed(files: Files, file: str) -> bool:
    path = os.path.realpath(file)
    return is_inside(path, files.root) and os.path.relpath(path, files.root).replace(os.sep, "/") in files.tracked


def _on_this_machine(written: str) -> str:
    path = written.replace("\\ ", " ").replace("\\", "/")
    if os.name != "nt" and path[1:3] == ":/":
        return f"/mnt/{path[0].lower()}{path[2:]}"  # where WSL mounts a drive
    return os.path.expanduser(path) if path.startswith("~/") else path
