"""After any other call that can write, or one that failed: as `save`, and name the memories that it outdates."""

from memkeeper.moments.after_call import after_call
from memkeeper.moments.running import run


def main() -> None:
    run(after_call)


if __name__ == "__main__":
    main()
