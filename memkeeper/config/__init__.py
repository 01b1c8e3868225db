"""The optional YAML config: the user's, with the memory folder's own on top."""

import os
from fnmatch import fnmatchcase
from typing import NamedTuple

from memkeeper.state import state_path

FOLDER_CONFIG = ".memkeeper.yaml"


class Dismissal(NamedTuple):
    """Findings to leave out. Every part that is given has to match."""

    rule: str
    file: str
    subject: str
    source: str  # the config file

    def matches(self, rule: str, file: str, subject: str) -> bool:
        pairs = ((self.rule, rule), (self.file, file), (self.subject, subject))
        return all(pattern in ("", value) or fnmatchcase(value, pattern) for pattern, value in pairs)


class Config(NamedTuple):
    days: int = 60
    ignore: tuple[Dismissal, ...] = ()
    wikidata_url: str = "https://www.wikidata.org/w/api.php"
    contact: str = ""
    language: str = "en"


def load_config(folder: str) -> Config:
    config = Config()
    for path in (state_path("config.yaml"), os.path.join(folder, FOLDER_CONFIG)):
        if os.path.lexists(path):
            from memkeeper.config.schema import layered  # pydantic is too slow to import for no file

            config = layered(config, path)
    return config
