#!/usr/bin/env bats
# gmpp diff with no sides: what a change to the tree does to each board.
# shellcheck disable=SC2016 # for jq and make
load common
load views

# Boards a and b are alike, and c has a radio. No board compiles spare.c.
boards() {
    cat >Makefile <<'END'
BOARD = a
FLAGS_c = -DRADIO
SOURCES = main.c util.c
fw: $(SOURCES:.c=.o) ; gcc $^ -o $@
%.o: %.c ; gcc $(FLAGS_$(BOARD)) $(MORE) -c $< -o $@
END
    cat >main.c <<'END'
#define CHECK(x) ((x) ? 0 : __LINE__)
int main(void)
{
#ifdef RADIO
    int power = 3;
#elif defined(MODEM)
    int baud = 300;
#endif
    return CHECK(1);
}
END
    echo 'int util = 1;' >util.c
    echo 'int spare = 1;' >spare.c
    for board; do built "$board" "BOARD=$board"; done
}

commit() {
    git add -A
    git -c user.name=T -c user.email=t@example.invalid commit -qm "$1"
}

fingerprint() {
    find . -type f ! -path '*/.gmpp/*' ! -name 'is.*' -printf '%p %s %T@\n' | sort | cksum
}

@test "an edit is shown once for the boards that it touches, and --stat has a line for each" {
    boards a b c
    is gmpp diff </dev/null
    sed -i 's/util = 1/util = 2/' util.c
    sed -i 's/power = 3/power = 4/; s/300/600/' main.c
    before=$(fingerprint)
    run -1 gmpp diff
    diff - <(echo "$output") <<'END'
--- recorded/main.c
+++ now/main.c
@@ -2,5 +2,5 @@ [c:fw]
 int main(void)
 {
-    int power = 3;
+    int power = 4;
     return ((1) ? 0 : 9);
 }
--- recorded/util.c
+++ now/util.c
@@ -1 +1 @@ [a:fw, b:fw, c:fw]
-int util = 1;
+int util = 2;
END
    [ "$(fingerprint)" = "$before" ]
    echo 'int util = 1;' >util.c
    run -1 gmpp diff --stat
    diff - <(echo "$output") <<'END'
a:fw  same
b:fw  same
c:fw  changed  1 of 2 units, +1 -1
Changed lines that no recorded board compiles:
  main.c:7: #elif defined(MODEM), after #ifdef RADIO
END
    run -1 gmpp diff --json
    [ "$(jq -c '[.same, [.targets[].verdict], .hunks[0].targets, .untested[].first]' <<<"$output")" = \
        '[false,["same","same","changed"],["c:fw"],7]' ]
    gmpp diff --config '[ab]'
    gmpp diff util.c
    run -1 gmpp diff --keep CHECK
    [[ $output == *' return CHECK(1);'* ]]
    printf '#if 0\nint fresh;\n#endif\n' >new.h
    echo '#include "new.h"' >>util.c
    run -1 gmpp diff --stat --config a
    [[ $output == *'  new.h:2: #if 0'* ]]
    echo '#error stop here' >>util.c
    run -1 gmpp diff --config a
    [[ $output == 'Cannot preprocess util.c'*'stop here'* ]]
}

@test "--tokens lets comments, spacing and moved lines pass, but no look-alike" {
    boards a
    sed -i '1s|^|/* new */\n|; s/int main(void)/int main( void )/' main.c
    run -1 gmpp diff
    is gmpp diff --tokens <<<'3 lines ignored: 2 for comments or spacing, 1 for a moved __LINE__'
    sed -i 's/^{/{ int n;/' main.c
    run -1 gmpp diff --tokens
    [ "$(grep '^[-+][^-+]' <<<"$output" | xargs)" = '-{ +{ int n;' ]

    printf '#line 500\nint f(int a) { return a ? __LINE__ : 0; }\n' >main.c
    built a
    sed -i '2s/^/\n/' main.c
    gmpp diff --tokens

    # A number that follows its line, a condition on the line, and the macro's name for its value.
    printf 'int a = 1;\n#if __LINE__ == 2\nint b = 3;\n#else\nint b = 6;\n#endif\n#define S(x) #x\n#define X(x) S(x)\nchar c[] = S(__LINE__);\n' >first
    cp first m.c
    record m.c
    for edit in '1s/.*/\nint a = 2;/; s/== 2/!= 9/' '1s/^/\n/' 's/= S/= X/'; do
        sed "$edit" first >m.c
        run -1 gmpp diff --tokens --config default
    done
}

@test "--tokens exits with 0 exactly when the compiler's own tokens are equal" {
    mkdir tree system
    cd tree
    printf '#define ONE 1\ntypedef int word;\nenum { A = 2 };\nextern word w;\n' >../system/s.h
    printf '#define ON 1\n#define ADD(a) a + 2\nint h = 3;\nint i;\n' >h.h
    printf '#include <s.h>\n#include "h.h"\nint a = 3 + ONE;\n#if ON\nint b = ADD(4) + + 1;\n#else\nint c = 1;\n#endif\nchar d[] = "a b";\nint e = HERE;\nint f;\n' >m.c
    oracle() { gcc -E -P -w -isystem "$PWD/../system" -DHERE=0 m.c | tokens; }
    record m.c -w -isystem "$PWD/../system" -DHERE=__LINE__
    wanted=$(oracle) files=(m.c h.h m.c ../system/s.h) seen=
    for ((seed = 1; seed <= ${GMPP_TEST_ROUNDS:-24}; seed++)); do
        file=${files[seed % 4]} equal=0 status=0
        cp "$file" ../first
        awk -v seed="$seed" -f "$BATS_TEST_DIRNAME/patches.awk" ../first >"$file"
        [ "$(oracle)" = "$wanted" ] || equal=1
        gmpp diff --tokens >../printed || status=$?
        echo "seed $seed: $(diff ../first "$file")"
        [ "$status" = "$equal" ]
        seen+=$status
        cp ../first "$file"
    done
    [[ $seen == *0* && $seen == *1* ]]
}

@test "a changed makefile is built again: flags are reported, and units come and go" {
    boards a
    echo 'MORE = -DUNUSED' >>Makefile
    is gmpp diff <<<'Flags of 2 units: added -DUNUSED [fw]'
    sed -i 's/util.c$/spare.c/' Makefile
    run -1 gmpp diff --stat
    [[ $output == *'changed  2 of 3 units'*'Gone unit: util.c (util.o)'*'New unit: spare.c (spare.o)'* ]]
    [ "$(gmpp list --json --as-recorded | jq -r '.[].source' | xargs)" = 'main.c util.c' ]
}

@test "--since builds the revision aside" {
    need git
    mkdir tree
    cd tree
    boards
    git init -q -b main .
    printf 'a\nc\n' >boards.txt
    printf 'preprocessed\n*.log\nis.*\n' >.gitignore
    commit first
    git branch base
    sed -i 's/power = 3/power = 4/' main.c
    echo 'int more;' >>spare.c
    commit second
    gmpp run --each BOARD=@boards.txt
    run -1 --separate-stderr gmpp diff --since base --tokens --stat
    diff - <(echo "$output") <<'END'
a:fw  same
c:fw  changed  1 of 2 units, +1 -1
Changed lines that no recorded board compiles:
  spare.c:2: no unit reads this file
END
    before=$(fingerprint)
    gmpp diff --since HEAD --config a
    run -2 gmpp diff --since nowhere
    [[ $output == *nowhere* ]]
    run -2 gmpp diff --since HEAD a c
    [ "$(fingerprint)" = "$before" ]
    rm -rf .git
    run -2 gmpp diff --since HEAD
    [[ $output == *git* ]]
}

@test "a revision in the place of a file is pointed to --since" {
    boards a
    git init -q
    commit first
    run -2 gmpp diff HEAD
    [[ $output == *'write --since HEAD' ]]
}

@test "a revision that does not build gives make's error, and names no log that is gone" {
    git init -q
    echo 'fw: main.o' >Makefile
    commit first
    boards a
    run -2 gmpp diff --since HEAD
    [[ $output == *'No rule to make target'* ]]
    [[ $output != *.log* ]]
}
