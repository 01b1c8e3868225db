"""What the words around a claim say of it: that it is gone, that it is history, or that it may never be."""

import re
from typing import NamedTuple

from memkeeper.memory.bygone import DATE, tells_of_a_day
from memkeeper.memory.passages import Passage

_GONE = (
    r"\b(?:removed|deleted|renamed|moved|replaced|retired|dropped|superseded|obsolete|gone|formerly|previously"
    r"|reverted|deprecated|no longer|used to|any ?more|(?:not|never)(?: yet)? (?:exists?|existed|there|present))\b"
    r"|n't exist"
)
# Only English is read for what such a word refers to. In other languages it counts anywhere in the sentence.
_GONE_IN_OTHER_LANGUAGES = (
    r"\b(?:antes|había|früher|auparavant|раньше|раніше|elimina[dr]\w*|borrad\w+|renombrad\w+|movid\w+|ya no|removid\w+"
    r"|renomead\w+|exclu[ií]d[ao]s?|supprimée?s?|renommée?s?|déplacée?s?|gelöscht|entfernt|umbenannt|verschoben"
    r"|rimoss\w|удал\w+|убра\w+|переименован\w*|перенес\w+|видал\w+|прибра\w+|перейменован\w*)\b"
    r"|删|刪|移除|废弃|重命名|改名|迁移|削除|廃止|移動|삭제|제거|이동"
)
# These are everyday words too, so they count only in text that may have been written after the change.
_PERHAPS_GONE = (
    r"\b(?:merged (?:into|with)|split|migrated|reorgani[sz]ed|restructured|relocated|consolidated"
    r"|stale|dead|dangling|archived|no more)\b|取代|替换|替換"
)
_LOOKS_BACK = r"\b(?:old|older|legacy|originally|earlier|prior|former|replaces|supersedes|now|instead(?! of))\b|旧|原"
_ENDS_AS_GONE = (
    r"\b(?:is|are) (?:now |all |both )?\**(?:gone|unused|obsolete|dead code|replaced by"
    r"|no longer (?:used|there|needed))|\bno longer applies|\bya no (?:aplica|se usa)"
)
_ARROW = r"[`*()\s]*(?:→|->|=>|⇒)"
_UP_TO_SUBJECT = r"(?: the| an?)?[\s:`*(]*(?:\w+\.|(?:p?npm|yarn|bun|make|just) (?:run )?)?$"
_GONE_BEFORE = (
    r"(?:\b(?:removed|deleted|dropped|retired|(?:renamed|moved)(?: from)?|(?:migrated|switched|upgraded)(?: away)? from"
    r"|formerly|previously|replaces|replaced|rid of|no longer \w+|(?:never|not|n't) (?:re-?create|bring back)"
    rf"|old|former|there is no)|\(was|~~){_UP_TO_SUBJECT}"
)
_FORBIDDEN = r"(?:\bnever|\bnot|n't) (?:use|run|call|import)"
_NEGATED = rf"(?:\b(?:instead of|rather than|no|not|never|without)|{_FORBIDDEN}){_UP_TO_SUBJECT}"
_GONE_AFTER = (
    r"(?:\(\))?[`*~()\s:—-]*(?:(?:\w+ )??(?:was|were|is|are|has been|have been|got) (?:now |since |later )?)?"
    r"(?:removed|deleted|renamed|moved|replaced|retired|dropped|gone|superseded|no longer|(?:does not|doesn't) exist)\b"
    r"(?! (?:items|rows|files|records|users))"
)
_IF_THERE = r"[`*)\s,]*\(?(?:(?:if|when) (?:present|it exists|it is there)\b|optional\))"
_OPENS_DATED = rf"\W*(?:(?:\d\d? |v[\d.]+\W+|On )?|\*\*[^*]*(?:\*\* )?|[\w #-]{{1,30}}\()(?:{DATE})"
_CLOSES_DATED = rf"(?i)[—–(] ?(?:done|fixed|shipped|completed|resolved|merged)(?: on| by)? (?:{DATE})"
_COMMIT = r"(?:\b[Cc]ommits? |[`(])(?=\d*[a-f])(?=[a-f]*\d)(?:[0-9a-f]{7,12}|[0-9a-f]{40})(?![\w./-])"
_TICKED = r"\[[xX]\]|✅|~~"
_SETTLED = rf"\b(?:RESOLVED|DONE|FIXED|COMPLETED?|SHIPPED|MERGED|SUPERSEDED|OBSOLETE|DEPRECATED|REMOVED)\b|{_TICKED}"
_PAST_HEADING = (
    r"(?i)\b(?:history|historical|changelog|resolved|fixed|completed|removed|deleted|deprecated|superseded|legacy"
    r"|previous(?:ly)?|root cause|what (?:happened|changed|landed|shipped|was|we did)"
    r"|incident|timeline|evolution|retrospective|(?:session|work|change) log|(?:day|день|día|sprint|session) \d+"
    r"|истори[яи]|історія|historial|historique|old|obsolete|retired|(?:do not|don't|never) use|forbidden|banned"
    r"|(?:files?|work) (?:touched|changed|modified|created|done)|recent (?:changes|work))\b"
    r"|历史|已完成|已修复|履歴|旧|废弃|禁止使用"
)
_OPENS_A_STORY = (
    r"(?i)\W*(?:symptoms?|(?:root )?cause|problem|bug|incident"
    r"|what happened|before|background|history|история|історія)\**:"
)
_PAST_VERB = (
    r"(?i)\b(?:was|were|had|did|lived|said|wasn't|didn't|broke|turned out"
    r"|before the (?:refactor\w*|move|migration|rename|rewrite|split)|git (?:log|show|blame))\b"
    r"|(?<!is )(?<!are )(?<!be )\bused\b(?! (?:by|for|in|to|as|when|with|only))"
    r"|已(?:删|移|完成|落地|修)|当时|曾经|原来|以前|\b(?:б[ыу]л[аио]?|був|estaba|était|wurde)\b"
    r"|(?:^\W*|\b(?:we|I|PR #?\d+|#\d+|then|also) |: )(?:added|fixed|created|wrote|changed|updated"
    r"|rewrote|refactored|ran"
    r"|introduced|shipped|landed|found|switched|extracted|edited|bumped|patched|tried|made"
    r"|left)\b(?! (?:in|by|at|from)\b)"
)
_EXAMPLE = (
    r"(?i)(?:\be\.g\b|\bsuch as\b|\bfor (?:example|instance)\b|\bexamples?\W*:|\blike\W*$"
    r"|\b(?:z\. ?B|p\. ?ej|напр|např|np)\.|\b(?:ex|ej|예|例) ?:|\b(?:например|наприклад|por ejemplo|par exemple)\b"
    r"|例如|比如|[，（(]如|例えば)[^;)]{0,80}$"
)
_EXAMPLES_HEADING = r"(?i)\b(?:examples?|samples?|templates?)\W*$|模板|示例"
_OR_SIMILAR = r"[\"'`]* etc\b|[^()]{0,60}(?:\bor (?:similar|the like|equivalent)\b|(?:…|\.\.\.|\betc\.?|тощо)\))"
_OTHER = "another|other|sibling|upstream|different|separate|companion"
_ELSEWHERE = (
    r"(?i)\b(?:(?:in|on|from|of) (?:the |our )?(?!(?:the|our|this|same|main|master|git|a|each|every"
    r"|any|your) )[\w`/.-]+"
    rf"|{_OTHER}) (?:repo|repository|project|branch|fork)\b|\bon branch\b"
    r"|\bon `?(?:release|hotfix)[/-]|^\W*upstream(?:'s| (?:keeps|has|calls|puts))\b"
)
_OTHER_REPOSITORY = rf"(?i)\b(?:{_OTHER}) (?:repo|repository|codebase)\b"
_AT_A_REVISION = r"\bgit (?:(?:checkout|show|diff) [^-\s]\S*|restore --source[= ]\S+)(?: --)? $"
_NOT_YET = (
    r"(?i)\b(?:creat\w+|writ\w+|stores|saves|caches|generat\w+|outputs?|will|would|should|could|plan\w*|propos\w+|add|new"
    r"|todo|next|optional|if|e\.g|such as|defaults?|or|never|not|untracked|gitignored|local(?:ly)?)\b"
)
_OUTPUT = r"(?i)\b(?:builds|generates|writes|creates|outputs|emits|produces)(?: to| into)?\W*$"
_SEQUEL = r"\W*(?:Both|It|They|These|Those|This|That|All)\b"
_SPAN = r"`[^`]*`"
_NEAR = 60


class Context(NamedTuple):
    """A claim among its words."""

    is_in_bygone_file: bool
    passage: Passage
    before: str  # the rest of its sentence
    after: str
    sequel: str  # the next sentence

    @property
    def sentence(self) -> str:
        """Without paths and identifiers, whose parts would read as words."""
        return re.sub(r"[\w.-]*+[/_][\w./-]*+", " ", f"{self.before} X {self.after}")

    @property
    def clause(self) -> str:
        """Without code, whose commas and brackets end no clause."""
        before, after = self.before, self.after
        if before.count("`") % 2:  # the claim is inside a longer span
            before, after = before.rpartition("`")[0], after.partition("`")[2]
        before = re.split(r";| [—–] ", re.sub(_SPAN, " ", before))[-1]
        after = re.split(r";| [—–] |[(,]", re.sub(_SPAN, " ", after))[0]
        return f"{before} X {after}"


def says_gone(context: Context) -> bool:
    """As in "we deleted X" or "X was renamed"."""
    return bool(re.search(_GONE_BEFORE, context.before[-_NEAR:], re.I) or re.match(_GONE_AFTER, context.after, re.I))


def says_gone_in_another_language(context: Context) -> bool:
    return bool(re.search(_GONE_IN_OTHER_LANGUAGES, context.sentence, re.I))


def speaks_of_loss(context: Context) -> bool:
    """Whether the sentence calls anything gone, in any language."""
    return says_gone_in_another_language(context) or bool(re.search(_GONE, context.sentence, re.I))


def forbids(context: Context) -> bool:
    """As in "never use X". The whole memory may be about avoiding it."""
    return bool(re.search(_FORBIDDEN + _UP_TO_SUBJECT, context.before[-_NEAR:], re.I))


def denies(context: Context) -> bool:
    """Also "not X", or "read X, if present". Such a sentence is true when X is gone."""
    before = context.before[-_NEAR:]
    asks = re.search(r"(?i)\b(?:if|when|whether)(?: an?)?[\s`*]*$", before)
    if asks and re.match(r"[`*\s]*exists\b", context.after):
        return True
    return says_gone(context) or bool(re.search(_NEGATED, before, re.I) or re.match(_IF_THERE, context.after, re.I))


def hints_gone(context: Context) -> bool:
    """Whether the sentence or its sequel speaks of anything as gone."""
    if re.search(r"(?:→|->)[\s`*]*$", context.before):  # the new name, so any word of change is about the old one
        return False
    sequel = context.sequel if re.match(_SEQUEL, context.sequel) else ""
    return bool(re.search(f"{_GONE}|{_GONE_IN_OTHER_LANGUAGES}|{_PERHAPS_GONE}", f"{context.sentence} {sequel}", re.I))


def looks_back(context: Context) -> bool:
    """Weaker signs of the same. They matter unless the text is known to be older than the change."""
    return bool(re.search(_LOOKS_BACK, context.sentence, re.I) or re.match(_ARROW, context.after))


def needs_no_subject(context: Context) -> bool:
    return denies(context) or hints_gone(context) or looks_back(context)


def excuse(context: Context) -> str:
    """Why the sentence does not speak of this project as it is today, if it does not."""
    if _is_about_elsewhere(context):
        return "another-project"
    if is_record(context) or re.search(_PAST_VERB, context.clause):
        return "record"
    if re.search(_ENDS_AS_GONE, context.after):
        return "record"
    return "example" if _is_example(context) else ""


def _is_about_elsewhere(context: Context) -> bool:
    if re.search(_ELSEWHERE, f"{context.before} X {context.after}") or re.search(_AT_A_REVISION, context.before):
        return True
    return any(re.search(_OTHER_REPOSITORY, line) for line in (context.passage.opening, *context.passage.above))


def _is_example(context: Context) -> bool:
    if re.search(_EXAMPLE, context.before) or re.match(_OR_SIMILAR, context.after):
        return True
    if context.passage.is_code and any(re.search(_EXAMPLES_HEADING, line) for line in context.passage.above[-1:]):
        return True
    return bool(re.match(r"(?i)\W*examples?\W*:", context.passage.opening))


def is_record(context: Context) -> bool:
    """Whether its file, a heading, a parent bullet or its own opening dates it or calls it finished."""
    passage = context.passage
    if context.is_in_bygone_file or re.search(_COMMIT, context.before + context.after):
        return True
    if re.search(_CLOSES_DATED, context.after):
        return True
    if _opens_record(passage.opening):
        return True
    return any(map(_heads_record, passage.above))


def is_dated(context: Context) -> bool:
    """Whether more than its words make it a record: its file, a date, a commit or a tick."""
    if context.is_in_bygone_file or re.search(_COMMIT, context.before + context.after):
        return True
    lines = (f"{context.before} {context.after}", context.passage.opening, *context.passage.above)
    return any(tells_of_a_day(line) or re.search(_TICKED, line) for line in lines)


def _opens_record(opening: str) -> bool:
    label = re.split(r"[`.:] |`", opening)[0][:_NEAR]
    return bool(re.match(_OPENS_DATED, opening) or re.match(_OPENS_A_STORY, opening) or re.search(_SETTLED, label))


def _heads_record(line: str) -> bool:
    is_label = line.lstrip().startswith(("#", "**")) or line.rstrip("*_ \r\n").endswith(":")
    if not is_label:
        return _opens_record(line)
    words = re.sub(_SPAN, " ", line)
    if tells_of_a_day(words):
        return True
    return bool(re.search(_SETTLED, words) or re.search(_PAST_HEADING, words))


def gives_a_reason(context: Context) -> bool:
    """The client has Claude write the story behind a rule after "Why:"."""
    return any(re.match(r"\W*Why\W*:", line) for line in (context.passage.opening, *context.passage.above[-1:]))


def is_tentative(context: Context) -> bool:
    """Whether it is planned, optional, or made by a program."""
    return any(re.search(_NOT_YET, text) for text in (context.sentence, *context.passage.above[-1:]))


def is_output(context: Context) -> bool:
    return bool(re.search(_OUTPUT, context.before))
