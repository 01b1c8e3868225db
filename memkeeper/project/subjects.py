"""Find the commits whose subjects speak of a piece of work."""

import math
import re
from collections import Counter, defaultdict

from memkeeper.project.commit import Commit
from memkeeper.search.words import terms

_MERGE_PREFIX = r"^Merge (?:pull request|(?:remote-tracking )?branch)"
_ENOUGH = 0.4  # of the weight of the work's terms, or of the subject's


class Subjects:
    def __init__(self, commits: list[Commit]) -> None:
        self._commits = commits
        self._terms = [set(terms(re.sub(_MERGE_PREFIX, "", commit.subject))) for commit in commits]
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
