"""The optional YAML config: the user's, with the memory folder's own on top."""

import os
from fnmatch import fnmatchcase
from typing import NamedTuple

from memkeeper.core import cache
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.state import state_path

FOLDER_CONFIG = ".memkeeper.yaml"
_MAX_BYTES = 256 * 1024


def names_rule(pattern: str, rule: str) -> bool:
    """By id, by family (`index`) or by wildcard (`path-*`)."""
    return rule.startswith(f"{pattern}-") or _matches(pattern, rule)


def _matches(pattern: str, value: str) -> bool:
    has_wildcard = any(mark in pattern for mark in "*?[")  # each pattern costs a compilation
    return pattern == value or (has_wildcard and fnmatchcase(value, pattern))


class Dismissal(NamedTuple):
    """Findings to leave out. Every part that is given has to match."""

    rule: str
    file: str
    subject: str
    source: str  # the config file

    def matches(self, rule: str, file: str, subject: str) -> bool:
        return (
            (not self.file or _matches(self.file, file))
            and (not self.subject or _matches(self.subject, subject))
            and (not self.rule or names_rule(self.rule, rule))
        )


class Config(NamedTuple):
    days: int = 60
    ignore: tuple[Dismissal, ...] = ()
    wikidata_url: str = "https://www.wikidata.org/w/api.php"
    contact: str = ""
    language: str = "en"
    silenced: frozenset[str] = frozenset()  # the keys under `hooks` that are false

    def dismisses(self, rule: str, file: str, subject: str) -> bool:
        return any(dismissal.matches(rule, file, subject) for dismissal in self.ignore)


def config_files(folder: str) -> list[str]:
    return [state_path("config.yaml"), os.path.join(folder, FOLDER_CONFIG)]


def load_config(folder: str) -> Config:
    contents = {path: read_config_file(path) for path in config_files(folder) if os.path.lexists(path)}
    if not contents:
        return Config()
    # Importing pydantic takes longer than the rest of a hook, so what it has validated is remembered.
    cached = cache.load(folder, "config")
    if cached.get("contents") == contents:
        config = Config(*cached["fields"])
        return config._replace(ignore=tuple(Dismissal(*fields) for fields in config.ignore))
    config = Config()
    for path, data in contents.items():
        config = layered(config, path, data)
    fields = [config.days, [tuple(dismissal) for dismissal in config.ignore], *config[2:]]
    cache.save(folder, "config", {"contents": contents, "fields": fields})
    return config


def layered(base: Config, path: str, data: bytes) -> Config:
    """The base, with what one config file says on top."""
    from memkeeper.core.config_schema import validated  # imports pydantic and yaml, which are slow

    file = validated(path, data)
    switches = file.hooks.model_dump(exclude_none=True)
    switched_off = {name for name, is_on in switches.items() if not is_on}
    still_silenced = base.silenced.difference(switches)
    dismissals = [Dismissal(item.rule, item.file, item.subject, path) for item in file.ignore]
    return Config(
        days=base.days if file.days is None else file.days,
        ignore=(*base.ignore, *dismissals),
        wikidata_url=file.wikidata.url or base.wikidata_url,
        contact=file.wikidata.contact or base.contact,
        language=file.wikidata.language or base.language,
        silenced=still_silenced | switched_off,
    )


def config_or_defaults(folder: str) -> Config:
    """For hooks in mid-session. The session's start has reported the mistake."""
    try:
        return load_config(folder)
    except MemkeeperError:
        return Config()


def read_config_file(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise MemkeeperError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > _MAX_BYTES:
        raise MemkeeperError(f"{path} is larger than {_MAX_BYTES // 1024} KiB.")
    return data
