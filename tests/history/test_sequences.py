"""Any sequence of commands, then as many undos, restores the folder, and no step breaks a link."""

import shutil

from hypothesis import given, settings
from hypothesis import strategies as st

from support.tiers import examples
from support.world import contents, write

NAMES = ["alpha", "beta", "gamma", "sub/delta", "orphan"]
name = st.sampled_from(NAMES)
command = st.one_of(
    st.tuples(st.just("retire"), name | st.just("blog-index"), name, st.just("--reason=done")),
    st.tuples(st.just("retire"), name, st.just("--reason=done")),
    st.tuples(st.just("restore"), name | st.just("blog-index")),
    st.tuples(st.just("restore"), name),
    st.tuples(st.just("merge"), name, name),
    st.tuples(st.just("keep"), name, st.just("--unsure=why")),
    st.sampled_from([("fix",), ("fix", "--unsafe"), ("index",), ("index", "--fit")]),
)


def build(world, newline):
    shutil.rmtree(world.config)
    world.memory.mkdir(parents=True)
    world.remember("alpha", "See [[beta]] and [delta](sub/delta.md).", age_days=90)
    world.remember("beta", "See [[Alpha|it]], [[gamma]] and [[orphann]].", description="Note: this")
    world.remember("gamma", "See [beta](beta.md) and [[gamma]].", listed=False)
    world.remember("sub/delta", "See [alpha](../alpha.md) and [[delta]].", age_days=70)
    world.remember("orphan", "See [[blog-index]].", listed=False)
    write(world.memory / "blog-index.md", "- [Gamma](gamma.md) — and [[alpha]] too\n")
    filler = "".join(f"- fact {number}\n" for number in range(210))
    write(world.index, f"# Title\n\nRead [this](blog-index.md).\n\n{world.index.read_text()}- [x](dead.md)\n{filler}")
    for path in world.memory.rglob("*.md"):
        path.write_bytes(path.read_bytes().replace(b"\n", newline))


def broken_links(world):
    found = world.findings("--select", "index-broken-link,index-lists-retired,index-orphan,link")
    return {(finding["rule"].startswith("link"), finding["subject"]) for finding in found}


@settings(max_examples=examples(120))
@given(st.lists(command, min_size=1, max_size=7), st.sampled_from([b"\n", b"\r\n"]))
def test_commands_then_undos(world, monkeypatch, commands, newline):
    monkeypatch.setattr("memkeeper.history.swap.SETTLE_SECONDS", 0)
    build(world, newline)
    original, broken = contents(world.memory, times=True), broken_links(world)
    for arguments in commands:
        world.run(*arguments, status=None)
        assert broken_links(world) <= broken, arguments
    for _ in commands:
        world.run("undo", status=None)
    assert contents(world.memory, times=True) == original
