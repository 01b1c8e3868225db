"""`kg add` and `kg sync`, over real HTTP."""

import json
import threading
import time
from datetime import date

import pytest

from memkeeper import __version__
from memkeeper.graph import replies, wikidata

from support.wikibase import points_at, statement
from support.world import CHECKOUT, contents, write

TODAY = time.strftime("%Y-%m-%d")
MAXLAG = (200, {"Retry-After": "5"}, {"error": {"code": "maxlag", "info": "Waiting for a replica"}})
HTML = b"<html><h1>Too many requests</h1></html>"


def facts(world, name="Q1"):
    return json.loads(world.run("kg", "show", name, "--json"))["facts"]


def when(stamp, precision=11, calendar="Q1985727"):
    return statement("time", {"time": f"{stamp}T00:00:00Z", "precision": precision, "calendarmodel": calendar})


def qualified(qid, rank="normal", **qualifiers):
    return {**points_at(qid, rank), "qualifiers": {key: [value["mainsnak"]] for key, value in qualifiers.items()}}


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", lambda seconds: slept.extend([seconds] * (seconds > 0.1)))
    return slept


@pytest.fixture
def tool(world, wikibase):
    """An entity that was added some time ago, and given a fact by hand."""
    world.run("kg", "add", "ct", "--qid", "q1")
    world.run("kg", "fact", "Q1", "version", "0.1-beta", "--source", "the changelog")
    path = world.memory / "_kg/claude-tool.md"
    write(path, path.read_text().replace(TODAY, "2020-01-01").replace("P348 | 2020-01-01", "P348 | 2020-01-01 # mine"))
    wikibase.requests.clear()
    return path


def test_search_never_picks_among_several(world, wikibase):
    listing = world.run("kg", "add", "Claude", status=1)
    assert "Q3  Claude       a bishop" in listing and "a coding tool" in listing
    assert "--local" in world.run("kg", "add", "nothing & more", status=1)
    assert wikibase.requests[-1]["search"] == "nothing & more"
    world.run("kg", "add", "Acm", status=1)
    assert contents(world.memory) == {}
    world.run("kg", "add", "acme")
    assert "qid: Q2\n" in (world.memory / "_kg/acme.md").read_text()


def test_a_wrong_id_is_refused(world, wikibase):
    assert 'Q3 is "Claude" (a bishop)' in world.run("kg", "add", "Claude Tool", "--qid", "Q3", status=1)
    assert "does not exist" in world.run("kg", "add", "Claude Tool", "--qid", "Q999", status=1)
    world.run("kg", "add", "Claude Tool", "--qid", "Q1|Q2", status=2)
    assert contents(world.memory) == {}


def test_best_rank_labels_and_links(world, wikibase):
    wikibase.add("Q4", "Scheme | [[x]]\nlang", language="mul")
    wikibase.add("Q5", "")
    makers = [points_at("Q2", "preferred"), points_at("Q4", "preferred"), points_at("Q5", "preferred"), points_at("Q3")]
    wikibase.add("Q1", "Tool", language="mul", P178=makers, P31=[points_at("Q7", "deprecated")], P9=[points_at("Q7")])
    world.run("kg", "add", "Acme")
    world.run("kg", "add", "Tool", "--qid", "https://www.wikidata.org/wiki/Q1")
    assert [fact["object"] for fact in facts(world)] == ["[[acme]] (Q2)", "Scheme | [[x]] lang (Q4)", "Q5"]
    world.run("kg", "add", "Tool", "--qid", "Q1", "--property", "P9")
    assert [(f["predicate"], f["source"], f["verified"]) for f in facts(world)[3:]] == [("P9", "wikidata:Q1 P9", TODAY)]
    assert world.findings() == []


def test_every_snak_and_value_type(world, wikibase):
    wikibase.add("Q8", "metre")
    values = {
        "unknown value": {"mainsnak": {"snaktype": "somevalue"}},
        "no value": {"mainsnak": {"snaktype": "novalue"}},
        "software (Q7)": statement("wikibase-entityid", {"entity-type": "item", "numeric-id": 7}),
        "L1-F2": statement("wikibase-entityid", {"entity-type": "form", "id": "L1-F2"}),
        "香港": statement("monolingualtext", {"text": "香港", "language": "zh"}),
        "-1.5 metre": statement("quantity", {"amount": "-1.5", "unit": "http://www.wikidata.org/entity/Q8"}),
        "42": statement("quantity", {"amount": "+42", "unit": "1"}),
        "22.3, 114.2": statement("globecoordinate", {"latitude": 22.3, "longitude": 114.2}),
        "1952-03-11": when("+1952-03-11", 11),
        "1952-03": when("+1952-03-00", 10),
        "1952": when("+00000001952-00-00", 9),
        "1950s": when("+1952-00-00", 8),
        "19th century": when("+1900-00-00", 7),
        "20th century": when("+1901-00-00", 7),
        "21st century": when("+2001-00-00", 7),
        "12th century": when("+1150-00-00", 7),
        "2nd millennium": when("+2000-00-00", 6),
        "3rd millennium BCE": when("-2500-00-00", 6),
        "about 40000 BCE": when("-40000-00-00", 5),
        "44 BCE (Julian)": when("-0044-00-00", 9, "Q1985786"),
    }
    wikibase.add("Q1", "Tool", P9=list(values.values()))
    world.run("kg", "add", "Tool", "--qid", "Q1", "--property", "P9")
    assert [fact["object"] for fact in facts(world)] == list(values)
    wikibase.add("Q1", "Tool", P9=list(values.values()))
    world.run("kg", "sync")
    assert not any(fact["stale"] for fact in facts(world))


def test_an_unchanged_item_costs_one_request_and_gets_new_dates(world, wikibase, tool):
    world.run("kg", "sync")
    assert [request["props"] for request in wikibase.requests] == ["info"]
    assert [fact["verified"] for fact in facts(world)] == [TODAY] * 3 + ["2020-01-01"]


def test_stale_then_accepted(world, wikibase, tool):
    wikibase.add("Q2", "Acme Renamed")
    wikibase.add("Q1", "Claude Tool", P178=[points_at("Q2")], P348=[statement("string", "2|0")])
    assert "version is no longer 1.0; now: 2\\|0" in world.run("kg", "sync")
    text = tool.read_text()
    assert "| 1.0 | wikidata:Q1 P348 | 2020-01-01 # mine — stale, now: 2\\|0\n" in text
    assert f"| Acme (Q2) | wikidata:Q1 P178 | {TODAY}\n" in text and "the changelog | 2020-01-01\n" in text
    assert [rule for rule, _ in world.problems()] == ["graph-stale"] * 2
    assert "still stale" in world.run("kg", "sync") and tool.read_text() == text
    world.run("kg", "sync", "--accept")
    assert [fact["object"] for fact in facts(world)] == ["Acme (Q2)", "2|0", "0.1-beta"]
    assert "# mine" in tool.read_text() and world.problems() == []


def test_an_entity_saved_on_windows_is_synced_alike(world, wikibase, tool):
    def on_windows(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    before = tool.read_text()
    wikibase.add("Q1", "Claude Tool", P178=[points_at("Q2")], P348=[statement("string", "2.0")])
    world.run("kg", "sync", "--accept")
    expected = on_windows(tool.read_text())
    write(tool, on_windows(before))
    world.run("kg", "sync", "--accept")
    assert tool.read_bytes() == expected


def test_a_fact_typed_by_hand_is_checked_before_it_is_dated(world, wikibase, tool):
    world.run("kg", "fact", "Q1", "developer", "Someone Else", "--source", "wikidata:Q1 P178")
    world.run("kg", "sync")
    assert facts(world)[-1]["stale"] == "Acme (Q2)"


def test_the_clients_shape_is_updated_in_place(world, wikibase):
    header = '---\nname: tool\nmetadata:\n  qid: "Q1"\n  wikidata_rev: "1" # kept\n---\n'
    path = write(world.memory / "_kg/tool.md", header)
    world.run("kg", "sync")
    assert path.read_text() == header.replace('"1"', "100").replace("kept\n", f"kept\nsynced: {TODAY}\n")


def test_merged_and_deleted(world, wikibase, tool):
    wikibase.add("Q9", "Claude Tool", **wikibase.claims)
    wikibase.redirects["Q1"] = "Q9"
    assert "Q1 has been merged into Q9" in world.run("kg", "sync")
    world.run("kg", "sync", "--accept")
    assert "Q1 " not in tool.read_text() and "qid: Q9" in tool.read_text()
    del wikibase.items["Q9"]
    assert "Q9 has been deleted" in world.run("kg", "sync", "--accept")
    assert [bool(fact["stale"]) for fact in facts(world, "Q9")] == [True, True, True, False]


def test_fifty_ids_to_a_request_and_no_bad_id_among_them(world, wikibase):
    for number in range(101, 202):
        wikibase.add(f"Q{number}", "x")
        write(world.memory / f"_kg/e{number}.md", f"---\nqid: Q{number}\nwikidata_rev: {100 - (number == 150)}\n---\n")
    write(world.memory / "_kg/bad.md", "---\nqid: Q0\n---\n")
    world.run("kg", "sync")
    assert [len(request["ids"].split("|")) for request in wikibase.requests] == [50, 50, 1, 1]


def test_busy_replies_are_retried_as_told(world, wikibase, tool, waits):
    wikibase.canned = [MAXLAG, (429, {"Retry-After": "7"}, HTML), (503, {}, b"")]
    world.run("kg", "sync")
    assert waits == [5, 7, 2] and {request["maxlag"] for request in wikibase.requests} == {"5"}


@pytest.mark.parametrize(
    ("answers", "why"),
    [
        ([MAXLAG] * 4, "maxlag: Waiting for a replica"),
        ([(429, {"Retry-After": "3600"}, HTML)], "try again in 3600 seconds"),
        ([(403, {}, HTML)], "set wikidata.contact"),
        ([(200, {}, {"error": {"code": "no-such-entity", "info": "Invalid id"}})], "no-such-entity: Invalid id"),
        ([(200, {}, HTML)], "not the JSON"),
        ([(200, {}, {"entities": {"Q1": {"lastrevid": "soon"}}})], "not the JSON"),
        ([(200, {}, {"entities": []})], "leaves out Q1"),
        ([(200, {"Content-Length": "999"}, b"{")], "failed"),
        ([None, (404, {}, HTML)], "HTTP 404"),
        ([lambda: threading.Event().wait(3) and None], "no answer in 1 seconds"),
    ],
)
def test_a_failure_changes_no_file_and_says_why(world, wikibase, tool, waits, monkeypatch, answers, why):
    monkeypatch.setattr(wikidata, "TIMEOUT_SECONDS", 1 if "no answer" in why else 20)
    wikibase.add("Q1", "Claude Tool")
    wikibase.canned, before = list(answers), contents(world.memory, times=True)
    message = world.run("kg", "sync", status=2)
    assert why in message and "<html>" not in message
    assert contents(world.memory, times=True) == before and len(wikibase.requests) == len(answers)


def test_the_endpoint_and_contact_come_from_the_config(world, wikibase):
    config = f'wikidata:\n  url: {wikibase.url.removesuffix("/w/api.php")}\n  contact: "jö@example.org\\r\\nX: y"\n'
    write(world.config / "memkeeper/config.yaml", config)
    world.run("kg", "add", "Acme", env={"MEMKEEPER_WIKIDATA_URL": None})
    assert wikibase.requests[0]["path"] == "/w/api.php"
    assert wikibase.requests[0]["agent"].startswith(f"memkeeper/{__version__} (j%C3%B6@example.org X: y) requests/")


def test_maintain_syncs_weekly_and_carries_on_offline(world, wikibase, tool):
    world.remember("orphan", listed=False)
    assert "The graph was not synced" in world.run("maintain", env={"MEMKEEPER_WIKIDATA_URL": "offline:"})
    assert world.problems() == []
    world.run("maintain"), world.run("maintain")
    assert len(wikibase.requests) == 1 and facts(world)[0]["verified"] == TODAY
    write(next(world.config.glob("memkeeper/folders/*/graph-sync.json")), '{"version": 1, "time": 1}')
    world.run("maintain")
    assert len(wikibase.requests) == 2


def test_an_unchanged_revision_does_not_vouch_for_an_edited_value(world, wikibase, tool):
    write(tool, tool.read_text().replace("| 1.0 |", "| 9.9 |"))
    world.run("kg", "sync")
    assert [fact["stale"] for fact in facts(world)] == ["", "", "1.0", ""]
    wikibase.requests.clear()
    world.run("kg", "sync")
    assert len(wikibase.requests) == 1


@pytest.mark.parametrize(
    ("qualifiers", "holds"),
    [
        ({"P580": when("+1960-08-12")}, True),
        ({"P582": when("+1962-08-16")}, False),
        ({"P582": when("+00000001974-01-01", 9)}, False),
        ({"P582": when("-3000-00-00", 9)}, False),
        ({"P582": {"mainsnak": {"snaktype": "somevalue"}}}, False),
        ({"P582": {"mainsnak": {"snaktype": "novalue"}}}, True),
        ({"P582": when("+2999-01-01")}, True),
        ({"P580": when("+2999-01-01")}, False),
    ],
)
def test_only_a_statement_that_holds_today_is_imported(world, wikibase, qualifiers, holds):
    wikibase.add("Q1", "Band", P527=[qualified("Q2", **qualifiers)])
    output = world.run("kg", "add", "Band", "--qid", "Q1", "--property", "P527")
    assert bool(facts(world)) == holds
    assert ("Q1 has no P527 statement that holds today" not in output) == holds


def test_a_preferred_statement_that_has_ended_gives_way(world, wikibase):
    wikibase.add("Q1", "Tool", P178=[qualified("Q3", "preferred", P582=when("+2017-06-30")), points_at("Q2")])
    world.run("kg", "add", "Tool", "--qid", "Q1")
    assert [fact["object"] for fact in facts(world)] == ["Acme (Q2)"]


def test_a_fact_goes_stale_when_its_end_comes_with_no_new_revision(world, wikibase, monkeypatch):
    class Later(date):
        @classmethod
        def today(cls):
            return date(2999, 1, 1)

    wikibase.add("Q1", "Tool", P178=[qualified("Q2", P582=when("+2999-01-01"))])
    world.run("kg", "add", "Tool", "--qid", "Q1")
    assert "no longer" not in world.run("kg", "sync")
    monkeypatch.setattr(replies, "date", Later)
    assert "developer is no longer Acme" in world.run("kg", "sync")


def test_add_does_not_wait_for_lagging_replicas(world, wikibase):
    world.run("kg", "add", "Claude Tool")
    assert [request.get("maxlag") for request in wikibase.requests] == [None, None, None]


@pytest.fixture
def released(world):
    sample = CHECKOUT / "tests/data/released-entity"
    write(world.memory / "_kg/café-tool.md", (sample / "entity.md").read_bytes())
    return json.loads((sample / "shown.json").read_bytes())


def test_an_entity_written_by_the_first_release_means_the_same(world, released):
    shown = json.loads(world.run("kg", "show", "ct", "--json"))
    del shown["file"]
    assert shown == released
    assert len(shown["facts"]) == 6


def test_its_first_sync_reads_end_dates_and_centuries(world, wikibase, released):
    claims = {
        "P31": [points_at("Q7")],
        "P178": [points_at("Q2"), qualified("Q3", P582=when("+1999-12-31"))],
        "P571": [when("+1901-00-00", 7)],
        "P348": [statement("string", "2.0")],
    }
    wikibase.add("Q1", "Café Tool", **claims)
    assert str(wikibase.items["Q1"]["lastrevid"]) == released["wikidata_rev"]
    world.run("kg", "sync")
    assert {fact["object"]: fact["stale"] for fact in facts(world)} == {
        "software (Q7)": "",
        "[[acme]] (Q2)": "",
        "Old | Co (Q3)": "Acme (Q2)",
        "20th century": "",
        "1.0": "2.0",
        "~/.ct | [old]": "",
    }
