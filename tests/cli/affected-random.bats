#!/usr/bin/env bats
# gmpp affected against real builds from clean checkouts, after random patches.
# GMPP_TEST_PATCHES is how many patches there are, and GMPP_TEST_SEED chooses them.
load common
load firmware

# Builds each board of HEAD for real, with one stamp, and prints a line for its images.
images() {
    for board in a b c; do
        rm -rf ../clean
        git clone -q . ../clean
        make -s -C ../clean "BOARD=$board" STAMP=none >&2
        echo "$board $(cat ../clean/out/{fw.signed,tree.dtb} | cksum)"
    done
}

@test "just the boards whose real images differ are listed, whatever the record is of" {
    firmware
    sweep a,b,c
    images >../before
    RANDOM=${GMPP_TEST_SEED:-1}
    for ((round = 1; round <= ${GMPP_TEST_PATCHES:-2}; round++)); do
        patch=()
        for ((count = RANDOM % 5 / 2; count >= 0; count--)); do
            patch+=("${EDITS[RANDOM % ${#EDITS[@]}]}")
            edit "${patch[-1]}" $((round + 3))
        done
        commit
        images >../after
        differing=$(grep -vFxf ../before ../after | cut -c1 | xargs)
        echo "patch $round, ${patch[*]}: $differing"
        # The record is of an older commit, of this one, or of the last.
        if ((round % 3 == 2)); then gmpp update >&2; fi
        if ((round % 3 == 0)); then lists "$differing"; fi
        lists "$differing" --since HEAD~
        mv ../after ../before
    done
}
