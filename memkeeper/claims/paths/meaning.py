"""Whether a sentence would still say what its writer meant, with a file's new name in place of the old."""

import posixpath
import re

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.verdicts import Claim

# What a path can say of its file's standing, and the words that say so.
_ROLES = {
    "sample": "example examples sample samples template templates tmpl dist default defaults demo",
    "out of use": "archive archived attic backup backups bak deprecated disabled graveyard legacy obsolete off old "
    "orig retired trash unused",
    "test": "test tests spec specs e2e",
    "test data": "fixture fixtures testdata mock mocks stub stubs",
    "provisional": "draft drafts experimental experiments incubator prototype scratch tmp wip",
    "not by hand": "generated gen vendor vendored",
}
_ROLE_OF_WORD = {word: role for role, words in _ROLES.items() for word in words.split()}
_ABOUT_THE_NAME = re.compile(
    r"(?i)\b(?:typo|mis-?spel\w+|misnamed|misnomer|spel(?:t|led|ling)|file ?name|(?:its|the) name|named"
    r"|same (?:folder|directory|dir|package)|next to|beside|alongside|siblings?)\b"
)
_NAMES_A_PLACE = re.compile(r"\b(?:in|into|inside|under|out of|outside)(?: the)? `?([\w-]+)")
_CHANGES_FOLDER = re.compile(r"\b(?:cd|pushd) |--(?:cwd|prefix)\b|(?i:\brelative to\b)")


def is_kept(claim: Claim, old: str, new: str, rewritten: str, inquiry: Inquiry) -> bool:
    """`rewritten` is the new path as it would be written."""
    context = inquiry.context(claim)
    if _is_another_sort_of_file(old, new) or tense.may_mean_old_name(context):
        return False
    if _speaks_of_name_or_place(context, old, new) or _names_another_branch(context, inquiry):
        return False
    return not _may_break_a_command(claim, context, old, new, rewritten)


def _is_another_sort_of_file(old: str, new: str) -> bool:
    """What was said of the live config is not true of its sample, nor of JavaScript of its TypeScript."""
    return posixpath.splitext(old)[1] != posixpath.splitext(new)[1] or _roles(old) != _roles(new)


def _roles(path: str) -> set[str]:
    words = re.findall(r"[a-z0-9]+", path.lower())
    return {_ROLE_OF_WORD[word] for word in words if word in _ROLE_OF_WORD}


def _speaks_of_name_or_place(context: tense.Context, old: str, new: str) -> bool:
    if _ABOUT_THE_NAME.search(context.sentence):
        return True
    folders_left = set(old.split("/")[:-1]) - set(new.split("/")[:-1])
    return not folders_left.isdisjoint(_NAMES_A_PLACE.findall(context.sentence))


def _names_another_branch(context: tense.Context, inquiry: Inquiry) -> bool:
    """The file may well have its old name there."""
    refs = inquiry.project.refs
    quoted = re.findall(r"`([\w./-]+)`", f"{context.before} {context.after}")
    others = [name for name in quoted if name != refs.default_branch]
    return any(refs.has_branch(name) for name in others)


def _may_break_a_command(claim: Claim, context: tense.Context, old: str, new: str, rewritten: str) -> bool:
    is_whole_span = context.before.endswith("`") and context.after.startswith(("`", ":", "#"))
    if " " in rewritten and " " not in claim.subject and not is_whole_span:
        return True  # a new space would split an argument in two
    is_tail = not claim.subject.replace("\\", "/").rstrip("/").endswith(old)
    if not is_tail or rewritten.rstrip("/") != new:
        return False
    # It started from some folder, and would now start from the root.
    is_argument = context.passage.is_code or (context.before.count("`") % 2 == 1 and not is_whole_span)
    return is_argument or bool(_CHANGES_FOLDER.search(context.sentence))
