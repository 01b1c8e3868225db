"""SessionStart: give a new session its handoff."""

from memkeeper.moments.running import run
from memkeeper.moments.start_handoff import start_handoff


def main() -> None:
    run(start_handoff)


if __name__ == "__main__":
    main()
