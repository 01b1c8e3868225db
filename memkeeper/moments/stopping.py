"""Before a call that fires a trigger: refuse it with the rule's own words, or put it to the person.

A refusal is the only thing that reaches Claude before the call has run. A wrong one costs one turn, because the same
call again passes.
"""

import json
import time
import zlib

from memkeeper.claude.events import Event, Note, Reply, denial, question, reply_with
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core.text import count, some
from memkeeper.moments import told
from memkeeper.triggers import tally
from memkeeper.triggers.actions import essentials
from memkeeper.triggers.candidates import Candidate
from memkeeper.triggers.firing import Firing, fired_by, rule_key
from memkeeper.triggers.quoting import quoted_rules
from memkeeper.triggers.trigger import ASK, ONCE, STOP, Trigger

# A rule that was obeyed can be forgotten again, so a repeat that comes much later is no override.
RETRY_MINUTES = 10
_REMINDED = "rules whose reminder has come"
_OVERRIDDEN = "calls that were repeated"
_HOW_TO_GO_ON = (
    "If the rule applies, do as it says, and do not get round it with another spelling or tool. "
    "If it does not apply here, or you have already done what it asks, or the person has since told you otherwise, "
    "make exactly the same call again and it will not be stopped. "
    "If the trigger itself is wrong, mend it in that file."
)


def hold_to_rules(event: Event, folders: SessionFolders, candidates: list[Candidate]) -> Reply | None:
    reminded = told.told(event, _REMINDED)
    unspent = [candidate for candidate in candidates if not _is_spent(candidate, reminded)]
    fired = fired_by(event, folders, unspent)
    repeats = [firing for firing in fired if _has_just_stopped_this_call(event, firing)]
    for firing in repeats:
        _note_override(event, folders, firing)
    overridden = told.told(event, _OVERRIDDEN) | {_key(event, firing) for firing in repeats}
    stops = [firing for firing in fired if firing.trigger.then == STOP and _key(event, firing) not in overridden]
    stops += [firing for firing in fired if firing.trigger.then == ONCE]
    questions = [firing for firing in fired if firing.trigger.then == ASK]
    if stops:
        return _stop(event, folders, stops, questions)
    if questions:
        return _ask(folders, questions)
    return None


def _is_spent(candidate: Candidate, reminded: set[int]) -> bool:
    return Trigger(*candidate.packed).then == ONCE and rule_key(candidate.path) in reminded


def _key(event: Event, firing: Firing) -> int:
    """Stands for this very call, as met by this trigger of this rule."""
    parts = [rule_key(firing.path), firing.trigger.key, event.tool, essentials(event)]
    return zlib.crc32(json.dumps(parts, sort_keys=True).encode())


def _minutes_stopped(event: Event, firing: Firing) -> str:
    """The topic that lists them."""
    return f"minutes in which {_key(event, firing)} was stopped"


def _minute() -> int:
    return int(time.time() / 60)


def _has_just_stopped_this_call(event: Event, firing: Firing) -> bool:
    last_stopped = max(told.told(event, _minutes_stopped(event, firing)), default=0)
    return _minute() - last_stopped <= RETRY_MINUTES


def _note_override(event: Event, folders: SessionFolders, firing: Firing) -> None:
    """A call that Claude has repeated in the face of the rule passes for the rest of the context."""
    if told.tell(event, _OVERRIDDEN, {_key(event, firing)}):
        tally.add(folders.memory, firing.name, firing.trigger, tally.OVERRIDDEN)


def _stop(event: Event, folders: SessionFolders, stops: list[Firing], questions: list[Firing]) -> Reply | None:
    """The person is asked only if Claude goes on, but Claude hears of every rule now, so that it costs one turn."""
    rules = quoted_rules([firing.path for firing in [*stops, *questions]])
    if not _note_down(event, stops):
        # The same call again would be stopped too, for ever.
        if questions:
            return _ask(folders, questions)
        return reply_with(event, [Note(f"memkeeper: that call may have broken a saved rule.\n\n{rules}")])
    for firing in stops:
        tally.add(folders.memory, firing.name, firing.trigger, tally.STOPPED)
    names = list(dict.fromkeys(firing.name for firing in stops))
    cause = "a saved rule" if len(names) == 1 else count(len(names), "saved rule")
    for_claude = f"memkeeper: this call was stopped before it ran, because of {cause}.\n\n{rules}\n\n{_HOW_TO_GO_ON}"
    return denial(for_claude, f"memkeeper: this {event.tool} call was stopped by {cause}: {some(names, 3)}")


def _note_down(event: Event, stops: list[Firing]) -> bool:
    """Returns whether it could be written."""
    notes = [(_REMINDED, rule_key(firing.path)) for firing in stops if firing.trigger.then == ONCE]
    notes += [(_minutes_stopped(event, firing), _minute()) for firing in stops if firing.trigger.then == STOP]
    for topic, key in notes:
        told.tell(event, topic, {key})
    return all(key in told.told(event, topic) for topic, key in notes)


def _ask(folders: SessionFolders, questions: list[Firing]) -> Reply:
    for firing in questions:
        tally.add(folders.memory, firing.name, firing.trigger, tally.STOPPED)
    rules = quoted_rules([firing.path for firing in questions])
    return question(f"memkeeper: a saved rule says that this call needs the person's approval.\n\n{rules}")
