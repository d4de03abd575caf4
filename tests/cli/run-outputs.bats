#!/usr/bin/env bats
# Builds that use their own outputs.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# user.c shows gen.h, and must come out as in the real build.
user_is_real() {
    make -s -C tree gen.h
    exact user.c . cc user.c
}

use_header() {
    put user.c '#include "gen.h"'
    { echo 'user.o: user.c gen.h'; cat; } | makefile
}

@test "generated files are exact, and kept for queries when they are gone" {
    makefile <<'END'
made.o: made.c gen.h
    cc -c made.c
    rm made.c gen.h
made.c: ; printf '#include "gen.h"\n#if N == 7\nint seven = N;\n#endif\n' >$@
gen.h: ; echo '#define N 7' >$@
END
    preprocess 0
    run -0 gmpp show -o out made.c
    says 'int seven = 7;'
    make -C tree made.c gen.h
    exact made.c . cc made.c
}

@test "a host tool, from one source or from objects and libraries, really runs" {
    put one.c '#include <stdio.h>' 'int main(void) { return printf("int one = %d;\n", 6 * 7) < 0; }'
    put two.c '#include <stdio.h>' 'int f(void), g(void);' \
        'int main(void) { return printf("int two = %d; // %s\n", f() + g(), __FILE__) < 0; }'
    put f.c 'int f(void) { return 1; }'
    put g.c 'int g(void) { return 2; }'
    use_header <<'END'
gen.h: one two ; (./one; ./two) >$@
two: two.o libf.a libg.so
    cc -o $@ two.o -L. -lf -lg -Wl,-rpath,'$$ORIGIN'
    strip $@
    rm two.o
libf.a: f.o ; ar rc $@ $^ && ranlib $@ && rm f.o
libg.so: g.c ; cc -shared -fPIC -o $@ $^
END
    preprocess 0
    units user.c one.c two.c f.c g.c
    really_compiled 4
    user_is_real
}

@test "a header made from an object: by nm in a pipe, from stdin, from -S, and by size" {
    sources a.c b.c d.c e.c
    put c.c 'void f(void) { __asm__("#-> %0" : : "i"(sizeof(long))); }'
    use_header <<'END'
gen.h: a.o b.o c.s d.o e.o
    nm a.o | sed 's/.* /int /; s/$$/;/' >$@
    wc -c <b.o >>$@
    sed -n 's/.*#->//p' c.s >>$@
    stat -c %s d.o >>$@
    ls -l e.o | cut -d' ' -f5 >>$@
c.s: c.c ; cc -S $<
END
    preprocess 0
    really_compiled 5
    user_is_real
}

@test "a header made from an object in one recipe, which then removes it" {
    sources a.c
    use_header <<'END'
gen.h: a.c
    cc -c a.c -o t.o && nm t.o | sed 's/.* /int /' >$@; rm t.o
END
    preprocess 0
    units user.c a.c
    user_is_real
}

@test "a recipe that looks into its own object finds what is really there" {
    sources a.c
    put gen.h 'int without;'
    put user.c '#include "gen.h"'
    makefile <<'END'
user.o: a.o
a.o: a.c
    cc -c a.c
    if nm $@ | grep -q a_v; then echo 'int with;' >gen.h; fi
END
    preprocess 0
    really_compiled 1
    make -s -C tree
    exact user.c . cc user.c
}

@test "probes in \$(shell) fail for real, and are no units" {
    put a.c 'int v[] = {TYPE, LIB, GOOD};'
    put probes/type.c 'int f(void) { struct none x; return x; }'
    put probes/main.c 'int main(void) { return 0; }'
    makefile <<'END'
try = $(shell cc $1 -o probe.tmp && echo 1 || echo 0; rm -f probe.tmp)
CFLAGS := -DTYPE=$(call try,-c probes/type.c) -DLIB=$(call try,probes/main.c -lnone_such)
CFLAGS += -DGOOD=$(call try,probes/main.c)
a.o: a.c
END
    preprocess 0
    units a.c
    grep '{0, 0, 1}' "$(text a.c)"
}

@test "probes in a configure script or a recipe fail for real, and are no units" {
    put bad.c 'int f(void) { struct none x; return x; }'
    put good.c 'int main(void) { return 0; }'
    script tree/configure 'try() { echo "$2" >t.c; if cc t.c -o t $3 && ./t; then echo "int $1;"; fi; rm -f t t.c; }' \
        'try good "int main(void) { return 0; }"' 'try type "int main(void) { return *1; }"' \
        'try library "int main(void) { return 0; }" -lnone_such'
    use_header <<'END'
gen.h:
    ./configure >$@
    cc -c bad.c 2>/dev/null && echo 'int bad;' >>$@ || true
    if cc -c good.c; then echo 'int fine;'; fi >>$@
    -cc -c bad.c
    test ! -f bad.o || echo 'int ignored;' >>$@
END
    preprocess 0
    units user.c
    user_is_real
}

@test "a compile whose messages go to a file is still a unit" {
    sources main.c a.c
    makefile <<'END'
prog: main.o
    cc -c a.c 2>&1 | tee log
    cc -o $@ main.o a.o 2>>log
main.o: main.c ; cc -c $< 2>>log
END
    preprocess 0
    target prog main.c a.c
}

@test "strip, objcopy, size, ld -r, ranlib, mv, ln and cp need no compile" {
    sources main.c a.c b.c
    makefile <<'END'
all: main.o a.o b.o
    ld -r -o ab.o a.o b.o
    objcopy --localize-hidden -R .comment ab.o
    ar rcs libab.a ab.o && ranlib libab.a
    cc -o prog.new main.o -L. -lab -Wl,-Map=prog.map
    mv prog.new prog && mv prog.map map
    strip -s prog -o small && strip prog
    objcopy -O binary prog prog.bin
    size prog small
    objdump -d prog >prog.lst
    ln prog hard && ln -s prog soft && cp prog copy && chmod +x copy && touch copy
END
    preprocess 0
    really_compiled 0
    listed 'select(.source == "a.c") | .targets[]' libab.a prog small prog.bin hard copy
}

@test "a cross link that cannot run here succeeds" {
    need arm-none-eabi-gcc
    sources main.c
    makefile <<'END'
CC = arm-none-eabi-gcc
fw.hex: main.o
    $(CC) -T absent.ld -o fw.elf main.o -lnone_such
    arm-none-eabi-objcopy -O ihex fw.elf $@
    arm-none-eabi-size fw.elf
END
    preprocess 0
    target fw.hex main.c
}

@test "a link map, a thin archive, an archive's members and a plug-in are real when read" {
    sources main.c sub/a.c b.c
    put load.c '#include <dlfcn.h>' 'int main(void) { return !dlopen("./b.so", RTLD_NOW); }'
    use_header <<'END'
prog: main.o sub/a.o
    ar cDPrST sub/thin.a sub/a.o
    cc -o prog main.o -Wl,--whole-archive sub/thin.a -Wl,--no-whole-archive,-Map,prog.map
gen.h: prog b.so load
    grep -o 'sub_a_v' prog.map | sed 's/.*/int &;/' >$@
    ar rc fat.a sub/a.o && ar x fat.a && ar rc again.a a.o
    ./load
b.so: b.c ; cc -shared -fPIC -o $@ $<
END
    preprocess 0
    [[ $output != *'starting again'* ]]
    target again.a sub/a.c
    user_is_real
}

@test "a step whose input is gone by the time it is needed falls back on real compiles" {
    put main.c '#include <stdio.h>' 'int main(void) { return puts("int ran;") < 0; }'
    use_header <<'END'
gen.h: tool ; ./tool >$@
tool: main.o
    echo '{ global: main; };' >list
    cc -o tool main.o -Wl,--version-script=list
    rm list
END
    preprocess 0
    says 'starting again with real compiles'
    user_is_real
}

@test "recipes that need one library compile each object once, and give back make's job slots" {
    sources main.c {a,b,c,d,e,f}.c
    makefile <<'END'
all: one.txt two.txt
%.txt: % ; ./$< | ./$< >$@
one two: main.o lib.a ; cc -o $@ $^
lib.a: a.o b.o c.o d.o e.o f.o ; ar rc $@ $^
END
    echo "all: ; +gmpp run -C tree -o out --allow-write compiles --isolation ${GMPP_TEST_ISOLATION:-auto}" >Makefile
    COMPILER_PATH=$PWD/spy run -0 make -j4
    [[ $output != *jobserver* ]]
    really_compiled 7
}

@test "side files and listings cost no compile, and are real when read" {
    sources a.c b.c
    put c.c 'int c_function(void) { return 1; }'
    use_header <<'END'
%.o: %.c ; cc -fstack-usage --coverage -Wa,-adhln=$*.lst -c $<
%.sym: %.o ; nm $< >$@
gen.h: a.sym b.sym c.o
    cut -f1 c.su >$@
    grep -c c_function c.lst >>$@
    head -c 4 c.gcno >>$@
    cat b.sym >>$@
END
    preprocess 0
    really_compiled 2
    user_is_real
}

@test "a late compile gives what the real one would, even if its source is gone" {
    PATH=$GMPP_BUILD/bin:/usr/bin:$PATH # a GCC from elsewhere may have no iconv
    put p.c '#pragma GCC optimize("O2")' '#ifdef __OPTIMIZE__' 'int p = 1;' '#else' 'int p;' '#endif'
    put l.in $'int l = sizeof "\xe9";'
    put main.c '#include <stdio.h>' 'extern int p, l;' \
        'int main(void) { return printf("int v[] = {%d, %d};\n", p, l) < 0; }'
    use_header <<'END'
gen.h: main ; ./main >$@
main: p.o l.o
l.o: ; cp l.in l.c && cc -finput-charset=latin1 -c l.c && rm l.c
END
    preprocess 0
    [[ $output != *'starting again'* ]]
    user_is_real
}

@test "a folder of placeholders is copied with no compile, and keeps its units" {
    sources a.c
    makefile <<'END'
lib.a:
    mkdir -p obj/sub && cc -MD -c a.c -o obj/sub/a.o
    cp -r obj stage && cp -a stage/ again
    ar rc $@ again/sub/a.o
END
    preprocess 0
    really_compiled 0
    target lib.a a.c
}

@test "precompiled headers of both compilers give the header's text, and a tool that works" {
    need clang
    put all.h '#include <stdio.h>' '#define LEVEL 3'
    put tool.c 'int main(void) { return printf("int v = %d;\n", LEVEL) < 0; }'
    use_header <<'END'
gen.h: g c ; (./g; ./c) >$@
pch/app.gch/c: ; mkdir -p $(@D) && gcc -x c-header all.h -o $@
all.pch: ; clang -c -x c-header all.h -o $@
g: pch/app.gch/c ; gcc -include pch/app tool.c -o $@
c: all.pch ; clang -include-pch all.pch tool.c -o $@
END
    preprocess 0
    for target in g c; do
        gmpp show -o out --target $target tool.c | grep '", 3)'
    done
    user_is_real
}
