#!/usr/bin/env bats
# shellcheck disable=SC2094 # these files are only read
load common
load views

@test "only what no target and no configuration compiles is dead" {
    two_targets
    built default
    is gmpp dead <<'END'
src/conf.h:13: #ifdef PACKED
src/main.c:10: #elif defined(NEVER), after #ifdef FAST
END
    is gmpp dead main.c --target big <<'END'
src/main.c:10: #elif defined(NEVER), after #ifdef FAST
src/main.c:12: #else of #ifdef FAST
END
    built all 'EXTRA=-DPACKED -DNEVER'
    is gmpp dead </dev/null
}

@test "a range is the outermost dead branch, and system headers and guards have none" {
    printf '#ifndef G\n#define G\n#endif\n' >g.h
    printf '#include <stdio.h>\n#include "g.h"\n#include "./g.h"\n#if 0 /* off */ && \\\n  1\n#if 1\na\n#endif\n#endif\n#if 0\n#endif\n' >a.c
    record a.c
    is gmpp dead <<<'a.c:6-8: #if 0 && 1'
}

@test "a file that a failing unit reads is not called dead" {
    printf '#ifdef A\nint a;\n#endif\n' >both.h
    printf '#define A\n#include "both.h"\n' >a.c
    printf '#include "both.h"\n#if 0\nb\n#endif\n' >b.c
    gmpp cc -- a.c b.c
    echo '#error' >>a.c
    run -1 --separate-stderr gmpp dead
    [ "$output" = 'b.c:3: #if 0' ]
}

@test "the ranges are those that clang's pp-trace skips" {
    need clang pp-trace-14
    awk -v seed=11 -f "$BATS_TEST_DIRNAME/conditionals.awk" >a.c
    record a.c
    grep -o 'line_[0-9]*' a.c >code
    gmpp dead | awk -F '[:-]' '{ for (n = $2; n <= ($3 + 0 ? $3 : $2); n++) print "line_" n }' |
        grep -Fx -f code >dead
    pp-trace-14 --callbacks=SourceRangeSkipped a.c -- -w |
        awk -F : '/Range: / { for (n = $3; n <= $5; n++) print "line_" n }' | grep -Fx -f code | diff dead -
}

@test "a unit that is compiled with -P counts for its headers too" {
    mkdir sub
    printf '#ifdef X\nint x;\n#else\nint y;\n#endif\n' >h.h
    echo '#include "../h.h"' >sub/a.c
    record sub/a.c -DX -P
    is gmpp dead <<<'h.h:4: #else of #ifdef X'
    is gmpp show h.h <<<'int x;'
}

@test "--quickfix takes vim to each range from any folder, and --json and -D agree" {
    mkdir 'sub dir'
    printf 'int a;\n#if X ? 1 : 0\nint b;\nint c;\n#endif\n' >'sub dir/a.c'
    record 'sub dir/a.c'
    [ "$(gmpp dead --json | jq -c '.[] | [.file, .first, .last, .condition]')" = '["sub dir/a.c",3,4,"#if X ? 1 : 0"]' ]
    is gmpp dead <<<'sub dir/a.c:3-4: #if X ? 1 : 0'
    is gmpp dead -D X </dev/null
    need vim
    for folder in . 'sub dir'; do
        cd "$folder"
        gmpp dead --quickfix >errors
        vim -u NONE -i NONE -N -n -es -c 'cfile errors' -c '.write! reached' -c 'qall!' </dev/null
        [ "$(cat reached)" = 'int b;' ]
    done
}

@test "--unread lists what git tracks and no unit reads now, less what is excluded" {
    mkdir -p vendor/deep app/vendored
    echo '#include "used.h"' >a.c
    touch used.h spare.h spare.c notes.txt vendor/deep/hal.c app/vendored/x.S
    record a.c
    is gmpp dead --unread --exclude vendor/ --exclude 'app/*.S' --exclude '*.c' <<<'spare.h: no unit reads this file'
    git init -q .
    git add a.c spare.h app vendor
    [ "$(gmpp dead --unread --exclude vendor --json | jq -c 'map(.file)')" = '["app/vendored/x.S","spare.h"]' ]
    echo '#include "spare.h"' >>used.h
    is gmpp dead --unread --exclude deep --quickfix <<<'app/vendored/x.S:1: no unit reads this file'
}

@test "--sarif names files from the top, and its fingerprints outlast a move of the lines" {
    mkdir 'sub dir'
    printf '#if 0\na\n#endif\n#if 0\nb\nc\n#endif\n' >'sub dir/a#.c'
    record 'sub dir/a#.c'
    gmpp dead --sarif >before
    is jq -c '.runs[].results[].locations[].physicalLocation | [.artifactLocation.uri, .region[]]' before <<'END'
["sub%20dir/a%23.c",2,2]
["sub%20dir/a%23.c",5,6]
END
    sed -i '1i int first;' 'sub dir/a#.c'
    gmpp dead --sarif >after
    [ "$(jq '.runs[].results[].partialFingerprints[]' before after | sort | uniq -c | awk '$1 == 2' | wc -l)" = 2 ]
    [ "$(gmpp dead --sarif --exclude 'sub dir' | jq -c '.runs[].results')" = '[]' ]
    run -2 gmpp dead --sarif --json
}
