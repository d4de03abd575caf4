# A small firmware for boards a, b and c, with every kind of input that an image can have.
# shellcheck disable=SC2016 # for make

setup() {
    need git
    cd -P "$BATS_TEST_TMPDIR" && mkdir tree && cd tree || return
    export GIT_CONFIG_GLOBAL=$BATS_TEST_TMPDIR/gitconfig GIT_CONFIG_NOSYSTEM=1
    printf '[user]\nname=T\nemail=t@example.invalid\n[protocol "file"]\nallow=always\n' >"$GIT_CONFIG_GLOBAL"
}

commit() {
    [ -e .git ] || git init -q -b main
    git add -A
    git commit -qm change --allow-empty
}

# sweep BOARDS [OPTION...]
sweep() {
    gmpp run --each "BOARD=$1" --isolation "${GMPP_TEST_ISOLATION:-auto}" "${@:2}" >../run.log 2>&1 || { cat ../run.log && false; }
}

# lists 'NAME...' [OPTION...]: affected succeeds with just those. Its reasons are left in ../why.
lists() {
    gmpp affected "${@:2}" >../names 2>../why || { cat ../why && false; }
    [ "$(xargs <../names)" = "$1" ] || { echo "wanted '$1'" && cat ../why && false; }
}

# Each number that ends in 00 is in some image, and none that ends in 99 is.
firmware() {
    mkdir boards plugins lib
    printf 'preprocessed\nout\n' >.gitignore
    cat >Makefile <<'END'
include boards/$(BOARD).mk
STAMP := $(shell git describe --always --dirty) $(shell date +%N)
export SALT = 100
OBJECTS += $(addprefix out/,main.o start.o font.o $(notdir $(patsubst %.c,%.o,$(wildcard plugins/*.c))))
VPATH = plugins
all: out/fw.signed out/tree.dtb
out/fw.signed: out/fw.bin ; sh sign.sh 100 <$< >$@
out/fw.bin: out/fw.elf ; objcopy -O binary -j .data -j .text --pad-to 16100 $< $@
out/fw.elf: $(OBJECTS) $(SCRIPT) ; ld -z noexecstack -T $(SCRIPT) --defsym base=$(BASE) $(OBJECTS) -Llib -lhal -o $@
out/%.o: %.c out/table.h ; gcc -g $(FLAGS) -Iout -DSTAMP='"$(STAMP)"' -c $< -o $@
out/%.o: %.S | out ; gcc -g -c $< -o $@
out/%.o: %.s | out ; gcc -g -c $< -o $@
out/%.ld: %.ld.S | out ; gcc -E -P -x c $< -o $@
out/table.h: table.txt | out ; sed '/^;/d; s/^/#define TABLE /' $< >$@
out/tree.dtb: boards/$(BOARD).dts | out ; grep -v '^;' $< >$@
out: ; mkdir out
END
    printf 'BASE = 100\nFLAGS = -DA\nSCRIPT = fw.ld\n' >boards/a.mk
    printf 'BASE = 100\nFLAGS = -DB\nSCRIPT = out/b.ld\n' >boards/b.mk
    printf 'BASE = 100\nFLAGS = -DC\nSCRIPT = fw.ld\nOBJECTS = out/radio.o\n' >boards/c.mk
    for board in a b c; do echo 100 >boards/$board.dts; done
    cat >main.c <<'END'
#include "config.h"
#include "table.h"
extern char hal[], base[];
char stamp[] = STAMP, *uses[] = {hal, base};
int numbers[] = {TABLE, SPEED};
#ifdef A
int of_a = 100;
#elif defined NOBODY
int of_nobody = 199;
#endif
int square(int x) { return x * x; }
END
    printf '#ifdef B\n#define SPEED 100\n#else\n#define SPEED 200\n#endif\n#define SPARE 199\n' >config.h
    printf '%s\n' 'int radio = 100;' '__asm__(".data\n.incbin " "\"radio.bin\"");' >radio.c
    printf '.data\n.include "regs.inc"\n.long 100\n.if 0\n.long 199\n.endif\n.incbin "logo.bin"\n' >start.s
    printf '.macro font name\n.incbin "\\name\\().bin"\n.endm\n.data\nfont serif\n' >font.S
    printf 'SECTIONS { .text : { *(.text*) } .data : { *(.data*)\nINCLUDE more.ld\nLONG(100) } }\n' >fw.ld
    printf '#include "size.h"\nSECTIONS { .text : { *(.text*) } .data : { *(.data*) LONG(SIZE) } }\n' >b.ld.S
    echo '#define SIZE 100' >size.h
    echo 'LONG(100)' >more.ld
    echo '.long 100' >regs.inc
    echo 'int spare = 199;' >spare.c
    echo 'cat - key; echo "$1 $SALT 300"' >sign.sh
    echo 100 | tee logo.bin radio.bin serif.bin table.txt >key
    echo 199 >README
    library 100
    commit
}

library() {
    printf '.data\n.globl hal\nhal: .long %d\n' "$1" | as -o ../hal.o
    ar rcD lib/libhal.a ../hal.o
}

# The edits, each a file and what is done to it.
# shellcheck disable=SC2034 # for the tests
EDITS=(main.c:live main.c:dead main.c:comment config.h:live config.h:dead config.h:comment radio.c:live
    spare.c:dead README:dead start.s:live start.s:dead start.s:comment regs.inc:live regs.inc:comment
    logo.bin:live radio.bin:live serif.bin:live font.S:comment fw.ld:live fw.ld:comment more.ld:live
    size.h:live b.ld.S:comment table.txt:live table.txt:note key:live sign.sh:live sign.sh:hash
    boards/{a,b,c}.mk:live boards/b.mk:flag boards/{a,c}.dts:live boards/b.dts:note Makefile:hash
    Makefile:{SALT,sign.sh,pad-to} lib:library plugins:plugin)

# edit FILE:HOW NUMBER
edit() {
    local file=${1%:*} how=${1#*:}
    case $how in
    live) sed -i "0,/[1-9][0-9]*00/s//${2}00/" "$file" ;;
    dead) sed -i "s/[1-9][0-9]*99/${2}99/" "$file" ;;
    comment) sed -i '1i /* a comment */' "$file" ;;
    note) sed -i '1i ; a comment' "$file" ;;
    hash) sed -i '1i # a comment' "$file" ;;
    flag) sed -i '/^FLAGS/{s/ -O2//;t;s/$/ -O2/}' "$file" ;;
    library) library "$2" ;;
    plugin) if [ -e plugins/p.c ]; then rm plugins/p.c; else echo "int p = $2;" >plugins/p.c; fi ;;
    pad-to) sed -i "s/pad-to [0-9]*/pad-to $((16100 + $2))/" "$file" ;;
    *) sed -i "s/\(${how}[ =]*\)[0-9]*00/\1${2}00/" "$file" ;;
    esac
}
