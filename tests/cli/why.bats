#!/usr/bin/env bats
load common
load views

@test "each target gets its conditions, their macros' values and places, and the expansion" {
    two_targets
    built default
    is gmpp why main.c:12 <<'END'
src/main.c:12: return CLAMP(util(0));

big: dead
  src/main.c:7: #ifdef FAST  is true
    FAST is empty  [command line]

small: live
  src/main.c:7: #ifdef FAST  is false
    FAST is undefined
      -DFAST= is given for big
  src/main.c:9: #elif defined(NEVER)  is false
    NEVER is undefined
  src/main.c:11: #else  is taken
  expands to: return ((util(0)) > 10 ? 10 : (util(0)));
    CLAMP(x) = ((x) > LIMIT ? LIMIT : (x))  [src/conf.h:11]
      LIMIT = 10  [gen/limits_gen.h:1]

A search of the build finds these lines:
  Makefile:8: gcc -Igen -DSIZE=4 -DFAST= $(EXTRA) $($*_FLAGS) -c $< -o $@
END
    gmpp why src/conf.h:6:3: --target big | sed -n 3,6p >out
    printf 'big: live\n  src/conf.h:4: #if SIZE > 2  is true\n    with its values: 4 > 2\n    SIZE = 4  [command line]\n' | diff - out
}

@test "units of one target that differ are named, as are targets that do not read the file" {
    two_targets
    echo 'int main(void) { return 0; }' >tool.c
    built default all tool util_FLAGS=-DPACKED
    gmpp why conf.h:13 >out
    grep -Fx 'big, in src/util.c (util.big.o): live' out
    grep -Fx 'big, in src/main.c (main.big.o): dead' out
    grep -Fx 'small: dead' out
    grep -Fx 'tool: the file is not read' out
}

@test "the chain starts at the #include, and stops at the first branch that is skipped" {
    printf '#define OLD 1\n#undef OLD\n#if __STDC__ && !OLD && __LINE__\n#include "a.h"\n#endif\n#define OLD 2\n' >a.c
    printf '#if INT_MAX < 0\n#if INNER\nint a;\n#endif\n#endif\n' >a.h
    record a.c -include limits.h
    gmpp why a.h:3 >out
    grep -Fx '  a.c:3: #if __STDC__ && !OLD && __LINE__  is true' out
    grep -Fx '    __STDC__ = 1  [built in]' out
    grep -Fx '    OLD is undefined  [a.c:2]' out
    grep -Fx '    __LINE__ = (computed)  [built in]' out
    place=$(sed -n 's/^    INT_MAX = __INT_MAX__  \[\(.*\)\]$/\1/p' out)
    sed -n "${place##*:}p" "${place%:*}" | grep 'define INT_MAX'
    run ! grep INNER out
}

@test "a call over several lines, a pasted name, and a line that vanishes" {
    cat >a.c <<'END'
#define REG(n) REG_##n
#define REG_A 0x10
#define REG_B 0x20
#define max(a, b) a
#define LOG(...)
int a = REG(
    A) + max;
LOG("x")
END
    record a.c
    gmpp why a.c:7 | tail -n +4 >out
    diff - out <<'END'
  lines 6-7 expand to: int a = 0x10 + max;
    REG(n) = REG_ ##n  [a.c:1]
    REG_A = 0x10  [a.c:2; named by pasting]
END
    gmpp why a.c:8 | grep -x '  expands to nothing'
}

@test "a bad place is refused, with the lines that there are" {
    printf 'int a;\nint b;\n' >a.c
    record a.c
    for line in 0 3 99999999999999999999; do
        run -2 gmpp why "a.c:$line"
        [[ $output == *'the nearest: a.c:1 to a.c:2' ]]
    done
    run -2 gmpp why a.c
    [[ $output == *FILE:LINE* ]]
    run -2 gmpp why b.c:1
    [[ $output == *'the nearest: a.c' ]]
}

@test "a condition comes with its values and the macros that mattered; -v adds the helpers" {
    cat >a.c <<'END'
#define NUMBER_7 7
#define NUMBER_9 9
#define PASTE(v) NUMBER_##v
#define NUMBER(v) PASTE(v)
#define GENERATION NUMBER(MAJOR)
#if GENERATION >= 9
int new;
#endif
END
    record a.c -DMAJOR=7
    gmpp why a.c:7 | tail -n +4 >out
    diff - out <<'END'
  a.c:6: #if GENERATION >= 9  is false
    with its values: 7 >= 9
    GENERATION = NUMBER(MAJOR)  [a.c:5]  comes to 7
      MAJOR = 7  [command line]
    NUMBER_7 = 7  [a.c:1; named by pasting]
END
    gmpp why a.c:7 -v | grep -F 'PASTE(v) = '
}

kconfig() {
    cat >k.h <<'END'
#define CONFIG_UART 1
#define ONE_1 0,
#define SECOND(a, b, ...) b
#define PICK(x) SECOND(x 1, 0)
#define TEST(v) PICK(ONE_##v)
#define IS_ON(v) TEST(v)
#define NAMED(n) IS_ON(CONFIG_##n)
#define ENABLED(n) JOIN(FORM_, 1)(n)
#define FORM_1(n) NAMED(n)
#define JOIN(a, b) JOIN_(a, b)
#define JOIN_(a, b) a##b
END
}

@test "a pasted switch is named, and the pieces of its name are not" {
    kconfig
    printf '#include "k.h"\n#if ENABLED(UART) && ENABLED(CAN)\nint both;\n#endif\n' >a.c
    record a.c
    gmpp why a.c:3 | tail -n +5 >out
    diff - out <<'END'
    with its values: 1 && 0
    ENABLED(n) = JOIN(FORM_, 1)(n)  [k.h:8]
    CONFIG_UART = 1  [k.h:1; named by pasting]
    CONFIG_CAN is undefined  [named by pasting]
END
}

@test "a live if whose condition is fixed says so, and one that is not does not" {
    kconfig
    printf '#include "k.h"\nif (IS_ON(CONFIG_CAN) &&\n    ready()) a();\nif (IS_ON(CONFIG_UART) && ready()) b();\n' >a.c
    record a.c
    gmpp why a.c:2 >out
    grep -Fx '  its condition comes to a constant: if (0 && ready()) is always false' out
    grep -Fx '    CONFIG_CAN is undefined' out
    run ! grep -E 'SECOND|ready is' out
    gmpp why a.c:4 >out
    run ! grep constant out
}

@test "an undefined macro is traced to a dead #define, a later one, a header or a configuration" {
    cat >Makefile <<'END'
app: a.o b.o
	gcc $^ -o $@
a.o: gen.h
gen.h:
	echo '$(GEN)' | tr @ '\043' >$@
END
    printf '#include "gen.h"\n#ifdef BIG\n#define A\n#endif\n#if A || B || C || D\nint x;\n#endif\n#define B 1\n' >a.c
    printf '#include "c.h"\nint main(void) { return 0; }\n' >b.c
    echo '#define C 1' >c.h
    built plain
    built rich 'GEN=@define D 1'
    gmpp why a.c:6 --config plain | tail -n +6 >out
    diff - out <<'END'
    A is undefined
      a.c:3 would define it, but is dead: #ifdef BIG
    B is undefined
      a.c:8 defines it, but only later
    C is undefined
      c.h:1 defines it, but is not included here; b.c includes it
    D is undefined
      gen.h:1 defines it in the configuration rich
END
}

@test "every reading of a header is explained, and the first hundred have leads" {
    printf '#ifdef Q\nint q;\n#endif\n' >x.h
    seq 150 | sed 's/.*/#define N&\n#include "x.h"/; $a#define Q' >a.c
    gmpp cc -- a.c
    gmpp why x.h:2 >out
    [ "$(grep -c 'Q is undefined' out)" = 150 ]
    [ "$(grep -c 'a.c:301 defines it, but only later' out)" = 100 ]
}

@test "an #error that fired is explained by the conditions that led to it" {
    printf 'app: a.o b.o\n\tgcc $^ -o $@\n' >Makefile
    printf '#define CHIP 2\n#if CHIP != 1\n#error no such chip\n#endif\n' >a.c
    echo 'int main(void) { return 0; }' >b.c
    run -1 gmpp run
    gmpp why a.c:3 >out
    grep -Fx '    with its values: 2 != 1' out
    grep -Fx '  so this #error fires, and the unit does not compile' out
    run ! grep 'not read' out
}

@test "a file that is not read has its dead #include, or the configurations that compile it" {
    printf 'app: a.o %s\n\tgcc $^ -o $@\n' "\$(MORE)" >Makefile
    printf '#ifdef USB\n#include "usb.h"\n#endif\nint main(void) { return 0; }\n' >a.c
    mkdir sub
    echo '#include "sub/hub.h"' >usb.h
    echo 'int hub;' | tee sub/hub.h can.c >sub/old.c
    built plain
    built rich MORE=can.o
    is gmpp why hub.h:1 --config plain <<'END'
sub/hub.h:1: int hub;

app: the file is not read
  the #include at a.c:2 would bring it in, but is dead
  a.c:1: #ifdef USB  is false
    USB is undefined
END
    gmpp why hub.h:1 --config plain -DUSB | grep -Fx 'app: live'
    gmpp why can.c:1 --config plain >out
    grep -F 'no rule compiled it' out
    grep -Fx 'It is compiled for rich:app.' out
    gmpp why old.c:1 | grep -F 'no rule compiled it'
}

@test "-D and -U ask what if, and a header that overrides one is named" {
    echo '#define SPEED 1' >conf.h
    printf '#include "conf.h"\n#if SPEED > 1 || (TURBO && !SAFE)\nint fast;\n#endif\n' >a.c
    record a.c -DSAFE
    run -0 --separate-stderr gmpp why a.c:3 -DTURBO -USAFE -DSPEED=1
    [[ $output == *': live'* ]]
    [ -z "$stderr" ]
    run -0 --separate-stderr gmpp why a.c:3 -DSPEED=2
    [[ $output == *': dead'* ]]
    [ "$stderr" = 'gmpp: conf.h:1 overrides -DSPEED=2 with #define SPEED 1' ]
    record a.c -Wp,-DSAFE,-DTURBO=0
    gmpp why a.c:3 -DTURBO -USAFE | grep -F ': live'
    gmpp why a.c:3 --how --hold SPEED | grep -F -- '-DTURBO=1 -DSAFE=0'
}

@test "--json has the same answer" {
    two_targets
    built default
    gmpp why conf.h:5 --json >out
    [ "$(wc -l <out)" = 1 ]
    is jq -c '.answers[] | [.targets[].target, .verdict, (.readings[0].conditions[0] | .values, .macros[0].place)]' out <<'END'
["big","live","4 > 2","command line"]
["small","dead","1 > 2","command line"]
END
}

@test "an #undef is named with its condition, and a #define that it would undo is no lead" {
    printf '%s\n' '#ifdef EARLY' '#define W 8' '#endif' '#ifdef WIDE' '#define W 4' '#else' '#undef W' \
        '#endif' '#ifdef LATE' '#define W 2' '#endif' '#ifdef W' 'int w;' '#endif' >a.c
    record a.c
    gmpp why a.c:13 | tail -n +5 >out
    diff - out <<'END'
    W is undefined  [a.c:7]
      a.c:7 removes it with #undef, under #else of #ifdef WIDE
      a.c:5 would define it, but is dead: #ifdef WIDE
      a.c:10 would define it, but is dead: #ifdef LATE
END
    [ "$(for flag in EARLY WIDE LATE; do gcc -E -D$flag a.c | grep -c 'int w;'; done)" = $'0\n1\n1' ]
}

@test "a board with another version of a generated header gives its own text of the line" {
    echo '#include "conf.h"' >a.c
    # shellcheck disable=SC2016 # for make
    printf 'a.o: ; echo "int $(B);" >conf.h; gcc -c a.c\n' >Makefile
    built one B=one
    built two B=two
    is gmpp why conf.h:1 <<'END'
conf.h:1: int one;

one: live

two: live
  in its version of the file, the line is: int two;
END
}

@test "show, expand and why give the compiler's error for a unit that failed in the run" {
    printf '#include "absent.h"\nint a;\n' >a.c
    printf 'a.o: ; gcc -c a.c\n' >Makefile
    run -1 gmpp run
    for query in 'show a.c' 'show a.c --view full' 'expand a.c:2'; do
        # shellcheck disable=SC2086 # several words
        run -1 gmpp $query
        [[ $output == *'a.c:1:10: fatal error: absent.h'* ]]
    done
    gmpp why a.c:2 | grep '^  a.c:1:10: fatal error: absent.h'
    touch absent.h
    gmpp show a.c | grep -x 'int a;'
}

@test "a plain line of a header that is included twice is just live" {
    printf '#include "a.h"\n#define AGAIN\n#include "a.h"\n' >a.c
    printf '#define HAVE_A 1\n' >a.h
    record a.c
    is gmpp why a.h:1 <<<$'a.h:1: #define HAVE_A 1\n\ndefault: live'
}
