"""One line of `doctor`'s report."""

from typing import Literal, NamedTuple

REINSTALL = "Run `python3 install.py` in a memkeeper checkout, or `memkeeper install`."


class Diagnosis(NamedTuple):
    status: Literal["ok", "note", "fault"]
    message: str
    remedy: str = ""
