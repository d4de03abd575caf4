#!/usr/bin/env bats
# mk/preprocess.mk and mk/gm.mk, in a user's tree.
# shellcheck disable=SC2016 # make expands these
load common
load builds

user_makefile() {
    sources main.c sub/a.c
    makefile <<'END'
export CFLAGS += -DONCE
OUT = obj
CONFIG = theirs
prog: main.o sub/a.o ; cc -o $@ $^
two: a.1.o a.2.o
a.%.o: sub/a.c ; cc -DV=$* -c $< -o $@
own: ; cc -DV='"$(OUT) $(CONFIG)"' -c main.c
END
    ln -s tree/preprocessed out
}

@test "one include, first or last, adds make preprocess and keeps the default goal" {
    user_makefile
    cp tree/Makefile plain
    for order in 'plain -' '- plain'; do
        # shellcheck disable=SC2086
        gmpp fragment | cat $order >tree/Makefile
        run -0 make -C tree preprocess
        target prog main.c sub/a.c
        listed '[.arguments[] | select(. == "-DONCE")] | length' 1 1
        [ ! -e tree/main.o ]
        make -C tree
        tree/prog
        rm -r tree/preprocessed tree/prog tree/main.o
    done
}

@test "a second -f does the same, with GOALS, OUT, CONFIG and other variables" {
    user_makefile
    mv tree/Makefile tree/odd.mk
    rm out
    run -0 make -j2 -C tree -f odd.mk -f "$(gmpp fragment --path)" preprocess \
        GOALS="own 'X=a b'" OUT='../my out' CONFIG=mine
    [[ $output != *warning* ]]
    grep '"obj theirs"' 'my out/mine/units/main.i'
    make -C tree -f odd.mk -f "$(gmpp fragment --path)" preprocess OUT=../out CPPFLAGS='-DV=1 -DW'
    exact main.c . cc -DV=1 -DW main.c
}

@test "make path/file.i writes that file, and never picks one of several" {
    user_makefile
    gmpp fragment >>tree/Makefile
    make -C tree sub/a.i
    (cd tree && cc -DONCE -E sub/a.c) | cmp - tree/sub/a.i
    run -2 make -C tree sub/a.i GOALS=two
    says 'a.1.i a.2.i'
    make -C tree a.2.i GOALS=two
    grep 'v = 2' tree/a.2.i
    run -2 make -C tree none.i
    says 'compiles nothing that gives none.i'
}

@test "VIEW writes a readable tree, and make -n runs nothing" {
    user_makefile
    gmpp fragment >>tree/Makefile
    make -n -C tree preprocess
    [ ! -e tree/preprocessed ]
    make -C tree preprocess VIEW=expanded
    grep 'int sub_a_v = 0;' out/default/expanded/prog/sub/a.c
    make -C tree preprocess VIEW=active
    grep 'int sub_a_v = V;' out/default/active/prog/sub/a.c
    run -2 make -C tree preprocess VIEW=pretty
    says 'VIEW is expanded or active'
}

@test "from the checkout, TREE names any tree, and names stay text" {
    user_makefile
    mv tree "it's; a tree"
    run -0 make -C "$TOP" -o all BUILD="$GMPP_BUILD" preprocess TREE="$PWD/it's; a tree" \
        OUT="$PWD/o" GOALS=own
    grep '"obj theirs"' o/default/units/main.i
}

@test "gm.mk tabulates and checks GM's macros, and takes a compiler of another name" {
    cp -r "$TOP/examples/mcp/." tree
    gmpp fragment gm >>tree/Makefile
    run -0 make -C tree gm-macros gm-check
    says GM_PAGE_LEN
    says 16384
    sed -i 's/XCC_l7 = .*/XCC_l7 = mcp-cc/' tree/cards.mk
    make -C tree gm-check LANAI_CC=mcp-cc LANAI_PROFILE=lanai7
    echo 'send.l9.o: XCPPFLAGS += -UGM_DEBUG -DGM_DEBUG=1' >>tree/mcp/Makefile
    run -2 make -C tree gm-check LANAI_CC=mcp-cc LANAI_PROFILE=lanai7
    says GM_DEBUG
}

@test "a run replaces the exported view, but not what the user changed or added there" {
    user_makefile
    gmpp fragment >>tree/Makefile
    make -C tree preprocess VIEW=active
    echo '/* mine */' | tee out/default/active/prog/NOTES >>out/default/active/prog/main.c
    make -C tree preprocess
    [ "$(cd out/default/active && grep -rl mine . | sort | xargs)" = './prog/NOTES ./prog/main.c' ]
    [ "$(find out/default/active -type f | wc -l)" = 2 ]
}

@test "a Makefile that finds its sources does not find the exported ones" {
    user_makefile
    echo 'prog: $(shell find . -name "*.c") ; cc -o $@ $^' >tree/Makefile
    gmpp fragment >>tree/Makefile
    for _ in first second; do
        make -C tree preprocess VIEW=active GMPP_FLAGS="--isolation ${GMPP_TEST_ISOLATION:-auto}"
        units main.c sub/a.c
    done
}

@test "a unit that fails does not keep back another's .i or view" {
    user_makefile
    gmpp fragment >>tree/Makefile
    echo '#error no' >>tree/main.c
    run -2 make -C tree sub/a.i VIEW=expanded
    grep 'a_v = 0' tree/sub/a.i out/default/expanded/prog/sub/a.c
    sources main.c
    make -C tree preprocess
    echo '#error no' >>tree/main.c
    run -2 make -C tree sub/a.i CPPFLAGS=-DV=2
    grep 'a_v = 2' tree/sub/a.i
    run -2 make -C tree sub/a.i GOALS=nothing
    grep 'a_v = 2' tree/sub/a.i
}

@test "the line is safe after a last line with no end, and ~ is the home in any shell" {
    sources main.c
    printf 'main.o:\nclean:\n\trm main.o' >tree/Makefile
    gmpp fragment >>tree/Makefile
    [ "$(make -s -n -C tree clean)" = 'rm main.o' ]
    HOME=$PWD make -C tree preprocess 'OUT=~/out'
    units main.c
    HOME=$PWD make -C "$TOP" -o all BUILD="$GMPP_BUILD" preprocess 'TREE=~/tree' 'OUT=~/other'
    [ -e other/default/units/main.i ]
}

@test "gm.mk can be included from a folder whose name has a space" {
    cp -r "$TOP/examples/mcp/." tree
    mkdir 'a b'
    cp -r "$GMPP_BUILD"/{bin,lib,share} 'a b'
    'a b/bin/gmpp' fragment gm >>tree/Makefile
    run -0 make -C tree gm-macros
    says GM_PAGE_LEN
}
