"""What the words around a mention say about it."""

import re

_SENTENCE_END = r"[.!?。][)*\"]*\s|。|\n[ \t]*(?:\r?\n|[-*+#|>]|\d+[.)] )"
_GONE = (
    r"\b(?:removed|deleted|renamed|moved|replaced|retired|dropped|merged|split|migrated|superseded|obsolete|gone"
    r"|formerly|previously|old|legacy|stale|dead|dangling|archived|reverted|deprecated|no longer|used to|instead of"
    r"|(?:not|never|n't)(?: yet)? (?:exists?|existed|there|present|(?:re-?)?create|bring back)|no more"
    r"|antes|había|früher|auparavant|раньше|elimina\w+|borrad\w+"
    r"|renombrad\w+|movid\w+|ya no|removid\w+|renomead\w+|exclu[ií]d\w+|supprimée?s?|renommée?s?"
    r"|déplacée?s?|gelöscht|entfernt|umbenannt|verschoben|rimoss\w|удал\w+|переименован\w*|перенес\w+)\b|n't exist"
    r"|删除|刪除|移除|废弃|重命名|迁移|削除|廃止|移動|삭제|제거|이동"
)
_ARROW = r"[`*)\s]*(?:→|->|=>|⇒)\s*[`*]*[\w.~-]*[/.]\w"
_JUST_BEFORE = (
    r"(?:\b(?:removed|deleted|dropped|retired|(?:renamed|moved)(?: from)?|formerly|previously|replaces|replaced"
    r"|the (?:old|former)|there is no|\(was)|~~)[\s:`*(]*$"
)
_JUST_AFTER = (
    r"[`*()\s]*(?:(?:was|were|is|are|has been|have been|got) (?:now |since )?)"
    r"(?:removed|deleted|renamed|moved|replaced|retired|dropped|gone)|[`*\s]*(?:no longer|(?:does not|doesn't) exist)"
)
_DATE = (
    r"\b20\d\d[-/_.]?[01]\d[-/_.]?[0-3]\d\b|20\d\d[年년]"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?(?: \d\d?,?)? 20\d\d"
)
_REACH = 400


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    before = re.split(_SENTENCE_END, text[max(0, start - _REACH) : start])[-1]
    after = re.split(_SENTENCE_END, text[end : end + _REACH])[0]
    return before, after


def heading_above(text: str, offset: int) -> str:
    start = text.rfind("\n#", max(0, offset - 20_000), offset) + 1
    return text[start : start + _REACH].partition("\n")[0] if text.startswith("#", start) else ""


def plainly_says_gone(text: str, start: int, end: int) -> bool:
    """As in "we deleted X", "X was renamed" or "X → Y"."""
    before, after = around(text, start, end)
    return bool(re.search(_JUST_BEFORE, before[-40:], re.I) or re.match(f"{_JUST_AFTER}|{_ARROW}", after, re.I))


def hints_gone(text: str, start: int, end: int) -> bool:
    """Whether the sentence, its sequel or its heading speaks of anything as gone."""
    before, after = around(text, start, end)
    rest = text[end + len(after) : end + _REACH]
    sequel = re.match(r"\W+(?:Both|It|They|These|Those|This|That|All)\b[^.\n]*", rest)
    words = " ".join([before, "X", after, sequel[0] if sequel else "", heading_above(text, start)])
    if re.search(r"(?:→|->)[\s`*]*$", before):  # the new name, so any word of change is about the old one
        return False
    return bool(re.search(_GONE, re.sub(r"[\w.-]*+[/_][\w./-]*+", " ", words), re.I))


def is_dated_record(name: str, text: str, start: int, end: int) -> bool:
    """A log entry was true when it was written, and rewriting it would falsify it."""
    line = text[text.rfind("\n", max(0, start - _REACH), start) + 1 : start][:30]
    file = name.rpartition("/")[2].replace("_", "-")
    return bool(re.search(_DATE, " ".join([*around(text, start, end), line, heading_above(text, start), file])))
