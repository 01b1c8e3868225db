"""Record that memories were re-checked and still hold, or that the person has to decide."""

from memkeeper.lint.check import Check
from memkeeper.lint.rules import NOTE, RULES
from memkeeper.lint.runner import evidence, run
from memkeeper.memory.entries import plain
from memkeeper.memory.kept import Kept, checksum, encode_kept, kept_path, load_kept
from memkeeper.memory.plan import Plan
from memkeeper.repair import report
from memkeeper.state import folder_state, make_private_dir


def keep(plan: Plan, check: Check, names: list[str], unsure: str | None) -> None:
    kept = {name: entry for name, entry in load_kept(plan.folder).items() if name not in names}
    check.kept = {}
    notes = run(check, (rule for rule in RULES.values() if rule.severity == NOTE))
    for name in names:
        answered = [evidence(note) for note in notes if name in (note.file, note.subject)]
        kept[name] = Kept(checksum(plan.snapshot.documents[name]), plan.now, answered)
        plan.steps.append(f"Kept {name}" + (", as unsure" if unsure else ""))
    make_private_dir(folder_state(plan.folder))
    plan.write_outside(kept_path(plan.folder), encode_kept(kept))
    if unsure:
        report.add(plan, report.UNSURE, [f"- {plain(name)}: {plain(unsure)}" for name in names])
