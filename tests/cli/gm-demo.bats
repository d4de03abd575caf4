#!/usr/bin/env bats
# The examples, and the build against a GM tree, for which the simulator stands in.
# shellcheck disable=SC2030,SC2031,SC2154 # each test is a subshell; the loaded files set variables
load common
load gm-common

DEMO=$GMPP_BUILD/gm/demo

# The tests that run make share a plain build folder of their own.
setup_file() {
    export OWN=$BATS_FILE_TMPDIR/build
    build gm-sim
}

build() {
    make -s -j2 -C "$BATS_TEST_DIRNAME/../.." BUILD="$OWN" CFLAGS=-O0 WERROR=1 "$@"
}

# Checks the ways that a whole tour printed.
toured() {
    output=$(sed -n 's/^ *path: //p' <<<"$output")
    printed "$LONG_WAY: arrives at c" "$LONG_WAY: arrives at c" "$SHORT_WAY: arrives at c" \
        'a -> s0[0>7]: dropped at s0: the link at port 7 is down' "$LONG_WAY: arrives at c" \
        'left -> right: arrives at right' "$SHORT_WAY: arrives at c"
}

# tree GENERATION: a copy of the simulator, spread out as a configured GM source tree is.
tree() {
    home="$PWD/it's gm"
    mkdir -p "$home"/{include,obj/include,drivers/{aix,linux,win}/gm,libgm/.libs}
    cp "$OWN/gm/sim$1"/include/* "$home/include"
    cp "$OWN/gm/sim$1/lib/libgm.a" "$home/libgm/.libs"
    sed -i '1i#include "generated.h"' "$home/include/gm_internal.h"
    echo '#include <per_os.h>' >"$home/obj/include/generated.h"
    echo '#error not Linux' | tee "$home"/drivers/{aix,win}/gm/per_os.h >/dev/null
    touch "$home/drivers/linux/gm/per_os.h"
}

@test "the tour shows each path, and leaves the user's tables alone" {
    GM_SIM_HOST=b run -0 "$EXAMPLES/run" tour "$DEMO"
    [[ $output == *'open port 1: the port is busy'* ]]
    [[ $output == *'only root may set routes'* || $output == *SKIPPED* ]]
    toured
    [ ! -e state ]
}

@test "an example fails if its message takes another path, or none is seen" {
    sed '/gmId\|address/d; s/^1 h - "c"/2 h - "c"/; s/"s1" 1$/"s1" 2/' "$TWO_WAYS" >moved.map
    touch wire
    export WIRE_LOG=wire
    GM_SIM_LOG=wire GM_SIM_MAP=moved.map run -1 "$DEMO/set-route" c 8,5,-3
    [[ $output == *WRONG* ]]
    [ "$(GM_SIM_MAP=moved.map routes)" = 'a=0 b=15 c=7,-1' ]
    rm state
    run -1 "$DEMO/send-via" c 8,5,-3
    [[ $output == *'WRONG: no packet was seen'* ]]

    # A library that ignores the route: the send succeeds, and only its path is wrong.
    cat >lazy.c <<'EOF'
#include "gmroute.h"
gm_status_t __wrap_gmroute_send_via(struct gm_port *mapper, struct gm_port *port,
    const struct gmroute *route, const struct gmroute_message *message, enum gmroute_step *step)
{ return gmroute_send(port, message); }
EOF
    cc -o lazy lazy.c "$EXAMPLES"/{send-via,demo}.c "$TOP"/src/gm/route/*.c -I"$TOP/src/gm/route" \
        -I"$OWN/gm/sim2/include" -L"$OWN/gm/sim2/lib" -lgm -Wl,--wrap=gmroute_send_via
    GM_SIM_LOG=wire run -1 ./lazy c 8,5,-3
    [[ $output == *"$SHORT_WAY"*'WRONG: the packet should have gone by 8,5,-3'* ]]
}

@test "the manual's program builds from a copy of the library, against either GM" {
    cp "$TOP"/src/gm/route/* .
    # shellcheck disable=SC2016 # Markdown's backquotes
    sed -n '/^```c$/,/^```$/{/^```/!p}' "$TOP/docs/routes.md" >mine.c
    for gm in "$OWN"/gm/sim{1,2}; do
        cc -std=c99 -Wall -Wextra -Werror -o mine ./*.c -I"$gm/include" -L"$gm/lib" -lgm
        run -0 ./mine
        [[ $output == *"$LONG_WAY: arrives at c"* ]]
    done
}

@test "GM_HOME with GM-1's form: ids are global, and no route changes unless one is named" {
    tree 1
    export GM_SIM_STATE=$PWD/state
    HOST=c ROUTE=8,5,-3 run -0 build gm-route-demo GM_HOME="$home"
    [[ $output == *'takes a node id (GM-1)'*'No route was changed'* ]]
    [ "$(wc -c <state)" = "$(head -n 1 state | wc -c)" ] # no route was ever written
    [ "$(GM_SIM_HOST=c PATH=$OWN/gm/real:$PATH routes)" = 'a=2,-7 b=2,8 c=0' ]
    run -0 "$EXAMPLES/run" tour "$OWN/gm/real"
    toured
}

@test "GM_HOME with GM-2's form: the named route is tried, and put back" {
    tree 2
    export GM_SIM_STATE=$PWD/state
    run -0 build gm-route-demo GM_HOME="$home" HOST=c ROUTE='88 85 bd'
    [[ $output == *'takes a MAC (GM-2)'*"path: $LONG_WAY"* ]]
    [ "$(GM_SIM_HOST=c PATH=$OWN/gm/real:$PATH routes)" = 'c=0 a=2,-7 b=2,8' ]
    [ "$(routes)" = 'a=0 b=15 c=7,-2' ]
    run -2 "$EXAMPLES/run" card "$OWN/gm/real" c
    [[ $output == *'both HOST and ROUTE'* ]]
    run -0 "$EXAMPLES/run" tour "$OWN/gm/real"
    toured
}

@test "a _gm_set_route of neither form stops the build" {
    tree 2
    cp "$home/include/gm_internal.h" whole.h
    for edit in 's/const gm_u8_t mac\[6\]/unsigned long long mac/' 's/char \*route)/&, int more/' \
        's/_gm_set_route(.*)/_gm_set_route()/' '/_gm_set_route/d'; do
        sed "$edit; s/), int more/, int more)/" whole.h >"$home/include/gm_internal.h"
        run -2 build gm-route-demo GM_HOME="$home"
        [[ $output == *'_gm_set_route is declared neither as'* ]]
        [ ! -e "$OWN/gm/real/gm-route" ]
    done
}

@test "what a GM tree lacks is named" {
    tree 2
    for missing in libgm.a generated.h gm_internal.h; do
        find "$home" -name "$missing" -delete
        run -2 "$TOP/src/gm/configure" "$home" out
        [[ $output == *"there is no $missing"* ]]
    done
    run -2 "$TOP/src/gm/configure" nowhere out
    [[ $output == *'GM_HOME=nowhere is not a folder'* ]]
}

@test "the tour will not run on a GM that is not simulated" {
    mkdir real
    printf '#!/bin/sh\n' >real/gm-route
    printf '#!/bin/sh\ntouch changed\n' >real/set-route
    chmod +x real/*
    run -2 "$EXAMPLES/run" tour real
    [[ $output == *'runs only on the simulator'* ]]
    [ ! -e changed ]
}
