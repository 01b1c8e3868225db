"""PostToolUse on a file tool: record what it changed in memory or a handoff, and check the new text."""

from memkeeper.hook import run
from memkeeper.moments.after_call import after_call


def main() -> None:
    run(after_call)


if __name__ == "__main__":
    main()
