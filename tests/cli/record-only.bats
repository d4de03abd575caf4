#!/usr/bin/env bats
# --record-only: no .i files, and the same answers.
# shellcheck disable=SC2016 # the dollars are for make
load common
load builds

boards() {
    put main.c '#include <stdio.h>' '#include "made.h"' '#if BOARD == 1' 'int one = MADE;' '#endif' \
        'int main(void) { return BOARD; }'
    put lib/same.c '#include <stdlib.h>' 'int same;'
    makefile <<'END'
prog: main.o lib/same.o
    $(CC) $^ -o $@
main.o: CFLAGS = -DBOARD=$(BOARD)
main.o: made.h
made.h:
    echo '#define MADE 7' >$@
END
}

@test "every query answers as it does with the files, and export gives those, with the tree gone" {
    boards
    gmpp run -C tree -o full --each BOARD=1,2
    preprocess 0 --record-only --each BOARD=1,2
    [ "$(cd out/1 && find . ! -type d | sort | xargs)" = './make.log ./manifest.json' ]
    for query in 'show main.c --config 1' 'show main.c --config 2 --view full' 'why main.c:4' 'dead' \
        'expand main.c:6' 'macros BOARD' 'check --defined EOF --target prog' 'diff 1 2' 'where MADE'; do
        read -ra words <<<"$query"
        run gmpp "${words[@]}" -o full
        # shellcheck disable=SC2154 # bats sets them
        expected="$status $output"
        run gmpp "${words[@]}" -o out
        [ "$status" -lt 2 ]
        [ "$status $output" = "$expected" ]
    done
    gmpp report -o out
    [ "$(gmpp list -o out --json | jq -c 'map(.output) | unique')" = '[null]' ]
    rm -r tree
    gmpp export -o out --view full texts
    for board in 1 2; do diff -r "full/$board/targets" "texts/$board"; done
}

@test "update keeps the option, and boards and later runs reuse the units" {
    boards
    script "spy/$(gcc -dumpmachine)/$(gcc -dumpversion)/cc1" \
        "case \" \$* \" in *' -E '*same.c*) echo >>'$PWD/compiles' ;; esac" \
        "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
    preprocess 0 --record-only --each BOARD=1,2
    echo 'int edited;' >>tree/main.c
    run -0 gmpp update -o out
    says '1 unit preprocessed again'
    echo '# edited' >>tree/Makefile
    gmpp update -o out
    [ -z "$(find out -name '*.i')" ]
    gmpp show -o out --config 2 --view full main.c | grep 'int edited;'
    preprocess 0 --config files -- BOARD=3
    [ "$(wc -l <compiles)" = 1 ]
    (cd tree && cc -E lib/same.c) | cmp - out/files/units/lib/same.i
}

@test "twenty boards take a tenth of the disk" {
    seq 6000 | sed 's/.*/extern int function_&(int first, long second);/; 3000s/first/BOARD/' >tree/big.h
    for name in a b; do put "$name.c" '#include "big.h"' "int $name;"; done
    makefile <<<$'CFLAGS = -DBOARD=b$(B)\nlib.a: a.o b.o\n    ar rc $@ $^'
    preprocess 0 --record-only --each "B=$(seq -s, 20)"
    gmpp export -o out --view full texts
    [ "$(($(du -sk out | cut -f 1) * 10))" -le "$(du -sk texts | cut -f 1)" ]
}

@test "equal texts of two boards are offered for sharing, and stay two files" {
    need_strace
    sources a.c
    makefile <<<'a.o:'
    preprocess 0 --config one
    traced ioctl gmpp run -C tree -o out --config two
    grep 'one/units/a.i>, .*FIDEDUPERANGE' trace
    echo 'int spoilt;' >>out/one/units/a.i
    (cd tree && cc -E a.c) | cmp - out/two/units/a.i
}
