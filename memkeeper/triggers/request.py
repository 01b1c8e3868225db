"""What Claude is asked when it saves a rule with no triggers. It holds the whole syntax, so no skill is needed."""

SYNTAX = r"""  triggers:
    - run: '\bgit\b.*\bpush\b.*\s(--force|-f)\b'  # regex, searched in each shell command by itself, without quoted messages
      unless: '--force-with-lease'  # optional, with any kind
      example: 'git push -f origin main'  # must fire; a `counterexample` must not
    - edit: ['src/**/*.ts', '!*.test.ts']  # Write or Edit of these files; globs as in .gitignore
      adds: 'console\.log\('  # regex, in all the new lines; `removes` is for old ones; with neither, any edit
    - tool: 'Bash|mcp__github__.*'  # regex for a tool's whole name
      input: 'Co-Authored-By'  # searched in all its arguments: messages, pipes, heredocs and paths too
      then: ask
    - prompt: 'deploy|release'  # shows you the rule with such a prompt
`then`: `stop` (the default) refuses a matching call and quotes the rule; `once` does so only for a session's first, for "before X, do Y" and for what no pattern can tell; `ask` puts the call to the person.
Cover each way that you might break the rule: other spellings, flags and tools, every file that it is about, and a shell command in place of an edit. Match the breach and not the whole topic, so that a call which obeys goes through. Add a `prompt` where a kind of request calls for the rule. Keep regexes in single quotes. If the rule has no such moment, write `triggers: []`."""  # noqa: E501


def request_for(quoted_name: str) -> str:
    return (
        f"memkeeper: {quoted_name} is a rule with no triggers, so nothing will stop a call that breaks it. "
        f"Add them now with Edit, under `metadata:` in its frontmatter, in this syntax:\n{SYNTAX}"
    )
