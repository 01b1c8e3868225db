"""Each thing that evidence can show of a claim's subject, with the rule that reports it."""

from typing import NamedTuple


class Change(NamedTuple):
    rule: str  # empty for what is too weak for the lint, and is shown only by `review`
    wording: str  # follows the subject, and comes before any commit
    is_telling: bool = False  # short of proof, it is still worth a note on a Read


CHANGES = {
    "renamed": Change("path-moved", "is now {place}"),
    "rename-undone": Change("path-moved", "is here under that name, and not as {value}"),
    "deleted": Change("path-missing", "is gone"),
    "absent": Change("path-missing", "is gone: the project has no such file"),
    "vanished": Change("path-missing", "is gone: it was there when this was written"),
    "never-here": Change("path-unverified", "is not here, and nothing shows that it ever was"),
    "misplaced": Change("path-unverified", "is not here, and may mean {place}"),
    "made-at-run-time": Change("path-unverified", "is out of git, though the code may still make it"),
    "not-on-this-machine": Change("path-unverified", "is not on this machine, and was never seen here"),
    "perhaps-gone": Change("path-unverified", "may mean {place}, which is gone"),
    "perhaps-renamed": Change("path-unverified", "may mean the file that is now {place}"),
    "pattern-unmatched": Change("path-unverified", "matches no file", is_telling=True),
    "changed": Change("code-changed", "has changed"),
    "rewritten": Change("code-changed", "was rewritten after this was written", is_telling=True),
    "script-removed": Change("script-missing", "is no longer a {value}"),
    "script-unknown": Change("", "is no {value}, and nothing shows that it ever was"),
    "symbol-removed": Change("symbol-missing", "is no longer in the code: gone from {place}"),
    "property-removed": Change("symbol-missing", "is no longer in the code: gone from {place}", is_telling=True),
    "symbol-respelt": Change("symbol-missing", "is now spelt {value}"),
    "symbol-unused": Change("symbol-missing", "is no longer used: gone from {place}"),
    "symbol-in-tests": Change("symbol-missing", "is left only in {place}", is_telling=True),
    "symbol-unknown": Change("", "is nowhere in the code, and nothing shows that it ever was"),
    "variable-unread": Change("symbol-missing", "is no longer read from the environment: gone from {place}"),
    "variable-implicit": Change("symbol-missing", "is no longer named in {place}, unless a settings library reads it"),
    "symbol-moved": Change("symbol-moved", "is now defined in {place}, and not in {value}"),
    "line-moved": Change("line-moved", "is now at line {value}"),
    "line-changed": Change("line-moved", "no longer has what it had"),
    "line-past-end": Change("line-moved", "is past the end: the file has {value} lines", is_telling=True),
    "line-elsewhere": Change("line-moved", "is not where {value} is; that is at line {place}"),
    "value-changed": Change("value-changed", "is now {value} in {place}"),
    "secret-changed": Change("value-changed", "has another value in {place}"),
    "value-differs": Change("value-changed", "is {value} in {place}", is_telling=True),
    "dependency-dropped": Change("dependency-missing", "is no longer a dependency in {place}"),
    "version-changed": Change("version-changed", "is now {value} in {place}"),
    "manager-changed": Change("manager-changed", "has given way to {value}"),
    "module-renamed": Change("dependency-missing", "is now called {value} in {place}"),
    "branch-merged": Change("branch-merged", "is merged"),
    "quote-left": Change("symbol-moved", "is no longer in {place}", is_telling=True),
    "work-arrived": Change("open-work", "may be done: the project has {value}", is_telling=True),
    "work-done": Change("open-work", "may be done"),
    "work-overtaken": Change("", "was open when written, and the code that the memory cites has been reworked"),
    "work-left-behind": Change("", "was open when written, more than {value} commits ago"),
    "unchecked": Change("", "was not checked: {value}"),
}

RULE_OF_KIND = {
    "path": "path-missing",
    "pattern": "path-unverified",
    "line": "line-moved",
    "script": "script-missing",
    "symbol": "symbol-missing",
    "place": "symbol-moved",
    "quote": "symbol-moved",
    "constant": "value-changed",
    "dependency": "dependency-missing",
    "version": "version-changed",
    "manager": "manager-changed",
    "branch": "branch-merged",
    "open_work": "open-work",
}
