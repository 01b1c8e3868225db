"""How many rules are armed, as `status` and `doctor` show it."""

from typing import NamedTuple

from memkeeper.core.config import Config
from memkeeper.triggers.rules import Rule


class RuleCounts(NamedTuple):
    armed: int
    unarmed: int  # not counting those that say they have no moment
    enabled: bool

    @classmethod
    def of(cls, rules: list[Rule], config: Config) -> "RuleCounts":
        armed = sum(bool(rule.triggers) for rule in rules)
        unarmed = sum(not rule.triggers and not rule.has_no_moment for rule in rules)
        return cls(armed, unarmed, "triggers" not in config.silenced)

    def __str__(self) -> str:
        if not self.enabled:
            return "triggers are switched off"
        if self.unarmed:
            return f"{self.armed:,} armed, {self.unarmed:,} with no triggers yet"
        return f"{self.armed:,} armed"
