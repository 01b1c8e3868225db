"""PostToolUse on a file tool: record what it changed in memory or a handoff, and check the new text."""

from memkeeper.moments.after_call import after_call
from memkeeper.moments.running import run


def main() -> None:
    run(after_call)


if __name__ == "__main__":
    main()
