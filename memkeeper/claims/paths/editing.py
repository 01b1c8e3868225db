"""The two edits for a path that has moved: a remark beside its name, or the new name in its place."""

import os
import re
from bisect import bisect_right

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.verdicts import Claim
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.text import printable
from memkeeper.markdown.commands import may_be_command
from memkeeper.markdown.frontmatter import body_start, frontmatter
from memkeeper.markdown.inline import Link, covers, span_around
from memkeeper.markdown.remarks import Remark, remark_text
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document
from memkeeper.project.moves import Move

_LEAVES_A_CODE_SPAN = lazy_regex(r"[`|\t\n]")  # a bar ends a table's cell even there
_LOCATION = lazy_regex(r"(?:(?:::?|#)[\w~–-]+(?:\(\))?)*", re.ASCII)
_CLOSING_MARKS = lazy_regex(r"(?:[*_~\"'”’」]++(?!\w))?(?:\](?![(\[]))?", re.ASCII)
_CODE_SPAN = lazy_regex(r"(`+).+?\1")
_OPENS_A_TAG_OR_TARGET = lazy_regex(r"<[A-Za-z][^<>]*$|\]\(<?$|^\s*\[[^\]]+\]:\s*<?$")
_REACH = 1000  # characters of its line, before a name


def remark_on(claim: Claim, inquiry: Inquiry) -> Remark | None:
    """The remark that stands beside the name already."""
    if not inquiry.remarks:
        return None
    place = _place_for_remark(claim, inquiry.document)
    return inquiry.remarks.between(claim.end, place) if place else None


def remarking(claim: Claim, move: Move, inquiry: Inquiry) -> Splice | None:
    """Put the remark beside the name, or renew the one that is there. None where it cannot stand as plain text."""
    document = inquiry.document
    place = _place_for_remark(claim, document)
    name = move.successor + "/" if move.is_folder else move.successor
    commit_id = _last_arrival(move)
    if not place or not commit_id or printable(name) != name or _LEAVES_A_CODE_SPAN.search(name):
        return None
    remark = remark_text(name, commit_id)
    if not _keeps_frontmatter(document.text, place, remark):
        return None
    if outdated := remark_on(claim, inquiry):
        return outdated.start, outdated.end, remark
    start = inquiry.remarks.to_whole(place)
    return start, start, remark


def _last_arrival(move: Move) -> str:
    """The commit that gave it the name that it has now. Empty when that is not committed."""
    inside = move.successor + "/"
    arrivals = [touch for touch, new in move.hops if f"{new}/".startswith(inside) and not touch.path.startswith(inside)]
    return max(arrivals, key=lambda touch: touch.order, default=move.deletion).commit.id


def is_in_command(claim: Claim, document: Document) -> bool:
    """In a code block, in a code span that holds more than the path, or in bare text shaped like a command."""
    text = document.text
    if covers(document.markup.code, claim.start):
        return True
    span = _code_span(claim, document)
    if not span:
        return may_be_command(text, claim.start, claim.end)
    before = text[span[0] : claim.start].strip(" \"'")
    after = text[claim.end : span[1]].strip(" \"'")
    return bool(before) or after[:1] not in ("", ":", "#")


def _code_span(claim: Claim, document: Document) -> tuple[int, int] | None:
    """Frontmatter is not markdown, but people write code spans in a description all the same."""
    if claim.start >= body_start(document.text):
        return span_around(document.markup.spans, claim.start)
    spans = _CODE_SPAN.finditer(document.text, *document.line_span(claim.start))
    return span_around([(span.end(1), span.end() - len(span[1])) for span in spans], claim.start)


def _line_before(claim: Claim, document: Document) -> str:
    line_start, _ = document.line_span(claim.start)
    return document.text[max(line_start, claim.start - _REACH) : claim.start]


def _place_for_remark(claim: Claim, document: Document) -> int | None:
    """After the name, and after its line number, quotation marks, emphasis or link."""
    text = document.text
    if "{" in claim.subject or is_in_command(claim, document):
        return None
    span = _code_span(claim, document)
    link = _link_that_is_the_name(claim, document)
    if link:
        return None if link.is_definition else link.end
    if span:
        opening = text[max(0, span[0] - _REACH) : span[0]]
        end = span[1] + len(opening) - len(opening.rstrip("`"))
    elif _is_bare_word(claim, document):
        end = _skip(_LOCATION, text, claim.end)
    else:
        return None
    # The last quotation mark of a description may be YAML's own.
    places = range(_skip(_CLOSING_MARKS, text, end), end - 1, -1)
    return next((place for place in places if _keeps_frontmatter(text, place, " x")), None)


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _link_that_is_the_name(claim: Claim, document: Document) -> Link | None:
    """The link whose target is the path, or whose text only spells out its target."""
    links = document.markup.links
    number = bisect_right(links, claim.start, key=lambda link: link.start)
    if not number or claim.start >= links[number - 1].end:
        return None
    link = links[number - 1]
    is_target = claim.start >= link.target_start >= link.start
    spells_target = link.target.partition("#")[0].endswith(claim.subject) and link.label.strip("`*") == claim.subject
    return link if is_target or spells_target else None


def _is_bare_word(claim: Claim, document: Document) -> bool:
    """Not an `@import`, an image or an HTML attribute, nor after a stray backtick, which would pair with ours."""
    before = _line_before(claim, document)
    is_import = claim.subject.startswith("@") and os.path.isabs(document.name)
    has_stray_backtick = "`" in _CODE_SPAN.sub("", before)
    return not (is_import or has_stray_backtick or _OPENS_A_TAG_OR_TARGET.search(before))


def _keeps_frontmatter(text: str, place: int, addition: str) -> bool:
    """Whether every field reads as it did, apart from the addition, and the YAML is no less valid."""
    header = text[: body_start(text)]
    if place >= len(header):
        return True
    before = frontmatter(header)
    after = frontmatter(header[:place] + addition + header[place:])
    if not before or not after or (after.error and not before.error):
        return False
    old, new = str(before.values.get("description", "")), str(after.values.get("description", ""))
    return addition in new and new.replace(addition, "") == old.replace(addition, "")


def replacement(claim: Claim, old: str, new: str, inquiry: Inquiry) -> str:
    """The new path, written the way the old one was. Empty where it cannot be written in its place."""
    document = inquiry.document
    if re.search(r"[`\"'|\x00-\x1f]", new) or "{" in claim.subject or is_in_command(claim, document):
        return ""
    if remark_on(claim, inquiry) or not _keeps_frontmatter(document.text, claim.end, new):
        return ""
    written = claim.subject.replace("\\", "/")
    rewritten = _in_same_form(written.rstrip("/"), old, new, inquiry)
    if written.endswith("/"):
        rewritten += "/"
    if document.text.endswith("](", 0, claim.start):
        return rewritten.replace(" ", "%20")
    if "\\" in claim.subject:
        return rewritten.replace("/", "\\")
    return rewritten


def _in_same_form(written: str, old: str, new: str, inquiry: Inquiry) -> str:
    if written.endswith(old):
        return written.removesuffix(old) + new
    if written.startswith("../"):
        whole = os.path.join(inquiry.project.root, new)
        return os.path.relpath(whole, os.path.dirname(inquiry.file)).replace(os.sep, "/")
    tail = re.sub(r"^(?:\./|@/?)", "", written)
    lead = written.removesuffix(tail)
    base = old.removesuffix(tail)
    stays_relative = new.startswith(base) and ("/" in new.removeprefix(base) or "/" not in tail or lead)
    if stays_relative:
        return lead + new.removeprefix(base)
    return new
