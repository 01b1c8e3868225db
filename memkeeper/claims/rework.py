"""How much the files that a document rests on have changed since it was written."""

from collections import defaultdict

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.verdicts import DOUBTFUL, UNKNOWN, Claim, Evidence, Judgement, Rework, Verdict
from memkeeper.project import source
from memkeeper.project.commit import Commit
from memkeeper.project.log import Touch

# Shares of a file's lines that make a change a reworking.
_LOST = 0.1
_LOST_AND_ADDED = 0.25
_AROUND_A_NAME = 0.1  # lost and added, where some of those lines have a name that the document has too
_MAX_FILES = 60
_MAX_COMMITS = 8


def judge_rework(holding: list[Verdict], inquiry: Inquiry) -> Judgement:
    """`holding` are the verdicts on the claims that hold."""
    cited: dict[str, Claim] = {}
    for verdict in holding:
        for path in verdict.files:
            if path in inquiry.project.files.tracked and len(cited) < _MAX_FILES:
                cited.setdefault(path, verdict.claim)
    names = {verdict.claim.name.encode() for verdict in holding}
    notes = []
    orders = {}
    touches_by_commit: defaultdict[Commit, list[Touch]] = defaultdict(list)
    reworked = 0
    for path, claim in cited.items():
        changes = _changes_since(claim, path, inquiry)
        if changes and claim.kind == "path":
            notes.append(Verdict(claim, UNKNOWN, Evidence("changed", changes[-1].commit)))
        if changes and _is_reworked(changes, names, inquiry):
            reworked += 1
            for touch in changes:
                touches_by_commit[touch.commit].append(touch)
                orders[touch.commit] = touch.order
    if not notes and not reworked:
        return Judgement()
    # The commits that changed most of these files tell most.
    telling = sorted(orders, key=lambda commit: (-len(touches_by_commit[commit]), -orders[commit]))[:_MAX_COMMITS]
    newest_first = sorted(telling, key=lambda commit: -orders[commit])
    reworks = tuple(Rework(commit, [touch.path for touch in touches_by_commit[commit]]) for commit in newest_first)
    if inquiry.is_bygone:  # it tells of its day, whatever has become of the code
        return Judgement(tuple(notes))
    verdicts = (*notes, *_open_work_since(holding, reworks, inquiry))
    return Judgement(verdicts, reworks, reworked / len(cited))


def _words_of(lines: set[bytes]) -> set[bytes]:
    return set(source.words(b" ".join(lines)))


def _changes_since(claim: Claim, path: str, inquiry: Inquiry) -> list[Touch]:
    """Adding a file is no change, and work in hand is not one yet."""
    edits = [touch for touch in inquiry.project.log.touches(path) if touch.before and touch.after and touch.commit.id]
    if not edits or inquiry.is_memory(path):
        return []
    return [touch for touch in edits if inquiry.origins.is_news(claim, touch)]


def _is_reworked(changes: list[Touch], names: set[bytes], inquiry: Inquiry) -> bool:
    then = inquiry.setting.lines_of(changes[0].before)
    now = inquiry.setting.lines_of(changes[-1].after)
    changed = then ^ now
    if len(then - now) >= _LOST * len(then) or len(changed) >= _LOST_AND_ADDED * len(then):
        return True
    if len(changed) < _AROUND_A_NAME * len(then):
        return False
    return not names.isdisjoint(_words_of(changed))


def _open_work_since(holding: list[Verdict], reworks: tuple[Rework, ...], inquiry: Inquiry) -> list[Verdict]:
    """Open work may have been done when the code around it was reworked, whatever the commit calls itself."""
    open_work = [verdict.claim for verdict in holding if verdict.claim.kind == "open_work"]
    commits = [rework.commit for rework in reworks[:1]]
    pairs = [(claim, commit) for claim in open_work for commit in commits if inquiry.origins.is_later(claim, commit)]
    return [
        Verdict(claim, DOUBTFUL, Evidence("work-overtaken", commit), held_at_origin=True) for claim, commit in pairs
    ]
