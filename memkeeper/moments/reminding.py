"""With a prompt: the rules whose `prompt` triggers it fires, each once in a context."""

from memkeeper.claude.events import Event, Note, Reply, reply_with
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.moments import told
from memkeeper.triggers import tally
from memkeeper.triggers.candidates import Candidate
from memkeeper.triggers.firing import fired_by, rule_key
from memkeeper.triggers.quoting import quoted_rules

_TOPIC = "rules given with a prompt"
_OPENING = "memkeeper: this prompt touches on what these saved rules are about. Follow them where they apply."


def remind_of_rules(event: Event, folders: SessionFolders, candidates: list[Candidate]) -> Reply | None:
    given = told.told(event, _TOPIC)
    fired = fired_by(event, folders, [candidate for candidate in candidates if rule_key(candidate.path) not in given])
    if not fired:
        return None
    told.tell(event, _TOPIC, {rule_key(firing.path) for firing in fired})
    for firing in fired:
        tally.add(folders.memory, firing.name, firing.trigger, tally.STOPPED)
    rules = quoted_rules([firing.path for firing in fired])
    return reply_with(event, [Note(f"{_OPENING}\n\n{rules}")])
