"""Recognise credentials by their issuers' formats or by a label, and keep them out of anything printed."""

import re
from collections.abc import Iterator

# Each kind has cheap marks to look for first, so that most texts compile and run no pattern at all.
_KINDS = [
    ("GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{36,}"),
    ("GitHub token", ("github_pat_",), r"github_pat_[A-Za-z0-9_]{60,}"),
    ("GitLab token", ("glpat-",), r"glpat-[A-Za-z0-9_-]{20,}"),
    ("Anthropic key", ("sk-ant-",), r"sk-ant-[a-z]+\d\d-[A-Za-z0-9_-]{32,}"),
    ("OpenAI key", ("sk-",), r"sk-(?:(?:proj|svcacct|admin)-[A-Za-z0-9_-]{40,}|[A-Za-z0-9]{40,})"),
    ("AWS access key", ("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (
        "AWS secret key",
        ("_access_key", "_ACCESS_KEY"),
        r"(?i:aws_secret_access_key)\W{1,5}([A-Za-z0-9/+]{40})",
    ),
    ("Google API key", ("AIza",), r"AIza[A-Za-z0-9_-]{35}"),
    ("Slack token", ("xox",), r"xox[abprs]-\d{6,}-[A-Za-z0-9-]{10,}"),
    ("Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(T\w+/B\w+/[A-Za-z0-9]{20,})"),
    ("Stripe key", ("k_live_",), r"[sr]k_live_[A-Za-z0-9]{20,}"),
    ("Stripe webhook secret", ("whsec_",), r"whsec_[A-Za-z0-9]{32,}"),
    ("OpenRouter key", ("sk-or-v1-",), r"sk-or-v1-[0-9a-f]{64}"),
    ("Google client secret", ("GOCSPX-",), r"GOCSPX-[A-Za-z0-9_-]{28}"),
    ("Slack token", ("xapp-",), r"xapp-\d-\w+-\d+-[0-9a-f]{32,}"),
    ("Azure storage key", ("AccountKey=",), r"AccountKey=([A-Za-z0-9+/]{86}==)"),
    ("npm token", ("npm_",), r"npm_[A-Za-z0-9]{36,}"),
    ("PyPI token", ("pypi-AgE",), r"pypi-AgE[A-Za-z0-9_-]{50,}"),
    ("Hugging Face token", ("hf_",), r"hf_[A-Za-z0-9]{34,}"),
    ("SendGrid key", ("SG.",), r"SG\.[A-Za-z0-9_-]{22}\.[A-Za-z0-9_-]{43}"),
    ("JSON web token", (".eyJ",), r"eyJ[\w-]{10,500}\.eyJ[\w-]{10,}\.[\w-]{20,}"),
    (
        "password in a URL",
        ("://",),
        r"(?<=://)[^\s:/@]{0,64}:([^\s:/@<>${}*\[\]]{8,128})@(?!localhost|127\.)",
    ),
    (
        "private key",
        ("PRIVATE KEY-----",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----((?:(?:[\s>]|\\n)*+[A-Za-z0-9+/=]{16,}+)+"
        r"(?:\s+[A-Za-z0-9+/=]+(?=\s+\W?-----END))?)",
    ),
]
_IS = r"[`*\"']*(?:\s*[:=：]|\s+is:?(?=\s)|\s*[は是为]|(?= `))"
_WORD_START = r"(?:(?<![a-z1])|(?<=db|pg)|(?<=root)|(?<=admin))"  # PGPASSWORD, but not 1Password or hashPassword
_PASSWORD = rf"{_WORD_START}(?:pass(?:word|wd|phrase|wort)|pwd?|contraseña|senha|пароль|mot de passe)"
_OF_WHAT = r"(?: for(?: [\w.-]{1,40}){1,4}| \([\w .-]{1,40}\))?"
_PASSWORD_LABELS = (
    _PASSWORD + _OF_WHAT + _IS,
    _PASSWORD + r"\** {0,40}[|—–]",  # in a table, or before a dash
    r"--password |sshpass -p",
    r"(?<![a-z-])pass=|(?<=[a-z]_)pass:",
    r"\b(?:user|login)\w{0,9}\W{1,6}\S{1,80}\W{1,6}pass:",  # by itself, "pass:" is too often a test's or a compiler's
    rf"(?:密码|パスワード|비밀번호)(?:{_IS})?",
)
# The kind, its marks, its labels, and the length below which a value is no secret.
_LABELLED = [
    (
        "password",
        ("pass", "pw", "密码", "パスワード", "비밀번호", "contraseña", "senha", "пароль"),
        "|".join(_PASSWORD_LABELS),
        6,
    ),
    (
        "key or token",
        ("secret", "token", "key"),
        rf"(?<![a-z])(?:secret|token|(?:api|secret|access|private)[_ -]?key){_IS}",
        20,
    ),
]
_VALUE = r"[ \t\xa0`*\"'“‘]{0,40}+(?P<value>[!#-&(-_a-{}~À-ÿ]{6,200}+)"
_NEXT_PARAMETER = r"[&;,]\w+[=:]"  # of a URL or a connection string
_NOT_VALUES = (
    r"^[$%<{\[(/~.]|[()<>\[\]{}]|\.\.\.|\*\*",  # a variable, a path, code, or a gap to fill in
    r"://|^\w+@[\w-]+\.\w|^#[a-z-]+$",  # where to get it
    r"^v?[\d./-]+\w?$|^0x",  # a number
    r"^[A-Z\d]+(?:_[A-Z\d]+)+$|^[a-z]+(?:[A-Z][a-z]{2,}){2,}V?\d?$",  # a name in the code
    r"^[A-Za-z]+\d{0,3}(?:[-_./:=,][A-Za-z]*\d{0,3})+$",  # words with marks between them
    r"(?i:^(?:argon2|bcrypt|scrypt|sha|md5|pbkdf2|base64|aes|ed25519|1pass|oauth|utf|varchar))",  # how it is kept
    r"(?i:^(?:min|max)?\d+\+?-?(?:bit|byte|char|digit|fa\b))",  # what it must be like
    r"(?i:^(?:test|admin|secret|demo|dummy|pass|abc|user|dev)\d*!?$)",  # everyone's
)
VOUCHER = "<!-- not a secret -->"
_PLACEHOLDERS = ("example", "xxxx", "your", "password", "changeme", "redacted", "placeholder")


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and kind of each credential."""
    for kind, marks, pattern in _KINDS:
        if any(map(text.__contains__, marks)):
            for match in re.finditer(rf"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(?:{pattern})", text):
                start, end = match.span(match.lastindex or 0)
                if not _is_placeholder(text[start:end]):
                    yield start, end, kind
    yield from _labelled(text)


def find_unvouched(text: str) -> Iterator[tuple[int, int, str]]:
    """The same, less those on a line that says it is no secret. They are still never printed."""
    is_any_vouched = VOUCHER in text
    for start, end, kind in find(text):
        if not is_any_vouched or VOUCHER not in _lines_around(text, start, end):
            yield start, end, kind


def _lines_around(text: str, start: int, end: int) -> str:
    return text[text.rfind("\n", 0, start) + 1 : end] + text[end : end + 1000].partition("\n")[0]


def _labelled(text: str) -> Iterator[tuple[int, int, str]]:
    """Values of no known format, which only the word before them gives away."""
    lower = text.lower()
    for kind, marks, label, shortest in _LABELLED:
        if any(mark in lower for mark in marks):
            for match in re.finditer(f"(?i:{label}){_VALUE}", text):
                value = re.split(_NEXT_PARAMETER, match["value"])[0].rstrip(".:,;)*")
                if len(value) >= shortest and _looks_chosen(value) and not _has_known_format(value):
                    yield match.start("value"), match.start("value") + len(value), kind


def _has_known_format(value: str) -> bool:
    """It is reported under that, or is a placeholder for it."""
    return any(mark in value for _, marks, _ in _KINDS for mark in marks)


def _looks_chosen(value: str) -> bool:
    """And is not a word, a number, a name in the code, a path or a reference to where the value is kept."""
    if re.search("|".join(_NOT_VALUES), value) or _is_placeholder(value):
        return False
    has_letter = re.search(r"[A-Za-z]", value)
    return bool(has_letter and re.search(r"[\d!@#%^&]", value))


def _is_placeholder(value: str) -> bool:
    if len(value) > 200:  # long random text spells short words by chance
        return False
    if re.fullmatch(r"[a-z]{1,12}|%\w+%|[A-Z]+(?:_[A-Z]+)+|[A-Z]{1,12}", value):  # a word, or a variable's name
        return True
    return len(set(value[-16:])) < 4 or any(word in value.lower() for word in _PLACEHOLDERS)


def redact(text: str) -> str:
    """Replace each credential with a marker. The number of lines stays the same."""
    pieces, position = [], 0
    for start, end, _ in sorted(find(text)):
        if end > position:
            pieces += [text[position:start], "[redacted]", "\n" * text.count("\n", max(start, position), end)]
            position = end
    return "".join([*pieces, text[position:]])
