#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # for make; bats sets stderr
load common
load views

@test "two targets differ only in their own code, as a patch that applies" {
    two_targets
    built default
    run -1 gmpp diff small big
    echo "$output" >out.diff
    is grep '^[-+]' out.diff <<'END'
--- small/src/conf.h
+++ big/src/conf.h
-typedef short word;
+typedef long word;
--- small/src/main.c
+++ big/src/main.c
-    return ((util(0)) > 10 ? 10 : (util(0)));
+    return util((4 * 8)); /* fast */
END
    run -1 gmpp diff small big main.c
    [[ $output != *conf.h\ * && $output == *fast* ]]
    is gmpp diff small big util.c </dev/null
    need patch
    gmpp export trees
    patch -d trees/small -p1 <out.diff
    diff -r trees/small trees/big
}

@test "configurations are compared unit by unit, and sides must be unambiguous" {
    two_targets
    built default
    built same
    built more LIMIT=20
    is gmpp diff default same </dev/null
    run -1 gmpp diff default more
    [ "$(grep -c '^[-+] ' <<<"$output")" = 2 ]
    [[ $output == *'+    return ((util(0)) > 20 ? 20'* ]]
    is gmpp diff default:big more:big </dev/null
    run -1 gmpp diff default:big more:big --view active
    [[ $output == *'+#define LIMIT 20'* ]]
    run -2 gmpp diff small big
    [[ $output == *'default:small, more:small, same:small' ]]
    run -2 gmpp diff defualt more
    [[ $output == *'the nearest: default'* ]]
}

@test "where the tree is kept is no difference, and a file on one side is" {
    mkdir one two
    printf 'const char *file = __FILE__;\n#ifdef B\n#include "b.h"\n#endif\n' | tee one/a.c >two/a.c
    echo 'int b;' >two/b.h
    (cd one && gmpp cc -o ../preprocessed --config one -- "$PWD/a.c")
    (cd two && gmpp cc -o ../preprocessed --config two -- "$PWD/a.c")
    is gmpp diff one two </dev/null
    (cd two && gmpp cc -o ../preprocessed --config b -- -DB "$PWD/a.c")
    run -1 gmpp diff one b
    [[ $output == *$'--- /dev/null\n+++ b/b.h\n@@ -0,0 +1 @@\n+int b;'* ]]
}

@test "two configurations are compared as recorded, and two targets as they are now" {
    two_targets
    built before
    sed -i 's/? 7 : 3/? SIZE : 3/' src/util.c
    run -1 gmpp diff small big util.c
    [[ $output == *'+    return w == 32 ? 4 : 3;'* ]]
    built after
    run -1 --separate-stderr gmpp diff before:big after:big
    [[ $output == *'-    return w == 32 ? 7 : 3;'* && $stderr == *'moved on'*src/util.c* ]]
}

@test "tokens that no view shows still count: system headers, and macros left as written" {
    mkdir tree vendor
    printf '#if WIDE\ntypedef long tick;\n#else\ntypedef short tick;\n#endif\n' >vendor/hal.h
    printf '#include <hal.h>\nconst char *when = __TIME__;\n' >tree/m.c
    echo 'int n = WIDE;' >tree/n.c
    cd tree
    unset SOURCE_DATE_EPOCH
    TZ=ABC-5 gmpp cc --config a -- -isystem ../vendor -DWIDE=0 m.c n.c
    gmpp cc --config b -- -isystem ../vendor -DWIDE=1 m.c n.c
    gmpp cc --config c -- -isystem ../vendor -DWIDE=0 -DIDLE m.c n.c
    run -1 gmpp diff a b --keep WIDE
    [[ $output == *'-DWIDE=0 became -DWIDE=1'*'outside this view in n.c'*'+typedef long tick;'* ]]
    run -0 --separate-stderr gmpp diff a c
    [[ -z $output && $stderr == *'added -DIDLE'* ]]
}

@test "files above the tree are named from the checkout, so two checkouts are equal" {
    mkdir -p old/{.git,app,core}
    printf '#include "../conf.h"\nconst char *core = __FILE__;\n#if 0\nno\n#endif\n' >old/core/core.c
    printf '#if 0\nno\n#endif\n' | tee old/conf.h >old/app/conf.h
    printf '#include "conf.h"\nint main(void) { return 0; }\n' >old/app/main.c
    printf 'fw: main.c $(abspath ../core/core.c) ; gcc $^ -o $@\n' >old/app/Makefile
    cp -r old new
    gmpp run -C old/app --config old
    gmpp run -C new/app --config new
    run -0 gmpp diff old new
    [ -z "$output" ]
    is gmpp dead --config old <<'END'
../conf.h:2: #if 0
conf.h:2: #if 0
core/core.c:4: #if 0
END
    gmpp show core/core.c --config new | grep /new/core/core.c
}

@test "a header's readings are paired by their #include, wherever an edit moves that" {
    echo 'V,' >x.h
    printf 'int a[] = {\n#include "x.h"\n#undef V\n#define V N\n#include "x.h"\n};\n' >a.c
    printf 'all: t1 t2\nt%%: ; gcc -DV=1 -DN=$* -shared a.c -o $@\n' >Makefile
    built default
    run -1 gmpp diff t1 t2
    [ "$(grep '^[-+][^-+]' <<<"$output")" = $'-1,\n+2,' ]
    sed -i 's/^#undef V/#undef V\n#define V 7\n#include "x.h"\n#undef V/' a.c
    run -1 gmpp diff --target t2 --json
    [ "$(jq -c '[.hunks[] | select(.file == "x.h").lines[] | select(test("^[-+]"))]' <<<"$output")" = '["+7,"]' ]
}
