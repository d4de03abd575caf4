#!/usr/bin/env bats
# Random Makefiles, whose units must be those of the real build. GMPP_TEST_ROUNDS asks for more.
# shellcheck disable=SC2016 # the script expands these
load common
load builds

# Builds a copy of the tree, and prints a checksum of the text of each unit that compiled.
real_units() {
    script recorder 'gcc "$@" || exit' 'words= source=' \
        'for word; do case $word in -[DO]*) words="$words $word" ;; u*.c) source=$word ;; esac; done' \
        "[ -z \"\$source\" ] || gcc \$words -E \$source | cksum >>'$PWD/sums'"
    rm -rf real sums
    cp -R tree real
    make -C real CC="$PWD/recorder" >real.log 2>&1
    sort sums
}

@test "random Makefiles give the real build's units, clean or built" {
    for seed in $(seq 4 $((3 + ${GMPP_TEST_ROUNDS:-3}))); do
        echo "seed $seed"
        rm -rf tree out
        mkdir tree
        (cd tree && awk -v seed=$((seed * 7919)) -f "$BATS_TEST_DIRNAME/makefiles.awk")
        real_units >expected
        [ $((seed % 3)) != 0 ] || make -C tree >built.log 2>&1
        preprocess 0
        gmpp list -o out --json | jq -r '.[].output' | while read -r text; do
            cksum <"$text"
        done | sort >found
        diff expected found || { cat tree/Makefile && false; }
    done
}
