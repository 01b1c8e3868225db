"""One spelling for each quantity, so that `10,000` meets `10000` and `30s` meets `30 seconds`."""

import re

_SEPARATOR = "[,_'’\xa0\u2009\u202f]"  # of thousands. A full stop may as well be a version's
_NUMBER = rf"(?:\d{{1,3}}(?:{_SEPARATOR}\d{{3}})+(?!\d)|\d+)(?:\.\d+)?"
_UNITS = {
    "milliseconds": "ms msec msecs",
    "seconds": "s sec secs",
    "minutes": "m min mins",
    "hours": "h hr hrs",
    "days": "d",
    "weeks": "w wk wks",
    "kilobytes": "kb",
    "megabytes": "mb",
    "gigabytes": "gb",
    "terabytes": "tb",
    "percent": "%",
}
_IN_FULL = {short: unit for unit, shorts in _UNITS.items() for short in shorts.split()}
_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
# Any word can be a unit where it touches its number. After a space, only a known one is.
_UNIT = rf"[ \xa0\u202f-]?(?:{'|'.join(_IN_FULL)})|[a-z]+"
_QUANTITY = rf"(?ai)(?<![\w.])(?P<number>{_NUMBER}|(?:{'|'.join(_SMALL_NUMBERS)})\b)(?P<unit>{_UNIT})?(?!\w)"


def quantities(text: str) -> list[str]:
    """As they are written."""
    return [match[0] for match in re.finditer(_QUANTITY, text)]


def with_plain_quantities(text: str) -> str:
    return re.sub(_QUANTITY, _plain, text)


def _plain(quantity: re.Match[str]) -> str:
    number = re.sub(_SEPARATOR, "", quantity["number"].lower())
    if number in _SMALL_NUMBERS:
        number = str(_SMALL_NUMBERS.index(number))
    unit = (quantity["unit"] or "").lower().strip().lstrip("-")
    if unit == "k":
        whole, _, fraction = number.partition(".")
        return whole + fraction.ljust(3, "0")
    return f"{number} {_IN_FULL.get(unit, unit)} "
