"""SessionStart: report the memory folder's problems, or say nothing."""

from memkeeper.moments.running import run
from memkeeper.moments.start import start


def main() -> None:
    run(start)


if __name__ == "__main__":
    main()
