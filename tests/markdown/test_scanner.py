"""The scanner agrees with markdown-it-py on what is code and what is a link."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memkeeper.markdown.inline import covers, markup

from support.tiers import examples

MARKERS = ["", "", "", "- ", "* ", "1. ", "2) ", "> ", ">", " ", "  ", "   ", "    ", "\t", "# "]
PIECES = ["@", "@", " ", "`", "``", "\\`", "\\[", "[", "]", "(", ")", "!", "[@](@.md)", "[a (b)](<@ x.md>)"]
PIECES += ['[t](@(1).md "title")', "![pic](@.png)", "`@`", "\\\\", "日本"]
WHOLE_LINES = ["", "", "```", "````", "~~~", "```sh", "---", "===", "* * *"]
INDENTED_ENTRY = r"(?:(?: {4}|\t).*[-*.)] |[-*.)] +(?: {4}|\t)).*(?:\.md|\]\])"  # which we read as a list on purpose
LAZY_QUOTE = r"\n(?: {4}| *\t) *>"  # markdown-it ends a list's paragraph here, and we do not

text_line = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(lambda parts: "".join(parts) + " @")
line = st.tuples(st.lists(st.sampled_from(MARKERS), max_size=2).map("".join), text_line | st.sampled_from(WHOLE_LINES))


def numbered(lines):
    """Each @ becomes a word of its own, so that both parsers can be asked about the same spot."""
    counter = iter(range(1000))
    written = (marker + rest if rest else "" for marker, rest in lines)
    return re.sub("@", lambda _: f"w{next(counter)}w", "\n".join(written) + "\n")


def by_markdown_it(text):
    parser = MarkdownIt("commonmark")
    parser.normalizeLink = str
    code, links, tokens = [], [], parser.parse(text)
    while tokens:
        token = tokens.pop(0)
        tokens[:0] = token.children or []
        if token.type in ("code_inline", "code_block", "fence"):
            code += re.findall(r"w\d+w", f"{token.info} {token.content}")
        elif token.type == "link_open" and token.attrs["href"].endswith(".md"):
            links.append(token.attrs["href"])
    return sorted(code), links


def by_us(text):
    found = markup(text)
    words = re.finditer(r"w\d+w", text)
    code = [word[0] for word in words if covers(found.spans, word.start()) or covers(found.code, word.start())]
    return sorted(code), [link.target for link in found.links if link.target.endswith(".md") and not link.wiki]


@settings(max_examples=examples(1500))
@given(st.lists(line, min_size=1, max_size=8).map(numbered))
def test_agrees_with_markdown_it(text):
    assume(not re.search(INDENTED_ENTRY, text) and not re.search(LAZY_QUOTE, text))
    assert by_us(text) == by_markdown_it(text)
    assert by_us(text.replace("\n", "\r\n")) == by_us(text)


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("[x](my notes.md)", ["my notes.md"]),
        ("[id]: notes.md", ["notes.md"]),
        ("[x][ID] `[id]` [y][other]\n\n[id]: notes.md", ["notes.md", "notes.md"]),
        ("    - [x](a.md)\n\nText.\n\n    [y](b.md)", ["a.md"]),
        ("[[a|label]] and [[b#part]]", ["a", "b#part"]),
        ("| [[a\\|label]] |", ["a"]),
        ("if [[ -f x ]]; [[:alpha:]] [[1, 2]] [[$x]] `[[code]]`", []),
        ("<!-- [x](a.md) --> [y](b.md) <!-- [[c]] -->", ["b.md"]),
    ],
)
def test_links_beyond_commonmark(text, targets):
    assert [link.target for link in markup(text).links] == targets
