#!/usr/bin/env bats
# Finding the compile step, however the build reaches it.
# shellcheck disable=SC2016 # make and the scripts expand these
load common
load builds

simple_makefile() {
    sources main.c util.c
    makefile <<'END'
CFLAGS = -O2 -DV=1
prog: main.o util.o
    $(CC) -o $@ $^
END
}

@test "a plain build: exact units, its target, and no compile" {
    simple_makefile
    preprocess 0
    says '2 units of 1 target'
    target prog main.c util.c
    exact main.c . cc -O2 -DV=1 main.c
    cmp out/default/units/util.i out/default/targets/prog/util.i
    really_compiled 0
    make -C tree && tree/prog
}

@test "recursive make, cd, eval and a script, in a German locale" {
    sources a/a.c b/b.c c/c.c d/d.c
    makefile a/Makefile <<<'a.o: a.c ; cc -DV=1 -c a.c'
    script tree/d/build.sh 'cd d && cc -DV=4 -c d.c'
    makefile <<'END'
all:
    $(MAKE) -C a
    cd b && cc -DV=2 -c b.c
    eval 'cd c; cc' "-DV=3" -c c.c
    d/build.sh
END
    LC_ALL='' LANG=de_DE.UTF-8 LANGUAGE=de preprocess 0
    listed .directory "$PWD"/tree/{a,b,c,d}
    exact a/a.c a cc -DV=1 a.c
    exact b/b.c b cc -DV=2 b.c
    exact c/c.c c cc -DV=3 c.c
    exact d/d.c d cc -DV=4 d.c
}

@test "override CC, an absolute path, flags in CC, and a Makefile's own PATH and SHELL" {
    sources a.c b.c c.c
    makefile <<END
override CC = gcc -DV=1
export PATH := /usr/bin:/bin
SHELL = /bin/bash
all: a.o b.o c.o
b.o: b.c ; $(command -v gcc) -DV=2 -c b.c
c.o: c.c ; env -i PATH=/usr/bin:/bin gcc -DV=3 -c c.c
END
    preprocess 0 -- CC=false
    exact a.c . /usr/bin/gcc -DV=1 a.c
    exact b.c . gcc -DV=2 b.c
    exact c.c . /usr/bin/gcc -DV=3 c.c
    really_compiled 0
}

@test "a Makefile that finds itself, has a MAKEFILES, and matches anything" {
    sources a.c sub/b.c
    put sub/Makefile 'b.o: b.c ; cc -DV=$(words $(MAKEFILE_LIST)) -c b.c'
    makefile <<'END'
MAKEFILES = Makefile sub/Makefile
SELF := $(firstword $(MAKEFILE_LIST))
all: a.o ; $(MAKE) -C sub
a.o: a.c ; cc -DV='"$(SELF)"' -c a.c
Makefile a.c: ;
%:: ; @echo remade $@; false
END
    preprocess 0
    exact a.c . cc -DV='"Makefile"' a.c
    exact sub/b.c sub cc -DV=1 b.c
}

@test "make -e still tells each recipe its own target" {
    sources sub/a.c
    put sub/Makefile 'a.o: a.c ; if cc -c a.c; then :; else exit 1; fi'
    put Makefile 'all: ; $(MAKE) -e -C sub'
    preprocess 0
    units sub/a.c
    really_compiled 0
}

@test "ccache, by name and by symlink, with a warm cache that gains nothing" {
    need ccache
    simple_makefile
    export CCACHE_DIR=$PWD/cache
    mkdir links
    ln -s "$(command -v ccache)" links/gcc
    make -C tree CC='ccache gcc'
    rm tree/*.o tree/prog
    before=$(find cache -type f -exec cksum {} + | sort)
    preprocess 0 -- CC='ccache gcc'
    units main.c util.c
    exact main.c . gcc -O2 -DV=1 main.c
    PATH=$PWD/links:$PATH preprocess 0 -- CC=gcc
    units main.c util.c
    exact main.c . gcc -O2 -DV=1 main.c
    really_compiled 0
    [ "$(find cache -type f -exec cksum {} + | sort)" = "$before" ]
}

@test "a wrapper script gives each unit once, with the final flags" {
    simple_makefile
    script bin/mpicc 'exec gcc -DMPI -UV -DV=7 "$@"'
    script bin/cc 'mpicc "$@"'
    PATH=$PWD/bin:$PATH preprocess 0
    units main.c util.c
    exact main.c . gcc -DMPI -O2 -DV=1 main.c
    listed '.arguments | index("-DMPI")' 1 1
    really_compiled 0
}

@test "clang, g++, a versioned name and a cross compiler each give their own text" {
    need clang g++ arm-none-eabi-gcc
    versioned=gcc-$(/usr/bin/gcc -dumpversion)
    put who.c 'const char *v = __VERSION__; int p = __SIZEOF_POINTER__; long c = __cplusplus;'
    makefile <<END
.PHONY: all
all: clang.o g++.o $versioned.o arm-none-eabi-gcc.o
%.o: who.c ; \$* -Werror -Wa,--noexecstack -c who.c -o \$@
END
    preprocess 0
    for compiler in clang g++ "$versioned" arm-none-eabi-gcc; do
        exact "$compiler.o" . "$compiler" who.c
    done
}

@test "a compiler of an unknown name is reported, and --compiler names it" {
    simple_makefile
    ln -s "$(command -v gcc)" kompiler
    preprocess 1 -- CC="$PWD/kompiler"
    says 'gmpp run --compiler kompiler'
    preprocess 0 --compiler 'kompil*' -- CC="$PWD/kompiler"
    exact main.c . "$PWD/kompiler" -O2 -DV=1 main.c
}

@test "a compiler started by a static program is caught" {
    sources a.c
    echo '#include <unistd.h>
int main(int c, char **v) { return execvp(v[1], v + 1) + c; }' >launch.c
    cc -static -o launch launch.c || skip 'no static C library'
    put Makefile "l.a: a.o ; $PWD/launch ar rc l.a a.o" "a.o: a.c ; $PWD/launch cc -DV=5 -c a.c"
    preprocess 0
    exact a.c . cc -DV=5 a.c
    target l.a a.c
}

@test "a compiler started by system() is caught, though the environment was cleared" {
    sources a.c
    echo '#include <stdlib.h>
int main(void) { return clearenv() || system("PATH=/usr/bin:/bin gcc -c a.c"); }' | cc -x c -o launch -
    put Makefile "a.o: ; $PWD/launch"
    preprocess 0
    exact a.c . /usr/bin/gcc a.c
}

@test "a missing or foreign compiler with no profile says how to give one" {
    simple_makefile
    preprocess 1 -- CC=m68k-none-gcc
    says '--compiler m68k-none-gcc=PROFILE'
    printf '\177ELF\1\2\1\0\0\0\0\0\0\0\0\0\0\2\0\2' >sparc-gcc
    chmod +x sparc-gcc
    preprocess 1 -- CC="$PWD/sparc-gcc"
    says '--compiler sparc-gcc=PROFILE'
}

@test "a tree that is built, half built or read-only gives the clean tree's units" {
    simple_makefile
    make -C tree
    preprocess 0
    target prog main.c util.c
    rm tree/prog tree/util.o
    preprocess 0
    target prog main.c util.c
    chmod -R a-w tree
    preprocess 0
    target prog main.c util.c
    really_compiled 0
}

@test "a vendor's object and archive with no rule are left alone" {
    sources main.c vendor.c
    (cd tree && cc -c vendor.c && ar rc libv.a vendor.o && rm vendor.c)
    put Makefile 'prog: main.o vendor.o libv.a ; cc -o $@ $^ && ./prog'
    make -C tree
    preprocess 0
    target prog main.c
}

@test "built outputs that hide their units: no prerequisites, a stamp, an image, a header" {
    sources a.c sub/b.c c.c gen/main.c
    put sub/Makefile 'b.o: b.c'
    makefile <<'END'
all: a.o sub.stamp c.img table.h
a.o: ; cc -c a.c
sub.stamp: ; $(MAKE) -C sub && touch $@
c.img: c.c
    cc -c c.c -o c.o
    echo image >$@; rm c.o
table.h: gen/main.c
    cc -o tool gen/main.c
    ./tool >$@
END
    make -C tree
    preprocess 0
    units a.c sub/b.c c.c gen/main.c
}

@test "a build folder apart from the sources" {
    mkdir src
    echo 'int v = V; const char *f = __FILE__;' >src/a.c
    put Makefile 'VPATH = ../src' 'CFLAGS = -DV=2' 'liba.a: a.o ; ar rc $@ $^'
    preprocess 0
    target liba.a "$PWD/src/a.c"
    exact a.o . cc -DV=2 ../src/a.c
    [ "$(ls src)" = a.c ]
}

outside_makefile() {
    sources main.c util.c
    mkdir -p build/deep bin
    makefile <<END
all: prog
    cp prog $PWD/bin/copied
    install prog $PWD/bin/installed
    cp prog moved && mv moved $PWD/bin
prog: ../build/main.o $PWD/build/deep/util.o ; cc -o \$@ \$^
../build/main.o: main.c ; cc \$(CFLAGS) -c \$< -o \$@
$PWD/build/deep/util.o: util.c ; cc \$(CFLAGS) -c \$< -o \$@
END
}

# A placeholder passes when it is run, so each copy must show its main.
copies_are_real() {
    local copy
    for copy in copied installed moved; do
        nm "bin/$copy" | grep ' T main$'
        "bin/$copy"
    done
}

@test "what a build is allowed to write outside the tree is real" {
    outside_makefile
    for _ in clean built; do
        GMPP_TEST_ISOLATION=copy preprocess 0 --allow-write build --allow-write bin
        says 'outside the tree'
        target prog main.c util.c
        copies_are_real
        nm build/deep/util.o | grep util_v
    done
}

@test "an overlay covers objects outside the tree, and copies of programs are real" {
    need_overlay
    outside_makefile
    preprocess 0 --allow-write bin
    target prog main.c util.c
    [ -z "$(find build -type f)" ]
    copies_are_real
    make -C tree prog
    before=$(cksum build/main.o build/deep/util.o)
    preprocess 0 -- prog CFLAGS=-DV=2
    exact util.c . cc -DV=2 util.c
    [ "$(cksum build/main.o build/deep/util.o)" = "$before" ]
}

@test "automake remakes its Makefile, and libtool compiles twice" {
    need automake libtoolize
    need_overlay
    sources main.c lib.c
    put configure.ac 'AC_INIT([t],[1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC LT_INIT \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT
    put Makefile.am 'lib_LTLIBRARIES = libt.la' 'libt_la_SOURCES = lib.c' 'bin_PROGRAMS = prog' \
        'prog_SOURCES = main.c' 'prog_LDADD = libt.la'
    (cd tree && autoreconf -i && ./configure -C) >log 2>&1
    touch tree/configure
    preprocess 0
    grep 'config.status --recheck' out/default/make.log
    listed .object .libs/lib.o lib.o main.o
    listed 'select(.arguments | index("-DPIC")) | .targets[]' .libs/libt.so.0.0.0
    target .libs/libt.a lib.c
    run ! grep -e 'lib\.c' -e 'main\.c' compiles
}

@test "CMake's Makefiles, which regenerate themselves" {
    need cmake
    need_overlay
    sources main.c util.c
    put CMakeLists.txt 'cmake_minimum_required(VERSION 3.10)' 'project(t C)' \
        'add_library(util util.c)' 'add_executable(prog main.c)' 'target_link_libraries(prog util)' \
        'target_compile_definitions(util PRIVATE V=3)'
    cmake -S tree -B tree/b >log
    touch tree/CMakeLists.txt
    preprocess 0 -C tree/b
    target prog "$PWD/tree/main.c" "$PWD/tree/util.c"
    exact "$PWD/tree/util.c" b cc -DV=3 "$PWD/tree/util.c"
    really_compiled 0
}

@test "a goal that compiles nothing fails, with make's output and a hint" {
    put Makefile 'help: ; @echo try make firmware'
    preprocess 1
    says 'try make firmware'
    says 'gmpp run -- GOAL'
    [ ! -e out/default ]
}

@test "a Makefile that is not written for -j still gives its units" {
    put a.c '#include "gen.h"'
    makefile <<'END'
all: gen.h a.o
gen.h: ; sleep 0.3; echo 'int generated;' >$@
END
    preprocess 0
    grep generated "$(text a.c)"
    put gen.h 'int stale;'
    echo '.PHONY: gen.h' >>tree/Makefile
    preprocess 0
    grep generated "$(text a.c)"
}

@test "in a built tree, the tool behind a header that no unit reads is a unit" {
    sources main.c tool/main.c
    makefile <<'END'
prog: main.c gen.h ; cc -o $@ $<
gen.h: ; $(MAKE) -C tool main.o main && tool/main && echo >$@
END
    make -C tree
    preprocess 0
    units main.c tool/main.c
    [[ $output != *'did not build'* ]]
}

@test "a build that is a script, with no Makefile" {
    sources main.c a.c
    script tree/build 'cc -c a.c || exit' 'cc -c main.c && cc -o prog main.o a.o'
    preprocess 0 -- --eval 'all: ; ./build'
    target prog main.c a.c
}
