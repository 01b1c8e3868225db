"""Fold memories into one."""

import re
from collections.abc import Iterator

from memkeeper.errors import Refused
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.listing import list_memories, stands_alone
from memkeeper.memory.plan import Plan, Splice, spliced
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair.retire import retire


def merge(plan: Plan, keep: str, others: list[str], body: str | None) -> None:
    snapshot = plan.snapshot
    memories = {memory.name for memory in snapshot.memories}
    if keep in others:
        raise Refused(f"{keep} cannot be merged into itself.")
    if wrong := [name for name in (keep, *others) if name not in memories]:
        raise Refused(f"{wrong[0]} is an index or an entity, and only memories can be merged.")
    plan.write(keep, _merged_text(snapshot, keep, others, body))
    snapshot, renames = plan.snapshot, dict.fromkeys(others, keep)
    for document in snapshot.documents.values():
        if document.name not in others:
            plan.edit(document, repointed(snapshot, document, renames))
    plan.steps.append(f"Merged {', '.join(others)} into {keep}")
    retire(plan, others, "Merged", keep)
    list_memories(plan, {keep})


def _merged_text(snapshot: Snapshot, keep: str, others: list[str], body: str | None) -> str:
    survivor = snapshot.documents[keep]
    newline, header = survivor.newline, survivor.text[: body_start(survivor.text)]
    if body is not None:
        given = re.sub(r"\r?\n", newline, body.removeprefix("\ufeff").strip("\r\n") + "\n")
        return given if body_start(given) else header + newline * (len(header) > 1) + given
    text = survivor.text
    for other in map(snapshot.documents.__getitem__, others):
        moved = spliced(other.text, repointed(snapshot, other, {}, keep))
        parts = [part.strip("\r\n") for part in (other.value("description"), moved[body_start(moved) :])]
        said = _paragraphs(text[len(header) :]) | _paragraphs(survivor.value("description"))
        if new := [re.sub(r"\r?\n", newline, part) for part in parts if not _paragraphs(part) <= said]:
            text = (newline * 2).join([text.rstrip("\r\n"), f"## From {plain(other.stem)}", *new]) + newline
    return text


def _paragraphs(text: str) -> set[str]:
    return {" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)} - {""}


def repointed(snapshot: Snapshot, document: Document, renames: dict[str, str], home: str = "") -> Iterator[Splice]:
    """Point links at the new names. With `home`, also rewrite them for a file of that name."""
    moves_folder = home and home.rpartition("/")[0] != document.name.rpartition("/")[0]
    for link, target in zip(document.scan.links, snapshot.targets(document), strict=True):
        # The entry of a merged memory is left for `retire` to take out.
        if not home and stands_alone(snapshot, document, link, set(renames)):
            continue
        end = link.target_start + len(link.target.partition("#")[0])
        if link.wiki and target in renames:
            yield link.target_start, end, renames[target].removesuffix(".md")
        elif not link.wiki and (target in renames or (moves_folder and target in snapshot.documents)):
            yield link.target_start, end, link_target(home or document.name, renames.get(target, target))
