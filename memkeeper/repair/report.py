"""REPORT.md in the day's retired folder: what was taken out of memory and why."""

import json
import re
from collections.abc import Iterator
from typing import Any

from memkeeper.errors import Refused
from memkeeper.memory.plan import Plan
from memkeeper.text.credentials import redact

RETIRED = "Retired"
UNSURE = "Kept but unsure"
ENTRIES = "Index entries taken out"
RESTORED = "Restored"
MAINTENANCE = "Maintenance"
PROPOSED = "Proposed"
_RECORD = r"<!-- memkeeper (\{.*\}) -->"


def retired_folder(plan: Plan) -> str:
    return f"_retired-{plan.today}"


def add(plan: Plan, section: str, lines: list[str]) -> None:
    """Add lines to the end of a section, and leave whatever else the report holds as it is."""
    if not lines:
        return
    name = f"{retired_folder(plan)}/REPORT.md"
    content = plan.content(name)
    try:
        text = content.data.decode() if content and not content.is_link else f"# Memory report, {plan.today}\n"
    except UnicodeDecodeError:
        raise Refused(f"{name} is not UTF-8, so nothing was changed.", "Save it as UTF-8.") from None
    newline = "\r\n" if "\r\n" in text else "\n"
    found = re.search(rf"(?ms)^## {section}[ \t]*\r?$.*?(?=\s*^#|\s*\Z)", text)
    end = found.end() if found else len(text.rstrip())
    lead = [""] if found else ["", "", f"## {section}", ""]
    plan.write(name, text[:end].removesuffix("\r") + newline.join([*lead, *lines]) + (text[end:] or newline))


def record(**fields: str) -> str:
    """A line that `restore` reads. It is in the report, so it outlasts the history and travels with the folder."""
    hidden = {key: redact(value) for key, value in fields.items()}
    data = json.dumps({"version": 1, **hidden}, ensure_ascii=False).replace(">", "\\u003e")
    return f"  <!-- memkeeper {data} -->"


def records(plan: Plan) -> Iterator[dict[str, Any]]:
    """From every report, oldest first. A line that has been edited out of shape is passed over."""
    for name in sorted(name for name in plan.snapshot.others if name.endswith("/REPORT.md")):
        content = plan.content(name)
        for data in re.findall(_RECORD, content.data.decode(errors="replace") if content else ""):
            try:
                yield json.loads(data)
            except ValueError:
                continue


def quoted(line: str) -> str:
    """Someone's text as one code span, so that its links are kept and lead nowhere."""
    text = " ".join(redact(line).split())
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}"
