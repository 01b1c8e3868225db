"""What Claude is asked when it saves a rule with no triggers. It holds the whole syntax, so no skill is needed."""

_SAMPLE = r"""  triggers:
    - run: '\bgit\b.*\bpush\b.*\s(--force|-f)\b'  # regex, searched in each shell command, but not in quoted messages
      unless: '--force-with-lease'  # optional, with any kind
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
    "`then`: `stop` (the default) refuses a matching call and quotes the rule; `ask` puts the call to the person; "
    '`once` refuses only the first in a session, and is only for a rule that says "before X, do Y".\n'
    "Every stop costs a turn, so a call that obeys the rule must go through. Match the breach itself, never just its "
    "topic or its files, and put the sign of obeying in `unless`. Cover each form of the breach: other spellings, "
    "flags, files and tools. Try a `counterexample` that nearly breaks the rule. Where a call's text cannot show the "
    "breach, use `prompt`, with the words that a person would really type, or else write `triggers: []`. "
    "Keep regexes in single quotes."
)
SYNTAX = _SAMPLE + _ADVICE


def request_for(quoted_name: str) -> str:
    return (
        f"memkeeper: {quoted_name} is a rule with no triggers, so nothing will stop a call that breaks it. "
        f"Add them now with Edit, under `metadata:` in its frontmatter, in this syntax:\n{SYNTAX}"
    )
