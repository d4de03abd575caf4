#!/usr/bin/env bats
# What is really compiled, and why; and when the build is started again.
# shellcheck disable=SC2016 # make expands these
load common
load builds

@test "branches that do not turn on a compile's status cost no compile" {
    sources a.c b.c c.c d.c e.c
    script tree/build 'fail() { echo "$1 failed"; exit 1; }' 'cc -c e.c || fail e'
    makefile <<'END'
all:
    if test -n "$(SMALL)"; then opt=-Os; else opt=-O2; fi; \
    step="cc $$opt -c a.c && ar rc lib.a a.o"; eval $$step
    test -f b.o || cc -c b.c
    cc -c c.c; status=$$?; echo done >log; exit $$status
    for f in d; do cc -c $$f.c || exit; done
    ./build
    ar rc lib.a b.o c.o d.o e.o
END
    preprocess 0 --explain
    units a.c b.c c.c d.c e.c
    really_compiled 0
    says 'Nothing was really compiled'
}

@test "the unit of a compile with a fallback is the one that works" {
    put a.c '#ifndef SLOW' 'int fast = undeclared;' '#endif'
    put Makefile 'a.o: ; cc -c a.c || cc -DSLOW -c a.c || exit 1'
    preprocess 0 --explain
    exact a.c . cc -DSLOW a.c
    really_compiled 1
    says 'a.c: compiled, because the build goes on another way if it fails'
}

@test "a link is really done if its recipe, or the one that ran make for it, tests it" {
    put t.c 'int absent(void);' 'int main(void) { return absent(); }'
    sources a.c b.c
    makefile <<'END'
all: t.o b.o
    if cc -o t t.o b.o; then echo -DV=1; fi >flags
    if $(MAKE) u; then echo -DV=2 >flags; fi
    cc $$(cat flags) -c a.c
u: ; cc -o $@ t.o b.o
END
    preprocess 0
    exact a.c . cc a.c
    [[ $output != *started* ]]
}

@test "all that a make compiles is a probe, if it is tested and its errors are thrown away" {
    put try/t.c 'int t = undeclared;'
    put try/Makefile 'all: t.o'
    sources a.c
    makefile <<'END'
a.o: a.c
    if $(MAKE) -C try >/dev/null 2>&1; then v=-DV=1; fi; cc $$v -c a.c
END
    preprocess 0
    exact a.c . cc a.c
    listed .source a.c
}

@test "make -O changes neither the compiles nor the units" {
    put gen.c '#include <stdio.h>' 'int main(void) { return puts("int g;") < 0; }'
    sources a.c
    put Makefile 'all: a.o g.o ; size a.o' 'g.c: ; cc -o gen gen.c && ./gen >$@ && rm gen'
    preprocess 0 -j2 -- -O
    units a.c g.c gen.c
    really_compiled 1
}

@test "--explain names the rule that needed a compile, and the summary counts them" {
    put maker.c '#include <stdio.h>' 'int main(void) { return puts("int v;") < 0; }'
    put a.c '#include "v.h"'
    put Makefile 'a.o: a.c v.h' 'v.h: maker ; ./maker >$@'
    preprocess 0
    says '1 of 2 units was really compiled; --explain says why.'
    preprocess 0 --explain
    says 'maker.c: compiled, because the rule for v.h runs maker'
}

@test "an #error or a failing recipe runs the build once, and a shared error is printed once" {
    put all.h '#error no board is chosen'
    for name in a b c d e; do put $name.c '#include "all.h"'; done
    makefile <<END
all: a.o b.o c.o d.o e.o count fails
count: ; echo ran >>$PWD/notes/count
fails: ; mkdir -p o && rm -f o/x && echo >o/x && cat o/x absent
END
    MAKEFLAGS=-j2 preprocess 1
    [ "$(cat notes/count)" = ran ]
    [ "$(grep -c 'could not be preprocessed' <<<"$output")" = 1 ]
    says '5 units have this error'
}

@test "each kind of race starts the build again with one job, and says what it saw" {
    [ "$(nproc)" -gt 1 ] || skip 'one processor, so one job'
    sources a.c
    # On a busy machine, the late rule may need longer to overtake the other.
    race() {
        for pause in 0.3 5; do
            put Makefile 'all: early late' "early: ; sleep $pause; $1" "late: $2" "PAUSE = sleep $pause"
            preprocess 0 --explain
            [[ $output != *"because $3"* ]] || break
        done
        says "with one job, because $3"
        says 'started 2 times'
        units a.c
    }
    race 'echo >list' '; cp list copy && cc -c a.c' 'the rule for late looked for list'
    race 'echo >list' '; rm list && cc -c a.c' 'the rule for late used list'
    race 'mkdir obj' '; cc -c a.c -o obj/a.o' 'the rule for late missed obj'
    race 'echo >x.h' 'x.h ; cc -c a.c' 'make missed x.h'
    race 'echo >tmp' '; echo >tmp; $(PAUSE); $(PAUSE); cat tmp; cc -c a.c' 'the rule for late shares tmp'
}

@test "the hint about profiles is for a missing compiler, not for any missing program" {
    put Makefile 'all: ; no-such-yacc grammar.y'
    preprocess 1
    says no-such-yacc
    [[ $output != *PROFILE* ]]
    sources a.c
    put Makefile 'all: ; no-such-thing -c a.c'
    preprocess 1
    says '--compiler no-such-thing=PROFILE'
}
