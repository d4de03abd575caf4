#!/usr/bin/env bats
# SDCC, whose options, files and tools are not GCC's.
# shellcheck disable=SC2016 # make expands these
load common
load builds

firmware() {
    need sdcc
    put board.h '#if FREQ > 12' '#define TICKS (FREQ * 1000)' '#else' '#define TICKS 1' '#endif'
    put main.c '#include <stdint.h>' '#include "board.h"' '__sfr __at(0x80) P0;' 'int uart(void);' \
        'uint16_t ticks = TICKS;' 'void main(void)' '{' '    P0 = uart();' '    __asm' \
        '#ifdef __SDCC_mcs51' '    nop' '#else' '    halt' '#endif' '    __endasm;' '}' \
        '#ifdef TRACE' 'int trace;' '#endif' 'long size = sizeof(long);'
    put uart.c 'int uart(void) { return FREQ; }'
    put start.a51 '.area CSEG (CODE)' 'nop'
    makefile <<'END'
FREQ = 24
FLAGS = -mmcs51 --model-small --Werror --code-size 4096 -D FREQ=$(FREQ) -MMD
all: fw.hex fw.bin piped.bin copy.bin
obj/%.rel: %.c ; mkdir -p obj && sdcc $(FLAGS) -c $< -o obj/
start.rel: start.a51 ; sdas8051 -glos $@ $<
lib/io.lib: obj/uart.rel ; mkdir -p lib && sdar -rc $@ $^
fw.ihx: obj/main.rel start.rel lib/io.lib ; sdcc $(FLAGS) obj/main.rel start.rel -L lib -lio -o $@
fw.hex: fw.ihx ; packihx $< >$@
fw.bin: fw.ihx ; makebin -s 4096 $< $@
piped.bin: fw.ihx ; $(if $(PIPED),makebin -p <$< >$@)
copy.bin: fw.ihx ; sdobjcopy -I ihex -O binary $< $@
END
}

@test "SDCC's units are exact, are in the images that its tools make, and cost no compile" {
    firmware
    preprocess 0 --explain
    says 'Nothing was really compiled'
    says 'of another language or data: start.rel'
    exact main.c . sdcc -mmcs51 --model-small -DFREQ=24 main.c
    listed .object obj/main.rel obj/uart.rel
    for image in fw.ihx fw.hex fw.bin copy.bin; do target $image main.c uart.c; done
    target lib/io.lib uart.c
    make -s -C tree
    touch -d '1 hour ago' tree/*.*
    preprocess 0 -- PIPED=1 FREQ=8
    exact main.c . sdcc -mmcs51 --model-small -DFREQ=8 main.c
    target piped.bin main.c uart.c
}

@test "what a recipe reads of SDCC's image, side files and depfile is real" {
    firmware
    put user.c '#include "gen.h"'
    cat >>tree/Makefile <<'END'
user.o: gen.h
gen.h: fw.hex ; cat fw.hex fw.mem obj/main.asm obj/main.d | cksum | sed 's/ .*/;/; s/^/long v = /' >$@
END
    preprocess 0 -- user.o
    [[ $output != *'starting again'* ]]
    make -s -C tree gen.h 2>real.log
    exact user.c . cc user.c
}

@test "SDCC names its outputs by itself, and its linker may be run alone" {
    need sdcc
    put a.c 'int b(void);' 'void main(void) { b(); }'
    put b.c 'int b(void) { return 1; }'
    put Makefile 'all: ; sdcc -mz80 -c b.c && sdcc -mz80 a.c b.rel && sdldz80 -n -i only.ihx b.rel'
    preprocess 0
    target a.ihx a.c b.c
    target only.ihx b.c
}

@test "a prebuilt library that SDCC seeks by name is accounted for, and counts in a verdict" {
    need sdcc
    put a.c 'extern int v;' 'void main(void) { v++; }'
    put Makefile 'a.ihx: a.c ; sdcc $< -L kit kit.lib'
    mkdir tree/kit
    kit() { echo "int v = $1;" >v.c && sdcc -c v.c && sdar -rc tree/kit/kit.lib v.rel; }
    kit 1
    preprocess 0
    says 'Linked as prebuilt, so with no unit: kit/kit.lib'
    kit 2
    run -0 gmpp affected -o out
    says 'default: kit/kit.lib differs'
}

@test "every query answers for SDCC" {
    firmware
    preprocess 0
    run -0 gmpp show -o out main.c
    says 'ticks = (24 * 1000);'
    says nop
    [[ $output != *halt* ]]
    run -0 gmpp why -o out main.c:13
    says ': dead'
    says 'built in'
    run -0 gmpp why -o out main.c:18 --how
    says -DTRACE
    run -0 gmpp expand -o out main.c:5
    says 24000
    run -0 gmpp show -o out main.c -UFREQ -DFREQ=2
    says 'ticks = 1;'
    run -0 gmpp macros -o out TICKS
    says 'board.h:2'
    run gmpp dead -o out
    says 'main.c:18'
    sed -i 's/1000/2000/' tree/board.h
    run gmpp diff -o out
    says '(24 * 2000)'
    run -0 gmpp update -o out
    exact main.c . sdcc -mmcs51 --model-small -DFREQ=24 main.c
}
