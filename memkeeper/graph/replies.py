"""What Wikibase answers, and its values as text."""

from datetime import date
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from memkeeper.graph.times import Time, read_time

# PHP writes an empty object as [].
_Map = BeforeValidator(lambda value: value or {})
_JULIAN = "Q1985786"
_START_TIME = "P580"
_END_TIME = "P582"
_ID_LETTERS = {"property": "P", "lexeme": "L"}


class Hit(BaseModel):
    id: str
    label: str = ""
    description: str = ""
    match: dict[str, str] = {}

    @property
    def matched_text(self) -> str:
        return self.match.get("text", "")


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
        if not self.datavalue or not isinstance(self.datavalue.value, dict):
            return ""
        return str(self.datavalue.value.get(key, ""))

    @property
    def item(self) -> str:
        """The id of the entity that it points at, if it does. Old replies have only the number."""
        if self._field("id"):
            return self._field("id")
        number = self._field("numeric-id")
        if not number:
            return ""
        return _ID_LETTERS.get(self._field("entity-type"), "Q") + number

    @property
    def unit(self) -> str:
        """The id of a quantity's unit. A plain number has the unit "1"."""
        return self._field("unit").rpartition("/")[2].removeprefix("1")

    @property
    def time(self) -> Time | None:
        is_julian = self._field("calendarmodel").endswith(_JULIAN)
        return read_time(self._field("time"), self._field("precision"), is_julian)

    def text(self, labels: dict[str, str]) -> str:
        if self.snaktype == "novalue":
            return "no value"
        if self.snaktype != "value" or not self.datavalue:
            return "unknown value"
        match self.datavalue.type:
            case "wikibase-entityid":
                return labels.get(self.item) or self.item
            case "monolingualtext":
                return self._field("text")
            case "quantity":
                amount = self._field("amount").removeprefix("+")
                unit = labels.get(self.unit) or self.unit
                return f"{amount} {unit}".strip()
            case "globecoordinate":
                return f"{self._field('latitude')}, {self._field('longitude')}"
            case "time" if self.time:
                return self.time.text
            case "time":
                return self._field("time")
        return str(self.datavalue.value)

    def lies_ahead(self) -> bool:
        return self.time is not None and self.time.is_after(date.today())


class _Statement(BaseModel):
    mainsnak: Snak
    rank: str = "normal"
    qualifiers: Annotated[dict[str, list[Snak]], _Map] = Field(default_factory=dict)

    @property
    def _starts(self) -> list[Snak]:
        return self.qualifiers.get(_START_TIME, [])

    @property
    def _ends(self) -> list[Snak]:
        """An end time of "no value" says that it goes on. An unknown one says that it is over."""
        return [end for end in self.qualifiers.get(_END_TIME, []) if end.snaktype != "novalue"]

    def holds_today(self) -> bool:
        if self._starts and all(start.lies_ahead() for start in self._starts):
            return False
        return not self._ends or any(end.lies_ahead() for end in self._ends)

    def turns_later(self) -> bool:
        return any(limit.lies_ahead() for limit in self._starts + self._ends)


class Item(BaseModel):
    id: str = ""
    missing: Any = None  # its value is "", so only its presence tells
    lastrevid: int = 0
    labels: Annotated[dict[str, _Text], _Map] = Field(default_factory=dict)
    descriptions: Annotated[dict[str, _Text], _Map] = Field(default_factory=dict)
    aliases: Annotated[dict[str, list[_Text]], _Map] = Field(default_factory=dict)
    claims: Annotated[dict[str, list[_Statement]], _Map] = Field(default_factory=dict)

    @property
    def is_missing(self) -> bool:
        return self.missing is not None

    def label(self, languages: list[str]) -> str:
        return _first_text(self.labels, languages)

    def description(self, languages: list[str]) -> str:
        return _first_text(self.descriptions, languages)

    def other_names(self, languages: list[str]) -> list[str]:
        labels = [self.labels[language].value for language in languages if language in self.labels]
        aliases = [alias.value for language in languages for alias in self.aliases.get(language, [])]
        own = self.label(languages)
        return [name for name in dict.fromkeys(labels + aliases) if name != own]

    def best(self, property_id: str) -> list[Snak]:
        """Of the statements that hold today, the preferred ones, or else the normal ones. Never the deprecated."""
        current = [statement for statement in self.claims.get(property_id, []) if statement.holds_today()]
        preferred = [statement.mainsnak for statement in current if statement.rank == "preferred"]
        return preferred or [statement.mainsnak for statement in current if statement.rank == "normal"]

    def turns_later(self, property_id: str) -> bool:
        """Whether a statement begins or ends on a day to come, which will bring no new revision."""
        return any(statement.turns_later() for statement in self.claims.get(property_id, []))


def _first_text(texts: dict[str, _Text], languages: list[str]) -> str:
    for language in languages:
        if language in texts:
            return texts[language].value
    return ""


class Items(BaseModel):
    entities: Annotated[dict[str, Item], _Map]
