import pytest

from support.wikibase import points_at, serve, statement


@pytest.fixture
def wikibase(world):
    with serve(world) as server:
        for key, label in {"P31": "instance of", "P178": "developer", "P348": "version", "Q7": "software"}.items():
            server.add(key, label)
        server.add("Q2", "Acme", "a company")
        server.add("Q3", "Claude", "a bishop")
        claims = {"P31": [points_at("Q7")], "P178": [points_at("Q2")], "P348": [statement("string", "1.0")]}
        server.add("Q1", "Claude Tool", "a coding tool", ["ct"], **claims)
        server.claims = claims
        yield server
