"""PostToolUse on Write and Edit: tell Claude of a twin or a false claim in the memory that it has just saved."""

from memkeeper.hook import run
from memkeeper.moments.saving import after_save


def main() -> None:
    run(after_save)


if __name__ == "__main__":
    main()
