"""PreToolUse: refuse a write to a memory folder that another holds."""

from memkeeper.hook import run
from memkeeper.lock.guard import check


def main() -> None:
    run(check)


if __name__ == "__main__":
    main()
