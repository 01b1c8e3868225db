"""REPORT.md in the day's retired folder: what was taken out of memory and why."""

import json
import re
from collections.abc import Iterator

from memkeeper.core import utf8
from memkeeper.core.credentials import redact
from memkeeper.core.errors import Refused
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import is_retired

RETIRED = "Retired"
UNSURE = "Kept but unsure"
ENTRIES = "Index entries taken out"
RESTORED = "Restored"
MAINTENANCE = "Maintenance"
PROPOSED = "Proposed"
_MARKER = r"<!-- memkeeper (\{.*\}) -->"
_MARKER_KEYS = {
    "file": ("memory", "stored"),
    "entry": ("memory", "file", "text", "above", "below", "heading"),
    "link": ("memory", "file", "was", "now", "context"),
    "repointed": ("memory", "file", "was", "now", "context"),
}

# A hidden line that `restore` reads. It is in the report, so it outlasts the history and travels with the folder.
Marker = dict[str, str]


def retired_folder(plan: Plan) -> str:
    return f"_retired-{plan.today}"


def todays_name(plan: Plan) -> str:
    return f"{retired_folder(plan)}/REPORT.md"


def is_report(name: str) -> bool:
    return is_retired(name) and name.endswith("/REPORT.md")


def names(plan: Plan) -> list[str]:
    """Every report, oldest first."""
    return sorted(filter(is_report, plan.snapshot.others))


def add(plan: Plan, section: str, lines: list[str]) -> None:
    """Add lines to the end of a section, and leave whatever else the report holds as it is."""
    if not lines:
        return
    text = _todays_text(plan)
    newline = "\r\n" if "\r\n" in text else "\n"
    existing = re.search(rf"(?ms)^## {section}[ \t]*\r?$.*?(?=\s*^#|\s*\Z)", text)
    if existing:
        end = existing.end()
        lead = [""]
    else:
        end = len(text.rstrip())
        lead = ["", "", f"## {section}", ""]
    head = text[:end].removesuffix("\r")
    tail = text[end:] or newline
    plan.write(todays_name(plan), head + newline.join([*lead, *lines]) + tail)


def _todays_text(plan: Plan) -> str:
    name = todays_name(plan)
    content = plan.content(name)
    if not content or content.is_link:
        return f"# Memory report, {plan.today}\n"
    try:
        return utf8.decode(content.data, name)
    except utf8.NotUtf8 as error:
        raise Refused(str(error), error.hint) from None


def latest(plan: Plan) -> tuple[str, str]:
    """The newest report's name, and its text without the markers."""
    reports = names(plan)
    if not reports:
        raise Refused("There is no report yet.", "Retiring a memory starts one, and so does `memkeeper maintain`.")
    dated = [name for name in reports if re.match(r"_retired-\d{4}-\d\d-\d\d/", name)]
    name = (dated or reports)[-1]
    return name, re.sub(rf"(?m)^[ \t]*{_MARKER}\s*?\n", "", plan.text(name))


def marker_line(**fields: str) -> str:
    hidden = {key: redact(value) for key, value in fields.items()}
    data = json.dumps({"version": 1, **hidden}, ensure_ascii=False).replace(">", "\\u003e")
    return f"  <!-- memkeeper {data} -->"


def markers(plan: Plan) -> Iterator[Marker]:
    """From every report, oldest first."""
    for name in names(plan):
        for data in re.findall(_MARKER, plan.text(name)):
            marker = _parsed(data)
            if marker:
                yield marker


def _parsed(data: str) -> Marker | None:
    """People edit reports, so a marker that is out of shape is passed over."""
    try:
        fields = json.loads(data)
        marker = {key: fields[key] for key in ("kind", *_MARKER_KEYS[fields["kind"]])}
    except (ValueError, KeyError, TypeError):
        return None
    if not all(isinstance(value, str) for value in marker.values()):
        return None
    return marker


def reasons(plan: Plan) -> dict[str, str]:
    """Why each retired file was retired: the line above its marker."""
    found = {}
    for name in names(plan):
        for reason, data in re.findall(rf"(?m)^- .*?: (.*?)\r?\n[ \t]*{_MARKER}", plan.text(name)):
            marker = _parsed(data)
            if marker and marker["kind"] == "file":
                found[marker["stored"]] = re.sub(r"\\([\[\]`<\\])", r"\1", reason)
    return found


def quoted(line: str) -> str:
    """Someone's text as one code span, so that its links are kept and lead nowhere."""
    text = " ".join(redact(line).split())
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}"
