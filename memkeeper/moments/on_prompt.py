"""When the person sends a prompt: the fast path. Most prompts hold no word that a trigger waits for."""

from memkeeper.claude.events import Event, Reply, merged, reply_with
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.history.watch import Listing, signatures
from memkeeper.lock import refused_saves
from memkeeper.triggers.armed import candidates_for


def on_prompt(event: Event) -> Reply | None:
    folders = SessionFolders(event)
    return merged(_refused_saves_reply(event, [folders.memory, *folders.of_subagents]), _rules_reply(event, folders))


def _refused_saves_reply(event: Event, memory_folders: list[str]) -> Reply | None:
    if not any(refused_saves(folder, event.session) for folder in memory_folders):
        return None
    from memkeeper.lock.refused import take_note

    return reply_with(event, [take_note(event, memory_folders)])


def _rules_reply(event: Event, folders: SessionFolders) -> Reply | None:
    candidates = candidates_for(event, folders, Listing(signatures(folders.memory)))
    if not candidates:
        return None
    from memkeeper.moments.reminding import remind_of_rules

    return remind_of_rules(event, folders, candidates)
