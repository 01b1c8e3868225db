"""Find the Wikidata item for a label, and make sure that it is the right one."""

import unicodedata

from memkeeper.errors import Refused
from memkeeper.graph.adding import DEFAULT_PROPERTIES, MAX_DEFAULT_VALUES, Fetched
from memkeeper.graph.replies import Hit
from memkeeper.graph.wikidata import Wikidata


def _same(one: str, other: str) -> bool:
    """Case and spacing aside. Punctuation counts: C, C# and C++ are three things."""
    first, second = (unicodedata.normalize("NFKC", text).casefold().split() for text in (one, other))
    return first == second


def only_match(label: str, hits: list[Hit]) -> str:
    """The QID, when the search leaves nothing to choose between."""
    names = (hits[0].label, hits[0].match.get("text", "")) if len(hits) == 1 else ()
    return hits[0].id if any(_same(label, name) for name in names) else ""


def fetch_item(client: Wikidata, label: str, qid: str, properties: list[str]) -> Fetched:
    item = client.whole_items([qid])[qid]
    if item.missing is not None:
        raise Refused(f"{qid} does not exist, or has been deleted.")
    own, others = item.label(client.languages), item.other_names(client.languages)
    if not any(_same(label, name) for name in (own, *others)):
        about = item.description(client.languages) or "no description"
        raise Refused(f'{qid} is "{own or "unlabelled"}" ({about}), not "{label}".', "Leave out --qid to search.")
    limits: dict[str, int | None] = dict.fromkeys(DEFAULT_PROPERTIES, MAX_DEFAULT_VALUES) | dict.fromkeys(properties)
    statements = [(key, snak) for key, limit in limits.items() for snak in item.best(key)[:limit]]
    labels = client.labels(name for key, snak in statements for name in (key, snak.item, snak.unit))
    return Fetched(item, own or label, others, statements, labels)
