"""The Wikibase API client. This is memkeeper's only network code, and no hook imports it."""

import os
import time
from collections.abc import Iterable
from typing import Any, TypeVar
from urllib.parse import quote

import requests
from pydantic import BaseModel, ValidationError
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from memkeeper import __version__
from memkeeper.config import Config
from memkeeper.errors import MemkeeperError
from memkeeper.graph.replies import Hit, Item, Items, Search
from memkeeper.text import one_line

BATCH = 50
TIMEOUT_SECONDS = 20
TRIES = 4
LONGEST_WAIT = 60
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited")

Model = TypeVar("Model", bound=BaseModel)


class Wikidata:
    def __init__(self, config: Config) -> None:
        url = os.environ.get("MEMKEEPER_WIKIDATA_URL") or config.wikidata_url
        self.url = url if url.endswith(".php") or url.rstrip("/").count("/") > 2 else url.rstrip("/") + "/w/api.php"
        # Some items have only a `mul` label, which stands for every language.
        self.languages = list(dict.fromkeys([config.language, "mul", "en"]))
        self._contact = config.contact
        self._session = requests.Session()
        # Wikimedia wants the operator's contact. The project's would put every user under one rate limit.
        contact = quote(one_line(config.contact), safe="@:/+ <>;,=?") or "no contact set"
        self._session.headers["User-Agent"] = f"memkeeper/{__version__} ({contact}) requests/{requests.__version__}"

    def search(self, label: str) -> list[Hit]:
        language = self.languages[0]
        return self._get(Search, action="wbsearchentities", search=label, language=language, uselang=language).search

    def items(self, ids: Iterable[str], props: str) -> dict[str, Item]:
        """By the id asked for. A merged item comes back with its target's id."""
        wanted = list(dict.fromkeys(ids))
        found: dict[str, Item] = {}
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            query = {"ids": "|".join(batch), "props": props, "languages": "|".join(self.languages)}
            entities = self._get(Items, action="wbgetentities", **query).entities
            if len(batch) == len(entities) == 1:  # some servers key a redirect by its target
                entities = dict(zip(batch, entities.values(), strict=True))
            found |= {key: entities[key] for key in batch if key in entities}
        return found

    def whole_items(
        self, ids: Iterable[str], props: str = "info|labels|aliases|descriptions|claims"
    ) -> dict[str, Item]:
        """Like `items`, where no answer for an id must not be taken for its deletion."""
        wanted = list(ids)
        found = self.items(wanted, props)
        if unanswered := [key for key in wanted if key not in found]:
            raise self._failure(f"its reply leaves out {unanswered[0]}")
        return found

    def labels(self, ids: Iterable[str]) -> dict[str, str]:
        # One id of another kind, such as a lexeme's form, would fail the whole batch.
        known = (key for key in ids if key[:1] in ("Q", "P") and key[1:].isdecimal())
        return {key: item.label(self.languages) for key, item in self.items(known, "labels").items()}

    def _get(self, model: type[Model], **parameters: str) -> Model:
        for attempt in range(1, TRIES + 1):
            response = self._request(parameters)
            body = _json(response)
            error = body.get("error") if isinstance(body.get("error"), dict) else {}
            if response.ok and not error:
                break
            why = f"{error.get('code')}: {error.get('info')}" if error else f"HTTP {response.status_code}"
            wait = _retry_after(response, attempt)
            if response.status_code not in _BUSY_STATUSES and (error or {}).get("code") not in _BUSY_CODES:
                raise self._failure(why)
            if attempt == TRIES or wait > LONGEST_WAIT:
                raise self._failure(f"{why.rstrip('.')}. It is busy, so try again in {max(wait, 30):.0f} seconds")
            time.sleep(wait)
        try:
            return model.model_validate(body)
        except ValidationError:
            raise self._failure("its reply is not the JSON that a Wikibase API gives") from None

    def _request(self, parameters: dict[str, str]) -> requests.Response:
        try:
            query = {**parameters, "format": "json", "maxlag": "5"}
            return self._session.get(self.url, params=query, timeout=TIMEOUT_SECONDS)
        except requests.Timeout:
            raise self._failure(f"no answer in {TIMEOUT_SECONDS} seconds") from None
        except requests.ConnectionError:
            raise self._failure("it cannot be reached, or the connection broke") from None
        except requests.RequestException as error:
            raise self._failure(str(error)) from None

    def _failure(self, why: str) -> MemkeeperError:
        limited = not self._contact and ("429" in why or "403" in why)
        hint = " Wikimedia limits clients with no contact: set wikidata.contact in the config." * limited
        return MemkeeperError(
            f"Asking {self.url} failed: {one_line(why, 300).rstrip('.')}.", f"No file was changed.{hint}"
        )


def _json(response: requests.Response) -> dict[str, Any]:
    """Empty for anything but a JSON object. Proxies and rate limiters answer in HTML."""
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def _retry_after(response: requests.Response, attempt: int) -> float:
    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, InvalidHeader):
        return 0.25 * 2.0**attempt
