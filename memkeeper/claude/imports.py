"""The `@path` imports in an instruction file, and the kinds of file that the client imports."""

import os
import re
from collections.abc import Iterator

from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import covers, markup

_IMPORT = r"(?<![^\s*_>])@((?:\\ |[^\s\\*`])+)"
# Without one of these marks, a missing `@word` is more likely a person, a decorator or an npm scope.
_MEANT_AS_FILE = r"^(?:\.\.?|~)/|\.(?:mdx?|txt|rst|json|ya?ml|toml)$"
# The client goes by a list of its own, whatever a file holds. A test compares the two.
_TEXT_EXTENSIONS = """
adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts cxx dart diff edn ejs
elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini jade java js json jsx
kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties proto ps1 pug py pyi
pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh
"""
IMPORTABLE = frozenset(f".{name}" for name in _TEXT_EXTENSIONS.split())


def find_imports(text: str) -> Iterator[tuple[int, str]]:
    """Each import's offset, and its path as written."""
    if "@" not in text:
        return
    start = body_start(text)
    found = markup(text, start)
    not_prose = (found.spans, found.code, found.comments)
    for match in re.finditer(_IMPORT, text[start:]):
        offset = start + match.start()
        without_anchor, _, _ = match[1].partition("#")
        unescaped = without_anchor.replace("\\ ", " ")
        written = unescaped.rstrip(".,;:!?)")
        if written and not any(covers(spans, offset) for spans in not_prose):
            yield offset, written


def is_meant_as_file(written: str) -> bool:
    return bool(re.search(_MEANT_AS_FILE, written))


def is_importable(path: str) -> bool:
    _, extension = os.path.splitext(path)
    return not extension or extension.lower() in IMPORTABLE
