# What the gm-* tests share. Each test has its own tables, in its temporary folder.
# shellcheck shell=bash disable=SC2034,SC2154 # the tests use these variables; bats's run sets others

unset "${!GM_@}" WIRE_LOG
export GM_SIM_STATE=state GM_SIM_TIMEOUT_MS=20
FABRICS=$BATS_TEST_DIRNAME/../fixtures/gm
EXAMPLES=$BATS_TEST_DIRNAME/../../examples/routes
TWO_WAYS=$EXAMPLES/two-ways.map
SHORT_WAY='a -> s0[0>7] -> s1[3>1] -> c'
LONG_WAY='a -> s0[0>8] -> s2[0>5] -> s1[4>1] -> c'

# gives STATUS ARGUMENT...: runs gm-route, and sets $output and $stderr.
gives() {
    run "-$1" --separate-stderr gm-route "${@:2}"
}

# refuses MESSAGE ARGUMENT...: gm-route exits 2 with the message, and prints no result.
refuses() {
    gives 2 "${@:2}"
    said "$1"
    [ -z "$output" ]
}

said() {
    [[ $stderr == *"$1"* ]] || { echo "wanted on stderr: $1" && echo "found: $stderr" && false; }
}

printed() {
    diff <(printf '%s\n' "$@") - <<<"$output"
}

# Prints the table as a=0 b=15 c=7,-2.
routes() {
    gm-route table 2>/dev/null | awk 'NR > 1 { sub(/ *\(this node\)/, ""); print $3 "=" $NF }' | xargs
}

# await FILE TEXT: waits until a background program has written the text.
await() {
    for _ in {1..1000}; do
        grep -qsF "$2" "$1" && return
        sleep 0.02
    done
    false
}

# Runs a command as someone who is not root, on files in the current folder.
unprivileged() {
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
    "$@"
}

teardown() {
    [ -z "${background:-}" ] || kill -KILL "$background" 2>/dev/null || true
}
