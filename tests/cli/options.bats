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
