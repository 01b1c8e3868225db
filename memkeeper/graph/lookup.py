"""Find the Wikidata item for a label, and make sure that it is the right one."""

import shlex
import unicodedata

from memkeeper.core.errors import Refused
from memkeeper.graph.adding import Fetched
from memkeeper.graph.replies import Hit, Item, Snak
from memkeeper.graph.wikidata import Wikidata

_DEFAULT_PROPERTIES = (
    "P31",  # instance of
    "P279",  # subclass of
    "P361",  # part of
    "P178",  # developer
    "P170",  # creator
    "P176",  # manufacturer
    "P127",  # owner
    "P749",  # parent organisation
    "P112",  # founder
    "P571",  # inception
    "P17",  # country
    "P159",  # headquarters
    "P106",  # occupation
    "P108",  # employer
    "P275",  # licence
    "P277",  # language written in
    "P348",  # version
    "P856",  # website
    "P1324",  # source code
)
_MAX_DEFAULT_VALUES = 5


def candidates(client: Wikidata, label: str) -> list[Hit]:
    hits = client.search(label)
    if not hits:
        raise Refused(f'Wikidata has nothing called "{label}".', "With --local it is added without a QID.")
    return hits


def only_match(label: str, hits: list[Hit]) -> str:
    """The QID, when the search leaves nothing to choose between."""
    if len(hits) == 1 and _is_among(label, [hits[0].label, hits[0].matched_text]):
        return hits[0].id
    raise Refused("Nothing was added yet.", f"Choose one: memkeeper kg add {shlex.quote(label)} --qid QID")


def fetch_item(client: Wikidata, label: str, qid: str, properties: list[str]) -> Fetched:
    item = client.items([qid])[qid]
    if item.is_missing:
        raise Refused(f"{qid} does not exist, or has been deleted.")
    own_label = item.label(client.languages)
    other_names = item.other_names(client.languages)
    if not _is_among(label, [own_label, *other_names]):
        about = item.description(client.languages) or "no description"
        raise Refused(f'{qid} is "{own_label or "unlabelled"}" ({about}), not "{label}".', "Leave out --qid to search.")
    statements = _statements(item, properties)
    labels = client.labels(name for key, snak in statements for name in (key, snak.item, snak.unit))
    return Fetched(item, own_label or label, other_names, statements, labels, _warnings(item, qid, properties))


def _statements(item: Item, asked_for: list[str]) -> list[tuple[str, Snak]]:
    statements = []
    for key in dict.fromkeys([*_DEFAULT_PROPERTIES, *asked_for]):
        snaks = item.best(key)
        if key not in asked_for:
            snaks = snaks[:_MAX_DEFAULT_VALUES]
        statements += [(key, snak) for snak in snaks]
    return statements


def _warnings(item: Item, qid: str, asked_for: list[str]) -> list[str]:
    warnings = []
    for key in sorted(set(asked_for)):
        if key not in item.claims:
            warnings.append(f"{item.id} has no {key} statement.")
        elif not item.best(key):
            warnings.append(f"{item.id} has no {key} statement that holds today.")
    if qid != item.id:
        warnings.append(f"{qid} has been merged into {item.id}.")
    return warnings


def _is_among(label: str, names: list[str]) -> bool:
    return any(_words(label) == _words(name) for name in names)


def _words(name: str) -> list[str]:
    """Case and spacing aside. Punctuation counts: C, C# and C++ are three things."""
    return unicodedata.normalize("NFKC", name).casefold().split()
