#!/usr/bin/env bats
load common
load views

# Prints COUNT seeded random constants, as #defines of V_0, V_1...
random_constants() {
    awk -v count="$1" -v seed="${SEED:-1}" '
        function pick(list, items) { return items[1 + int(rand() * split(list, items, ";"))] }
        function term(depth, r) {
            r = rand()
            if (depth == 0 || r < .15)
                return r < .05 ? pick("\047a\047;\047\\377\047;\047\\n\047;sizeof(long);sizeof(char *)") \
                    : pick("0;1;2;7;15;31;255;0x7fff;0x8000;32768;0xffff;0177777;0x80000000;2147483648;0xffffffffffffffff") \
                      pick(";;;U;L;UL;LL;ull")
            if (r < .3) return pick("-;~;!;+") "(" term(depth - 1) ")"
            if (r < .5) return "(" pick("char;signed char;unsigned char;short;unsigned short;int;unsigned;long;long unsigned;long long;_Bool;uint8_t;int16_t;uint32_t;word") ")" term(depth - 1)
            if (r < .55) return "(" term(depth - 1) " ? " term(depth - 1) " : " term(depth - 1) ")"
            return "(" term(depth - 1) " " pick("*;/;%;+;-;<<;>>;<;>;<=;>=;==;!=;&;^;|;&&;||") " " term(depth - 1) ")"
        }
        BEGIN { srand(seed); for (i = 0; i < count; i++) print "#define V_" i " (" term(3) ")" }'
}

# values: prints NAME VALUE for each macro that `why` gives a value on the last line of a.c.
values() {
    gmpp why "a.c:$(wc -l <a.c)" --json |
        jq -r '.answers[0].readings[0].expansion.macros[] | select(.comes_to) | "\(.name) \(.comes_to)"'
}

# agrees COMPILER [FLAG...]: it accepts a _Static_assert of each value, and of its sign.
agrees() {
    local count=${ROUNDS:-400}
    printf '#include <stdint.h>\ntypedef unsigned short word;\n' >a.c
    random_constants "$count" >>a.c
    seq -f V_%g -s ' ' 0 $((count - 1)) | sed 's/^/ALL /' >>a.c
    CC=$1 record a.c -ffreestanding "${@:2}"
    values >found
    [ "$(wc -l <found)" -gt $((count * 2 / 3)) ]
    sed '$d' a.c >check.c
    awk '{ printf "_Static_assert((unsigned long long)%s == %sULL && (%s < 0) == %d, \"%s\");\n", $1, $2, $1, $2 ~ /^-/, $0 }' found >>check.c
    "$@" -ffreestanding -w -fsyntax-only check.c
}

@test "values are those of the host's compilers" {
    for compiler in $COMPILERS; do
        agrees "$compiler"
    done
    agrees gcc -m32 -funsigned-char
}

@test "values are those of avr-gcc, whose int has 16 bits" {
    need avr-gcc
    agrees avr-gcc
    printf '#define TOP (1 << 15)\n#define ALL ~0U\n#define OVER (1 << 16)\nTOP ALL OVER\n' >a.c
    CC=avr-gcc record a.c
    is values <<<$'TOP -32768\nALL 65535'
}

@test "values are those of arm-none-eabi-gcc, whose char is unsigned" {
    need arm-none-eabi-gcc
    agrees arm-none-eabi-gcc
}

@test "a wide character has the sign of its type, in code and in an #if" {
    local compiler
    cat >a.c <<'END'
#if L'\0' - 1 > 0 || 0
#define SIGN unsigned
#endif
#if u'\0' - 1 > 0 && U'a' == 97
#endif
#define WIDE (L'\0' - 1)
#define SHORT (u'\377' - 256)
#define LONG (U'a' - 98)
WIDE SHORT LONG
END
    need arm-none-eabi-gcc
    for compiler in $COMPILERS arm-none-eabi-gcc; do
        CC=$compiler record a.c
        values >found
        [ "$(wc -l <found)" = 3 ]
        sed '$d' a.c >check.c
        awk '{ print "_Static_assert(" $1 " + 0LL == " $2 ", \"\");" }' found >>check.c
        "$compiler" -fsyntax-only check.c
        "$GMPP_BUILD/tests/agree" preprocessed | grep -F ' 2 conditions, 0 differences'
    done
}

@test "a value keeps its base, strings are joined, and what is no constant has none" {
    cat >a.c <<'END'
#define RCC (((0x40000000U) + 0x20000) + 0x3C00)
#define MODE (0600 | 044)
#define BITS (0b11 << 2)
#define SUM (2 + 3)
#define NAME "v" "1\x2e" "0\n"
#define N1 (1 / 0)
#define N2 (2147483647 + 1)
#define N3 (1.5 + 1)
#define N4 (count + 1)
#define N5 ((char *)0 + 1)
#define N6 sizeof(struct s)
#define N7 (__LINE__ + 1)
#define N8 ((unknown_t)1)
RCC MODE BITS SUM NAME N1 N2 N3 N4 N5 N6 N7 N8
END
    record a.c
    is values <<'END'
RCC 0x40023C00
MODE 0644
BITS 0b1100
SUM 5
NAME "v1.0\n"
N7 15
__LINE__ 14
END
}

@test "where a profile gives no sizes, only what does not depend on them has a value" {
    printf '#define ALL (~0U)\n#define SUM (2 + 3)\nALL SUM\n' >a.c
    gmpp cc --profile lanai -- a.c
    is values <<<'SUM 5'
}
