"""What Claude is asked when it saves a rule with no triggers. It holds the whole syntax, so no skill is needed."""

_SAMPLE = r"""  triggers:
    - run: '\bgit\b.*\bpush\b.*\s(--force|-f)\b'  # regex, searched in each shell command, but not in quoted messages
      unless: '--force-with-lease'  # optional, with any kind; searched in the same text
      example: 'git push -f origin main'  # must fire; a `counterexample` must not
    - edit: ['src/**/*.ts', '!*.test.ts']  # a Write or Edit of these files; globs as in .gitignore
      adds: 'console\.log\('  # regex, searched in the new lines; `removes`, in those that go; with neither, any edit
      example: 'console.log(total)'
    - tool: 'Bash|mcp__github__.*'  # regex for a tool's whole name
      input: 'Co-Authored-By'  # searched in its arguments, raw and as JSON: messages, pipes and heredocs too
      then: ask
    - prompt: 'deploy|release'  # shows you the rule with such a prompt, and stops nothing
"""
_ADVICE = (
    "`then`: `stop` (the default) refuses a matching call and quotes the rule; `once` does so only for the first in a "
    "session; `ask` puts the call to the person.\n"
    "Aim to catch every breach, and to let everyday work and calls that obey go through.\n"
    "- For each thing that the rule forbids, match its shortest telling sign, since you may spell the rest otherwise. "
    "Cover every file and tool that could do it, and shell commands that write those files.\n"
    '- Only where the breach is something left out ("before X, do Y", "X also needs Y"), match X with `once`: that '
    "command, that construct, or the few files that the rule names. Never a whole language or source tree.\n"
    "- Give each trigger the closest call that obeys as its `counterexample`, and let that through with `unless`.\n"
    "- Add `prompt` where a kind of request calls for the rule. If it has no moment, write `triggers: []`.\n"
    "Regexes are Python's, and go in single quotes."
)
SYNTAX = _SAMPLE + _ADVICE


def request_for(quoted_name: str) -> str:
    return (
        f"memkeeper: {quoted_name} is a rule with no triggers, so nothing will stop a call that breaks it. "
        f"Add them now with Edit, under `metadata:` in its frontmatter, in this syntax:\n{SYNTAX}"
    )
