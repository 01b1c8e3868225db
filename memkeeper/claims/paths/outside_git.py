"""The cited files that git cannot speak for, as origins.json has to remember them."""

import contextlib
import os
from collections.abc import Iterator

from memkeeper.claims import fingerprints
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.mentions import Mention, wider_readings
from memkeeper.claims.paths import locating, outside
from memkeeper.project.gaps import NoAnswer

_MAX_CITED = 200  # for one document


def cited_files(inquiry: Inquiry) -> Iterator[tuple[Mention, list[str]]]:
    """Each mention of something that is there now, with its fingerprint. Outside the project nothing is read."""
    text = inquiry.document.text
    for mention in inquiry.page.paths[:_MAX_CITED]:
        if not inquiry.project.git.is_repo:
            with contextlib.suppress(NoAnswer):
                yield from _in_project(wider_readings(text, mention), inquiry)
        for reading in outside.readings_here(text, mention):
            path = os.path.normpath(locating.on_this_machine(reading.text))
            if os.path.lexists(path) and not path.startswith(inquiry.project.root + os.sep):
                yield reading, []


def _in_project(readings: list[Mention], inquiry: Inquiry) -> Iterator[tuple[Mention, list[str]]]:
    for reading in readings:
        path = locating.present_file(reading.text, inquiry)
        if path and os.path.isdir(os.path.join(inquiry.project.root, path)):
            yield reading, []
        elif path:
            yield reading, fingerprints.of_content(inquiry.project.files.read(path))
