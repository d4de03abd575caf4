#!/usr/bin/env bats
# The expander's tokens against the compiler's. tests/expander/agree.c does the comparing.
# GMPP_ROUNDS asks for more random rounds, and GMPP_SEED for other ones.
load common
load views

# recorded FILE COMPILER [FLAG...]
recorded() {
    local file=$1
    shift
    printf 'unit.o:\n\t%s -w -c %s -o $@\n' "$*" "$file" >Makefile
    built default
}

# agrees LEAST [--partial]: there is no difference, in at least that many calls or views.
agrees() {
    run -0 --separate-stderr "$GMPP_BUILD/tests/agree" "${@:2}" preprocessed
    [[ $output =~ ^1\ units,\ ([0-9]+)\ .*,\ 0\ differences$ ]]
    [ "${BASH_REMATCH[1]}" -ge "$1" ]
}

@test "the standard's examples, whole and in partial views" {
    cp "$TOP/tests/fixtures/macros/standard.txt" a.c
    for compiler in $COMPILERS; do
        recorded a.c "$compiler"
        agrees 45
        agrees 4 --partial
    done
}

@test "GNU's commas, computed macros and pragmas, in both kinds of dialect" {
    cp "$TOP/tests/fixtures/macros/extensions.txt" a.c
    for compiler in $COMPILERS; do
        for standard in c99 gnu99; do
            recorded a.c "$compiler" -std=$standard
            agrees 24
        done
        agrees 4 --partial
    done
}

@test "assembler, where # is text and a failed paste is no error" {
    # shellcheck disable=SC2016 # the $ is the assembler's
    printf '%s\n' '#define N 4' '#define LOAD(r, n) mov r, #1; .L ## n: add r ## +, $N' \
        '# a comment on N' 'LOAD(r0, N)' >a.S
    for compiler in $COMPILERS; do
        recorded a.S "$compiler"
        agrees 2
    done
}

@test "Boost.Preprocessor's loops" {
    echo '#include <boost/preprocessor/cat.hpp>' | gcc -E - >/dev/null 2>&1 || skip 'Boost is not installed'
    cp "$TOP/tests/fixtures/macros/boost.txt" a.c
    for compiler in $COMPILERS; do
        recorded a.c "$compiler"
        agrees 7
    done
}

@test "random macros" {
    for compiler in $COMPILERS; do
        "$TOP/tests/expander/random" "${GMPP_SEED:-1}" "${GMPP_ROUNDS:-25}" "$compiler"
        recorded random.c "$compiler"
        agrees 250
        agrees 4 --partial
    done
}
