"""The kinds of claim. Each is a module with the two functions of a `Kind`."""

import importlib
from collections.abc import Iterable
from typing import Protocol

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import Claim, Verdict

KINDS = (
    "path",
    "pattern",
    "line",
    "script",
    "symbol",
    "place",
    "quote",
    "constant",
    "dependency",
    "version",
    "manager",
    "branch",
    "open_work",
)


class Kind(Protocol):
    def find(self, page: Page) -> Iterable[Claim]:
        """The claims of this kind, from the text alone."""

    def judge(self, claim: Claim, inquiry: Inquiry) -> Verdict | None:
        """Ask the project whether one holds. None where the words turn out to be no such claim."""


def kind_named(name: str) -> Kind:
    """A memory's claims are cached, so judging it again needs only the kinds that it makes."""
    return importlib.import_module(f"{__name__}.{name}")
