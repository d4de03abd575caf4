#!/usr/bin/env bats
# The man page and docs/commands.md say what --help says, and the manual has no broken link.

load common

page=$GMPP_BUILD/share/man/man1/gmpp.1

commands() {
    gmpp --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

# Leaves only what a reader would call the text.
words() {
    sed 's/^usage: //' | tr -d ' \n`'
}

@test "docs/commands.md is current; if not, run make docs" {
    "$TOP/scripts/manual" markdown | diff "$TOP/docs/commands.md" -
    [ "$(sed -n 's/^## gmpp //p' "$TOP/docs/commands.md")" = "$(commands)" ]
}

@test "the man page has every command's help, word for word, and groff has no complaint" {
    need groff
    run -0 --separate-stderr groff -man -ww -Tascii -P-cbou -rLL=200n "$page"
    [ -z "$stderr" ]
    [[ $output == *"$(gmpp --version)"* ]]
    text=$(words <<<"$output")
    for command in $(commands); do
        echo "gmpp $command"
        gmpp "$command" --help >help.txt
        [[ $text == *"gmpp$command$(sed '/^Shared options:$/,/^$/s/^  \(-[^ ]*\).*/\1/' help.txt | words)"* ]]
        while read -r shared; do
            [[ $text == *"$(words <<<"$shared")"* ]]
        done < <(sed -n '/^Shared options:$/,/^$/p' help.txt)
    done
    [ -n "$command" ]
}

# Prints the anchor that GitHub gives each heading of a page.
anchors() {
    prose "$1" | sed -n 's/^#\{1,6\} //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

prose() {
    awk '/^ *```/ { is_code = !is_code; next } !is_code' "$1"
}

# Prints each link of some pages that leads to no file, or to no heading in it.
broken_links() {
    local page link file
    for page; do
        prose "$page" | grep -o '\]([^ )]*)' | sed 's/^..//; s/.$//; /^[a-z]*:/d' | while read -r link; do
            file=${link%%#*}
            file=$(dirname "$page")/${file:-${page##*/}}
            if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! anchors "$file" | grep -qFx -- "${link#*#}"; }; then
                echo "$page: $link"
            fi
        done
    done
}

@test "every link in the manual leads to a file, and to a heading in it" {
    printf '%s\n' '# Why, -D?' '[a](#why--d) [b](#how) [c](no.md) [d](a.md) [e](https://example.invalid)' >a.md
    [ "$(broken_links a.md)" = $'a.md: #how\na.md: no.md' ]
    cd "$TOP"
    run -0 broken_links README.md docs/*.md examples/*/README.md
    [ -z "$output" ]
}
