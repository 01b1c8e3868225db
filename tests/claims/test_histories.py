"""Generated histories, with a model that knows where each file's content really went."""

import random
import re

import pytest

from support.world import contents, write

HEADER = "".join(f"// Licence term {number}\n" for number in range(12))


class History:
    def __init__(self, world, seed):
        self.world = world
        self.random = random.Random(seed)
        self.numbers = iter(range(10_000))
        self.files = {self.new_path(): self.new_lines() for _ in range(6)}
        self.cited = dict(self.files)
        self.write()
        world.remember("m", "\n".join(f"- Part {place} is in `{path}`." for place, path in enumerate(self.cited)))
        world.hook("checkpoint")

    def new_path(self):
        return f"src/{self.random.choice('abc')}/file{next(self.numbers)}.ts"

    def new_lines(self):
        size = self.random.choice([0, 1, 20, 20, 40])
        return [f"export const value{next(self.numbers)} = work(now);\n" for _ in range(size)]

    def write(self):
        on_disk = {path.relative_to(self.world.project).as_posix() for path in self.world.project.glob("src/*/*")}
        texts = {path: HEADER + "".join(lines) for path, lines in self.files.items()}
        self.world.commit(dict.fromkeys(on_disk - texts.keys()) | texts)

    def take(self):
        return self.files.pop(self.random.choice(sorted(self.files))) if self.files else []

    def rename(self):
        self.files[self.new_path()] = self.take() + self.new_lines()[:2]

    def split(self):
        lines = self.take()
        cut = int(len(lines) * self.random.uniform(0.3, 0.7))
        self.files |= {self.new_path(): lines[:cut], self.new_path(): lines[cut:]}

    def replace(self):
        self.take()
        self.files[self.new_path()] = self.new_lines()

    def join(self):
        self.files[self.new_path()] = self.take() + self.take()

    def step(self):
        changes = [self.rename, self.rename, self.rename, self.split, self.replace, self.join, self.take]
        on_branch = self.random.random() < 0.3
        if on_branch:
            self.world.git("switch", "-C", "side")
        for change in self.random.choices(changes, k=self.random.randint(1, 2)):
            change()
        self.write()
        if on_branch:
            self.world.git("switch", "main")
            self.world.commit({f"other{next(self.numbers)}": ""})
            self.world.git("merge", "--no-edit", "side")
        if self.random.random() < 0.5:
            memory = self.world.memory / "m.md"
            write(memory, f"{memory.read_text()}\nRemark {next(self.numbers)}.\n")


def authors_words(world):
    texts = [data.decode() for name, (data, _) in contents(world.memory).items() if name in ("m.md", "MEMORY.md")]
    return [re.sub(r" \(renamed to .*?\)", "", text) for text in texts]


@pytest.mark.parametrize("first_seed", range(0, 24, 6))
def test_a_safe_fix_points_where_the_content_went_and_no_text_is_lost(tmp_path, world, first_seed):
    fixes = 0
    for seed in range(first_seed, first_seed + 6):
        own = type(world)(tmp_path / str(seed))
        history = History(own, seed)
        cited = list(history.cited.items())
        for _ in range(3):
            history.step()
            before = authors_words(own)
            own.run("maintain")
            assert authors_words(own) == before, seed
            for place, path in re.findall(
                r"Part (\d) is in `[^`]+` \(renamed to `([^`]+)`", (own.memory / "m.md").read_text()
            ):
                old_path, lines = cited[int(place)]
                if path != old_path:
                    fixes += 1
                    assert lines and set(lines) <= set(history.files[path]), (seed, old_path, path)
                    cited[int(place)] = path, lines
    assert fixes
