import json

import pytest

from support.planted import TOKEN
from support.world import memory_text, write


def search(world, *words):
    return json.loads(world.run("search", "--json", *words))


def files(world, *words):
    return [hit["file"] for hit in search(world, *words)]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("rounding invoices", "Each invoice is rounded half up."),
        ("What did Claude know about invoices?", "Each invoice is rounded half up."),
        ("DEPLOYING", "We deployed on Fridays."),
        ("cafe", "Meet at the café."),
        ("ПЛАТЕЖИ", "Все платежи идут через банк."),
        ("请求超时", "支付服务的请求超时是三十秒。"),
        ("超时", "支付服务的请求超时是三十秒。"),
        ("税", "消費税は切り捨てる。"),
        ("ﾃﾞﾌﾟﾛｲ", "金曜日にデプロイしない。"),
        ("배포", "금요일에는 배포를 하지 않는다."),
        ("redis", "缓存用Redis实现。"),
        ("ภาษี", "ปัดเศษภาษีขึ้น"),
        ("src/billing/tax.py", "It is in `src/billing/tax.py`."),
        ("--no-verify", "Never pass --no-verify."),
        ("-hotfix", "A hotfix needs review."),
        ("the who", "The Who is on the playlist."),
    ],
)
def test_a_query_finds_its_line(world, query, line):
    world.remember("wanted", f"First line.\n{line}\nLast line.")
    world.remember("other", "Nothing of interest. 其他内容。", description="Elsewhere")
    hit, *others = search(world, query)
    assert (hit["file"], hit["line"], hit["text"]) == ("wanted.md", 9, line)
    assert "other.md" not in [other["file"] for other in others]


@pytest.mark.parametrize(
    "query", ['"', "a OR", "NEAR(x y)", "body:*", "'; DROP TABLE files;--", "^", "", "\udcff", "\0"]
)
def test_any_query_is_text(world, query):
    world.remember("tax", "Round half up.")
    assert "No memory matches." in world.run("search", query)
    assert files(world, f"{query} round") == ["tax.md"]


def test_the_best_comes_first(world):
    world.remember("aside", "Refunds are mentioned among many other things here. " + "Filler. " * 30)
    world.remember("both", "Refunds go through the ledger. " + "Filler. " * 60)
    world.remember("refunds", "They take a week.")
    write(world.index, world.index.read_text() + "\nAsk Finance about the ledger.\n")
    assert files(world, "refunds") == ["refunds.md", "aside.md", "both.md"]
    assert files(world, "refunds ledger")[0] == "both.md"
    assert files(world, "finance") == ["MEMORY.md"]
    assert files(world, "refunds", "--limit", 1) == ["refunds.md"]
    assert files(world, "description metadata project") == []


def test_a_retired_memory_is_found_and_marked(world):
    world.remember("tax", "Invoices are rounded half up.")
    world.run("retire", "tax", "--reason", "invoices moved")
    (hit,) = search(world, "rounding invoices")
    assert hit["retired"] and hit["file"].endswith("/tax.md")
    assert world.run("search", "invoices") == f"{hit['file']}:8  Invoices are rounded half up.\n"


def test_other_projects_on_request(world):
    world.remember("ours", "Invoices here.")
    other = write(world.config / "projects/-other/memory/theirs.md", memory_text("theirs", "Invoices there."))
    assert files(world, "invoices") == ["ours.md"]
    assert sorted(files(world, "invoices", "--all-projects")) == ["ours.md", "theirs.md"]
    assert f"{other}:8" in world.run("search", "invoices", "--all-projects", cwd=world.root)


def test_a_credential_is_neither_shown_nor_found(world):
    world.remember("ci", "x" * 130 + f" deploy with {TOKEN} " + "y" * 200)
    assert "deploy with [redacted]" in world.run("search", "deploy")
    assert files(world, TOKEN) == files(world, TOKEN[4:]) == []


def test_a_file_as_people_save_it(world):
    write(world.memory / "windows.md", "\ufeff" + memory_text("windows", "Invoices.").replace("\n", "\r\n"))
    write(world.memory / "latin.md", b"Invoices caf\xe9")
    printed = world.run("search", "invoices")
    assert "windows.md:8  Invoices.\n" in printed and "latin.md: not UTF-8" in printed


def test_a_query_past_the_limit_is_refused(world):
    assert "more than 100 words" in world.run("search", *range(101), status=2)
