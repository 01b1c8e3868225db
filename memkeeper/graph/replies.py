"""What Wikibase answers, and its values as text."""

import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

# PHP writes an empty object as [].
_Map = BeforeValidator(lambda value: value or {})
_JULIAN = "Q1985786"


class Hit(BaseModel):
    id: str
    label: str = ""
    description: str = ""
    match: dict[str, str] = {}


class Search(BaseModel):
    search: list[Hit]


class _Text(BaseModel):
    value: str


class _DataValue(BaseModel):
    type: str
    value: Any


class Snak(BaseModel):
    snaktype: str
    datavalue: _DataValue | None = None

    def _field(self, key: str) -> str:
        value = self.datavalue.value if self.datavalue else None
        return str(value.get(key, "")) if isinstance(value, dict) else ""

    @property
    def item(self) -> str:
        """The id of the entity that it points at, if it does. Old replies have only the number."""
        letter = {"property": "P", "lexeme": "L"}.get(self._field("entity-type"), "Q")
        return self._field("id") or (self._field("numeric-id") and letter + self._field("numeric-id"))

    @property
    def unit(self) -> str:
        return self._field("unit").rpartition("/")[2].removeprefix("1")

    def text(self, labels: dict[str, str]) -> str:
        if self.snaktype != "value" or not self.datavalue:
            return "no value" if self.snaktype == "novalue" else "unknown value"
        match self.datavalue.type:
            case "wikibase-entityid":
                return labels.get(self.item) or self.item
            case "monolingualtext":
                return self._field("text")
            case "quantity":
                return f"{self._field('amount').removeprefix('+')} {labels.get(self.unit) or self.unit}".strip()
            case "globecoordinate":
                return f"{self._field('latitude')}, {self._field('longitude')}"
            case "time":
                julian = self._field("calendarmodel").endswith(_JULIAN)
                return _time(self._field("time"), self._field("precision")) + " (Julian)" * julian
        return str(self.datavalue.value)


def _time(stamp: str, precision: str) -> str:
    """No more exact than the statement is."""
    parts = re.match(r"([+-])(\d+)-(\d\d)-(\d\d)", stamp)
    if not parts or not precision.isdecimal():
        return stamp
    year, month, day = int(parts[2]), parts[3], parts[4]
    forms = {11: f"{year:04}-{month}-{day}", 10: f"{year:04}-{month}", 9: str(year), 8: f"{year // 10 * 10}s"}
    return forms.get(min(11, int(precision)), f"about {year}") + " BCE" * (parts[1] == "-")


class _Statement(BaseModel):
    mainsnak: Snak
    rank: str = "normal"


class Item(BaseModel):
    id: str = ""
    missing: Any = None  # its value is "", so only its presence tells
    lastrevid: int = 0
    labels: Annotated[dict[str, _Text], _Map] = Field(default_factory=dict)
    descriptions: Annotated[dict[str, _Text], _Map] = Field(default_factory=dict)
    aliases: Annotated[dict[str, list[_Text]], _Map] = Field(default_factory=dict)
    claims: Annotated[dict[str, list[_Statement]], _Map] = Field(default_factory=dict)

    def label(self, languages: list[str]) -> str:
        return next((self.labels[language].value for language in languages if language in self.labels), "")

    def description(self, languages: list[str]) -> str:
        return next((self.descriptions[language].value for language in languages if language in self.descriptions), "")

    def other_names(self, languages: list[str]) -> list[str]:
        labels = [self.labels[language].value for language in languages if language in self.labels]
        aliases = [alias.value for language in languages for alias in self.aliases.get(language, [])]
        return list(dict.fromkeys(labels + aliases))[bool(labels) :]

    def best(self, property_id: str) -> list[Snak]:
        """The preferred statements, or else the normal ones. Never the deprecated."""
        statements = self.claims.get(property_id, [])
        rank = "preferred" if any(statement.rank == "preferred" for statement in statements) else "normal"
        return [statement.mainsnak for statement in statements if statement.rank == rank]


class Items(BaseModel):
    entities: Annotated[dict[str, Item], _Map]
