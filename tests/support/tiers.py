"""What `--slow` changes, besides running the tests that are marked `slow`."""

_SHARE_OF_EXAMPLES = {"quick": 0.2, "slow": 1}
_tier = "quick"


def choose(tier):
    global _tier
    _tier = tier


def examples(number):
    """How many examples or rounds to run now, of the number that a run with `--slow` has."""
    return max(1, round(number * _SHARE_OF_EXAMPLES[_tier]))
