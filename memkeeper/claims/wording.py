"""Evidence in words. Nothing parses or stores these."""

from memkeeper.claims.changes import CHANGES
from memkeeper.claims.verdicts import Evidence, Verdict
from memkeeper.core.text import one_line
from memkeeper.project.commit import Commit

EXCUSES = {
    "record": "this reads as a record of the past",
    "dated": "this is a dated record of the past",
    "said-elsewhere": "the memory says so elsewhere",
    "written-later": "this was written after that, and may tell of it",
    "account": "it may only tell of past work",
    "denied": "the sentence may be true all the same",
    "example": "it is only an example",
    "unlanded": "the default branch still has it",
    "shared-folder": "another project shares this memory folder, and it may be true there",
    "another-project": "it may be another project's or branch's",
}
_SUBJECT_LENGTH = 72


def cited(commit: Commit) -> str:
    """A subject is someone else's text: it is cut to length, and cannot close its own quotation marks."""
    subject = one_line(commit.subject, _SUBJECT_LENGTH).replace('"', "'")
    return f'{commit.id[:7]} ({commit.day}, "{subject}")'


def said_of_subject(evidence: Evidence) -> str:
    said = CHANGES[evidence.change].wording.format(place=evidence.place, value=evidence.value)
    if evidence.commit and evidence.commit.id:
        said += f" since {cited(evidence.commit)}"
    elif evidence.commit:
        said += " (not committed yet)"
    if evidence.change in ("deleted", "absent", "vanished", "pattern-unmatched") and evidence.place:
        said += f", and may now be {evidence.place}"
    return said


def explained(verdict: Verdict) -> str:
    """The evidence, to follow the subject in a sentence."""
    said = said_of_subject(verdict.evidence)
    if verdict.excuse:
        return f"{said}, but {EXCUSES[verdict.excuse]}"
    return said
