"""A memory's text as it has to read in a rules folder, where no index line goes with it."""

import os
import re
import textwrap
from collections.abc import Iterator

from memkeeper.core.paths import is_inside, with_tilde
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link, markup
from memkeeper.markdown.splices import Splice, spliced
from memkeeper.memory.document import Document
from memkeeper.memory.entries import escaped_target, link_target, plain
from memkeeper.memory.listing import entry_span, stands_alone
from memkeeper.memory.snapshot import Snapshot


class RuleText:
    def __init__(self, snapshot: Snapshot, memory: Document, path: str, root: str | None) -> None:
        """`root` is the checkout that the rule lies in, if it does."""
        self._snapshot = snapshot
        self._memory = memory
        self.path = path
        self._root = root
        self.local_files: set[str] = set()  # those that it links to, and that no checkout has
        self.added = list(self._summaries())
        self.text = self._with_summaries(self._relinked(memory))

    def _summaries(self) -> Iterator[str]:
        """What the description and the index entries say and the body does not. A rule's frontmatter never loads."""
        said = {_words(self._memory.stem), _words(self._memory.value("name")), ""}
        said |= {_words(self._memory.text[start:end]) for start, end in self._body_passages()}
        description = self._memory.value("description")
        if _words(description) not in said:
            said.add(_words(description))
            yield description.strip()
        for title, rest, entry in self._entries():
            if not {_words(title), _words(rest)} <= said:
                yield entry

    def _body_passages(self) -> list[tuple[int, int]]:
        start = body_start(self._memory.text)
        return [(passage.start, passage.end) for passage in self._memory.passages if passage.start >= start]

    def _entries(self) -> Iterator[tuple[str, str, str]]:
        """Of each entry that leaves with the memory: its title, what follows that, and the whole without its link."""
        name = self._memory.name
        for index in self._snapshot.indexes:
            for link, target in self._snapshot.pointers(index):
                if target == name and stands_alone(self._snapshot, index, link, {name}):
                    start, end = entry_span(index, link)
                    title, rest = link.label or link.target, index.text[link.end : end]
                    entry = textwrap.dedent(index.text[start : link.start] + title + rest).rstrip()
                    yield title.strip("`").removesuffix(".md"), rest, self._relinked(Document(index.name, entry, 0))

    def _with_summaries(self, text: str) -> str:
        if not self.added:
            return text
        start = body_start(text)
        body = text[start:].lstrip("\r\n")
        summaries = self._memory.with_own_line_ends("".join(f"{summary}\n\n" for summary in self.added))
        return text.removesuffix(body) + summaries + body

    def _relinked(self, document: Document) -> str:
        images_as_links = document.text.replace("![", " [")
        links = markup(images_as_links, body_start(document.text)).links
        return spliced(document.text, filter(None, (self._new_target(document, link) for link in links)))

    def _new_target(self, document: Document, link: Link) -> Splice | None:
        """None for a link that does not depend on the memory folder, or leads to nothing from there."""
        target = self._snapshot.target(document, link)
        file = os.path.normpath(os.path.join(self._snapshot.folder, target))
        if not target or os.path.isabs(link.target) or not os.path.exists(file):
            return None
        new = self._way_to(self.path if target == self._memory.name else file)
        old, mark, heading = link.target.partition("#")
        if link.wiki:
            return link.start, link.end, f"[{plain(link.label or old)}]({new}{mark}{heading.replace(' ', '-')})"
        return link.target_start, link.target_start + len(old), new

    def _way_to(self, file: str) -> str:
        if file == self.path or (self._root and is_inside(file, self._root)):
            return link_target("", os.path.relpath(file, os.path.dirname(self.path)).replace(os.sep, "/"))
        self.local_files.add(os.path.basename(file))
        return escaped_target(with_tilde(file).replace(os.sep, "/"))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[<>=≠!%+]", text.casefold()))
