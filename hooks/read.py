"""PostToolUse on Read: tell Claude what is out of date in the memory that it has just read."""

from memkeeper.moments.after_read import after_read
from memkeeper.moments.running import run


def main() -> None:
    run(after_read)


if __name__ == "__main__":
    main()
