#!/usr/bin/env bats
# What a record keeps, when it counts as changed, and what later runs take from it.
load common
load builds

# Two sources and a header. GCC's cc1 logs each source that it preprocesses.
counted() {
    exec 9>>seen
    # shellcheck disable=SC2016 # for the script's shell
    script "spy/$(gcc -dumpmachine)/$(gcc -dumpversion)/cc1" \
        'for word; do case $1:$word in -E:?.c) echo "$word" >&9 ;; esac; done' \
        "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
    put a.c '#include "a.h"' '#warning mind' 'int a = A;'
    put b.c 'int b;'
    put inc/a.h '#define A 1'
    makefile <<'END'
CC = gcc
CFLAGS = -Ifirst -Iinc -MMD
lib.a: a.o b.o
    cat a.d
    ar rc $@ $^
END
    preprocess 0
    saw a.c b.c
}

# saw SOURCE...: those were preprocessed since the last call.
saw() {
    cat seen
    [ "$(sort -u seen | xargs)" = "$*" ]
    : >seen
}

@test "a record answers when the tree is gone, and when its folder is read-only" {
    put a.c '#include <stddef.h>' '#include "a.h"' '#if __has_include("b.h")' 'int a = A;' '#endif'
    put a.h '#define A 7'
    put b.h ''
    makefile <<<'a.o:'
    preprocess 0
    rm -r tree
    chmod -R a-w out
    run -0 gmpp show -o out a.c
    says 'int a = 7;'
    says 'is gone'
}

@test "a second run preprocesses only what changed, and keeps depfiles and messages" {
    counted
    preprocess 0
    saw
    grep -q 'a.o: a.c inc/a.h' out/default/make.log
    grep -q 'warning: #warning mind' out/default/make.log
    touch tree/b.c
    cp -p tree/inc/a.h before
    put inc/a.h '#define A 2'
    touch -r before tree/inc/a.h
    preprocess 0
    saw a.c
    put first/a.h '#define A 3'
    preprocess 0 --config other
    exact_in other a.c gcc -Ifirst -Iinc a.c
    grep -q 'a.o: a.c first/a.h' out/other/make.log
}

# exact_in CONFIG SOURCE COMMAND...
exact_in() {
    (cd tree && "${@:3}" -w -E) | cmp - "out/$1/units/${2%.c}.i"
}

@test "a replaced compiler, a variable that it heeds and a spoilt text are not reused" {
    counted
    UNHEEDED=1 preprocess 0
    saw
    echo 'int spoilt;' >>out/default/units/b.i
    preprocess 0
    saw b.c
    sed -i 's/^exec [^ ]*/& -Db=c/' spy/*/*/cc1
    preprocess 0
    saw a.c b.c
    # shellcheck disable=SC2016
    script wrapped 'exec gcc -Dc=$NAME "$@"'
    for name in d e; do
        NAME=$name preprocess 0 --compiler wrapped -- CC="$PWD/wrapped"
        grep "int $name;" out/default/units/b.i
    done
}

@test "configurations share a unit only where the build's files agree" {
    counted
    put b.c '#include "made.h"'
    # shellcheck disable=SC2016 # for make
    printf 'b.o: made.h\nmade.h:\n\techo "int v = $(V);" >$@\n' >>tree/Makefile
    for value in 1 2 3; do
        preprocess 0 --config "v$value" -- "V=$value"
        saw b.c
    done
    preprocess 0 --config again -- V=2
    saw
    grep -q 'int v = 2;' out/again/units/b.i
}

@test "the time is an input, even when its macro is pasted together" {
    unset SOURCE_DATE_EPOCH
    counted
    put a.c '#define GLUE(a, b) a##b' 'char *now = GLUE(__TI, ME__);'
    put inc/a.h ''
    put b.c 'char *never = "25:00:00"; /* __TIME__ */'
    preprocess 0
    saw a.c b.c
    preprocess 0
    saw a.c
}

@test "a file that the build only touches or links stays the user's" {
    put touched.c '#define T 1'
    put board/soft.h '#define S 1'
    put board/hard.h '#define H 1'
    put board/deep/folder.h '#define F 1'
    put a.c '#include "touched.c"' '#include <soft.h>' '#include <hard.h>' '#include <to/folder.h>' \
        '#include <made.h>' 'int v[] = {T, S, H, F, M};'
    makefile <<'END'
a.o:
    touch touched.c
    mkdir inc; ln -s ../board/soft.h inc; ln board/hard.h inc; ln -s ../board/deep inc/to
    echo '#define M 1' >inc/made.h
    $(CC) -Iinc -c a.c
END
    preprocess 0
    [ "$(jq -r '.files[] | select(.kept) | .path' out/default/manifest.json)" = "$PWD/tree/inc/made.h" ]
    sed -i 's/1/2/' tree/touched.c tree/board/*.h tree/board/deep/folder.h
    put inc/made.h '#define M 3'
    run -0 gmpp show -o out a.c
    says '{2, 2, 2, 2, 1}'
    run -0 gmpp show -o out a.c --as-recorded
    says '{1, 1, 1, 1, 1}'
}

@test "a unit that fails is recorded, though it has no text" {
    put a.c '#define A 1' '#if A' '#error no' '#endif'
    makefile <<<'a.o:'
    preprocess 1
    [ "$(jq -c .units out/default/manifest.json)" = '[]' ]
    run gmpp why -o out a.c:3
    says '#if A'
}

@test "queries find the results from a subfolder, and take globs" {
    sources src/deep/main.c
    makefile <<'END'
all: one two six
one two six: src/deep/main.c
    $(CC) $< -o $@
END
    cd tree
    for name in arm-a arm-b x86; do gmpp run --config "$name"; done
    cd src/deep
    run -0 gmpp list --json --config 'arm-*' --target '[ot]*'
    [ "$(jq -r '.[] | .config + ":" + .object' <<<"$output" | xargs)" = \
        'arm-a:one arm-a:two arm-b:one arm-b:two' ]
    run -2 gmpp list --config 'mips*'
    says "no configuration 'mips*'"
}

@test "a copied tree is refused, and results that were put there or copied alone are not" {
    sources a.c
    makefile <<<'a.o:'
    (cd tree && gmpp run)
    cp -a tree copy
    run -2 gmpp list -o copy/preprocessed
    says "is of the tree at $PWD/tree"
    gmpp list -o copy/preprocessed --as-recorded
    gmpp run -C tree -o copy/deep/results
    gmpp list -o copy/deep/results
    cp -a copy third
    run -2 gmpp list -o third/deep/results
    cp -a tree/preprocessed saved
    gmpp show -o saved a.c | grep 'a_v = 0'
}

@test "the store drops what no record needs" {
    put a.c '#include "big.h"'
    makefile <<<'a.o:'
    od -An -N200000 -tx8 /dev/urandom | sed 's|^|//|' >tree/big.h
    preprocess 0
    cp -a out/default out/saved
    put big.h ''
    preprocess 0
    [ "$(gmpp show -o out --config saved --as-recorded --view active big.h | wc -l)" -gt 10000 ]
    rm -r out/saved
    put big.h '/**/'
    preprocess 0
    [ "$(stat -c %s out/.gmpp/store.db)" -lt 100000 ]
}

@test "a secret in the environment is nowhere in the output folder" {
    sources a.c
    makefile <<<'a.o:'
    API_TOKEN=hunter2hunter2 UNRELATED=hunter2hunter2 preprocess 0
    run -1 grep -r hunter2 out
}
