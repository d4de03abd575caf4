#!/usr/bin/env bats
# Source text that trips tools which read directives. Each case runs under GCC and clang.
# shellcheck disable=SC2094 # these files are only read
load common
load views

# holds FILE [FLAG...]: both views agree with each compiler, and no branch marked `dead` is left.
holds() {
    local compiler
    for compiler in $COMPILERS; do
        views_agree "$compiler" "$@"
        run ! grep -a dead active.* expanded.*
    done
}

@test "CRLF, a BOM, Latin-1, form feeds and no final newline" {
    printf '\357\273\277#if 0\r\nint dead;\r\n#else\r\n#define S "\351"\r\n\f\r\nchar *s = S; /* caf\351\r\n */\r\n\f#endif\r\nint last;' >a.c
    holds a.c
    printf '\357\273\277#define S "\351"\r\n\f\r\nchar *s = S; /* caf\351\r\n */\r\nint last;' | cmp - active.c
    printf '\nchar *s = "\351"; /* caf\351\n */\nint last;\n' | tail -c +2 | cmp - expanded.c
    printf '#if 1\rint a;\r#else\rint dead;\r#endif' >a.c
    holds a.c
    printf 'int a;\r' | cmp - active.c
}

@test "JSON and Markdown read a byte that is no part of UTF-8 as Latin-1" {
    # The second string has the form of UTF-8, but lies beyond Unicode.
    printf 'char *a = "caf\351";\nchar *b = "\366\260\260\260";\nchar *c = "€ \337";\n' >a.c
    gmpp cc -- a.c
    run -0 gmpp show a.c --json
    [ "$(jq -r '.texts[].lines[].text' <<<"$output")" = $'char *a = "café";\nchar *b = "ö°°°";\nchar *c = "€ ß";' ]
    LC_ALL=C sed -i $'s/\351/\350/' a.c
    run -1 gmpp diff --markdown
    [[ $output == *$'-char *a = "café";\n+char *a = "cafè";'* ]]
}

@test "directives that are continued, spaced, commented or spelt with digraphs" {
    cat >a.c <<'END'
#if defined(A) || \
    defined(B)
int dead1;
  #  elif /* not
#else
 */ 1
int a;
/* before */ #else // after
int dead2;
/* two
   lines */ # endif
%:if 0
int dead3;
%:endif
#i\
f 0
int dead4;
#endif
#
int b;
END
    holds a.c
    printf 'int a;\n#\nint b;\n' | cmp - active.c
}

@test "trigraphs count only where the compiler has them" {
    printf '??=if 0\nint dead;\n??=endif\n// ??/\n#if 0\nint a;\n' >a.c
    holds a.c -std=c99
}

@test "#elifdef and #elifndef" {
    printf '#if 0\nint dead1;\n#elifdef NO\nint dead2;\n#elifndef NO\nint a;\n#else\nint dead3;\n#endif\n' >a.c
    holds a.c -std=gnu2x
    echo 'int a;' | cmp - active.c
}

@test "a # line in a comment or a raw string is no directive, and 1'000 opens no literal" {
    need g++
    cat >a.cc <<'END'
/*
#if 0
*/
// \
#if 0
const char *raw = R"x(
#if 0
# 5 "other.h" 1
#define Q )"
)x";
int n = 1'000; /* it's
#if 0
*/
#if 1'000 > 999
int a = Q;
#else
int dead;
#endif
END
    holds a.cc -std=c++17
    sed '14d;16,18d' a.cc | tee wanted | cmp - active.cc
    cmp wanted expanded.cc
}

@test "an apostrophe in dead text hides nothing on later lines" {
    printf "#if 0\ndead: don't /* open\n#else\nint a;\n#endif\n#if 0\n#error dead \"\n#endif\nint b;\n" >a.c
    holds a.c
    printf 'int a;\nint b;\n' | cmp - active.c
}

@test "#line, as from bison, moves __LINE__ but not gmpp's line numbers" {
    cat >a.c <<'END'
#line 100 "parse.y"
#if 0
int dead;
#line 500
#elif __LINE__ == 103
int a = __LINE__;
#endif
#if 1
# 7 "other.y"
#endif
#define LATE __FILE__
int b = __LINE__; char *c = LATE;
END
    for compiler in $COMPILERS; do
        printf 'a.o:\n\t%s -c a.c\n' "$compiler" >Makefile
        built default
        is gmpp show a.c -n <<'END'
     6	int a = 104;
    12	int b = 9; char *c = "other.y";
END
        gmpp why a.c:12 | grep -F 'LATE = __FILE__  [a.c:11]'
    done
}

@test "a macro that changes half-way down, or is pushed and popped" {
    cat >a.c <<'END'
#define N 1
#if N == 1
int a = N;
#endif
#pragma push_macro("N")
#undef N
#define N 2
#if N == 1
int dead;
#endif
int b = N;
#pragma pop_macro("N")
int c = N;
END
    holds a.c
    printf 'int a = 1;\nint b = 2;\nint c = 1;\n' | cmp - expanded.c
    gmpp why a.c:3 | grep -F 'N = 1  [a.c:1]'
    gmpp why a.c:9 | grep -F 'N = 2  [a.c:7]'
    gmpp why a.c:13 | grep -F 'N = 1  [a.c:1]'
}

@test "__COUNTER__, __has_include and assertions in conditions" {
    touch there.h
    cat >a.c <<'END'
#if __COUNTER__ == 0 && __has_include("there.h") && !__has_include(<not/there.h>)
int a;
#else
int dead1;
#endif
#if __COUNTER__ != 1
int dead2;
#endif
END
    holds a.c
    echo 'int a;' | cmp - active.c
    echo 'int n = __COUNTER__;' >>a.c
    holds a.c
    printf '#assert cpu(lanai)\n#if #cpu(lanai)\nint a;\n#elif #cpu(x)\nint dead;\n#endif\n' >a.c
    views_agree gcc a.c
    echo 'int a;' | cmp - expanded.c
}

@test "a branch that holds only directives, or nothing" {
    printf '#if 1\n#if 0\n#define dead\n#else\n#endif\n#define A 1\n#else\n#undef dead\n#endif\nint a = A;\n' >a.c
    holds a.c
    printf '#define A 1\nint a = A;\n' | cmp - active.c
}

@test "a macro call over several lines, with an #ifdef among its arguments" {
    cat >a.c <<'END'
#define ADD(a, b) ((a) + (b))
#define NOTHING(...)
#define MINUS -
int a = ADD(1, /* one */
#ifdef NO
            dead
#else
            2
#endif
           ) + 3, b = -MINUS 4;
    NOTHING(x,
            y)
int c = plain(ADD(5, 6), // kept
              7);
_Pragma("pack(1)") int d;
#pragma pack()
END
    holds a.c
    diff - expanded.c <<'END'
int a = ((1) + (2)) + 3, b = - - 4; /* one */
int c = plain(((5) + (6)), // kept
              7);
#pragma pack(1)
int d;
#pragma pack()
END
}

@test "a header that is included twice with different macros" {
    printf '#ifdef WIDE\nlong NAME;\n#elif 0\nint dead;\n#else\nchar NAME;\n#endif\n#if 1\n/* end */\n#endif\n' >t.h
    printf '#define NAME a\n#include "t.h"\n#undef NAME\n#define NAME b\n#define WIDE\n#include "t.h"\n' >a.c
    for compiler in $COMPILERS; do
        printf 'a.o:\n\t%s -c a.c\n' "$compiler" >Makefile
        built default
        sed '4d;8d;10d' t.h | is gmpp show t.h --view active
        is gmpp show t.h <<'END'
/* gmpp: as included from a.c:2 */
char a;
/* end */
/* gmpp: as included from a.c:6 */
long b;
/* end */
END
        gmpp why t.h:2 >out
        grep -x ' as included from a.c:2: dead' out
        grep -x ' as included from a.c:6: live' out
    done
}

@test "assembler, with # comments, apostrophes and operands that are macros" {
    cat >a.S <<'END'
#define CODE 60
# don't stop
start:	mov $CODE, %eax	/* exit */
#ifndef __ASSEMBLER__
	dead
#endif
	ret
END
    holds a.S
    sed '4,6d' a.S | cmp - active.S
    sed '1d;4,6d;s/CODE/60/' a.S | cmp - expanded.S
}

@test "options that change what -E prints do not change the views" {
    printf '#define A 1\n/* c */ #if A\nint a = A;\n#endif\n' >a.c
    for flags in '-g3 -O2' '-Wall -Wunused-macros -Werror -pedantic-errors -std=c89' -P; do
        # shellcheck disable=SC2086 # several words
        record a.c $flags
        is gmpp show a.c <<<'int a = 1;'
    done
}

@test "generated conditionals agree with cpp" {
    for seed in 1 2 3 4 5 6; do
        awk -v seed="$seed" -f "$BATS_TEST_DIRNAME/conditionals.awk" >a.c
        compiler=gcc
        [ $((seed % 3)) != 0 ] || compiler=${COMPILERS##* }
        views_agree "$compiler" a.c
        grep -o 'line_[0-9]*' wanted >live
        [ "$(wc -l <live)" -gt 30 ]
        grep -o 'line_[0-9]*' active.c | diff live -
        run ! grep -E '^[^"]*(#|%:) *(if|el|endif)' active.c
        # Each line is either live or in a dead range, and never both.
        gmpp dead | awk -F '[:-]' '{ for (n = $2; n <= ($3 + 0 ? $3 : $2); n++) print "line_" n }' >dead
        grep -o 'line_[0-9]*' a.c | grep -vFx -f dead | diff live -
        gmpp why "a.c:$(tail -n 1 live | cut -c 6-)" | grep ': live$'
        gmpp why "a.c:$(grep -owF -f dead a.c | tail -n 1 | cut -c 6-)" | grep ': dead$'
    done
}
