"""Claims and verdicts as data."""

import zlib
from typing import Any, NamedTuple

from memkeeper.claims.changes import CHANGES, RULE_OF_KIND
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept
from memkeeper.project.commit import Commit
from memkeeper.project.gaps import Gap

HOLDS = "holds"
BROKEN = "broken"  # it was so once, and is not now
DOUBTFUL = "doubtful"  # there is evidence against it, and a reader has to judge
UNKNOWN = "unknown"  # nothing shows that it is so, or that it ever was
UNCHECKED = "unchecked"  # the project could not be asked all that it takes to decide


class Claim(NamedTuple):
    kind: str  # the name of its module in claims/kinds
    start: int
    subject: str  # as the document has it
    value: str = ""  # what it states of the subject; the meaning is the kind's
    name: str = ""  # the identifier to look for in the code

    @property
    def end(self) -> int:
        return self.start + len(self.subject)


class Evidence(NamedTuple):
    change: str  # what happened: a key of claims.changes.CHANGES
    commit: Commit | None = None
    place: str = ""  # where the thing is now, or was last
    value: str = ""  # what it is now

    def as_json(self) -> dict[str, object]:
        found: dict[str, object] = {"change": self.change, "place": self.place or None, "value": self.value or None}
        if self.commit and self.commit.id:
            return {**found, "commit": self.commit.id, "date": self.commit.day, "subject": self.commit.subject}
        return {**found, "commit": None, "date": None, "subject": None}


class Verdict(NamedTuple):
    claim: Claim
    state: str
    evidence: Evidence = Evidence("")
    held_at_origin: bool = False  # proven to have been written before the change
    excuse: str = ""  # why a broken claim needs no mending: a key of claims.wording.EXCUSES
    replacement: str = ""  # for the subject, which only `fix --unsafe` writes
    remark: tuple[int, int, str] | None = None  # the splice that adds, renews or removes the remark beside a path
    is_proven: bool = False  # git leaves no doubt where the path went
    gap: Gap | None = None  # why it is unchecked
    files: tuple[str, ...] = ()  # the project's files that it rests on
    successors: tuple[str, ...] = ()  # what may have taken the subject's place

    @property
    def is_problem(self) -> bool:
        return self.state == BROKEN and not self.excuse

    @property
    def has_outdated_remark(self) -> bool:
        return self.remark is not None and self.remark[0] < self.remark[1]

    @property
    def is_wrong_here(self) -> bool:
        """Also on a branch that has not landed, where it is wrong for this checkout alone."""
        return self.state == BROKEN and self.excuse in ("", "unlanded")

    @property
    def is_false_as_written(self) -> bool:
        """For its writer, who knows whether the sentence was meant as the present."""
        if self.state == BROKEN:
            return self.excuse in ("", "unlanded", "written-later", "account")
        return self.evidence.change == "value-differs" and not self.excuse

    @property
    def key(self) -> int:
        """The same for as long as the evidence is. Committing a broken claim's cause is no new evidence."""
        evidence = self.evidence
        commit = evidence.commit.id if evidence.commit and self.state != BROKEN else ""
        return zlib.crc32(ascii((self.claim.subject, evidence.change, evidence.place, evidence.value, commit)).encode())

    @property
    def rule(self) -> str:
        """The one that reports it. For an unchecked claim, the one that might have."""
        if self.gap:
            return RULE_OF_KIND.get(self.claim.kind, "")
        return CHANGES[self.evidence.change].rule

    def is_settled_by(self, kept: Kept, document: Document) -> bool:
        if not kept.covers(document, self.claim.start):
            return False
        if self.gap:
            return self.gap.lasts and kept.settles(self.key)
        if kept.settles(self.key):
            return True
        changed = self.evidence.commit.time if self.evidence.commit else 0
        return not self.is_problem and kept.answered_note(self.rule, self.claim.subject, changed)

    def pack(self) -> tuple[Any, ...]:
        """As plain tuples, which the cache can hold."""
        change, commit, place, value = self.evidence
        evidence = (change, commit and tuple(commit), place, value)
        repair = self.replacement, self.remark, self.is_proven
        gap = self.gap and tuple(self.gap)
        return tuple(self.claim), self.state, evidence, self.held_at_origin, self.excuse, *repair, gap

    @classmethod
    def unpack(cls, packed: tuple[Any, ...]) -> "Verdict":
        claim, state, (change, commit, place, value), *rest, gap = packed
        evidence = Evidence(change, commit and Commit(*commit), place, value)
        return cls(Claim(*claim), state, evidence, *rest)._replace(gap=gap and Gap(*gap))


def unchecked(claim: Claim, gap: Gap) -> Verdict:
    return Verdict(claim, UNCHECKED, Evidence("unchecked", value=gap.cause), gap=gap)


class Rework(NamedTuple):
    """A commit that changed files which a document rests on, after the document said so."""

    commit: Commit
    files: list[str]


class Judgement(NamedTuple):
    """All that speaks against one document."""

    verdicts: tuple[Verdict, ...] = ()  # on the claims that do not plainly hold, in the document's order
    reworks: tuple[Rework, ...] = ()  # newest first
    reworked_share: float = 0  # of the files that it rests on

    @property
    def gaps(self) -> list[Gap]:
        return list(dict.fromkeys(verdict.gap for verdict in self.verdicts if verdict.gap))

    def pack(self) -> tuple[Any, ...]:
        if not self.verdicts and not self.reworks:
            return ()
        reworks = [(tuple(commit), *rest) for commit, *rest in self.reworks]
        return [verdict.pack() for verdict in self.verdicts], reworks, self.reworked_share

    @classmethod
    def unpack(cls, packed: tuple[Any, ...]) -> "Judgement":
        if not packed:
            return NOTHING_AGAINST
        verdicts, reworks, share = packed
        commits = tuple(Rework(Commit(*commit), *rest) for commit, *rest in reworks)
        return cls(tuple(map(Verdict.unpack, verdicts)), commits, share)


NOTHING_AGAINST = Judgement()
