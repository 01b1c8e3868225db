"""What may be quoted from the project. Claude copies what it is shown into memory, so no credential may be among it."""

import re

from memkeeper.core.credentials import HIDDEN, is_placeholder, looks_random, redact

_SECRET_WORDS = (
    r"pass(?:w|phrase|code|(?![a-z]))|pwd|secret|token|credential|salt|key|(?<![a-z])(?:pw|pin|otp|cvv)(?![a-z])"
)
# A word of the name has to say what a long number or a string is.
_MEASURES = """max maximum min minimum limit size length len count timeout ttl interval delay duration age expiry port
threshold rate retries attempts rounds iterations width height depth budget capacity version ms millis sec secs seconds
minutes hours days bytes kb mb px tokens"""
_CHOICES = "region model mode level env environment locale language lang timezone tz format encoding currency branch"
_SMALL_NUMBER = r"-?\d{1,3}(?:\.\d{1,4})?"
_MEASUREMENT = r"-?(?:\d[_,]?){1,10}(?:\.\d{1,6})?"
_VERSION = r"v?\d{1,4}(?:\.\d{1,4}){1,2}|v\d{1,3}"
_CHOICE = r"(?:(?:[A-Za-z]{1,12}|\d{1,8}[a-z]?)(?:[-_./]|$)){1,6}"

_MERGES = ("Merge branch ", "Merge pull request ", "Merge remote-tracking ")
_QUOTED_OR_WITH_DIGIT = r"(?=[`\"']|(?!v?\d+\.\d)\S*\d)"  # and no version
_GIVEN_TO_NAME = rf"(?i)((?:{_SECRET_WORDS})\w{{0,30}}[`\"']?(?: ?= ?|(?::| to| is) {_QUOTED_OR_WITH_DIGIT}))\S+"
_GIVEN_TO_CONSTANT = rf"((?<=[A-Z]_)(?i:{_SECRET_WORDS})[A-Z_]{{0,30}}`?(?::| to| is) )\S+"
_LONG_WORD = r"[\w+/=!@#$%^&*-]{10,}"
_LONGEST_SUBJECT = 200


def is_plainly_harmless(name: str, value: str) -> bool:
    """Whether a constant is a flag, a limit, a version, or a choice such as a region."""
    if value.lower() in ("true", "false"):
        return True
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    is_number = bool(re.fullmatch(_MEASUREMENT, value))
    if re.search(_SECRET_WORDS, "_".join(words)):
        return is_number and words[-1] in _MEASURES.split()  # TOKEN_TTL, but not MAX_PIN_CODE
    if is_number and any(word in _MEASURES.split() for word in words):
        return True
    if re.fullmatch(f"{_SMALL_NUMBER}|{_VERSION}", value):
        return True
    return bool(words) and words[-1] in _CHOICES.split() and bool(re.fullmatch(_CHOICE, value))


def quotable_subject(subject: str) -> str:
    """A commit's subject, less what only could be a credential. Little is lost by hiding too much of it."""
    text = redact(subject[: 5 * _LONGEST_SUBJECT])
    if not subject.startswith(_MERGES):  # the name of a branch can look random
        text = re.sub(_GIVEN_TO_NAME, rf"\1{HIDDEN}", text)
        text = re.sub(_GIVEN_TO_CONSTANT, rf"\1{HIDDEN}", text)
        text = re.sub(_LONG_WORD, lambda word: HIDDEN if _could_be_key(word[0]) else word[0], text)
    return text[:_LONGEST_SUBJECT]


def _could_be_key(word: str) -> bool:
    if re.search(r"[0-9a-fA-F-]{32}|[A-Za-z0-9+]{40}", word):
        return not is_placeholder(word)
    if re.fullmatch(r"[0-9a-f]{10,12}|[^A-Za-z]+", word):  # a commit's id, or a number
        return False
    # Short names, such as getUserById, change case as often as random text does.
    parts = [part for part in re.split("[-_/]", word) if len(part) >= (16 if part.isalpha() else 10)]
    return any(map(looks_random, parts))
