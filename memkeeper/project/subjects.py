"""Find the commits whose subjects speak of a piece of work."""

import math
import re
from collections import Counter, defaultdict

from memkeeper.project.commit import Commit

_FILLER = """the and for with from into that this not yet are was has have its our any all but can may via per than then
when only also still now new add added adds fix fixed fixes feat chore docs doc test tests update updated use used using
make need needs support implement implemented implementation complete done work see should will must some more other out
there they them merge branch pull request remove removed wip src task plan step phase isn aren doesn don hasn haven"""
_SKIPPED = frozenset(_FILLER.split())
_ENOUGH = 0.4  # of the weight of the work's terms, or of the subject's


def terms(text: str) -> set[str]:
    """Rough stems, so that "rendered" meets "Render". Scripts without spaces give pairs of characters."""
    split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    words = [word for word in re.findall(r"[a-zà-ÿа-я]{3,}", split) if word not in _SKIPPED]
    pairs = re.findall(r"(?=([\u3040-\u9fff\uac00-\ud7af]{2}))", text)
    return {re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word)[:8] for word in words} | set(pairs)


class Subjects:
    def __init__(self, commits: list[Commit]) -> None:
        self._commits = commits
        self._terms = [terms(commit.subject) for commit in commits]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for place, own in enumerate(self._terms):
            for term in own:
                self._places[term].append(place)

    def _weight(self, some: set[str]) -> float:
        """A word that many subjects have says little."""
        total = len(self._commits) + 1
        return sum(math.log(1 + total / max(1, len(self._places.get(term, ())))) for term in some)

    def about(self, wanted: set[str]) -> list[Commit]:
        """Best first."""
        shared = Counter(place for term in wanted for place in self._places.get(term, ()))
        needed = min(2, len(wanted))
        weight = self._weight(wanted)
        scored = []
        for place in (place for place, number in shared.items() if number >= needed):
            common = self._weight(wanted & self._terms[place])
            if common >= _ENOUGH * weight or common >= 1.5 * _ENOUGH * self._weight(self._terms[place]):
                scored.append((-common, place))
        return [self._commits[place] for _, place in sorted(scored)]
