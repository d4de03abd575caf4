#!/usr/bin/env bats
# The sandbox gives a build what the real folders would, and keeps none of what it writes.
# shellcheck disable=SC2016,SC1003 # make reads these

load common
load builds

teardown() {
    [ -z "${public:-}" ] || rm -rf "$public"
    chmod -R u+rwx "$BATS_TEST_TMPDIR"
}

# Moves the test to a folder that belongs to a user who is not root, with a gmpp that they can run.
become_ordinary() {
    ordinary=()
    [ "$(id -u)" = 0 ] || return 0
    need setpriv
    public=$(mktemp -d -p /tmp)
    cp -a "$GMPP_BUILD"/{bin,lib,share} ./* "$public"
    cd "$public" || return
    chown -R 65534:65534 .
    PATH=$public/bin:$PATH TMPDIR=$public/tmp
    ordinary=(setpriv --reuid 65534 --regid 65534 --groups 100)
}

# ordinary_run [ARGUMENT...]
ordinary_run() {
    run -0 "${ordinary[@]}" gmpp run -C tree -o out "$@"
}

@test "a build in a subfolder cannot write to the rest of its checkout" {
    need git
    sources examples/app/a.c
    put examples/app/Makefile 'a.o: ; mkdir ../../build && cc -c a.c -o ../../build/a.o && touch ../stamp'
    git init -q tree
    for isolation in auto copy; do
        GMPP_TEST_ISOLATION=$isolation preprocess 0 -C tree/examples/app
        exact a.c examples/app cc a.c
    done
}

@test "recipes have the user's permissions, inside the tree and out" {
    sources a.c
    touch tree/{locked,secret} locked
    mkdir tree/closed
    put Makefile 'V := $(shell for t in "-w locked" "-w ../locked" "-w closed" "-r secret" "-e secret"; \' \
        'do test $$t; printf $$?; done)' 'a.o: ; cc -DV=$(V) -c a.c'
    become_ordinary
    chmod a-w locked tree/{locked,closed}
    chmod 0 tree/secret
    for isolation in auto copy; do
        ordinary_run --isolation $isolation
        grep 'a_v = 11110;' "$(text a.c)"
    done
}

@test "a tree that its user cannot write at all still works" {
    sources sub/a.c
    put sub/v.h old
    put Makefile 'a.o: ; echo "#define V 3" >sub/v.h && cc -include sub/v.h -c sub/a.c -o sub/a.o'
    become_ordinary
    chmod -R a-w tree
    for isolation in auto copy; do
        ordinary_run --isolation $isolation
        grep 'a_v = 3;' "$(text sub/a.c)"
    done
    [ "$(cat tree/sub/v.h)" = old ]
}

@test "the copy serves where an overlay cannot write in another group's folder" {
    [ "$(id -u)" = 0 ] || skip 'only root can give a folder to a group'
    sources sub/a.c
    put Makefile 'a.o: ; cc -c sub/a.c -o sub/a.o'
    become_ordinary
    chgrp 100 tree/sub
    ordinary_run
    units sub/a.c
}

@test "a folder of the tree can be renamed" {
    need perl
    sources old/a.c
    put Makefile "a.o: ; perl -e 'rename qw(old), qw(new) or die \$\$!' && cc -c new/a.c"
    preprocess 0
    units new/a.c
    rm -r out
    become_ordinary
    ordinary_run
    units new/a.c
}

@test "a build may make hard links to files beside the tree" {
    mkdir lib tree/more
    echo 'int a;' >lib/a.c
    put Makefile 'all: ; cp -al ../lib more && cc -c more/lib/a.c && echo >>more/lib/a.c'
    preprocess 0
    units more/lib/a.c
    [ "$(wc -l <lib/a.c)" = 1 ]
}

@test "what is written through one hard link is read through the other" {
    sources a.c
    put one.h '#define V 1'
    ln tree/one.h tree/other.h
    put Makefile 'a.o: ; echo "#define V 2" >one.h && cc -include other.h -c a.c'
    preprocess 0
    grep 'a_v = 2;' "$(text a.c)"
}

@test "a copy keeps the symbolic link in PWD" {
    put sub/a.c 'const char *here = HERE;'
    put sub/Makefile 'a.o: ; cd $(PWD) && cc -DHERE=\"$(PWD)\" -c a.c'
    ln -s tree link
    (cd link/sub && gmpp run -o ../../out --isolation copy)
    grep -F "\"$PWD/link/sub\"" "$(text a.c)"
}
