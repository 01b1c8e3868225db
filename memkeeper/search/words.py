"""Split text into words, in any script. Whatever compares texts by their words starts here.

Hooks use this, so the patterns for text outside ASCII, which are slow to compile, wait until they are needed.
"""

import re
import unicodedata
from functools import cache

import snowballstemmer

# Scripts that put no space around a word: Thai, Lao, kana, Han and Hangul.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
# \w leaves out the vowel signs of Hebrew, Arabic and the scripts of India, which would cut their words in pieces.
_VOWEL_SIGNS = "\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_SPACED_WORD = rf"(?:[^\W_{UNSPACED}]+|[{_VOWEL_SIGNS}])+"
_ASCII_WORD = "[a-z0-9]+"
_LATIN_ACCENTS = "(?<=[a-z])[\u0300-\u036f]+"
_CAMEL_HUMP = "(?<=[a-z])(?=[A-Z])"
_SHORTEST_TERM = 3

# Words that say nothing about a subject: grammar, the names of any note, and the names of any work.
_STOP_LIST = """
a about all also an and any are aren as at be but by can did do does doesn don for from has hasn have haven here how i
in into is isn it its may more must not of on only or other our out per should some still than that the them then there
they this to via was we what when where which who why will with yet
context detail details doc docs file general info information know md misc miscellaneous note notes read related see
stuff thing things various
add added adds chore complete done feat fix fixed fixes implement implementation implemented make need needs new now
phase plan remove removed src step support task test tests update updated use used using wip work
"""
STOP_WORDS = frozenset(_STOP_LIST.split())

_stem = cache(snowballstemmer.stemmer("english").stemWord)  # slow on a Python that has no PyStemmer


def words(text: str) -> list[str]:
    """Every word in order, without case or accents. In a script without spaces, each character counts as a word."""
    if text.isascii():
        return re.findall(_ASCII_WORD, text.lower())
    return re.findall(f"[{UNSPACED}]|{_SPACED_WORD}", _folded(text))


def stemmed(text: str) -> str:
    """The words, with English endings taken off, so that "rounding" meets "rounded". One space stands between them."""
    return " ".join(map(_stem, words(text)))


def pieces(text: str) -> list[str]:
    """What stands between spaces, so that `src/tax.py` is one piece. A script without spaces gives its pairs."""
    if text.isascii():
        return text.split()
    runs = re.findall(rf"[{UNSPACED}]+|[^\s{UNSPACED}]+", unicodedata.normalize("NFKC", text))
    return [piece for run in runs for piece in character_pairs(run) or [run]]


def is_telling(text: str) -> bool:
    return not STOP_WORDS.issuperset(words(text))


def terms(text: str) -> list[str]:
    """What a text is about, with repeats: the stems of its words, without stop words, short words and numbers.

    `logAudit` gives two terms. A script without spaces gives each pair of neighbouring characters.
    """
    spaced = words(re.sub(_CAMEL_HUMP, " ", text))
    telling = [word for word in spaced if len(word) >= _SHORTEST_TERM and word not in STOP_WORDS and not word.isdigit()]
    return [*map(_stem, telling), *character_pairs(text)]


def character_pairs(text: str) -> list[str]:
    """In a script without spaces there is no telling where a word ends, so each pair of neighbours stands for one."""
    if text.isascii():
        return []
    return re.findall(f"(?=([{UNSPACED}]{{2}}))", _folded(text))


def _folded(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", re.sub(_LATIN_ACCENTS, "", decomposed))
