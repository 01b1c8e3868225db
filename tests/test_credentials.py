"""What counts as a credential, and that none leaves the project's code or goes unreported in the memory folder."""

import json
import random
import string

import pytest

from memkeeper.core.credentials import find, redact
from memkeeper.project.quotable import quotable_subject

from support.planted import TOKEN
from support.world import write

HEX = "0123456789abcdef"


def made_up(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


@pytest.mark.parametrize(
    "token",
    [
        "dop_" + "v1_" + made_up(64, HEX),
        "shp" + "at_" + made_up(32, HEX),
        "lin_" + "api_" + made_up(40),
        "nt" + "n_" + made_up(46),
        "hv" + "s." + made_up(90),
        "s." + made_up(23) + "7",
        "ic" + "o-" + made_up(32),
        "sa" + "t." + ".".join([made_up(22), made_up(24), made_up(20)]),
        "gs" + "k_" + made_up(52),
        "8012345678:" + "AA" + made_up(33),
        "AS" + "IA" + "IDJIYHEHPMQUDPE5",
        "acme_" + "live_" + made_up(36),
    ],
    ids=lambda token: token[:4],
)
def test_a_token_needs_no_label(token):
    assert redact(f"It is in keys/{token}.txt, as {token}.") == "It is in keys/[redacted].txt, as [redacted]."


@pytest.mark.parametrize(
    "line",
    [
        "API key: {}",
        "The staging password:\n  {} opens it.",
        "The password is\r\n`{}`.",
        "The token for\n  staging is {}.",
        "> **Password:**\n> {}",
        "API key:\n- {}",
        "API key:\n\n```text\n{}\n```",
        "password: >-\n  {}",
        "Send it as Bearer\n{}",
        'billingApiKey: "{}"',
        "clientSecret = {}",
        "MAILGUN_KEY={}",
        "'secret_key' => '{}',",
        "| Access token | `{}` |",
        "The token for staging is {}.",
        "deploy --token {} --yes",
        "Send `Authorization: Bearer {}`.",
        "Authorization: Basic {}",
        "curl -s \\\n  -u deploy:{} https://ci.invalid",
        "mysql -u root -p{} shop",
        "smtpPassword: {}",
        "결제 API 키: {}",
        "APIキー：{}",
        "接口密钥是 {}",
        "Ключ API: {}",
        "Clave de API: {}",
        "API-Schlüssel: {}",
    ],
)
@pytest.mark.parametrize("value", [made_up(24), "sk-" + made_up(32, HEX)], ids=["plain", "prefixed"])
def test_a_key_next_to_a_label_is_hidden(line, value):
    assert redact(line.format(value)) == line.format("[redacted]")


@pytest.mark.parametrize(
    ("kind", "headers"),
    [
        ("PGP PRIVATE" + " KEY BLOCK", "Version: GnuPG v2\n"),
        ("RSA PRIVATE" + " KEY", f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{made_up(32, HEX)}\n"),
    ],
    ids=["pgp", "encrypted"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n> ", "\\n"])
def test_a_private_key_with_headers_is_hidden(kind, headers, newline):
    body = [made_up(64), made_up(63), made_up(11), "=" + made_up(4)]
    block = "\n".join([f"-----BEGIN {kind}-----", headers, *body, f"-----END {kind}-----"]).replace("\n", newline)
    assert not any(line in redact(block) for line in body)


@pytest.mark.parametrize(
    "line",
    [
        "DB secret: arn:aws:secretsmanager:eu-west-1:210987654321:secret:prod/shop/db-Qm7Lp2",
        "Signing secret: projects/481516234200/secrets/cart-signing/versions/3",
        "API key: sk-... (ask Dana)",
        "DB_PASSWORD=\nS3Bucket9",
        "password:\nhost2db: shop",
        "Set the password:\n```sh\nPGHOST=db1a psql\n```",
        "| User | Password |\n|app1|none|",
        "clientSecret = settings.oauth2ClientSecret",
        "Call s.recalculateShippingRates() or s.toBase64EncodedString123().",
        "Authorization: Bearer $CI_TOKEN",
        "curl -u deploy:$CI_PASS https://ci.invalid",
        "docker run -u 1000:1000 shop",
        "Ours start with `shpat_` or `lin_api_`.",
        "S3 key: exports/2026/orders-0001.csv",
        f"Public key: {made_up(44)}",
        f"Idempotency-Key: {made_up(32)}",
        f"Stripe key: pk_live_{made_up(40)}",
        f"The plan is price_{made_up(24)}, built as image_{made_up(40, HEX)}.",
        f"-----BEGIN PGP PUBLIC KEY BLOCK-----\n\n{made_up(64)}",
    ],
    ids=lambda line: line[:20],
)
def test_an_address_an_id_or_a_public_key_is_no_credential(line):
    assert list(find(line)) == []


def assert_nowhere(world, secret):
    """In nothing that is printed or told, and in no file that memkeeper keeps."""
    said = [str(world.hook("lint"))]
    said += [world.run(*command.split(), status=None) for command in ("lint --json", "review --json", "maintain")]
    assert secret not in "".join(said)
    kept = [path for path in world.home.rglob("*") if path.is_file() and world.project not in path.parents]
    assert [path for path in kept if secret.encode() in path.read_bytes()] == []


def test_only_plainly_harmless_values_are_quoted(world):
    quoted = {
        "MAX_TOKENS": "200000",
        "TOKEN_TTL": "86_400",
        "JITTER_SHARE": "0.25",
        "ROTATE_KEYS": "True",
        "API_VERSION": '"2.14.0"',
        "HOME_REGION": '"eu-west-1"',
    }
    withheld = {
        "ENCRYPTION_KEY": f'"{made_up(16)}"',
        "ADMIN_LOGIN": '"swordfish"',
        "DOOR_CODE": "48213977",
        "adminPin": "482",
        "MAX_PASSWORD": "73920184",
        "MAX_PIN_CODE": "739201",
        "ADMIN_PW": "583",
        "SENTRY_DSN": f'"https://{made_up(12)}@sentry.invalid/1"',
        "SIGNING_MODE": f'"{made_up(14)}"',
    }
    values = quoted | withheld
    before = "".join(f"{name} = 7\n" for name in values)
    after = "".join(f"{name} = {value}\n" for name, value in values.items())
    world.story({"c.py": before}, "".join(f"- `{name}` is 7.\n" for name in values), {"c.py": after})
    shown = {finding["subject"]: finding["evidence"]["value"] for finding in world.findings(rule="value-changed")}
    assert shown == {name: value.strip('"') for name, value in quoted.items()} | dict.fromkeys(withheld)
    assert_nowhere(world, made_up(16))


def test_a_key_that_the_memory_states_is_compared_and_not_quoted(world):
    old, new = made_up(32), made_up(33)
    world.story({"c.py": f'API_KEY = "{old}"\n'}, f'`API_KEY` is "{old}".')
    assert world.rules() == ["secret"]
    world.commit({"c.py": f'API_KEY = "{new}"\n'})
    assert sorted(world.rules()) == ["secret", "value-changed"]
    assert_nowhere(world, new)


def test_a_credential_in_a_manifest_stays_there(world):
    secret = made_up(14)

    def package(version):
        return {"package.json": json.dumps({"dependencies": {"react": version}, "scripts": {"ship": f"up {secret}"}})}

    world.story(package("^18.2.0"), "The app is on React 18.", package(f"git+https://{secret}@git.invalid/react.git"))
    world.commit(package(f"19.0.0-{secret}"))
    assert world.rules() == ["version-changed"]
    assert_nowhere(world, secret)


def test_a_credential_in_a_commits_subject_stays_there(world):
    world.story({"src/pay.ts": "pay()\n"}, "Payments are in `src/pay.ts`.")
    world.commit({"src/pay.ts": None}, subject=f"Switch payments to {made_up(16)}")
    assert "Switch payments to [redacted]" in world.run("lint", status=1)
    assert_nowhere(world, made_up(16))


@pytest.mark.parametrize("subject", ["Set DB_PASSWORD to {}", "Use token={}", "Change the password to {}9"])
def test_a_subject_does_not_give_a_secret_by_its_name(subject):
    assert "swordfish" not in quotable_subject(subject.format("swordfish"))


@pytest.mark.parametrize(
    "subject",
    [
        "Move the token to a header",
        "Revert 57bce60a12 (fixes PROJ-12345)",
        "Bump react-i18next from 14.1.2 to 15.0.0",
        "Rename getUserById to findUser",
        "Bump the pin to v0.7.0 for GitHub/GitLab",
    ],
)
def test_an_ordinary_subject_is_quoted_whole(subject):
    assert quotable_subject(subject) == subject


def test_every_text_file_in_the_folder_is_searched(world):
    world.remember("m")
    line = f"Café\nCI signs in with {TOKEN}\n"
    files = {"ci.txt": "utf-8", ".env": "utf-8", "logs/run": "utf-16", "old.md": "cp1252", ".trash/a.md": "utf-8"}
    for name, encoding in files.items():
        write(world.memory / name, line.encode(encoding))
    write(world.memory / "logo.png", b"\0" + line.encode())
    assert {(found["file"], found["line"]) for found in world.findings(rule="secret")} == {(name, 2) for name in files}
    write(world.memory / "ci.txt", "Ask the vault.\n")
    assert "ci.txt" not in [found["file"] for found in world.findings(rule="secret")]


@pytest.mark.parametrize("name", ["run.log", ".run.log"])
def test_a_file_too_large_to_search_leaves_the_check_incomplete(world, name):
    world.remember("m")
    write(world.memory / name, "a line\n" * 1_300_000)
    assert f"Not all was checked: {name}" in world.run("lint", status=1)
    assert not json.loads(world.run("lint", "--json", status=1))["complete"]
    world.run("lint", "--file", "m")
    world.run("lint", "--ignore", "secret")
    world.run("lint", "--select", "secret", "--add-ignore")
    world.run("lint")
