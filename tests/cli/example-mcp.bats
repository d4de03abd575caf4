#!/usr/bin/env bats
# examples/mcp: valid C, and the main job done on it from the checkout.

load common

example=$TOP/examples/mcp
images='l4_4k l7_8k l9_4k lX_16k'

listing() {
    find "$example" -printf '%p %s %T@\n' | sort
}

setup_file() {
    export out=$BATS_FILE_TMPDIR/out
    listing >"$BATS_FILE_TMPDIR/before"
    preprocess=(make -C "$TOP" BUILD="$GMPP_BUILD" preprocess OUT="$out")
    "${preprocess[@]}"
    "${preprocess[@]}" CONFIG=debug GOALS='DEBUG=1 TRACE=1'
    "${preprocess[@]}" CONFIG=diag GOALS=diag
}

# unit CONFIG IMAGE SOURCE: prints the name of its .i.
unit() {
    gmpp list -o "$out" --config "$1" --target "gmcp_$2" --json |
        jq -er --arg source "mcp/$3" '.[] | select(.source == $source) | .output'
}

# having CONFIG SOURCE TEXT: prints the images in which the source has the text, blanks aside.
having() {
    for image in $images; do
        if grep -v '^#' "$(unit "$1" "$image" "$2")" | tr -d ' \t\n' | grep -qF "${3// /}"; then
            echo "$image"
        fi
    done | paste -s -d ' '
}

@test "the host compiler takes it for every card, with the switches on and off" {
    cp -R "$example" tree
    host='gcc -Dlanai -std=gnu89 -Wall -Wextra -Werror -Wno-main -fsyntax-only'
    for switch in 0 1; do
        make -C tree/mcp XCC_{l4,l7,l9,lX}="$host" DEBUG=$switch TRACE=$switch \
            {main,send,recv,dma,page,debug}.{l4,l7,l9,lX}.o >log
        [ "$(grep -c -e -fsyntax-only log)" = 24 ]
    done
}

@test "every image has its seven units, and the example is untouched" {
    for config in default debug; do
        [ "$(gmpp list -o "$out" --config $config --json | jq length)" = 28 ]
        for image in $images; do
            run gmpp list -o "$out" --config $config --target "mcp/gmcp_$image" --json
            [ "$(jq -r 'map(.source) | sort | join(" ")' <<<"$output")" = \
                "$(echo mcp/{crt0.S,debug.c,dma.c,main.c,page.c,recv.c,send.c})" ]
            [ "$(find -L "$out/$config/targets/mcp/gmcp_$image" -type f -size +0 | wc -l)" = 7 ]
        done
    done
    listing | diff "$BATS_FILE_TMPDIR/before" -
}

@test "a toolchain that is there but cannot run changes nothing, in a run or a query" {
    "$example/make-toolchain" lanai
    lib=$PWD/lanai/lib
    gmpp run -C "$example" -o out -- LANAI_HOME="$PWD/lanai" GCC_EXEC_PREFIX="$lib/gcc-lib/" \
        COMPILER_PATH="$lib/gcc-lib" LD_LIBRARY_PATH="$lib"
    diff -r {"$out",out}/default/units
    show=(gmpp show dma.c --config default --target gmcp_l4_4k)
    "${show[@]}" -o out >shown
    "${show[@]}" -o "$out" | cmp - shown
}

@test "a program compiled and linked in one command has both its units" {
    [ "$(gmpp list -o "$out" --config diag --json | jq -c 'map([.source] + .targets)')" = \
        '[["diag/blink.c","diag/blink_l9"],["mcp/crt0.S","diag/blink_l9"]]' ]
}

@test "what was written is valid C, with no directive left" {
    gmpp list -o "$out" --json | jq -r '.[] | select(.source | endswith(".c")) | .output' >units
    [ "$(wc -l <units)" = 49 ]
    xargs -d '\n' gcc -std=gnu89 -Wall -Werror -fsyntax-only <units
    [ -z "$(xargs -d '\n' grep -h '^ *# *[a-z]' <units)" ]
}

@test "the images differ by generation" {
    [ "$(having default dma.c 'lanai.dma_count = length')" = l4_4k ]
    [ "$(having default dma.c 'lanai.dma_start = length')" = 'l7_8k l9_4k lX_16k' ]
    [ "$(having default recv.c 'in.checksum == send_checksum')" = l4_4k ]
    [ "$(having default send.c 'lanai.send_link = shared.sends.done % 2')" = lX_16k ]
    [ "$(having default crt0.S 'mov 0x40000, %sp')" = l4_4k ]
    [ "$(having default crt0.S 'mov 0x100000, %sp')" = l7_8k ]
    [ "$(having default crt0.S 'mov 0x200000, %sp')" = 'l9_4k lX_16k' ]
}

@test "the images differ by the host's page, pointer and bus address" {
    [ "$(having default page.c 'user >> 12')" = 'l4_4k l9_4k' ]
    [ "$(having default page.c 'user >> 13')" = l7_8k ]
    [ "$(having default page.c 'user >> 14')" = lX_16k ]
    [ "$(having default page.c 'typedef gm_u64_t gm_up_t')" = 'l7_8k lX_16k' ]
    [ "$(having default page.c 'typedef gm_u64_t gm_dp_t')" = 'l9_4k lX_16k' ]
}

@test "the switches make the configurations differ, and the generated header is in both" {
    for text in '"owner != 0"' 'a copy crosses a page'; do
        [ "$(having default dma.c "$text")" = '' ]
        [ "$(having debug dma.c "$text")" = "$images" ]
    done
    [ "$(having default main.c 'debug_trace("boot"')" = '' ]
    [ "$(having debug main.c 'debug_trace("boot", 10)')" = lX_16k ]
    for config in default debug; do
        [ "$(having $config main.c '{0x1000U, dma_finished}')" = 'l9_4k lX_16k' ]
    done
}
