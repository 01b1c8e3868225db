"""SessionStart: give a new session its handoff."""

from memkeeper.handoff.reader import greet
from memkeeper.hook import run


def main() -> None:
    run(greet)


if __name__ == "__main__":
    main()
