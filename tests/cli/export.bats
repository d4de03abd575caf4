#!/usr/bin/env bats
load common
load views

@test "each target's active tree builds the program that the real tree does" {
    two_targets
    built default util_FLAGS=-DPACKED
    gmpp export --view active out
    (cd out/big && gcc -Igen -DSIZE=4 src/main.c src/util.c -o program)
    (cd out/small && gcc -Igen src/main.c src/util.c -o program)
    run -7 out/big/program
    run -3 out/small/program
    run ! grep -r '^#if[ d]' out/small/src
    # The units of big differ on this one, so it stays.
    [ "$(grep -rh '^#if[ d]' out/big/src)" = '#ifdef PACKED' ]
}

@test "the expanded tree has what show prints, and each text of a header that varies" {
    two_targets
    built default util_FLAGS=-DPACKED
    gmpp export out
    gmpp show main.c --target small | cmp - out/small/src/main.c
    grep 'gmpp: .* src/main.c' out/big/src/conf.h
    grep 'typedef char cell' out/big/src/conf~2.h
    built other
    gmpp export --target small both
    [ "$(echo both/*/*)" = 'both/default/small both/other/small' ]
}

@test "a second export replaces gmpp's files and never the user's" {
    printf '#ifdef B\n#include "sub/b.h"\n#endif\nint a = N;\n' >a.c
    mkdir sub
    echo 'int b;' >sub/b.h
    record a.c -DB -DN=1
    gmpp export out
    echo mine >out/no-target/notes
    record a.c -DN=2
    gmpp export out
    [ "$(cd out/no-target && echo *)" = 'a.c notes' ]
    grep -x 'int a = 2;' out/no-target/a.c

    echo edited >out/no-target/a.c
    record a.c -DB -DN=3
    run -2 gmpp export out
    [[ $output == *'out/no-target/a.c has been changed'* ]]
    [ "$(cd out/no-target && cat ./*)" = $'edited\nmine' ]

    mkdir -p theirs/no-target
    ln -s ../../a.c theirs/no-target/a.c
    cp a.c saved
    run -2 gmpp export theirs
    run -2 gmpp export a.c
    cmp a.c saved
    [ "$(find theirs ! -type d)" = theirs/no-target/a.c ]
}

@test "sources outside the tree stay inside the export" {
    mkdir build src
    echo 'int a;' >src/a.c
    cd build
    record ../src/a.c
    gmpp export out
    cmp ../src/a.c out/no-target/__/src/a.c
}

@test "an empty file, and one that is all dead, give empty views" {
    : >empty.h
    printf '#if 0\nint a;\n#endif\n' >gone.h
    printf '#include "empty.h"\n#include "gone.h"\n' >a.c
    record a.c
    for view in active expanded; do
        gmpp export --view "$view" "$view"
        is cat "$view"/no-target/{empty,gone}.h </dev/null
        is gmpp show gone.h --view "$view" -n --format </dev/null
        is gmpp diff default default --view "$view" </dev/null
    done
    run -2 gmpp show empty.h --function f
}

@test "an image's other forms, and a section dumped from an object, get no tree" {
    echo 'int main(void) { return 0; }' >a.c
    printf '%s\n' 'all: fw.bin a.ctr' 'fw: a.o ; gcc $< -o $@' 'fw.bin: fw ; objcopy -O binary $< $@' \
        'a.ctr: a.o ; objcopy -j .text -O binary $< $@' >Makefile
    gmpp run 2>/dev/null
    gmpp export --view full out
    is ls out <<<fw
    gmpp export --view full --target fw.bin named
    is ls named <<<fw.bin
}
