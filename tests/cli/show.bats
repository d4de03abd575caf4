#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr
# shellcheck disable=SC2094 # these files are only read
load common
load views

@test "expanded keeps comments, indentation and #include, and drops dead branches" {
    two_targets
    built default
    is gmpp show main.c --target big <<'END'
#include <stddef.h>
#include "conf.h"

/* Starts here. */
int main(void)
{
    return util((4 * 8)); /* fast */
}
END
    is gmpp show src/main.c --target small -n --function main <<'END'
     4	/* Starts here. */
     5	int main(void)
     6	{
    12	    return ((util(0)) > 10 ? 10 : (util(0)));
    14	}
END
    gmpp show conf.h --target small --view active >active.h
    sed '4,7d;10d;12,14d' src/conf.h | diff - active.h
    gmpp show main.c --target big --view full | cmp - preprocessed/default/targets/big/src/main.i
    gmpp show main.c --target big --view full -n --function main | grep -P '^ +8\t +return util'
}

@test "a system header's macro stays on its line" {
    printf '#include <assert.h>\n#include <stddef.h>\nvoid f(char *p)\n{\n\tassert(p != NULL); // why\n}\n' >a.c
    record a.c
    gmpp show a.c -n >out
    [ "$(wc -l <out)" = 6 ]
    grep -P '^ +5\t\t.*__assert_fail.*; // why$' out
    sed -n '5s|// why||p' out | cut -f 2- | tokens >line
    gcc -E -P a.c | tokens | tail -n "$(($(wc -l <line) + 1))" | head -n -1 | diff - line
}

@test "units that disagree are listed, and each choice works" {
    two_targets
    built default util_FLAGS=-DPACKED
    run -2 --separate-stderr gmpp show conf.h
    [ -z "$output" ]
    [ "$(tail -n +2 <<<"$stderr" | sort | xargs)" = '--target small --unit main.big.o --unit util.big.o' ]
    gmpp show conf.h --unit util.big.o | grep 'typedef char cell'
    gmpp show util.c | grep 'return w'
    built other
    run -2 gmpp show main.c
    [[ $output == *'--config default --target big, --config other --target big'* ]]
}

@test "bad input lists the near matches" {
    two_targets
    mkdir lib
    cp src/util.c lib
    built default
    run -2 gmpp show mian.c
    [[ $output == *"no file 'mian.c'; the nearest: src/main.c"* ]]
    run -2 gmpp show main.c --target bgi
    [[ $output == *'the nearest: big'* ]]
    run -2 gmpp show util.c --function utl
    [[ $output == *'the nearest: util'* ]]
    run -2 gmpp show util.c --view raw
    run -2 gmpp show lib/util.c
    [[ $output == *'no selected unit read it'* ]]
    gmpp cc -- -Isrc -DSIZE=1 -D'CONF_H' -Dword=int src/util.c lib/util.c
    run -2 gmpp show util.c
    [[ $output == *'lib/util.c, src/util.c'* ]]
}

@test "after an edit that does not preprocess, no command answers" {
    two_targets
    built default
    touch src/conf.h
    gmpp show util.c
    echo '#include "missing.h"' >>src/conf.h
    for command in 'show util.c' 'show util.c --view active' 'show util.c --view full' \
        macros dead 'export out'; do
        # shellcheck disable=SC2086 # several words
        run ! --separate-stderr gmpp $command
        [ -z "$output" ]
        [[ $stderr == *'src/conf.h:'*'missing.h'* ]]
    done
    run -1 gmpp check --defined SIZE
}

@test "a header that has come or gone since the run is noticed" {
    printf '#if __has_include("new.h")\nint with;\n#else\nint without;\n#endif\n' >a.c
    record a.c
    is gmpp show a.c <<<'int without;'
    touch new.h
    is gmpp show a.c <<<'int with;'
    rm new.h
    is gmpp show a.c <<<'int without;'
}

@test "generated files are kept, win over the tree's, and nothing is written" {
    two_targets
    cat >>Makefile <<'END'
made.o:
	ln -s gen inc && mkdir work && cd work && \
	printf '#include "../src/conf.h"\nint n = LIMIT;\n' >made.c && \
	gcc -I../inc -c made.c -o ../$@ && cd .. && rm -r work
END
    built default all made.o
    mkdir gen tmp
    echo '#define LIMIT 99' >gen/limits_gen.h
    touch before after
    find . -name .gmpp -prune -o ! -name before ! -name after ! -name tmp -printf '%p %T@\n' >before
    export TMPDIR=$PWD/tmp
    [ "$(gmpp show made.c | tail -n 1)" = 'int n = 10;' ]
    [ "$(gmpp show gen/limits_gen.h --view active)" = '#define LIMIT 10' ]
    gmpp show conf.h --unit made.o | grep 'short word'
    find . -name .gmpp -prune -o ! -name before ! -name after ! -name tmp -printf '%p %T@\n' >after
    diff before after
}

@test "absolute paths, links and search paths keep their meaning" {
    mkdir -p real/deep inc env 'a b'
    ln -s real/deep link
    for name in real/up inc/abs env/env literal forced named 'a b/é'; do
        printf '#ifdef ON\nconst char *v_%s = __FILE__;\n#endif\n' "$(tr -dc '[:lower:]' <<<"$name")" >"$name.h"
    done
    printf '#include "link/../up.h"\n#include <abs.h>\n#include <env.h>\n#include "%s"\n#include NAMED\n#include "é.h"\n' \
        "$PWD/literal.h" >a.c
    CPATH=$PWD/env record "$PWD/a.c" -DON -Wp,-I"$PWD/inc" -include "$PWD/forced.h" \
        -DNAMED="\"$PWD/named.h\"" -iquote "$PWD/a b"
    for name in up abs env literal forced named é; do
        gmpp show "$name.h" >out
        [ "$(wc -l <out)" = 1 ]
        grep -Fx -f out preprocessed/default/units/a.i
    done
}

@test "a system header can be shown too" {
    echo '#include <assert.h>' >a.c
    record a.c -DNDEBUG
    gmpp show assert.h --view active >out
    grep 'define assert(expr).*(0)' out
    run ! grep __assert_fail out
}

@test "a unit under a profile is answered by that profile" {
    printf '#ifdef lanai7\nint card = __GNUC__;\n#endif\n#ifdef __linux__\nint host;\n#endif\n' >a.c
    gmpp cc --profile lanai7 -- -DMINE a.c
    is gmpp show a.c <<<'int card = 2;'
    gmpp macros lanai7 MINE >out
    grep -E '^lanai7 +1 +built in$' out
    grep -E '^MINE +1 +command line$' out
}

@test "--function finds what a macro names, in either view" {
    printf '#define GETTER(x) int get_##x(void) { return x; }\nint a;\nGETTER(a)\n#define old new\nint old(void)\n{\n  return 1;\n}\n' >a.c
    record a.c
    is gmpp show a.c --function get_a <<<'int get_a(void) { return a; }'
    is gmpp show a.c --function get_a --view active <<<'GETTER(a)'
    gmpp show a.c --function old | head -n 1 | grep -x 'int new(void)'
}

@test "--format breaks only long expansions, and keeps tokens and numbers" {
    need clang-format
    cat >a.c <<'END'
#define TRY(x) do { if (!(x)) { report("failed", #x, 1234567890); return -1; } count++; } while (0)
int   f(int   n)
{
	TRY(n > 1000000);
  return   0;
}
END
    record a.c
    gmpp show a.c --format -n >out
    [ "$(grep -cP '^ +4\t\t' out)" -gt 5 ]
    grep -P '^ +5\t  return   0;' out
    cut -f 2- out | tokens | diff <(gcc -E -P a.c | tokens) -
}

@test "colour and the pager are for a terminal only" {
    need script
    echo 'int a = 1; /* one */' >a.c
    record a.c
    export TERM=xterm PAGER='sed s/^/paged:/'
    unset NO_COLOR
    is gmpp show a.c <a.c
    script -qec 'gmpp show a.c' /dev/null </dev/null | grep -P '^paged:\e\[33mint\e\[m'
    NO_COLOR=1 script -qec 'gmpp show a.c' /dev/null </dev/null | grep -F 'paged:int a = 1; /* one */'
    NO_COLOR=1 PAGER=no-such-pager script -qec 'gmpp show a.c' /dev/null </dev/null | grep '^int a'
}

@test "an interrupted query leaves no temporary folder" {
    mkdir tmp
    # shellcheck disable=SC2016 # for the script
    printf '#!/bin/sh\n[ -z "$STOP" ] || kill -TERM $PPID\nexec gcc "$@"\n' >my-gcc
    chmod +x my-gcc
    echo 'int a;' >a.c
    echo '[{"directory": "'"$PWD"'", "file": "a.c", "arguments": ["./my-gcc", "-c", "a.c"]}]' >db.json
    gmpp run --from db.json
    STOP=1 TMPDIR=$PWD/tmp run -143 gmpp show a.c
    [ -z "$(ls -A tmp)" ]
    is gmpp show a.c <a.c
}

@test "real C++ headers, #pragma once and -imacros" {
    need g++
    printf '#pragma once\n#if __cplusplus\nint once = N;\n#endif\n' >o.h
    echo '#define N 3' >n.h
    printf '#include <cstdlib>\n#include "o.h"\n#include "./o.h"\nstruct A { int f() { return EXIT_FAILURE; } };\n' >a.cc
    record a.cc -imacros n.h
    is gmpp show o.h <<<'int once = 3;'
    gmpp show a.cc --function f | grep -F '{ return 1; }'
}

@test "results that were copied along with their tree say whose they are" {
    mkdir first
    cd first
    echo 'int a;' >a.c
    record a.c
    cp -a ../first ../second
    cd ../second
    run -2 gmpp show a.c
    [[ $output == *'is of the tree at '*/first,* ]]
}

@test "a header's name may start like <built-in>" {
    echo 'int u;' >'<u>.h'
    echo '#include "<u>.h"' >a.c
    record a.c
    is gmpp show '<u>.h' <<<'int u;'
}

@test "the choices for a function mark those in which it is not live" {
    printf '#ifdef WITH\nint f(void) { return 0; }\n#endif\n' >a.c
    gmpp cc --config with -- -DWITH a.c
    gmpp cc --config without -- a.c
    run -2 gmpp show a.c --function f
    [ "${lines[1]}" = '  --config with' ]
    [ "${lines[2]}" = '  --config without  # not live there' ]
}
