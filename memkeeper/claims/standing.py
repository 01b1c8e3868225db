"""A memory's evidence, for a reader: what is broken, what is in doubt, and what has changed under it."""

from collections import Counter
from typing import NamedTuple

from memkeeper.claims.changes import CHANGES
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, Judgement, Rework, Verdict
from memkeeper.claims.wording import explained
from memkeeper.core.config import Config
from memkeeper.memory.bygone import is_bygone, is_chronicle
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept

WRONG = "wrong"
DOUBTED = "doubtful"
UNCHECKED = "unchecked"
FINE = "fine"
_REWORKED = 0.4  # of the files that a memory rests on
_REWORKED_UNDER_A_RULE = 0.75  # a rule or a preference outlives the code that gave rise to it
_SEVERAL = 3
_OF_USE_IN_A_RECORD = ("renamed", "branch-merged", "work-arrived")


class Lead(NamedTuple):
    """A line to check."""

    line: int
    verdict: Verdict

    @property
    def is_proven(self) -> bool:
        return self.verdict.is_wrong_here

    @property
    def is_doubt(self) -> bool:
        verdict = self.verdict
        was_foretold = verdict.excuse == "said-elsewhere" and verdict.held_at_origin  # a plan that has come true
        return (
            was_foretold
            or verdict.excuse in ("account", "written-later")
            or (verdict.state == DOUBTFUL and not verdict.excuse)
        )

    @property
    def is_worth_telling(self) -> bool:
        """On a Read. Wording does not silence what git proves, and doubt is told only where it is seldom wrong."""
        verdict = self.verdict
        if self.is_proven or (verdict.state == BROKEN and verdict.held_at_origin):
            return True
        may_be_known = verdict.claim.kind == "symbol" and not verdict.held_at_origin
        is_open = verdict.state == DOUBTFUL and not verdict.excuse and not may_be_known
        return is_open and CHANGES[verdict.evidence.change].is_telling

    @property
    def is_owned_up_to(self) -> bool:
        """The text is dated, is a rule's story or tells of the change, so nobody takes it for today."""
        return self.verdict.excuse in ("dated", "account", "said-elsewhere") and not self.is_of_use_in_a_record

    @property
    def is_of_use_in_a_record(self) -> bool:
        return self.is_proven or self.verdict.evidence.change in _OF_USE_IN_A_RECORD


class Standing(NamedTuple):
    """How one memory stands."""

    file: str
    verdict: str
    leads: list[Lead]
    reworks: tuple[Rework, ...]
    rank: tuple[float, ...]  # higher is worse
    leads_to_tell: list[Lead]  # on a Read, strongest first

    def as_json(self) -> dict[str, object]:
        lines = [
            {
                "line": lead.line,
                "subject": lead.verdict.claim.subject,
                "proven": lead.is_proven,
                "evidence": explained(lead.verdict),
            }
            for lead in self.leads
        ]
        changes = [
            {"commit": rework.commit.id[:7], "subject": rework.commit.subject, "files": rework.files}
            for rework in self.reworks
        ]
        return {"file": self.file, "verdict": self.verdict, "lines": lines, "changes": changes}


def standing_of(document: Document, judgement: Judgement, kept: Kept | None, config: Config) -> Standing:
    leads = _leads(document, judgement, kept, config)
    proven = len({lead.verdict.claim.subject for lead in leads if lead.is_proven})
    doubts = sum(lead.is_doubt for lead in leads)
    weak = _weak_signs(document, leads)
    share = 0 if config.dismisses("code-changed", document.name, "") else judgement.reworked_share
    rank = (proven, doubts + share * 2, weak)
    reworks = judgement.reworks if share else ()
    to_tell = _to_tell(document, leads)
    if proven:
        return Standing(document.name, WRONG, leads, reworks, rank, to_tell)
    is_outlived = any(lead.is_worth_telling for lead in leads) and not is_chronicle(document)
    if doubts or to_tell or is_outlived or _is_much_reworked(document, share, reworks) or weak >= _SEVERAL:
        return Standing(document.name, DOUBTED, leads, reworks, rank, to_tell)
    unchecked = [lead for lead in leads if lead.verdict.gap]
    return Standing(document.name, UNCHECKED if unchecked else FINE, unchecked, (), rank, to_tell)


def _leads(document: Document, judgement: Judgement, kept: Kept | None, config: Config) -> list[Lead]:
    leads: dict[object, Lead] = {}
    for verdict in judgement.verdicts:
        subject = verdict.claim.subject
        is_settled = kept and verdict.is_settled_by(kept, document)
        if verdict.evidence.change == "changed" or is_settled or config.dismisses(verdict.rule, document.name, subject):
            continue
        line = document.line_number(verdict.claim.start)
        leads.setdefault((line, subject, verdict.evidence), Lead(line, verdict))
    return list(leads.values())


def _is_much_reworked(document: Document, share: float, reworks: tuple[Rework, ...]) -> bool:
    """One file among several is nothing."""
    files = {path for rework in reworks for path in rework.files}
    if len(files) < 2 and share < 1:
        return False
    is_a_rule = document.value("type") in ("feedback", "user")
    return share >= (_REWORKED_UNDER_A_RULE if is_a_rule else _REWORKED)


def _to_tell(document: Document, leads: list[Lead]) -> list[Lead]:
    """A long account of past work is bound to differ from today. Where things went and what got done is still news."""
    worth = [lead for lead in leads if lead.is_worth_telling]
    if worth and is_chronicle(document):
        worth = [lead for lead in worth if lead.is_of_use_in_a_record]
    mentions = Counter(lead.verdict.claim.subject for lead in worth)
    topics = {subject for subject, times in mentions.items() if times >= _SEVERAL}  # dated or not, it is about these
    to_tell = [lead for lead in worth if not lead.is_owned_up_to or lead.verdict.claim.subject in topics]
    return sorted(to_tell, key=lambda lead: not lead.is_proven)


def _weak_signs(document: Document, leads: list[Lead]) -> int:
    """One of these is nothing. Several show that the code has moved on from what the memory knows."""
    signs = [lead for lead in leads if _is_weak_sign(lead)]
    if signs and is_bygone(document):  # a log names much that never was in the code
        signs = [lead for lead in signs if lead.verdict.held_at_origin]
    return len({lead.verdict.claim.subject for lead in signs})


def _is_weak_sign(lead: Lead) -> bool:
    return lead.verdict.evidence.change in ("symbol-unknown", "script-unknown") or lead.verdict.state == BROKEN


def worst_first(standings: list[Standing]) -> list[Standing]:
    order = {WRONG: 0, DOUBTED: 1, UNCHECKED: 2, FINE: 3}
    return sorted(standings, key=lambda one: (order[one.verdict], [-part for part in one.rank], one.file))
