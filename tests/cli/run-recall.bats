# Real compiles and links: many at once, and none twice.
# shellcheck disable=SC2016 # recipes and scripts are in single quotes
load common
load builds

# The usual spy appends to a file, and no result is kept of a tool that does. This one makes folders.
# It can also show how many compiles run at once.
spy() {
    mkdir -p counted
    script "spy/$(gcc -dumpmachine)/$(gcc -dumpversion)/cc1" \
        "case \" \$* \" in *' -E '*) mktemp -d '$PWD/counted/e.XXXXXX' >/dev/null ;;" \
        "*) mktemp -d '$PWD/counted/c.XXXXXX' >/dev/null; ${1:-:} ;; esac" \
        "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
}

# counted KIND COUNT: since the last call, cc1 has compiled (c) or preprocessed (e) that often.
counted() {
    ls counted
    [ "$(find counted -name "$1.*" | wc -l)" = "$2" ]
    rm -rf "counted/$1".*
}

again() {
    preprocess "$1" --allow-write counted "${@:2}"
}

# A tool prints a header. Its answer comes from a source, a header, an .incbin and a linker script.
tool() {
    spy
    put tool.c '#include <stdio.h>' '#include "n.h"' 'extern char byte, symbol[];' \
        'int main(void) { printf("#define V %d%c%ld\n", N, byte, (long)symbol); return 0; }'
    put byte.c '__asm__(".data\n.globl byte\nbyte: .incbin \"byte.bin\"\n.text");'
    put n.h '#define N 1'
    put byte.bin 2
    put more.ld 'INCLUDE symbol.ld'
    put symbol.ld 'symbol = 3;'
    sources main.c
    makefile <<'END'
main.o: main.c v.h
    $(CC) -include v.h -c main.c
v.h: tool
    ./tool >$@
tool: tool.o byte.o
    $(CC) -no-pie -o $@ $^ more.ld
tool.o: CFLAGS = -fno-pie -MD
END
}

shows() {
    grep "int main_v = $1;" "$(text main.c)"
}

@test "a host tool is compiled once, and again for any change to what went into it" {
    tool
    again 0
    shows 123
    counted c 2
    again 0
    shows 123
    counted c 0
    says '2 of 3 units were really compiled, 2 of them before'
    put byte.bin 4
    again 0
    shows 143
    counted c 1
    put symbol.ld 'symbol = 5;'
    again 0
    shows 145
    counted c 0
    put n.h '#define N 6'
    COMPILER_PATH=$PWD/spy gmpp update -o out
    shows 645
    counted c 1
}

@test "what is compiled at once is kept too, with its depfile and its warnings" {
    spy
    put a.c '#include "a.h"' 'int f(void) { int unused; return 0; }'
    put a.h ''
    makefile <<'END'
all:
    $(CC) -Wall -MMD -c a.c 2>said
    cksum a.o a.d said >>../notes
END
    : >notes
    again 0 --compile
    again 0 --compile
    counted c 1
    cp -r tree real
    make -C real
    [ "$(wc -l <notes)" = 9 ]
    [ "$(sort -u notes | wc -l)" = 3 ]
}

@test "boards share a host tool" {
    tool
    again 0 --each BOARD=a,b,c
    counted c 2
}

@test "a build's own -E and -M are kept, unless they show the time" {
    spy
    sources main.c
    put other.c '#include "n.h"' N
    put n.h '#define N 1'
    put time.c __TIME__
    makefile <<'END'
main.o: main.c
    $(CC) -M main.c >main.d
    $(CC) -E -P other.c other.c | sed -n '1s/^/#define V /p' >v.h
    $(CC) -E time.c time.c >time.txt
    $(CC) -include v.h -c main.c
END
    again 0
    shows 1
    counted e 6
    again 0
    shows 1
    counted e 2
    put n.h '#define N 2'
    again 0
    shows 2
}

@test "no result is taken from a copied folder or a damaged file, and nobody else may read one" {
    tool
    again 0
    counted c 2
    [ "$(stat -c %a out/.gmpp/real)" = 700 ]
    mv out first
    cp -a first out
    again 0
    counted c 2
    for file in out/.gmpp/real/*; do truncate -s -1 "$file"; done
    again 0
    shows 123
    counted c 2
}

@test "the results that went unused for longest are dropped past the bound" {
    tool
    again 0
    counted c 2
    truncate -s 300M out/.gmpp/real/{old,older}
    touch -d yesterday out/.gmpp/real/old
    touch -d 'last week' out/.gmpp/real/older
    again 0
    counted c 0
    [ -e out/.gmpp/real/old ]
    [ ! -e out/.gmpp/real/older ]
}

# at_once COUNT RECIPE: of that many objects that the recipe reads, the last two are compiled together.
at_once() {
    local last="*u$(($1 - 1)).c*|*u$1.c*"
    spy "case \"\$*\" in $last) mkdir '$PWD/counted/first' || mkdir '$PWD/counted/second'
        for _ in \`seq 100\`; do [ -d '$PWD/counted/second' ] && mkdir -p '$PWD/counted/met'\$\$ && break; sleep .1; done; esac"
    # shellcheck disable=SC2046
    sources $(seq -f u%g.c "$1")
    script tree/reader 'for file; do cksum <"$file"; done'
    printf 'all: %s\n\t%s\n' "$(seq -s ' ' -f u%g.o "$1")" "$2" >tree/Makefile
    again 0 -j3
    counted c "$1"
    [ "$(find counted -name 'met*' | wc -l)" = 2 ]
}

@test "all the objects that a program is given are compiled at once" {
    at_once 2 'cat $^ >sum'
}

@test "so are those of a script, when it opens the first" {
    at_once 2 './reader $^ >sum'
}

@test "a recipe that goes through a list has the next ones compiled meanwhile" {
    at_once 5 'for file in $^; do cat $$file; done >sum'
}

@test "an object that was foreseen in vain may fail to compile" {
    spy
    sources u{1,2,3,4}.c
    put u5.c 'not C'
    makefile <<'END'
all: u1.o u2.o u3.o u4.o u5.o
    for n in 1 2 3 4; do cat u$$n.o; done >sum
END
    again 0 -j2
    [[ $output != *'starting again'* ]]
}

packed() {
    sources main.c a.c b.c
    makefile <<'END'
image: out/fw.bin
    cat $< >$@
out/fw.bin: out/fw.elf
    objcopy -O binary $< $@
out/fw.elf: main.o a.o b.o
    mkdir -p out && $(CC) -o $@ $^
END
}

@test "the summary names the goal that stops short of the compiles, if there is one" {
    packed
    preprocess 0
    says 'The goal out/fw.elf would give the same units without that.'
    : >compiles
    preprocess 0 -- out/fw.elf
    units main.c a.c b.c
    really_compiled 0
    sources late.c
    printf 'late.o: image\n' >>tree/Makefile
    preprocess 0 -- late.o
    says 'really compiled'
    [[ $output != *'The goal'* ]]
}

@test "a run that is stopped in its real compiles keeps the units so far" {
    packed
    spy 'sleep 60'
    COMPILER_PATH=$PWD/spy gmpp run -C tree -o out --allow-write counted \
        --isolation "${GMPP_TEST_ISOLATION:-auto}" 2>said 3>&- &
    for _ in $(seq 600); do compgen -G 'counted/c.*' && break; sleep .1; done
    kill $!
    wait $! || status=$?
    [ "$status" = 143 ]
    grep 'stopped while really compiling' said
    grep 'the results are incomplete' said
    [ "$(find out/default/units -name '*.i' | wc -l)" = 3 ]
    [ -z "$(ls -A tmp)" ]
}

@test "a source that the build preprocesses itself is not preprocessed again to be a script" {
    spy
    put table.S '#include "rows.h"' 'ROWS'
    put rows.h '#define ROWS 3'
    put Makefile 'table.txt: table.S ; $(CC) -E $< >$@'
    again 0
    counted e 1
    cmp <(cd tree && cc -E table.S) "$(gmpp list -o out --kind script --json | jq -r '.[].output')"
    put rows.h '#define ROWS 4'
    gmpp show -o out table.S | grep -x 4
}

@test "no goal is named if later units need most of the compiles" {
    sources main.c a.c b.c last.c
    makefile <<'END'
image: last.a ; cat $< >$@
last.a: last.o ; ar rc $@ $<
last.o: size.h
size.h: prog ; cksum $< | sed 's,^,// ,' >$@
prog: main.o a.o b.o ; cc -o $@ $^
END
    preprocess 0
    says '4 of 4 units were really compiled'
    [[ $output != *'would give the same units'* ]]
}

@test "a kept object serves whatever else has its base name" {
    spy
    sources a.c
    makefile <<'END'
one: a.o pic/a.o ; cksum pic/a.o >$@
both: a.o pic/a.o ; cksum a.o >$@ && cksum pic/a.o >>$@
pic/a.o: a.c ; mkdir -p pic && $(CC) -fpic -c $< -o $@
END
    again 0 -- one
    counted c 1
    again 0 -- both
    counted c 1
}

@test "a source that the build makes again, and the same, is not compiled again" {
    tool
    mv tree/tool.c tree/tool.in
    echo 'tool.c: tool.in ; cat $< >$@' >>tree/Makefile
    make -s -C tree tool.c
    again 0 -- -o tool.c
    counted c 2
    rm tree/tool.c
    again 0
    shows 123
    counted c 0
}
