"""Ranges of versions, as Python's and npm's libraries read them. Poetry's, Cargo's and Go's are read as npm's.

Each library takes 30 ms or more to load, so it is imported only for a range that needs it.
"""

import re

INHERITED = "inherited"  # the range stands in the workspace's manifest
_OR = " || "
_NUMBER = r"\d+(?:\.\d+)*"
_SUFFIX = r"(?<=\d)(?:[-+][\w.+-]+|\.?(?:a|b|rc|dev|post)\d*|t\b)"  # of a prerelease or a build, which may be any text
_RANGE = r"(?:[\s,.*xXv^~<>=!|-]|\d{1,8}(?!\d)){1,100}"
_LATE = 9999  # stands for the last minor version or patch


def plain(written: str) -> str:
    """Only numbers and operators, as a range is cached and quoted. Empty for a tag, a path or a URL."""
    if written == INHERITED or written.startswith("catalog:"):
        return INHERITED
    bare = re.sub(_SUFFIX, "", written).strip()
    return bare if re.search(r"\d", bare) and re.fullmatch(_RANGE, bare) else ""


def either(one: str, other: str) -> str:
    """The range that allows what one of the two does."""
    if INHERITED in (one, other):
        return INHERITED
    return _OR.join(dict.fromkeys(filter(None, (one, other))))


def allows(allowed: str, series: tuple[int, ...]) -> bool | None:
    """Whether the range has a version in that series, such as (3, 11) or (18,). None if it is no range."""
    answers = [_allows(option.strip(), series) for option in allowed.split("||")]
    return any(answers) or (None if None in answers else False)


def _allows(allowed: str, series: tuple[int, ...]) -> bool | None:
    bounds = [tuple(map(int, number.split("."))) for number in re.findall(_NUMBER, allowed)]
    if not bounds:
        return None
    # If a range and a series overlap, they do so at an end of the series, or at or just above a bound of the range.
    ends = [_padded(series, 0), _padded(series, _LATE)]
    at_bounds = [_padded(bound, 0) for bound in bounds]
    above_bounds = [(*bound[:-1], bound[-1] + 1) for bound in at_bounds]
    trials = [trial for trial in (*ends, *at_bounds, *above_bounds) if trial[: len(series)] == series]
    versions = [".".join(map(str, trial)) for trial in trials]
    if re.search("==|~=|!=|,", allowed) and (answer := _python_allows(allowed, versions)) is not None:
        return answer
    return _npm_allows(allowed.replace(",", " "), versions)


def _padded(version: tuple[int, ...], filler: int) -> tuple[int, ...]:
    return version + (filler,) * (3 - len(version))


def _python_allows(allowed: str, versions: list[str]) -> bool | None:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        return any(map(SpecifierSet(allowed).contains, versions))
    except InvalidSpecifier:
        return None


def _npm_allows(allowed: str, versions: list[str]) -> bool | None:
    import nodesemver

    if nodesemver.valid_range(allowed, loose=False) is None:
        return None
    try:
        return any(nodesemver.satisfies(version, allowed) for version in versions)
    except ValueError:  # a version with four numbers
        return None
