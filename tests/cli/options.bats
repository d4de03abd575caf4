#!/usr/bin/env bats
# Options and suffixes that are easy to misread. The compiler's own -E is the oracle.
# shellcheck disable=SC2016,SC2154 # scripts are written here; need_newer sets newer

load common
load builds

# compiles COMMAND: a Makefile whose one recipe is that command.
compiles() {
    printf 'all.o:\n\t%s\n' "$1" >tree/Makefile
}

@test "an option keeps its values, whether or not the table knows it" {
    need clang
    sources a.c
    script tree/newcc 'for word; do shift; case $skip$word in' \
        '-fnew) skip=x ;; x*) skip= ;; *) set -- "$@" "$word" ;; esac; done' 'exec clang "$@"'
    compiles 'clang -ftrapv-handler on.c -DV=1 -c -o a.o -- a.c
	./newcc -fnew value -DV=2 -c a.c -o b.o'
    preprocess 0 --compiler newcc
    exact a.o . clang -DV=1 a.c
    grep -q 'a_v = 2' "$(text b.o)"
}

@test "clang's own suffixes for C++ make units" {
    need clang
    put m.cppm 'export module m;'
    sources b.CC
    compiles 'clang -std=c++20 -c m.cppm b.CC'
    preprocess 0
    exact m.cppm . clang -std=c++20 m.cppm
    exact b.CC . clang -std=c++20 b.CC
}

@test "a unit's stored command writes no file, however the option is wrapped" {
    need clang
    sources a.c
    compiles 'gcc -Xpreprocessor -MD -Xpreprocessor one -c a.c -o 1.o
	gcc -Wp,-DV=2,-MMD,two,-UW -c a.c -o 2.o
	clang -Xclang -MT -Xclang x -Xclang -dependency-file -Xclang three -c a.c -o 3.o
	clang -serialize-diagnostics four -gen-cdb-fragment-path five -c a.c -o 4.o'
    preprocess 0
    exact 2.o . gcc -DV=2 a.c
    before=$(snapshot)
    run -0 gmpp run --from out/default -o again
    run -0 gmpp dead -o out
    [ "$(snapshot)" = "$before" ]
}

@test "options for module dependencies go with the depfile" {
    need_newer gcc
    sources a.cc
    compiles "$newer -std=c++20 -fmodules-ts -MD -fdeps-format=p1689r5 -c a.cc"
    preprocess 0
    run -0 gmpp show -o out a.cc
    says 'a_v = 0'
}

@test "a database's command may start with variables, and may hold an apostrophe" {
    put inc/n.h '#define N 9'
    put a.c '#if __has_include(<n.h>)' 'int found;' '#endif' 'char *s = S;'
    jq -n --arg tree "$PWD/tree" '[$ARGS.positional[] | {directory: $tree, file: "a.c", command: .}]' \
        --args 'CPATH=inc cc -c a.c -o 1.o' 'cc -c a.c -o 2.o' 'CPATH=inc env -u CPATH cc -c a.c -o 3.o' \
        "/usr/bin/env CPATH=inc cc -DS=\\\"it's\\\" -c a.c -o 4.o" >db.json
    gmpp run -C tree -o out -j1 --from "$PWD/db.json"
    exact 1.o . env CPATH=inc cc a.c
    exact 2.o . cc a.c
    exact 3.o . cc a.c
    exact 4.o . env CPATH=inc cc "-DS=\"it's\"" a.c
}

@test "a newer make's named jobserver serves an older make" {
    [ -x "${MAKE44:-}" ] || skip 'no make 4.4; see MAKE44 in docs/architecture.md'
    sources a.c
    compiles 'cc -c a.c'
    echo 'all: ; +gmpp run -C tree -o out' | "$MAKE44" -j3 -f -
    units a.c
}
