"""Scripts, symbols, changed code and instruction files."""

import pytest

from support.world import write


@pytest.mark.parametrize(
    ("file", "before", "after", "command"),
    [
        ("package.json", '{"scripts": {"ship": "", "test": ""}}', '{"scripts": {"test": ""}}', "npm run"),
        ("web/package.json", '\ufeff{"scripts": {"ship": ""}}', "{}", "pnpm"),
        ("package.json", '{"scripts": {"ship": ""}}', "{}", "cd web && yarn run"),
        ("Makefile", "A := 1\nship test: build\n\techo\n", "test:\n\techo\n", "make"),
        ("justfile", 'ship env="x":\n  echo\ntest:\n  echo\n', 'ship := "a variable"\ntest:\n  echo\n', "just"),
    ],
)
def test_a_target_that_was_here(world, file, before, after, command):
    world.commit({file: before})
    world.remember("release", f"Run `{command} ship`, `{command} test` and `{command} never`. Then make ship happen.")
    assert world.findings() == []
    world.commit({file: after})
    assert world.problems() == [("script-missing", "ship")]
    write(world.project / file, before)
    assert world.findings() == []


@pytest.mark.parametrize(
    ("text", "is_claim"),
    [
        ("Use `npm run -s start` instead of calling node, before a PR is merged.", True),
        ("`npm start`", True),
        ("`bun run start`", True),
        ("`pnpm --filter web start`", True),
        ("`yarn workspace web start`", True),
        ("`ENV=dev sudo make -j4 build start`", True),
        ("Don't use `npm run start` anymore.", False),
        ("In the admin repo, `npm run start` works.", False),
        ("`yarn add start`, `npm run start:*`, `pnpm --filter start dev`", False),
    ],
)
def test_ways_to_name_a_target(world, text, is_claim):
    world.commit({"package.json": '{"scripts": {"start": ""}}', "Makefile": "start:\n"})
    world.commit({"package.json": "{}", "Makefile": ""})
    world.remember("release", text)
    assert world.problems() == [("script-missing", "start")] * is_claim


def test_a_target_that_moved_to_another_package_is_still_there(world):
    world.commit({"package.json": '{"scripts": {"ship": ""}}'})
    world.commit({"package.json": "{}", "web/package.json": '{"scripts": {"ship": ""}}'})
    world.remember("release", "Run npm run ship")
    assert world.findings() == []


@pytest.mark.parametrize(
    "definition",
    [
        "def check_quota(user):",
        "export async function check_quota() {",
        "func (s *Server) check_quota() error {",
        "    public static bool check_quota(int id)",
        "  async check_quota(id) {",
        "check_quota = lambda: 1",
    ],
)
def test_a_symbol_that_was_defined_here(world, definition):
    world.commit({"code.src": f"{definition}\nlibraryCall()\n", "CHANGELOG.md": "check_quota"})
    world.remember("quota", "Call `check_quota()`, `libraryCall()` and `neverHere()`.")
    assert world.findings() == []
    world.commit({"code.src": "check_quota_v2\n"})
    assert world.problems() == [("symbol-missing", "check_quota")]
    write(world.project / "untracked.src", "check_quota")
    assert world.findings() == []


def test_a_symbol_that_the_memory_says_is_gone(world):
    world.commit({"a.py": "def check_quota(): ...\n"})
    world.commit({"a.py": ""})
    world.remember("quota", "We removed `Limits.check_quota()`.")
    assert world.findings() == []


@pytest.mark.parametrize(
    ("text", "is_claim"),
    [
        (f"| Mar 3, 2026 | {'A long story. ' * 100} Added `check_quota()` |", False),
        ("Commit 3fa9c1d added `check_quota()`.", False),
        ("Since 2026-03-03, every route has to call `check_quota()`.", True),
        ("Call `check_quota()` with `1000000` or `deadbeef`.", True),
    ],
)
def test_a_log_entry_may_name_a_symbol_that_has_gone(world, text, is_claim):
    world.commit({"a.py": "def check_quota(): ...\n"})
    world.commit({"a.py": ""})
    world.remember("quota", text)
    assert world.problems() == [("symbol-missing", "check_quota")] * is_claim


def test_code_changed_after_the_memory(world):
    world.commit({"src/a.py": "1", "src/b.py": "1"}, age_days=30)
    world.commit({"src/b.py": "2"}, age_days=20)
    world.remember("code", "See src/a.py and src/b.py", age_days=10)
    world.commit({"src/a.py": "2"})
    assert [(finding["rule"], finding["subject"]) for finding in world.findings()] == [("code-changed", "src/a.py")]


def test_imports(world):
    world.commit({"CLAUDE.md": "Ask @jo about @types/node.\n@docs/here.md\n@docs/gone.md\n", "docs/here.md": ""})
    assert [(f["rule"], f["line"], f["subject"]) for f in world.findings()] == [("import-broken", 3, "docs/gone.md")]
    assert world.problems(cwd=world.project / "docs") == [("import-broken", "docs/gone.md")]
    assert "skipped: no such file" in world.run("context")


def test_instruction_hygiene(world):
    rule = '---\npaths: ["src/**/*.{ts,tsx}", "*.ts", "api/**", "src/[a"]\n---\n'
    files = {"CLAUDE.md": "rule\n" * 201, "AGENTS.md": "", "CLAUDE.local.md": "", ".claude/rules/web.md": rule}
    world.commit({**files, "src/a/b.ts": ""})
    unmatched = ["rule-glob-unmatched"] * 2
    assert world.rules() == ["instructions-long", *unmatched, "agents-md-shadowed", "local-not-ignored"]
    world.commit({"CLAUDE.md": "@AGENTS.md", ".gitignore": "*.local.md", "CLAUDE.local.md": None, "api/x": ""})
    write(world.project / "CLAUDE.local.md", "x" * (4 * 1024 * 1024 + 1))
    assert world.rules() == ["instructions-skipped", "rule-glob-unmatched"]
