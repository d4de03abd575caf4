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
  src/main.c:9: #elif defined(NEVER)  is false
    NEVER is undefined
  src/main.c:11: #else  is taken
  expands to: return ((util(0)) > 10 ? 10 : (util(0)));
    CLAMP(x) = ((x) > LIMIT ? LIMIT : (x))  [src/conf.h:11]
      LIMIT = 10  [gen/limits_gen.h:1]
END
    gmpp why src/conf.h:6:3: --target big | tail -n +3 >out
    printf 'big: live\n  src/conf.h:4: #if SIZE > 2  is true\n    SIZE = 4  [command line]\n' | diff - out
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
