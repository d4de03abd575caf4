#!/usr/bin/env bats
# The folders of src/ against their table in docs/architecture.md.

load common

# Prints the table's folders, top first.
layers() {
    awk -F '`' '/^## / { is_there = $0 == "## The source" } is_there && /^\| `/ { print $2 }' \
        "$TOP/docs/architecture.md"
}

# upward_includes FOLDER: prints each include of a folder that stands above the includer's.
upward_includes() {
    layers >order
    (cd "$1" && grep -r '^#include "[a-z_]*/' -- *) |
        awk -F '"' 'function rank(path) {
                while (sub(/\/[^\/]*$/, "", path)) if (path in ranks) return ranks[path]
            }
            NR == FNR { ranks[$0] = NR; next }
            rank($2) < rank($1)' order -
}

@test "the table has a row for each folder of the source" {
    diff <(layers | sort) <(cd "$TOP/src" && find -- * -mindepth 1 -maxdepth 2 -name '*.c' -printf '%h\n' |
        sed 's,^gm/.*,gm,' | sort -u)
}

@test "includes point down the table" {
    run -0 upward_includes "$TOP/src"
    [ "$output" = '' ]
}

@test "an include that points up is found" {
    mkdir -p src/record/deep
    printf '#include "%s"\n' base/mem.h record/key.h front/cli/help.h >src/record/deep/a.c
    run -0 upward_includes src
    [ "$output" = 'record/deep/a.c:#include "front/cli/help.h"' ]
}
