"""In a memory folder that several projects use, nothing says which project a sentence is about."""

import os

from memkeeper.claims.verdicts import BROKEN, Judgement, Verdict


def in_shared_folder(judgement: Judgement, other_roots: list[str]) -> Judgement:
    """This project's evidence then repairs nothing, and proves only that a path is in none of them."""
    return judgement._replace(verdicts=tuple(_unproven(verdict, other_roots) for verdict in judgement.verdicts))


def _unproven(verdict: Verdict, other_roots: list[str]) -> Verdict:
    verdict = verdict._replace(replacement="", remark=None, is_proven=False)
    claim = verdict.claim
    is_plain_path = claim.kind == "path" and "/" in claim.subject and verdict.evidence.change != "rename-undone"
    is_in_none = is_plain_path and not is_in_any(claim.value or claim.subject, other_roots)
    if verdict.state != BROKEN or verdict.excuse or is_in_none:
        return verdict
    return verdict._replace(excuse="shared-folder")


def is_in_any(path: str, roots: list[str]) -> bool:
    return any(os.path.lexists(os.path.join(root, path.lstrip("@/"))) for root in roots)
