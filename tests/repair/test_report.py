"""REPORT.md, which people also edit."""

import pytest

from support.world import write


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_it_keeps_its_line_ends_and_what_people_wrote(world, newline):
    for name in "abc":
        world.remember(name, name)
    world.run("retire", "a", "--reason", "done")
    (report,) = world.memory.glob("_retired-*/REPORT.md")
    assert b"\r" not in report.read_bytes()
    write(report, (report.read_text(encoding="utf-8") + "\n## Mine\n\nAsk Finance.\n").replace("\n", newline))
    world.run("retire", "b", "--reason", "done")
    world.run("keep", "c", "--unsure", "why")
    lines = report.read_bytes().decode().split(newline)
    assert not {"\r", "\n"} & set("".join(lines))
    assert lines.index("- b.md: done.") < lines.index("Ask Finance.") < lines.index("- c.md: why")
