"""After any sequence of saves, deletions and commands, every version that a checkpoint saw can be restored."""

import json
import re
import shutil

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from memkeeper.history.records import blob_of
from memkeeper.history.store import Store

from support.tiers import examples
from support.world import memory_text, write

NAMES = ["plan", "plan-2", "cart", "sub/tax"]
name = st.sampled_from(NAMES)
action = st.one_of(
    st.tuples(st.just("save"), name),
    st.tuples(st.sampled_from(["save", "delete", "save there", "retire", "purge"]), name),
    st.tuples(st.just("merge"), name, name),
    st.tuples(st.just("undo"), st.integers(0, 3)),
    st.sampled_from([("adopt",), ("maintain",)]),
)


class Story:
    def __init__(self, world):
        self.world = world
        self.laptop = world.root / "laptop/memory"
        for folder in (world.config, self.laptop):
            shutil.rmtree(folder, ignore_errors=True)
        self.saves = 0
        self.printed_undos = []
        self.seen = set()
        self.purged = set()
        world.memory.mkdir(parents=True)
        for name in NAMES:
            self.save(world.memory, name)
        for name in NAMES[:2]:
            self.save(self.laptop, name)
        self.checkpoint()

    def save(self, folder, name):
        self.saves += 1
        path = folder / f"{name}.md"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with open(folder / "MEMORY.md", "a") as index:
                index.write(f"- [{name}]({name}.md) - always follow it\n")
        write(path, memory_text(path.stem, f"Save{self.saves}. [[cart]]"))

    def act(self, kind, *arguments):
        if kind == "save":
            self.save(self.world.memory, *arguments)
        elif kind == "save there":
            self.save(self.laptop, *arguments)
        elif kind == "delete":
            (self.world.memory / f"{arguments[0]}.md").unlink(missing_ok=True)
        elif kind == "undo":
            if self.printed_undos:
                self.run("undo", self.printed_undos[-1 - arguments[0] % len(self.printed_undos)])
        elif kind == "purge":
            self.purge(f"{arguments[0]}.md")
        else:
            self.run(kind, *arguments, *{"retire": ["--reason=done"], "adopt": [self.laptop]}.get(kind, []))
        self.checkpoint()

    def run(self, *arguments):
        self.printed_undos += re.findall(r"memkeeper undo (\d+)", self.world.run(*arguments, status=None))

    def purge(self, file):
        """Only what has been that file may go."""
        self.purged |= {data for name, data in self.seen if name == file}
        self.run("purge", file)

    def checkpoint(self):
        self.world.run("log")
        self.seen |= self.in_use()

    def in_use(self):
        paths = {path.relative_to(self.world.memory).as_posix(): path for path in self.world.memory.rglob("*.md")}
        return {(name, path.read_bytes()) for name, path in paths.items() if not name.startswith("_retired")}

    def restores(self, name, data):
        """Whether the command brings the version back. The folder and its history are then put as they were."""
        saved = shutil.copytree(self.world.config, self.world.root / "saved")
        try:
            for number in self.changes_that_replaced(name, data):
                self.world.run("restore", name, "--change", number)
                return data in {found for _, found in self.in_use()}
            return False
        finally:
            shutil.rmtree(self.world.config)
            saved.rename(self.world.config)

    def changes_that_replaced(self, name, data):
        for record in Store(str(self.world.memory)).newest_first():
            file = record.file(name)
            if file and file.before and file.before.blob == blob_of(data):
                yield record.id


# A failing story is short already, and shrinking it would take minutes.
@settings(max_examples=examples(40), phases=[Phase.generate])
@given(st.lists(action, min_size=4, max_size=10))
def test_every_version_can_be_restored(world, monkeypatch, actions):
    monkeypatch.setattr("memkeeper.history.swap.SETTLE_SECONDS", 0)
    story = Story(world)
    for step in actions:
        story.act(*step)
    for name, data in sorted(story.seen - story.in_use()):
        assert data in story.purged or story.restores(name, data), (name, data, json.loads(world.run("log", "--json")))
