"""UserPromptSubmit: give Claude the saved rules that a prompt calls for."""

from memkeeper.hook import run
from memkeeper.moments.on_prompt import on_prompt


def main() -> None:
    run(on_prompt)


if __name__ == "__main__":
    main()
