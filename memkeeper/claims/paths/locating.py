"""Which of the project's paths a written one can mean."""

import os
import posixpath
import re

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.mentions import Mention, wider_readings
from memkeeper.claims.verdicts import Claim
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.paths import is_inside

_LIST_ENTRY = lazy_regex(r"\s*[-*+] \**`([^`]+)`")
_GIT_BASH_DRIVE = lazy_regex(r"^/([A-Za-z])(?=/)")
_MACHINE_PATH = lazy_regex(r"(?i)~/|[a-z]:/|/(?:home|users|root|mnt|volumes|workspaces?|[a-z])/")


def is_machine_path(written: str) -> bool:
    """Under a home folder or on a drive. Other absolute paths are mostly routes, or a server's."""
    home = os.path.expanduser("~").partition(" ")[0]
    return bool(_MACHINE_PATH.match(written.replace("\\", "/"))) or written.startswith(home)


def on_this_machine(written: str) -> str:
    path = written.replace("\\ ", " ").replace("\\", "/")
    if path.startswith("~/"):
        return os.path.expanduser(path)
    if os.name == "nt":
        return _GIT_BASH_DRIVE.sub(r"\1:", path)
    if path[1:3] == ":/":
        return f"/mnt/{path[0].lower()}{path[2:]}"  # where WSL mounts a drive
    return path


def spellings(written: str, inquiry: Inquiry) -> list[str]:
    """The paths from the project's root that it can stand for, likeliest first. None, if it lies outside."""
    path = written.replace("\\", "/")
    if path.startswith(("~/", "/", "../")) or path[1:3] == ":/":
        return _from_outside(path, inquiry)
    path = posixpath.normpath(path.removeprefix("@").lstrip("/") or ".")
    if path.startswith("..") or path == ".":
        return []
    first, _, rest = path.partition("/")
    if rest and first.lower() in inquiry.setting.project_names:
        return [path, rest]
    return [path]


def _from_outside(path: str, inquiry: Inquiry) -> list[str]:
    root = inquiry.project.root
    whole = os.path.normpath(os.path.join(os.path.dirname(inquiry.file), on_this_machine(path)))
    if is_inside(whole, root):
        inside = whole[len(root) :].replace(os.sep, "/").strip("/")
        return [inside] if inside else []
    if not is_machine_path(path):
        return _from_the_root(path)
    if inquiry.project.probe(whole):  # another checkout, and not this one as another machine has it
        return []
    parts = path.strip("/").split("/")
    places = [place for place, part in enumerate(parts[:-1]) if part.lower() in inquiry.setting.project_names]
    return ["/".join(parts[place + 1 :]) for place in places]


def _from_the_root(path: str) -> list[str]:
    """`/docs/guide.md` may start at the project's root. `/api/orders` is a route."""
    is_file_or_folder = "." in posixpath.basename(path) or path.endswith("/")
    if path.startswith("/") and is_file_or_folder and "/" in path.strip("/"):
        return [posixpath.normpath(path.strip("/"))]
    return []


def is_anchored(written: str) -> bool:
    """Whether it starts from a fixed place, and so cannot be the tail of a deeper path."""
    return written.startswith(("~", "/", "../", "..\\")) or written[1:2] == ":"


def is_listed_under_another_folder(claim: Claim, path: str, inquiry: Inquiry) -> bool:
    """In a nested list of a folder's contents, an entry starts from the folder that its parent bullet names."""
    passage = inquiry.context(claim).passage
    entry = _LIST_ENTRY.match(passage.opening)
    parent = _LIST_ENTRY.match(passage.above[-1]) if passage.above else None
    if not entry or not parent or entry[1] != claim.subject or not parent[1].endswith("/"):
        return False
    folder = posixpath.basename(parent[1].rstrip("/"))
    return folder not in (".", *path.split("/")) and folder.lower() not in inquiry.setting.project_names


def readings(mention: Mention, inquiry: Inquiry) -> list[Mention]:
    """More than one where it could be part of a name with spaces, or has CJK text stuck to it."""
    words = re.findall(r"\w+", mention.text)
    edges = {*words[:1], *words[-1:]}
    if mention.text.isascii() and edges.isdisjoint(inquiry.setting.words_beside_spaces):
        return [mention]
    return wider_readings(inquiry.document.text, mention)


def is_near_document(path: str, inquiry: Inquiry) -> bool:
    """On disk, though git does not list it: ignored, or relative to the launch folder or to the memory."""
    bases = dict.fromkeys(
        (inquiry.project.root, inquiry.setting.launch, inquiry.setting.folder, os.path.dirname(inquiry.file))
    )
    places = [os.path.join(base, path) for base in bases]
    if "memory/" in path:  # instructions and memories call the folder that, wherever it is
        places.append(os.path.join(inquiry.setting.folder, path.rpartition("memory/")[2]))
    return any(map(inquiry.project.probe, places))


def present_file(written: str, inquiry: Inquiry) -> str:
    """The one file of the project that it names, if there is exactly one, or the one that its remark names."""
    present = inquiry.project.files.present
    for path in spellings(written, inquiry):
        matches = [path] if path in present.paths else present.ending_with(path)
        if len(matches) == 1:
            return matches[0]
    return inquiry.renamed.get(written, "")
