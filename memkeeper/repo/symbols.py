"""Code identifiers that a repository once defined and no longer has.

Git only hands over text. The names are looked up here, so none of them ever becomes a pattern.
"""

import re
from collections.abc import Iterable

from memkeeper.repo.git import Git, NoAnswer
from memkeeper.state import cache

MAX_COMMITS = 20_000
_NOT_CODE = [f":!*.{end}" for end in ("md", "mdx", "rst", "lock", "svg", "map", "min.js", "csv", "jsonl")]
_PATCHES = ("log", "-p", "-U0", "--format=", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
_SEPARATORS = bytes(byte if byte < 128 and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256))
_DECLARES = (
    rb"(?:def|class|function\*?|fn|fun|func(?: \([^)]*\))?|const|let|var|val|type|interface|struct|enum|trait"
    rb"|record|module|#define|void|static|public|private|protected|internal)(?: [\w<>\[\]?*&]+){0,3}? \*?"
)


def removed_symbols(git: Git, symbols: set[str], patient: bool) -> set[str]:
    """Without `patient`, a search that once ran out of time is not tried again."""
    if not symbols or not git.head:
        return set()
    cached = cache.load(git.root, "symbols")
    verdicts: dict[str, str] = cached.get("verdicts", {}) if cached.get("depth") == git.depth else {}
    if verdicts and cached["head"] != git.head:
        verdicts = _untouched(git, verdicts, cached["head"])
    unknown = {name for name in symbols if name not in verdicts or (patient and verdicts[name] == "slow")}
    if unknown or cached.get("head") != git.head:
        verdicts |= _search(git, unknown)
        cache.save(git.root, "symbols", {"head": git.head, "depth": git.depth, "verdicts": verdicts})
    return _absent_now(git, {name for name in symbols if verdicts.get(name) == "removed"})


def _among(chunks: Iterable[bytes], names: set[str]) -> set[str]:
    wanted = {name.encode() for name in names}
    return {word.decode() for chunk in chunks for word in wanted.intersection(chunk.translate(_SEPARATORS).split())}


def _untouched(git: Git, verdicts: dict[str, str], old_head: str) -> dict[str, str]:
    try:
        touched = _among(git.stream(*_PATCHES, "-m", f"{old_head}...{git.head}", "--", *_NOT_CODE), set(verdicts))
    except NoAnswer:
        return {}
    return {name: verdict for name, verdict in verdicts.items() if name not in touched}


def _search(git: Git, names: set[str]) -> dict[str, str]:
    verdicts: dict[str, str] = {}
    try:
        if names:
            code = git.stream("grep", "-h", "-I", "--no-color", "-e", "", git.head, "--", *_NOT_CODE)
            verdicts |= dict.fromkeys(_among(code, names), "present")
        if absent := names - set(verdicts):
            history = (
                *_PATCHES,
                f"-{MAX_COMMITS}",
                "--diff-filter=DM",
                git.head,
                "--",
                *_NOT_CODE,
                ":!*.json",
            )
            for chunk in git.stream(*history):
                suspects = _among([chunk], absent - set(verdicts))
                verdicts |= {name: "removed" for name in suspects if _removes_definition(chunk, name)}
    except NoAnswer:  # out of time, or a partial clone lacks a blob: keep what was learnt
        pass
    return dict.fromkeys(names, "slow" if git.timed_out else "never") | verdicts


def _removes_definition(patch: bytes, name: str) -> bool:
    """A dropped call is not enough: the name may be a library's, and still be right."""
    word = re.escape(name.encode())
    declared = re.compile(rb"-(?:.*\s)?%s%s\b|-(?:%s ?=[^=]|\s*(?:async )?%s\(.*\).*\{\s*$)" % (_DECLARES, *[word] * 3))
    starts = (patch.rfind(b"\n", max(0, hit.start() - 200), hit.start()) + 1 for hit in re.finditer(word, patch))
    return any(declared.match(patch[start : start + 300].partition(b"\n")[0]) for start in starts)


def _absent_now(git: Git, names: set[str]) -> set[str]:
    """The working tree has the last word."""
    if not names:
        return names
    search = ("grep", "-h", "-o", "-I", "-F", "-w", "--no-color", "--untracked", "-f", "-", "--", *_NOT_CODE)
    try:
        return names - _among([git.run(*search, stdin="\n".join(names).encode(), success=(0, 1))], names)
    except NoAnswer:
        return set()
