"""Copy in another folder's memory: a project's old path, or another machine's. It can be run again and again."""

import os

from memkeeper.claude.folders import projects_dir, slug
from memkeeper.core import utf8
from memkeeper.core.diffs import split_lines
from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.paths import same_file
from memkeeper.core.text import count, some
from memkeeper.history.records import blob_of
from memkeeper.history.store import Store
from memkeeper.history.watch import history_path
from memkeeper.memory.document import Document
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Content, Plan, read_content
from memkeeper.memory.snapshot import GRAPH, INDEX, MAX_FILE_BYTES, Snapshot
from memkeeper.repair import report
from memkeeper.repair.adopt_index import merge_index, piece_hashes
from memkeeper.repair.adopt_placing import Placer
from memkeeper.repair.adoptions import Adopted, Adoption, last_adoption, save_adoption
from memkeeper.repair.links import text_at


def find_old_folder(given: str) -> str:
    """From the memory folder itself, the folder above it, or the project's old path. Only its history may be left."""
    path = os.path.abspath(os.path.expanduser(given))
    for folder in (os.path.join(projects_dir(), slug(path), "memory"), os.path.join(path, "memory"), path):
        named_so = os.path.basename(folder) == "memory" and os.path.isdir(folder)
        if named_so or os.path.isfile(os.path.join(folder, INDEX)) or os.path.isdir(history_path(folder)):
            return folder
    raise MemkeeperError(f"There is no memory folder at or for {path}.")


def adopt(plan: Plan, store: Store, folder: str) -> dict[str, str]:
    """Returns the name here of each file that had to take another."""
    if same_file(folder, plan.folder):
        raise Refused("That is this project's own memory folder.")
    theirs = Snapshot.read(folder)
    # A folder that has been emptied is being filled anew, whatever it once took.
    last = last_adoption(plan, folder) if plan.snapshot.documents else Adoption()
    contents = _read_files(plan, theirs)
    shared = {name for name in contents if _is_merged_by_line(plan, theirs, name)}
    whole = {name: content for name, content in contents.items() if name not in shared}
    placements = Placer(plan, store, whole, last.files).place_all()
    renames = {name: placement.home for name, placement in placements.items() if placement.home != name}

    adoption = Adoption()
    copied = 0
    for name, placement in placements.items():
        content = _with_links_renamed(theirs, name, contents[name], renames)
        ours = placement.ours
        if placement.is_written:
            copied += not plan.content(placement.home)
            plan.put(placement.home, content)
            ours = blob_of(content.data)
        adoption.files[name] = Adopted(placement.home, blob_of(contents[name].data), ours)
    if copied:
        plan.steps.insert(0, f"Copied {count(copied, 'file')} from {folder}")
    for index in theirs.indexes:
        renamed = Document(index.name, text_at(index.name, theirs, index, renames), 0)
        if index.name in shared:
            merge_index(plan, renamed, set(last.pieces.get(index.name, [])))
        adoption.pieces[index.name] = piece_hashes(plan, renamed)
    for name in sorted(filter(report.is_report, shared)):
        _merge_report(plan, name, contents[name])
    list_memories(plan, {placement.home for placement in placements.values()})
    _say_what_left_there(plan, last, theirs, adoption)
    if adoption != last:
        save_adoption(plan, folder, adoption)
        plan.steps = plan.steps or [f"Noted what {folder} holds now: there was nothing new to copy"]
    return renames


def _read_files(plan: Plan, theirs: Snapshot) -> dict[str, Content]:
    contents = {}
    for name in sorted({*theirs.documents, *theirs.others}):
        path = os.path.realpath(os.path.join(theirs.folder, name))
        is_readable = os.path.isfile(path) and os.path.getsize(path) <= MAX_FILE_BYTES
        content = read_content(path) if is_readable else None
        if content:
            contents[name] = content
        else:
            plan.steps.append(f"Left {name} behind: it is not a file, or is too large")
    return contents


def _is_merged_by_line(plan: Plan, theirs: Snapshot, name: str) -> bool:
    """Indexes and reports that both folders have."""
    if report.is_report(name):
        return name in plan.snapshot.others
    sides = (theirs.documents.get(name), plan.snapshot.documents.get(name))
    return not name.startswith(GRAPH) and all(side and side.scan.is_index for side in sides)


def _with_links_renamed(theirs: Snapshot, name: str, content: Content, renames: dict[str, str]) -> Content:
    if name not in theirs.documents:
        return content
    text = text_at(name, theirs, theirs.documents[name], renames)
    return content._replace(data=utf8.encode(text, like=content.data))


def _merge_report(plan: Plan, name: str, theirs: Content) -> None:
    ours = plan.text(name)
    known = {line.strip() for line in split_lines(ours)}
    lines = split_lines(utf8.lossy(theirs.data))
    new = [line for line in lines if line.strip() not in known]
    if any(map(str.strip, new)):
        plan.write(name, ours.rstrip("\r\n") + "\n\n## From the other folder\n\n" + "".join(new))
        plan.steps.append(f"Added the other folder's lines to {name}")


def _say_what_left_there(plan: Plan, last: Adoption, theirs: Snapshot, adoption: Adoption) -> None:
    in_step = {adopted.home for adopted in adoption.files.values()}
    gone = [adopted.home for name, adopted in last.files.items() if name not in theirs.documents]
    kept = [home for home in gone if home in plan.snapshot.documents and home not in in_step]
    if kept:
        plan.steps.append(f"Kept {some(kept)}, which the other folder no longer has in use")
