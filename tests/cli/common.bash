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
