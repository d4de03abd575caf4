#!/usr/bin/env bats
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
