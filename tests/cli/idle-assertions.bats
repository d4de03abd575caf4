#!/usr/bin/env bats
# The lint for assertions that cannot fail.
# shellcheck disable=SC2016 # the samples are shell text

load common

# flagged LINE...: prints the numbers of the lines that it objects to.
flagged() {
    printf '%s\n' "$@" >sample
    awk -f "$TOP/scripts/idle-assertions.awk" sample | cut -d : -f 2 | xargs
}

@test "an && list or a bare ! is found wherever its status is dropped" {
    [ "$(flagged 'a && b' '! c' 'for x in y; do d && e; done' 'f &&' g 'h "$(i ")")" && j' k)" = '1 2 3 5 6' ]
    run -1 awk -f "$TOP/scripts/idle-assertions.awk" sample
}

@test "conditions, last commands, subshells and quoted text pass" {
    [ -z "$(flagged 'if a && ! b; then c; fi' '[[ a && b ]]' '(cd a && b)' "put 'a && b' # c && d" \
        'a && b || skip' 'a && return' "cat <<'END'" 'a && b' END 'f() {' 'a && b' '}' z)" ]
}
