#!/usr/bin/env bats
# The man page and docs/commands.md say what --help says.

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
        [[ $text == *"gmpp$command$(gmpp "$command" --help | words)"* ]]
    done
    [ -n "$command" ]
}
