"""PreToolUse: refuse what must not be written to memory, and record what a call could overwrite."""

from memkeeper.moments.before_call import before_call
from memkeeper.moments.running import run


def main() -> None:
    run(before_call)


if __name__ == "__main__":
    main()
