"""After any other call that can write, or one that failed: as `save`, and name the memories that it outdates."""

from memkeeper.hook import run
from memkeeper.moments.after_call import after_call


def main() -> None:
    run(after_call)


if __name__ == "__main__":
    main()
