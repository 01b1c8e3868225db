"""The manual, the skills and the messages keep up with the product."""

import re
import tomllib

import click
import yaml
from generate import pages_with_samples

from memkeeper.claims.kinds import KINDS
from memkeeper.cli import cli
from memkeeper.core.config_schema import ConfigFile

from support.world import CHECKOUT

README = CHECKOUT / "README.md"
PAGES = sorted(CHECKOUT.glob("docs/*.md"))
SOURCES = [README, *PAGES, *CHECKOUT.glob("memkeeper/**/*.md"), *CHECKOUT.glob("memkeeper/**/*.py")]
COMMON_FLAGS = {"--repo", "--memory"}  # the reference gives these once
QUOTED = (
    r"`memkeeper (?P<span>[^`]+)`"
    r"|(?:Bash|PowerShell)\(memkeeper (?P<permission>[^)]+)\)"
    r"|(?m:^(?:\$ )?memkeeper (?P<line>[a-z][^#\n]*))"
)


def unknown_parts(line):
    command, context = cli, click.Context(cli)
    words = re.findall(r"'[^']*'|\"[^\"]*\"|[^\s\[\]|]+", line)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        if not (command := command.get_command(context, name := words.pop(0))):
            return [name]
    flags = {flag for parameter in command.get_params(context) for flag in parameter.opts}
    return [word for word in words if re.fullmatch(r"--?[a-z-]+", word) and word not in flags]


def quoted_commands(text):
    """In backticks, in a tool's permission, or at the start of a line in a code block."""
    commands = []
    for match in re.finditer(QUOTED, text):
        in_code_block = text.count("```", 0, match.start()) % 2 == 1
        if match.lastgroup != "line" or in_code_block:
            commands.append(match[match.lastgroup])
    return commands


def quoted_in_the_project():
    """Each distinct command, with a file that quotes it."""
    found = {}
    for path in sorted(SOURCES):
        for line in quoted_commands(path.read_text(encoding="utf-8")):
            found.setdefault(line, path.relative_to(CHECKOUT).as_posix())
    return found


def test_quoted_commands_exist():
    quoted = quoted_in_the_project()
    wrong = [f"{file}: memkeeper {line}" for line, file in quoted.items() if unknown_parts(line)]
    assert wrong == []
    # Finding nothing wrong means something only if the search sees the commands at all.
    first_words = {line.split()[0] for line in quoted}
    assert first_words >= set(cli.list_commands(click.Context(cli)))


def test_each_way_of_quoting_is_found_and_prose_is_not():
    text = (
        "Run `memkeeper lint --json`.\n"
        "allowed-tools: Bash(memkeeper fix), PowerShell(memkeeper log *)\n"
        "memkeeper keeps memory true.\n"
        "```sh\n$ memkeeper undo 3\nmemkeeper prune# a remark\n```\n"
    )
    assert quoted_commands(text) == ["lint --json", "fix", "log *", "undo 3", "prune"]


def test_an_unknown_command_or_flag_is_noticed():
    assert unknown_parts("lock acquire --force") == ["--force"]
    assert unknown_parts("kg remove x") == ["remove"]


def read(path):
    return (CHECKOUT / path).read_text(encoding="utf-8")


def section(page, heading):
    return read(page).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def every_command():
    context = click.Context(cli)
    for name in cli.list_commands(context):
        command = cli.get_command(context, name)
        if isinstance(command, click.Group):
            yield from ((f"{name} {sub_name}", sub) for sub_name, sub in command.commands.items())
        else:
            yield name, command


def test_every_command_and_flag_is_in_the_reference():
    reference = section("docs/reference.md", "Commands")
    for name, command in every_command():
        usages = re.findall(rf"(?m)^memkeeper {name}\b.*", reference)
        assert usages, name
        options = [option for option in command.params if isinstance(option, click.Option) and not option.hidden]
        flags = {flag for option in options for flag in option.opts} - COMMON_FLAGS
        assert set(re.findall(r"(?<!\w)--?[a-z-]+", " ".join(usages))) == flags, name


def test_the_samples_show_what_memkeeper_says_today():
    for page, text in pages_with_samples().items():
        assert read(page) == text, "Run python3 tests/generate.py"


def test_the_reference_shows_every_key_of_the_config():
    example = yaml.safe_load(section("docs/reference.md", "Config").split("```")[1].removeprefix("yaml"))
    ConfigFile.model_validate(example)
    defaults = ConfigFile().model_dump()
    assert example.keys() == defaults.keys()
    for group in ("hooks", "wikidata"):
        assert example[group].keys() == defaults[group].keys()


def test_each_page_opens_with_an_example():
    for page in PAGES:
        opening = read(page).partition("\n## ")[0]
        assert "```" in opening or "\n1. " in opening, page.name


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", read(README))
    assert sorted(CHECKOUT / name for name in listed) == PAGES


def links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", read(page))
    return [target for target in re.findall(r"\]\((\S+?)\)", prose) if "://" not in target]


def leads_somewhere(page, target):
    name, _, anchor = target.partition("#")
    path = page.parent / name if name else page
    if not anchor or not path.exists():
        return path.exists()
    headings = re.findall(r"(?m)^#+ (.*)", read(path))
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    found = [(page, target) for page in (README, CHECKOUT / "CHANGELOG.md", *PAGES) for target in links(page)]
    assert len(found) > len(PAGES)
    assert [f"{page.name}: {target}" for page, target in found if not leads_somewhere(page, target)] == []


def first_column(page, heading):
    return re.findall(r"(?m)^\| `(\w+)` \|", section(page, heading))


def test_every_kind_of_claim_is_described():
    assert first_column("docs/lint.md", "Kinds of claim") == list(KINDS)


def test_the_packages_are_described_in_the_order_of_the_contract():
    contracts = tomllib.loads(read("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    (layers,) = [contract["layers"] for contract in contracts if contract["type"] == "layers"]
    packages = dict.fromkeys(layer.partition(".")[0] for layer in layers)
    assert first_column("docs/architecture.md", "Packages") == list(packages)


def test_the_files_and_tables_that_the_architecture_names_exist():
    page = " ".join(read("docs/architecture.md").split())
    paths = set(re.findall(r"`((?:memkeeper|hooks|tests)/[^`]*)`", page)) - {"hooks/NAME.py"}
    assert paths and [path for path in paths if not (CHECKOUT / path).exists()] == []
    tables = re.findall(r"`([A-Z_]+)`,? in `(memkeeper/[^`]+)`", page)
    assert tables and [name for name, path in tables if not re.search(rf"(?m)^{name}\b", read(path))] == []
