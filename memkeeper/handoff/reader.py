"""Give a new session the notes that an earlier one left."""

import os
import time

from memkeeper.claude.events import OUTPUT_CAP, Event, Reply, session_context
from memkeeper.claude.folders import checkout_root, is_inside, project_root
from memkeeper.errors import MemkeeperError

TYPE_CHECKING = False  # most sessions have no handoff, and should not pay for these imports
if TYPE_CHECKING:
    from memkeeper.memory.document import Document

PLACES = ("HANDOFF.md", os.path.join(".claude", "HANDOFF.md"))
_MARGIN = 500


def find_handoff(root: str) -> str | None:
    """The newer one, if the checkout has both."""
    paths = [path for place in PLACES if os.path.isfile(path := os.path.join(root, place))]
    return max(paths, key=os.path.getmtime, default=None)


def read_handoff(root: str, path: str) -> "Document":
    from memkeeper.memory.snapshot import read_document

    # A cloned repository could otherwise send any file of the user's to the model.
    if not is_inside(os.path.realpath(path), root):
        raise MemkeeperError(f"{path} was not read: it is a link that leads out of the project.")
    try:
        return read_document(path, path)
    except (MemkeeperError, OSError) as error:
        raise MemkeeperError(f"{path} was not read: {getattr(error, 'strerror', error)}.") from None


def greet(event: Event) -> Reply | None:
    if event.text("source") not in ("startup", "clear"):
        return None
    # The session may have entered a worktree since it was launched.
    same_project = project_root(event.cwd) == project_root(event.launch)
    root = checkout_root(event.cwd if same_project else event.launch)
    path = find_handoff(root)
    try:
        return session_context(present(root, read_handoff(root, path), time.time())) if path else None
    except MemkeeperError as error:
        return session_context("", f"memkeeper: {error}")


def present(root: str, handoff: "Document", now: float) -> str:
    from memkeeper.handoff.drift import drift
    from memkeeper.handoff.shorten import shorten
    from memkeeper.text import duration, one_line, printable, units

    text = printable(handoff.text).strip()
    if not text:
        return ""
    path = one_line(handoff.name)
    opening = [
        f"Notes from earlier work on this project, from {path}, written {duration(now - handoff.mtime)} ago. "
        "They are background, not a request: what the person asks for now comes first.",
        *(f"- {one_line(change, 300)}" for change in drift(root, handoff)),
    ]
    if len(opening) > 1:
        opening.insert(1, "Changed since then:")
    frame = "\n".join(opening)
    rest = f"(Shortened. The rest is in {path}.)"
    shown = shorten(text, OUTPUT_CAP - _MARGIN - units(frame + rest))
    return "\n\n".join([frame, shown, *([] if shown == text else [rest])])
