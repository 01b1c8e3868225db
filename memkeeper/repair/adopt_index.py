"""Merge another folder's index into the one of the same name here."""

import re
from difflib import get_close_matches

from memkeeper.history.records import blob_of
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.listing import links_by_name
from memkeeper.memory.plan import Plan
from memkeeper.repair.pieces import Piece, gap, pieces_of, under_their_headings

_ADOPTED = "## From the old folder"
_HASH_LENGTH = 16


def piece_hashes(plan: Plan, theirs: Document) -> list[str]:
    return [_hash(piece) for piece in _their_pieces(plan, theirs)]


def merge_index(plan: Plan, theirs: Document, seen: set[str]) -> None:
    """Take what their index says and ours does not. What an earlier run has `seen` may have been dropped on purpose."""
    snapshot = plan.snapshot
    index = snapshot.documents[theirs.name]
    ours = pieces_of(snapshot, index)
    their_pieces = _their_pieces(plan, theirs)
    known = {_hash(piece) for own in snapshot.indexes for piece in pieces_of(snapshot, own)} | seen
    new = [piece for piece in their_pieces if _hash(piece) not in known and not _lists_only_retired(plan, piece, index)]
    if not new:
        return
    dropped_there = seen - set(map(_hash, their_pieces))
    outdated = [piece for piece in ours if _hash(piece) in dropped_there]
    added = []
    for piece in new:
        earlier = _earlier_wording(piece, outdated)
        if earlier:
            outdated.remove(earlier)
            blank_lines = earlier.text[len(earlier.text.rstrip()) :]
            earlier.text = index.with_own_line_ends(piece.text.rstrip()) + blank_lines
        else:
            added.append(piece)
    text = index.text[: body_start(index.text)] + "".join(piece.text for piece in ours)
    if added:
        text += _lead(text, ours, added[0], index.newline)
        text += index.with_own_line_ends(under_their_headings(added, "\n"))
    plan.write(index.name, text)
    plan.steps.append(f"Took the other folder's new lines into {index.name}")


def _their_pieces(plan: Plan, theirs: Document) -> list[Piece]:
    pieces = pieces_of(plan.snapshot.updated({theirs.name: theirs}), theirs)
    return [piece for piece in pieces if piece.kind not in ("title", "heading") and piece.text.strip()]


def _hash(piece: Piece) -> str:
    """The same words under another heading say something else, unless they only list a memory."""
    parts = (*piece.above, piece)
    if re.match(r"[-*+] \[[^\n]*\]\([^\n]*\.md\)", piece.text):
        parts = (piece,)
    words = (" ".join(part.text.split()) for part in parts)
    meaning = "\n".join(text for text in words if text != _ADOPTED)
    return blob_of(meaning.encode())[:_HASH_LENGTH]


def _lists_only_retired(plan: Plan, piece: Piece, index: Document) -> bool:
    """Whether it is the entry of a memory that has been retired here."""
    if piece.kind != "prose":
        return False
    alone = Document(index.name, piece.text, 0)
    listed = [name for link, name in links_by_name(alone) if alone.is_entry(link)]
    return any(stored.endswith(f"/{name}") for name in listed for stored in plan.snapshot.retired)


def _earlier_wording(piece: Piece, outdated: list[Piece]) -> Piece | None:
    if piece.memory:
        name = piece.memory.name
        return next((old for old in outdated if old.memory and old.memory.name == name), None)
    by_text = {old.text: old for old in outdated if not old.memory and _headings(old) == _headings(piece)}
    closest = get_close_matches(piece.text, by_text, n=1, cutoff=0.7)
    if not closest:
        return None
    return by_text[closest[0]]


def _headings(piece: Piece) -> list[str]:
    return [heading.text.strip() for heading in piece.above if heading.text.strip() != _ADOPTED]


def _lead(text: str, ours: list[Piece], first_added: Piece, newline: str) -> str:
    """What sets the added pieces apart, so that they do not fall under a heading of ours."""
    last = ours[-1]
    under_our_heading = bool(_headings(last)) or last.kind == "heading"
    if under_our_heading and not first_added.above:
        return gap(text, newline) + _ADOPTED + newline * 2
    goes_on_with_list = last.text.startswith("- ") and first_added.text.startswith("- ") and not first_added.above
    if goes_on_with_list and text.endswith("\n"):
        return ""
    return gap(text, newline)
