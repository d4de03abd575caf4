#!/usr/bin/env bats
# What the build itself sends through the preprocessor.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# scripts SOURCE...
scripts() {
    diff <(gmpp list -o out --kind script --json | jq -r '.[].source' | sort) <(printf '%s\n' "$@" | sort)
}

# is_real SOURCE FILE: the script's text is the file that the real build writes.
is_real() {
    make -s -C tree "$2"
    cmp "tree/$2" "$(gmpp list -o out --kind script --json |
        jq -er --arg n "$1" '.[] | select(.source == $n) | .output')"
}

script_file() {
    put "$1" '#include "conf.h"' '#if ROM > 4' 'big = ROM;' '#else' 'small = ROM;' '#endif'
}

@test "a script is recorded however it reaches the preprocessor, and queries cover it" {
    sources main.c
    for name in a.lds.S b.ld c.ld d.dts; do script_file $name; done
    echo '/* its own */' >>tree/d.dts
    put extra.dtsi 'extra = ROM;'
    makefile <<'END'
all: main.o a b c d
a b c d: conf.h
conf.h: ; echo '#define ROM 8' >$@
a: ; cc -E -P a.lds.S -o $@
b: ; cpp b.ld $@
c: ; cc -E -P -x c - <c.ld | sed 's/^//' >$@
d: ; (cat d.dts; echo '#include "extra.dtsi"') >d.tmp; cc -E -x assembler-with-cpp -o $@ d.tmp
END
    preprocess 0
    says '1 unit '
    units main.c
    [ "$(jq length out/default/compile_commands.json)" = 1 ]
    scripts a.lds.S b.ld c.ld d.input
    for name in a.lds.S b.ld c.ld d.dts; do
        gmpp show -o out $name | grep 'big = 8;'
    done
    gmpp why -o out d.dts:5 | grep 'ROM > 4'
    gmpp macros -o out ROM | grep 8
    gmpp dead -o out --quickfix >places
    [ "$(grep -c ':5: ' places)" = 4 ]
    run ! grep ':3: ' places
    sed -i s/big/huge/ tree/d.dts
    gmpp show -o out d.dts | grep 'huge = 8;'
    run -1 gmpp diff -o out
    sed -i s/huge/big/ tree/d.dts
    is_real a.lds.S a
    is_real b.ld b
    is_real c.ld c
    is_real d.input d
}

@test "probes, scans and second passes are no scripts, and the build gets what they print" {
    sources a.c b.c
    put x.ld 'x = 1;'
    makefile <<'END'
V := $(shell cc -E -P -x c x.ld)
all: a.o
    cc -E a.c | grep -c a_v
    cc -MM b.c >b.d
    cc -E -dM b.c >macros
    if cc -E b.c >probe.i; then echo passes; fi
    echo __SIZEOF_INT__ | cc -E -P - | tail -n 1
    cpp -P x.ld >x
    cat x
END
    preprocess 0 -- -s
    scripts x.ld
    make -s -C tree | diff - out/default/make.log
}
