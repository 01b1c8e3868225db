"""SessionStart: report the memory folder's problems, or say nothing."""

from memkeeper.hook import run
from memkeeper.moments.briefing import brief


def main() -> None:
    run(brief)


if __name__ == "__main__":
    main()
