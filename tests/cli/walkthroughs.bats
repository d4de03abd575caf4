#!/usr/bin/env bats
# Runs the commands that the manual shows; tests/cli/walkthrough has the rules.
# shellcheck disable=SC2016 # backquotes and dollars are the pages' own

load common

walkthrough=$BATS_TEST_DIRNAME/walkthrough

# Each page gets its own copy of a built checkout. An example's starts in its folder, any other at
# the top.
walk() {
    local page start walked=0
    for page; do
        grep -qs '^ *```console' "$page" || continue
        rm -rf gmpp
        mkdir gmpp
        tar -C "$TOP" -c --anchored --exclude=./{.git,build} --no-anchored --exclude=preprocessed \
            --format=posix . | tar -C gmpp -x
        ln -s "$GMPP_BUILD" gmpp/build
        start=.
        [[ $page != "$TOP"/examples/* ]] || start=$(dirname "${page#"$TOP"/}")
        (cd "gmpp/$start" && BUILD=$GMPP_BUILD TMPDIR=$BATS_TEST_TMPDIR "$walkthrough" "$page")
        walked=1
    done
    ((walked)) || skip 'no page has a console block'
}

page() {
    printf '%s\n' '```console' "$@" '```' >page.md
}

@test "README.md" {
    walk "$TOP/README.md"
}

@test "the examples" {
    walk "$TOP"/examples/*/README.md
}

@test "docs/" {
    walk "$TOP"/docs/*.md
}

@test "the runner keeps one shell, takes dots for anything, and leaves sh blocks alone" {
    # shellcheck disable=SC1003
    page '$ mkdir a && cd a && x=1' '$ seq $x \' '  9' 1 ... 5 ... 6 ... '$ echo took 3 s >&2; false' \
        'took ... s' '$ echo $?' 1 '$ touch ran'
    printf '%s\n' '```sh' '$ touch not-run' '```' >>page.md
    run -0 "$walkthrough" page.md
    [ "$(ls a)" = ran ]
}

@test "the runner fails on any other output, and names the line" {
    for shown in '1' '1|2|3' '2|1' '1|2.0' '...|3' '...|1' '2|...' '1|...x' '1||2' '*|2'; do
        IFS='|' read -ra wanted <<<"$shown"
        page '$ true' '$ seq 2' "${wanted[@]}"
        run -1 "$walkthrough" page.md
        [ "${lines[0]}" = 'page.md:3: exit 0 from: seq 2' ]
    done
    page '$ seq 2'
    run -1 "$walkthrough" page.md
    page '$ ls absent' ...
    run -1 "$walkthrough" page.md
    page 'seq 2'
    run -2 "$walkthrough" page.md
}
