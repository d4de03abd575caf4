# What every .bats file loads: the built programs on PATH, and an empty folder to work in.
bats_require_minimum_version 1.5.0

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd -P)
GMPP_BUILD=${GMPP_BUILD:-$TOP/build}
export PATH=$GMPP_BUILD/bin:$PATH LC_ALL=C SOURCE_DATE_EPOCH=1700000000

setup() {
    cd -P "$BATS_TEST_TMPDIR" || return
}

# need COMMAND...: skips the test unless each is there.
need() {
    local command
    for command; do
        command -v "$command" >/dev/null || skip "$command is not installed"
    done
}

need_strace() {
    need strace
    strace -o /dev/null true 2>/dev/null || skip 'processes cannot be traced here'
}

# traced CALLS COMMAND...: lists those system calls of gmpp's own processes in `trace`, as they end.
# With other options, strace breaks a call's line in two when another process makes one or ends meanwhile.
traced() {
    strace -f -qq -e signal=none -b execve -y -o trace -e status=successful,failed -e trace="$1" "${@:2}"
}

# need_newer gcc|clang: sets $newer to GCC 15 or a current clang, from GCC15 or CLANG19, or skips.
need_newer() {
    # shellcheck disable=SC2034 # for the tests
    case $1 in gcc) newer=${GCC15:-} ;; *) newer=${CLANG19:-} ;; esac
    [ -x "$newer" ] || skip "no newer $1; see GCC15 and CLANG19 in docs/architecture.md"
}
