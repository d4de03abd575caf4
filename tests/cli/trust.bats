#!/usr/bin/env bats
# A record that no run wrote where it lies is data: it runs our own compiler and our own tree's make.
# shellcheck disable=SC2016 # the dollars are for make
load common
load builds

# restored ARGUMENT...: runs gmpp, and then puts a copy with new inodes and times in the results' place.
restored() {
    rm -rf out
    gmpp run -C tree -o out "$@"
    cp -r out cached
    rm -r out
    mv cached out
}

a_tree() {
    sources a.c
    makefile <<<'a.o:'
    script tools/wrap 'exec "$@"'
    ln -s /usr/bin/gcc tools/gcc
}

@test "a copy runs the installed compiler with ordinary options, and gives stored answers without it" {
    a_tree
    restored -- CFLAGS='-Os -g3 -Wall -Wp,-DV=4 -fno-common -fvisibility=hidden -std=c11 -isystem inc -Wa,-g'
    gmpp show -o out a.c | grep 'a_v = 4;'
    gmpp run -C tree -o own -- CFLAGS="-wrapper $PWD/tools/wrap"
    gmpp show -o own a.c
    cp -r own sent
    gmpp show -o sent a.c | grep 'a_v = 0;'
}

@test "any other program that a copy names needs --trust, and is shown" {
    a_tree
    : >tools/my.specs
    for setting in "CC=$PWD/tools/gcc" CFLAGS={"-wrapper $PWD/tools/wrap","-B$PWD/tools","-specs=$PWD/tools/my.specs"}; do
        restored -- "$setting"
        run ! gmpp show -o out a.c
        says 'With --trust'
        says "$PWD/tools"
        gmpp show -o out a.c --trust | grep 'a_v = 0;'
    done
    COMPILER_PATH=$PWD/spy restored
    run ! gmpp why -o out a.c:2
    says "COMPILER_PATH=$PWD/spy"
}

@test "a copy's PATH is not searched" {
    a_tree
    PATH=$PWD/tools:$PATH restored -- CC=gcc
    run ! gmpp show -o out a.c
    says "$PWD/tools/gcc"
    PATH=$PWD/tools:$PATH gmpp show -o out a.c
}

@test "a cross compiler's own spec files need no trust" {
    need arm-none-eabi-gcc
    [[ $(arm-none-eabi-gcc -print-file-name=nano.specs) == /* ]] || skip 'newlib is not installed'
    a_tree
    restored -- CC=arm-none-eabi-gcc CFLAGS='--specs=nano.specs -mcpu=cortex-m4 -mthumb'
    gmpp show -o out a.c | grep 'a_v = 0;'
}

@test "update repeats a restored sweep of plain make, but only for the tree that we are at" {
    a_tree
    echo 'CFLAGS += -DV=$(BOARD)' >>tree/Makefile
    CPPFLAGS=-DX restored --each BOARD=left,right -- CC=gcc a.o
    echo '# edited' >>tree/Makefile
    mkdir elsewhere
    run -1 env -C elsewhere gmpp update -o ../out
    says "it names $PWD/tree"
    gmpp update -o out
}

@test "a copy's --build or odd setting needs --trust, even after an update that ran no build" {
    a_tree
    for words in "--build=make a.o" 'X=$(shell true)' 'X=a; b' 'RM=rm' 'X=out/cc' '--eval=X=1'; do
        if [[ $words == --build* ]]; then restored "$words"; else restored -- "$words"; fi
        echo 'int more;' >>tree/a.c
        gmpp update -o out
        echo '# edited' >>tree/Makefile
        run -1 gmpp update -o out
        says "$words"
        says 'With --trust'
    done
    gmpp update -o out --trust
    echo '# edited' >>tree/Makefile
    gmpp update -o out
}

@test "a copy of a profile's record needs no trust" {
    a_tree
    restored -- CC=lanai-gcc CFLAGS='-O2 -DV=5'
    gmpp show -o out a.c | grep 'a_v = 5;'
}

@test "a copy runs SDCC with ordinary options, but hands its preprocessor none" {
    need sdcc
    a_tree
    restored -- CC=sdcc CFLAGS='-mmcs51 --std-c99 --xram-loc 0x3c00 --less-pedantic -Iinc -DV=5'
    gmpp show -o out a.c | grep 'a_v = 5;'
    restored -- CC=sdcc CFLAGS=-Wp-DV=5
    run ! gmpp show -o out a.c
    says 'With --trust'
}

@test "a spec file of the tree's is not the compiler's own, whatever it is called" {
    a_tree
    printf '*cpp:\n+ -DV=6\n' >tree/nano.specs
    restored -- CFLAGS=--specs=nano.specs
    run ! gmpp show -o out a.c
    says 'names --specs=nano.specs'
    gmpp show -o out a.c --trust | grep 'a_v = 6;'
}

@test "neither make nor git runs in a tree that came with the record" {
    need git
    a_tree
    makefile <<<'a.o: ; git status --short; cc -c a.c'
    mkdir sent
    mv tree sent
    git -C sent/tree init -q
    git -C sent/tree add .
    git -C sent/tree -c user.name=t -c user.email=t@t commit -qm t
    gmpp run -C sent/tree -o own
    cp -r own sent/out
    echo '* filter=spy' >sent/tree/.git/info/attributes
    git -C sent/tree config filter.spy.clean "touch $PWD/ran; cat"
    touch -d yesterday sent/tree/a.c
    for words in 'show a.c' update 'diff --since HEAD' 'lint --since HEAD'; do
        # shellcheck disable=SC2086
        run ! gmpp $words -o sent/out
        says 'With --trust'
    done
    gmpp dead -o sent/out --as-recorded
    [ ! -e ran ]
    env -C sent gmpp show a.c -o out
    [ -e ran ]
}
