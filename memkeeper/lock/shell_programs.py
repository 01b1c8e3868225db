"""Which of a program's arguments are paths that it writes. To add a program, add a row to a table here."""

import os

from memkeeper.lock.targets import CONTENT, ENTRY, FILE, TREE, Write, absolute, something_in


class Arguments:
    """A program's options and operands. Lists of options are written as one string, such as "-t --target"."""

    def __init__(self, words: list[str], with_values: str = "", options_come_first: bool = False) -> None:
        self.operands: list[str] = []
        self._values: dict[str, str] = {}
        self._with_values = with_values.split()
        self._unread = iter(words)
        for word in self._unread:
            if word == "--":
                self.operands += self._unread
            elif word.startswith("--"):
                self._read_long(word)
            elif word.startswith("-") and word != "-":
                self._read_short(word)
            else:
                self.operands.append(word)
                if options_come_first:
                    self.operands += self._unread

    def _read_long(self, word: str) -> None:
        option, equals, value = word.partition("=")
        if not equals and option in self._with_values:
            value = next(self._unread, "")
        self._values[option] = value

    def _read_short(self, word: str) -> None:
        for end, letter in enumerate(word[1:], start=2):
            option = f"-{letter}"
            if option in self._with_values:
                self._values[option] = word[end:] or next(self._unread, "")
                return
            self._values[option] = ""
            if f"{option}?" in self._with_values:  # the rest of the word is its value, as in -i.bak
                return

    def has(self, options: str) -> bool:
        return any(option in self._values for option in options.split())

    def values(self, options: str) -> list[str]:
        return [self._values[option] for option in options.split() if self._values.get(option)]

    def value(self, options: str) -> str:
        return next(iter(self.values(options)), "")


def program_name(word: str) -> str:
    name = os.path.basename(word).removesuffix(".exe")
    if name in _GNU_NAMES:
        return name[1:]
    return name


def writes_of(program: str, words: list[str], cwd: str) -> list[Write]:
    """The paths may be relative to `cwd`."""
    if program in _RULES:
        rule, with_values = _RULES[program]
        arguments = Arguments(words, with_values)
        if arguments.has("--help --version --dry-run"):
            return []
        return rule(arguments, cwd)
    if program in _OUTPUT_OPTIONS:
        options = _OUTPUT_OPTIONS[program]
        return _contents(Arguments(words, options).values(options))
    if program in _IN_PLACE:
        switches, script_options, other_values = _IN_PLACE[program]
        return _edit_in_place(Arguments(words, f"{script_options} {other_values}"), switches, script_options)
    if program == "dd":
        return _contents([word.removeprefix("of=") for word in words if word.startswith("of=")])
    if program == "tar":
        return _tar(words)
    if program == "git":
        return _git(words)
    return []


def _contents(paths: list[str]) -> list[Write]:
    return [(path, CONTENT) for path in paths if path != "-"]


def _each_operand(arguments: Arguments, cwd: str) -> list[Write]:
    return _contents(arguments.operands)


def _after_the_first(arguments: Arguments, cwd: str) -> list[Write]:
    return _contents(arguments.operands[1:])


def _remove(arguments: Arguments, cwd: str) -> list[Write]:
    if arguments.has("-r -R --recursive"):
        return _take_away(arguments, cwd)
    if arguments.has("-d --dir"):
        return _unlink(arguments, cwd)
    return [(path, FILE) for path in arguments.operands]


def _unlink(arguments: Arguments, cwd: str) -> list[Write]:
    return [(path, ENTRY) for path in arguments.operands]


def _take_away(arguments: Arguments, cwd: str) -> list[Write]:
    return [(path, TREE) for path in arguments.operands]


def _make_folders(arguments: Arguments, cwd: str) -> list[Write]:
    return [(path, ENTRY) for path in arguments.operands if not os.path.isdir(absolute(path, cwd))]


def _sources_and_target(arguments: Arguments) -> tuple[list[str], str]:
    folder = arguments.value("-t --target-directory")
    if folder:
        return arguments.operands, f"{folder}/"
    if len(arguments.operands) < 2:
        return [], ""
    return arguments.operands[:-1], arguments.operands[-1]


def arrivals(sources: list[str], target: str, cwd: str) -> list[Write]:
    """Where copies land: in the target if that is a folder, or else on it."""
    if not target.endswith("/") and not os.path.isdir(absolute(target, cwd)):
        return _contents([target])
    return _contents([f"{target}/{os.path.basename(source.rstrip('/'))}" for source in sources])


def _copy(arguments: Arguments, cwd: str) -> list[Write]:
    sources, target = _sources_and_target(arguments)
    if arguments.has("-T --no-target-directory"):
        return _contents([target])
    return arrivals(sources, target, cwd)


def _move(arguments: Arguments, cwd: str) -> list[Write]:
    sources, _ = _sources_and_target(arguments)
    return _copy(arguments, cwd) + [(source, TREE) for source in sources]


def _install(arguments: Arguments, cwd: str) -> list[Write]:
    if arguments.has("-d --directory"):
        return _make_folders(arguments, cwd)
    return _copy(arguments, cwd)


def _link(arguments: Arguments, cwd: str) -> list[Write]:
    sources, target = _sources_and_target(arguments)
    if not sources:
        return arrivals(arguments.operands, ".", cwd)
    if arguments.has("-n -h -T --no-dereference") and os.path.islink(absolute(target, cwd)):
        return [(target, ENTRY)]
    return [(path, ENTRY) for path, _ in arrivals(sources, target, cwd)]


def _is_remote(path: str) -> bool:
    host, colon, _ = path.partition(":")
    is_drive = os.name == "nt" and len(host) == 1
    return bool(colon) and "/" not in host and not is_drive


def _send(arguments: Arguments, cwd: str) -> list[Write]:
    """scp and rsync, for which `folder/` means what is in the folder."""
    if len(arguments.operands) < 2 or arguments.has("-n --list-only"):
        return []
    *sources, target = arguments.operands
    writes = []
    if arguments.has("--remove-source-files"):
        writes += [(source, TREE) for source in sources if not _is_remote(source)]
    if not _is_remote(target):
        names = [f"{source}." if source.endswith("/") else source.rpartition(":")[2] for source in sources]
        writes += arrivals(names, target, cwd)
    return writes


def _edit_in_place(arguments: Arguments, switches: str, script_options: str) -> list[Write]:
    if not arguments.has(switches) or arguments.value("-i") not in ("", "inplace"):
        return []
    files = [operand for operand in arguments.operands if operand not in _BSD_BACKUP_SUFFIXES]
    if script_options and not arguments.has(script_options):
        files = files[1:]
    return _contents([file for file in files if not _is_awk_assignment(file)])


def _is_awk_assignment(operand: str) -> bool:
    name, equals, _ = operand.partition("=")
    return bool(equals) and name.isidentifier()


def _compress(arguments: Arguments, cwd: str) -> list[Write]:
    if arguments.has("-c -t -l --stdout --test --list"):
        return []
    return _contents(arguments.operands)


def _convert_line_ends(arguments: Arguments, cwd: str) -> list[Write]:
    if arguments.has("-i --info -O --to-stdout"):
        return []
    if arguments.has("-n --newfile"):
        return _contents(arguments.operands[1::2])
    return _contents(arguments.operands)


def _rename(arguments: Arguments, cwd: str) -> list[Write]:
    """One `rename` takes an expression before the files, and another takes two words."""
    if arguments.has("-n --no-act") or not arguments.operands:
        return []
    is_expression = arguments.operands[0].startswith(("s/", "s|", "s#", "y/"))
    first_file = 1 if is_expression else 2
    return [(path, ENTRY) for path in arguments.operands[first_file:]]


def _curl(arguments: Arguments, cwd: str) -> list[Write]:
    folder = arguments.value("--output-dir")
    if arguments.has("-O --remote-name"):
        return _contents([something_in(folder)])
    return _contents([os.path.join(folder, path) for path in arguments.values("-o --output")])


def _wget(arguments: Arguments, cwd: str) -> list[Write]:
    if arguments.has("-O --output-document --spider"):
        return _contents(arguments.values("-O --output-document"))
    return _contents([something_in(arguments.value("-P --directory-prefix"))])


def _zip(arguments: Arguments, cwd: str) -> list[Write]:
    moved = arguments.operands[1:] if arguments.has("-m --move") else []
    return _contents(arguments.operands[:1]) + [(path, TREE) for path in moved]


def _unzip(arguments: Arguments, cwd: str) -> list[Write]:
    if arguments.has("-l -p -t -v -c -z -Z"):
        return []
    return _contents([something_in(arguments.value("-d"))])


def _patch(arguments: Arguments, cwd: str) -> list[Write]:
    folder = arguments.value("-d --directory")
    files = arguments.values("-o --output") or arguments.operands[:1]
    if not files:
        return _contents([something_in(folder)])
    return _contents([os.path.join(folder, file) for file in files])


def _tar(words: list[str]) -> list[Write]:
    if words and not words[0].startswith("-"):  # as in `tar xzf`
        letters = "".join(sorted(words[0], key="f".__eq__))  # `f` goes last, to take the next word
        words = [f"-{letters}", *words[1:]]
    arguments = Arguments(words, "-f -C -T -X -I --file --directory --exclude --files-from")
    folder = arguments.value("-C --directory")
    if arguments.has("-x --extract") and not arguments.has("-O --to-stdout"):
        return _contents([something_in(folder)])
    if not arguments.has("-c -r -u --create --append --update"):
        return []
    removed = arguments.operands if arguments.has("--remove-files") else []
    return _contents(arguments.values("-f --file")) + [(os.path.join(folder, path), TREE) for path in removed]


def _git(words: list[str]) -> list[Write]:
    before_verb = Arguments(words, "-C -c --git-dir --work-tree", options_come_first=True)
    if not before_verb.operands:
        return []
    verb, *rest = before_verb.operands
    folder = before_verb.value("--work-tree -C")
    return [(os.path.join(folder, path), ENTRY) for path in _changed_by_git(verb, rest)]


def _changed_by_git(verb: str, words: list[str]) -> list[str]:
    arguments = Arguments(words, "-s -e -m --source --exclude --message")
    only_the_index = arguments.has("--cached --staged -S") and not arguments.has("--worktree -W")
    if only_the_index or arguments.has("-n --dry-run --check --stat --help"):
        return []
    if verb in ("rm", "mv", "restore"):
        return arguments.operands
    if verb == "checkout" and "--" in words:
        return words[words.index("--") + 1 :]
    if verb == "clean":
        return arguments.operands or [something_in("")]
    discards = (verb == "reset" and arguments.has("--hard")) or (verb == "checkout" and "." in words)
    stashes = verb == "stash" and arguments.operands[:1] in ([], ["push"], ["pop"], ["apply"])
    if discards or stashes or verb in ("apply", "pull", "merge", "rebase", "revert", "cherry-pick"):
        return [something_in("")]
    return []


_BSD_BACKUP_SUFFIXES = ("", ".bak", ".orig", ".old")  # on macOS, sed takes one as a word of its own after -i
_GNU_NAMES = ("gsed", "gawk", "gcp", "gmv", "grm", "gln", "gtar", "gtouch", "gtee", "gtruncate", "gfind", "gxargs")
_RSYNC_VALUES = (
    "-e -f -T -B -M --rsh --exclude --include --filter --exclude-from --include-from --files-from --log-file --chmod "
    "--chown --link-dest --compare-dest --copy-dest --backup-dir --suffix --bwlimit --timeout --port --max-size "
    "--min-size --rsync-path --temp-dir --partial-dir --password-file --out-format --info --max-delete"
)
# A program's rule, and its options that take a value.
_RULES = {
    "rm": (_remove, ""),
    "rmdir": (_unlink, ""),
    "unlink": (_remove, ""),
    "trash": (_take_away, ""),
    "trash-put": (_take_away, ""),
    "shred": (_each_operand, "-n -s --iterations --size"),
    "tee": (_each_operand, ""),
    "sponge": (_each_operand, ""),
    "touch": (_each_operand, "-d -t -r --date --reference"),
    "truncate": (_each_operand, "-s -r --size --reference"),
    "chmod": (_after_the_first, ""),
    "chown": (_after_the_first, ""),
    "uniq": (_after_the_first, "-f -s -w"),
    "split": (_after_the_first, "-l -b -n -a -C -t --lines --bytes"),
    "mkdir": (_make_folders, "-m --mode"),
    "cp": (_copy, "-t -S --target-directory --suffix"),
    "ditto": (_copy, ""),
    "mv": (_move, "-t -S --target-directory --suffix"),
    "install": (_install, "-t -S -m -o -g --target-directory --mode --owner --group"),
    "ln": (_link, "-t -S --target-directory --suffix"),
    "rsync": (_send, _RSYNC_VALUES),
    "scp": (_send, "-P -i -o -F -J -l -c -S"),
    "gzip": (_compress, "-S"),
    "gunzip": (_compress, "-S"),
    "bzip2": (_compress, ""),
    "xz": (_compress, "-T -S"),
    "dos2unix": (_convert_line_ends, "-c"),
    "unix2dos": (_convert_line_ends, "-c"),
    "rename": (_rename, ""),
    "curl": (_curl, "-o -H -d -X -u -A -F -T -w -e -b --output --output-dir"),
    "wget": (_wget, "-O -P --output-document --directory-prefix"),
    "zip": (_zip, "-P -b -n -t"),
    "unzip": (_unzip, "-d -P"),
    "patch": (_patch, "-p -i -o -d -F -r -z --strip --input --output --directory"),
}
_OUTPUT_OPTIONS = dict.fromkeys(("sort", "shuf", "iconv", "pandoc"), "-o --output")
# The options that turn on editing in place, those that give the script, and others that take a value.
# Where there are options for the script and none is used, it is the first operand.
_IN_PLACE = {
    "sed": ("-i -I --in-place", "-e -f --expression --file", "-i? -I? -l"),
    "perl": ("-i", "-e -E", "-i? -M? -m? -I -F?"),
    "ruby": ("-i", "-e", "-i? -r -I -F?"),
    "awk": ("-i", "-f -e", "-i -v -F"),
    "yq": ("-i --inplace", "--from-file", "--front-matter -f -o -p"),
    "prettier": ("-w --write", "", "--config --ignore-path --prose-wrap --print-width --parser"),
    "markdownlint": ("-f --fix", "", "-c -i -o --config --ignore"),
}
