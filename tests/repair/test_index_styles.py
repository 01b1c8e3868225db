"""An index is read and edited alike with any bullet, indent, line end or link style."""

import pytest

from memkeeper.claude.index_load import load_index

from support.world import write

MARKERS = ["- ", "* ", "+ ", "• ", "– ", "1. ", "-\t", "•\xa0", "  - ", "    - ", "\t* ", "- [ ] ", "- 📌 ", "", "> - "]
LINKS = ["**[T]({}.md)**", "[T](./{}.md)", "[T](<{}.md>)", "[[{}]]", "`{}.md`", "{}.md", "[T][{}]"]
STYLES = [
    *((marker + "[T]({}.md)", "\n") for marker in MARKERS),
    *(("- " + link, "\n") for link in LINKS),
    ("- [T]({}.md)", "\r\n"),
    ("- [T]({}.md)", "\r"),
]


def index_of(names, style, newline):
    lines = ["# Memory", "", *(f"{style.format(name)} — always keep the {name} promise" for name in names)]
    if "][" in style:
        lines += ["", *(f"[{name}]: {name}.md" for name in names)]
    return newline.join(lines) + newline


@pytest.mark.parametrize(("style", "newline"), STYLES)
def test_entries_are_listed_and_taken_out(world, style, newline):
    for name in ("tax", "freeze"):
        world.remember(name, name, listed=False)
    write(world.index, index_of(["tax", "freeze"], style, newline))
    assert world.findings() == []
    world.run("retire", "freeze", "--reason", "over")
    left = world.index.read_bytes().decode()
    assert left.removesuffix("freeze: freeze.md (retired)\n") == index_of(["tax"], style, newline)


@pytest.mark.parametrize(("marker", "newline"), [("• ", "\n"), ("    * ", "\r\n"), ("- ", "\r")])
def test_a_new_entry_is_written_like_the_others(world, marker, newline):
    for name in ("tax", "new"):
        world.remember(name, name, listed=False)
    before = index_of(["tax"], marker + "[T]({}.md)", newline)
    write(world.index, before)
    world.run("fix")
    assert world.index.read_bytes().decode() == f"{before}{marker}[New](new.md) — Always follow the new rule{newline}"


@pytest.mark.parametrize("marker", ["• ", "  - ", "    - ", ""])
def test_entries_move_one_by_one_when_it_is_fitted(world, marker):
    names = [f"m{number}" for number in range(205)]
    for number, name in enumerate(names):
        world.remember(name, listed=False, age_days=300 - number)
    write(world.index, index_of(names, marker + "[T]({}.md)", "\n"))
    world.run("index", "--fit")
    assert 0.67 < load_index(world.index.read_text(encoding="utf-8")).fullness <= 0.7
    assert world.problems() == []
