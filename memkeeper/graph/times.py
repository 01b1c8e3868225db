"""A Wikibase time as text, no more exact than its statement is."""

from datetime import date
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex

_STAMP = lazy_regex(r"([+-]\d+)-(\d\d)-(\d\d)")
# Wikibase's numbers for how exact a time is.
_DAY = 11
_MONTH = 10
_YEAR = 9
_DECADE = 8
_CENTURY = 7
_MILLENNIUM = 6


class Time(NamedTuple):
    year: int  # negative before the common era
    month: int  # 0 where it is not known
    day: int
    precision: int
    is_julian: bool

    def is_after(self, today: date) -> bool:
        return (self.year, self.month, self.day) > (today.year, today.month, today.day)

    @property
    def text(self) -> str:
        return self._with_era(self._period())

    @property
    def rough_text(self) -> str:
        """A century or a millennium as "about 1900". Stored entity files may hold it in this form."""
        if self.precision >= _DECADE:
            return self.text
        return self._with_era(f"about {abs(self.year)}")

    def _period(self) -> str:
        year = abs(self.year)
        if self.precision >= _DAY:
            return f"{year:04}-{self.month:02}-{self.day:02}"
        if self.precision == _MONTH:
            return f"{year:04}-{self.month:02}"
        if self.precision == _YEAR:
            return str(year)
        if self.precision == _DECADE:
            return f"{year // 10 * 10}s"
        # As Wikidata counts them, the 20th century runs from 1901 to 2000.
        if self.precision == _CENTURY:
            return f"{_ordinal((year + 99) // 100)} century"
        if self.precision == _MILLENNIUM:
            return f"{_ordinal((year + 999) // 1000)} millennium"
        return f"about {year}"

    def _with_era(self, period: str) -> str:
        if self.year < 0:
            period += " BCE"
        if self.is_julian:
            period += " (Julian)"
        return period


def read_time(stamp: str, precision: str, is_julian: bool) -> Time | None:
    parts = _STAMP.match(stamp)
    if not parts or not precision.isdecimal():
        return None
    year, month, day = map(int, parts.groups())
    return Time(year, month, day, int(precision), is_julian)


def _ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    endings = {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
