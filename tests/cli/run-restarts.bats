#!/usr/bin/env bats
# What starting the build again costs, and the cases that need no new start.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# Has cc1 note the source of each -E in ./notes.
count_preprocessing() {
    script "spy/$(gcc -dumpmachine)/$(gcc -dumpversion)/cc1" \
        "for word; do case \$word in *.c) mktemp -d '$PWD/notes/'\$word.XXXXXX >/dev/null && break ;; esac; done" \
        "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
    mkdir notes
}

preprocessed() {
    ls notes
    [ "$(find notes -name "$1.*" | wc -l)" = "$2" ]
}

header_tree() {
    sources other.c
    put main.c '#include "board.h"' 'int board = BOARD;'
    put board.h '#define BOARD 1'
}

board_is() {
    gmpp show -o out main.c | grep "board = $1;"
}

started_once() {
    [[ $output != *'starting again'* && $output != *started* ]]
}

@test "a new start preprocesses only what it changes" {
    count_preprocessing
    header_tree
    put Makefile 'all: main.o other.o' 'main.o: main.c' \
        "	test -f board.h || echo '#define BOARD 2' >board.h" '	cc -c main.c'
    preprocess 0
    says 'started 2 times'
    preprocessed main.c 2
    preprocessed other.c 1
    board_is 2
    exact other.c . cc -c other.c
    [ ! -e out/.gmpp/default.attempts ]
}

@test "a file that proves to be the user's costs one start, and only in the first run" {
    header_tree
    put Makefile 'all: main.o other.o' 'main.o: main.c ; test -f board.h && cc -c main.c'
    preprocess 0 --explain
    says 'started 2 times'
    says 'keeping the results from before that, because the build does not make board.h'
    exact main.c . cc -c main.c
    units main.c other.c
    put board.h '#define BOARD 3'
    board_is 3
    preprocess 0
    says 'started 2 times'
    echo 'int more;' >>tree/other.c
    preprocess 0 --explain
    started_once
    board_is 3
}

@test "whose a file is, is found out again for another makefile, argument or variable" {
    header_tree
    makefile <<'END'
main.o: main.c
    test -f board.h || { test -n "$(B)" && echo '#define BOARD $(B)' >board.h; }
    cc -c main.c
END
    for way in argument variable makefile; do
        preprocess 0
        board_is 1
        case $way in
        argument) preprocess 0 -- B=2 ;;
        variable) B=2 preprocess 0 ;;
        makefile)
            echo 'B = 2' >>tree/Makefile
            preprocess 0
            ;;
        esac
        board_is 2
    done
}

@test "a private copy remembers too" {
    header_tree
    put Makefile 'main.o: main.c ; test -f board.h && cc -c main.c'
    preprocess 0 --isolation copy
    preprocess 0 --isolation copy --explain
    started_once
}

@test "one file's absence does not make another the user's" {
    header_tree
    put local.h '#define BOARD 2'
    put main.c '#include "board.h"' '#include "local.h"' 'int board = MADE;'
    put board.h '#define MADE 1'
    for recipe in 'test -f local.h || exit; test -f board.h || echo "#define MADE 2" >board.h' \
        'test -f board.h || sed s/BOARD/MADE/ local.h >board.h; test -f local.h'; do
        put Makefile "main.o: main.c | ready ; cc -c main.c" "ready: ; $recipe"
        preprocess 0
        board_is 2
    done
}

@test "make's -o keeps a file, and so does git add" {
    header_tree
    put Makefile 'main.o: main.c' "	test -f board.h || echo '#define BOARD 2' >board.h" '	cc -c main.c'
    git init -q tree
    git -C tree add Makefile main.c
    preprocess 0 --explain -- -o board.h
    started_once
    board_is 1
    preprocess 0
    board_is 2
    git -C tree add board.h
    gmpp update -o out
    board_is 1
}

@test "in git, a pattern may guard a header, and a test a linker script" {
    put main.c '#include "made/board.h"' 'int board = BOARD;'
    put layout.S 'size = B;'
    makefile <<'END'
$(if $(wildcard made/*.h),,$(shell mkdir -p made; echo '#define BOARD $(B)' >made/board.h))
image: main.o
    test -f layout.ld || cc -E -P -DB=$(B) layout.S -o layout.ld
    ld -r -o $@ main.o layout.ld
END
    git init -q tree
    git -C tree add .
    make -s -C tree B=1
    preprocess 0 -- B=2
    board_is 2
    gmpp show -o out layout.S | grep 'size = 2;'
}

# compares COMMAND: a script puts a header's text into ./new, and then runs the command.
compares() {
    header_tree
    script tree/refresh "$1"
    put Makefile 'main.o: main.c ; ./refresh && cc -c main.c'
}

@test "a header that a script would replace if it differed is the build's at once" {
    compares 'echo "#define BOARD 1" >new; cmp -s new board.h || mv new board.h'
    preprocess 0 --explain
    started_once
    put board.h '#define BOARD 2'
    board_is 1
}

@test "a header that is only checked against another, or is made from itself, stays the user's" {
    for command in 'echo "#define BOARD 1" >new; cmp new board.h' \
        'sed s/tabs/spaces/ board.h >new; cmp -s new board.h || mv new board.h'; do
        rm -rf out
        compares "$command"
        preprocess 0
        exact main.c . cc -c main.c
        put board.h '#define BOARD 2'
        run gmpp show -o out main.c
        says 'board = 2;'
    done
}

@test "outside git, .gitignore tells the sources if it covers all that the build makes" {
    header_tree
    put main.c '#include "board.h"' '#include "made.h"' 'int board = BOARD;'
    makefile <<'END'
$(if $(wildcard board.h),,$(shell echo '#define BOARD 2' >board.h))
main.o: main.c
    echo >made.h; cc -c main.c
END
    for ignored in '*.o' 'made.h' '*.o made.h board.h'; do
        tr ' ' '\n' <<<"$ignored" >tree/.gitignore
        rm -rf out
        preprocess 0
        board_is 2
    done
    put .gitignore '*.o' made.h
    put Makefile 'main.o: main.c ; echo >made.h; cc -c -include $(wildcard board.h) main.c'
    preprocess 0 --explain
    started_once
    put Makefile 'main.o: main.c board.h ; echo >made.h; touch main.c; cc -c main.c' 'board.h: ; echo "#define BOARD 2" >$@'
    preprocess 0
    board_is 1
    put .gitignore '*.o'
    preprocess 0
    board_is 2
}

@test "a compile that fails for want of a hidden header does not bring real compiles" {
    put tool.c '#include <board.h>' 'int main(void) { return BOARD; }'
    put own/board.h '#define BOARD 0'
    put usual/board.h
    sources main.c
    put Makefile 'main.o: tool ; ./tool && cc -c main.c' 'tool: tool.o ; cc -o $@ $<' \
        'tool.o: ; cc -c $(if $(wildcard own/board.h),-Iown,-Iown -Iusual) tool.c'
    preprocess 0 --explain
    says 'started 2 times'
    [[ $output != *'with real compiles'* ]]
    units main.c tool.c
}

@test "a rule that only says how to get a file is no reason to hide it" {
    header_tree
    put Makefile 'main.o: main.c board.h ; cc -c main.c' 'board.h:' '	@echo >&2 Configure first' '	@false'
    preprocess 0 --explain
    started_once
}

@test "reading the output of a unit that failed starts nothing again" {
    put main.c '#error no board'
    put Makefile 'offsets.h: main.s ; sed -n /size/p main.s >$@' 'main.s: main.c ; cc -S main.c'
    preprocess 1 --explain
    says 'no board'
    started_once
}

@test "boards that share no units go two at a time" {
    sources main.c
    script tree/meet 'runs() { grep -aqs -- "--board=V=$1" /proc/[0-9]*/cmdline; }' \
        'for _ in $(seq 500); do' \
        "case \$1 in 3) runs '[4]' && exit ;; 4) runs '[3]' || exit 0 ;; *) exit ;; esac; sleep 0.02" 'done; exit 1'
    put Makefile 'main.o: main.c ; ./meet $(V) && cc -DV=$(V) -c main.c'
    run -0 gmpp run -C tree -o out -j2 --each V=1,2,3,4,5
    [ "$(grep -o '^\[./5\] .' <<<"$output" | tr -d '\n')" = '[1/5] 1[2/5] 2[3/5] 3[4/5] 4[5/5] 5' ]
    for board in 1 2 3 4 5; do
        (cd tree && cc -DV=$board -E main.c) | cmp - out/$board/units/main.i
    done
}
