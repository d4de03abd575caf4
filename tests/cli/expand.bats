#!/usr/bin/env bats
# gmpp expand, and the partial views of show and export.
# shellcheck disable=SC2154 # run sets $stderr
load common
load views

# unit [FLAG...]: records a.c, whose text is on stdin, as the only unit.
unit() {
    cat >a.c
    printf 'a.o:\n\tgcc %s -c a.c\n' "$*" >Makefile
    built default
}

# says TEXT: the output holds it.
says() {
    [[ $output == *"$1"* ]] || { echo "no '$1' in: $output" && false; }
}

registers() {
    unit <<'END'
#define BASE (0x40000000U + 0x20000)
#define CR (*(int *)(BASE + 0x10))
#define ON 1
#define SET(reg, bits) ((reg) |= (bits))
#define STR(x) #x
#define XSTR(x) STR(x)
#define CAT(a, b) a##b
#define N (N + 1)
#define LOG(...) log(__LINE__, ##__VA_ARGS__)
SET(CR, ON); /* on */
XSTR(ON) N CAT(O, N) STR;
LOG(ON,
    2);
#if CAT(O, N) > 2 || defined OFF
dead
#elif __has_include("a.c") && !__has_include("none.h")
#elif ON
#endif
END
}

@test "each step names its macro, place and arguments, and marks what changed" {
    registers
    is gmpp expand a.c:10 <<'END'
a.c:10: SET(CR, ON); /* on */

default:
   1. CR, in an argument of SET  [a.c:2]
       SET((*(int *)(BASE + 0x10)), ON);
           ^^^^^^^^^^^^^^^^^^^^^^^
   2. BASE, which comes to 0x40020000  [a.c:1]
       SET((*(int *)((0x40000000U + 0x20000) + 0x10)), ON);
                     ^^^^^^^^^^^^^^^^^^^^^^^
   3. ON, in an argument of SET  [a.c:3]
       SET((*(int *)((0x40000000U + 0x20000) + 0x10)), 1);
                                                       ^
   4. SET(reg,bits)  [a.c:4]
      with reg = CR, bits = ON
       (((*(int *)((0x40000000U + 0x20000) + 0x10))) |= (1));
       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  result: (((*(int *)((0x40000000U + 0x20000) + 0x10))) |= (1));
END
    run -0 gmpp expand a.c:11
    says '# stringifies x into "1"'
    says '## pastes O and N into ON'
    says 'N is not expanded again'
    says 'STR is not expanded, since it takes arguments'
    run -0 gmpp expand a.c:13:5:
    says 'lines 12-13 are taken together'
    says 'result: log(12,1, 2);'
}

@test "a condition, a dead line and other directives" {
    registers
    run -0 gmpp expand a.c:14
    says $'result: 1 > 2 || 0\n  value: 0\n  the condition is false'
    run -0 gmpp expand a.c:16
    says $'result: 1 && !0\n  value: 1\n  the condition is true'
    run -0 gmpp expand a.c:14 -D OFF
    says 'the condition is true'
    for case in 15:dead 17:untested 3:directive; do
        [ "$(gmpp expand "a.c:${case%:*}" --json | jq -r '.answers[0].readings[0].kind')" = "${case#*:}" ]
    done
    run -2 gmpp expand a.c:19
    says 'the nearest: a.c:1 to a.c:18'
}

@test "--text has the definitions of its line, and bad text is refused with its cause" {
    registers
    run -0 gmpp expand a.c:13 --text 'BASE + ON // note'
    says 'value: 0x40020001'
    run -0 gmpp expand a.c:3 --text 'ON'
    says 'no macro is expanded'
    run -0 gmpp expand a.c:16 --text 'LOG()'
    says 'the comma before ## __VA_ARGS__ is dropped'
    run -1 gmpp expand a.c:10 --text 'SET(1'
    says 'the arguments of SET have no closing parenthesis'
    run -1 gmpp expand a.c:10 --text 'SET(1)'
    says 'SET(reg,bits) is given 1 argument'
    run -1 gmpp expand a.c:10 --text 'CAT(a, +)'
    says '## cannot make one token of a and +'
    run -2 gmpp expand a.c:10 --text '#include "x"'
    says 'not a directive'
    run -2 gmpp expand a.c:10 --depth -1
    says 'takes a number of levels'
}

@test "targets with the same steps are grouped, in text and in JSON" {
    two_targets
    built default
    run -0 gmpp expand util.c:4 --text LIMIT
    says $'big:\nsmall:\n   1. LIMIT  [gen/limits_gen.h:1]'
    gmpp expand util.c:4 --text 'CLAMP(WIDTH)' --json >steps.json
    is jq -c '.answers[] | [.targets[].target, .readings[0].value, [.readings[0].steps[] | .macro, .level]]' steps.json <<'END'
["big","10",["CLAMP",1,"WIDTH",2,"SIZE",3,"LIMIT",2,"LIMIT",2]]
["small","0",["CLAMP",1,"WIDTH",2,"LIMIT",2,"LIMIT",2]]
END
}

@test "--text at a guard's #endif has all of the header's definitions" {
    two_targets
    built default
    run -0 gmpp expand conf.h:16 --text WIDTH --target big
    says 'value: 32'
    run -0 gmpp expand conf.h:7 --text SIZE
    says $'big:\n  the line is dead'
    says 'result: 1'
}

@test "each different reading of a header is told" {
    echo 'X(a)' >list.h
    printf '#define X(n) n,\n#include "list.h"\n#include "list.h"\n#undef X\n#define X(n) #n\n#include "list.h"\n' | unit
    is grep -E 'included|result' <(gmpp expand list.h:1) <<'END'
 as included from a.c:2:
  result: a,
 as included from a.c:6:
  result: "a"
END
}

doubling() {
    echo '#define D0(x) x'
    for i in $(seq 40); do echo "#define D$i(x) D$((i - 1))(x 1) D$((i - 1))(x 2)"; done
}

@test "a long expansion is an outline, and an endless one is refused" {
    { doubling; echo 'D8(a)'; } | unit
    run -0 gmpp expand a.c:42
    says '511 steps on 9 levels; this outline shows 4, and --depth 5 goes further'
    says 'D7(a 2) => D6(a 2 1) D6(a 2 2)  [a.c:8]'
    [ "${#lines[@]}" -lt 30 ]
    [ "$(gmpp expand a.c:42 --depth 6 | grep -c '=>')" = 63 ]
    run -1 gmpp expand a.c:42 --text 'D40(a)'
    says 'limit of 4000000 tokens'
    run -1 gmpp expand a.c:42 --text "$(printf 'D0(%.0s' {0..1000})a$(printf ')%.0s' {0..1000})"
    says 'limit of 1000'
}

@test "where the compiler gives other tokens, they are printed without steps" {
    printf '#define TWO 2\na??(TWO??)\n' | unit -trigraphs
    run -1 gmpp expand a.c:2
    says $'no steps: gmpp\'s own expansion differs from the compiler\'s\n  result: a[2]'
    run -0 gmpp show a.c --keep TWO
    says 'a.c:2 is expanded in full'
    says 'a[2]'
}

@test "a name after --keep or --only that fits no macro is pointed out" {
    registers
    run -0 --separate-stderr gmpp show a.c:10 --keep on --keep 'BA*' --only SET --only SETS
    [ "$stderr" = "gmpp: no macro fits 'on' in the units that read a.c
gmpp: no macro fits 'SETS' in the units that read a.c" ]
}

@test "--keep, --only and --depth expand just so far, unless the meaning would change" {
    registers
    is gmpp show a.c:10-11 --depth 1 <<'END'
((CR) |= (ON)); /* on */
STR(1) N ON STR;
END
    is gmpp show a.c:10-11 --keep 'O?' --keep BASE <<'END'
(((*(int *)(BASE + 0x10))) |= (ON)); /* on */
"1" N ON STR;
END
    is gmpp show a.c:10-13 --only ON <<'END'
SET(CR, 1); /* on */
XSTR(1) N CAT(O, N) STR;
#line 12
LOG(1,
    2);
END
    gmpp export --only ON out
    gmpp show a.c --only ON | cmp - out/*/a.c
    run -2 gmpp show a.c --view active --keep ON
    says 'the expanded view only'
}

@test "a kept name gives way only where # or a comma needs it" {
    unit <<'END'
#define K 5
#define STR(x) #x
#define SHOW(x) f(STR(x), x)
#define PAIR K, 2
#define ADD(a, b) a + b
#define CALL(x) ADD(x)
#define ID(n) id(n, __COUNTER__)
SHOW(K) CALL(PAIR) ID(K) K
END
    is gmpp show a.c --keep K,ID <<<'f("5", K) K + 2 id(5, 0) K'
}

@test "show takes a range of lines, and show and export print JSON" {
    registers
    is gmpp show a.c:13- -n <<<$'    12\tlog(12,1, 2);'
    is gmpp show a.c:3 --view active <<<'#define ON 1'
    is gmpp show a.c:14-18 -DOFF <<<dead
    run -0 gmpp show a.c:15
    says 'no live code in those lines'
    run -2 gmpp show a.c:9-2
    says 'no range of lines'
    run -2 gmpp show a.c:40
    says 'it ends at line 18'
    two_targets
    built default
    is jq -c '.texts[] | [.targets[].target, .lines]' <(gmpp show main.c:7-13 --json) <<'END'
["big",[{"line":8,"text":"    return util((4 * 8)); /* fast */","expanded":true}]]
["small",[{"line":12,"text":"    return ((util(0)) > 10 ? 10 : (util(0)));","expanded":true}]]
END
    gmpp export --json --target big out | jq -r '.[].path' | sort >listed
    (cd out && find big -type f | sort) | diff listed -
}

@test "a file with no function says so" {
    echo 'int f(void);' >b.c
    record b.c
    run -2 gmpp show b.c --function f
    says 'b.c defines none'
}
