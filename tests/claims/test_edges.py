"""Where one verdict turns into another: a pair of inputs that differ in one thing, on either side of each rule."""

import json
from pathlib import Path

import pytest

from memkeeper.claims import stored_origins

from support.world import code, memory_text, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}
ROWS = "Audit rows are written in `src/audit.ts`."


def evidence(world):
    return " ".join(line["evidence"] for line in world.review()["lines"])


def lines(name, numbers):
    return "".join(f"{name}{number} = {number}\n" for number in numbers)


def package(**dependencies):
    return {"package.json": json.dumps({"name": "shop", "dependencies": dependencies})}


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        (lines("step", range(5, 100)), "fine"),
        (lines("step", range(15, 100)), "doubtful"),
        (lines("step", range(120)), "fine"),
        (lines("step", range(130)), "doubtful"),
        (lines("step", range(100)) + lines("rail_order, x", range(5)), "fine"),
        (lines("step", range(100)) + lines("rail_order, x", range(15)), "doubtful"),
    ],
    ids=["5% lost", "15% lost", "20% added", "30% added", "5% around a name", "15% around a name"],
)
def test_how_much_change_is_a_reworking(world, after, verdict):
    definition = "def rail_order():\n"
    before = {"src/rail.py": definition + lines("step", range(100))}
    world.story(before, "Rails go through `rail_order()`; see `src/rail.py`.", {"src/rail.py": definition + after})
    assert world.review()["verdict"] == verdict


@pytest.mark.parametrize(("name", "verdict"), [("rail.py", "doubtful"), ("rail.json", "fine")])
def test_a_bare_name_rests_on_its_file_only_if_that_is_written_by_hand(world, name, verdict):
    world.story({name: code("one")}, f"Rails are set in `{name}`.", {name: code("two")})
    assert world.review()["verdict"] == verdict


@pytest.mark.parametrize(("path", "is_problem"), [("rates.csv", True), ("data/rates.csv", False)])
def test_a_bare_name_of_a_data_file_is_surely_ours_only_at_the_root(world, path, is_problem):
    world.story({path: "a,b\n"}, "The rates are in `rates.csv`.", {path: None})
    assert world.problems() == [("path-missing", "rates.csv")] * is_problem


@pytest.mark.parametrize(("path", "verdict"), [("src/ledger.ts", "doubtful"), ("lib/ledger.ts", "fine")])
def test_a_path_that_was_never_here_is_a_doubt_only_in_a_folder_of_ours(world, path, verdict):
    world.story(AUDIT, f"Rows are in `{path}`.")
    assert world.review()["verdict"] == verdict


def test_a_path_that_was_never_here_is_noted_once_whoever_writes_it(world):
    world.story({**AUDIT, "CLAUDE.md": "Rows are in `src/ledger.ts`.\n"}, "Rows are in @src/journal.ts.")
    assert sorted(finding["subject"] for finding in world.findings()) == ["@src/journal.ts", "src/ledger.ts"]


def test_a_path_may_start_with_the_name_of_the_project(world):
    world.story(AUDIT, "Audit rows are written in `shop/src/audit.ts`.", RENAMED)
    assert [finding["evidence"]["place"] for finding in world.findings()] == ["src/trail.ts"]


@pytest.mark.parametrize(("written", "is_problem"), [("src/audit.ts", True), ("D:/shop/src/audit.ts", False)])
def test_only_a_relative_path_can_be_the_tail_of_a_deeper_one(world, written, is_problem):
    world.story({"web/src/audit.ts": code("audit")}, f"Rows are in `{written}`.", {"web/src/audit.ts": None})
    assert world.problems() == [("path-missing", written)] * is_problem


@pytest.mark.parametrize("joint", ["-", "/"])
def test_braces_may_hold_names_with_hyphens_or_slashes(world, joint):
    written = f"docs/{{sign{joint}in,sign{joint}out}}.md"
    gone, kept = f"docs/sign{joint}in.md", f"docs/sign{joint}out.md"
    world.story({gone: "In\n", kept: "Out\n"}, f"See `{written}`.", {gone: None})
    assert world.problems() == [("path-missing", written)]


def test_a_url_claims_nothing_of_the_code(world):
    before = {"a.ts": "export function chargeCard() {}\n"}
    world.story(before, "Read https://example.org/api?method=chargeCard first.", {"a.ts": ""})
    assert world.findings() == []
    world.remember("m", "Read chargeCard first.", listed=False, age_days=40)
    assert world.rules() == ["symbol-missing"]


def test_without_git_a_file_that_moved_and_grew_is_found_and_a_namesake_is_not_taken_for_it(world):
    source = write(world.project / "prompts/voice.md", code("voice"))
    world.remember("m", "The voice rules are in `prompts/voice.md`.")
    world.hook("checkpoint")
    source.unlink()
    write(world.project / "other/voice.md", code("other"))
    write(world.project / "style/voice.md", code("voice") + "One more rule.\n")
    assert [finding["fix"]["replacement"] for finding in world.findings()] == ["style/voice.md"]


def test_without_git_a_later_sentence_does_not_renew_an_earlier_ones_view_of_a_file(world):
    source = write(world.project / "prompts/seo.md", "Titles have at most 60 characters.\n")
    path = world.remember("m", "Keep titles short, as `prompts/seo.md` says.")
    world.hook("checkpoint")
    write(source, "Titles are questions.\n")
    write(path, path.read_text() + "\nAsk a question, as `prompts/seo.md` says.\n")
    world.hook("checkpoint", "Stop")
    assert [line["line"] for line in world.review()["lines"]] == [8]


def test_a_move_whose_proof_git_has_lost_is_reported_and_not_fixed(world):
    world.story(AUDIT, ROWS, {"src/audit.ts": None, "src/trail.ts": code("audit")})
    world.commit({"src/trail.ts": code("audit") + "export const more = 1;\n"})
    blob = world.git("rev-parse", "HEAD~:src/trail.ts")
    lost = world.project / ".git/objects" / blob[:2] / blob[2:]
    lost.chmod(0o600)
    lost.unlink()
    result = json.loads(world.run("lint", "--json", status=1))
    assert [(f["rule"], f["fix"]["safe"]) for f in result["findings"]] == [("path-moved", False)]
    assert not result["complete"]


def test_a_line_that_slid_before_the_memory_was_written_is_no_news(world):
    world.commit({"src/rail.py": lines("step", range(50))}, age_days=90)
    world.story({"src/rail.py": lines("more", range(50)) + lines("step", range(50))}, "See `src/rail.py:10`.")
    assert world.review()["verdict"] == "fine"


@pytest.mark.parametrize(("copies", "said"), [(1, "is now at line 21"), (2, "no longer has")])
def test_a_line_that_lost_its_neighbours_is_followed_only_if_it_is_the_only_one(world, copies, said):
    before = "    return total\n" + lines("step", range(5))
    after = (lines("more", range(20)) + "    return total\n") * copies
    world.story({"src/rail.py": before}, "See `src/rail.py:1`.", {"src/rail.py": after})
    assert said in evidence(world)


def test_a_constant_is_traced_to_the_commit_that_changed_it(world):
    world.story({"net.py": "MAX_RETRIES = 3\n"}, "`MAX_RETRIES` is 3.", {"net.py": "MAX_RETRIES = 5\n"})
    world.commit({"net.py": "MAX_RETRIES = 5\nWAIT = 1\n"}, subject="Wait")
    assert '"Move on"' in evidence(world)


@pytest.mark.parametrize(("before", "after", "is_problem"), [("18.2", "18.3", False), ("0.6", "0.7", True)])
def test_a_minor_version_matters_only_before_the_first_major_one(world, before, after, is_problem):
    world.story(package(react=f"^{before}.0"), f"The app is on React {before}.", package(react=f"^{after}.0"))
    assert world.rules() == ["version-changed"] * is_problem


def test_a_version_of_a_name_of_two_words(world):
    world.story(package(**{"react-router": "^6"}), "We are on React Router 6.", package(**{"react-router": "^7"}))
    assert world.problems() == [("version-changed", "React Router 6")]


def test_a_modified_field_that_is_no_date_is_passed_over(world):
    world.commit(AUDIT, age_days=70)
    text = memory_text("m", ROWS).replace("  type:", "  modified: 2026-13-45\n  type:")
    write(world.remember("m"), text, age_days=40)
    world.commit(RENAMED)
    assert [finding["fix"]["safe"] for finding in world.findings()] == [True]


@pytest.mark.parametrize("entry", [[7, 0], ["0", 0], [0, "soon"], []])
def test_a_origins_file_with_a_damaged_entry_for_a_live_passage_still_lints(world, entry):
    world.story(AUDIT, ROWS)
    world.hook("checkpoint")
    path = Path(stored_origins.path_of(str(world.memory)))
    record = json.loads(path.read_text())
    write(path, json.dumps({**record, "passages": dict.fromkeys(record["passages"], entry)}))
    world.commit(RENAMED)
    assert world.problems() == [("path-moved", "src/audit.ts")]


def test_a_full_origins_file_forgets_a_tenth_and_the_dead_first(monkeypatch):
    monkeypatch.setattr(stored_origins, "MAX_PASSAGES", 20)
    stored = stored_origins.StoredOrigins()
    stored.moments = [stored_origins.Moment(number, "", [], []) for number in range(21)]
    stored.passages = {str(number): [number, 0] for number in range(21)}
    stored.shrink(live={"0"})
    assert list(stored.passages) == ["0", *map(str, range(4, 21))]
    assert stored.moments[stored.entry("20").moment].time == 20


@pytest.mark.parametrize(("successor", "verdict"), [("@apollo/client", "fine"), ("urql", "wrong")])
def test_a_dependency_that_lives_on_under_a_scope_was_not_dropped(world, successor, verdict):
    world.story(package(apollo="^2"), "Query with `apollo`.", package(**{successor: "^3"}))
    assert world.review()["verdict"] == verdict


def test_a_dropped_dependency_that_the_code_still_names_is_only_in_doubt(world):
    before = {**package(moment="^2"), "src/dates.js": "export const now = () => window.moment();\n"}
    world.story(before, "Format dates with `moment`.", package(dayjs="^1"))
    assert world.review()["verdict"] == "doubtful"


def test_a_common_line_is_followed_by_its_neighbours(world):
    def function(name):
        return f"    return total\n\ndef {name}():\n" + lines(name, range(10))

    before = function("rail") + function("satin")
    world.story({"a.py": before}, "See `a.py:1`.", {"a.py": function("new") + function("newer") + before})
    assert "is now at line 27" in evidence(world)


def test_a_changed_file_is_reported_with_its_latest_commit(world):
    world.story({"src/audit.ts": code("audit")}, ROWS, {"src/audit.ts": code("audit") + "// one\n"})
    world.commit({"src/audit.ts": code("audit") + "// two\n"}, age_days=5, subject="Touch up again")
    (changed,) = world.findings(rule="code-changed")
    assert "Touch up again" in changed["message"]
