#!/usr/bin/env bats
# Faults and bad input: each is loud, and nothing is lost.
# shellcheck disable=SC2016 # make expands these
load common
load builds

good_run() {
    sources main.c util.c
    put Makefile 'prog: main.o util.o ; cc -o $@ $^' 'slow: prog ; echo $$$$ >$(SIGN); exec sleep 60'
    preprocess 0
    results=$(find out/default -type f -exec cksum {} + | sort)
}

results_are_whole() {
    [ "$(find out/default -type f -exec cksum {} + | sort)" = "$results" ]
}

# Leaves gmpp running as $pid, with make in the middle of a recipe.
start_slow() {
    rm -f notes/sign
    env --default-signal gmpp run -C tree -o out --isolation "${GMPP_TEST_ISOLATION:-auto}" \
        --allow-write notes -- slow SIGN="$PWD/notes/sign" 3>&- &
    pid=$!
    until [ -s notes/sign ]; do sleep 0.02; done
}

one_line() {
    [ "${#lines[@]}" = 1 ] && says "$1"
}

@test "#error or a missing header in one unit: the message, the other units, and exit 1" {
    sources main.c
    put bad.c '#error no such card'
    put lost.c '#include "absent.h"'
    put Makefile 'CFLAGS = -MD' 'prog: main.o bad.o lost.o ; cc -o $@ $^ && cat bad.d'
    preprocess 1
    says 'bad.c (for bad.o) could not be preprocessed'
    says 'no such card'
    says 'absent.h: No such file'
    target prog main.c
    jq -e '.complete == false and (.problems | length) == 2' out/default/manifest.json
}

@test "make's own failure: its lines, the log, what was written, and exit 1" {
    sources a.c
    put Makefile 'all: a.o ; @echo the flux is low; exit 3'
    preprocess 1
    says 'the flux is low'
    says 'out/default/make.log'
    says '1 unit in'
    units a.c
}

@test "a run that fails leaves the earlier results whole" {
    good_run
    echo '#error new' >>tree/util.c
    preprocess 1
    results_are_whole
    [ -f out/default.incomplete/units/main.i ]
    echo 'oops' >>tree/Makefile
    preprocess 1
    says 'missing separator'
    results_are_whole
}

@test "Ctrl-C and kill -9 leave the tree, the results and no process; the next run cleans up" {
    good_run
    before=$(snapshot)
    for signal in INT TERM KILL; do
        start_slow
        kill -"$signal" "$pid"
        wait "$pid" && false
        flock out/.gmpp/default.lock true
        run ! kill -0 "$(cat notes/sign)"
        [ "$signal" = KILL ] || [ -z "$(ls -A tmp)" ]
        run ! grep -F "$PWD" /proc/self/mounts
        [ "$(snapshot)" = "$before" ]
        results_are_whole
    done
    preprocess 0
    [ "$(cd out/.gmpp && echo *)" = 'default.lock publishing store.db' ]
}

@test "a full disk, under the output or the temporary folder, loses nothing" {
    unshare -Urm true 2>/dev/null || skip 'no user namespace to mount a small disk in'
    good_run
    seq -f 'int name_%g;' 30000 >>tree/util.c
    mv out saved
    mkdir out
    run -0 unshare -Urm sh -c 'mount -t tmpfs -o size=200k small out && cp -a saved/. out &&
        ! gmpp run -C tree -o out && diff -r saved/default out/default'
    says 'No space left'
    run -0 unshare -Urm sh -c 'mount -t tmpfs -o size=100k small tmp && cp -a saved/. out &&
        ! gmpp run -C tree -o out --isolation copy && diff -r saved/default out/default'
    says 'No space left'
}

@test "two runs at once: another configuration goes ahead, and the same one waits" {
    good_run
    start_slow
    run -0 gmpp run -C tree -o out --config other -- CFLAGS=-DV=2
    gmpp run -C tree -o out 2>waiting 3>&- &
    until grep -q 'waiting for another run' waiting; do sleep 0.02; done
    kill "$pid"
    wait $!
    listed .config default default other other
    grep 'v = 2' out/other/units/main.i
}

@test "an output folder of the user's own, or the tree itself, loses nothing" {
    good_run
    mkdir -p mine/units
    echo a >mine/notes
    echo b >mine/units/keep.i
    preprocess 0 -o mine
    [ "$(cat mine/notes mine/units/keep.i)" = $'a\nb' ]
    echo c >mine/default/units/notes
    preprocess 0 -o mine
    [ "$(cat mine/default/units/notes)" = c ]
    preprocess 2 -o mine --config units
    one_line "is not gmpp's"
    run -0 gmpp run -C tree -o tree
    run -0 gmpp run -C tree -o tree
    [ "$(ls tree)" = $'Makefile\ndefault\nmain.c\nutil.c' ]
}

@test "the default output folder leaves even the tree's own time as it was" {
    good_run
    before=$(stat -c %y tree)
    (cd tree && gmpp run)
    [ -f tree/preprocessed/default/units/main.i ]
    [ "$(stat -c %y tree)" = "$before" ]
}

@test "neither a configuration's name nor an object's leads out of the output folder" {
    sources deep/er/x.c
    put Makefile 'all: ; cd deep/er && cc -c x.c -o ../../x.o && cc -c x.c -o ../../../y.o'
    preprocess 2 --config ../x
    one_line 'cannot name a configuration'
    preprocess 0
    listed '.output | sub(".*/out/"; "")' default/units/x.i default/units/y.i
    [ -z "$(find . -name '*.i' -not -path './out/default/*')" ]
}

@test "no Makefile, no such goal, an unwritable folder, an unknown option or profile: one line each" {
    preprocess 2
    one_line 'no Makefile in'
    [ ! -e out ]
    good_run
    preprocess 1 -- nonesuch
    one_line "No rule to make target 'nonesuch'"
    preprocess 2 -o tree/main.c/out
    one_line 'cannot write to the output folder'
    preprocess 2 --frobnicate
    one_line "unknown option '--frobnicate'"
    preprocess 2 --compiler cc=vax
    one_line "no profile 'vax'"
    preprocess 2 -j 0
    one_line '-j takes a number'
    preprocess 2 -C nowhere
    one_line 'cannot enter nowhere'
    results_are_whole
}

@test "a damaged or newer manifest is named" {
    good_run
    cp out/default/manifest.json whole
    head -c 300 whole >out/default/manifest.json
    run -2 gmpp list -o out
    one_line 'out/default/manifest.json:'
    sed 's/"format": [0-9]*/"format": 99/' whole >out/default/manifest.json
    run -2 gmpp list -o out
    one_line 'format 99'
}
