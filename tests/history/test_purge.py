"""`purge` takes a secret out of all that memkeeper holds, and takes nobody else's past with it."""

import json

import pytest

from memkeeper.core import state
from memkeeper.history.watch import history_path

from support.planted import TOKEN
from support.world import contents, memory_text, write

PASSWORD = "Tr0ub4dor&é"


def holders(world, secret=TOKEN):
    spellings = (secret.encode(), json.dumps(secret)[1:-1].encode())
    files = contents(world.config / "memkeeper").items()
    return [name for name, (data, _) in files if data and any(map(data.__contains__, spellings))]


def edit(world, name, *bodies, folder=None):
    for body in bodies:
        write((folder or world.memory) / f"{name}.md", memory_text(name, body))
        world.run("log", "--memory", folder or world.memory)


@pytest.fixture
def leak(world):
    edit(world, "ci", f"The CI token is {TOKEN}.", "Ask the vault.")


def test_a_memory_that_shared_the_secret_keeps_its_past_without_it(world, leak):
    edit(world, "deploy", f"Drain the queue. Use {TOKEN}.", "Deploy from main.")
    before = contents(world.config / "memkeeper/folders")
    assert "Would take the credential out of 1 other file" in world.run("purge", "ci", "--dry-run")
    assert before.keys() == contents(world.config / "memkeeper/folders").keys()
    world.run("purge", "ci")
    assert holders(world) == []
    world.run("undo", 3)
    assert "Drain the queue. Use [redacted]." in (world.memory / "deploy.md").read_text()


@pytest.mark.parametrize("purged", ["ci.md", "env.txt"])
def test_it_follows_a_secret_into_and_out_of_utf_16(world, leak, purged):
    for text in (f"Sign in with {TOKEN} at night.", "Ask the vault."):
        write(world.memory / "env.txt", text.encode("utf-16"))
        world.run("log")
    world.run("purge", purged)
    kept = [data.replace(b"\0", b"") for data, _ in contents(world.config / "memkeeper").values() if data]
    assert not any(TOKEN.encode() in data for data in kept)
    assert any(b"[redacted]" in data for data in kept)


def test_a_memory_that_once_had_the_same_bytes_keeps_its_past(world):
    for text in ("Same.", "Another."):
        write(world.memory / "one.md", text + "1" * (text != "Same."))
        write(world.memory / "two.md", text)
        world.run("log")
    world.run("purge", "one")
    world.run("restore", "two", "--change", 1)
    assert (world.memory / "two.md").read_text() == "Same."


@pytest.mark.parametrize("secret", [TOKEN, PASSWORD])
def test_it_reaches_every_file_of_ours(world, secret):
    edit(world, "ci", f"The password is {secret}", "Ask the vault.")
    for name in ("backups/settings.json.1", "scheduled-run.json"):
        write(world.config / "memkeeper" / name, json.dumps({"version": 1, "text": f"Try\n{secret} now"}))
    for name in ("last-hook-error.log", "scheduled-run.log", "folders/other/cache/words"):
        write(world.config / "memkeeper" / name, f"Try {secret} now")
    for name in ("blobs/left.123.tmp", "damaged/000009.json"):
        state.write_atomically(history_path(str(world.memory), name), secret.encode())
    world.run("purge", "ci")
    assert holders(world, secret) == []
    assert json.loads((world.config / "memkeeper/scheduled-run.json").read_text())["text"] == "Try\n[redacted] now"
    assert not (world.config / "memkeeper/folders/other/cache/words").exists()


def test_a_short_password_is_not_taken_out_of_another_word(world):
    edit(world, "ci", "The password is c0ffee99", "Ask the vault.")
    edit(world, "git", "See commit 1c0ffee99a.", "Nothing.")
    world.run("purge", "ci")
    assert "1c0ffee99a" in world.run("diff", 3)


def test_it_reaches_another_folders_history_and_names_a_file_there_that_holds_it(world, leak):
    other = world.config / "projects/blog/memory"
    edit(world, "publish", f"Proofread. Use {TOKEN}.", "Publish on Fridays.", folder=other)
    edit(world, "feed", f"Use {TOKEN}.", folder=other)
    assert f"{other / 'feed.md'} holds it too" in world.run("purge", "ci")
    assert holders(world) == []
    assert "-Proofread. Use [redacted]." in world.run("diff", 1, "--memory", other)
    assert TOKEN in (other / "feed.md").read_text()


@pytest.mark.parametrize("secret", [TOKEN, "a secret that looks like none"])
def test_it_reaches_the_history_that_was_adopted_in_both_places(world, secret):
    old = world.config / "projects/old/memory"
    edit(world, "ci", f"Use {secret}.", "Ask the vault.", folder=old)
    world.run("adopt", old)
    assert len(holders(world, secret)) == 2
    world.run("purge", "ci")
    assert holders(world, secret) == []


def test_it_reaches_the_copies_of_a_handoff(world, leak):
    write(world.project / "HANDOFF.md", f"# Release\n\nPublish the tag.\n\nSign in with {TOKEN}.\n")
    world.run("handoff", "done")
    world.run("purge", "ci")
    assert holders(world) == []
    assert "Publish the tag." in world.run("handoff", "show", 1)


@pytest.mark.parametrize("secret", [TOKEN, "tangerine-walrus"])
@pytest.mark.parametrize("is_edit_seen", [True, False])
def test_it_erases_the_earlier_handoffs_of_this_checkout(world, secret, is_edit_seen):
    world.commit()
    other = world.home / "other"
    world.git("worktree", "add", other)
    write(other / "HANDOFF.md", "# Fonts\n\nChoose a serif.\n")
    world.run("handoff", "done", cwd=other)
    path = write(world.project / "HANDOFF.md", f"# Release\n\nLog in with {secret}.\n")
    world.hook("checkpoint", "Stop")
    write(path, "# Release\n\nAsk the vault.\n")
    if is_edit_seen:
        world.hook("checkpoint", "Stop", session="two")
    assert "Would erase 1 past version of HANDOFF.md" in world.run("purge", "HANDOFF.md", "--dry-run")
    assert holders(world, secret)
    world.run("purge", "HANDOFF.md")
    assert holders(world, secret) == []
    assert "Choose a serif." in world.run("handoff", "show", 1)
    assert "Ask the vault." in world.told("handoff", session="three")
    assert "nothing was erased" in world.run("purge", "HANDOFF.md", status=1)


def test_a_hidden_file_needs_no_purge(world, leak):
    command = f'cp ci.env "{world.memory}/.env"'
    world.guard("Bash", session="one", command=command)
    path = write(world.memory / ".env", f"GH={TOKEN}\n")
    told = world.hook("outdated", "PostToolUse", tool_name="Bash", tool_input={"command": command})["systemMessage"]
    assert ".env" in told and "purge" not in told
    path.unlink()
    assert "keeps no copy" in world.run("purge", ".env", status=1)


def test_a_file_of_any_size_stops_it(world, leak):
    write(world.memory / "run.log", "." * (9 * 2**20 - 9) + TOKEN)
    assert "run.log still holds a credential" in world.run("purge", "ci", status=1)


def test_finding_nothing_to_erase_is_a_failure(world, leak):
    edit(world, "deploy", "Never edited.")
    assert "Did you mean deploy.md?" in world.run("purge", "depoly", status=2)
    assert "nothing was erased" in world.run("purge", "deploy", status=1)
    world.run("purge", "ci")
    assert "nothing was erased" in world.run("purge", "ci", status=1)


@pytest.mark.parametrize("name", ["deploy.md", "notes.txt", ".env", ".trash/ci.md", "_retired/.ci.md.swp"])
def test_nothing_is_erased_until_no_file_in_use_holds_it(world, leak, name):
    write(world.memory / name, f"Use {TOKEN}.")
    assert f"{name} still holds a credential" in world.run("purge", "ci", status=1)
    write(world.memory / name, "Ask the vault.")
    world.run("purge", "ci")
    assert holders(world) == []
