"""A package script, or a make or just target, is said to be there to run."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.mentions import Mention
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, UNKNOWN, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project.declared import Withdrawal
from memkeeper.project.targets import COMPUTED

_NOUNS = {"npm": "package script", "make": "make target", "just": "just recipe"}
_CUES = ("npm ", "yarn ", "bun ", "make ", "just ")
_COMMAND = lazy_regex(r"(?<![\w/.-])(npm|pnpm|yarn|bun|make|just) +([^`\n;&|#'\"]{1,200})")
_NAME = lazy_regex(r"(\w(?:[\w:.-]*\w)?)[.,)]*")
_COMMAND_START = lazy_regex(r"(?:[`\n;$]|&&)[ \t]*(?:(?:sudo|time|\w+=\S*) +)*\Z")
_TAKES_VALUE = {"--filter", "-F", "-C", "--dir", "--cwd", "--prefix", "-w", "--workspace", "workspace", "-f", "--file"}
_FOLDER = lazy_regex(r"""(?<![\w-])(?:cd|pushd|-C|--prefix|--dir|--cwd)[ =]+["']?([^\s"'`;&]+)""")
_BUILT_IN = {"install", "add", "remove", "update", "upgrade", "link", "pack", "publish", "audit", "dlx", "exec"}


def find(page: Page) -> Iterator[Claim]:
    """`value` is npm, which stands for pnpm, yarn and bun too, or make or just."""
    if not any(cue in page.text for cue in _CUES):
        return
    for match in _COMMAND.finditer(page.text):
        runner = match[1]
        words = _operands(page.text, *match.span(2))
        if runner in ("make", "just"):
            targets = _targets(runner, words) if _starts_command(page, match.start()) else []
        else:
            targets = _package_script(runner, words, page.is_quoted(match.start()))
            runner = "npm"
        for target in targets:
            if name := _NAME.fullmatch(target.text):
                yield Claim("script", target.start, name[1], runner)


def _operands(text: str, start: int, end: int) -> list[Mention]:
    """The words, less options, their values and assignments."""
    found = []
    previous = ""
    for word in re.finditer(r"\S+", text[start:end]):
        is_option = word[0] in _TAKES_VALUE or previous in _TAKES_VALUE or word[0].startswith("-")
        if not is_option and "=" not in word[0]:
            found.append(Mention(start + word.start(), word[0]))
        previous = word[0]
    return found


def _starts_command(page: Page, offset: int) -> bool:
    """`make` and `just` are English words too."""
    return page.is_quoted(offset) and bool(_COMMAND_START.search(page.text, max(0, offset - 80), offset))


def _targets(runner: str, words: list[Mention]) -> list[Mention]:
    """After a recipe come its arguments."""
    return words if runner == "make" else words[:1]


def _package_script(runner: str, words: list[Mention], is_quoted: bool) -> list[Mention]:
    if not words:
        return []
    first = words[0].text
    if first in ("run", "run-script"):
        return words[1:2]
    if not is_quoted or runner == "bun" or first in _BUILT_IN:
        return []
    if runner == "npm" and first not in ("test", "start"):
        return []
    return words[:1]


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    declared = inquiry.project.declared
    noun = _NOUNS[claim.value]
    if _is_declared(claim, inquiry):
        return Verdict(claim, HOLDS)
    if _runs_in_another_project(claim, inquiry):
        return None
    if unparsed := declared.unparsed_with(claim.subject):
        inquiry.project.gaps.extend(unparsed)
        return None
    for withdrawal in declared.withdrawn.get((claim.value, claim.subject), []):
        if _still_runs_as_a_program(claim, withdrawal, inquiry):
            return None
        held = inquiry.origins.precede(claim, withdrawal.touch)
        state = DOUBTFUL if (claim.value, COMPUTED) in declared.by(withdrawal.touch.path) else BROKEN
        return Verdict(claim, state, Evidence("script-removed", withdrawal.touch.commit, value=noun), held)
    inquiry.project.gaps.extend(declared.gaps)
    context = inquiry.context(claim)
    says_run = claim.value != "npm" or context.before.endswith("run ")  # without it, the word may be built in
    may_be_computed = (claim.value, COMPUTED) in declared.now
    if says_run and declared.names(claim.value) and not may_be_computed and not tense.needs_no_subject(context):
        return Verdict(claim, UNKNOWN, Evidence("script-unknown", value=noun))
    return None


def _runs_in_another_project(claim: Claim, inquiry: Inquiry) -> bool:
    """As in `cd ../storefront && npm run deploy`. The last folder that the command or its block names counts."""
    markup = inquiry.page.markup
    starts = [start for start, end in (*markup.spans, *markup.code) if start <= claim.start < end]
    folders = _FOLDER.findall(inquiry.page.text, starts[0], claim.start) if starts else []
    if not folders or not re.match(r"\.\.[/\\]\w|[/~]|[A-Za-z]:", folders[-1]):
        return False
    parts = re.split(r"[/\\]", folders[-1].lower())
    is_back_and_down = len(folders) > 1 and inquiry.project.files.present.ending_with(parts[-1])  # cd api, cd ../web
    return not is_back_and_down and inquiry.setting.project_names.isdisjoint(parts)


def _still_runs_as_a_program(claim: Claim, withdrawal: Withdrawal, inquiry: Inquiry) -> bool:
    """`yarn tsc` needs no script, as long as the package that brings `tsc` has stayed."""
    if not withdrawal.version or not inquiry.context(claim).before.endswith(("yarn ", "pnpm ")):
        return False
    declared = inquiry.project.declared
    for name in declared.dropped_names:
        if any(other.touch == withdrawal.touch for other in declared.withdrawn.get(("dependency", name), [])):
            return False
    return True


def _is_declared(claim: Claim, inquiry: Inquiry) -> bool:
    declared = inquiry.project.declared
    if (claim.value, claim.subject) in declared.now:
        return True
    if claim.value == "npm":  # pnpm and yarn also run a dependency's program by its name
        return ("dependency", claim.subject) in declared.now and not inquiry.context(claim).before.endswith("run ")
    patterns = [name.replace("%", "*") for name in declared.names(claim.value) if "%" in name]
    return any(fnmatchcase(claim.subject, pattern) for pattern in patterns)
