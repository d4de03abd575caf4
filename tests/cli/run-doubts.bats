#!/usr/bin/env bats
# What a placeholder could get wrong: forgiven probes, tools that measure it, and what goes unseen.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# Probes. The first preprocesses, and fails to link.
probe_fails() { put t.c 'int absent(void);' 'int main(void) { return absent(); }'; }
probe_lacks_header() { put t.c '#include <no/such/header.h>' 'int main(void) { return 0; }'; }
probe_passes() { put t.c 'int main(void) { return 0; }'; }

# as_real MAKE-ARGUMENT...: a.c has the flags that a real build, in a copy, leaves in the file used.
as_real() {
    rm -rf real
    cp -R tree real
    make -s -C real "$@" >real.log 2>&1
    preprocess 0 -- "$@"
    # shellcheck disable=SC2046 # they are words
    exact a.c . cc $(cat real/used) a.c
}

# with_flags TEXT LINE...: a Makefile that compiles a.c with the flags that the shell text gives.
with_flags() {
    sources a.c
    put Makefile 'a.o: a.c tried' $'\t''f='"$1"'; echo $$f >used; cc $$f -c a.c' "${@:2}"
}

@test "a probe fails as in the real build, whatever makes make forgive it" {
    probe_fails
    with_flags '$$(test -f tried && echo -DV=1)' 'tried: ; $(DASH)cc -w t.c -o $@'
    as_real DASH=-
    says 'tried may be a probe, and cannot be built'
    units a.c
    as_real -i
    probe_lacks_header
    as_real DASH=-
    says 'No unit, since it does not compile and the build goes on: t.c'
}

@test "a probe may be heard through a stamp, a wildcard, an included makefile or a make" {
    probe_fails
    with_flags '$$(test -f have && echo -DV=1)' 'tried: ; -cc -w t.c -o t && touch have'
    as_real
    with_flags '$(if $(wildcard tried),-DV=1)' 'tried: ; cc -w t.c -o $@' '.IGNORE: tried'
    as_real
    with_flags '$(HAVE)' 'tried:' '-include have.mk' 'have.mk: t ; echo HAVE=-DV=1 >$@'
    as_real
    put try/Makefile 't: ; cc -w ../t.c -o $@'
    with_flags '; if $(MAKE) -C try; then f=-DV=1; fi' 'tried:'
    as_real
}

@test "a probe may be heard through a folder, another rule's file, a trap or its own removal" {
    probe_fails
    with_flags '$$(test -d have && echo -DV=1)' 'tried: ; -cc -w t.c -o t && mkdir have'
    as_real
    with_flags '$$(cat have)' 'tried: ; -$(MAKE) have' 'have: t ; echo -DV=1 >$@'
    as_real
    with_flags '-DV=1; trap f= ERR; cc -w t.c -o t' 'tried:' 'SHELL = bash'
    as_real
    with_flags '$$(rm t && echo -DV=1)' 'tried: ; -cc -w t.c -o t'
    as_real
}

@test "a probe that passes costs its own compile, and is no unit if it is thrown away" {
    probe_passes
    sources main.c
    makefile <<'END'
prog: main.o ; cc -o $@ $^
main.o: have ; cc $$(cat have) -c main.c
have:
    -cc -c t.c -o try.o && echo -DV=1 >$@
    rm -f try.o
END
    preprocess 0 --explain
    really_compiled 1
    says 't.c: compiled, because the build may have tried it as a probe'
    units main.c
}

@test "an optional object is tried if the build asks whether it is there" {
    put t.c 'int t = undeclared;'
    with_flags '$$(test -f t.o && echo -DV=1)' 'tried:' $'\t-cc -c t.c' $'\t-ar rc libt.a t.o'
    as_real
}

@test "programs that nothing asks after cost no compile" {
    for name in a b c; do put $name.c 'int main(void) { return 0; }'; done
    put Makefile 'all: a b c ; ls -l $^ && chmod +x $^ && test -x a'
    preprocess 0
    really_compiled 0
}

# measured COMMAND: the unit has the number that the command prints in the real build.
measured() {
    sources b.c
    with_flags "-DV=\$\$($1)" 'tried: b.o'
    as_real
    grep -q 'V=[1-9]' real/used
}

# tool NAME STATEMENT [CC-OPTION]: a program in which p is its argument, or else b.o.
tool() {
    printf '%s\n' '#include <stdio.h>' '#include <sys/syscall.h>' '#include <unistd.h>' \
        'int main(int c, char **v) { char b[9999];' \
        "int fd = syscall(SYS_openat, -100, c > 1 ? v[1] : \"b.o\", 0); printf(\"%ld\", (long)$2); }" |
        gcc "${@:3}" -x c - -o "$1"
}

@test "any program that measures an object gets the real one" {
    measured 'find . -name b.o -printf %s'
    [[ $output != *'starting again'* ]]
    tool raw 'lseek(fd, 0, SEEK_END)'
    measured "$PWD/raw b.o"
    [[ $output != *'starting again'* ]]
}

@test "a static program that reads an object unasked is noticed, even if that is then removed" {
    tool static 'read(fd, b, sizeof b)' -static || skip 'no static C library'
    measured "$PWD/static"
    says 'a program read b.o by its own system calls'
    measured "$PWD/static; rm b.o"
}

@test "a unit whose header another rule rewrites, or makes later, shows a race" {
    [ "$(nproc)" -gt 1 ] || skip 'one processor, so one job'
    put a.c '#if __has_include("v.h")' '#include "v.h"' '#endif' 'int v = V;'
    makefile <<'END'
all: a.o b.o
a.o: ; echo '#define V 1' >v.h; sleep 0.3; cc -c a.c -o $@
b.o: ; sleep 0.1; echo '#define V 2' >v.h; cc -c a.c -o $@
END
    preprocess 0
    grep 'v = 1;' "$(text a.o)"
    put Makefile 'all: v.h a.o' "v.h: ; sleep 0.3; echo '#define V 3' >\$@"
    preprocess 0
    grep 'v = 3;' "$(text a.o)"
}

@test "a recipe that overtakes an earlier rule is run again after it" {
    sources a.c
    # With several jobs, the first rule waits until the second has looked.
    makefile <<'END'
all: flags a.o
flags:
    while $(if $(findstring jobserver,$(MAKEFLAGS)),test ! -f seen,false); do sleep 0.01; done
    echo -DV=3 >$@
a.o: ; f=$$(cat flags); touch seen; cc $$f -c a.c
END
    preprocess 0
    exact a.o . cc -DV=3 a.c
    sed -i 's/^all:.*/all: flags notes a.o/; $s/.*/notes: ; cat flags a.c >$@; touch seen/' tree/Makefile
    preprocess 0 --explain
    [[ $output != *'starting again'* ]]
}

@test "tar may pack a folder that holds placeholders" {
    sources a.c
    put Makefile 'all: ; mkdir d && cc -c a.c -o d/a.o && touch -d 2000-01-01 d && sleep 0.02 && tar cf d.tar d'
    preprocess 0
}

@test "a precompiled header must be made from the text that stands for it" {
    put all.h '#define V 3'
    put a.c '#include "all.h"' 'int v = V;'
    put Makefile 'a.o: all.h.gch' 'all.h.gch: ; gcc -x c-header $(FROM) -o $@'
    preprocess 0 -- FROM=all.h
    put empty.c '/* as CMake does it */'
    preprocess 0 -- FROM='-include all.h empty.c'
    put other.h '#define V 4'
    preprocess 1 -- FROM=other.h
    says 'GCC may compile with all.h.gch'
    put stub.c '/* as from CMake */'
    preprocess 0 -- FROM='-include all.h stub.c -o all.h.gch #'
}

@test "a unit can be read when the build made the link to its compiler" {
    sources a.c
    put Makefile "a.o: ; mkdir bin && ln -s $(command -v gcc) bin/my-gcc && bin/my-gcc -DV=4 -c a.c"
    preprocess 0
    run -0 gmpp show -o out a.c
    says 'a_v = 4;'
}

@test "a unit with clang's modules can be read" {
    need clang
    put kit.h '#define BITS 32'
    put module.modulemap 'module kit { header "kit.h" export * }'
    put a.c '#include "kit.h"' '#if BITS == 32' 'int v = BITS;' '#endif'
    put Makefile 'a.o: ; clang -fmodules -fmodules-cache-path=cache -c a.c'
    preprocess 0
    says "clang does not tell of a module's macros"
    run -0 gmpp show -o out a.c
    says 'int v = 32;'
    run -0 gmpp why -o out a.c:3
    says ': live'
}

@test "an unknown compiler is named, whatever it calls its output" {
    sources main.c fw.c
    script tree/xcc 'tr a-z A-Z <"$2" >fw.p1'
    put Makefile 'all: main.o ; ./xcc -c fw.c && cat fw.p1 >fw.img'
    preprocess 1
    says 'xcc compiled fw.c, but is no compiler that gmpp knows'
    script tree/xcc 'echo ".long 1" >"$2"'
    put Makefile 'all: main.o ; ./xcc fw.c code.txt && as code.txt -o x.bin && cc main.o x.bin'
    preprocess 1
    says 'xcc compiled fw.c'
    ln -s "$(command -v gcc)" odd
    put Makefile "all: main.o ; $PWD/odd -pipe fw.c main.o"
    preprocess 1
    says 'odd compiled fw.c'
}

@test "programs that only read sources are not taken for compilers" {
    sources main.c other.c
    makefile <<'END'
prog: main.o
    wc -c other.c >other.txt && gzip -c other.c >other.gz && cat other.txt other.gz >notes
    sed -n p other.c >copy.c && cc -o $@ main.o copy.c
    tar cf src.tar main.c other.c
END
    preprocess 0
}

@test "an object that was compiled out of sight is loud under any name, even stripped" {
    sources main.c a.c
    (cd tree && cc -c a.c -o ../a.o && strip --strip-unneeded ../a.o)
    put Makefile "prog: main.o ; cat $PWD/a.o >a.x && cc -o \$@ main.o a.x"
    preprocess 1
    says 'a.x is linked and has no unit'
}
