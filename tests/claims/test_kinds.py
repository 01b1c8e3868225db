"""Each kind of claim: the project before, the memory, the project after, and what is made of it."""

import json

import pytest

from support.world import code, write

STORY = {"docs/stories/one.md": "As a buyer\n"}
NO_STORY = {"docs/stories/one.md": None}
CHARGE = "export function chargeCard() {}\n"
SATIN = "def rail_order():\n    pass\n"


def both(path, before, after):
    return {path: before}, {path: after}


def package(**tables):
    return json.dumps({"name": "shop", **tables}, indent=2)


def needs(before, after):
    return both("package.json", package(dependencies=before), package(dependencies=after))


def pyproject(line):
    return f'[project]\nname = "shop"\n{line}\n'


def go_mod(module="example.com/shop", go="1.21", require=""):
    return f"module {module}\n\ngo {go}\n\nrequire (\n\t{require}\n)\n"


RETRIES = both("src/net.py", "MAX_RETRIES = 3\n", "MAX_RETRIES = 5\n")
REACT = needs({"react": "^18.2.0"}, {"react": "^19.0.0"})
MOMENT = needs({"moment": "^2.29.0"}, {"dayjs": "^1.11.0"})
TO_PNPM = {"yarn.lock": "a"}, {"yarn.lock": None, "pnpm-lock.yaml": "b"}
TO_CARD = {"src/pay.ts": CHARGE + code("pay"), "src/card.ts": ""}, {"src/pay.ts": code("pay"), "src/card.ts": CHARGE}
REGION = both("src/map.ts", "export function buildRegion() {}\n", "// Replaces buildRegion.\nfunction buildCell() {}\n")
SLID = both("src/satin.py", SATIN, "".join(f"step{number} = {number}\n" for number in range(200)) + SATIN)

HOME = both("a.ts", 'export const HOME_REGION = "us-east-1";\n', 'export const HOME_REGION = "eu-west-1";\n')
PROBLEMS = [
    (
        "Clear `var/run/`.",
        ({"a.py": 'route("/var/run")\n', "var/run/a": ""}, {"var/run/a": None}),
        "path-missing",
        "var/run/",
    ),
    (
        "Bill with `chargeCard()`.",
        ({"a.ts": CHARGE, "a.ts.bak": CHARGE, "CLAUDE.md.old": "chargeCard\n"}, {"a.ts": ""}),
        "symbol-missing",
        "chargeCard",
    ),
    ("`HOME_REGION` defaults to `us-east-1`.", HOME, "value-changed", "HOME_REGION"),
    (
        "| Name | Value |\n|---|---|\n| `MAX_TRIES` | 3 |",
        both("a.py", "MAX_TRIES = 3\n", "MAX_TRIES = 5\n"),
        "value-changed",
        "MAX_TRIES",
    ),
    (
        "| Part | Version |\n|---|---|\n| Django | 4.2 |",
        both("requirements.txt", "Django==4.2.1\n", "Django==5.1\n"),
        "version-changed",
        "Django | 4.2",
    ),
    (
        "Always extend quota_probe.rs for a new model.",
        both("tests/quota_probe.rs", "fn a() {}\n", None),
        "path-missing",
        "quota_probe.rs",
    ),
    ("The first is `/docs/stories/one.md`.", (STORY, NO_STORY), "path-missing", "/docs/stories/one.md"),
    ("The first is @docs/stories/one.md.", (STORY, NO_STORY), "path-missing", "@docs/stories/one.md"),
    (
        "See `docs/stories/{one,two}.md`.",
        ({**STORY, "docs/stories/two.md": ""}, NO_STORY),
        "path-missing",
        "docs/stories/{one,two}.md",
    ),
    (
        "See `/Users/someone/shop/docs/stories/one.md`.",
        (STORY, NO_STORY),
        "path-missing",
        "/Users/someone/shop/docs/stories/one.md",
    ),
    (
        "See `D:\\code\\shop\\docs\\stories\\one.md`.",
        (STORY, NO_STORY),
        "path-missing",
        "D:\\code\\shop\\docs\\stories\\one.md",
    ),
    (
        "See `/c/users/me/shop/docs/stories/one.md`.",
        (STORY, NO_STORY),
        "path-missing",
        "/c/users/me/shop/docs/stories/one.md",
    ),
    ("Set `PAY_URL` before the tests.", both("a.ts", "use(process.env.PAY_URL);\n", ""), "symbol-missing", "PAY_URL"),
    ("Set PAY_URL before the tests.", both("a.py", 'use(os.environ["PAY_URL"])\n', ""), "symbol-missing", "PAY_URL"),
    ("Set `PAY_URL=x`.", both("a.go", 'use(os.Getenv("PAY_URL"))\n', ""), "symbol-missing", "PAY_URL"),
    ("Set `$PAY_URL`.", both("a.rs", 'use_it(env::var("PAY_URL"));\n', ""), "symbol-missing", "PAY_URL"),
    ("Call `buildRegion` for each tile.", REGION, "symbol-missing", "buildRegion"),
    ("Call buildRegion for each tile.", REGION, "symbol-missing", "buildRegion"),
    ("Call it so:\n\n```ts\nmap.add(buildRegion(tile));\n```", REGION, "symbol-missing", "buildRegion"),
    (
        "Call `rail_order()`.",
        both("a.py", SATIN, 'def b():\n    """Not rail_order."""\n'),
        "symbol-missing",
        "rail_order",
    ),
    (
        "Reset with `place(PLAYER_SPAWN)`.",
        both("a.ts", "export const PLAYER_SPAWN = 1;\n", ""),
        "symbol-missing",
        "PLAYER_SPAWN",
    ),
    ("`chargeCard()` is defined in `src/pay.ts`.", TO_CARD, "symbol-moved", "chargeCard"),
    ("Use `src/pay.ts::chargeCard`.", TO_CARD, "symbol-moved", "chargeCard"),
    ("`src/pay.ts` exports `chargeCard`.", TO_CARD, "symbol-moved", "chargeCard"),
    ("`MAX_RETRIES` is 3, so a fourth failure is final.", RETRIES, "value-changed", "MAX_RETRIES"),
    ("Note `MAX_RETRIES = 3`.", RETRIES, "value-changed", "MAX_RETRIES"),
    ("It stops at MAX_RETRIES (3).", RETRIES, "value-changed", "MAX_RETRIES"),
    (
        "`WAIT_MS` is 5,000.",
        both("a.rs", "const WAIT_MS: u64 = 5_000;\n", "const WAIT_MS: u64 = 9_000;\n"),
        "value-changed",
        "WAIT_MS",
    ),
    (
        '`REGION_ID` is "eu".',
        both("a.ts", "const REGION_ID = 'eu';\n", "const REGION_ID = 'us';\n"),
        "value-changed",
        "REGION_ID",
    ),
    ("The app is on React 18.", REACT, "version-changed", "React 18"),
    ("Pinned: `react@18.2`.", REACT, "version-changed", "react@18.2"),
    ("We are on Next.js 14.", needs({"next": "14.1.0"}, {"next": "15.0.0"}), "version-changed", "Next.js 14"),
    ("Use Node 18.", both(".nvmrc", "v18.19.0\n", "22\n"), "version-changed", "Node 18"),
    (
        "It runs on Python 3.10.",
        both("pyproject.toml", *(pyproject(f'requires-python = ">={v}"') for v in ("3.10", "3.12"))),
        "version-changed",
        "Python 3.10",
    ),
    (
        "Models are Pydantic v1.",
        both("requirements.txt", "pydantic==1.10.2\n", "pydantic[email]>=2.7 # new\n"),
        "version-changed",
        "Pydantic v1",
    ),
    ("It needs Go 1.21.", both("go.mod", go_mod(), go_mod(go="1.23")), "version-changed", "Go 1.21"),
    (
        "The server is axum 0.6.",
        both("Cargo.toml", '[dependencies]\naxum = "0.6"\n', '[dependencies]\naxum = { version = "0.7" }\n'),
        "version-changed",
        "axum 0.6",
    ),
    ("Format dates with `moment`.", MOMENT, "dependency-missing", "moment"),
    ("We use Moment for dates.", MOMENT, "dependency-missing", "Moment"),
    (
        "Fetch with `requests`.",
        both("pyproject.toml", *(pyproject(f'dependencies = ["{name}"]') for name in ("requests>=2", "httpx"))),
        "dependency-missing",
        "requests",
    ),
    (
        "Log with `logrus`.",
        both("go.mod", go_mod(require="github.com/sirupsen/logrus v1.9.0"), go_mod()),
        "dependency-missing",
        "logrus",
    ),
    (
        "Import `example.com/shop/internal/db`.",
        both("go.mod", go_mod(), go_mod("example.com/store")),
        "dependency-missing",
        "example.com/shop",
    ),
    ("Run `yarn install` first.", TO_PNPM, "manager-changed", "yarn"),
    ("This project uses yarn.", TO_PNPM, "manager-changed", "yarn"),
    (
        "Run `poetry run pytest`.",
        ({"poetry.lock": "a"}, {"poetry.lock": None, "uv.lock": "b"}),
        "manager-changed",
        "poetry",
    ),
]

DOUBTS = [
    (
        "Round each `lineItem`.",
        both("a.ts", "for (const lineItem of all) {}\n", "for (const line of all) {}\n"),
        "lineItem",
        "no longer used",
    ),
    (
        "Quantities are in `ORDER_LINES`.",
        ({"a.sql": "CREATE TABLE ORDER_LINES (ID INT);\n"}, {"a.sql": None, "b.sql": "create table order_lines ();\n"}),
        "ORDER_LINES",
        "now spelt order_lines",
    ),
    (
        "It is in `apps/steel/grain.py`.",
        ({"steel/grain.py": ""}, None),
        "apps/steel/grain.py",
        "may mean steel/grain.py",
    ),
    (
        "It is a `ConcurrentBag` in `A.cs`.",
        (
            {"A.cs": "private readonly ConcurrentBag<int> all = new();\n"},
            {"A.cs": "", "B.cs": "private readonly ConcurrentBag<int> all = new();\n"},
        ),
        "ConcurrentBag",
        "is no longer in A.cs",
    ),
    (
        "`a.ts` waits with `sleep(250)`.",
        both("a.ts", "sleep(250);\n", "sleep(900);\n"),
        "sleep(250)",
        "no longer in a.ts",
    ),
    (
        "Set `DATABASE_URL` first.",
        both("s.py", 'url = os.environ["DATABASE_URL"]\n', "class Settings(BaseSettings):\n    database_url: str\n"),
        "DATABASE_URL",
        "settings library",
    ),
    (
        "Set `APP_PORT` first.",
        both("m.go", 'var p = os.Getenv("APP_PORT")\n', 'var p = viper.GetString("port")\n'),
        "APP_PORT",
        "settings library",
    ),
    (
        "Use pnpm. `yarn install` corrupts the workspace.",
        ({"yarn.lock": "a"}, {"yarn.lock": None, "pnpm-lock.yaml": "b"}),
        "yarn",
        "pnpm",
    ),
    ("Rail order is decided at `src/satin.py:1`.", SLID, "src/satin.py:1", "is now at line 201"),
    ("See `src/satin.py`, line 1.", SLID, "src/satin.py`, line 1", "is now at line 201"),
    ("See `src/satin.py:90`.", ({"src/satin.py": SATIN}, {"a": ""}), "src/satin.py:90", "past the end"),
    (
        "See `/home/someone/store/docs/stories/one.md`.",
        (STORY, NO_STORY),
        "/home/someone/store/docs/stories/one.md",
        "may mean",
    ),
    (
        "Name them `*-sort.js`.",
        (
            {"a-sort.js": code("a"), "b-sort.js": code("b")},
            {"a-sort.js": None, "b-sort.js": None, "b-sort.ts": code("b")},
        ),
        "*-sort.js",
        "*-sort.ts",
    ),
    (
        "Call `chargeCard()`.",
        ({"a.ts": CHARGE, "a.test.ts": "chargeCard();\n"}, {"a.ts": ""}),
        "chargeCard",
        "left only in a.test.ts",
    ),
    (
        "Call `nodeRegion`.",
        both("a.go", "func nodeRegion() {}\n", "func NodeRegion() {}\n"),
        "nodeRegion",
        "NodeRegion",
    ),
    (
        "Register `RnPicker`.",
        ({"a/RnPicker.java": "class RnPicker {}\n"}, {"a/RnPicker.java": None, "b/RNPicker.kt": "class RNPicker\n"}),
        "RnPicker",
        "now spelt RNPicker",
    ),
    ("Guard it with `busyRef`.", both("a.ts", "  const busyRef = useRef(0);\n", ""), "busyRef", "no longer"),
    ("Then call `setItems`.", both("a.ts", "  const [items, setItems] = useState();\n", ""), "setItems", "no longer"),
    ("**Why:** `MAX_RETRIES = 3` gives up too soon.", RETRIES, "MAX_RETRIES", "is now 5"),
    ("Wrap it in `useMemo`.", both("a.ts", "x = useMemo(y);\n", ""), "useMemo", "no longer used"),
    ("`MAX_RETRIES` is 4.", RETRIES, "MAX_RETRIES", "is 5 in src/net.py"),
    ("The steps are in `docs/stories/two.md`.", (STORY, {"a": ""}), "docs/stories/two.md", "nothing shows"),
]

SOUND = [
    ("`a.ts` should use `sleep(250)`.", both("a.ts", "sleep(100);\n", "sleep(900);\n")),
    ("Clear `data/cache/`.", ({"a.py": 'os.makedirs("data/cache")\n', "data/cache/a": ""}, {"data/cache/a": None})),
    ("`HOME_REGION` is `eu-west-1`.", HOME),
    ("`HOME_REGION` is `required`.", HOME),
    (
        "Check types with `yarn tsc`.",
        both(
            "package.json",
            package(scripts={"tsc": "tsc"}, devDependencies={"typescript": "^5"}),
            package(devDependencies={"typescript": "^5"}),
        ),
    ),
    ("The app is on React 18. React 17 had no `useId`.", needs({"react": "^18.2.0"}, {"react": "^18.3.1"})),
    ("It needs React 18+.", REACT),
    ("We migrated from React 18.", REACT),
    (
        "It runs on Python 3.13.",
        both("pyproject.toml", *(pyproject(f'requires-python = ">={v}"') for v in ("3.10", "3.12"))),
    ),
    ("Wait a moment before you retry.", MOMENT),
    ("Use `dayjs`, not `moment`.", MOMENT),
    (
        "Format dates with `moment`.",
        (
            {"package.json": package(dependencies={"moment": "2"})},
            {"package.json": package(), "web/package.json": package(dependencies={"moment": "2"})},
        ),
    ),
    ("Never use yarn here.", TO_PNPM),
    (
        "Install it with `npm install -g tool`.",
        ({"package-lock.json": "a"}, {"package-lock.json": None, "pnpm-lock.yaml": "b"}),
    ),
    ("`MAX_RETRIES` is 5.", RETRIES),
    ("Run `MAX_RETRIES=3 ./flaky` to see it.", RETRIES),
    ("`WAIT_MS` is 30 seconds.", ({"a.py": "WAIT_MS = 30_000\n"}, {"b": ""})),
    ("`MAX_RETRIES` is 3.", both("a.py", "MAX_RETRIES = 3\n", "MAX_RETRIES = int(limit)\n")),
    (
        "Call `chargeCard()` from `src/pay.ts`.",
        (TO_CARD[0], {**TO_CARD[1], "src/pay.ts": "chargeCard();\n" + code("pay")}),
    ),
    ("See `src/satin.py:1`.", both("src/satin.py", SATIN + code("a"), "import os\n" + SATIN + code("a"))),
    ("Like this:\n\n```ts\nfunction buildRegion() {}\n```", REGION),
    ("It is on GitHub, in JavaScript, for macOS; see Node.js.", REGION),
    ("Prefer short answers.", REGION),
    ("`a.ts` waits with `sleep('long', 2)`.", both("a.ts", "sleep('long', 2);\n", 'sleep(\n  "long",\n  2,\n);\n')),
    ("`a.ts` casts through `unknown`.", both("a.ts", "x as unknown;\n", "x;\n")),
    ("The grid is the same as old buildRegion.", REGION),
    ("Pages go in `docs/stories/[Name]/`, as .js/.ts/.tsx files.", (STORY, {"a": ""})),
    ("Cells are built in `src/cell.ts`.", ({"src/cell.ts": code("cell")}, {"src/other.ts": code("other")})),
    ("Cells are built in `src/cell.ts`.", both("src/cell.ts", code("cell"), code("cell") + "// a remark\n")),
    ("The export is written to `~/Downloads/export.csv` each time.", REGION),
]

RECORDS = [
    "### Mismatch 2 — RESOLVED\n\nThe spec names `docs/stories/one.md`.",
    "**CI live (2026-06-02)**\n- PR 4 covers `docs/stories/one.md`",
    "## History\n\n### Stories\n\n- `docs/stories/one.md`: new story",
    "- 2026-06-02, the first sprint\n  - `docs/stories/one.md`: new story",
    "- [x] Write `docs/stories/one.md`",
    "Added `docs/stories/one.md`.",
    "The first story was `docs/stories/one.md`.",
    "Give each story a file, such as `docs/stories/one.md`.",
    "- Stories (`docs/stories/one.md` and its tests) — done 2026-06-02",
    "Start from `docs/stories/one.md` or similar.",
    "`docs/stories/one.md` and its drafts are now unused.",
    "# Stories\n\n> **Superseded by the tracker.**\n\nThe first is `docs/stories/one.md`.",
    "⚠️ **[LEGACY]** Early planning.\n\n## Stories\n\nThe first is `docs/stories/one.md`.",
    "**Never use `docs/stories/one.md`**\n\nThe wiki still links to `docs/stories/one.md`.",
    "## День 9\n\n- `docs/stories/one.md`",
    "## Evolution\n\n**Phase 1**: a first story (`docs/stories/one.md`)",
    "Keep drafts (`docs/stories/one.md`, `two`, …) short.",
    "`docs/stories/one.md` is left in place, and no longer applies.",
    "For example `a ?? b`, then `docs/stories/one.md`.",
    "**Stories updated** 2026-03-19 — there are two (`docs/stories/one.md`).",
    "Schreib eine Story, z. B. `docs/stories/one.md`.",
    "Siehe `docs/stories/one.md`.\n\nNachtrag: `docs/stories/one.md` haben wir entfernt.",
    "### Folders that are forbidden\n\n- `docs/stories/one.md`",
    "### 禁止使用的目录\n\n- `docs/stories/one.md`",
    "一个文件一个故事，如 `docs/stories/one.md`",
    "It includes `docs/stories/one.md` etc. in that order.",
    "## Story template\n\n```\ninclude docs/stories/one.md\n```",
    "Write short stories.\n\n**Why:** Nobody reads `docs/stories/one.md` to its end.",
    "- Stub `docs/stories/one.md` is untouched\n- Day 9: `one.md` deleted",
]


@pytest.mark.parametrize(("text", "project", "rule", "subject"), PROBLEMS, ids=[row[0] for row in PROBLEMS])
def test_a_problem(world, text, project, rule, subject):
    before, after = project
    world.story(before, text)
    assert world.problems() == []
    world.commit(after)
    assert world.problems() == [(rule, subject)]
    assert world.review()["verdict"] == "wrong"


@pytest.mark.parametrize(("text", "project", "subject", "evidence"), DOUBTS, ids=[row[0] for row in DOUBTS])
def test_a_doubt(world, text, project, subject, evidence):
    world.story(project[0], text, project[1])
    review = world.review()
    (line,) = review["lines"]
    assert (review["verdict"], line["subject"], line["proven"]) == ("doubtful", subject, False)
    assert evidence in line["evidence"] and world.problems() == []


@pytest.mark.parametrize(("text", "project"), SOUND, ids=[row[0] for row in SOUND])
def test_nothing_against_it(world, text, project):
    world.story(project[0], text, project[1])
    assert world.review()["lines"] == [] and world.problems() == []


@pytest.mark.parametrize("text", RECORDS)
def test_a_record_keeps_its_rule_and_becomes_a_note(world, text):
    world.story(STORY, text, NO_STORY)
    assert [f["severity"] for f in world.findings(rule="path-missing")] == ["note"]


@pytest.mark.parametrize(
    "text",
    [
        "## History\n\nIt is short.\n\n## Stories\n\nThe first is `docs/stories/one.md`.",
        "## Current state (2026-06-02)\n\nThe first is `docs/stories/one.md`.",
        "- 2026-06-02: a sprint\n- The first is `docs/stories/one.md`",
        "Legacy exports need a flag.\n\nThe first is `docs/stories/one.md`.",
        "- Deprecated: the wiki\n- The first is `docs/stories/one.md`",
        "Removed items are listed in `docs/stories/one.md`.",
    ],
)
def test_the_past_nearby_excuses_nothing(world, text):
    world.story(STORY, text, NO_STORY)
    assert world.problems() == [("path-missing", "docs/stories/one.md")]


@pytest.mark.parametrize(("name", "problems"), [("session_2026-07-01_stories", 0), ("changelog", 0), ("log-format", 1)])
def test_a_file_named_as_a_log(world, name, problems):
    world.story(STORY, "- `docs/stories/one.md`: new story", NO_STORY, name=name)
    assert len(world.problems()) == problems


@pytest.mark.parametrize(
    "name", ["legacy/site", "_archive/site", "audit_2026-05-05", "blog/site", "day-april-11", "bugs_mar17"]
)
def test_an_unlisted_record_is_a_note_and_is_not_listed(world, name):
    world.remember("kept")
    write(world.memory / f"{name}.md", "# The site\n\nIt had three pages.\n")
    assert {(f["rule"], f["severity"]) for f in world.findings()} == {
        ("index-orphan", "note"),
        ("frontmatter-missing", "note"),
    }
    world.run("fix")
    assert name not in world.index.read_text()


def test_a_skill_that_is_kept_in_the_folder_is_no_problem(world):
    world.remember("kept")
    write(world.memory / "skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship it\n---\nTag, then push.\n")
    assert world.problems() == [] and "index-orphan" in world.rules()


def test_open_work_under_reworked_code_is_not_said_to_be_done(world):
    text = "Cells are built in `src/cell.ts`.\n\n## Known issues\n\n- Borders flicker"
    world.story({"src/cell.ts": code("cell")}, text, {"src/cell.ts": code("tile")})
    (line,) = world.review()["lines"]
    assert line["subject"] == "Borders flicker" and "has been reworked" in line["evidence"]
    assert "open-work" not in world.rules()


def test_a_memory_about_the_rename_itself(world):
    text = "Plan: OLD_MODE → APP_MODE.\n\n`OLD_MODE` stops being read.\n\nGrep for `OLD_MODE` afterwards."
    world.story({"mode.py": "OLD_MODE = 1\n"}, text, {"mode.py": "APP_MODE = 1\n"})
    assert world.problems() == [] and world.review()["verdict"] == "doubtful"


def test_a_subject_is_reported_once_for_each_memory(world):
    world.story(STORY, "Read `docs/stories/one.md`.\n\nFollow `docs/stories/one.md`.", NO_STORY)
    assert [(f["line"], f["other_lines"]) for f in world.findings()] == [(8, [10])]
    assert [line["line"] for line in world.review()["lines"]] == [8, 10]


@pytest.mark.parametrize("how", ["merged and deleted", "pull request", "merged", "squashed", "not merged"])
def test_a_branch_said_to_be_unmerged(world, how):
    world.story({}, "Refunds are on branch `feat/refunds`, not merged yet. Continue there.")
    world.git("switch", "-c", "feat/refunds")
    world.commit({"refund.py": "a = 1\n"})
    world.git("switch", "main")
    if how == "squashed":
        world.git("merge", "--squash", "feat/refunds")
        world.commit()
    elif how != "not merged":
        subject = (
            "Merge pull request #4 from team/feat/refunds" if how == "pull request" else "Merge branch 'feat/refunds'"
        )
        world.git("merge", "--no-ff", "feat/refunds", "-m", subject)
    if how in ("merged and deleted", "pull request"):
        world.git("branch", "-d", "feat/refunds")
    assert world.problems() == ([] if how == "not merged" else [("branch-merged", "feat/refunds")])


@pytest.mark.parametrize(
    "text",
    [
        "- TODO: Guard expressions for types",
        "Guard expressions are not compiled yet.",
        "## Next steps\n\n- Guard expressions",
    ],
)
def test_open_work_that_a_later_commit_speaks_of(world, text):
    world.commit({"a": "0"}, age_days=80, subject="Sketch guard expressions")
    world.story({}, text, {"a": "1"})
    assert world.review()["verdict"] == "fine"
    world.commit({"a": "2"}, subject="Complete guard expressions")
    (line,) = world.review()["lines"]
    assert "Complete guard expressions" in line["evidence"] and not line["proven"]
    assert world.rules() == ["open-work"]


def test_the_working_tree_has_the_last_word(world):
    world.story({"a.ts": CHARGE}, "Call `chargeCard()`.")
    assert world.problems() == []
    write(world.project / "a.ts", "")
    assert "not committed yet" in world.findings()[0]["message"]
    write(world.project / "untracked.ts", CHARGE)
    assert world.problems() == []


FILLER = "\n\nThe queue is drained in order, and each job is tried once more." * 25


@pytest.mark.parametrize(
    ("opening", "description", "filler", "verdict"),
    [
        ("Decision of 2026-05-14: keep the queue.", None, FILLER, "doubtful"),
        ("The queue.", "Queue rework SHIPPED", FILLER, "doubtful"),
        ("Last updated 2026-05-14.", None, FILLER, "wrong"),
        ("The queue.", None, FILLER, "wrong"),
        ("Decision of 2026-05-14: keep the queue.", None, "", "wrong"),
    ],
    ids=["dated", "finished", "kept current", "undated", "short"],
)
def test_a_long_account_of_past_work_goes_to_a_reader(world, opening, description, filler, verdict):
    world.commit({"a.ts": CHARGE}, age_days=70)
    world.remember("m", f"{opening}{filler}\n\nJobs call `chargeCard()`.", description=description, age_days=40)
    world.commit({"a.ts": ""})
    review = world.review()
    assert (review["verdict"], [line["subject"] for line in review["lines"]]) == (verdict, ["chargeCard"])
    assert bool(world.problems()) == (verdict == "wrong")


def test_a_moved_file_is_mended_in_an_account_too(world):
    text = f"Decision of 2026-05-14: keep the queue.{FILLER}\n\nJobs are in `src/jobs.ts`."
    memory = world.story({"src/jobs.ts": code("job")}, text, {"src/jobs.ts": None, "src/queue.ts": code("job")})
    world.run("fix")
    assert "Jobs are in `src/jobs.ts` (renamed to `src/queue.ts` in " in memory.read_text()


def test_a_name_in_the_story_behind_a_rule_is_a_doubt(world):
    world.story({"a.ts": CHARGE}, "Retry once.\n\n**Why:** `chargeCard()` bills twice otherwise.", {"a.ts": ""})
    assert world.problems() == [] and world.review()["verdict"] == "doubtful"


@pytest.mark.parametrize(("is_written_first", "severity"), [(False, "note"), (True, "problem")])
def test_a_name_written_after_its_removal_may_tell_of_it(world, is_written_first, severity):
    world.commit({"a.ts": CHARGE}, age_days=70)
    if not is_written_first:
        world.commit({"a.ts": ""}, age_days=5)
    world.remember("m", "Poistettu: `chargeCard()`.")
    world.hook("checkpoint", "Stop")
    world.commit({"a.ts": ""})
    assert [(f["rule"], f["severity"]) for f in world.findings()] == [("symbol-missing", severity)]
    assert world.review()["verdict"] != "fine"


def test_a_path_through_a_link_that_was_checked_out_as_a_file(world):
    world.story({"skills/ship.md": code("ship")}, "Follow `skills/ship.md`.")
    world.move("skills", "shared/skills")
    write(world.project / "skills", "shared/skills")
    blob = world.git("hash-object", "-w", "skills")
    world.git("config", "core.symlinks", "false")
    world.git("update-index", "--add", "--cacheinfo", f"120000,{blob},skills")
    world.commit()
    assert world.findings() == []


def test_a_value_is_dated_by_the_commit_that_set_it(world):
    world.story(RETRIES[0], "`MAX_RETRIES` is 3.", RETRIES[1])
    world.commit({"src/net.py": "MAX_RETRIES = 7\n"}, subject="Try harder")
    world.commit({"src/net.py": "MAX_RETRIES = 7\nWAIT = 1\n"})
    (finding,) = world.findings(rule="value-changed")
    assert (finding["evidence"]["value"], finding["evidence"]["subject"]) == ("7", "Try harder")


@pytest.mark.parametrize("worked_out", ['body = {"max_tokens": limit()}', 'body["max_tokens"] = limit()'])
def test_a_key_that_is_worked_out_in_one_place_has_no_one_value(world, worked_out):
    probe = 'probe = {"max_tokens": 1}\n'
    before = {"bridge.py": 'body = {"max_tokens": 8192}\n'}
    world.story(before, "We send a high `max_tokens` (8192).", {"bridge.py": f"{worked_out}\n{probe}"})
    assert world.problems() == []


@pytest.mark.parametrize(
    ("parent", "entry", "is_problem"),
    [
        ("`clients/{name}/` - on the shared drive", "output/", False),
        ("`vendor/`", "output/audit.ts", False),
        ("`output/`", "output/audit.ts", True),
        ("`output/`", "audit.ts", True),
        ("Reports", "output/", True),
    ],
)
def test_an_entry_in_a_folders_listing_starts_from_that_folder(world, parent, entry, is_problem):
    moved = {"output/audit.ts": None, "data/trail.ts": code("audit")}
    world.story({"output/audit.ts": code("audit")}, f"- {parent}\n  - `{entry}` - the results", moved)
    assert (("path-moved", entry) in world.problems()) == is_problem


def test_open_work_in_a_long_sentence_is_quoted_from_a_word_on(world):
    text = "The " + "unconditionally " * 9 + "large invoice export is not yet written."
    world.story({}, text)
    world.commit({"export.py": ""}, age_days=10, subject="Write the large invoice export")
    (line,) = world.review()["lines"]
    assert f" {line['subject']}" in text


@pytest.mark.parametrize("name", ["DB_PASSWORD", "JWT_SECRET", "apiKey"])
@pytest.mark.parametrize("stated", ["changeme", "never-so"])
def test_the_new_value_of_a_secret_is_not_shown(world, name, stated):
    before, after = both("c.ts", f'export const {name} = "changeme";\n', f'export const {name} = "Xk29fj3Lq9z";\n')
    world.story(before, f'`{name}` is "{stated}".', after)
    printed = world.run("lint", "--json", status=None) + world.run("review", "--json", status=None)
    assert "Xk29fj3Lq9z" not in printed
    assert ("has another value in c.ts" in printed) == (stated == "changeme" or name.isupper())
