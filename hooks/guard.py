"""PreToolUse: refuse a write to a memory folder that another holds."""

from memkeeper.hook import run
from memkeeper.lock.guard import check

if __name__ == "__main__":
    run(check)
