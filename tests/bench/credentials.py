"""Compare the search for credentials with gitleaks's rules and with detect-secrets: finds, false alarms and cost.

Usage: credentials.py GITLEAKS_TOML [MEMORY_FOLDER...]. It needs `pip install google-re2 detect-secrets`.
"""

import math
import random
import re
import string
import subprocess
import sys
import time
import tomllib
from collections import Counter
from pathlib import Path
from re import _parser

import re2
from detect_secrets.core import scan
from detect_secrets.settings import default_settings, get_plugins

from memkeeper.core import credentials

SAMPLES = 6  # for each rule
LABEL_RULE = "(?:=|>|"  # gitleaks's rules for a value after an issuer's name all have this list of operators
CLASSES = {"CATEGORY_DIGIT": string.digits, "CATEGORY_WORD": string.ascii_letters + string.digits + "_"}
chance = random.Random(1)


def made_up(nodes):
    """A random text that a parsed pattern matches."""
    return "".join(made_up_part(str(kind), content) for kind, content in nodes)


def made_up_part(kind, content):
    match kind:
        case "LITERAL":
            return chr(content)
        case "IN":
            return chance.choice([char for part in content for char in members(str(part[0]), part[1])] or " ")
        case "BRANCH":
            return made_up(chance.choice(content[1]))
        case "SUBPATTERN":
            return made_up(content[3])
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, nodes = content
            return "".join(made_up(nodes) for _ in range(chance.randint(least, min(most, least + 12))))
    return ""


def members(kind, content):
    if kind == "RANGE":
        return map(chr, range(content[0], content[1] + 1))
    return chr(content) if kind == "LITERAL" else CLASSES.get(str(content), "")


def entropy(text):
    return -sum(n / len(text) * math.log2(n / len(text)) for n in Counter(text).values())


def reports(rule, line):
    """As gitleaks applies a rule: its keywords, pattern and least entropy. Its allowlists are left out."""
    if not any(word in line.lower() for word in rule.get("keywords", [""])):
        return False
    match = re2.search(rule["regex"], line)
    return bool(match) and entropy(next(filter(None, match.groups()), match[0])) > rule.get("entropy", 0)


def samples(rule):
    """Lines with made-up tokens that the rule reports: in a sentence, or after a label where the rule needs one."""
    pattern = rule["regex"].replace("(?i)", "").replace(r"\z", "$").replace("[[:alnum:]]", "[A-Za-z0-9]")
    pattern = re.sub(r"\(\?:\[\\x60.{5,12}\|\\\\\[nr\]\|\$(?:\|\\b)?\)$", "", pattern)
    frames = ["The job signs in with {} each night.", 'It signs in with "{}".']
    if LABEL_RULE in pattern:
        pattern = pattern.rpartition("{0,5}")[2]
        frames = [rule["keywords"][0].upper() + label for label in ("_API_KEY={}", '_API_KEY = "{}"')]
    lines = (frame.format(made_up(_parser.parse(pattern))) for frame in frames * SAMPLES * 2)
    return [line for line in lines if reports(rule, line)][:SAMPLES]


def ours(line):
    return any(credentials.find(line))


def theirs(line):
    return any(scan._process_line_based_plugins([(1, line)], "memory.md"))


def import_seconds(module):
    timing = f"import re, time; start = time.process_time(); import {module}; print(time.process_time() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", timing])) for _ in range(5))


def main(rules_file, *folders):
    rules = [rule for rule in tomllib.loads(Path(rules_file).read_text())["rules"] if "regex" in rule]
    rules = [rule for rule in rules if "path" not in rule]
    tokens = {rule["id"]: (LABEL_RULE in rule["regex"], samples(rule)) for rule in rules}
    files = [path for folder in folders for path in Path(folder).rglob("*.md")]
    lines = [line for path in files for line in path.read_text(errors="replace").split("\n")]
    print(f"{sum(bool(made) for _, made in tokens.values())} rules; {len(files)} real files, {len(lines)} lines")
    for name, finds, module in (("ours", ours, credentials.__name__), ("detect-secrets", theirs, scan.__name__)):
        for is_labelled in (False, True):
            made = [line for labelled, own in tokens.values() if labelled == is_labelled for line in own]
            print(f"{name}: {sum(map(finds, made))} of {len(made)} {'after a label' if is_labelled else 'bare'}")
        start = time.process_time()
        alarms = sum(map(finds, lines))
        seconds = time.process_time() - start
        print(f"{name}: {alarms} real lines flagged in {seconds:.2f} s; import {import_seconds(module) * 1000:.1f} ms")
    print("ours misses:", *(name for name, (_, made) in tokens.items() if not all(map(ours, made))))


with default_settings() as settings:
    settings.disable_filters("detect_secrets.filters.common.is_ignored_due_to_verification_policies")  # it goes online
    get_plugins()
    main(*sys.argv[1:])
