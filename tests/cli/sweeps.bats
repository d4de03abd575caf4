#!/usr/bin/env bats
# gmpp run --each, and its repeats.
# shellcheck disable=SC2016 # dollars are make's and the build's own

load common
load builds

# main.c is another unit for each board, and same.c is one for all.
board_tree() {
    sources main.c same.c
    makefile <<'END'
ifeq ($(BOARD)$(wildcard mended),bad)
$(error no such board)
endif
fw: main.o same.o
    gcc -o $@ $^
main.o: CFLAGS = -DV=$(BOARD)$(SIZE)
END
}

configs() {
    listed 'select(.source == "main.c") | .config' "$@"
}

value() {
    grep -qxF "int main_v = $2;" "out/$1/units/main.i"
}

@test "each combination is a configuration, and each distinct unit is preprocessed once" {
    board_tree
    sed -i "2i echo \"\$*\" >>'$PWD/notes/calls'" spy/*/*/cc1
    preprocess 0 --config x --each BOARD=a,b --each 'SIZE=1, 2'
    configs x-a-1 x-a-2 x-b-1 x-b-2
    value x-b-1 b1
    [ "${lines[3]}" = '[4/4] x-b-2  2 units of 1 target' ]
    [ "$(grep -c same.c notes/calls)" = 1 ]
}

@test "a variable that changes no unit is named" {
    board_tree
    preprocess 0 --each BOARD=a,b --each SZIE=1,2 --each ALONE=1
    says 'SZIE made no difference'
    [ "$(grep -c 'made no difference' <<<"$output")" = 1 ]
}

@test "a failing board is named and the rest kept; update tries it again, and takes in new ones" {
    board_tree
    printf '\xef\xbb\xbfa\r\n\r\n# not yet: c\r\n bad # mended soon\r\nb' >boards
    preprocess 1 --each BOARD=@boards
    says '1 of 3 configurations failed: bad'
    says 'no such board'
    configs a b
    touch tree/mended
    printf '\nc\n' >>boards
    run -0 gmpp update -o out
    configs a b bad c
    value c c
}

@test "values stay text, in make and in the shell" {
    sources main.c
    makefile <<'END'
$(file >$(SEEN),$(BOARD))
main.o:
END
    text='$(shell touch x);`y` "*'
    preprocess 0 --each "BOARD=$text" -- "SEEN=$PWD/notes/seen"
    [ "$(cat notes/seen)" = "$text" ]
    preprocess 0 --each "BOARD=$text" --build "echo \"\$BOARD.\" >'$PWD/notes/seen'; gcc -c main.c"
    [ "$(cat notes/seen)" = "$text." ]
}

@test "make preprocess takes EACH" {
    board_tree
    run -0 make -C tree -f Makefile -f "$(gmpp fragment --path)" preprocess OUT=../out \
        EACH='BOARD=a,b SIZE=1' VIEW=active
    configs a-1 b-1
    value b-1 b1
    [ -d out/b-1/active ]
}

refused() {
    preprocess 2 "${@:2}"
    says "$1"
    [ ! -e out ]
}

@test "bad input is refused before any work" {
    board_tree
    printf 'a\n\nb\na\n' >twice
    printf 'a\0\n\0' >wide
    echo '# none' >none
    refused 'takes VAR=a,b,c' --each BOARD
    refused 'a value is empty' --each BOARD=a,,b
    refused "twice:4: 'a' is there twice" --each BOARD=@twice
    refused 'UTF-16' --each BOARD=@wide
    refused 'lists no value' --each BOARD=@none
    refused 'cannot read absent' --each BOARD=@absent
    refused "'../b' cannot" --each BOARD=a,../b
    refused "'report' cannot name" --each BOARD=a,report
    refused 'names A twice' --each A=1 --each A=2
    refused "both be named '1-2-3'" --each A=1,1-2 --each B=3,2-3
    refused 'more than 4,096' --each "A=$(seq -s , 65)" --each "B=$(seq -s , 64)"
    refused 'both by --each and to make' --each BOARD=a -- BOARD=b
    GMPP_TEST_ISOLATION='' refused 'built over the last' --each BOARD=a --in-place
}
