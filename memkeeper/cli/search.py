"""`search`."""

import os

import click

from memkeeper.cli.output import say, say_json
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core.text import one_line
from memkeeper.project.identity import known_memory_dirs
from memkeeper.search.library import Hit, Library


# A query such as "--no-verify" is text too, and -h would be found inside "-hotfix".
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@click.option("--all-projects", is_flag=True, help="Every memory folder on this machine.")
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="How many to list.")
@json_option
@with_place
def search(place: Place, words: tuple[str, ...], all_projects: bool, limit: int, as_json: bool) -> None:
    """Find live and retired memories, best first."""
    library = Library(_every_folder(place) if all_projects else [place.existing_folder()])
    hits = library.search(" ".join(words), limit)
    for path, why in library.unreadable.items():
        say(one_line(f"Not searched: {path}: {why}"), "yellow", aside=True)
    if as_json:
        say_json([hit._asdict() for hit in hits])
        return
    for hit in hits:
        _say_hit(hit, with_folder=all_projects)
    if not hits:
        say("No memory matches.")


def _every_folder(place: Place) -> list[str]:
    """A folder that several projects link to is searched once."""
    by_real_path = {os.path.realpath(folder): folder for folder in (*known_memory_dirs(), place.folder)}
    return list(by_real_path.values())


def _say_hit(hit: Hit, with_folder: bool) -> None:
    path = os.path.join(hit.folder, hit.file) if with_folder else hit.file
    say(f"{one_line(path)}:{hit.line}  {hit.text}")
