#!/usr/bin/env bats
# Builds that are not one plain make: Ninja, and --build.
# shellcheck disable=SC2016 # dollars are Ninja's and the build's own

load common
load builds

# A program from a library and a generated header. The header's rule tries a compile that must fail.
ninja_tree() {
    sources lib.c
    put main.c '#include "gen.h"' 'int main(void) { return GEN; }'
    put try.c 'int f(void) { return undeclared; }'
    put "$1/build.ninja" "src = $2" 'rule cc' '  command = gcc -I. -MD -MF $out.d -c $in -o $out' \
        '  deps = gcc' '  depfile = $out.d' 'rule ar' '  command = ar rc $out $in' \
        'rule link' '  command = gcc $in -o $out' 'rule try' \
        '  command = if gcc -c $in -o try.o; then v=1; else v=2; fi; echo "#define GEN $$v" >$out' \
        'build gen.h: try $src/try.c' 'build main.o: cc $src/main.c || gen.h' \
        'build lib.o: cc $src/lib.c' 'build libl.a: ar lib.o' 'build fw: link main.o libl.a'
}

@test "a folder with only build.ninja needs no option, clean or built" {
    need ninja
    ninja_tree . .
    preprocess 0
    target fw lib.c main.c
    units lib.c main.c
    really_compiled 1
    ninja -C tree
    exact main.c . gcc -I. main.c
    preprocess 0 -- libl.a
    units lib.c
}

@test "the sources of a Ninja build folder are protected" {
    need ninja
    need_overlay
    ninja_tree b ..
    printf '%s\n' 'rule spoil' '  command = echo spoilt >../lib.c' 'build spoil: spoil fw' \
        >>tree/b/build.ninja
    before=$(snapshot)
    run -0 gmpp run -C tree/b -o out -- fw spoil
    [ "$(snapshot)" = "$before" ]
}

@test "a failed Ninja edge is shown, with its messages" {
    need ninja
    ninja_tree . .
    printf '%s\n' 'rule no' '  command = echo no-$$((1 + 1))-luck; false' 'build x: no lib.c' \
        >>tree/build.ninja
    preprocess 1
    says 'ninja failed with status 1'
    says no-2-luck
}

@test "--build runs a configure script and then make, and a probe is no unit" {
    sources main.c
    script tree/configure 'echo "int f(void) { return undeclared; }" >t.c' \
        'if gcc -c t.c 2>/dev/null; then v=1; else v=2; fi' 'rm -f t.c t.o' \
        'printf "CFLAGS = -DV=$v\nmain: main.o\n" >Makefile'
    preprocess 2
    says "--build './configure && make'"
    preprocess 0 --build './configure && make'
    target main main.c
    units main.c
    exact main.c . gcc -DV=2 main.c
    really_compiled 1
}

@test "--build runs a script, and reports its failure" {
    sources main.c lib.c
    preprocess 1 --build 'set -e; for f in main lib; do gcc -c $f.c; done; gcc -o fw *.o; exit 3'
    says 'the build failed with status 3'
    target fw lib.c main.c
    really_compiled 0
}

@test "CMake with Ninja: the line to type works, with a generated header" {
    need cmake ninja
    sources lib.c
    put main.c '#include "gen.h"' 'int main(void) { return GEN; }'
    put gen.in '#define GEN 7'
    put CMakeLists.txt 'cmake_minimum_required(VERSION 3.16)' 'set(CMAKE_C_COMPILER_FORCED 1)' \
        'project(p C)' 'add_library(l lib.c)' 'add_executable(fw main.c gen.h)' \
        'add_custom_command(OUTPUT gen.h COMMAND cp ../gen.in gen.h)' \
        'target_include_directories(fw PRIVATE b)' 'target_link_libraries(fw l)'
    preprocess 2
    preprocess 0 --build "$(cut -d "'" -f 2 <<<"$output")"
    target b/fw lib.c main.c
    units lib.c main.c
    grep -q 'return 7' "$(text main.c)"
}

@test "Meson's probes are no units" {
    need meson ninja
    sources main.c
    put meson.build "project('p', 'c')" "executable('fw', 'main.c')"
    preprocess 2
    preprocess 0 --build "$(cut -d "'" -f 2 <<<"$output")"
    target b/fw main.c
    units main.c
}

@test "a Meson folder that is already configured needs no word" {
    need meson ninja
    sources main.c
    put meson.build "project('p', 'c')" "executable('fw', 'main.c')"
    meson setup tree/b tree >log
    run -0 gmpp run -C tree/b -o out --isolation "${GMPP_TEST_ISOLATION:-auto}"
    [[ $output != *'Kept as'* ]]
}

@test "a half-built SCons tree gives every unit" {
    need scons
    sources main.c lib.c
    put SConstruct "DefaultEnvironment(tools=['gcc', 'gnulink']).Program('fw', ['main.c', 'lib.c'])"
    scons -C tree lib.o
    preprocess 0 --build scons
    target fw lib.c main.c
}

@test "--build with goals, with --from, twice or empty is refused" {
    preprocess 2 --build make all
    says "put 'all' inside the quotes"
    GMPP_TEST_ISOLATION='' preprocess 2 --build make --from x.json
    says 'takes no --build'
    preprocess 2 --build a --build b
    says 'given twice'
    preprocess 2 --build ' '
    says 'is empty'
}
