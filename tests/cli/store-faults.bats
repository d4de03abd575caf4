#!/usr/bin/env bats
# Whatever fails around the store, the records that it has are not lost.
load common
load builds

# Two configurations whose tree is gone, and a new tree for further runs.
earlier() {
    sources a.c
    makefile <<<'a.o:'
    gmpp run -C tree -o out --config one -- CFLAGS=-DV=1
    gmpp run -C tree -o out --config two -- CFLAGS=-DV=2
    mv tree next
    echo 'int more;' >>next/a.c
}

earlier_answer() {
    gmpp show -o out --config one --config two --as-recorded --json a.c >answer
    grep -q 'a_v = 1;' answer
    grep -q 'a_v = 2;' answer
    [ -z "$(find out -name '*damaged*')" ]
}

# fails CALL ERROR N: a run in which the Nth such call on the store fails. False if there was none.
fails() {
    rm -rf out
    cp -a whole out
    status=0
    strace -f -b execve -o trace -P "$PWD/out/.gmpp/store.db" -P "$PWD/out/.gmpp/store.db-journal" \
        -e trace="$1" -e inject="$1:error=$2:when=$3" gmpp cc -o out --config one.new -- next/a.c 2>said || status=$?
    grep -q INJECTED trace
}

# tests/unit/store_faults.c fails every call in turn. GMPP_TEST_STRIDE=1 does so here too.
@test "after any call on the store fails, every earlier configuration answers with its tree gone" {
    need_strace
    earlier
    cp -a out whole
    for fault in pwrite64:ENOSPC pwrite64:EIO fdatasync:EIO pread64:EIO; do
        for ((at = 1; ; at += ${GMPP_TEST_STRIDE:-13})); do
            fails "${fault%:*}" "${fault#*:}" "$at" || break
            echo "$fault at $at: $status $(cat said)"
            earlier_answer
            if [ "$status" = 0 ]; then
                gmpp show -o out --config one.new --as-recorded a.c | grep -q 'int more;'
            else
                grep -qE 'store.db: (database or disk is full|Input/output error|disk I/O error)' said
            fi
        done
        [ "$at" -gt 1 ]
    done
}

@test "a damaged store is set aside, not removed" {
    earlier
    echo spoilt | dd of=out/.gmpp/store.db conv=notrunc status=none
    cp out/.gmpp/store.db spoilt
    run -0 gmpp run -C next -o out
    says 'set aside as out/.gmpp/store.db.damaged1'
    cmp spoilt out/.gmpp/store.db.damaged1
    gmpp show -o out --config default a.c | grep 'int more;'
}

@test "the record and every file are on the disk before they replace the earlier ones" {
    need_strace
    earlier
    traced fsync,fdatasync,rename,renameat2 gmpp run -C next -o out --config one
    sed '/rename.*one.stage",/q' trace >before
    for file in store.db one.stage one.stage/manifest.json one.stage/units one.stage/units/a.i; do
        grep -F "out/.gmpp/$file>)" before
    done
    sed '1,/rename.*one.stage",/d' trace | grep -F "$PWD/out>)"
}

limited() (
    ulimit -n "$1"
    "${@:2}"
)

@test "200 configurations take a few descriptors, and a lack of them is called that" {
    sources a.c
    makefile <<<'a.o:'
    preprocess 0
    for number in $(seq 199); do echo "out/copy$number"; done | xargs -n1 cp -a out/default
    [ "$(limited 32 gmpp list -o out --configs | wc -l)" = 200 ]
    limited 32 gmpp show -o out a.c | grep 'a_v = 0'
    for most in $(seq 6 16); do
        run limited "$most" gmpp show -o out --config default a.c -DX="$most"
        # shellcheck disable=SC2154 # bats sets it
        [ "$status" = 0 ] || says 'Too many open files'
        [[ $output != *'a new run'* ]]
    done
}

@test "update puts back the links and the .gitignore that a cache dropped" {
    sources main.c
    makefile <<<$'prog: main.o\n    $(CC) $^ -o $@'
    preprocess 0
    cp -a out whole
    find out -type l -delete -o -name .gitignore -delete
    gmpp update -o out
    diff -r --no-dereference -x store.db whole out
}
