"""SessionStart, Stop and SessionEnd: record what changed in memory and handoffs, and let go of what is held."""

from memkeeper.moments.end_of_turn import end_of_turn
from memkeeper.moments.running import run


def main() -> None:
    run(end_of_turn)


if __name__ == "__main__":
    main()
