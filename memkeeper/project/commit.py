"""A commit as evidence names it. Apart from the log, so that showing a cached finding loads none of that."""

import time
from typing import NamedTuple


class Commit(NamedTuple):
    id: str  # empty for changes that are not committed yet
    time: int
    subject: str

    @property
    def day(self) -> str:
        return time.strftime("%Y-%m-%d", time.gmtime(max(0, self.time)))
