"""A path under the home folder or on a drive. Git knows nothing of it, so only its origin can show that it was here."""

import os
import re

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.mentions import PLACEHOLDER, Mention, wider_readings
from memkeeper.claims.paths.locating import is_machine_path, on_this_machine
from memkeeper.claims.verdicts import BROKEN, HOLDS, UNKNOWN, Claim, Evidence, Verdict
from memkeeper.core.paths import is_inside

_NEVER_IMPORTED = r"\.(?:sh|zsh|ps1|py|rb|sql|md|txt|log|csv|toml|ya?ml|env|conf|pem|pdf)$"
_PASSING = r"(?i)[\\/](?:downloads|te?mp|\.?cache|logs?)[\\/]"


def readings_here(text: str, mention: Mention) -> list[Mention]:
    """The ways to read the mention as a home or drive path, longest first."""
    if not is_machine_path(mention.text):
        return []
    options = [option for option in wider_readings(text, mention) if option.start == mention.start] or [mention]
    if _is_drive(mention.text):
        return options
    home = os.path.expanduser("~")
    return [option for option in options if is_inside(os.path.normpath(on_this_machine(option.text)), home)]


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    text = inquiry.document.text
    options = readings_here(text, Mention(claim.start, claim.subject))
    if not options:
        return None
    for option in options:
        if inquiry.project.probe(on_this_machine(option.text)):
            return Verdict(claim._replace(subject=option.text), HOLDS)
    for option in options:
        if inquiry.origins.fingerprint(claim, option.text) is not None and not _comes_and_goes(option.text):
            return Verdict(claim._replace(subject=option.text), BROKEN, Evidence("vanished"), held_at_origin=True)
    claim = claim._replace(subject=_likeliest(text, options).text)
    if re.search(PLACEHOLDER, claim.subject) or _is_import_alias(claim.subject, inquiry):
        return None
    if tense.needs_no_subject(inquiry.context(claim)):
        return None
    return Verdict(claim, UNKNOWN, Evidence("not-on-this-machine"))


def _comes_and_goes(written: str) -> bool:
    """Where the home folder itself lies says nothing."""
    return bool(re.search(_PASSING, written.removeprefix(os.path.expanduser("~"))))


def _is_drive(written: str) -> bool:
    return bool(re.match(r"[A-Za-z]:[\\/]", written) or (os.name == "nt" and re.match(r"/[A-Za-z]/", written)))


def _likeliest(text: str, options: list[Mention]) -> Mention:
    """Nothing marks the end of a path with spaces, so take the last word that looks like part of one."""
    for option in options:
        ends_like_path = re.fullmatch(r"(?:\S+ ){1,3}\S*[\\/]\S+", option.text)
        if ends_like_path and (_is_drive(option.text) or text.startswith(("`", '"'), option.end)):
            return option
    return options[-1]


def _is_import_alias(written: str, inquiry: Inquiry) -> bool:
    """Web frameworks write `~/components/Button` for a folder of the project."""
    if not inquiry.is_about_project or not re.match(r"~/[^.]", written) or re.search(_NEVER_IMPORTED, written):
        return False
    first = written.split("/")[1]
    is_in_project = bool(inquiry.project.files.present.ending_with(first))
    return is_in_project and not inquiry.project.probe(os.path.expanduser(f"~/{first}"))
