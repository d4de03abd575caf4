#!/usr/bin/env bats
# The several answers of why --how, and values that the compiler or the assembler must bear out.

load common
load builds
load views

# ways ARGUMENT...: prints the flags of each answer on a line.
ways() {
    gmpp why --how --json "$@" | jq -r '.targets[0] | ., .others[] | .flags | join(" ")'
}

# all_work LINE WORD ARGUMENT...: with each answer for that line of a.c, the compiler prints the word.
all_work() {
    local flags
    ways "a.c:$1" "${@:3}" >answers
    [ -s answers ]
    while read -ra flags; do
        cc -w -DFLASH=512 "${flags[@]}" -E -P a.c | grep -qw "$2"
    done <answers
}

@test "up to three answers differ in their macros, and --hold leaves a macro as it is" {
    cat >a.c <<'END'
#ifdef BIG_CHIP
#undef FLASH
#define FLASH 2048
#endif
#if FLASH > 512
#define USE_TELEMETRY
#endif
#if defined USE_TELEMETRY || (defined A && defined B)
int wanted;
#endif
#define BYTES (FLASH * 1024)
END
    record a.c -DFLASH=512
    all_work 9 wanted
    [ "$(sed 's/=[0-9]*//' answers | sort | xargs -d '\n')" = '-DA -DB -DBIG_CHIP -DFLASH' ]
    all_work 9 wanted --hold 'FLA*'
    printf '%s\n' '-DA -DB' -DUSE_TELEMETRY | diff - answers
    gmpp why a.c:9 --how --hold FLASH | grep -Fx ' or -DUSE_TELEMETRY'
    run -1 gmpp why a.c:6 --how --hold FLASH
    says 'FLASH is held'
    run -1 gmpp why a.c:2 --how --hold FLASH
    says 'FLASH changes, which is held'
    run -1 gmpp why a.c:6 --how --hold BYTES
    says 'BYTES changes, which is held'
}

@test "one value meets several tests of a macro" {
    cat >a.c <<'END'
#if (MASK & 0x100) && !(MASK & 1)
#if MASK & 0x40
int bits;
#endif
#endif
#if RATE > 9000
#if RATE % 1200 == 0 && RATE < 12000
int rate;
#endif
#endif
END
    record a.c
    all_work 3 bits
    all_work 8 rate
}

@test "a header that is only off the include path is not called absent" {
    mkdir other
    touch other/regs.h
    printf '#ifdef OTHER\n#include "regs.h"\nint other;\n#endif\n' >a.c
    record a.c
    run -0 gmpp why a.c:3 --how
    says 'not on the include path, though the project has other/regs.h'
    [[ $output != *installed* ]]
}

@test "a value in assembly is the assembler's, or there is none" {
    local line=0 value given=0
    printf '#define V(x) x\n.data\n' >a.S
    printf '.quad V(%s)\n' '1 << 2 + 1' '(1 << 2) + 1' '1 + 2 | 4' '6 & 3 + 1' '2 > 1' '1 << 31' '-8 >> 1' '~0' \
        '0x10 * 3 - 010' '1 | 2 & 4' '0x7fffffff + 1' >>a.S
    cc -c a.S
    objcopy -O binary -j .data a.o data
    record a.S
    for wanted in $(od -v -An -td8 data); do
        line=$((line + 1))
        value=$(gmpp expand a.S:$((line + 2)) --json | jq -r '.answers[0].readings[0].steps[0].value // ""')
        echo "$line: $value, $wanted"
        [ -z "$value" ] || ((value == wanted && ++given))
    done
    ((given >= 5))
}

@test "a macro that holds __LINE__ has the value that the compiler gives it" {
    printf '#define CODE(n) (n << 8 | __LINE__)\n#line 40\nint e = CODE(2);\n_Static_assert(CODE(2) == 553, "");\n' >a.c
    cc -fsyntax-only a.c
    record a.c
    [ "$(gmpp expand a.c:4 --json | jq -r '.answers[0].readings[0].steps[0].value')" = 553 ]
}

@test "a directive before a macro's bracket leaves it uncalled" {
    printf '#define F(x) x + 1\nint F\n#if 1\n(int);\n#endif\nint F\n#define G\n(int), a = F\n\n(2);\n' >a.c
    for compiler in $COMPILERS; do
        CC=$compiler record a.c
        "$GMPP_BUILD/tests/agree" preprocessed | grep -F '1 macro calls'
    done
}
