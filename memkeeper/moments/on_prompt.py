"""When the person sends a prompt: the fast path. Most prompts hold no word that a trigger waits for."""

from memkeeper.claude.events import Event, Reply
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.history.watch import signatures
from memkeeper.triggers.armed import candidates_for


def on_prompt(event: Event) -> Reply | None:
    folders = SessionFolders(event)
    candidates = candidates_for(event, folders, signatures(folders.memory))
    if not candidates:
        return None
    from memkeeper.moments.reminding import remind_of_rules

    return remind_of_rules(event, folders, candidates)
