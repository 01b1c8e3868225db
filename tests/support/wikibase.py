"""A small Wikibase on loopback, over real HTTP."""

import contextlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


def statement(kind, value, rank="normal"):
    return {"rank": rank, "mainsnak": {"snaktype": "value", "datavalue": {"type": kind, "value": value}}}


def points_at(qid, rank="normal"):
    return statement("wikibase-entityid", {"entity-type": "item", "id": qid}, rank)


class Wikibase:
    def __init__(self):
        self.items, self.redirects, self.requests = {}, {}, []
        self.canned = []  # (status, headers, body) or a function, used up before any real answer

    def add(self, qid, label, description="", aliases=(), language="en", **claims):
        """Adding an item again makes a new revision of it."""
        self.items[qid] = {
            "id": qid,
            "lastrevid": self.items.get(qid, {}).get("lastrevid", 99) + 1,
            "labels": {language: {"value": label}} if label else [],
            "descriptions": {"en": {"value": description}} if description else [],
            "aliases": {language: [{"value": alias} for alias in aliases]} if aliases else [],
            "claims": claims or [],
        }

    def answer(self, query):
        if query["action"] == "wbsearchentities":
            labelled = (
                (item, next(iter(item["labels"].values()))["value"]) for item in self.items.values() if item["labels"]
            )
            hits = [(item, label) for item, label in labelled if label.lower().startswith(query["search"].lower())]
            return {"search": [{"id": i["id"], "label": label, **self._about(i)} for i, label in hits]}
        ids = query["ids"].split("|")
        if len(ids) > 50 or not all(key[0] in "QP" and key[1:].isdecimal() for key in ids):
            return {"error": {"code": "no-such-entity", "info": "Invalid id"}}
        return {"entities": {key: self._entity(key, query) for key in ids}}

    def _about(self, item):
        return {"description": item["descriptions"]["en"]["value"]} if item["descriptions"] else {}

    def _entity(self, key, query):
        item = self.items.get(self.redirects.get(key, key))
        if not item:
            return {"id": key, "missing": ""}
        wanted = ["id", *query["props"].replace("info", "lastrevid").split("|")]
        entity = {name: item[name] for name in wanted}
        for name in {"labels", "aliases"} & entity.keys():
            entity[name] = {k: v for k, v in dict(item[name]).items() if k in query["languages"].split("|")}
        return entity


@contextlib.contextmanager
def serve(world):
    wikibase = Wikibase()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            wikibase.requests.append({**query, "agent": self.headers["User-Agent"], "path": urlsplit(self.path).path})
            reply = wikibase.canned.pop(0) if wikibase.canned else None
            status, headers, body = (reply() if callable(reply) else reply) or (200, {}, wikibase.answer(query))
            with contextlib.suppress(OSError):  # the client may have given up
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        wikibase.url = f"http://127.0.0.1:{server.server_port}/w/api.php"
        for environment in (world.environment, os.environ):
            environment.update(MEMKEEPER_WIKIDATA_URL=wikibase.url, no_proxy="127.0.0.1")
        try:
            yield wikibase
        finally:
            server.shutdown()
