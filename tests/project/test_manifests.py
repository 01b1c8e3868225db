"""Manifests are read as their own tools read them."""

import json

import pytest

from memkeeper.claims.mentions import path_mentions, without_braces
from memkeeper.project import manifests, ranges, targets
from memkeeper.project.git import Git
from memkeeper.project.recent import recent_changes


def package(file="package.json", **tables):
    return {file: json.dumps(tables)}


def cargo(*lines):
    return {"Cargo.toml": "\n".join(["[dependencies]", *lines, ""])}


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        ("<6,>=4.2", (5,), (6,)),
        ("~=3.11.2", (3, 11), (3, 12)),
        (">=3.9,!=3.10.*", (3, 13), (3, 10)),
        ("==2024.1.2.3", (2024,), (2023,)),
        (">3.1.2,<3.1.9", (3, 1), (3, 2)),
        ("^3.9", (3, 11), (3, 8)),
        ("^0.4.2", (0, 4), (0, 5)),
        ("17.0.0 - 19.2.0", (18,), (20,)),
        (">= 18 < 20 || 22.x", (22,), (20,)),
        ("^1.2, <1.5", (1,), (2,)),
        ("19.0.0-rc.1", (19,), (18,)),
        ("v2.1.0+incompatible", (2,), (1,)),
        ("3.12.1", (3,), (3, 11)),
    ],
)
def test_a_range(written, inside, outside):
    allowed = ranges.plain(written)
    assert (ranges.allows(allowed, inside), ranges.allows(allowed, outside)) == (True, False)


@pytest.mark.parametrize(
    "written", ["latest", "lts/iron", "file:../v2", "github:jo/react#v18", "workspace:^", "1.2.3.4"]
)
def test_what_is_no_range_rules_nothing_out(written):
    assert ranges.allows(ranges.plain(written), (7,)) is None


@pytest.mark.parametrize(
    "line",
    [
        "arrow==1.3.0 \\\r\n    --hash=sha256:ab12  # via shop",
        "\ufeffarrow[tz]>=1 ; python_version > '3'",
        "-e git+https://jo:pw@git.invalid/fork.git@1.3#egg=arrow",
        "git+ssh://git@git.invalid/forks/arrow.git@main",
        "arrow @ https://files.invalid/a.zip",
        "./wheels/arrow-1.3.0-py3-none-any.whl",
        "-r other/base.txt\n--index-url https://index.invalid/simple\narrow",
    ],
)
def test_a_requirement(line):
    assert list(manifests.declarations("requirements.txt", line.encode())) == [("dependency", "arrow")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "arrow=1.3.0\n"),
        ("requirements.txt", "<<<<<<< HEAD\n=======\narrow\n>>>>>>> main\n"),
        ("pyproject.toml", '[project]\ndependencies = ["arrow 1.3"]\n'),
        ("go.mod", "require (\n\texample.invalid/arrow\n)\n"),
        ("go.mod", "<<<<<<< HEAD\ngo 1.22\n=======\n>>>>>>> main\n"),
        ("pnpm-workspace.yaml", "catalog:\n\tarrow: 1\n"),
    ],
)
def test_a_line_that_the_tool_would_refuse_is_not_passed_over(name, text):
    assert manifests.declarations(name, text.encode()) is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "-e .[dev]\n.\n--pre\n${EXTRA}\n\n  # none\narrow\n"),
        ("pyproject.toml", '[dependency-groups]\ndev = [{include-group = "test"}, "arrow"]\n'),
        ("package.json", '{"dependencies": {"arrow": "1"}, "devDependencies": null, "scripts": [], "engines": null}'),
        ("go.mod", "require(\r\n\tarrow v1.0.0 // indirect\r\n)\r\nretract [v1.0.0, v1.0.5]\r\nrequire ()\r\n"),
    ],
)
def test_what_the_tool_accepts_is_read(name, text):
    assert list(manifests.declarations(name, text.encode())) == [("dependency", "arrow")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A = lint\nA += types\nALL := $(A) docs\n${ALL}: x\n\techo a: b\n", "lint types docs"),
        ("lint \\\r\n  types: x # docs: y\r\n", "lint types"),
        ("define HELP\nusage: make\nendef\nURL = http://a\n.PHONY: ship\n", "ship"),
        ("ifeq ($(OS),a:b)\nlint docs &: x\nendif\n$(info Building: $(OS))\n", "lint docs"),
        ("$(OUT)/app test-%: x\n", "%/app test-%"),
        ("$(addprefix test-,$(wildcard *)): x\n", targets.COMPUTED),
        ("A = $(A) $(A) $(A) $(A) $(A) $(A) $(A) $(A) $(A)\n$(A): x\n", targets.COMPUTED),
        ("include ../shared/rules\n", targets.COMPUTED),
        ("include .env\n-include deps\n", ""),
    ],
)
def test_make_targets(text, names):
    assert set(targets.make_targets(text)) == set(names.split())


def go_mod(*majors):
    return {"go.mod": "".join(f"require github.com/jackc/pgx/v{n} v{n}.3.0\n" for n in majors)}


def catalog(version):
    return {"pnpm-workspace.yaml": f"catalogs:\n  web:\n    react: {version}\n"}


# The memory, and the project as it first is, as it is while the memory still holds, and as it is once it does not.
STORIES = {
    "peer": (
        "It works with React 18.",
        package(devDependencies={"react": "^18.2.0"}),
        package(devDependencies={"react": "^19.0.0"}, peerDependencies={"react": "^18 || ^19"}),
        package(devDependencies={"react": "^19.0.0"}),
    ),
    "go": ("The reports use pgx v4.", go_mod(4), go_mod(4, 5), go_mod(5)),
    "catalog": (
        "It is on React 18.",
        package(dependencies={"react": "^18.2.0"}),
        package(dependencies={"react": "catalog:web"}) | catalog("^18.2.0"),
        catalog("^19.0.0"),
    ),
    "include": (
        "Run `make lint`.",
        {"Makefile": "lint:\n"},
        {"Makefile": "include tools/names\n$(CHECKS):\n", "tools/names": "include Makefile\nCHECKS = lint\n"},
        {"tools/names": "CHECKS = style\n"},
    ),
    "just": (
        "Run `just ship`.",
        {"justfile": "ship:\n"},
        {"justfile": None, ".justfile": "ship:\n"},
        {".justfile": "up:\n"},
    ),
    "toml 1.1": (
        "Format dates with `chrono`.",
        cargo('chrono = "0.4"'),
        cargo("chrono = {", 'version = "0.4",', "}"),
        cargo("jiff = {", 'version = "0.2",', "}"),
    ),
    "braces": (
        "It is in `{src/pay,lib/core/tax}.ts`.",
        {"src/pay.ts": "pay()\n", "lib/core/tax.ts": "tax()\n"},
        {"src/pay.ts": "charge()\n"},
        {"lib/core/tax.ts": None},
    ),
    "union": (
        'The default is `retryMode: "eager"`.',
        {"job.ts": 'enum Mode { A = "eager" }\nconst job = {\n  retryMode: "eager",\n};\n'},
        {"job.ts": 'enum Mode { A = "eager" }\nconst job = {\n  retryMode: "patient",\n};\n'},
        {"job.ts": 'const job = {\n  retryMode: "patient",\n};\n'},
    ),
}


@pytest.mark.parametrize(("text", "first", "harmless", "last"), STORIES.values(), ids=STORIES)
def test_only_the_last_change_is_a_problem(world, text, first, harmless, last):
    world.story(first, text, harmless)
    assert world.problems() == []
    world.commit(last)
    assert len(world.problems()) == 1


def test_a_commit_to_any_kind_of_manifest_leads_to_the_memories(world):
    world.commit(catalog("^18.2.0") | {"tools/checks.mk": "lint:\n"}, age_days=1)
    world.commit(catalog("^19.0.0") | {"tools/checks.mk": "style:\n"})
    assert {b"react", b"lint"} <= recent_changes(Git(str(world.project)), 1, 600, with_deletions=False).lost_words


def test_a_target_that_make_may_work_out_is_only_a_doubt(world):
    world.story({"Makefile": "test-api:\n"}, "Run `make test-api`.", {"Makefile": "$(addprefix test-,api web):\n"})
    assert [finding["severity"] for finding in world.findings(rule="script-missing")] == ["note"]


def test_a_script_of_the_project_next_door_is_not_ours(world):
    text = "Run `cd ../store && npm run deploy`, `npm --prefix /srv/blog run up` and `cd ~/shop && npm run ship`."
    world.story(package(scripts={"deploy": "a", "up": "b", "ship": "c"}), text, package(scripts={}))
    assert world.problems() == [("script-missing", "ship")]


@pytest.mark.parametrize(
    ("text", "is_checked"),
    [
        ("`dayjs` formats dates.", False),
        ("It is on React 18.", False),
        ("Run `npm run ship`.", False),
        ("Step 3.", True),
    ],
)
def test_a_claim_on_a_manifest_that_cannot_be_parsed_is_unchecked(world, text, is_checked):
    sound = package(dependencies={"dayjs": "^1", "react": "^18"}, scripts={"ship": "up"})
    world.story(sound, text, {"package.json": "<<<<<<< HEAD\n{}"})
    printed = world.run("lint", status=None)
    assert ("package.json cannot be parsed" in printed) != is_checked
    assert world.problems() == []


def test_a_broken_version_in_between_hides_no_change(world):
    world.story(cargo('chrono = "0.4"'), "Format dates with `chrono`.", cargo("<<<<<<<"))
    world.commit(cargo('jiff = "0.2"'))
    assert world.problems() == [("dependency-missing", "chrono")]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("src/{a/x,b/y}.ts", ["src/a/x.ts", "src/b/y.ts"]),
        ("{src,lib/{core,util}}/a.ts", ["src/a.ts", "lib/core/a.ts", "lib/util/a.ts"]),
        ("users/{id}/a.ts", []),
        ("{a,b}/{x,y}.ts", []),
    ],
)
def test_a_path_in_braces(written, meant):
    assert [path for mention in path_mentions(f"See {written}.") for path in without_braces(mention.text)] == meant
