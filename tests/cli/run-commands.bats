#!/usr/bin/env bats
# Reading the compiler's command line.
# shellcheck disable=SC2016 # make expands these
load common
load builds

@test "one source with several flag sets, and equal names in different folders" {
    sources x.c a/x.c b/x.c
    makefile <<'END'
all: x.1.o x.2.o a/x.o b/x.o again
x.%.o: x.c ; cc -DV=$* -c $< -o $@
again:
    cc -DV=8 -c x.c
    cc -DV=9 -c x.c
END
    preprocess 0
    listed '.output | sub(".*/units/"; "")' x.1.i x.2.i a/x.i b/x.i x.i 'x~2.i'
    exact x.2.o . cc -DV=2 x.c
    exact b/x.o . cc b/x.c
    grep 'v = 8' out/default/units/x.i && grep 'v = 9' 'out/default/units/x~2.i'
}

@test "many sources in one command, compiled or linked, in a folder that is made twice" {
    sources main.c a.c b.c
    makefile <<'END'
all: prog
    mkdir t && cd t && cc -DV=1 -c ../a.c ../b.c && ar rc ../lib1.a *.o
    rm -r t
    mkdir t && cd t && cc -DV=2 -c ../a.c ../b.c && ar rc ../lib2.a *.o
    rm -r t
    cc -DV=3 main.c a.c
prog: ; cc -o $@ -DV=4 main.c a.c b.c -lm
END
    preprocess 0
    target lib1.a a.c b.c
    target a.out main.c a.c
    target prog main.c a.c b.c
    mkdir tree/t
    (cd tree/t && cc -DV=2 -E ../b.c) | cmp - out/default/targets/lib2.a/b.i
    (cd tree && cc -DV=4 -E b.c) | cmp - out/default/targets/prog/b.i
    grep 'v = 1' out/default/targets/lib1.a/a.i
    really_compiled 0
}

@test ".S, -S, -x, C++, and -o in each place" {
    need g++
    sources s.c odd.inc j.c first.c renamed.c x.cc
    put start.S '#define N 4' '.long N'
    makefile <<'END'
all.a: start.o s.o odd.o j.o first.o renamed.o x.o ; ar rc $@ $^
s.o: s.c
    cc -S s.c
    cc -c s.s
odd.o: ; cc -x c odd.inc -c -o $@
j.o: ; cc -c j.c -oj.o
first.o: ; cc -o $@ -c first.c
renamed.o:
    cc -c renamed.c -o tmp_renamed.o
    mv tmp_renamed.o $@
END
    preprocess 0
    target all.a start.S s.c odd.inc j.c first.c renamed.c x.cc
    exact start.S . cc start.S
    exact odd.inc . cc -x c odd.inc
    exact x.cc . g++ x.cc
    really_compiled 0
}

@test "an option's value is no source, and order is kept" {
    put a.c 'int a = X + Y + Z + W;'
    put x.S '#define Y 1'
    put x.h '#define Z 2'
    put m.c '#define W 3'
    flags='-include x.S --include x.h -imacros m.c --param max-inline-insns-auto=9 -DX=1 -Xpreprocessor -DQ -Wp,-UX,-DX=2'
    put Makefile "a.o: ; cc $flags -c a.c"
    preprocess 0
    units a.c
    # shellcheck disable=SC2086
    exact a.c . cc $flags a.c
    grep 'a = 2 + 1 + 2 + 3' "$(text a.c)"
}

@test "odd bytes in flags and paths, a symlinked source, and CPATH" {
    put 'dé ja/a b.c' '#include <far.h>' 'char *q = Q, *d = D, *l = L; int E e;'
    put inc/far.h 'int far;'
    ln -s 'dé ja/a b.c' tree/link.c
    latin=$'"caf\xe9"'
    makefile <<END
export CPATH = inc
FLAGS = -DQ='"a \"b\" c"' -DD='"\$\$HOME"' -DE= '-DL=$latin'
all:
    cc \$(FLAGS) -c 'dé ja/a b.c' -o 'dé ja/a b.o'
    cc \$(FLAGS) -c link.c
END
    preprocess 0
    units 'dé ja/a b.c' link.c
    for source in 'dé ja/a b.c' link.c; do
        exact "$source" . env CPATH=inc cc -DQ='"a \"b\" c"' -DD='"$HOME"' -DE= "-DL=$latin" "$source"
    done
    iconv -f UTF-8 -t UTF-8 out/default/*.json | jq -e . >/dev/null
}

@test "a tree whose own path has spaces, commas and colons" {
    sources main.c
    put Makefile 'main: main.o'
    mv tree 'my tree, v:1'
    ln -s 'my tree, v:1' tree
    preprocess 0 -- CFLAGS=-g
    (cd -P tree && cc -g -E main.c) | cmp - "$(text main.c)"
}

@test "response files, nested and deleted after use" {
    sources a.c
    makefile <<'END'
a.o:
    echo '"-DV=1 + 2"' >inner; echo '@inner -c a.c' >outer
    cc @outer
    rm inner outer
END
    preprocess 0
    exact a.c . cc '-DV=1 + 2' a.c
    listed '.arguments | join("|")' 'cc|-DV=1 + 2|-c|a.c'
}

@test "a precompiled header gives the header's text" {
    put pre.h 'int from_header;'
    put a.c '#include "pre.h"'
    put Makefile 'a.o: a.c pre.h.gch ; cc -c a.c' 'pre.h.gch: pre.h ; cc -x c-header $< -o $@'
    preprocess 0
    units a.c
    exact a.c . cc a.c
}

@test "depfiles are as the real compile writes them" {
    sources a.c b.c c.c d.c
    put h.h ''
    makefile <<'END'
all:
    mkdir -p o
    cc -include h.h -MD -c a.c -o o/x.o
    cc -include h.h -MMD -MP -MT named -MF b.Tpo -c b.c && mv b.Tpo b.d
    cc -include h.h -Wp,-MD,c.d -c c.c -o o/c.o
    cc -MMD -c d.c
    cat o/x.d b.d c.d d.d
END
    preprocess 0 -- -s
    really_compiled 0
    make -s -C tree | diff - out/default/make.log
}

@test "questions and the build's own preprocessing run for real, and are no units" {
    sources a.c b.c
    makefile <<'END'
a.o:
    cc -MM b.c
    cc -M b.c -MF b.d && cat b.d
    cc -E b.c
    cc --version
    cc -print-libgcc-file-name
    echo 'int x;' | cc -x c -c - -o stdin.o && nm stdin.o
    cc -x c -c /dev/null -o null.o
    cc -c b.c -o /dev/null
    cc -fsyntax-only b.c
    cc -c a.c
END
    preprocess 0 -- -s
    units a.c
    make -s -C tree | diff - out/default/make.log
}

@test "a side file is real when its own recipe reads it" {
    sources main.c
    put Makefile 'main.o: ; cc -fstack-usage -c main.c && grep main main.su'
    preprocess 0
    exact main.c . cc main.c
}

@test "a link of 3,000 inputs, longer than a command line may be, can be put off and done" {
    sources main.c
    put empty.c ''
    long=$(printf 'd%.0s' {1..100})
    makefile <<END
all: main.o empty.o
    mkdir $long && ln empty.o $long/e.o && yes $long/e.o | head -n 3000 >list
    cc -o prog main.o @list
    ./prog
END
    preprocess 0
    target prog main.c empty.c
}

@test "a source that is preprocessed into a file and then compiled is a unit; a pipe is loud" {
    sources main.c a.c b.c
    put s.S '#define N 4' '.long N'
    makefile <<'END'
prog: main.o $(OTHER) ; cc -o $@ $^
a.o: a.c ; cc -E a.c >a.i && cc -c a.i
s.o: s.S ; cpp s.S s.s && as -o $@ s.s
b.o: b.c ; cc -E b.c | cc -x c -c -o $@ -
END
    preprocess 1 -- OTHER=b.o
    units main.c
    says 'as for b.o, is no unit'
    preprocess 0 -- OTHER='a.o s.o'
    target prog main.c a.c s.S
    exact a.c . cc a.c
}
