"""Globs follow the rules of .gitignore, with braces."""

import pytest

from memkeeper.core import globs


@pytest.mark.parametrize(
    ("written", "matched", "unmatched"),
    [
        (["*.ts"], "src/deep/a.ts", "a.tsx"),
        (["src/*.ts"], "src/a.ts", "src/deep/a.ts"),
        (["components"], "web/components/Cart.tsx", "web/components.ts"),
        (["{src,lib/{core,util}}/*.ts"], "lib/util/a.ts", "lib/a.ts"),
        ([r"app/\[slug\]/*.{ts,tsx}"], "app/[slug]/page.tsx", "app/s/page.tsx"),
        (["src/**", "!**/*.{test,spec}.ts"], "src/a.ts", "src/a.spec.ts"),
    ],
)
def test_a_glob_chooses_paths(written, matched, unmatched):
    matches = globs.matcher(written)
    assert matches(matched) and not matches(unmatched)


def test_from_the_root_a_glob_without_a_slash_matches_only_there():
    matches = globs.matcher(["*.md", "./docs/**", "!README.md"], from_root=True)
    paths = ["a.md", "src/a.md", "README.md", "docs/README.md"]
    assert list(filter(matches, paths)) == ["a.md", "docs/README.md"]


@pytest.mark.parametrize("glob", ["[z-a]", "src\\", "{a,b}" * 30, "{1..99999999}"])
def test_a_bad_glob_is_named(glob):
    with pytest.raises(globs.BadGlob) as raised:
        globs.matcher([glob])
    assert glob in str(raised.value)
