#!/usr/bin/env bats
# Every linked object is accounted for, and a built tree gives the units of a clean one.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# A program that compiles out of gmpp's sight: it is static, and clears its environment.
hidden_compiler() {
    printf '%s\n' '#include <unistd.h>' 'int main(int c, char **v) {' \
        'char *e[] = {"PATH=/usr/bin:/bin", 0}; v[0] = "gcc"; return execve("/usr/bin/gcc", v, e); }' |
        gcc -static -x c - -o elsewhere || skip 'no static C library'
}

# same_as_clean UNIT MAKE-ARGUMENT...: the unit's text is that of a real build in a clean tree.
same_as_clean() {
    make -s -C tree clean
    make -s -C tree "${@:2}"
    exact "$1" . cc "$1"
}

@test "a vendor's object is named as prebuilt, by the run and by later queries" {
    sources main.c vendor.c
    (cd tree && cc -c vendor.c && ar rc libv.a vendor.o && rm vendor.c)
    put Makefile 'prog: main.o ; cp vendor.o copy.o && cc -o $@ $^ copy.o libv.a'
    preprocess 0
    says 'Linked as prebuilt, so with no unit: libv.a, vendor.o'
    run -0 gmpp list -o out
    says 'prebuilt, so with no unit: libv.a, vendor.o'
    run -0 gmpp check -o out --defined V
    says 'prebuilt, so with no unit: libv.a, vendor.o'
}

@test "a vendor's object stays prebuilt when its source is there but no rule compiles it" {
    sources main.c vendor/v.c
    (cd tree && cc -c vendor/v.c -o blob.o)
    put Makefile 'prog: main.o ; cc -o $@ $^ blob.o && ./prog'
    preprocess 0
    target prog main.c
    says 'Linked as prebuilt, so with no unit: blob.o'
}

@test "assembly and data are named as being of another language" {
    PATH=$GMPP_BUILD/bin:/usr/bin:$PATH # the default format of an objcopy from elsewhere may not be ELF
    sources main.c
    put start.s '.data' '.long 1'
    put logo.txt hello
    makefile <<'END'
prog: main.o start.o
    objcopy -I binary -O default logo.txt logo.o
    cc -o $@ $^ logo.o
END
    preprocess 0
    says 'of another language or data: logo.o, start.o'
}

@test "an object that a script makes from another holds its unit" {
    sources main.c a.c
    put Makefile 'prog: main.o b.o ; cc -o $@ $^' 'b.o: a.o ; cat $< >$@'
    preprocess 0
    target prog main.c a.c
    [[ $output != *'no unit'* ]]
}

@test "an object from a compiler that gmpp cannot see is loud, linked or not" {
    hidden_compiler
    sources main.c a.c b.c
    echo '-c a.c' >tree/a.args
    echo '-c b.c' >tree/b.args
    put Makefile 'prog: main.o ; $(HIDDEN) @a.args && $(HIDDEN) @b.args && cc -o $@ $^ a.o'
    preprocess 1 -- HIDDEN="$PWD/elsewhere"
    says 'a.o was compiled from a.c, and has no unit'
    says 'b.o was compiled from b.c, and has no unit'
}

@test "a generated header of an earlier build is made again for this run's variables" {
    put cfg.in '#define A @V@'
    put a.c '#include "cfg.h"' '#include "bare.h"' 'int a = A, b = B;'
    makefile <<'END'
V = 1
a.o: a.c cfg.h bare.h
cfg.h: cfg.in ; sed s/@V@/$(V)/ cfg.in >$@
bare.h: ; echo '#define B $(V)' >$@
clean: ; rm -f *.o *.h
END
    make -s -C tree
    preprocess 0 -- V=2
    says 'unlike what the tree has: bare.h, cfg.h'
    same_as_clean a.c V=2
}

@test "a generated header that a submodule tracks is left as it is" {
    put lib/cfg.in '#define A 0'
    put lib/cfg.h '#define A 1'
    put a.c '#include "lib/cfg.h"' 'int a = A;'
    touch -d '2 hours ago' tree/lib/cfg.in
    put Makefile 'a.o: a.c lib/cfg.h' 'lib/cfg.h: lib/cfg.in ; cp $< $@'
    git init -q tree/lib
    git -C tree/lib add .
    git -C tree/lib -c user.name=t -c user.email=t@example.org commit -qm lib
    git init -q tree
    git -C tree submodule -q add ./lib lib
    make -s -C tree
    preprocess 0
    exact a.c . cc a.c
}

@test "a recipe that skips a compile when its object is there still gives the unit" {
    sources main.c a.c deps/d.c
    put deps/Makefile 'libd.a: d.o ; ar rc $@ $^'
    makefile <<'END'
prog: main.o
    test -f a.o || cc -c a.c
    test -f deps/libd.a || $(MAKE) -C deps
    cc -o $@ main.o a.o deps/libd.a
END
    make -s -C tree
    preprocess 0
    target prog main.c a.c deps/d.c
    run -1 gmpp run -C tree -o out --in-place
    says 'make took deps/libd.a as built, so units such as deps/d.c are missing'
}

@test "a host tool behind a header or a makefile that is up to date is a unit" {
    put tool/main.c '#include <stdio.h>' 'int main(void) { puts("int g;"); }'
    put a.c '#include "gen.h"'
    put Makefile 'a.o: a.c gen.h' 'gen.h: ; $(MAKE) -C tool main && tool/main >$@'
    make -s -C tree
    preprocess 0
    units a.c tool/main.c
    [[ $output != *'started 2 times'* ]]
    put a.c 'int a;'
    put Makefile 'a.o: a.c' 'include gen.mk' 'gen.mk: choices ; $(MAKE) -C tool main.o main && echo >$@'
    touch -d '1 hour ago' tree/Makefile tree/choices tree/a.c
    make -s -C tree
    preprocess 0
    units a.c tool/main.c
}

@test "a built tree gives its scripts, and the flags of a makefile that a variable goes into" {
    sources a.c
    put fw.lds.in 'ORIGIN = AT'
    makefile <<'END'
V = 1
all: a.o fw.lds
include flags.mk
flags.mk: Makefile ; echo CFLAGS = -DV=$(V) >$@
fw.lds: fw.lds.in ; cpp -P -DAT=8 $< -o $@
END
    touch -d '1 hour ago' tree/*
    make -s -C tree
    preprocess 0 -- V=2
    exact a.c . cc -DV=2 a.c
    cmp tree/fw.lds "$(gmpp list -o out --kind script --json | jq -r '.[].output')"
}

@test "--from names the entries that gave no unit" {
    sources a.c b.c
    put start.s ''
    entry() {
        jq -n --arg d "$PWD/tree" --arg f "$1" --arg c "$2" '{directory: $d, file: $f, command: $c}'
    }
    { entry a.c 'cc -c a.c'; entry start.s 'cc -c start.s'; } | jq -s . >db.json
    run -0 gmpp run -C tree -o out --from db.json
    says 'Entries that gave no unit: start.s'
    { entry a.c 'cc -c a.c'; entry b.c 'cc -fsyntax-only b.c'; } | jq -s . >db.json
    run -1 gmpp run -C tree -o out --from db.json
    says 'the entry for b.c gave no unit'
}

# meanwhile RULE: someone else compiles other.c while the recipe of a.o runs.
meanwhile() {
    mkdir -p notes
    put Makefile "$1 ; touch $PWD/notes/started; until test -e $PWD/notes/done; do sleep 0.1; done; cc -c a.c"
    (
        timeout 60 sh -c 'until test -e notes/started; do sleep 0.1; done'
        cc -c tree/other.c -o tree/other.o
        touch notes/done
    ) &
    run -0 gmpp run -C tree -o out --allow-write notes
    [ ! notes/started -nt tree/other.o ]
}

@test "an object that someone else compiles in the tree meanwhile is not the build's" {
    sources a.c other.c
    meanwhile 'a.o: a.c'
}

@test "nor is an old one that they replace after the first make has ended" {
    sources a.c other.c
    (cd tree && cc -c a.c other.c)
    meanwhile a.o:
}

@test "a long list of objects with no unit is cut" {
    sources main.c
    for number in $(seq 10 32); do put "a$number.s" ''; done
    put Makefile 'prog: main.o $(patsubst %.s,%.o,$(wildcard *.s)) ; cc -o $@ $^'
    preprocess 0
    says 'a28.o, a29.o and 3 more'
}
