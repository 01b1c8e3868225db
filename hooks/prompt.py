"""UserPromptSubmit: give Claude the saved rules that a prompt calls for."""

from memkeeper.moments.on_prompt import on_prompt
from memkeeper.moments.running import run


def main() -> None:
    run(on_prompt)


if __name__ == "__main__":
    main()
