"""What the words around a mention say about it."""

import re

_SENTENCE_END = r"[.!?。][)*\"]*\s|。|\n[ \t]*(?:\r?\n|[-*+#|>]|\d+[.)] )"
_GONE = (
    r"\b(?:removed|deleted|renamed|moved|replaced|retired|dropped|superseded|obsolete|gone|formerly|previously"
    r"|reverted|deprecated|no longer|used to|any ?more|(?:not|never)(?: yet)? (?:exists?|existed|there|present)"
    r"|antes|había|früher|auparavant|раньше|elimina\w+|borrad\w+|renombrad\w+|movid\w+|ya no|removid\w+|renomead\w+"
    r"|exclu[ií]d\w+|supprimée?s?|renommée?s?|déplacée?s?|gelöscht|entfernt|umbenannt|verschoben|rimoss\w|удал\w+"
    r"|переименован\w*|перенес\w+)\b|n't exist|删|刪|移除|废弃|重命名|改名|迁移|削除|廃止|移動|삭제|제거|이동"
)
# These are everyday words too, so they count only in text that was written after the thing went.
_PERHAPS_GONE = (
    r"\b(?:merged|split|migrated|reorgani[sz]ed|restructured|relocated|consolidated|old|legacy|stale|dead|dangling"
    r"|archived|no more)\b|取代|替换|替換"
)
_ARROW = r"[`*)\s]*(?:→|->|=>|⇒)\s*[`*]*"
_JUST_BEFORE = (
    r"(?:\b(?:removed|deleted|dropped|retired|(?:renamed|moved)(?: from)?|formerly|previously|replaces|replaced|rid of"
    r"|instead of|(?:never|not|n't) (?:re-?create|bring back)|the (?:old|former)|there is no|\(was)|~~)[\s:`*(]*$"
)
_OTHER_PROJECT = (
    r"(?i)\b(?:(?:in|from|of) (?:the |our )?(?!(?:the|our|this|same|main|git) )[\w`/.-]+|another|other) repo"
)
_OTHER_MACHINE = (
    r"(?i)\b(?:ssh|scp|server|prod|production|staging|remote|vps|vm|container|docker"
    r"|host|laptop|machine|macos|mac|windows|ci|pi)\b"
)
_NOT_YET = (
    r"(?i)\b(?:creates?|writes?|stores|saves|caches|generates?|will|would|planned"
    r"|optional|if|e\.g|such as|defaults?|or|never|not)\b"
)
_LOOKS_BACK = (
    r"(?i)\b(?:lived|was|were|had|before the|git (?:log|show|blame)|(?:not|never|\w+n't) (?:use|import|look))\b"
)
_IF_THERE = r"(?i)[`*)\s,]*\(?(?:(?:if|when) (?:present|it exists|it is there)\b|optional\))"
_JUST_AFTER = (
    r"[`*()\s]*(?:(?:was|were|is|are|has been|have been|got) (?:now |since )?)"
    r"(?:removed|deleted|renamed|moved|replaced|retired|dropped|gone)|[`*\s]*(?:no longer|(?:does not|doesn't) exist)"
)
_DATE = (
    r"\b20\d\d[-/_.]?[01]\d[-/_.]?[0-3]\d\b|20\d\d[年년]"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?(?: \d\d?,?)? 20\d\d"
)
_OPENS_DATED = rf"\W*(?:\d\d? |v[\d.]+\W+)?(?:{_DATE})"
_COMMIT = r"(?:\b[Cc]ommits? |`)(?=\d*[a-f])(?=[a-f]*\d)(?:[0-9a-f]{7,12}|[0-9a-f]{40})(?![\w./-])"
_REACH = 400
_FAR = 20_000


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    before = re.split(_SENTENCE_END, text[max(0, start - _REACH) : start])[-1]
    after = re.split(_SENTENCE_END, text[end : end + _REACH])[0]
    return before, after


def heading_above(text: str, offset: int) -> str:
    start = text.rfind("\n#", max(0, offset - _FAR), offset) + 1
    return text[start : start + _REACH].partition("\n")[0] if text.startswith("#", start) else ""


def plainly_says_gone(text: str, start: int, end: int) -> bool:
    """As in "we deleted X", or "X was renamed"."""
    before, after = around(text, start, end)
    return bool(re.search(_JUST_BEFORE, before[-40:], re.I) or re.match(_JUST_AFTER, after, re.I))


def hints_gone(text: str, start: int, end: int, loosely: bool = True) -> bool:
    """Whether the sentence, its sequel or its heading speaks of anything as gone."""
    before, after = around(text, start, end)
    rest = text[end + len(after) : end + _REACH]
    sequel = re.match(r"\W+(?:Both|It|They|These|Those|This|That|All)\b[^.\n]*", rest)
    words = " ".join([before, "X", after, sequel[0] if sequel else "", heading_above(text, start)])
    if re.search(r"(?:→|->)[\s`*]*$", before):  # the new name, so any word of change is about the old one
        return False
    words = re.sub(r"[\w.-]*+[/_][\w./-]*+", " ", words)
    perhaps = loosely and (re.match(_ARROW + r"[\w.~-]*(?:/|\.\w)", after) or re.search(_PERHAPS_GONE, words, re.I))
    return bool(perhaps or re.search(_GONE, words, re.I))


def allows_absence(text: str, start: int, end: int) -> bool:
    """As in "read X, if present", or "if X exists"."""
    before, after = around(text, start, end)
    asks = re.search(r"(?i)\b(?:if|when|whether)(?: an?)?[\s`*]*$", before) and re.match(r"[`*\s]*exists\b", after)
    return bool(asks or re.match(_IF_THERE, after))


def needs_no_file(text: str, start: int, end: int) -> bool:
    return any(says(text, start, end) for says in (plainly_says_gone, hints_gone, allows_absence))


def is_about_another_project(text: str, start: int, end: int) -> bool:
    return bool(re.search(_OTHER_PROJECT, " X ".join(around(text, start, end))))


def is_about_another_machine(text: str, start: int, end: int) -> bool:
    return bool(re.search(_OTHER_MACHINE, " ".join(around(text, start, end))))


def is_tentative(text: str, start: int, end: int) -> bool:
    """Whether it is planned, optional or only an example."""
    return bool(re.search(_NOT_YET, around(text, start, end)[0]))


def looks_back(text: str, start: int, end: int) -> bool:
    """Whether the sentence may name an old path on purpose, as history or as a warning."""
    before, after = around(text, start, end)
    return bool(re.search(_LOOKS_BACK, before) or re.match(_ARROW, after))


def _line_opening(text: str, start: int) -> str:
    line = text.rfind("\n", max(0, start - _FAR), start) + 1
    return text[line : min(start, line + 30)]


def is_log_entry(text: str, start: int, end: int) -> bool:
    """Whether it tells what a day or a commit brought: its line opens with a date, or its sentence cites a hash."""
    return bool(
        re.match(_OPENS_DATED, _line_opening(text, start)) or re.search(_COMMIT, " ".join(around(text, start, end)))
    )


def is_dated_record(name: str, text: str, start: int, end: int) -> bool:
    """A record was true when it was written, and rewriting it would falsify it."""
    file = name.rpartition("/")[2].replace("_", "-")
    nearby = [*around(text, start, end), _line_opening(text, start), heading_above(text, start), file]
    return bool(re.search(_DATE, " ".join(nearby))) or is_log_entry(text, start, end)
