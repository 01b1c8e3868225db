"""The targets of a Makefile and the recipes of a justfile. Neither program is asked, as that would run their code."""

import posixpath
import re
from collections.abc import Callable, Iterator

from memkeeper.core.lazy_regex import lazy_regex

COMPUTED = "$"  # stands for targets whose names only make itself can work out
_MAKEFILE = lazy_regex(r"(?:GNU)?[Mm]akefile(?:\.(?!md$|txt$)[\w.-]+)?|.+\.(?:mk|mak|make)")
_ASSIGNMENT = lazy_regex(r"(?m)^ *(?:(?:export|override) +)*([\w.-]+)[ \t]*(?:[?+]|:{1,3})?=(.*)")
_REFERENCE = lazy_regex(r"\$[({]([\w.-]+)[)}]")
_EXPRESSION = lazy_regex(r"\$(?:\([^()]*\)|\{[^{}]*\})")
_RULE = lazy_regex(r"(?m)^ *+([^\s:=][^:=&\n]*+)&?::?(?![:=])(.*)")
_CONDITION = lazy_regex(r" *(?:else +)?ifn?(?:eq|def)\b")
_INCLUDE = lazy_regex(r"(?m)^ *(-?|s)include[ \t]+([^#\r\n]+)")
_DEFINITION = lazy_regex(r"(?ms)^define .*?(?:^endef|\Z)")
_RECIPE = lazy_regex(r"(?m)^(?:alias +(?=[\w-]+ *:=)|mod\?? +|@?(?=[\w-]++[^:\n]*+:(?!=)))([\w-]+)")
_MAX_DEPTH = 8  # of variables in variables, and of expressions in expressions
_MAX_LENGTH = 100_000  # of a line, as its variables are put in
_MAX_INCLUDES = 100


def is_makefile(name: str) -> bool:
    return bool(_MAKEFILE.fullmatch(name))


def is_justfile(name: str) -> bool:
    return name.lower() == "justfile" or name.lower().endswith((".just", ".justfile"))


def just_recipes(text: str) -> list[str]:
    return _RECIPE.findall(text)


def make_targets(text: str) -> Iterator[str]:
    """A `%` in a name stands for any text, as it does in a pattern rule."""
    text = re.sub(r"(?m)#.*", "", re.sub(r"\\\r?\n", " ", text))
    text = _DEFINITION.sub("", text)
    variables: dict[str, str] = {}
    for name, value in _ASSIGNMENT.findall(text):  # which of several assignments counts can depend on a condition
        variables[name] = f"{variables.get(name, '')} {value.strip()}".strip()
    for line in text.split("\n"):
        if line.startswith("\t") or _ASSIGNMENT.match(line) or _CONDITION.match(line):
            continue
        if _may_bring_targets(line):
            yield COMPUTED
        elif ":" in line and (rule := _RULE.match(_expanded(line, variables))):
            for target in rule[2 if rule[1].strip() == ".PHONY" else 1].split():
                has_own_text = target == "%" or re.search(r"[^\W_]", target)
                yield target.replace(COMPUTED, "%") if has_own_text else COMPUTED


def _may_bring_targets(line: str) -> bool:
    """An include that is still there was not found. Optional ones hold settings, and every .mk file is read anyway."""
    include = _INCLUDE.match(line)
    if include:
        return not include[1] and not re.search(r"(?i)env|\*\.mk", include[2])
    return line.lstrip().startswith("$(") and "$(eval " in line


def _expanded(line: str, variables: dict[str, str]) -> str:
    """With the values of plain variables. Every other expression becomes COMPUTED."""
    for _ in range(_MAX_DEPTH):
        if sum(len(variables.get(name, "")) for name in _REFERENCE.findall(line)) < _MAX_LENGTH:
            line = _REFERENCE.sub(lambda reference: variables.get(reference[1], reference[0]), line)
    for _ in range(_MAX_DEPTH):
        line = _EXPRESSION.sub(COMPUTED, line)
    return line


def with_includes(path: str, read: Callable[[str], str | None]) -> str:
    """A Makefile's text, with the project's files that it includes in place. `read` gives None for any other."""
    folder = posixpath.dirname(path)
    seen = {path}

    def included(include: re.Match[str]) -> str:
        texts = []
        for name in include[2].split():
            other = posixpath.normpath(posixpath.join(folder, name))
            if read(other) is None:  # an included file's own includes start from where make runs
                other = posixpath.normpath(name)
            if other in seen or len(seen) > _MAX_INCLUDES:
                continue
            text = read(other)
            if text is None:
                texts.append(f"{include[1]}include {name}")
            else:
                seen.add(other)
                texts.append(_INCLUDE.sub(included, text))
        return "\n".join(texts)

    return _INCLUDE.sub(included, read(path) or "")
