"""SessionStart, Stop and SessionEnd: record what changed in memory, and let go of what the session holds."""

from memkeeper.history.session import checkpoint
from memkeeper.hook import run


def main() -> None:
    run(checkpoint)


if __name__ == "__main__":
    main()
