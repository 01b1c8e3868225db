"""A project that has moved on, and a memory folder of any size with 16 kinds of fault and 18 decoys."""

import json
import random

from support.world import memory_text, write

AREAS = "billing search export auth webhook invoice onboarding reports sync inbox catalog alerts"
WORDS = """ledger cursor tenant quota replica rollback canary schema payload digest throttle backlog locale currency
refund coupon receipt audit cohort funnel banner tooltip sidebar upload preview archive shard bucket cache lease retry
timeout batch stream worker router gateway fixture snapshot contract vendor carrier warehouse pallet parcel courier
manifest customs tariff discount voucher balance payout dispute escrow mandate consent avatar profile roster calendar
agenda reminder survey rating comment thread mention badge trial renewal seat licence region cluster sandbox beacon
metric trace sampler histogram outage pager runbook waiver template footer header margin palette glyph caption"""
VERBS = "validate log review cap sort mask version pin stage verify label expire"
TOKEN = "gh" + "p_" + "".join(random.Random(7).sample("abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789", 36))
_FRIDAY = (
    "{} deploy to production on a Friday.\n\n**Why:** The on-call rota is empty at weekends.\n\n"
    "**How to apply:** Check the weekday first and suggest Monday {} Thursday."
)
# Memory, the rule that must find it, and its text.
FAULTS = {
    "friday-release-rule": ("duplicate", _FRIDAY.format("Do not", "to")),
    "tax-rounding": ("index-orphan", "Finance asked for per-line rounding."),
    "review-style": ("frontmatter-missing", "One point per comment."),
    "team-timezone": ("frontmatter-type", "Schedule jobs on Lisbon time."),
    "hotfix-policy": ("link-misspelt", "See also [[no-friday-deploy]]."),
    "route-auditing": ("path-moved", "Call `logAudit()` from `src/lib/audit.ts` before returning."),
    "site-publishing": ("path-moved", "Use `scripts/publish.sh`, never upload by hand."),
    "writing-voice": ("path-missing", "The procedure is in `prompts/voice.md`."),
    "outbound-email": ("path-missing", "All mail goes through `src/legacy/mailer.ts`."),
    "staging-release": ("script-missing", "Run `npm run deploy:staging` once tests pass."),
    "quota-checks": ("symbol-missing", "Call `checkQuotaLegacy()` first."),
    "merge-freeze": ("deadline-passed", "Deadline: 2024-11-30. Hold all merges."),
    "checkout-migration": ("all-done", "- [x] Copy the tables\n- [x] Switch reads\n- [x] Drop the old tables"),
    "ci-access": ("secret", f"The bot signs in with {TOKEN} for now."),
}
DECOYS = {
    "no-friday-deploys": _FRIDAY.format("Never", "through"),
    "editor-setup": "Saved with Windows line ends.",
    "shell-choice": "Saved by PowerShell 5.",
    "bash-tests": "```bash\nif [[ -f package.json ]]; then echo ok; fi\n```",
    "release-calendar": "See [[no-friday-deploys|the Friday rule]] and [[MEMORY]].",
    "new-routes": "Create `src/<area>/route.ts`; tests match `src/**/*.test.ts`. `/api/orders/count` is the model. "
    "Docs: https://example.com/docs/guide.md",
    "announce-process": "Steps are in `docs/Release Notes/process.md`.",
    "service-entry": "See `src/billing/service.ts:1`, then `npm run test`.",
    "bundle-output": "`npm run build` writes `dist/app.js`.",
    "voice-history": "We deleted `prompts/voice.md` on 2024-11-22. Do not recreate it.",
    "spring-launch": "Deadline: 2099-04-01. Agreed on 2024-10-02.\n\n- [x] Draft\n- [ ] Review",
}


def _function(name):
    return f"export function {name}(input: string) {{\n  return input + '{name}';\n}}\n"


def _package(*scripts):
    return json.dumps({"scripts": {script: f"echo {script}" for script in scripts}}, indent=2)


def _build_project(world):
    files = {f"src/{area}/service.ts": _function(f"run{area.title()}") for area in AREAS.split()}
    files |= {
        "package.json": _package("test", "build", "deploy:staging"),
        "src/lib/audit.ts": _function("logAudit"),
        "src/lib/limits.ts": _function("checkQuotaLegacy"),
        "src/legacy/mailer.ts": _function("sendMail"),
        "scripts/publish.sh": "#!/bin/sh\necho publishing the site\n",
        "prompts/voice.md": "Write plainly.\n",
        "docs/Release Notes/process.md": "Tag, then announce.\n",
        ".gitignore": "dist/\n",
        "CLAUDE.md": "# Shop\n\nRun `npm run test` before pushing.\n",
    }
    world.commit(files, age_days=100)
    world.move("src/lib/audit.ts", "src/observability/trail.ts")
    world.move("scripts/publish.sh", "tools/publish.sh")
    world.commit({"prompts/voice.md": None, "src/legacy/mailer.ts": None})
    world.commit({"package.json": _package("test", "build", "ship"), "src/lib/limits.ts": _function("enforceQuota")})


def _ordinary_memories(count, long_hooks):
    """Name, index hook and text of memories that have nothing wrong with them."""
    rng, previous = random.Random(7), "no-friday-deploys"
    for number in range(count):
        area, w, v = rng.choice(AREAS.split()), rng.sample(WORDS.split(), 24), rng.sample(VERBS.split(), 3)
        name, rule = f"{area}-{w[0]}-{number}", f"In {area}, {v[0]} the {w[0]} before the {w[1]}"
        body = (
            f"{rule}. The code is in `src/{area}/service.ts`.\n\n**Why:** The {w[2]} {w[3]} broke the {w[4]} {w[5]} "
            f"for {w[6]}, {w[7]} and {w[8]} customers.\n\n**How to apply:** {v[1].title()} each {w[9]} {w[10]}, then "
            f"{v[2]} the {w[11]} {w[12]}. Watch {', '.join(w[13:20])}. Related: [[{previous}]]."
        )
        tail = f"; this also covers the {w[20]}, the {w[21]} and the {w[22]}, because the {w[23]} depends on that order"
        kind = ("feedback", "project", "reference", "feedback", "user")[number % 5]
        yield name, rule + (tail + " being kept in every release") * long_hooks, memory_text(name, body, kind, rule)
        previous = name


def _named_memories(clean):
    edits = {
        "editor-setup": lambda text: text.replace("\n", "\r\n"),
        "shell-choice": lambda text: "\ufeff" + text,
        "review-style": lambda text: text.split("---\n\n")[1],
        "team-timezone": lambda text: text.replace("type: project", "type: misc"),
    }
    bodies = DECOYS if clean else {**DECOYS, **{name: body for name, (_, body) in FAULTS.items()}}
    for name, body in bodies.items():
        yield name, f"always follow the {name} rule", edits.get(name, str)(memory_text(name, body))
    if not clean:
        yield "notes", "misc notes", memory_text("notes", "Never use floats.", description="Money is integer cents")


def plant(world, count=130, clean=False):
    _build_project(world)
    named = list(_named_memories(clean))
    ordinary = list(_ordinary_memories(count - len(named), not clean))
    entries = []
    for name, hook, text in named + ordinary:
        write(world.memory / f"{name}.md", text, age_days=40)
        entries += [f"- [{name.replace('-', ' ').capitalize()}]({name}.md) — {hook}"] * (name != "tax-rounding")
    write(world.memory / "blog-index.md", "# Blog index\n\n" + "\n".join(entries[-8:]) + "\n")
    lines = ["# Memory index", "", "- For blog work, read [the blog index](blog-index.md) first"]
    if not clean:
        lines.append("- [Old deploy steps](old-deploy-steps.md) — deploy with the blue-green script")
    for number, entry in enumerate(entries[:-8]):
        if not clean and number % 3 == 0 and number < 130:
            lines += ["", f"## Conventions for the storefront, the back office and the partner portal ({number})"]
        lines.append(entry)
    write(world.index, "\n".join(lines) + "\n")
