#!/usr/bin/env bats
# How answers are got: the watched compiler, stored traces, and the tree after an edit.
# shellcheck disable=SC2016,SC2154 # Makefiles and scripts; need_newer sets $newer

load common
load views

# rule COMMAND [LINE...]: a Makefile that compiles a.c with COMMAND, after making `made`.
rule() {
    printf 'a.o: a.c made\n\t%s -c a.c -o $@\nmade:\n\t%s\n' "$1" "${2:-:}" >Makefile
}

# A compiler that counts its runs in ../runs.
counting_gcc() {
    mkdir tree
    cd tree || return
    printf '#!/bin/sh\necho >&9\nexec gcc "$@"\n' >../my-gcc
    chmod +x ../my-gcc
    exec 9>>../runs
}

# runs COUNT COMMAND...: the command starts that compiler so many times.
runs() {
    : >../runs
    "${@:2}" >printed
    [ "$(wc -l <../runs)" = "$1" ]
}

@test "a unit is traced once, in any configuration, and only if the question needs it" {
    counting_gcc
    echo '#define N 1' >n.h
    for name in a b c; do
        printf '#include "n.h"\nint %s = N;\n' $name >$name.c
    done
    printf 'all: a.o b.o c.o\nCC = ../my-gcc\n' >Makefile
    gmpp run --compiler my-gcc --config one
    gmpp run --compiler my-gcc --config two
    runs 3 gmpp macros --config one N
    runs 0 gmpp dead --config two
    echo '#define N 2' >n.h
    runs 1 gmpp show b.c --config one
    grep 'b = 2' printed
    runs 0 gmpp show b.c --config two
    runs 0 gmpp show b.c --config two --as-recorded
    grep 'b = 1' printed
    printf '/* see b.c */\n#define N 3\n#define OTHER "lib.c"\n' >n.h
    runs 1 gmpp show b.c --config one
}

@test "answers follow a new header, one that hides another, and one that only the build has" {
    mkdir first second
    echo '#define V 1' >second/v.h
    printf '#include <v.h>\nint v = V;\n' >a.c
    echo '#include <made.h>' >b.c
    for cc in $COMPILERS; do
        rm -rf first/*
        printf 'all: a.o b.o\nCFLAGS = -Ifirst -Isecond -Igen\nb.o: gen/made.h\ngen/made.h:\n\t%s\n' \
            'mkdir gen && echo "#define MADE 3" >$@' >Makefile
        built default -j1 CC="$cc" b.o a.o
        mkdir first/sub
        printf '#include <made.h>\n#if MADE\n#define V MADE\n#else\nint no;\n#endif\n' >first/sub/new.h
        echo '#include "sub/new.h"' >first/v.h
        [ "$(gmpp show a.c | tail -n 1)" = 'int v = 3;' ]
        gmpp show a.c --view full | grep -x 'int v = 3;'
        is gmpp dead new.h <<<'first/sub/new.h:5: #else of #if MADE'
        run -2 gmpp show second/v.h
        [ "$(gmpp show a.c --as-recorded | tail -n 1)" = 'int v = 1;' ]
        sed -i 's/define V MADE/define V 4444/' first/sub/new.h
        [ "$(gmpp show a.c | tail -n 1)" = 'int v = 4444;' ]
    done
}

@test "a record answers with its tree gone" {
    mkdir -p tree/{src,inc,build}
    printf '#ifdef ON\nconst char *h = __FILE__;\n#endif\n' >tree/inc/h.h
    touch tree/inc/only-tested.h
    printf '#if __has_include(<only-tested.h>)\n#define ON\n#endif\n#include <h.h>\n' >tree/src/a.c
    for cc in $COMPILERS; do
        printf 'all:\n\tcd build && %s -I../inc -c ../src/a.c\n' "$cc" >tree/Makefile
        gmpp run -C tree -o out --config "$cc"
    done
    rm -r tree
    is gmpp show -o out h.h <<<'const char *h = "../inc/h.h";'
}

@test "links, specs files and precompiled headers that the build made are served" {
    mkdir board
    echo '#define R 1' >board/hw.h
    printf '#include <hw.h>\nint v = R + S;\n' >a.c
    rule 'gcc -specs=made -Iinc' 'mkdir inc; ln -s ../board/hw.h inc; printf "*cpp:\\n+ -DS=2\\n\\n" >$@'
    built default
    [ "$(gmpp show a.c | tail -n 1)" = 'int v = 1 + 2;' ]
    echo '#define R 5' >board/hw.h
    [ "$(gmpp show a.c | tail -n 1)" = 'int v = 5 + 2;' ]
    need clang
    echo 'int v = R;' >a.c
    rule 'clang -include-pch made' 'clang -c -x c-header $(CURDIR)/board/hw.h -o $@'
    built default
    is gmpp show a.c <<<'int v = 5;'
}

@test "no placeholder reaches a plugin loader or an #embed" {
    echo 'int plugin_is_GPL_compatible; int plugin_init(void *a, void *b) { return 0; }' >p.c
    echo 'int a;' >a.c
    printf 'a.o: p.so\nCFLAGS = -fplugin=./p.so\np.so:\n\tgcc -shared -fPIC p.c -o $@\n' >Makefile
    built default
    is gmpp show a.c <<<'int a;'
    need_newer gcc
    echo 'const char text[] = "AB";' >p.c
    printf '#if __has_embed("made")\nchar d[] = {\n#embed "made"\n};\n#endif\n' >a.c
    rule "$newer" 'gcc -c p.c && objcopy -O binary -j .rodata p.o $@'
    built default
    gmpp show a.c | grep '65, *66, *0'
    gmpp export --view active out
    [ "$(find out -name made -exec cat {} + | tr -d '\0')" = AB ]
}

@test "a query writes nothing, whatever its compiler does" {
    echo 'int a;' >a.c
    printf '#!/bin/sh\necho x >"%s/side"\nexec gcc "$@"\n' "$PWD" >my-gcc
    chmod +x my-gcc
    rule ./my-gcc
    gmpp run --compiler my-gcc
    is gmpp show a.c <<<'int a;'
    [ ! -e side ]
}

@test "a compiler that cannot be watched gives the same answers" {
    mkdir inc
    printf '#!/bin/sh\nunset LD_PRELOAD\nexec gcc "$@"\n' >my-gcc
    chmod +x my-gcc
    printf '#if ON\nconst char *h = __FILE__;\n#else\nint off;\n#endif\n' >inc/h.h
    printf '#include "made"\n#include <h.h>\n' >a.c
    rule './my-gcc -I$(CURDIR)/inc' 'echo "#define ON 1" >$@'
    gmpp run --compiler my-gcc
    is gmpp show h.h <<<"const char *h = \"$PWD/inc/h.h\";"
    printf '#if 1\n#undef ON\n#else\nint no;\n#endif\n' >inc/new.h
    printf '#include "made"\n#include <new.h>\n#include <h.h>\n' >a.c
    is gmpp show h.h <<<'int off;'
    is gmpp dead new.h <<<'inc/new.h:4: #else of #if 1'
    gmpp show h.h --as-recorded | grep 'char \*h'
}

@test "the dialect is the compiler's own" {
    printf "int a = 1'000; /* once\n#if 0\n*/\n#i??/\nf 1\nint b;\n#endif\n" >a.c
    views_agree gcc a.c -std=c2x -trigraphs
    need_newer clang
    printf 'const char *s = R"(\n#ifdef GL_ES\n)";\n' >a.c
    views_agree "$newer" a.c
}

@test "a source may be in Shift-JIS" {
    PATH=$GMPP_BUILD/bin:/usr/bin:$PATH # a GCC from elsewhere may have no iconv
    printf '// \x95\x5c\n#ifdef A\nint a;\n#else\nint b;\n#endif\n' >a.c
    record a.c -finput-charset=CP932
    is gmpp dead <<<'a.c:3: #ifdef A'
    gmpp export --view active out
    printf '// \x95\x5c\nint b;\n' | cmp - out/*/a.c
}

@test "#line may take macros" {
    printf '#define N 100\n#define F "g.y"\n#line N F\n#if 1\nint l = __LINE__;\n#endif\n' >a.c
    printf '#line 7 F\n#if 1\nchar *f = __FILE__; int m = __LINE__;\n#endif\n' >>a.c
    for cc in $COMPILERS; do
        CC=$cc record a.c
        gmpp show a.c | tokens | diff <("$cc" -E -P a.c | tokens) -
    done
}

@test "the active view keeps a conditional that stops a macro call" {
    printf '#define F(x) x\nint F\n#if 1\n(on);\n#endif\n#if 1\nint g;\n#endif\n' >a.c
    views_agree gcc a.c
    [ "$(grep -c '^#if' active.c)" = 1 ]
}

@test "pop_macro is followed in system headers and through _Pragma" {
    mkdir -p tree sys
    printf '#pragma push_macro("A")\n#undef A\n#define A 2\n#pragma pop_macro("A")\n' >sys/lib.h
    printf '#define DO(x) _Pragma(#x)\n' >>sys/lib.h
    printf '#define A 1\n#define B 1\n#include <lib.h>\nDO(push_macro("B"))\n#undef B\n' >tree/a.c
    printf '#define B 2\nDO(pop_macro("B"))\nint v = A + B;\n' >>tree/a.c
    cd tree
    for cc in $COMPILERS; do
        rule "$cc -isystem ../sys"
        built default
        gmpp check --defined A=1 --defined B=1
        [ "$(gmpp show a.c | tail -n 1)" = 'int v = 1 + 1;' ]
        gmpp macros DO | grep -F ' _Pragma(#x)'
    done
}

@test "after #pragma GCC optimize, the live branch is the real compile's" {
    cat >a.c <<'END'
#pragma GCC push_options
#pragma GCC optimize("O2")
#ifdef __OPTIMIZE__
int inside_fast;
#else
int inside_slow;
#endif
#pragma GCC pop_options
#ifdef __OPTIMIZE__
int outside_fast;
#else
int outside_slow;
#endif
END
    record a.c
    gcc -c a.c
    nm a.o | grep -o '[a-z]*side_.*' >wanted
    gmpp show a.c | grep -o '[a-z]*side_[a-z]*' | diff wanted -
}

@test "GCC's language of messages changes no answer" {
    export LC_ALL=C.utf8 LANGUAGE=de
    gcc -E -xc /dev/null | grep -q Kommandozeile || skip "GCC's German messages are not installed"
    echo 'int a;' >a.c
    record a.c -DFOO
    gmpp macros FOO | grep 'command line'
}
