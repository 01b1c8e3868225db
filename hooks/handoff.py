"""SessionStart: give a new session this checkout's HANDOFF.md."""

from memkeeper.handoff.reader import greet
from memkeeper.hook import run

if __name__ == "__main__":
    run(greet)
