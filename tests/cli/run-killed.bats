#!/usr/bin/env bats
# Nothing outlives a command that is killed.
# shellcheck disable=SC2016 # make and the script expand these

load common
load builds

teardown() {
    chmod -R u+rwx "$BATS_TEST_TMPDIR" || true # a killed run may still be clearing up
}

# A program that notes its process and a child's, and takes long, once notes/slow is there.
lingering() {
    mkdir notes
    script linger "[ -e '$PWD/notes/slow' ] || exit 0" \
        "\"\$@\" sleep 20 & echo \$\$ \$! >>'$PWD/notes/pids'; wait"
}

alive() {
    local pid
    for pid in $(<notes/pids); do
        grep -qs '^State:.[^Z]' "/proc/$pid/status" && return
    done
    false
}

# killed SIGNAL ARGUMENT...: kills gmpp once the program runs, which must then end. A signal with a
# minus after it goes to gmpp's whole process group.
killed() {
    rm -f notes/pids
    touch notes/slow
    env --default-signal setsid gmpp "${@:2}" >said 2>&1 3>&- &
    for _ in {1..500}; do [ -s notes/pids ] || sleep 0.02; done
    cat said
    alive
    kill -s "${1%-}" -- "${1//[A-Z]/}$!"
    for _ in {1..250}; do alive || break; sleep 0.02; done
    run ! alive
    run ! wait $!
    rm notes/slow
}

@test "no recipe outlives a run, a sweep, an update or a diff, even in a session of its own" {
    need git setsid
    lingering
    sources a.c
    put Makefile "a.o: a.c ; cc -DV=\$(V) -c a.c; $PWD/linger setsid"
    git -C tree init -q
    git -C tree add .
    git -C tree -c user.name=t -c user.email=t@t commit -qm t
    preprocess 0 --each V=1,2
    echo '# edited' >>tree/Makefile
    killed KILL- run -C tree -o other --allow-write notes
    for signal in TERM KILL; do
        killed $signal run -C tree -o other --allow-write notes --each V=1,2
        killed $signal diff -o out --since HEAD
        killed $signal update -o out
    done
}

@test "a sweep or an update that is told to stop has cleared up when it ends" {
    lingering
    sources a.c
    put Makefile "a.o: a.c ; cc -DV=\$(V) -c a.c; $PWD/linger"
    preprocess 0 --allow-write notes
    echo '# edited' >>tree/Makefile
    touch notes/slow
    for command in 'run -C tree --allow-write notes --each V=1,2' update; do
        rm -f notes/pids
        # shellcheck disable=SC2086
        gmpp $command -o out 3>&- &
        for _ in {1..500}; do [ -s notes/pids ] || sleep 0.02; done
        alive
        kill $!
        wait $! || [ $? = 143 ]
        [ -z "$(ls -A tmp)" ]
        run ! alive
    done
}

@test "a diff that is told to stop ends after all the builds that it runs side by side" {
    [ "$(nproc)" -gt 1 ] || skip 'one processor runs one build'
    sources a.c
    mkdir notes
    put Makefile 'a.o: a.c ; cc -DV=$(V) -c a.c'
    preprocess 0 --each V=1,2
    script linger "[ \$1 = 1 ] || trap '' TERM" "echo \$\$ >>'$PWD/notes/pids'; exec sleep 20"
    put Makefile "a.o: a.c ; $PWD/linger \$(V)"
    touch notes/pids
    gmpp diff -o out 3>&- &
    for _ in {1..1000}; do [ "$(wc -l <notes/pids)" = 2 ] && break; sleep 0.02; done
    alive
    kill $!
    wait $! || [ $? = 143 ]
    run ! alive
    [ -z "$(ls -A tmp)" ]
}

@test "no compiler outlives a query" {
    need setsid
    lingering
    sources a.c b.c
    script slow/cc1 "env -u LD_PRELOAD $PWD/linger" "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
    put Makefile "CC = gcc -B$PWD/slow/" 'all: a.o b.o'
    preprocess 0
    for signal in INT- TERM KILL KILL-; do
        killed $signal why -o out a.c:2
        killed $signal macros -o out
    done
}

# The kernel hangs up a group with a stopped member when the last parent outside it loses its child.
@test "with no terminal, a run does not hang up a group in which some process is stopped" {
    need setsid
    sources a.c
    makefile <<<'a.o:'
    env --default-signal setsid -w bash -c 'sleep 20 & kill -STOP $!
        gmpp run -C tree -o out; grep "^State:.T" /proc/$!/status && kill -KILL $!' 3>&-
    units a.c
}
