#!/usr/bin/env bats
# Units that come from no make: gmpp run --from, and gmpp cc.
load common
load builds

from() {
    local before
    before=$(snapshot)
    run "-$1" gmpp run -C tree -o out --from "$2"
    [ "$(snapshot)" = "$before" ]
}

@test "CMake's database, with its targets" {
    need cmake
    sources main.c util.c
    put CMakeLists.txt 'cmake_minimum_required(VERSION 3.10)' 'project(t C)' \
        'add_executable(prog main.c util.c)' 'target_compile_definitions(prog PRIVATE [[V="a b"]])'
    cmake -S tree -B tree/b -DCMAKE_EXPORT_COMPILE_COMMANDS=1 >log
    from 0 tree/b/compile_commands.json
    target b/prog main.c util.c
    exact util.c b cc '-DV="a b"' "$PWD/tree/util.c"
}

@test "Meson's database, with its targets, and no depfile written" {
    need meson ninja
    sources main.c
    put meson.build "project('t', 'c')" "executable('prog', 'main.c', c_args: '-DV=2')"
    meson setup tree/b tree >log
    from 0 tree/b
    target b/prog main.c
    exact main.c b cc -g -D_FILE_OFFSET_BITS=64 -DV=2 ../main.c
}

@test "Bear's database" {
    need bear
    sources main.c a.c
    put Makefile 'prog: ; cc -DV=3 -o prog main.c a.c'
    bear --output db.json -- make -C tree
    from 0 db.json
    units main.c a.c
    exact a.c . cc -DV=3 a.c
}

@test "a database with a BOM, CRLF, a launcher, an absent compiler and a relative folder" {
    sources a.c b.c c.c
    printf '\357\273\277[\r\n%s,\r\n%s\r\n]\r\n' \
        '{"directory": "tree", "file": "a.c", "command": "distcc cc \"-DV=1 + 2\" -c c.c a.c"}' \
        '{"directory": "tree", "file": "b.c", "arguments": ["/gone/lanai-gcc", "-DV=lanai", "-c", "b.c"]}' >db.json
    from 0 db.json
    units a.c b.c
    exact a.c . cc '-DV=1 + 2' a.c
    grep 'v = 1' "$(text b.c)"
}

@test "a bad database is named with the place, and a unit that fails is loud" {
    sources a.c
    printf '[\n{"directory": ' >db.json
    from 2 db.json
    says 'db.json:2:'
    echo '[{"directory": "tree", "file": "a.c"}]' >db.json
    from 2 db.json
    says 'entry 1 lacks "arguments" or "command"'
    printf '[{"file": "caf\351.c"}]' >db.json
    from 2 db.json
    says UTF-8
    echo '[]' >db.json
    from 1 db.json
    echo '[{"directory": "tree", "file": "a.c", "command": "cc -c a.c"},
        {"directory": "gone", "file": "b.c", "command": "cc -c b.c"}]' >db.json
    from 1 db.json
    says 'b.c'
    units a.c
}

@test "gmpp cc takes flags and files, with \$CC or a profile, and writes nothing else" {
    sources a.c b.c odd.inc
    (cd tree && CC='gcc -DV=4' gmpp cc -o ../out -- -O2 -MD a.c b.c -x c odd.inc)
    units a.c b.c odd.inc
    exact b.c . gcc -DV=4 -O2 b.c
    [ "$(ls tree)" = $'a.c\nb.c\nodd.inc' ]
    gmpp cc -o out --profile lanai7 -- -DV=lanai7 tree/a.c
    grep 'v = 1' "$(text tree/a.c)"
    run -2 gmpp cc -o out -- tree/odd.inc
    says '-x c'
    run -2 gmpp cc -o out -- absent.c
    says 'cannot read absent.c'
}

@test "--help has examples for every command, and --version answers" {
    run -0 gmpp --version
    [[ $output =~ ^gmpp\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
    for command in $(gmpp --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p') ''; do
        run -0 gmpp ${command:+"$command"} --help
        says "usage: gmpp $command"
        says 'Examples:'
    done
    run -2 gmpp frobnicate
    says "no command 'frobnicate'"
}
