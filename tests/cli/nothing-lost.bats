#!/usr/bin/env bats
# Kills, full disks, damage and overlapping commands leave earlier results whole.
load common
load builds

recorded() {
    put a.c '#include "a.h"' 'int a = A;'
    put b.c 'int b = 0;'
    put a.h '#define A 1'
    makefile <<<$'lib.a: a.o b.o\n    ar rc $@ $^'
    preprocess 0
}

# killed CALL N COMMAND...: kills gmpp's process at its Nth such system call. Fails if none did.
killed() {
    strace -f -b execve -o trace -e trace="$1" -e inject="$1:signal=KILL:when=$2" "${@:3}" \
        >/dev/null 2>&1 || :
    grep -q 'killed by SIGKILL' trace
}

# kill_everywhere CHECK COMMAND...: CHECK N makes the Nth change, and tests what the last left.
# GMPP_TEST_KILLS="$(seq 99)" tries every point.
kill_everywhere() {
    local call at turns=0 kills=0
    for call in write pwrite64 rename unlink; do
        for at in ${GMPP_TEST_KILLS:-2 5}; do
            "$1" "$((++turns))"
            killed "$call" "$at" "${@:2}" || break
            kills=$((kills + 1))
        done
    done
    "$1" "$((++turns))"
    "${@:2}"
    [ "$kills" -ge 3 ]
}

# The record is of some one version, whose text and header agree.
record_is_whole() {
    local value
    flock out/.gmpp/default.lock true
    value=$(sed -n 's/^int a = \(.*\);/\1/p' out/default/units/a.i)
    [ "$(gmpp show -o out --as-recorded --view active a.h)" = "#define A $value" ]
    put a.h "#define A $1"
}

@test "a run or an update that is killed leaves a whole record, and can be run again" {
    need_strace
    recorded
    kill_everywhere record_is_whole gmpp update -o out
    put a.h '#define A 0'
    gmpp update -o out
    exact a.c . cc a.c
    [ -z "$(ls -A tmp)" ]
    [ "$(cd out/.gmpp && echo *)" = 'default.lock publishing store.db' ]
}

export_is_whole() {
    grep -qx 'int a = [0-9]*;' exported/lib.a/a.c
    put a.h "#define A $1"
}

@test "an export that is killed leaves whole files, and can be run again" {
    need_strace
    recorded
    gmpp export -o out exported
    kill_everywhere export_is_whole gmpp export -o out exported
    gmpp export -o out fresh
    diff -r -x .gmpp-export exported fresh
    [ -z "$(ls -A tmp)" ]
}

report_is_whole() {
    [ -d "out/report/$(grep -o 'data/[0-9a-f]*' out/report/overview.js)" ]
    [ -s out/report/current.js ]
}

@test "a report that is killed leaves a whole one, and can be run again" {
    need_strace
    recorded
    gmpp report -o out
    kill_everywhere report_is_whole gmpp report -o out
    [ "$(find out/report/data -mindepth 1 -maxdepth 1 | wc -l)" = 1 ]
}

# cramped KILOBYTES COMMAND...: no file can grow past that, as on a full disk.
cramped() (
    trap '' XFSZ
    ulimit -f "$1"
    "${@:2}"
)

@test "with no room, export and update change nothing" {
    recorded
    gmpp export -o out exported
    cp -a exported before
    put a.h '#define A 2'
    od -An -N100000 -tx8 /dev/urandom | sed 's|.*|/*&*/|' >>tree/b.c
    gmpp dead -o out
    run -2 cramped 100 gmpp export -o out exported
    says 'cannot write exported/lib.a/b.c'
    diff -r before exported
    run ! cramped 100 gmpp update -o out
    record_is_whole 3
    grep -q 'int a = 1;' out/default/units/a.i
    gmpp update -o out
    exact a.c . cc a.c
}

@test "a name with a line end does not block the next export" {
    put $'new\nline%41.c' '#define A 1' 'int a = A;'
    makefile <<<$'a.o:\n    $(CC) -c new*.c -o $@'
    preprocess 0
    gmpp export -o out exported
    gmpp export -o out exported --view active
    grep -rq 'int a = A;' exported
}

@test "damage is an error that names its place, and a new run repairs it" {
    recorded
    for file in default/manifest.json .gmpp/store.db; do
        for damage in 'truncate -s 0' 'rm' 'sed -i y/eit/xxx/'; do
            $damage "out/$file"
            run -2 gmpp check -o out --defined A
            says "out/$file"
            preprocess 0
        done
    done
    gmpp show -o out a.c --as-recorded | grep 'int a = 1;'
}

@test "a manifest that is saved with a BOM and CRLF still opens" {
    recorded
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' out/default/manifest.json
    units a.c b.c
}

@test "a query that overlaps a run answers from the old record" {
    recorded
    mkfifo began go
    # The query's compiler waits for the run.
    script "spy/$(gcc -dumpmachine)/$(gcc -dumpversion)/cc1" \
        "[ -z \"\$WAITS\" ] || [ -e '$PWD/done' ] || { echo >&8; read -r _ <&9; }" \
        "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
    preprocess 0 -- CC=gcc
    exec 8<>began 9<>go
    WAITS=1 gmpp show -o out --as-recorded a.c >answer 3>&- &
    read -r -t 10 _ <&8
    put a.h '#define A 2'
    gmpp run -C tree -o out
    touch 'done'
    echo >&9
    wait "$!"
    grep 'int a = 1;' answer
    preprocess 0
    [ "$(cd out/.gmpp && echo *)" = 'default.lock publishing store.db' ]
}
