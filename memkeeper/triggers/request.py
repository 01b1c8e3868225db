"""What Claude is asked when it saves a rule with no triggers. It holds the whole syntax, so no skill is needed."""

_SAMPLE = r"""  triggers:
    - run: '\bgit\b.*\bpush\b.*\s(--force|-f)\b'  # regex, searched in one shell command at a time, less quoted text
      unless: '--force-with-lease'  # optional, with any kind; if found in that text, nothing fires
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
    "`then`: `stop` (the default) refuses a matching call and quotes the rule; `once` does so only for the rule's "
    "first in a session; `ask` puts the call to the person.\n"
    "Aim to catch every breach, and to let everyday work and calls that obey go through.\n"
    "- Imagine five different ways that you might break the rule: in other words, in a new file, with another tool, "
    "through the shell (which `edit` does not see). Match the shortest telling sign of each, with wide globs.\n"
    '- Only where the breach is something left out ("before X, do Y", "X also needs Y"), match X with `once`, and put '
    "the sign of Y in `unless`. X is a command, a construct, or a change to the very files that the rule is about, "
    "and never everyday editing.\n"
    "- Give each trigger the closest call that obeys as its `counterexample`.\n"
    "- Add `prompt` where a kind of request calls for the rule. "
    "If it is about no call and no request, write `triggers: []`.\n"
    "Regexes are Python's, and go in single quotes."
)
SYNTAX = _SAMPLE + _ADVICE


def request_for(quoted_name: str) -> str:
    return (
        f"memkeeper: {quoted_name} is a rule with no triggers, so nothing will stop a call that breaks it. "
        f"Add them now with Edit, in its frontmatter (under `metadata:` if it has that), in this syntax:\n{SYNTAX}"
    )
