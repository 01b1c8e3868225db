"""What a config file may hold."""

from typing import Annotated, Any

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from memkeeper.core.errors import MemkeeperError


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_blank_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value != ""}


class _Dismissal(_Strict):
    rule: str = ""
    file: str = ""
    subject: str = ""

    @model_validator(mode="after")
    def _names_something(self) -> "_Dismissal":
        if not (self.rule or self.file or self.subject):
            raise ValueError("give a rule, a file or a subject")
        return self


class _Wikidata(_Strict):
    url: str = Field(default="", pattern=r"^https?://\S+$")
    contact: str = ""
    language: str = Field(default="", pattern=r"^[a-z]{2,3}(-[a-z]+)*$")


class _Hooks(_Strict):
    read: bool | None = None
    save: bool | None = None
    credentials: bool | None = None
    outdated: bool | None = None
    triggers: bool | None = None


def _as_dismissals(value: Any) -> Any:
    """`ignore: old` and `- old` are short for `- rule: old`."""
    if not isinstance(value, list):
        return [_as_dismissal(value)]
    return [_as_dismissal(item) for item in value]


def _as_dismissal(item: Any) -> Any:
    if isinstance(item, str):
        return {"rule": item}
    return item


class ConfigFile(_Strict):
    version: int = Field(1, ge=1, le=1)
    days: int | None = Field(None, ge=0)
    ignore: Annotated[list[_Dismissal], BeforeValidator(_as_dismissals)] = []
    wikidata: _Wikidata = _Wikidata()
    hooks: _Hooks = _Hooks()


def validated(path: str, data: bytes) -> ConfigFile:
    try:
        parsed = yaml.load(data, yaml.CBaseLoader) or {}
        return ConfigFile.model_validate(parsed)
    except (yaml.YAMLError, RecursionError) as error:
        message = str(error).replace('in "<byte string>", ', "at ")
        cause = " ".join(message.split())
        raise MemkeeperError(f"{path} cannot be read as UTF-8 YAML: {cause}.{_invisible_cause(data)}") from None
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(_key_part(part) for part in first["loc"])
        plain = {"extra_forbidden": "no such key", "model_type": "expected `key: value` lines"}
        cause = plain.get(first["type"], first["msg"])
        raise MemkeeperError(f"{path}: {key or 'top level'}: {cause}.{_invisible_cause(data)}") from None


def _key_part(part: int | str) -> str:
    """People count a list's items from 1."""
    if isinstance(part, int):
        return str(part + 1)
    return part


def _invisible_cause(data: bytes) -> str:
    """Text that is copied from a web page brings these along."""
    before, space, _ = data.partition("\xa0".encode())
    if not space:
        return ""
    line = before.count(b"\n") + 1
    return f" Line {line} has a no-break space, which YAML does not take for a space."
