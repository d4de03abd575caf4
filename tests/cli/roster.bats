#!/usr/bin/env bats
# What queries make of a sweep whose boards have failed, come or gone, and how targets are named.
# shellcheck disable=SC2016 # dollars are make's own

load common
load builds

board_tree() {
    put main.c '#ifdef B_old' 'int quirk;' '#endif' 'int main(void) { return 0; }'
    put boot.c 'int main(void) { return 1; }'
    makefile <<'END'
ifeq ($(B)$(wildcard mended),bad)
$(error no such board)
endif
all: o/$(B)/fw boot
o/$(B)/fw: main.c
    mkdir -p $(@D) && gcc -DB_$(notdir $(B)) -o $@ $<
boot: boot.c
    gcc -o $@ $<
END
}

# all_say STATUS WORDS: each question about all the boards ends so, and has those words.
all_say() {
    for query in dead macros 'check --undefined NONE' report; do
        # shellcheck disable=SC2086
        run "-$1" gmpp $query -o out
        says "$2"
    done
}

@test "a board that failed or is new makes the answers about all boards exit 1" {
    board_tree
    printf 'a\nbad\n' >boards
    preprocess 1 --each B=@boards
    all_say 1 "'bad': the last run failed"
    grep -rq "'bad'" out/report
    run -1 gmpp dead -o out --as-recorded
    run -0 gmpp dead -o out --config a
    run -0 gmpp dead -o out --target a:fw
    touch tree/mended
    run -0 gmpp update -o out
    run -0 gmpp dead -o out
    echo old >>boards
    all_say 1 "'old': in the sweep's list"
    [[ $(gmpp dead -o out --json | jq -r '.[0].missing[0]') == *old* ]]
    run -0 gmpp dead -o out --as-recorded
    mv boards elsewhere
    run -1 gmpp dead -o out
    says 'cannot read boards'
}

@test "a board that left the list stops counting, is named, and keeps its results" {
    board_tree
    printf 'a\nold\n' >boards
    preprocess 0 --each B=@boards
    cp -a out/a out/before
    echo a >boards
    run -0 gmpp update -o out
    says "'old' is no longer"
    all_say 0 "'old': no longer"
    [ "$(gmpp dead -o out | cut -d: -f1,2)" = main.c:2 ]
    [ "$(gmpp list -o out --configs | xargs)" = 'a before' ]
    gmpp show -o out --config old main.c | grep -q quirk
    echo new >boards
    run -2 gmpp dead -o out
    run -0 gmpp update -o out
    [ "$(gmpp list -o out --configs)" = new ]
}

targets() {
    [ "$(gmpp list -o out "${@:2}" | grep -o '^[^ ]\+' | xargs)" = "$1" ]
}

@test "a value may be vendor/model, and a target CONFIG:TARGET or a name that each board has once" {
    board_tree
    preprocess 0 --each B=acme/one,acme/two
    targets 'acme_one:o/acme/one/fw acme_two:o/acme/two/fw' --target fw
    targets 'acme_two:o/acme/two/fw' --config acme/two --target fw
    targets 'acme_one:boot acme_two:o/acme/two/fw' --target acme_one:boot --target acme/two:fw
    targets 'acme_two:boot' --target '*two:boot'
    run -2 gmpp list -o out --target acme_one:two/fw
    says "no target 'two/fw'"
}

@test "a note names the boards that it is about" {
    sources main.c
    makefile <<'END'
fw: main.o
    $(if $(filter $(B),$(READS)),cat main.o >/dev/null)
    gcc -o $@ $^
END
    preprocess 0 --each B=a,b,c -- 'READS=a c'
    grep -q '^a, c: .*really compiled' <<<"$output"
    preprocess 0 --each B=a,b,c -- 'READS=a b c'
    grep -q '^each of the 3 configurations: .*really compiled' <<<"$output"
}
