"""The `kg` commands."""

import os
import re

import click

from memkeeper.cli.changing import change
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, not_blank, with_place
from memkeeper.graph import adding, lookup
from memkeeper.graph import sync as syncing
from memkeeper.graph.entity import Entity, Fact, is_qid
from memkeeper.graph.export import FORMATS
from memkeeper.graph.graph import Graph
from memkeeper.graph.importing import import_jsonl
from memkeeper.graph.wikidata import Wikidata
from memkeeper.lint.runner import checked_config
from memkeeper.memory.snapshot import Snapshot


@click.group()
def kg() -> None:
    """Keep sourced, dated facts about the outside world."""


def _graph(place: Place) -> Graph:
    return Graph(Snapshot.read(place.existing_folder()))


def _client(place: Place, someone_waits: bool) -> Wikidata:
    return Wikidata(checked_config(place.folder), someone_waits)


def _qid(_context: click.Context, _parameter: click.Parameter, text: str | None) -> str | None:
    if text is None:
        return None
    qid = text.strip().rpartition("/")[2].upper()  # people paste the item's address too
    if not is_qid(qid):
        raise click.BadParameter("an item id looks like Q42")
    return qid


def _properties(_context: click.Context, _parameter: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    ids = [part.strip().upper() for text in texts for part in text.split(",")]
    if not all(re.fullmatch(r"P[1-9][0-9]*", key) for key in ids):
        raise click.BadParameter("a property id looks like P178")
    return ids


@kg.command()
@click.argument("label", callback=not_blank)
@click.option("--qid", metavar="QID", callback=_qid, help="The Wikidata item. Its label or an alias has to match.")
@click.option("--property", "properties", multiple=True, metavar="PID", callback=_properties, help="Import this too.")
@click.option("--local", is_flag=True, help="An entity with no QID. Needs no network.")
@click.option("--type", "kind", default="", metavar="TEXT", help="What kind of thing it is.")
@click.option("--alias", "aliases", multiple=True, metavar="TEXT", help="Another name for it.")
@dry_run_option
@with_place
def add(
    place: Place,
    label: str,
    qid: str | None,
    properties: list[str],
    local: bool,
    kind: str,
    aliases: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Add an entity from Wikidata, or list the candidates."""
    summary = f"kg add {label}"
    if local and (qid or properties):
        raise click.UsageError("--local takes no --qid or --property.")
    if local:
        change(place, summary, lambda plan: adding.add_local(plan, label, kind, [*aliases]), dry_run, create=True)
        return
    client = _client(place, someone_waits=True)
    if not qid:
        hits = lookup.candidates(client, label)
        say_table([[hit.id, hit.label or hit.matched_text, hit.description] for hit in hits])
        qid = lookup.only_match(label, hits)
    fetched = lookup.fetch_item(client, label, qid, properties)
    for warning in fetched.warnings:
        say(warning, "yellow")
    change(place, summary, lambda plan: adding.add_item(plan, fetched, kind, [*aliases]), dry_run, create=True)


@kg.command()
@click.argument("entity")
@click.argument("predicate", callback=not_blank)
@click.argument("value", metavar="OBJECT", callback=not_blank)
@click.option("--source", required=True, callback=not_blank, help="Where you checked it.")
@dry_run_option
@with_place
def fact(place: Place, entity: str, predicate: str, value: str, source: str, dry_run: bool) -> None:
    """Add a fact, or re-verify it. An OBJECT of [[name]] links to that entity."""
    summary = f"kg fact {entity} {predicate}"
    change(place, summary, lambda plan: adding.record_fact(plan, entity, predicate, value, source), dry_run)


def _fact_json(entity: Entity, found: Fact) -> dict[str, object]:
    return {
        "entity": entity.name,
        "object": found.object.text,
        "subject": found.subject,
        "predicate": found.predicate,
        "source": found.source,
        "verified": found.verified,
        "stale": found.stale,
        "is_relation": found.is_relation,
    }


def _fact_row(found: Fact) -> list[str]:
    stale = ""
    if found.stale:
        stale = f"stale, now: {found.stale}"
    return [found.subject, found.predicate, found.object.text, found.source, found.verified, stale]


@kg.command()
@click.argument("name")
@json_option
@with_place
def show(place: Place, name: str, as_json: bool) -> None:
    """Show an entity, found by its name, an alias or its QID."""
    entity = _graph(place).find(name)
    about = {key: entity.value(key) for key in ("qid", "type", "wikidata_rev", "synced")}
    _offset, about["review_after"] = entity.review_after
    about["file"] = os.path.join(place.folder, entity.document.name)
    if as_json:
        facts = [_fact_json(entity, found) for found in entity.facts]
        say_json({"name": entity.name, "label": entity.label, "aliases": entity.aliases, **about, "facts": facts})
        return
    rows = {"label": entity.label, "aliases": ", ".join(entity.aliases), **about}
    say_table([[key, value] for key, value in rows.items() if value])
    say()
    rows_without_subject = [_fact_row(found)[1:] for found in entity.facts]
    say_table(rows_without_subject or [["No facts yet."]])


@kg.command()
@click.argument("text", default="")
@click.option("--subject", default="", help="An entity, or part of a name.")
@click.option("--predicate", default="", help="All or part of a predicate.")
@click.option("--object", "value", default="", help="An entity, or part of a value.")
@click.option("--depth", type=click.IntRange(0), default=1, help="2 adds the facts of linked entities, and so on.")
@json_option
@with_place
def query(place: Place, text: str, subject: str, predicate: str, value: str, depth: int, as_json: bool) -> None:
    """List the facts and relations that match. TEXT may be in any part."""
    found = _graph(place).query(text, subject, predicate, value, depth)
    if as_json:
        say_json([{**_fact_json(*statement), "depth": distance} for distance, statement in found])
    else:
        say_table([_fact_row(match) for _, (_, match) in found] or [["No fact matches."]])


@kg.command()
@click.option("--accept", is_flag=True, help="Replace stale facts with the current values.")
@dry_run_option
@with_place
def sync(place: Place, accept: bool, dry_run: bool) -> None:
    """Check the facts from Wikidata, and mark those that no longer hold."""
    summary = "kg sync"
    if accept:
        summary += " --accept"
    news = syncing.fetch_news(_client(place, someone_waits=False), _graph(place), accept)
    change(place, summary, lambda plan: syncing.sync(plan, news, accept), dry_run)


@kg.command()
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="jsonl", show_default=True)
@with_place
def export(place: Place, form: str) -> None:
    """Print the graph in another format."""
    for line in FORMATS[form](_graph(place)):
        say(line)


@kg.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False))
@dry_run_option
@with_place
def import_file(place: Place, file: str, dry_run: bool) -> None:
    """Import the JSONL file of the reference memory MCP server."""
    change(place, f"kg import {file}", lambda plan: import_jsonl(plan, file), dry_run, create=True)
