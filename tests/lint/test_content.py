import random
import re
import string
from datetime import date

import pytest

from memkeeper.core.credentials import find, redact
from memkeeper.lint.deadlines import deadlines

from support.planted import TOKEN
from support.world import code, write


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Deadline: 2026-11-30.", "2026-11-30"),
        ("**Due:** Monday, November 30th, 2026", "2026-11-30"),
        ("Merge freeze until 30 Nov", "2026-11-30"),
        ("Ship by Jan 5.", "2027-01-05"),
        ("It must be finished by 30.11.2026", "2026-11-30"),
        ("Blocked until 11/30/2026", "2026-11-30"),
        ("Deadline for the migration is 2026-11-30", "2026-11-30"),
        ("Migration deadline (hard): 2026-11-30", "2026-11-30"),
        ("It needs to be done by 2026-11-30", "2026-11-30"),
        ("Jo asked us to ship by end of November", "2026-11-30"),
        ("Due 11/30", "2026-11-30"),
        ("Renew before 2026-11-30", "2026-11-30"),
        ("Rows before 2025-01-01 have no tenant", None),
        ("Until 2026-03-01 we used Heroku", None),
        ("Deadline 2026-11-30 was met", None),
        ("Deadline 2026-11-30, extended to February", None),
        ("Audit is due Sep 30 each year", None),
        ("Submit by 03/04/2026", "2026-04-03"),
        ("Migrate by the end of Q3 2026", "2026-09-30"),
        ("The certificate expires in February 2028", "2028-02-29"),
        ("Freeze from 2026-11-20 until 2026-11-30", "2026-11-30"),
        ("截止日期：2026年11月30日", "2026-11-30"),
        ("2026年11月30日までに提出", "2026-11-30"),
        ("2026-11-30 前必须完成迁移", "2026-11-30"),
        ("2026-07-04 前 rm 是软删除", None),
        ("The deadline (Oct 11) passed with no reply", None),
        ("Agreed on 2026-10-02.", None),
        ("We migrated everything by 2026-10-02.", None),
        ("It was due on 2026-10-02.", None),
        ("Sessions 2026-03-21 through 2026-03-23", None),
        ("Failed due to 2026-03-01 outage", None),
        ("- [x] due 2026-03-01", None),
        ("Deadline: 2026-13-45", None),
    ],
)
def test_deadlines(text, day):
    assert [str(found[2]) for found in deadlines(text, 0, date(2026, 11, 10))] == ([day] if day else [])


def test_near_duplicates_in_any_script(world):
    text = "金曜日には本番環境へデプロイしないこと。週末は当番がいないため、問題が起きても誰も対応できない。"
    world.remember("one", text)
    world.remember("two", text.replace("しないこと", "してはいけない"))
    world.remember("three", "金額は必ず整数のセントで保存すること。浮動小数点数は丸め誤差が出るため使わない。")
    assert [(f["rule"], f["file"], f["subject"]) for f in world.findings()] == [("duplicate", "one.md", "two.md")]


@pytest.mark.parametrize(
    ("body", "done"),
    [("- [x] a\n  * [X] b", True), ("- [x] a\n- [x] b\n1. [ ] c", False), ("```\n- [x] a\n- [x] b\n```", False)],
)
def test_all_done(world, body, done):
    world.remember("tasks", body)
    assert world.rules() == ["all-done"] * done


@pytest.mark.parametrize(
    ("line", "vague"),
    [
        ("[Money](a.md)", True),
        ("[Money](a.md) — see the file for details", True),
        ("[Money](a.md) — notes on billing amounts", True),
        ("[Money](a.md) — important rules about amounts", True),
        ("[Money](a.md) — integer cents", False),
        ("[No floats](a.md)", False),
        ("[Port](a.md) — 8080", False),
        ("[Store money as integer cents](a.md)", False),
        ("[金額](a.md) — 整数で保存する", False),
    ],
)
def test_vague_lines(world, line, vague):
    world.remember("a", listed=False)
    write(world.index, f"- {line}\n")
    assert world.rules() == ["index-vague-line"] * vague


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("", TOKEN, ""),
        ("KEY=", "sk-ant-" + "api03-" + made_up(90), ""),
        ("密钥", "AK" + "IA" + made_up(16, string.ascii_uppercase), "。"),
        ("", "xox" + "b-1234567890-" + made_up(24), ""),
        ("redis://:", made_up(20), "@cache.internal"),
        ("postgres://app:", made_up(14), "@db.internal/shop"),
        ("-----BEGIN RSA PRIVATE" + " KEY-----\n", f"{made_up(64)}\n{made_up(63)}\nab==", "\n-----END RSA"),
    ],
)
def test_credentials_are_found_and_hidden(before, value, after):
    text = before + value + after
    assert len(list(find(text))) == 1
    assert not any(part in redact(text) for part in value.split())
    assert redact(text).count("\n") == text.count("\n")


def test_look_alikes_are_not_credentials():
    text = f"ghp_{'x' * 36} AKIAIOSFODNN7EXAMPLE task-{made_up(48)} {made_up(40, '0123456789abcdef')} "
    text += "postgres://user:password@db postgres://u:${PASS}@db redis://a:b1c2d3e4f5@localhost http://x.org:8080/a@b"
    text += " https://x-access-token:GITHUB_TOKEN@github.com mysql://user:%DB_PASS%@host"
    assert list(find(text)) == []


def test_a_credential_is_never_printed_even_inside_another_finding(world):
    world.remember("ci", f"See [[{TOKEN}]] and `keys/{TOKEN}.txt`.", kind=TOKEN)
    write(world.index, f"- [CI]({TOKEN}.md)\n" + "x\n" * 199 + f"{'y' * 40} {TOKEN}\n")
    printed = [world.run("lint", *flag, status=1) for flag in ([], ["--json"], ["--github"])]
    printed += [str(world.hook("lint")), world.run("status")]
    assert all("secret" in text and TOKEN[:12] not in text for text in printed)


def test_a_copy_with_something_added_is_a_duplicate(world):
    rule = "Always run the database migrations before you start the web workers."
    world.remember("one", rule)
    world.remember("two", f"{rule}\n\n**Why:** they crashed twice on a missing column last spring, in production.")
    assert world.rules() == ["duplicate"]


PASSWORD = "Xk29vLq8zT"


@pytest.mark.parametrize(
    "line",
    [
        "NAS login: user=admin pass={}",
        "user: admin, pass: {}",
        "**Password:** `{}`",
        "password: **{}**",
        "The admin password is {}.",
        "Log in (password: {}), then wait",
        "Password for the staging DB: {}",
        "Password (staging): “{}”",
        "password:\xa0{}",
        "password — {}",
        "| Password | `{}` |",
        "pw: {}",
        '"password": "{}",',
        'dbPassword: "{}"',
        "DB_PASS: {}",
        "PGPASSWORD={} psql",
        "mysql --password {} shop",
        "Server=db;Password={};Port=5432",
        "login?password={}&next=2",
        "密码：{}。",
        "mot de passe : {}",
    ],
)
@pytest.mark.parametrize("password", [PASSWORD, "Summer2024!", "Tr0ub4dor&3", "Größe29,vLq8"])
def test_a_password_next_to_a_label_is_hidden_whole(line, password):
    assert redact(line.format(password)) == line.format("[redacted]")


@pytest.mark.parametrize(
    "line",
    [
        "The password is stored in Vault2.",
        "password: ${DB_PASSWORD}",
        "password: <your password>",
        "password: process.env.DB_PASS2",
        "password: op://vault/db/password2",
        "password: z.string().min(8)",
        "password=None,timeout=30",
        "Password: 8-64 characters",
        "password: min8chars",
        "Password: 2FA-protected",
        "The password is base64-encoded",
        "passphrase: ed25519",
        "| password | varchar255 |",
        "Password: #it-support",
        "password: admin123",
        "1Password: Team2Vault",
        "pwd: /home/jo/shop2",
        "First pass: Phase2done",
        "bypass=feature2flag",
        "token = getAccessTokenFromHeaderV2",
        "secret: STRIPE_WEBHOOK_SECRET_2",
        "secret: shop-prod-db-credentials-v2",
    ],
)
def test_talk_of_a_password_is_none(line):
    assert redact(line) == line


@pytest.mark.parametrize("password", [PASSWORD, "xk2Vq_9Lz8q", "src/x2k9Q7vL.js"])
def test_a_password_is_printed_nowhere(world, terminal, password):
    """Some look like a name in the code or a path, which would be quoted without their label."""
    line = f"The NAS password is `{password}`, as `src/nas.ts` has it."
    world.story({"src/nas.ts": code("nas")}, line, {"src/nas.ts": None})
    world.remember("unlisted", "More.", listed=False, description=f"NAS password is {password}")
    assert [finding["file"] for finding in world.findings(rule="secret")] == ["m.md", "unlisted.md"]
    commands = [["lint"], ["review"], ["prune"], ["search", "NAS"]]
    printed = [world.run(*command, *flag, status=None) for command in commands for flag in ([], ["--json"])]
    printed += [terminal("lint", status=1), terminal("prune", typed="unsure\n\n"), world.run("report")]
    printed += [world.run("fix", "--dry-run"), world.run("lint", "--add-ignore", "--select", "*", "--dry-run")]
    for text in printed:
        assert "m.md" in text and password not in text


def test_a_line_can_say_that_it_holds_no_secret(world):
    world.remember("m", f"password: {PASSWORD} <!-- not a secret -->\n\npassword: {PASSWORD[::-1]}")
    assert [(finding["rule"], finding["line"]) for finding in world.findings()] == [("secret", 10)]


@pytest.mark.parametrize("secret", [TOKEN, f"password: {PASSWORD}"])
def test_retiring_a_memory_does_not_hide_its_credential(world, secret):
    world.remember("ci", f"CI has {secret}")
    world.run("retire", "ci", "--reason", "leaked")
    (finding,) = world.findings()
    assert (finding["rule"], finding["severity"]) == ("secret", "problem")
    assert re.fullmatch(r"_retired-[\d-]+/ci\.md", finding["file"])
    for command in (["lint"], ["search", "CI"], ["restore"], ["diff"]):
        printed = world.run(*command, status=None)
        assert "ci.md" in printed and secret[-8:] not in printed
    world.run("purge", finding["file"])
    assert world.findings() == []


def test_a_subject_on_two_lines_is_reported_once(world):
    world.remember("freeze", "No merges until 2020-11-30.\n\nSee [[later]].\n\nAgain: until 2020-11-30, see [[later]].")
    assert sorted(world.rules()) == ["deadline-passed", "link-dangling"]


def test_a_month_in_turkish_capitals(world):
    world.remember("freeze", "Deadline: 3 APRİL 2020")
    assert world.rules() == ["deadline-passed"]


@pytest.mark.parametrize(
    ("opening", "rule"), [("Always", "duplicate"), ("Do not", "negated-twin"), ("Don’t", "negated-twin")]
)
def test_a_negated_copy_is_no_duplicate(world, opening, rule):
    text = "run migrations before deploy, on the staging cluster and on the production cluster alike."
    world.remember("first", text)
    world.remember("second", f"{opening} {text}")
    assert world.rules() == [rule]
