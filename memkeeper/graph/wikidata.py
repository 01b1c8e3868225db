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
from memkeeper.core.config import Config
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import one_line
from memkeeper.graph.replies import Hit, Item, Items, Search

BATCH = 50
TIMEOUT_SECONDS = 20
TRIES = 4
LONGEST_WAIT = 60
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited")

Model = TypeVar("Model", bound=BaseModel)


class Wikidata:
    def __init__(self, config: Config, someone_waits: bool = False) -> None:
        self.url = _api_url(os.environ.get("MEMKEEPER_WIKIDATA_URL") or config.wikidata_url)
        # Some items have only a `mul` label, which stands for every language.
        self.languages = list(dict.fromkeys([config.language, "mul", "en"]))
        self._contact = config.contact
        self._common_parameters = {"format": "json"}
        if not someone_waits:  # Wikimedia asks only batch jobs to stand back while its replicas lag
            self._common_parameters["maxlag"] = "5"
        self._session = requests.Session()
        # Wikimedia wants the operator's contact. The project's would put every user under one rate limit.
        contact = quote(one_line(config.contact), safe="@:/+ <>;,=?") or "no contact set"
        self._session.headers["User-Agent"] = f"memkeeper/{__version__} ({contact}) requests/{requests.__version__}"

    def search(self, label: str) -> list[Hit]:
        language = self.languages[0]
        return self._get(Search, action="wbsearchentities", search=label, language=language, uselang=language).search

    def _answered_items(self, ids: Iterable[str], props: str) -> dict[str, Item]:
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

    def items(self, ids: Iterable[str], props: str = "info|labels|aliases|descriptions|claims") -> dict[str, Item]:
        """Fails if the reply leaves out an id, which would otherwise look like a deleted item."""
        wanted = list(ids)
        found = self._answered_items(wanted, props)
        for key in wanted:
            if key not in found:
                raise self._failure(f"its reply leaves out {key}")
        return found

    def labels(self, ids: Iterable[str]) -> dict[str, str]:
        # One id of another kind, such as a lexeme's form, would fail the whole batch.
        known = (key for key in ids if key[:1] in ("Q", "P") and key[1:].isdecimal())
        return {key: item.label(self.languages) for key, item in self._answered_items(known, "labels").items()}

    def _get(self, model: type[Model], **parameters: str) -> Model:
        body = self._answer(parameters)
        try:
            return model.model_validate(body)
        except ValidationError:
            raise self._failure("its reply is not the JSON that a Wikibase API gives") from None

    def _answer(self, parameters: dict[str, str], attempt: int = 1) -> dict[str, Any]:
        """Asks again while the server says that it is busy."""
        response = self._request(parameters)
        body = _json(response)
        error = body.get("error")
        is_busy = response.status_code in _BUSY_STATUSES
        if error and isinstance(error, dict):
            why = f"{error.get('code')}: {error.get('info')}"
            is_busy = is_busy or error.get("code") in _BUSY_CODES
        elif response.ok:
            return body
        else:
            why = f"HTTP {response.status_code}"
        if not is_busy:
            raise self._failure(why)
        wait = _retry_after(response, attempt)
        if attempt == TRIES or wait > LONGEST_WAIT:
            raise self._failure(f"{why.rstrip('.')}. It is busy, so try again in {max(wait, 30):.0f} seconds")
        time.sleep(wait)
        return self._answer(parameters, attempt + 1)

    def _request(self, parameters: dict[str, str]) -> requests.Response:
        try:
            query = {**parameters, **self._common_parameters}
            return self._session.get(self.url, params=query, timeout=TIMEOUT_SECONDS)
        except requests.Timeout:
            raise self._failure(f"no answer in {TIMEOUT_SECONDS} seconds") from None
        except requests.ConnectionError:
            raise self._failure("it cannot be reached, or the connection broke") from None
        except requests.RequestException as error:
            raise self._failure(str(error)) from None

    def _failure(self, why: str) -> MemkeeperError:
        hint = "No file was changed."
        was_limited = "429" in why or "403" in why
        if was_limited and not self._contact:
            hint += " Wikimedia limits clients with no contact: set wikidata.contact in the config."
        return MemkeeperError(f"Asking {self.url} failed: {one_line(why, 300).rstrip('.')}.", hint)


def _api_url(configured: str) -> str:
    """A bare host gets the usual path."""
    trimmed = configured.rstrip("/")
    has_path = trimmed.count("/") > 2
    if has_path or configured.endswith(".php"):
        return configured
    return f"{trimmed}/w/api.php"


def _json(response: requests.Response) -> dict[str, Any]:
    """Empty for anything but a JSON object. Proxies and rate limiters answer in HTML."""
    try:
        body = response.json()
    except (ValueError, RecursionError):
        return {}
    if isinstance(body, dict):
        return body
    return {}


def _retry_after(response: requests.Response, attempt: int) -> float:
    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, InvalidHeader):
        return 0.25 * 2.0**attempt
