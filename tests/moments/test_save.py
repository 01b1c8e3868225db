"""What happens before and after Claude saves a memory."""

import json

import pytest

from support.planted import TOKEN
from support.world import memory_text, write

VOUCHER = "<!-- not a secret -->"


def refusal(reply):
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    return reply["hookSpecificOutput"]["permissionDecisionReason"]


def test_a_write_with_a_credential_is_refused_without_repeating_it(world):
    reply = world.guard("Write", file_path=world.memory / "ci.md", content=memory_text("ci", f"Sign in with {TOKEN}."))
    for text in (refusal(reply), reply["systemMessage"]):
        assert "line 8 of ci.md" in text and "GitHub token" in text and VOUCHER in text
    assert TOKEN[4:12] not in json.dumps(reply)
    assert not [path for path in world.config.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_that_brings_only_the_value_is_refused(world, newline):
    memory = write(world.memory / "db.md", memory_text("db", "password: TBD\nAsk first.").replace("\n", newline))
    reply = world.guard("Edit", file_path=memory, old_string="TBD\nAsk", new_string="k7Qz!r2Vw9\nAsk")
    assert "line 8 of db.md" in refusal(reply) and "k7Qz" not in json.dumps(reply)


def test_every_memory_folder_and_file_is_covered_and_nothing_else(world):
    write(world.settings, json.dumps({"autoMemoryDirectory": "~/Notes"}))
    agents = (world.config / "agent-memory/a/n.md", world.project / ".claude/agent-memory/a/n.md")
    for path in (world.index, world.memory / "sub/keys.txt", world.home / "Notes/a.md", "~/Notes/a.md", *agents):
        assert refusal(world.guard("Write", file_path=path, content=TOKEN))
    for path in (world.project / ".env", world.project / "src/memory/a.md"):
        assert world.guard("Write", file_path=path, content=TOKEN) is None


def test_a_credential_that_is_there_does_not_block_edits_but_a_copy_is_refused(world):
    memory = world.remember("ci", f"Sign in with {TOKEN}. Ask first.")
    assert world.guard("Edit", file_path=memory, old_string=TOKEN, new_string="the vault's token") is None
    assert world.guard("Edit", file_path=memory, old_string="Ask first", new_string="Never ask") is None
    assert refusal(world.guard("Edit", file_path=memory, old_string="Ask first", new_string=TOKEN))


def test_talk_of_credentials_passes(session):
    assert session.save("ci", "The token is in `$GITHUB_TOKEN`, like ghp_xxxx. The password is in 1Password.") == ""


def test_a_false_match_is_overruled_for_its_own_line(world, session):
    assert session.save("ci", f"The fixture uses {TOKEN}. {VOUCHER}") == ""
    assert "secret" not in world.rules()
    two_lines = f"{TOKEN} {VOUCHER}\n{TOKEN}\n"
    assert "line 2" in refusal(world.guard("Write", file_path=world.memory / "b.md", content=two_lines))


def test_a_false_match_is_overruled_for_a_file_in_the_config(world):
    write(world.memory / ".memkeeper.yaml", "ignore:\n- rule: secret\n  file: fixtures.md\n")
    assert world.guard("Write", file_path=world.memory / "fixtures.md", content=TOKEN) is None
    assert refusal(world.guard("Write", file_path=world.memory / "ci.md", content=TOKEN))


def test_a_claim_that_is_false_as_written_is_named_once(session, stale):
    assert "line 8: `src/audit.ts` is now src/trail.ts" in session.save("routes", "New routes import `src/audit.ts`.")
    assert session.save("routes", "All new routes import `src/audit.ts`.") == ""


def test_a_wrong_value_is_false_as_written(world, session):
    world.commit({"src/limits.py": "MAX_RETRIES = 5\n"}, age_days=3)
    assert "is 5 in src/limits.py" in session.save("retries", "`MAX_RETRIES` is 3.")


@pytest.mark.parametrize(
    "body",
    [
        "Mail goes through `src/mail.ts`.",
        "We renamed `src/audit.ts` to `src/trail.ts`.",
        "Next, create `src/refunds.ts` with a `refundOrder()`.",
        "See [[a-memory-that-comes-next]].",
    ],
)
def test_what_is_true_past_or_planned_is_no_false_claim(session, stale, body):
    assert "second look" not in session.save("new", body)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_answers_only_for_the_sentences_that_it_wrote(world, session, stale, newline):
    text = memory_text("auditing", "Every route logs\nthrough `src/audit.ts`.\n\nBe brief.")
    write(stale, text.replace("\n", newline), age_days=40)
    assert session.edit(stale, "Be brief.", "Be very brief.") == ""
    assert "line 11: `src/audit.ts`" in session.edit(stale, "Be very brief.", "Tests mock `src/audit.ts`.")


def test_a_memory_and_its_index_line_may_come_in_either_order(world, session, sound):
    assert session.save("first", "Money is integer cents.") == ""
    assert session.write(world.index, world.index.read_text() + "- [First](first.md)\n- [Second](second.md)\n") == ""
    assert session.save("second", "Times are in UTC.") == ""


def test_another_sessions_start_does_not_report_a_save_under_way(world, session, sound):
    session.save("first", "Money is integer cents.")
    session.write(world.index, world.index.read_text() + "- [Second](second.md) — times are in UTC\n")
    assert session.other().start() == session.start("compact") == ("", "")
    session.stop()
    told, _ = session.other().start()
    assert "first.md:1 index-orphan" in told and "second.md is not there" in told


def test_a_save_under_way_neither_hides_nor_renews_an_older_problem(world, session):
    write(world.index, "- [Dead](dead.md) — long gone\n")
    assert all(session.start())
    session.write(world.index, world.index.read_text() + "- [Next](next.md) — times are in UTC\n")
    told, shown = session.other().start()
    assert "dead.md" in told and "next.md" not in told and shown == ""
    session.save("next", "Times are in UTC.")
    session.stop()
    assert session.other("three").start()[1] == ""


def test_a_turn_that_was_cut_short_is_reported_on_resume(session, sound):
    session.save("first", "Money is integer cents.")
    assert "first.md:1 index-orphan" in session.start("resume")[0]


def test_a_save_in_another_projects_folder_leaves_its_origins_alone(world, session, stale):
    assert session.write(world.config / "projects/-blog/memory/a.md", "Log with `src/audit.ts`.\n") == ""
    assert not list(world.config.glob("memkeeper/folders/*/origins.json"))


LESSONS = [f"- Lesson {number}: warm cache {number} before the sale opens.\n" for number in range(12)]


@pytest.mark.parametrize(
    "stand_in",
    [
        "... rest unchanged ...",
        "[Lessons 1 to 11 as before]",
        "<!-- existing content -->",
        "- …",
        "(... Rest wie bisher)",
    ],
)
def test_a_rewrite_that_leaves_a_stand_in_is_told_and_can_be_seen(world, session, stand_in):
    world.remember("lessons", "".join(LESSONS))
    told = session.save("lessons", f"{LESSONS[0]}{stand_in}\n- Lesson 12: drain the queue first.")
    assert "dropped 11 lines of `lessons.md`, and line 9 only stands in" in told
    (change,) = json.loads(world.run("log", "lessons.md", "--json"))
    assert LESSONS[5] in world.run("diff", change["id"])


@pytest.mark.parametrize(
    "body",
    [
        LESSONS[0],
        "".join(LESSONS) + "The old API is unchanged.",
        "".join(LESSONS[1:]) + "The old API is unchanged.",
        LESSONS[0] + "Warm the caches for search, carts, prices...",
    ],
    ids=["pruned", "added to", "one line changed", "an open list"],
)
def test_an_ordinary_rewrite_is_not(world, session, body):
    world.remember("lessons", "".join(LESSONS))
    assert session.save("lessons", body) == ""
