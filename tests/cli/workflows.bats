#!/usr/bin/env bats
# The workflows in docs/ci.md: their shell steps are run, each job in a new checkout at one path.
# shellcheck disable=SC2016 # for jq and make
load common

# workflow N: prints the page's Nth workflow.
workflow() {
    awk -v n="$1" '/^```/ { inside = $0 == "```yaml" && ++seen == n; next } inside' "$TOP/docs/ci.md"
}

# change FILE LINE: commits that on the branch in hand.
change() {
    echo "$2" >>"origin/$1"
    git -C origin add -A
    git -C origin -c user.name=t -c user.email=t@example.invalid commit -qm step
}

project() {
    need git
    /usr/bin/python3 -c 'import yaml' || skip 'python3-yaml is not installed'
    workflow "$1" | /usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' >flow.json
    git init -q origin
    printf 'a\nb\n' >origin/boards.txt
    echo 'fw: main.c ; gcc -DIS_$(BOARD) -o $@ $^' >origin/Makefile
    change main.c 'int main(void) { return 0; }'
    base
}

base() {
    BASE=$(git -C origin rev-parse HEAD)
    export BASE CI_MERGE_REQUEST_DIFF_BASE_SHA=$BASE GITHUB_OUTPUT=$PWD/outputs GITHUB_STEP_SUMMARY=$PWD/summary
}

# job FILTER: runs those steps, with the cache restored as a service does it, if there is one.
job() {
    jq -r "$1" flow.json >steps
    rm -rf checkout outputs summary
    git clone -q origin checkout
    [ ! -d cache ] || cp -r cache checkout/preprocessed
    (cd checkout && sh -e ../steps)
}

selected() {
    job '.jobs.select.steps[].run // empty' 2>log
    sed 's/^boards=//' outputs | jq -r 'map("\(.variables.BOARD) \(.verdict)") | join(", ")'
}

@test "GitHub's jobs select the same with a cache and without, and a broken base is not swallowed" {
    project 1
    job '.jobs.record.steps[].run // empty'
    mv checkout/preprocessed cache
    change main.c '/* a comment */'
    selected
    [ "$(cat outputs)" = 'boards=[]' ]
    change main.c $'#ifdef IS_b\nint radio;\n#endif'
    [ "$(selected)" = 'b changed' ]
    grep -Fx '+int radio;' summary
    mv cache old
    [ "$(selected)" = 'b changed' ]
    BOARD=b job '.jobs.build.steps[].run // empty'
    nm checkout/fw | grep radio

    change main.c $'#ifdef IS_a\n#include "lost.h"\n#endif'
    base
    run -1 job '.jobs.record.steps[].run // empty'
    mv old cache
    change lost.h ''
    [[ $(selected) == 'a '* ]]
    BASE=0123456789 run -2 job '.jobs.select.steps[].run // empty'
}

@test "GitLab's jobs write a pipeline with a job for each board, or one that does nothing" {
    project 2
    job '.record.script[]'
    mv checkout/preprocessed cache
    job '.select.script[]'
    [ "$(jq -c 'map_values(.script // empty)' checkout/boards.yml)" = '{"nothing":["true"]}' ]
    change main.c $'#ifdef IS_a\nint radio;\n#endif'
    job '.select.script[]'
    [ "$(jq -c 'map_values(select(.script).variables)' checkout/boards.yml)" = '{"build a":{"BOARD":"a"}}' ]
}

@test "actionlint finds nothing in the workflow for GitHub" {
    need actionlint
    workflow 1 | actionlint -
}
