#!/usr/bin/env bats
load common
load views

# how PLACE [OPTION...]: prints the first target's outcome, flags, edits and missing headers.
how() {
    gmpp why --how --json "$@" | jq -r '.targets[0] |
        [.outcome] + .flags + (.edits | map("\(.file):\(.line) \(.after)")) + .missing | join(" ")'
}

# flags_are PLACE FLAG...: those are the answer, and with them the compiler keeps that line of a.c.
flags_are() {
    local place=$1
    shift
    is how "$place" <<<"found $*"
    gcc "$@" -w -E a.c | grep -Fx "$(sed -n "${place#*:}p" "${place%:*}")"
}

@test "the targets in which the line is live come first, even if they were not selected" {
    two_targets
    built default
    is gmpp why main.c:12 --how --target big <<'END'
src/main.c:12: return CLAMP(util(0));

As recorded, it is live in:
  small

big, in src/main.c (main.big.o): the compiler confirms that this makes it live
  -UFAST
  note: a search finds FAST in Makefile:8: gcc -Igen -DSIZE=4 -DFAST= $(EXTRA) $($*_FLAGS) -c $< -o $@
END
    gmpp why main.c:10 --how >out
    grep -Fx 'It is live in no recorded target.' out
    grep -Fx '  -UFAST -DNEVER' out
    grep -Fx '  -DNEVER' out
}

@test "the fewest flags are found, with values that fit every test" {
    cat >a.c <<'END'
#ifndef LEVEL
#define LEVEL 1
#endif
#define REV_B 7
#if (defined A && defined B) || defined C
int one;
#endif
#if LEVEL > 3 && LEVEL < 9 && LEVEL != 4
int two;
#endif
#if REV == REV_B
int three;
#elif SIZE * 4 == 400
int four;
#endif
#if (FLAGS & 0x30) == 0x20 && VERSION >> 8 == 3 && OFFSET < -5
int five;
#endif
END
    record a.c -Werror -DSIZE=1
    flags_are a.c:6 -DC
    flags_are a.c:9 -DLEVEL=5
    flags_are a.c:12 -DREV=REV_B
    flags_are a.c:14 -DSIZE=100
    flags_are a.c:17 -DFLAGS=0x20 -DVERSION=768 -DOFFSET=-6
}

@test "the user's switches are preferred to internal macros and to the compiler's own" {
    cat >a.c <<'END'
#if defined BOARD_B && REV >= 2
#define HAS_DMA
#endif
#ifdef HAS_DMA
int dma;
#endif
#if defined __arm__ || (defined SIM && defined SLOW)
int arm;
#endif
#define PINS_small 8
#define PINS_large 64
#define PASTE(a, b) a##b
#define PINS(chip) PASTE(PINS_, chip)
#if PINS(CHIP) > 32
int wide;
#endif
END
    record a.c -DCHIP=small
    flags_are a.c:5 -DBOARD_B -DREV=2
    flags_are a.c:8 -DSIM -DSLOW
    flags_are a.c:15 -DCHIP=large
}

@test "a #define that would override any flag is to be edited, and the file is left alone" {
    printf '#define USE_CAN \\\n 0\n#undef TRACE\n' >conf.h
    printf '#include "conf.h"\n#if USE_CAN && defined TRACE && X\nint can;\n#endif\n' >a.c
    cp conf.h before
    record a.c
    is how a.c:3 <<<'found -DX=1 conf.h:1 #define USE_CAN 1 conf.h:3 #define TRACE 1'
    gmpp why a.c:3 --how | grep -Fx "  edit conf.h:1: change \`#define USE_CAN 0\` to \`#define USE_CAN 1\`"
    cmp conf.h before
}

@test "dead #includes are followed, to the line and to the macros that it needs" {
    mkdir inc
    printf '#ifdef USB\n#include <usb.h>\n#endif\n#ifdef HAS_HUB\nint hub;\n#endif\n' >a.c
    printf '#define HAS_HUB\n#include "ehci.h"\n' >inc/usb.h
    printf '#if PORTS > 1\nint many;\n#endif\n' >inc/ehci.h
    record a.c -Iinc
    is how a.c:5 <<<'found -DUSB'
    is how ehci.h:2 <<<'found -DUSB -DPORTS=2'
}

@test "no answer sets off an #error, unless that is the line" {
    cat >a.c <<'END'
#ifdef TLS
int tls;
#endif
#if defined TLS && !defined CRYPTO
#error TLS needs CRYPTO
#endif
#ifdef OLD
int old;
#error OLD is gone
#endif
END
    record a.c
    flags_are a.c:2 -DTLS -DCRYPTO
    is how a.c:5 <<<'found -DTLS'
    is how a.c:8 <<<'error'
}

@test "a header that is not installed is named" {
    printf '#ifdef WIN\n#include <stdio.h>\n#include <win/absent.h>\nint win;\n#endif\n' >a.c
    for compiler in $COMPILERS; do
        CC=$compiler record a.c
        is how a.c:4 <<<'found -DWIN win/absent.h'
    done
    gmpp why a.c:4 --how | grep -F 'it needs win/absent.h, which was not found'
}

@test "a contradiction is told from a macro that changes on the way" {
    cat >a.c <<'END'
#if SIZE > 8
#ifdef OTHER
#if SIZE < 4
int never;
#endif
#endif
#endif
#if 0
int off;
#endif
#ifdef A
#undef A
#ifndef A
int changed;
#endif
#endif
#if defined __cplusplus && !defined OTHER
class plus;
#endif
END
    record a.c
    is how a.c:18 <<<language
    gmpp why a.c:4 --how | tail -n 3 >out
    diff - out <<'END'
default, in a.c (a.o): never live, for its conditions contradict each other
  a.c:1: #if SIZE > 8  would have to be true
  a.c:3: #if SIZE < 4  would have to be true
END
    is how a.c:9 <<<'contradiction'
    flags_are a.c:14 -DA
}

@test "a #define with no space after its name changes that name" {
    printf '#ifndef A\n#ifdef B\n#define A-1\n#endif\n#ifdef A\nint late;\n#endif\n#endif\n' >a.c
    record a.c -w
    flags_are a.c:6 -DB
}

@test "a guess that the compiler refutes is not given, and the search says that it ran out" {
    mkdir tree
    cd tree
    printf '#define PAGE 4096\n#ifdef RAW\n#error not here\n#endif\n' >../sys.h
    printf '#include <sys.h>\n#ifdef RAW\nint raw;\n#endif\n#if PAGE < 512\nint tiny;\n#endif\n' >a.c
    record a.c -isystem ..
    run -1 gmpp why a.c:3 --how
    [[ $output == *'the search ran out'*'#error not here'* ]]
    [[ $output != *-DRAW* ]]
    run -1 gmpp why a.c:6 --how
    [[ $output == *'PAGE is set by a system header, at '*'/sys.h:1'* ]]
}

@test "no flag is given for a macro that a newly included system header defines" {
    printf '#ifdef WIDE\n#include <limits.h>\n#if USHRT_MAX > 255\nint wide;\n#endif\n#endif\n' >a.c
    record a.c
    flags_are a.c:4 -DWIDE
}

@test "a line that waits for a missing header says that no flag helps" {
    printf '#if __has_include("absent.h")\nint has;\n#endif\n' >a.c
    record a.c
    run -1 gmpp why a.c:2 --how
    [[ $output == *'the compiler works out __has_include itself'* ]]
}
