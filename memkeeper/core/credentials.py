"""Recognise credentials by their issuers' formats or by a label, and keep them out of anything printed.

Every note to the model passes through here. So this is one module that imports only `re`, and a pattern is compiled
only once a plain search has found one of its marks in the text.
"""

import re
from collections.abc import Iterable, Iterator

VOUCHER = "<!-- not a secret -->"
HIDDEN = "[redacted]"
Found = tuple[int, int, str]  # the start, end and kind of a credential

_HEX = r"[0-9a-fA-F]{32,}"
_PLAIN = r"[A-Za-z0-9]{20,}"
_DASHED = r"[\w-]{20,}"
_DOTTED = r"[\w-]{20,}(?:\.[\w-]{9,})*"
_BASE64 = r"[\w+/-]{32,}=*"
# The kind, the prefixes that its issuers give it, and what follows them.
_ISSUED = [
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", _PLAIN),
    ("GitHub token", "github_pat_", _DASHED),
    ("GitLab token", "glpat- gldt- glrt- glptt- glcbt- glft- glffct- glimt- gloas- glsoat- glagent-", _DOTTED),
    ("Anthropic key", "sk-ant-", _DASHED),
    ("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", _DASHED),
    ("OpenAI key", "sk-", r"[A-Za-z0-9]{40,}"),
    ("OpenRouter key", "sk-or-v1-", _HEX),
    ("Groq key", "gsk_", _PLAIN),
    ("Hugging Face token", "hf_ api_org_", r"[A-Za-z0-9]{34,}"),
    ("AWS access key", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("Amazon Bedrock key", "ABSK bedrock-api-key-", _BASE64),
    ("Google API key", "AIza", r"[\w-]{35}"),
    ("Google client secret", "GOCSPX-", _DASHED),
    ("Slack token", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", _DASHED),
    ("Stripe key", "sk_live_ rk_live_ sk_prod_ rk_prod_", _PLAIN),
    ("Stripe webhook secret", "whsec_", _BASE64),
    ("npm token", "npm_", r"[A-Za-z0-9]{36,}"),
    ("PyPI token", "pypi-AgE", _DASHED),
    ("SendGrid key", "SG.", r"[\w-]{22}\.[\w-]{43}"),
    ("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", _HEX),
    ("Shopify token", "shpat_ shpca_ shppa_ shpss_", _HEX),
    ("Linear key", "lin_api_", _PLAIN),
    ("Notion token", "ntn_", _PLAIN),
    ("Vault token", "hvs. hvb. hvr.", _DASHED),
    ("Vault token", "s.", r"(?=[A-Za-z]*\d)[A-Za-z0-9]{24}(?![\w(])"),
    ("Cloudflare origin key", "v1.0-", r"[0-9a-f]{24}-[0-9a-f]{146}"),
    ("Harness token", "pat. sat.", r"[\w-]{22}\.[A-Za-z0-9]{24}\.[A-Za-z0-9]{20}"),
    ("Octopus key", "API-", r"[A-Z0-9]{26,}"),
    ("JSON web token", "eyJ", r"[\w-]{10,500}+\.eyJ[\w-]{10,}\.[\w-]{20,}"),
    ("1Password secret key", "A3-", r"[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}"),
    ("private key", "AGE-SECRET-KEY-", _PLAIN),
    ("access token", "dapi pul- rubygems_ sntryu_ sbp_ sgp_ shippo_live_ SK s-s4t2ud- s-s4t2af-", _HEX),
    ("access token", "xai- pplx- r8_ tvly- dp.pt. dp.st. AKCp cmVmd LTAI p8e- EZAK CLOJARS_ rdme_ pnu_", _PLAIN),
    ("access token", "PMAK- xkeysib- HRKU- glsa_ pscale_tkn_ pscale_pw_ pscale_oauth_ sq0atp- sq0csp-", _DOTTED),
    ("access token", "dckr_pat_ nvapi- figd_ sb_secret_ tskey- fo1_ sha256~ dt0c01. ya29. GR1348941", _DOTTED),
    ("access token", "duffel_live_ fio-u- tk-us- FLWSECK- ATCTT3 ATBB", _DASHED),
    ("access token", "sm_aat_ sm_pat_ sm_sat_ ico- _gitlab_session=", r"(?=[A-Za-z]*\d)[A-Za-z0-9]{16,}"),
    ("access token", "ops_eyJ sntrys_ glc_ eyJrIjoi fm2_ fm1r_ fm1a_ ATATT3 EAAA EAAC EAAM", _BASE64),
]
_GAP = r"(?:[\s>]|\\n)*+"  # between the lines of a key, which may be quoted or in a JSON string
# The kind, a mark, and a pattern. Where it has a group, that is the credential.
_SHAPED = [
    ("AWS secret key", "_access_key", r"(?i:aws_secret_access_key)\W{1,5}([A-Za-z0-9/+]{40})"),
    ("Azure storage key", "accountkey=", r"AccountKey=([A-Za-z0-9+/]{86}==)"),
    ("Azure client secret", "q~", r"(?<![\w~.])[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    ("Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9+/]{40,})"),
    ("Discord webhook", "/api/webhooks/", r"/api/webhooks/\d{17,20}/([\w-]{60,})"),
    ("Telegram bot token", ":aa", r"(?<!\d)\d{8,12}:AA[\w-]{32,}"),
    ("access token", ".atlasv1.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{60,}"),
    ("Teams webhook", ".webhook.office.com", r"\.webhook\.office\.com/webhookb2/([\w@/-]{100,})"),
    ("password in a URL", "://", r"://[^\s:/@]{0,64}:([^\s:/@<>${}*\[\]]{8,128})@(?!localhost|127\.)"),
    (
        "private key",
        "private key",
        rf"-----BEGIN [A-Z0-9 ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----(?:{_GAP}[A-Z][\w-]++: [^\n\\]*+){{0,5}}"
        rf"((?:{_GAP}[A-Za-z0-9+/=]{{16,}}+)+(?:(?:{_GAP}[A-Za-z0-9+/=]++){{1,2}}(?={_GAP}\W?-----END))?)",
    ),
]
# Most issuers have settled on one shape: a short name, an underscore, and more random text than an id needs.
_UNLISTED = r"(?<![A-Za-z0-9_])(?!p[ku]b?_)(?:[a-z][a-z\d]{1,9}_){1,3}([A-Za-z0-9]{32,}+)"

_IS = r"[`*\"'\]]*(?:[^\S\n]*(?:=>|:=|[:=：])|\s+(?:is|ist|est|es|é):?(?=\s)|\s*[は是为為는은]|(?= `))"
_OF_WHAT = r"(?:\s++(?:for|für|de|do|para|для)(?:\s++[\w.'-]{1,40}){1,4}| \([\w .-]{1,40}\)| api)?"
_IN_TABLE = r"\** {0,40}[|—–]"  # or before a dash
_WORD_START = r"(?:(?<![a-z1])|(?<=db|pg)|(?<=root)|(?<=admin))"  # PGPASSWORD, but not 1Password or hashPassword
_AFTER_WORD = rf"(?:{_OF_WHAT}{_IS}|{_IN_TABLE})"
_FOREIGN_PASSWORDS = "contraseña senha пароль kennwort wachtwoord hasło şifre lösenord"
_FOREIGN_KEYS = "clave chave chiave clé jeton schlüssel segredo anahtar ключ токен секрет"
_PUBLIC = r"(?<!public.)(?<!public)(?<!pub.)(?<!cache.)(?<!cache)(?<!site.)(?<!site)(?<!potency.)(?<!potency)"
# A mark, and the label that has it.
_PASSWORD_LABELS = [
    ("pass", rf"{_WORD_START}(?:pass(?:word|wd|phrase|wort)|mot de passe){_AFTER_WORD}"),
    ("passw", r"(?-i:[a-z]Passw(?:or)?d)[\"']? ?[:=]|--password "),
    ("pass=", r"(?<![a-z-])pass="),
    # By itself, "pass:" is too often a test's or a compiler's.
    ("pass:", r"(?<=[a-z]_)pass:|\b(?:user|login)\w{0,9}\W{1,6}\S{1,80}\W{1,6}pass:"),
    ("pw", rf"{_WORD_START}pwd?{_AFTER_WORD}"),
    ("sshpass", r"sshpass -p"),
    ("mysql", r"mysql\w{0,5} [^\n|;]{0,200}?(?-i:(?<= )-p)(?=\S)"),
    ("curl", r"curl (?:[^\n]|\\\r?\n){0,500}?(?<=\s)(?:-u ?|--user[ =])[\"']?[\w.@-]{0,80}:"),
    *((word, word + _AFTER_WORD) for word in _FOREIGN_PASSWORDS.split()),
    *((word, f"{word}(?:{_IS})?") for word in ("密码", "密碼", "口令", "パスワード", "비밀번호", "암호")),
]
_KEY_LABELS = [
    ("key", rf"{_PUBLIC}key(?:_base)?{_AFTER_WORD}|--api-?key "),
    ("token", rf"token{_AFTER_WORD}|-token "),
    ("secret", rf"secret[oa]?{_AFTER_WORD}|-secret "),
    ("credential", rf"credentials?{_AFTER_WORD}"),
    ("bearer", r"bearer(?=\s)"),
    ("authorization", r"authorization[\"']?: *[\"']?(?:basic |token |bot )?"),
    *((word, word + _AFTER_WORD) for word in _FOREIGN_KEYS.split()),
    *((word, word + _AFTER_WORD) for word in ("密钥", "密鑰", "秘钥", "令牌", "キー", "トークン", "シークレット")),
    *((word, word + _AFTER_WORD) for word in ("키", "토큰", "시크릿")),
]
# The kind, its labels, and the length below which a value is no secret.
_LABELLED = [("password", _PASSWORD_LABELS, 6), ("key or token", _KEY_LABELS, 16)]
_VALUE = r"[ \t\xa0`*\"'“‘]{0,40}+([!#-&(-_a-{}~À-ÿ]{6,2000}+)"
# From a label to a value below it: past YAML's sign for a block, a blank line, a fence, an indent or a bullet.
_LINE_BREAK = (
    r"(?<!\|)(?<!\w=)"  # these end a table's row, or leave a variable empty
    r"[ \t*_]{0,40}+(?:[|>]-?|\\)?\r?\n(?:[ \t>]{0,40}+(?:```\w{0,20})?\r?\n){0,2}[ \t>]{0,40}+(?:[-*+] )?+"
    r"(?![`*\"']{0,3}[\w.-]{1,80}+[`*\"']{0,3}(?::(?!\S)|=[^=\s]))"  # the next setting
)
_NEXT_PARAMETER = r"[&;,]\w+[=:]"  # of a URL or a connection string
_NOT_VALUES = (
    r"^[$%<{\[(/~.]|[()<>\[\]{}]|\.\.\.|\*\*",  # a variable, a path, code, or a gap to fill in
    r"://|^\w+@[\w-]+\.\w|^#[a-z-]+$|^[a-z][a-z_-]{2,}[/:][\w.-]+[/:]",  # where it is kept, such as an ARN
    r"^v?[\d./-]+\w?$|^0x\w{1,40}$",  # a number
    r"^[A-Z\d]+(?:_[A-Z\d]+)+$",  # a constant
    r"^(?:\w+\.)*[a-z]+(?:V?\d{0,3}[A-Z][a-z]{2,}){2,}V?\d?$",  # another name in the code
    r"^[A-Za-z]+\d{0,3}(?:[-_./:=,][A-Za-z]*\d{0,3})+$",  # words with marks between them
    r"^p[ku]b?[_.]",  # a key that is meant to be published
    r"(?i:^(?:argon2|bcrypt|scrypt|sha|md5|pbkdf2|base64|aes|ed25519|1pass|oauth|utf|varchar))",  # how it is kept
    r"(?i:^(?:min|max)?\d+\+?-?(?:bit|byte|char|digit|fa\b))",  # what it must be like
    r"(?i:^(?:test|admin|secret|demo|dummy|pass|abc|user|dev)\d*!?$)",  # everyone's
)
_PLACEHOLDERS = ("example", "xxxx", "your", "password", "changeme", "redacted", "placeholder")
_PREFIXES = [(prefix, kind, rest) for kind, prefixes, rest in _ISSUED for prefix in prefixes.split()]


def find(text: str) -> Iterator[Found]:
    """Each credential, once: under its issuer's name where that is known."""
    lower = text.lower()
    taken: set[int] = set()
    for finds in (_issued(text), _shaped(text, lower), _labelled(text, lower), _unlisted(text)):
        for start, end, kind in finds:
            if taken.isdisjoint(range(start, end)) and not is_placeholder(text[start:end]):
                taken.update(range(start, end))
                yield start, end, kind


def find_unvouched(text: str) -> Iterator[Found]:
    """The same, less those on a line that says it is no secret. They are still never printed."""
    is_any_vouched = VOUCHER in text
    for start, end, kind in find(text):
        if not is_any_vouched or VOUCHER not in _lines_around(text, start, end):
            yield start, end, kind


def redact(text: str) -> str:
    """Replace each credential with a marker. The number of lines stays the same."""
    return redact_part(text, sorted(find(text)), 0, len(text))


def redact_part(text: str, found: list[Found], first: int, last: int) -> str:
    """`found` are those of the whole text, in order. A part may have a value without its label, or half of one."""
    pieces, position = [], first
    for start, end, _ in found:
        if start < last and end > first:
            pieces += [text[position:start], HIDDEN, "\n" * text.count("\n", max(start, first), min(end, last))]
            position = end
    return "".join([*pieces, text[position:last]])


def values_in(text: str) -> set[str]:
    return {text[start:end] for start, end, _ in find(text)}


def redact_values(text: str, values: Iterable[str]) -> str:
    """Hide credentials that are known from another text, which has their labels."""
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, HIDDEN + "\n" * value.count("\n"))
    return text


def searchable(text: str) -> str:
    """A redirect in PowerShell 5 writes UTF-16. Read as UTF-8, that has a NUL after each character of a credential."""
    return text.replace("\0", "")


def _issued(text: str) -> Iterator[Found]:
    for prefix, kind, rest in _PREFIXES:
        if prefix in text:
            for match in re.finditer(f"{re.escape(prefix)}({rest})", text, re.ASCII):
                if _starts_word(text, match.start()) and not _is_made_of_words(match[1]):
                    yield *match.span(), kind


def _shaped(text: str, lower: str) -> Iterator[Found]:
    for kind, mark, pattern in _SHAPED:
        if mark in lower:
            for match in re.finditer(pattern, text, re.ASCII):
                yield *match.span(match.lastindex or 0), kind


def _labelled(text: str, lower: str) -> Iterator[Found]:
    """Values of no known format, which only the word before them gives away."""
    for kind, labels, shortest in _LABELLED:
        for mark, label in labels:
            if mark not in lower:
                continue
            for labelled in re.finditer(label, text, re.IGNORECASE):
                if match := re.compile(f"(?:{_LINE_BREAK})?{_VALUE}").match(text, labelled.end()):
                    value = re.split(_NEXT_PARAMETER, match[1])[0].rstrip(".:,;)*")
                    if len(value) >= shortest and _looks_chosen(value):
                        yield match.start(1), match.start(1) + len(value), kind


def _unlisted(text: str) -> Iterator[Found]:
    if "_" in text and re.search(r"_[A-Za-z0-9]{32}", text):
        for match in re.finditer(_UNLISTED, text):
            is_a_digest = match[1].islower() or match[1].isupper()
            if not is_a_digest and looks_random(match[1]):
                yield *match.span(), "access token"


def _starts_word(text: str, start: int) -> bool:
    before = text[max(0, start - 2) : start]
    return not (before[-1:].isascii() and before[-1:].isalnum()) or before in (r"\n", r"\r", r"\t")


def _lines_around(text: str, start: int, end: int) -> str:
    return text[text.rfind("\n", 0, start) + 1 : end] + text[end : end + 1000].partition("\n")[0]


def _looks_chosen(value: str) -> bool:
    """And is not a word, a number, a name in the code, a path or a reference to where the value is kept."""
    if not re.search(r"[\d!@#%^&]", value):
        return len(value) >= 20 and value.isalpha() and looks_random(value)
    if len(value) >= 16 and _is_made_of_words(value):
        return False
    return bool(re.search(r"[A-Za-z]", value)) and not re.search("|".join(_NOT_VALUES), value)


def looks_random(value: str) -> bool:
    """Random text changes between capitals, small letters and digits every two or three characters."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", value)
    return sum(map(len, runs)) < 3.2 * len(runs)


def _is_made_of_words(value: str) -> bool:
    """Such as `shop-prod-db-v2`: it has marks, and most of what is between them could be said aloud."""
    parts = re.split(r"[-_./:]", value)
    words = [part for part in parts if re.fullmatch(r"(?:[A-Z]?[a-z]{2,12}+)+\d{0,4}|[A-Z]{2,12}\d{0,4}", part)]
    return len(parts) > 2 and sum(map(len, words)) > 0.6 * sum(map(len, parts))


def is_placeholder(value: str) -> bool:
    if len(value) > 200:  # long random text spells short words by chance
        return False
    if re.fullmatch(r"[a-z]{1,12}|%\w+%|[A-Z]+(?:_[A-Z]+)+|[A-Z]{1,12}", value):  # a word, or a variable's name
        return True
    return len(set(value[-16:])) < 4 or any(word in value.lower() for word in _PLACEHOLDERS)
