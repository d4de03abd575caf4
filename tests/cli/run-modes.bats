#!/usr/bin/env bats
# The isolations, --compile, jobs, and what a run prints.
# shellcheck disable=SC2016,SC2154 # make expands these, and bats sets stderr
load common
load builds

tree_with_paths() {
    sources main.c
    put sub/a.c '#include "gen.h"' 'const char *f = __FILE__, *top = TOP;'
    makefile <<'END'
CFLAGS = -g -I$(CURDIR) -DTOP='"$(PWD)"'
prog: main.o sub/a.o ; cc -o $@ $^
sub/a.o: $(CURDIR)/sub/a.c gen.h ; cc $(CFLAGS) -c $< -o $@
gen.h: ; echo 'char *made_in = "$(CURDIR)";' >$@
END
}

@test "a text of many blocks, with a line longer than one, is read to its end in a copy" {
    tree_with_paths
    {
        seq -f 'char *at%g = __FILE__;' 9000
        echo "int long_line[] = {$(seq -s , 40000)};"
        echo '#include "last.h"'
    } >>tree/sub/a.c
    echo 'int last;' >tree/sub/last.h
    GMPP_TEST_ISOLATION=copy preprocess 0
    gmpp show -o out last.h | grep -x 'int last;'
    make -C tree gen.h
    (cd tree && cc -g -I"$PWD" -DTOP="\"$PWD\"" -E "$PWD/sub/a.c") | cmp - out/default/units/sub/a.i
}

@test "every isolation, and --compile, gives the real build's texts" {
    tree_with_paths
    GMPP_TEST_ISOLATION=copy preprocess 0 --config copy
    preprocess 0 --config auto
    really_compiled 0
    preprocess 0 --config compile --compile
    really_compiled 2
    run -0 gmpp run -C tree -o out --in-place
    tree/prog
    run ! grep -r 'gmpp placeholder' tree
    (cd tree && cc -g -I"$PWD" -DTOP="\"$PWD\"" -E "$PWD/sub/a.c") | cmp - out/default/units/sub/a.i
    for config in copy auto compile; do
        diff -r out/default/targets "out/$config/targets"
        diff -r out/default/kept "out/$config/kept"
        diff out/default/compile_commands.json "out/$config/compile_commands.json"
    done
    run -0 gmpp run -C tree -o out --in-place
    says '2 units'
}

@test "a private copy stops where the build reaches the original" {
    sources a.c
    for recipe in "rm $PWD/tree/a.c" "echo x >$PWD/tree/new" "cd $PWD/tree && cc -c a.c" \
        "cc -c a.c -o$PWD/tree/a.o"; do
        put Makefile "all: ; $recipe"
        GMPP_TEST_ISOLATION=copy preprocess 1
        says '--in-place'
    done
}

@test "an overlay keeps absolute paths true, and the original safe" {
    need_overlay
    sources a.c
    put Makefile "all: ; cc -c $PWD/tree/a.c -o $PWD/tree/a.o && rm $PWD/tree/a.c"
    preprocess 0
    exact a.c . cc "$PWD/tree/a.c"
}

@test "a folder of a larger project protects the rest of it" {
    sources sub/a.c
    put Makefile 'all:'
    put sub/Makefile '../a.o: a.c ; cc -c $< -o $@ && touch ../stamp'
    preprocess 0 -C tree/sub
    really_compiled 0
}

@test "with user namespaces forbidden, the copy is chosen unasked" {
    unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_user_namespaces' 2>/dev/null ||
        skip 'no user namespace in which to forbid them'
    tree_with_paths
    forbid='echo 0 | tee /proc/sys/user/max_user_namespaces >/proc/sys/user/max_mnt_namespaces && exec "$@"'
    run -0 unshare -Ur sh -c "$forbid" - gmpp run -v -C tree -o out
    says 'so the tree is copied'
    target prog main.c sub/a.c
    run -2 unshare -Ur sh -c "$forbid" - gmpp run -C tree -o out --isolation overlay
    says 'no overlay here'
}

# Each job notes how many are running beside it, and stays until three have been seen.
crowd() {
    mkdir -p notes/running
    sources a.c
    makefile <<END
all: a.o 1 2 3 4 5 6
1 2 3 4 5 6:
    @touch $PWD/notes/running/\$@; for _ in \`seq 100\`; do sleep 0.2; ls $PWD/notes/running | wc -l >>$PWD/notes/crowd; \\
        grep -q '[3-9]' $PWD/notes/crowd && break; done; rm $PWD/notes/running/\$@
END
}

@test "-j sets the number of jobs, and so does a parent make" {
    crowd
    preprocess 0 -j 3
    [ "$(sort -n notes/crowd | tail -n 1)" = 3 ]
    rm notes/crowd
    printf 'all: one two\none two: ; +gmpp run -C tree -o out --allow-write notes --config $@\n' >Makefile
    sed -i 's|running/$@|running/$@$$$$|g' tree/Makefile
    run -0 make -j4
    [[ $output != *jobserver* ]]
    [ "$(sort -n notes/crowd | tail -n 1)" -le 4 ]
    [ "$(sort -n notes/crowd | tail -n 1)" -ge 3 ]
}

@test "make's output goes to the log, and with -v to stderr too; stdout stays empty" {
    sources a.c
    put Makefile 'a.o: ; @echo hello; cc -c a.c'
    run -0 --separate-stderr gmpp run -C tree -o out
    [[ -z $output && $stderr != *hello* && $stderr != *$'\r'* ]]
    [ "$(cat out/default/make.log)" = hello ]
    run -0 --separate-stderr gmpp run -v -C tree -o out
    [[ -z $output && $stderr == hello* ]]
}

@test "a terminal gets a progress line" {
    need script
    sources a.c
    put Makefile 'all: a.o ; @sleep 1.5'
    run -0 command script -qec 'gmpp run -C tree -o out' /dev/null
    says $'\rgmpp: 1 unit so far'
}

@test "list gives each unit's fields, and compile_commands.json replays" {
    tree_with_paths
    preprocess 0
    gmpp list -o out --json | jq -e --arg top "$PWD" '.[0] | .config == "default" and
        .source == "main.c" and .object == "main.o" and .targets == ["prog"] and
        .directory == $top + "/tree" and .arguments[0] == "cc" and
        .output == $top + "/out/default/units/main.i"'
    run -0 gmpp list -o out
    [ "${lines[0]}" = 'default:prog (2 units)' ]
    run -2 gmpp list -o out --target prig
    says prog
    make -C tree gen.h
    gmpp run -C tree -o out --config replay --from out/default
    diff -r out/default/units out/replay/units
}
