import json

import pytest

from support.world import write


def listed(world):
    return [(d["number"], d["title"], d["status"]) for d in json.loads(world.run("decision", "list", "--json"))]


def test_new_supersede_and_list(world):
    world.run("decision", "new", "Use Redis / [cache]")
    world.run("decision", "new", "限度は Postgres で", "--supersedes", 1)
    first, second = sorted((world.project / "docs/decisions").iterdir())
    assert (first.name, second.name) == ("0001-use-redis-cache.md", "0002-限度は-postgres-で.md")
    assert f"Superseded by [2. 限度は Postgres で]({second.name})" in first.read_text()
    assert f"Supersedes [1. Use Redis / \\[cache\\]]({first.name})" in second.read_text()
    assert [line[3:] for line in second.read_text().split("\n") if line.startswith("## ")] == [
        *("Status", "Context", "Decision", "Rejected", "Consequences")
    ]
    assert "Superseded by 2" in world.run("decision", "list")
    assert world.rules() == ["decision-no-pointer"]
    write(world.project / "CLAUDE.md", "Read docs/decisions/ first.")
    assert world.rules() == []
    assert "No records" in world.run("decision", "new", "x", "--supersedes", 9, status=2)


@pytest.mark.parametrize(
    "text",
    [
        "# ADR-007: Queue\n\n## Status\nAccepted\n",
        "\ufeff# 7. Queue\r\n\r\n**Status:** Accepted\r\n",
        '---\nstatus: "Accepted"\n---\n# Queue\n',
        "# Queue\n\n| Status | Accepted |\n",
        "# Queue\n\n- Status: Accepted\n\nThis supersedes 3 older cron scripts.\n",
        "# Queue\n\n| Status | Date |\n|---|---|\n| Accepted | 2026 |\n",
        "# Queue\n\n**Date:** 2026 | **Status:** Accepted\n",
        "# Queue\n\n> **Status:** Accepted\n",
        "# Queue\n\n## 1. Status\n\nAccepted\n",
        "# Queue\n\nStatus\n------\nAccepted\n",
    ],
)
def test_the_folder_and_form_that_a_repository_already_uses(world, text):
    write(world.project / "doc/adr/ADR-007-queue.md", text)
    write(world.project / "doc/adr/2024-01-01-notes.md", "")
    write(world.project / "CLAUDE.md", "See doc/adr")
    assert listed(world) == [(7, "Queue", "Accepted")]
    world.run("decision", "new", "Stream", "--supersedes", 7)
    assert (world.project / "doc/adr/ADR-008-stream.md").exists() and world.rules() == []
    assert listed(world)[0][2].lower().startswith("superseded by")
    assert "superseded already" in world.run("decision", "new", "Again", "--supersedes", 7, status=1)


def test_the_notes(world):
    records = {"1-a": "## Status\n\n## Context", "2-b": "Status: Supersedes ADR-1", "2-c": "Status: Superseded by 9"}
    for name, text in records.items():
        write(world.project / f"docs/decisions/{name}.md", text)
    kinds = ["no-status", "broken-supersession", "broken-supersession", "repeated-number", "no-pointer"]
    assert world.rules() == [f"decision-{kind}" for kind in kinds]
    assert world.hook("lint") is None
