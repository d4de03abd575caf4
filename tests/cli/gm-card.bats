#!/usr/bin/env bats
# gm-route's commands on a card, which is the simulator's.
# shellcheck disable=SC2030,SC2031,SC2154 # each test is a subshell; the loaded files set variables
load common
load gm-common

CLEAN='a=0 b=15 c=7,-2'

# Starts a send that can never end, and waits until its packet has left by the other route.
start_stuck_send() {
    GM_SIM_TIMEOUT_MS=60000 GM_SIM_LOG=wire env --default-signal=INT,HUP \
        gm-route send c --via 3 hello >/dev/null 2>&1 3>&- &
    background=$!
    await wire 'port 3 has no cable'
}

@test "a host given by its address is not asked for its name" {
    gives 0 set 3 7,-2
    printed 'route to 3: 7,-2 (87 be), was 7,-2 (87 be)'
    gives 2 set d 1
    said 'a MAC address or a node id needs no working route'
}

@test "table shows bytes and deltas, needs no setting, and says that it is simulated" {
    unset GM_SIM_STATE
    TMPDIR=$PWD gives 0 table
    printed ' gmID  MAC Address        gmName  Route  Deltas' \
        '    1  00:60:dd:7f:00:01  a       80     0  (this node)' \
        '    2  00:60:dd:7f:00:02  b       8f     15' \
        '    3  00:60:dd:7f:00:03  c       87 be  7,-2'
    said 'simulated GM'
}

@test "the default state persists, one for each fabric" {
    unset GM_SIM_STATE
    export TMPDIR=$PWD
    gives 0 set c 1
    [ "$(GM_SIM_MAP=$FABRICS/three-hosts.map routes)" = "$CLEAN" ]
    [ "$(routes)" = 'a=0 b=15 c=1' ]
}

@test "table --json tells the empty route from none" {
    gives 0 set a none
    gives 0 set b empty
    gives 0 table --json
    output=$(jq -c '.[]' <<<"$output")
    printed '{"id":1,"mac":"00:60:dd:7f:00:01","name":"a","self":true,"hex":null,"deltas":null}' \
        '{"id":2,"mac":"00:60:dd:7f:00:02","name":"b","self":false,"hex":"","deltas":[]}' \
        '{"id":3,"mac":"00:60:dd:7f:00:03","name":"c","self":false,"hex":"87 be","deltas":[7,-2]}'
}

@test "each host's table is the one that Myricom's tool computed" {
    for case in three-hosts:{a,b,c} back-to-back:{a,b}; do
        fabric=$FABRICS/${case%:*} host=${case#*:}
        block="/\\(/ { own = \$1 == \"\\\"$host\\\"\" } own"
        GM_SIM_MAP=$fabric.map GM_SIM_HOST=$host GM_SIM_STATE=${case%:*} gives 0 save
        [ "$(awk "$block" "$fabric.routes" | wc -l)" -gt 2 ]
        diff <(awk "$block" "$fabric.routes" | sort) <(awk "$block" <<<"$output" | sort)
    done
}

@test "set takes a host and a route in every form, and changes one card only" {
    gives 0 set c 8,5,-3
    printed 'route to c: 8,5,-3 (88 85 bd), was 7,-2 (87 be)'
    gives 0 set 2 -8,-2
    gives 0 set 00:60:dd:7f:00:01 87 be
    [ "$(routes)" = 'a=7,-2 b=-8,-2 c=8,5,-3' ]
    [ "$(GM_SIM_HOST=b routes)" = 'b=0 a=-15 c=-8,-2' ]
}

@test "a number that could be a mistaken delta is read as a byte, with a warning" {
    gives 0 set c 99
    said '99 is too large for a delta, and is read as a byte: the delta 25'
    gives 0 set c 81
    [[ $stderr != *warning* ]]
}

@test "with stderr closed, the state is not written over" {
    gm-route set c 1 2>&-
    [ "$(routes)" = 'a=0 b=15 c=1' ]
}

@test "send --via takes that route once" {
    gives 0 send c --via '88 85 bd' hello
    printed 'sent 5 bytes to c by 8,5,-3 (88 85 bd); the route is back to 7,-2 (87 be)'
    said "$LONG_WAY: arrives at c"
    gives 0 send c hello
    said "$SHORT_WAY: arrives at c"
    GM_SIM_HOST=b gives 0 send c --via -7,5,-3 -- -x
    said 'b -> s0[15>8] -> s2[0>5] -> s1[4>1] -> c: arrives at c'
}

@test "a send that fails exits 1, says where, and restores the route" {
    gives 1 send c --via 15 hello
    said 'dropped at b: it is addressed to c'
    said 'the route to c is back to 7,-2'
    [ -z "$output" ]
    gives 1 send c --port 5 hello
    said 'no program has that port open'
    [ "$(routes)" = "$CLEAN" ]
}

@test "a dead link stays in the table's route, and --via goes around it" {
    export GM_SIM_DOWN=s1:3
    gives 1 send c hello
    said 'dropped at s0: the link at port 7 is down'
    gives 0 send c --via 8,5,-3 hello
}

@test "a listener in another process gets the bytes, and only those that arrive" {
    GM_SIM_HOST=c gm-route listen --port 5 --count 3 >heard 2>listening 3>&- &
    background=$!
    await listening 'listening on port 5'
    long=$(printf '%09000d' 7)
    export GM_SIM_TIMEOUT_MS=20000
    gives 0 send c --port 5 --via 8,5,-3 $'one\ttwo'
    GM_SIM_TIMEOUT_MS=0 gives 1 send c --port 5 --via 7 lost
    GM_SIM_HOST=b gives 0 send c --port 5 ''
    gives 0 send c --port 5 "$long"
    wait "$background"
    background=
    diff heard <(printf '%s\n' 'a: one\x09two' 'b: ' "a: $long")
    [ "$(echo state*)" = state ]
}

@test "SIGINT, SIGTERM and SIGHUP restore the route, and then end the program" {
    for signal in INT TERM HUP; do
        rm -f wire
        start_stuck_send
        [ "$(routes)" = 'a=0 b=15 c=3' ]
        kill -"$signal" "$background"
        wait "$background" && false || [ $? = $((128 + $(kill -l "$signal"))) ]
        background=
        [ "$(routes)" = "$CLEAN" ]
    done
}

@test "port 1 has one holder on each card, until that process dies" {
    start_stuck_send
    refuses 'the port is busy' set b 1
    refuses 'the port is busy' send b --via 15 hello
    gives 0 send b hello
    GM_SIM_HOST=b gives 0 set a 1
    kill -KILL "$background"
    wait "$background" || background=
    gives 0 set b 1
}

@test "with security, an ordinary user can read the table and not change it" {
    unprivileged true || skip "root cannot become another user here"
    folder=$(mktemp -d /tmp/gm-test.XXXXXX) # bats's own folder is closed to other users
    chmod 777 "$folder"
    cp "$(command -v gm-route)" "$folder"
    cd "$folder"
    export GM_SIM_SECURITY=1
    printf '1 1\n"a" (1 2)\n"c" 1\n' | install -m 644 /dev/stdin one.routes
    for command in 'set c 1' 'send c --via 8,5,-3 hello' 'load one.routes'; do
        # shellcheck disable=SC2086 # a list of words
        run -2 --separate-stderr unprivileged ./gm-route $command
        said 'only root may set routes when GM is built with security; the table is unchanged'
    done
    run -0 unprivileged ./gm-route table
    [ "$(routes)" = "$CLEAN" ]
    cd / && rm -r "$folder"
}

@test "with security, root can change the table" {
    [ "$(id -u)" = 0 ] || unshare -r true || skip "no way to be root here"
    [ "$(id -u)" = 0 ] || as_root=(unshare -r)
    GM_SIM_SECURITY=1 "${as_root[@]}" gm-route set c 1
    [ "$(routes)" = 'a=0 b=15 c=1' ]
}

@test "what save writes, verify accepts and load brings back" {
    gives 0 set c 8,5,-3
    gives 0 save mine.routes
    gives 0 verify --map "$TWO_WAYS" mine.routes
    gives 0 load "$FABRICS/three-hosts.routes"
    [ "$(routes)" = "$CLEAN" ]
    gives 0 load - <mine.routes
    printed 'loaded 3 routes'
    [ "$(routes)" = 'a=0 b=15 c=8,5,-3' ]
    GM_SIM_HOST=b refuses 'mine.routes: the file has no route from this host, "b"' load mine.routes
    refuses 'cannot write no/such.routes' save no/such.routes
}

@test "load leaves the hosts that a file omits, and says so" {
    printf '1 2\n"a" (2 7)\n"c" 8,5,-3\n"c" 7,-2\n' >some.routes
    gives 0 load some.routes
    said 'as it was for the 2 hosts'
    [ "$(routes)" = 'a=0 b=15 c=8,5,-3' ]
}

@test "load changes nothing if any part of the file is bad" {
    sed 's/"b" 15/"b" 14/' "$FABRICS/three-hosts.routes" >good
    while IFS='|' read -r edit message; do
        sed "$edit" good >bad.routes
        refuses "bad.routes:$message" load bad.routes
    done <<EOF
5s/7,-2/7,32/|5: the route to "c": hop 2: '32' is out of range
12s/2,8/$(seq -s, 25)/|12: the route to "b": hop 25: '25' is too many
9s/"c"/"d"/|9: unknown host "d"
12,\$d|11: the file is cut off after 1 of the 3 routes from "c"
10,\$d|9: the file is cut off: it has blocks for 2 of its 3 hosts
5s/7,-2/7/|2: the routes from "a" make 6 bytes, not 7
5s/"c"/"b"/|5: too many routes to "b"
d| the file is empty
EOF
    [ "$(routes)" = "$CLEAN" ]
}

@test "bad arguments are named, and change nothing" {
    refuses "hop 25: '25' is too many" set c "$(seq -s, 25)"
    refuses "hop 2: '-33' is out of range" send c --via 1,-33 hello
    refuses "unknown host 'd'" set d 1
    refuses "unknown host '9'" send 9 hello
    refuses 'usage: gm-route set HOST ROUTE' set c
    refuses 'put quotes around' send c --via 87 be hello
    refuses '--via needs a value' send c hello --via
    refuses 'table takes no option --map' table --map x
    refuses '--port takes a number from 0 to 15' send c --port 16 hello
    refuses 'no such device' table --unit 1
    refuses "unknown command 'tabel'" tabel
    [ "$(routes)" = "$CLEAN" ]
}

@test "a bad setting is named, and someone else's file is left alone" {
    GM_SIM_HOST=s0 refuses "GM_SIM_HOST: the map has no host 's0'" table
    GM_SIM_MAP=missing refuses 'GM_SIM_MAP: missing: No such file' table
    GM_SIM_DOWN=s0:9 refuses 'GM_SIM_DOWN: s0 has no link at port 9' table
    GM_SIM_SECURITY=yes refuses "GM_SIM_SECURITY: 'yes' is neither 0 nor 1" table
    echo precious >notes
    GM_SIM_STATE=notes refuses 'not a state file' set c 1
    [ "$(cat notes)" = precious ]
    gives 0 set c 1
    GM_SIM_MAP=$FABRICS/back-to-back.map refuses 'the tables of another fabric' table
}

@test "the help, the manual and both completions know every command and option" {
    gives 0 --help
    words=$(grep -oE '^  [a-z]+ |--[a-z]+' <<<"$output" | grep -v gm-route | sort -u)
    [ "$(wc -w <<<"$words")" -ge 18 ]
    for file in man/gm-route.1 completion/gm-route.bash completion/_gm-route; do
        for word in $words; do
            sed 's/\\f[BIP]//g; s/\\-/-/g' "$TOP/$file" | grep -qwe "$word" || { echo "$file lacks $word" && false; }
        done
    done
}
