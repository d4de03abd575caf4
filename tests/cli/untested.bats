#!/usr/bin/env bats
# The changed lines that no board compiles, in each form that gmpp diff gives them.
load common
load views

commit() {
    git add -A
    git -c user.name=t -c user.email=t@example.invalid commit -qm step
}

# base: commits and records the tree, with main.c from stdin.
base() {
    cat >main.c
    echo 'fw: main.c ; gcc -o $@ $^' >Makefile
    printf 'preprocessed\nis.*\n' >.gitignore
    git init -q .
    commit
    gmpp run 2>/dev/null
}

untested() {
    { gmpp diff --since HEAD --stat "$@" || [ $? = 1 ]; } | sed -n 's/^  //p'
}

@test "a stretch is one row, with its whole chain, and an edited guard counts" {
    base <<'END'
#ifndef QUIET
#ifdef GPS
int a = 1;
int between;
int b = 1;
int gone;
#if RATE > 2
int c = 1;
#endif
#endif
#endif
#ifdef MODEM
int modem;
#endif
#ifndef SLOW
#else
int slow;
#endif
#ifdef OLD
int old;
#endif
#ifdef CAN
int can, bus;
int baud;
#endif
int main(void) { return 0; }
END
    sed -i 's/= 1/= 2/; /gone/d; s/MODEM/MODME/; s/SLOW/SLWO/; /OLD/,+2d; /baud/d' main.c
    printf '#if NEW\n#if NEWER\nint x;\n#else\nint y;\n#endif\n#endif\n' >>main.c
    is untested <<'END'
main.c:3-5: #ifdef GPS, inside #ifndef QUIET
main.c:7: #if RATE > 2, inside #ifdef GPS, inside #ifndef QUIET
main.c:11: #ifdef MODME
main.c:14: #else of #ifndef SLWO
main.c:20: #ifdef OLD (removed lines)
main.c:24: #ifdef CAN (removed lines)
main.c:23-27: #if NEW
END
    run -0 gmpp diff --quickfix
    [ "$(cut -d : -f 2 <<<"$output" | xargs)" = '3 7 11 14 17 19 23' ]
}

@test "a rename is no change, an unread file is one row, and --exclude leaves files out" {
    mkdir vendor
    printf '#define SPEED 1\n#ifdef CAN\nint can;\nint rate = 1;\n#endif\n' >old.h
    seq -f 'int v%g;' 9 | tee spare.c | sed s/v/w/ | tee vendor/hal.c | sed s/w/x/ >moved.c
    base <<<$'#include "old.h"\nint main(void) { return SPEED; }'
    mv old.h new.h
    git mv moved.c vendor
    sed -i s/old.h/new.h/ main.c
    ln -s main.c alias.c
    is untested </dev/null
    sed -i 's/rate = 1/rate = 2/' new.h
    sed -i 's/[27];/0;/' spare.c vendor/hal.c
    is untested --exclude vendor <<'END'
new.h:4: #ifdef CAN
spare.c:2-7: no unit reads this file
END
    run -0 --separate-stderr gmpp diff --since HEAD --tokens --sarif --exclude '*.h'
    [ "$(jq -c '[.runs[].results[].locations[].physicalLocation.artifactLocation.uri]' <<<"$output")" = \
        '["spare.c","vendor/hal.c"]' ]
}

@test "SARIF fits the standard's schema, with findings and without" {
    [ -e "${SARIF_SCHEMA:-}" ] || skip 'no schema; see SARIF_SCHEMA in docs/architecture.md'
    base <<<$'#if A == \'\351\'\nint a;\n#endif\nint main(void) { return 0; }'
    gmpp diff --sarif >none.sarif
    sed -i 's/int a/int b/' main.c
    gmpp diff --sarif >diff.sarif
    echo '# edited' >>Makefile
    run -1 --separate-stderr gmpp dead --sarif
    echo "$output" >dead.sarif
    [ "$(jq '.runs[].results | length' {none,diff,dead}.sarif | xargs)" = '0 1 1' ]
    /usr/bin/python3 -m jsonschema -i none.sarif -i diff.sarif -i dead.sarif "$SARIF_SCHEMA"
}

@test "an edited macro counts unless some board expands or tests it" {
    base <<'END'
#define SPARE 1
#define IDLE(x) (x + 1)
#define PIN_A 1
#define PIN(name) PIN_##name
#define LEVEL 1
#define INNER 1
#define OUTER INNER
#define _POSIX_C_SOURCE 1
#include <stdio.h>
#if LEVEL > 5
int spare = SPARE;
#endif
int main(void) { return PIN(A); }
END
    sed -i '/define/s/ 1/ 2/' main.c
    is untested <<'END'
main.c:1-2: no board uses the macros SPARE, IDLE
main.c:6: no board uses the macro INNER
END
}

@test "a change that boards have among different lines is one hunk, with the context that they share" {
    printf '%s\n' 'int a = BOARD;' 'int b;' 'int c = 1;' '#if BOARD == 1' 'int d;' '#endif' 'int main;' >main.c
    # shellcheck disable=SC2016 # make's variables
    echo 'fw: main.c ; gcc -DBOARD=$(BOARD) -o $@ $^' >Makefile
    gmpp run --each BOARD=1,2 2>/dev/null
    sed -i 's/c = 1/c = 2/' main.c
    run -1 --separate-stderr gmpp diff --markdown
    diff - <(echo "${output#*compilers see$'\n\n'}") <<'END'
`main.c:3`, in `1:fw`, `2:fw`

```diff
 int b;
-int c = 1;
+int c = 2;
 int main;
```
END
    run -1 gmpp diff
    [ "$(grep @@ <<<"$output")" = '@@ -2,3 +2,3 @@ [1:fw, 2:fw]' ]
}

@test "--markdown groups the boards, keeps the project's text as text, and has a cap" {
    # shellcheck disable=SC2016 # backticks and make's variables
    {
        printf '#if BOARD == 9 || defined `x` /* <b> */\n#endif\n' >unread.h
        seq -f 'int v%g = 1;' 900 | sed G\;G\;G\;G\;G\;G\;G >big.c
        printf 'int first;\n#if BOARD < 3\nchar *s = "old";\n#endif\nint main(void) { return 0; }\n' >main.c
        echo 'fw: main.c big.c ; gcc -DBOARD=$(BOARD) -o $@ $^' >Makefile
        git init -q .
        commit
        gmpp run --each BOARD=1,2,3 2>/dev/null
        sed -i 's/old/``` @all <i>/' main.c
        mv unread.h '`odd`.h'
        echo 'int more;' >>'`odd`.h'
    }
    run -1 --separate-stderr gmpp diff --since HEAD --markdown
    diff - <(echo "$output") <<'END'
### 2 of 3 boards affected, from `HEAD` to `now`

#### Changed (2)

- `1`, `2`: `main.c:3`

#### Same (1)

- `3`

#### Changed lines that no board compiles

- `` `odd`.h:3 ``: `no unit reads this file`

#### What the compilers see

`main.c:3`, in `1:fw`, `2:fw`

````diff
 int first;
-char *s = "old";
+char *s = "``` @all <i>";
 int main(void) { return 0; }
````
END
    sed -i 's/= 1/= 2/' big.c
    run -1 --separate-stderr gmpp diff --markdown --config 1
    [ "${#output}" -le 60000 ]
    [[ ${lines[-1]} == *' more left out for size; '* ]]
}
