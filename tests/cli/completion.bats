#!/usr/bin/env bats
# Presses Tab in a real bash and a real zsh, on a terminal.
# shellcheck disable=SC2016 # the dollars are for those shells

load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir tree
    echo 'int main(void) { return 0; }' >tree/main.c
    printf '%s\n' 'all: main.o' '	$(CC) main.o -o $(NAME)' >tree/Makefile
    gmpp run -C tree -- NAME=firmware
    gmpp run -C tree --config tracing -- NAME=fixture
    gmpp run -C tree -o elsewhere -- "NAME='odd \$\$(date)'"
}

# Each case is what is typed, a bar, and the words that the line holds after Tab.
cases() {
    cat <<'END'
gmpp frag|gmpp fragment
gmpp --ver|gmpp --version
gmpp help lis|gmpp help list
gmpp list --js|gmpp list --json
gmpp run --in-p|gmpp run --in-place
gmpp run --js|gmpp run --js
gmpp run -C tr|gmpp run -C tree
gmpp run -- --in-p|gmpp run -- --in-p
gmpp list --config tr|gmpp list --config tracing
gmpp list --config=de|gmpp list --config=default
gmpp list --target fir|gmpp list --target firmware
gmpp list --config tracing --target f|gmpp list --config tracing --target fixture
gmpp list -o elsewhere --target o|gmpp list -o elsewhere --target odd $(date)
gmpp list -o absent --target z|gmpp list -o absent --target z
gmpp cc --profile opencl-3|gmpp cc --profile opencl-3.0
gmpp cc -- tree/ma|gmpp cc -- tree/main.c
gmpp show --view ac|gmpp show --view active
gmpp show --view=f|gmpp show --view=full
gmpp run --isolation ov|gmpp run --isolation overlay
gmpp list --kind sc|gmpp list --kind script
gmpp upd|gmpp update
gmpp why --hol|gmpp why --hold
gmpp where mai|gmpp where main
gmpp show --function mai|gmpp show --function main
gmpp fragment g|gmpp fragment gm
gmpp diff de|gmpp diff default
gmpp diff default fix|gmpp diff default fixture
gmpp diff default tracing:f|gmpp diff default tracing:fixture
gmpp diff default tracing tree/ma|gmpp diff default tracing tree/main.c
END
}

# completes SHELL-COMMAND SET-UP: after Tab, Ctrl-A turns each line into a command that records it.
completes() {
    local got=$BATS_TEST_TMPDIR/got
    cd "$BATS_FILE_TMPDIR" || return
    {
        printf '%s\n' "$2" 'record() { printf "%s\n" "${*%/}" >>"$got"; }'
        cases | sed 's/|.*/\t\x01record /'
        echo exit
    } | got=$got top=$TOP HOME=$BATS_TEST_TMPDIR TERM=xterm INPUTRC=/dev/null \
        timeout 60 script -qc "$1" /dev/null >"$BATS_TEST_TMPDIR/screen"
    cases | cut -d '|' -f 2 | diff - "$got"
}

@test "bash completes commands, options and names" {
    need script
    completes 'bash --norc -i' '. "$top/completion/gmpp.bash"'
}

@test "zsh completes commands, options and names" {
    need script zsh
    completes 'zsh -f -i' 'bindkey -e; fpath=("$top/completion" $fpath); autoload compinit; compinit -uD'
}
