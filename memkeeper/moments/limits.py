"""How long each hook may take, and how much it reads."""

START_SECONDS = 8
START_PROJECT_SECONDS = 3  # of those, for asking about the project
GUARD_SECONDS = 4  # for deciding whether to refuse a call
RECORD_SECONDS = 3  # for recording memory around a call
AFTER_WRITE_SECONDS = 6  # for recording what a call wrote, and checking it
NOTE_SECONDS = 3  # after a Read, or a change to the project
NOTE_PROJECT_SECONDS = 2
CHECKPOINT_SECONDS = {"SessionStart": 8.0, "Stop": 8.0, "SessionEnd": 3.0}
ORIGINS_SECONDS = 4
MAX_CHARACTERS = 256 * 1024  # of one file
NOTE_CHARACTERS = 64 * 1024  # the same in mid-session, where there is less time
