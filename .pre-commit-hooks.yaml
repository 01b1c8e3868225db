- id: memkeeper-lint
  name: memkeeper lint
  description: Check a committed Claude Code memory folder against the repository.
  entry: memkeeper lint
  args: [.claude/memory]
  language: python
  # A commit that moves code makes memory stale without touching it.
  always_run: true
  pass_filenames: false
