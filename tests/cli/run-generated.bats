#!/usr/bin/env bats
# Random Makefiles, whose units must be those of the real build. GMPP_TEST_ROUNDS asks for more,
# and GMPP_TEST_SEED for others.
# shellcheck disable=SC2016 # the script expands these
load common
load builds

# plant SEED: writes a tree, and keeps a clean copy. Every other one is in git.
plant() {
    echo "seed $1"
    rm -rf tree clean out
    mkdir tree
    (cd tree && awk -v seed=$(($1 * 7919)) -f "$BATS_TEST_DIRNAME/makefiles.awk")
    cp -R tree clean
    (($1 % 2)) || { git init -q tree && git -C tree add .; }
}

# Builds a copy of the clean tree for B=1. Puts a checksum of each unit that compiled in `expected`,
# and all their texts in `texts`.
build_for_real() {
    script recorder 'gcc "$@" || exit' 'words= source=' \
        'for word; do case $word in -[DO]*) words="$words $word" ;; u*.c) source=$word ;; esac; done' \
        "[ -z \"\$source\" ] || gcc \$words -E \$source | tee -a '$PWD/texts' | cksum >>'$PWD/sums'"
    rm -rf real sums texts
    cp -R clean real
    make -C real CC="$PWD/recorder" >real.log 2>&1
    sort sums >expected
}

# has_real_units [CONFIG]
has_real_units() {
    gmpp list -o out --config "${1:-default}" --json | jq -r '.[].output' | while read -r text; do
        cksum <"$text"
    done | sort >found
    diff expected found || { cat tree/Makefile && false; }
}

# bring_to STATE: each follows from the one before.
bring_to() {
    case $1 in
    built) make -C tree ;;
    other)
        rm -rf tree/*
        cp clean/* tree
        make -C tree B=2
        ;;
    half-cleaned) rm -f tree/*.o tree/prog tree/h1.h ;;
    esac >built.log 2>&1
}

seeds() {
    seq "${GMPP_TEST_SEED:-5}" $((${GMPP_TEST_SEED:-5} + ${GMPP_TEST_ROUNDS:-1} - 1))
}

# One run keeps a file that may hold the user's settings, and names it. A sweep can tell.
@test "random Makefiles give the clean build's units, whatever an earlier build has left" {
    for seed in $(seeds); do
        plant "$seed"
        build_for_real
        for state in clean ${GMPP_TEST_ROUNDS:+built} other ${GMPP_TEST_ROUNDS:+half-cleaned}; do
            echo "$state"
            bring_to "$state"
            rm -rf out
            if ((seed % 3)); then preprocess 0; else preprocess 0 --build 'true && make'; fi
            if [[ $state != clean && $state != built && $output =~ Kept.*(board.mk|\.tmp) ]]; then
                preprocess 0 --each B=1,2
                has_real_units 1
            else
                has_real_units
            fi
        done
    done
}

# Prints each unit's line of numbers from a text.
numbers() {
    grep -h '^int u[0-9]\[' | tr -d ' ' | sort -u
}

@test "after an edit to any file that a random build reads, an answer is right or exits 1" {
    local edits=0 refusals=0 needless=0
    for seed in $(seeds); do
        plant "$seed"
        ((seed % 3 == 0)) || make -C tree >built.log 2>&1
        build_for_real
        preprocess 0
        while read -r file; do
            echo "editing $file"
            # A generated makefile that comes out otherwise may be the user's, so it would be kept.
            rm -f tree/board.mk tree/*.tmp
            gmpp update -o out
            numbers <texts >before
            sed -i "s/1000/1000$((++edits))/" "clean/$file" "tree/$file"
            build_for_real
            status=0
            for unit in clean/u[0-9].c; do
                gmpp show -o out "${unit#*/}" || status=$?
            done >answer
            if ((status == 0)); then
                diff <(numbers <texts) <(numbers <answer)
            else
                ((status == 1))
                # Only a compiler reads these, unless a compile's failure steers the build.
                [[ $file != u[0-9].c && $file != plain.h ]] || grep -q DSLOW tree/Makefile
                refusals=$((refusals + 1))
                if numbers <texts | cmp -s - before; then needless=$((needless + 1)); fi
            fi
            gmpp update -o out
            has_real_units
        done < <(cd clean && grep -l 1000 -- * | sed -n "${GMPP_TEST_ROUNDS:+p;d;}1p;/plain/p")
    done
    echo "# $edits edits, $refusals refusals, $needless needless" >&3
    ((edits > 0 && needless == 0))
}
