#!/usr/bin/env bats
# Output folders that gmpp 0.1.0 (format 1) and 0.2.0 (format 2) wrote, of one small tree.
load common
load builds

# released FORMAT: puts that folder in out, as a record of the tree here.
released() {
    local record
    cp -r "$TOP/tests/fixtures/format-1/tree" .
    cp -a "$TOP/tests/fixtures/format-$1/out" .
    chmod -R u+w tree out
    if [ "$1" = 2 ]; then
        record=$("$GMPP_BUILD/tests/relocate" out /tmp/gmpp-fixture "$PWD")
        sed -i "1s/[0-9a-f]\{32\}/$record/" out/default/manifest.json
    fi
    sed -i "s|@TREE@|$PWD/tree|g; s|@CC@|/usr/bin/gcc|g" out/default/manifest.json
}

# answers TEXT QUERY...
answers() {
    run -0 gmpp "${@:2}" -o out
    says "$1"
}

every_query() {
    answers 'util.c' list "$@"
    answers 'int util = 41 + 1;' show util.c "$@"
    answers 'int util = 41 + 1;' show util.c --view full "$@"
    answers 'int util = 41 + 2;' show util.c -DSTEP=2 "$@"
    answers 'live' why util.c:3 "$@"
    answers '41' expand util.c:3 "$@"
    answers '41' macros MADE "$@"
    answers 'made.h:1' where MADE "$@"
    answers '' check --defined MADE=41 "$@"
    answers '' dead "$@"
    answers '' diff default default "$@"
    answers 'index.html' report "$@"
    answers 'exported' export readable "$@"
    grep -q 'int util = 41 + 1;' readable/prog/util.c
}

@test "every query opens format 1, and a new run takes it over" {
    released 1
    target prog main.c util.c
    every_query
    echo 'int edited;' >>tree/util.c
    answers 'int edited;' show util.c
    run ! gmpp show -o out util.c --as-recorded
    says 'util.c changed before a copy was kept'
    echo 'x = 1' >>tree/Makefile
    run -1 gmpp check -o out --defined MADE=41
    says 'Makefile has changed'
    run -1 gmpp update -o out
    says 'type that run once more'
    preprocess 0
    [ "$(jq .format out/default/manifest.json)" = 3 ]
}

@test "every query opens format 2, even with its tree gone" {
    cp -a "$TOP/tests/fixtures/format-2/out" .
    chmod -R u+w out
    every_query --as-recorded
}

@test "update takes over format 2, and so does a new run" {
    released 2
    answers 'int util = 41 + 1;' show util.c
    says 'an earlier gmpp noted fewer of the build'
    cp -a out second
    echo 'int edited;' >>tree/util.c
    gmpp update -o out
    answers 'int edited;' show util.c --as-recorded
    sed -i s/41/42/ tree/Makefile
    gmpp update -o out
    gmpp run -C tree -o second
    for out in out second; do
        [ "$(jq .format "$out/default/manifest.json")" = 3 ]
        grep -q 'int util = 42 + 1;' "$out/default/targets/prog/util.i"
    done
}
