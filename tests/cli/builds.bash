# For tests of `gmpp run`: a small tree, and the real compiler as the oracle.
# GMPP_TEST_ISOLATION=copy runs them all in a private copy.
# shellcheck disable=SC2154 # bats sets output and status

setup() {
    cd -P "$BATS_TEST_TMPDIR" && mkdir tree tmp spy || return
    export TMPDIR=$PWD/tmp
    # The host's GCC runs this in place of its cc1, so it sees each real compile, however called.
    script "spy/$(gcc -dumpmachine)/$(gcc -dumpversion)/cc1" \
        "case \" \$* \" in *' -E '*) ;; *) echo \"\$*\" >>'$PWD/compiles' ;; esac" \
        "exec '$(gcc -print-prog-name=cc1)' \"\$@\""
    : >compiles
}

teardown() {
    chmod -R u+w "$BATS_TEST_TMPDIR"
}

# put FILE LINE...: writes a file in the tree.
put() {
    mkdir -p "$(dirname "tree/$1")"
    printf '%s\n' "${@:2}" >"tree/$1"
}

# script PATH LINE...: writes a shell script.
script() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
    chmod +x "$1"
}

# sources FILE...: writes C files whose text shows the macro V. main.c gets a main.
sources() {
    local file name
    for file; do
        name=$(printf %s "${file%.*}" | tr -c 'a-zA-Z0-9' _)
        put "$file" '#ifndef V' '#define V 0' '#endif' "const char *${name}_file = __FILE__;" \
            "int ${name}_v = V;"
        [ "${file##*/}" != main.c ] || echo 'int main(void) { return 0; }' >>"tree/$file"
    done
}

# makefile [FILE]: writes stdin to a Makefile, with a tab for four leading spaces.
makefile() {
    mkdir -p "$(dirname "tree/${1:-Makefile}")"
    sed 's/^    /\t/' >"tree/${1:-Makefile}"
}

snapshot() {
    find tree -printf '%p %y %m %s %T@ %C@ %l\n' | sort
}

# preprocess STATUS [ARGUMENT...]: runs gmpp on the tree, which must then be as it was. What
# recipes write to ./notes is kept.
preprocess() {
    local before
    before=$(snapshot)
    COMPILER_PATH=$PWD/spy run "-$1" gmpp run -C tree -o out --allow-write compiles --allow-write notes \
        --isolation "${GMPP_TEST_ISOLATION:-auto}" "${@:2}"
    [ "$(snapshot)" = "$before" ]
    [ -z "$(ls -A tmp)" ]
}

has_overlay() {
    [ "${GMPP_TEST_ISOLATION:-}" != copy ] && mkdir -p probe && echo 'all:' >probe/Makefile &&
        ! gmpp run -C probe -o probe/out --isolation overlay 2>&1 | grep -q 'no overlay'
}

need_overlay() {
    has_overlay || skip 'no overlay here'
}

# listed JQ-FILTER WORD...: the filter's results over all units, sorted, are these words.
listed() {
    diff <(gmpp list -o out --json | jq -r ".[] | $1" | sort) <(printf '%s\n' "${@:2}" | sort)
}

# units SOURCE...
units() {
    listed .source "$@"
}

# target NAME SOURCE...
target() {
    listed "select(.targets | index(\"$1\")) | .source" "${@:2}"
}

# text NAME: prints the path of the .i of the unit with that source or object.
text() {
    gmpp list -o out --json | jq -er --arg n "$1" '.[] | select(.source == $n or .object == $n) | .output'
}

# exact NAME FOLDER COMMAND...: the unit's text is what the command prints there with -E.
exact() {
    (cd "tree/$2" && "${@:3}" -E) >expected
    cmp expected "$(text "$1")"
}

# really_compiled COUNT: the last runs had gcc compile that many times.
really_compiled() {
    cat compiles
    [ "$(wc -l <compiles)" = "$1" ]
}

# says TEXT: the last command's output holds the text.
says() {
    [[ $output == *"$1"* ]]
}
