import gzip
import json
import re

import pytest

from memkeeper.claude.index_load import load_index
from memkeeper.core import utf8

from support.world import CHECKOUT, write

CASES = json.loads(gzip.decompress((CHECKOUT / "tests/data/index-cut.json.gz").read_bytes()))


@pytest.mark.parametrize("case", CASES, ids=[case["case"] for case in CASES])
def test_agrees_with_the_client(world, case):
    load = load_index(utf8.lossy(case["content"].encode()))
    assert len(re.findall(r"- L\d+", load.loaded)) == case["entries"]
    assert [mark for mark in ("FMX", "CMX") if mark in load.loaded] == case["marks"]
    if counts := re.search(r"(\d+) of (\d+) lines were cut", case["warning"] or ""):
        assert (load.cut_lines, load.lines) == (int(counts[1]), int(counts[2]))
    write(world.index, case["content"])
    assert ("index-over-budget" in world.rules()) == bool(case["warning"])


def test_the_first_cut_line_is_numbered_as_in_the_file():
    assert load_index("---\na: b\n---\n<!-- note -->\n\n" + "- x\n" * 201).first_cut_line == 206
