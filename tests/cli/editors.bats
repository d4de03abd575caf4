#!/usr/bin/env bats
# Each target's compile_commands.json, as the real clangd reads it.
# shellcheck disable=SC2016 # make expands these

load common
load builds

# live TARGET FILE: prints the text of each failing assertion that clangd sees, and any other error.
live() {
    clangd --check="$PWD/tree/$2" --check-lines=1 --compile-commands-dir="out/default/editors/$1" 2>&1 |
        sed -n 's/^E.*Line [0-9]*: //p' | sed 's/^static.assert.*[" ]\([a-z][a-z]*\)"*$/\1/' | paste -s -d ' '
}

@test "each board has its own flags and generated header, whatever the tree was last built for" {
    need clangd
    put main.c '#include "conf.h"' '#ifndef __clang__' '#elif BOARD == 1 && SIZE == 10' '_Static_assert(0, "one");' \
        '#elif BOARD == 2 && SIZE == 20' '_Static_assert(0, "two");' '#endif' 'int main(void) { return 0; }'
    put conf.h '#define SIZE 99'
    makefile <<'END'
all: fw1 fw2
.NOTPARALLEL:
fw%: ; echo '#define SIZE $*0' >conf.h && cc -DBOARD=$* main.c -o $@
END
    preprocess 0
    [ "$(live fw1 main.c)" = one ]
    [ "$(live fw2 main.c)" = two ]
}

@test "a working folder and a link that the build made are gone, and headers are still found" {
    need clangd
    put src/a.c '#include <arch/io.h>' '#include "made.h"' '#if PORT == 5 && MADE && FORCED' \
        '_Static_assert(0, "found");' '#elif PORT == 6' '_Static_assert(0, "edited");' '#endif'
    put boards/a/io.h '#define PORT 5'
    makefile <<'END'
a.o:
    mkdir -p b/inc && ln -s ../../boards/a b/inc/arch
    echo '#define MADE 1' >b/made.h && echo '#define FORCED 1' >b/forced.h
    cd b && cc -Iinc -I . -include forced.h -c ../src/a.c
END
    preprocess 0
    [ "$(live no-target src/a.c)" = found ]
    put boards/a/io.h '#define PORT 6'
    [ "$(live no-target src/a.c)" = edited ]
}

@test "a dead compiler's code is seen with the profile's macros" {
    need clangd
    put a.h '#ifdef lanai7' '#undef lanai7' '#define TAKEN_BACK 1' '#endif'
    put a.c '#include "a.h"' 'int lanai7;' '#if TAKEN_BACK && __GNUC__ == 2 && !defined __linux__' '_Static_assert(0, "lanai");' '#endif'
    put Makefile 'fw: ; /gone/lanai7-gcc -m7.0 a.c -o $@'
    preprocess 0
    [ "$(live fw a.c)" = lanai ]
}

@test "headers on CPATH and C_INCLUDE_PATH are found, in the compiler's order" {
    need clangd
    put one/a.h '#define A 1'
    put two/a.h '#define A 2'
    put two/b.h '#define B 2'
    put a.c '#include <a.h>' '#include <b.h>' '#if A == 1 && B == 2 && defined LATER' '_Static_assert(0, "found");' '#endif'
    put Makefile 'a.o: ; mkdir b && cd b && CPATH=../one: C_INCLUDE_PATH=../two cc -c ../a.c'
    preprocess 0
    sed -i '1i #define LATER' tree/a.c
    [ "$(live no-target a.c)" = found ]
}

@test "a cross compiler's C library is found, with the folder that its specs add" {
    need clangd arm-none-eabi-gcc
    put a.c '#include <stdint.h>'
    put Makefile 'a.o: ; arm-none-eabi-gcc -mcpu=cortex-m4 --specs=nano.specs -c a.c'
    echo '#include <newlib.h>' | arm-none-eabi-gcc --specs=nano.specs -E - >/dev/null || skip 'no newlib'
    preprocess 0
    put a.c '#include <limits.h>' '#include <newlib.h>' '#include <stdint.h>' '#include <stdatomic.h>' '#include <string.h>' \
        '#if _NANO_FORMATTED_IO' '_Static_assert(0, "nano");' '#endif'
    [ "$(live no-target a.c)" = nano ]
}

@test "options that only GCC has are left out, and those that set a macro stay" {
    need clangd
    put a.c '#if defined __CHAR_UNSIGNED__ && !__STDC_HOSTED__' '_Static_assert(0, "kept");' '#endif'
    put Makefile 'a.o: ; gcc -fconserve-stack -funsigned-char -ffreestanding -fno-ipa-sra -Werror -Wlogical-op -c a.c'
    preprocess 0
    [ "$(live no-target a.c)" = kept ]
    grep -F -e -fconserve-stack out/default/compile_commands.json
}

@test "each member of a unity build has its own unit's flags" {
    need clangd
    for folder in x y; do
        put $folder/u.c '#if N == 1' '_Static_assert(0, "one");' '#elif N == 2' '_Static_assert(0, "two");' '#endif'
    done
    put x/other.c ''
    makefile <<'END'
all:
    mkdir b && echo '#include "../x/u.c"' >b/1.c && echo '#include "../y/u.c"' >b/2.c
    cd b && cc -DN=1 -c 1.c && cc -DN=2 -c 2.c && cc -c ../x/other.c
END
    preprocess 0
    [ "$(live no-target x/u.c) $(live no-target y/u.c)" = 'one two' ]
}

@test "a header that only another board generates is absent" {
    need clangd
    put main.c '#if __has_include("radio.h")' '_Static_assert(0, "radio");' '#endif' 'int main(void) { return 0; }'
    put radio.h ''
    makefile <<'END'
all:
    rm -f radio.h && cc main.c -o a
    echo '#define RADIO' >radio.h && cc main.c -o r
END
    preprocess 0
    [ "$(live a main.c),$(live r main.c)" = ,radio ]
    rm tree/radio.h
    preprocess 0
    put radio.h '#define RADIO'
    [ "$(live a main.c),$(live r main.c)" = ,radio ]
}

@test "Neovim, set up as the manual says, shows gmpp's answers beside clangd's" {
    [ -x "${NVIM011:-}" ] || skip 'no Neovim 0.11 or later; see NVIM011 in docs/architecture.md'
    need clangd
    cp -r "$TOP/examples/mcp/." tree
    sed -n '/^```lua/,/^```$/{/```/!p}' "$TOP/docs/editors.md" >init.lua
    cd tree
    gmpp run
    env -i PATH="$PATH" HOME="$BATS_TEST_TMPDIR" TMPDIR="$TMPDIR" \
        "$NVIM011" --headless -n -i NONE -u ../init.lua -l "$TOP/tests/lsp/neovim.lua"
}
