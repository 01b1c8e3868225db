"""The kinds of claim. Each is a module with the same two functions.

`find(page)` yields the claims of its kind, from the text alone. `judge(claim, inquiry)` asks the project whether one
holds, and returns None where the words turn out to be no such claim.
"""

from memkeeper.claims.kinds import (
    branch,
    constant,
    dependency,
    line,
    manager,
    open_work,
    path,
    pattern,
    place,
    quote,
    script,
    symbol,
    version,
)

KINDS = {
    "path": path,
    "pattern": pattern,
    "line": line,
    "script": script,
    "symbol": symbol,
    "place": place,
    "quote": quote,
    "constant": constant,
    "dependency": dependency,
    "version": version,
    "manager": manager,
    "branch": branch,
    "open_work": open_work,
}
