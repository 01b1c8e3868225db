"""Regexes that are compiled when they are first used. A hook imports a hundred and more, and needs few of them."""

import re
from typing import AnyStr, cast


class LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Python asks only for what the object lacks, so each method comes through here once."""
        attribute = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, attribute)
        return attribute


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Call its own methods, such as `search`. The functions of `re` do not accept it, and it is no match's `re`."""
    return cast("re.Pattern[AnyStr]", LazyRegex(pattern, flags))
