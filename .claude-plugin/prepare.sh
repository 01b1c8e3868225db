#!/bin/sh
# SessionStart: if the plugin's environment is missing, broken or outdated, have it built in the background.
# This much is shell because there may be no Python to say that there is none.

data=$CLAUDE_PLUGIN_DATA
launchers=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/memkeeper/bin

# Leave the project: its own Python, or a module in it, must have no part in the build.
cd "$CLAUDE_PLUGIN_ROOT" || exit 1

# The source decides, and not the version: a marketplace that is a folder changes in place.
checksum=$(cat pyproject.toml hooks/*.py memkeeper/*.py memkeeper/*/*.py memkeeper/*/*/*.py memkeeper/*/*/*/*.py 2>/dev/null | cksum)

is_ready() {
    read -r built <"$data/built" &&
        [ "$built" = "$checksum" ] &&
        [ -f "$launchers/memkeeper-hook" ] &&
        "$data/memkeeper-hook" guard </dev/null
}

if is_ready 2>/dev/null; then
    exit 0
fi

mkdir -p "$data"

build_with() {
    if "$1" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1; then
        exec "$1" -E -s -B -m memkeeper.install.plugin_build prepare "$checksum"
    fi
}

# An old python3 may hide a newer one further along PATH, or one that is named for its version.
IFS=:
for name in python3 'python3.[1-9][0-9]' python py; do
    for folder in $PATH; do
        for python in "$folder"/$name; do
            build_with "$python"
        done
    done
done

# Making the folder succeeds only once.
if mkdir "$data/told-of-no-python" 2>/dev/null; then
    echo '{"systemMessage": "The memkeeper plugin needs Python 3.11 or later on PATH. Until there is one, memory is not being checked or guarded."}'
fi
