#!/usr/bin/env bats
# What a build read, and gmpp update. The oracle is a fresh run.
# shellcheck disable=SC2016 # dollars are make's own

load common
load builds

# A tree with one of each thing that can decide a unit's text. Each make adds a line to `makes`.
edit_tree() {
    put main.c '#include "conf.h"' '#include "gen.h"' '#include "table.h"' '#include "board/b.h"' \
        '#if CONF % 2' 'int odd;' '#endif' '#define SOURCE 100' \
        'int main(void) { return SOURCE + CONF + GEN + TABLE + BOARD + FLAG + LOCAL + FILED; }'
    put common/uart.c 'int uart = 100;'
    put late/conf.h '#define CONF 100'
    put one/b.h '#define BOARD 1'
    put two/b.h '#define BOARD 2'
    put gen.in '#define GEN 100'
    put tool.c 'int puts(const char *);' 'int main(void) { puts("#define TABLE 100"); }'
    put flags -DFILED=100
    mkdir tree/early tree/more
    ln -s one tree/board
    makefile <<END
\$(file >>$PWD/makes,ran)
LOCAL = 100
-include local.mk
VPATH = early common
CFLAGS = -Iearly -Ilate -DFLAG=100 -DLOCAL=\$(LOCAL) \$(shell cat flags)
fw: main.o uart.o \$(patsubst %.c,%.o,\$(wildcard more/*.c))
    gcc -o \$@ \$^
main.o: gen.h table.h
gen.h: gen.in
    cat gen.in >\$@
table.h: tool
    ./tool >\$@
tool: tool.c
    gcc -o \$@ tool.c
END
}

# renumber FILE: changes its three-digit numbers, and keeps its size and time.
renumber() {
    touch -r "tree/$1" time
    sed -i -E "s/[0-9]{3}([^0-9/]|\$)/$((101 + RANDOM % 899))\\1/" "tree/$1"
    touch -r time "tree/$1"
}

# toggle FILE LINE: removes the file, or makes it.
toggle() {
    if [ -e "tree/$1" ]; then rm "tree/$1"; else put "$@"; fi
}

edit() {
    case $1 in
    0) renumber main.c ;;
    1) renumber late/conf.h ;;
    2) toggle early/conf.h "#define CONF $RANDOM" ;;
    3) ln -sfn "$([ "$(readlink tree/board)" = one ] && echo two || echo one)" tree/board ;;
    4) sed -i "s/FLAG=[0-9]*/FLAG=$RANDOM/" tree/Makefile ;;
    5) renumber flags ;;
    6) toggle local.mk "LOCAL = $RANDOM" ;;
    7) renumber gen.in ;;
    8) renumber tool.c ;;
    9) toggle more/new.c "int added = $RANDOM;" ;;
    10) toggle early/uart.c "int uart = $RANDOM;" ;;
    esac
}

# out holds what fresh does.
as_fresh() {
    diff -r out/default/units fresh/default/units
    diff -r out/default/targets fresh/default/targets
    diff <(sed 's|/out/|/fresh/|g' out/default/compile_commands.json) fresh/default/compile_commands.json
}

run_fresh() {
    rm -rf fresh
    gmpp run -C tree -o fresh --isolation "${GMPP_TEST_ISOLATION:-auto}"
}

# true_or_loud QUERY...: out gives fresh's answer or, if $may_refuse, exits 1 and asks for an update.
true_or_loud() {
    local status=0
    gmpp "$@" -o out >answer 2>said || status=$?
    if ((may_refuse && status == 1)); then
        grep -q 'gmpp update' said answer
    else
        ((status == 0))
        gmpp "$@" -o fresh | diff - answer
    fi
}

# GMPP_TEST_ROUNDS and GMPP_TEST_SEED ask for more. The first eleven rounds make each kind of edit.
@test "after any edit, queries are right or say so, and update equals a fresh run" {
    RANDOM=${GMPP_TEST_SEED:-1}
    edit_tree
    preprocess 0
    first=$RANDOM
    for ((round = 0; round < ${GMPP_TEST_ROUNDS:-11}; round++)); do
        kind=$(((first + round * 4) % 11))
        may_refuse=$((kind > 2 || round >= 11)) # only a compiler reads the first three
        edit $kind
        ((round < 11)) || edit $((RANDOM % 11))
        run_fresh
        true_or_loud show main.c
        true_or_loud dead
        gmpp update -o out
        as_fresh
    done
}

is_current() {
    run -0 gmpp check -o out --target fw --defined FLAG=100
}

@test "an edit to sources alone needs no make, and litter is no change" {
    edit_tree
    echo 'LIST := $(shell ls)' >>tree/Makefile
    touch makes
    (cd tree && gmpp run --allow-write ../makes)
    mv tree/preprocessed out
    mkdir -p tree/preprocessed/.gmpp
    make -C tree
    touch tree/{.main.c.swp,main.c~,'#main.c#',Makefile,common/notes.c}
    is_current
    : >makes
    run -0 gmpp update -o out
    says 'up to date'
    edit 0
    edit 2
    run -0 gmpp update -o out
    [ ! -s makes ]
    run_fresh
    as_fresh
    touch tree/new.txt
    run -1 gmpp check -o out --target fw --defined FLAG=100
    says new.txt
}

@test "a new #include of a generated header takes the build's, not the tree's stale one" {
    sources main.c
    put gen.h 'int stale;'
    makefile <<'END'
main.o: FORCE
    echo 'int made;' >gen.h
    gcc -c main.c
FORCE:
END
    preprocess 0
    echo '#include "gen.h"' >>tree/main.c
    run -0 gmpp update -o out
    grep -q 'int made' out/default/units/main.i
}

@test "what test, ls, readlink, cd and git describe find out is an input" {
    sources a.c
    mkdir tree/one tree/two
    touch tree/{empty,tool}
    for link in read real entered; do ln -s one "tree/$link"; done
    makefile <<'END'
V := $(shell test -s empty && echo s; test -x tool && echo x; test -L link && echo l; ls new)
V += $(shell readlink read; cd -P entered && basename "$$PWD"; git describe --tags)
V += $(notdir $(realpath real))
CFLAGS = -DV=$(subst $() ,_,$(strip $(V)))
a.o:
END
    (cd tree && git init -q && git -c user.name=n -c user.email=n@n commit -qm first --allow-empty)
    preprocess 0
    for change in 'echo >empty' 'chmod +x tool' 'ln -s one link' 'touch new' 'git tag v1' \
        'ln -sfn two '{read,real,entered}; do
        (cd tree && eval "$change")
        run -0 gmpp update -o out
        says 'run again'
    done
    grep -qxF 'int a_v = s_x_l_new_two_two_v1_two;' out/default/units/a.i
    run -0 gmpp update -o out
    says 'up to date'
    rm -r tree
    run -1 gmpp update -o out
    says 'is gone'
    [[ $output != *changed* ]]
}

@test "a file of the user's takes the place of a default that the build made" {
    put main.c '#include "config.h"'
    put config.def.h 'int usual;'
    printf 'main.o: config.h\nconfig.h: ; cp config.def.h $@\n' | makefile
    preprocess 0
    put config.h 'int mine;'
    run -0 gmpp update -o out
    grep -q 'int mine' out/default/units/main.i
}

@test "update has the run's arguments and variables, and the record has no secret" {
    sources main.c
    makefile <<'END'
CFLAGS = -DV='$(WORD) $(SET) $(LATER)'
main.o:
deploy: ; echo $(API_TOKEN)
END
    SET=set API_TOKEN=hunter2 UNRELATED=hunter3 preprocess 0 -- WORD=word
    run -1 grep -rE 'hunter|UNRELATED' out
    echo '# edited' >>tree/Makefile
    LATER=later PATH=$PATH:/later run -0 gmpp update -o out
    says 'Makefile changed'
    grep -qx 'int main_v = word set;' out/default/units/main.i
    run -1 grep later out/default/manifest.json
}

@test "update repeats --build, --from and cc, and only those that --config names" {
    sources main.c
    put flags -DV=1
    put db.json "[{\"directory\": \"$PWD/tree\", \"file\": \"main.c\", \"command\": \"gcc -DV=1 -c main.c\"}]"
    preprocess 0 --config script --build 'gcc $(cat flags) -c main.c'
    (cd tree && gmpp run -o ../out --config from --from db.json)
    (cd tree && gmpp cc -o ../out --config cc -- @flags main.c)
    sed -i s/V=1/V=2/ tree/flags tree/db.json
    run -0 gmpp update -o out --config 's*'
    [ "$(grep -rl 'main_v = 2' out/*/units)" = out/script/units/main.i ]
    run -0 gmpp update -o out
    [ "$(grep -rl 'main_v = 2' out/*/units | wc -l)" = 3 ]
}

@test "a failed update keeps the results, and the next one clears up" {
    sources main.c other.c
    echo 'all: main.o other.o' | makefile
    preprocess 0
    cp -r out/default/units before
    echo '#error not yet' >>tree/main.c
    run -1 gmpp update -o out
    says 'not yet'
    diff -r before out/default/units
    sed -i '$d' tree/main.c
    run -0 gmpp update -o out
    [ "$(ls out)" = default ]
}
