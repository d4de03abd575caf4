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
    (cd "$1" && grep -r '^#include "[a-z_]*/' .) |
        awk -F '[/"]' 'NR == FNR { rank[$0] = NR; next }
            { split($0, quoted, "\""); split(quoted[2], header, "/") }
            rank[header[1]] < rank[$2]' order -
}

@test "the table has a row for each folder of the source" {
    diff <(layers | sort) <(find "$TOP/src" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' | sort)
}

@test "includes point down the table" {
    run -0 upward_includes "$TOP/src"
    [ "$output" = '' ]
}

@test "an include that points up is found" {
    mkdir -p src/store/deep
    printf '#include "%s"\n' base/mem.h store/key.h cli/help.h >src/store/deep/a.c
    run -0 upward_includes src
    [ "$output" = './store/deep/a.c:#include "cli/help.h"' ]
}
