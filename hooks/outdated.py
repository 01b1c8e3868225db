"""PostToolUse on a shell: tell Claude which memories its own commit, move or removal has outdated."""

from memkeeper.hook import run
from memkeeper.moments.commands import after_command


def main() -> None:
    run(after_command)


if __name__ == "__main__":
    main()
