"""The paths that a shell command plainly writes. What a program does inside itself is not seen."""

import os

from memkeeper.lock.shell_words import Command, expand, split

_REMOVERS = {"rm", "rmdir", "unlink", "trash", "remove-item", "ri", "del", "erase", "rd"}
_MOVERS = {"mv", "move-item", "mi", "move"}
_COPIERS = {"cp", "install", "ln", "rsync", "scp", "copy-item", "cpi", "copy"}
_WRITERS = {"tee", "touch", "truncate", "shred"}
_CMDLETS = {
    "set-content",
    "add-content",
    "clear-content",
    "out-file",
    "new-item",
    "rename-item",
    "tee-object",
}
_CMDLET_ALIASES = {"sc", "ac", "clc", "ni", "ren", "rni"}
_PREFIXES = {"sudo", "env", "command", "exec", "nohup", "time", "timeout", "nice", "export", "local", "!", "{"}
_KEYWORDS = {"do", "then", "else", "elif", "if", "while", "until"}
_OUTPUT_OPTIONS = {"sort": ("-o", "--output"), "curl": ("-o", "--output"), "wget": ("-O", "-P")}

# A path, and whether everything below it goes too.
Write = tuple[str, bool]


def written_paths(line: str, cwd: str, dialect: str = "bash", nested: bool = False) -> list[Write]:
    found: list[Write] = []
    variables = {"HOME": os.path.expanduser("~")}
    outer: list[str] = []
    pushed: list[str] = []
    for command in split(line, dialect):
        variables["PWD"] = cwd
        words = _program(command, variables, dialect)
        writes = [(expand(word, variables, dialect), False) for word in command.outputs]
        name = _name(words)
        if name in ("bash", "sh", "zsh") and len(words) > 2 and words[1].endswith("c") and not nested:
            found += written_paths(words[2], cwd, nested=True)
        elif command.piped_from and _acts_on_piped_paths(words):
            writes += [(path, False) for path in _operands(_program(command.pipeline_start, variables, dialect))]
        else:
            writes += _writes(words, cwd)
        found += [(_absolute(path, cwd, dialect), tree) for path, tree in writes if path and path[0] != "$"]
        pushed += [cwd] * (name in ("pushd", "push-location"))
        if name in ("cd", "pushd", "set-location", "sl", "push-location", "chdir"):
            cwd = _absolute([*_operands(words), variables["HOME"]][0], cwd, dialect)
        elif name in ("popd", "pop-location"):
            cwd = pushed.pop() if pushed else os.devnull
        if command.ended_by == "(":
            outer.append(cwd)
        elif command.ended_by == ")" and outer:
            cwd = outer.pop()
    return found


def _acts_on_piped_paths(words: list[str]) -> bool:
    if _name(words) != "xargs":
        return _name(words) in _REMOVERS and not _operands(words)
    program = _name([word for word in _operands(words) if word.isalpha()])
    return program in _REMOVERS | _MOVERS or (program == "sed" and any(map(_is_in_place, words)))


def _absolute(path: str, cwd: str, dialect: str) -> str:
    if dialect == "powershell":
        path = path.replace("\\", "/")
    elif os.name == "nt" and path[:1] == path[2:3] == "/":  # Git Bash writes C:\ as /c/
        path = f"{path[1]}:{path[2:]}"
    unknown = path.startswith("$") or path == "-"
    return os.devnull if unknown else os.path.normpath(os.path.join(cwd, path))


def _program(command: Command, variables: dict[str, str], dialect: str) -> list[str]:
    """The command's words from the program's name on. Assignments go into `variables`."""
    raw = command.words
    if dialect == "powershell" and len(raw) == 3 and raw[1] == "=":
        raw = [f"{raw[0].lstrip('$')}={raw[2]}"]
    elif len(raw) > 3 and raw[0] == "for":
        raw = [f"{raw[1]}={raw[3]}"]
    for place, word in enumerate(raw):
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            variables[name] = expand(value, variables, dialect) if value else ""
        elif word not in _PREFIXES and word not in _KEYWORDS and word[0] not in "-0123456789":
            return [expand(word, variables, dialect) for word in raw[place:]]
    return []


def _name(words: list[str]) -> str:
    return os.path.basename(words[0]).lower() if words else ""


def _operands(words: list[str]) -> list[str]:
    return [word for word in words[1:] if not word.startswith("-")]


def _option(words: list[str], *names: str) -> list[str]:
    wanted = {name if len(name) == 2 else name.lower() for name in names}
    keys = [word if len(word) == 2 else word.lower() for word in words]
    apart = [value for key, value in zip(keys, words[1:], strict=False) if key in wanted]
    return apart + [word.partition("=")[2] for word in words if "=" in word and word.partition("=")[0] in names]


def _writes(words: list[str], cwd: str) -> list[Write]:
    name, operands = _name(words), _operands(words)
    if name in _REMOVERS:
        return [(path, True) for path in operands]
    if name in _MOVERS or name in _COPIERS:
        target = [*_option(words, "-t", "--target-directory", "-Destination"), *operands[-1:]][:1]
        sources = [path for path in operands if path not in target]
        arrivals = [(path, False) for to in target for path in _arrivals(sources, to, cwd)]
        return arrivals + [(path, True) for path in sources if name in _MOVERS]
    if name == "mkdir":
        return [(path, False) for path in operands if not os.path.isdir(os.path.join(cwd, path))]
    if name == "git":
        verb = next((n for n, word in enumerate(words) if word in ("rm", "mv", "restore")), 0)
        base = [*_option(words, "-C"), ""][0]
        return [(os.path.join(base, path), False) for path in _operands(words[verb:])] if verb else []
    return [(path, False) for path in _edited(name, words, operands)]


def _arrivals(sources: list[str], target: str, cwd: str) -> list[str]:
    if sources and os.path.isdir(os.path.join(cwd, target)):
        return [os.path.join(target, os.path.basename(source.rstrip("/"))) for source in sources]
    return [target]


def _edited(name: str, words: list[str], operands: list[str]) -> list[str]:
    if name in _WRITERS:
        return operands
    if name in _CMDLETS or name in _CMDLET_ALIASES:
        values = _option(words, "-Value", "-ItemType", "-Encoding", "-InputObject", "-NewName")
        return _option(words, "-Path", "-LiteralPath", "-FilePath") or [w for w in operands if w not in values][:1]
    if name in ("sed", "perl") and any(map(_is_in_place, words[1:])):
        scripts = _option(words, "-e", "--expression") or [word for word in operands if word][:1]
        return [word for word in operands if word not in scripts]
    if name == "dd":
        return _option(words, "of")
    if name == "find":
        action = [*_option(words, "-exec", "-execdir"), ""][0]
        changes = "-delete" in words or (action and _writes([*words[words.index(action) :][:9], "x"], ""))
        return words[1:2] if changes and action not in _COPIERS else []
    return _option(words, *_OUTPUT_OPTIONS.get(name, ()))


def _is_in_place(word: str) -> bool:
    return word.startswith("--in-place") or (word[:1] == "-" and word[1:].lstrip("Ernpszlw0").startswith("i"))
