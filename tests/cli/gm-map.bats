#!/usr/bin/env bats
# gm-route's commands on a map.
# shellcheck disable=SC2154 # the loaded files set variables
load common
load gm-common

THREE=$FABRICS/three-hosts

# ring N: N switches in a ring, each with a host on port 0 and the next switch on port 1.
ring() {
    awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++)
        printf "s 8 s%d\n3\n0 h - h%d 0\n1 s 8 s%d 2\n2 s 8 s%d 1\n", i, i, (i + 1) % n, (i + n - 1) % n }'
}

@test "trace shows each hop" {
    gives 0 trace --map "$THREE.map" a 87 be
    printed 'from a' \
        'hop 1: s0, in by port 0, delta +7 (87), out by port 7' \
        'hop 2: s1, in by port 3, delta -2 (be), out by port 1' \
        'arrives at c'
    [ -z "$stderr" ]
    gives 0 trace --map "$THREE.map" 0060dd7f0002 -8,-2
    [ "${lines[3]}" = 'arrives at c' ]
    gives 0 trace --map "$FABRICS/back-to-back.map" a ''
    printed 'from a' 'arrives at b'
}

@test "trace tells where and why a packet is dropped" {
    while IFS='|' read -r route verdict; do
        gives 1 trace --map "$TWO_WAYS" --down s2:5 a "$route"
        [ "${lines[-1]}" = "dropped at $verdict" ]
    done <<EOF
15,1|b: it reaches a host with 1 route byte left over
7|s1: the route runs out at a switch
empty|s0: the route runs out at a switch
3|s0: port 3 has no cable
-1|s0: there is no port -1 (its ports are 0 to 15)
7,5|s1: there is no port 8 (its ports are 0 to 7)
8,5,-3|s2: the link at port 5 is down
EOF
}

@test "paths lists the shortest first, within --max, around dead links" {
    gives 0 paths --map "$TWO_WAYS" a c
    printed "7,-2    87 be     $SHORT_WAY" "8,5,-3  88 85 bd  $LONG_WAY"
    [ -z "$stderr" ]
    gives 0 paths --map "$TWO_WAYS" --max 1 a c
    printed "7,-2  87 be  $SHORT_WAY"
    said 'there are more routes'
    gives 0 paths --map "$TWO_WAYS" --down s0:7 a c
    printed "8,5,-3  88 85 bd  $LONG_WAY"
    gives 1 paths --map "$TWO_WAYS" --down s0:7,s0:8 a c
    said 'no route'
}

@test "paths goes up to 24 hops and no further" {
    ring 48 >ring.map
    gives 0 paths --map ring.map h0 h23
    [ "${#lines[@]}" = 1 ]
    gives 0 trace --map ring.map h0 "${output%% *}"
    [ "${lines[25]}" = 'arrives at h23' ]
    gives 1 paths --map ring.map h0 h24
}

@test "on a Clos fabric, paths finds the 64 shortest routes and verify passes" {
    "$GMPP_BUILD/bench/bin/routes_clos" 2 map >clos.map
    "$GMPP_BUILD/bench/bin/routes_clos" 2 routes >clos.routes
    gives 0 paths --map clos.map --max 70 host0 host127
    [ "$(awk '{ print split($1, hops, ",") }' <<<"$output" | uniq -c | xargs)" = '64 5 6 7' ]
    gives 0 verify --map clos.map clos.routes
    printed '16384 routes from 128 hosts: 16384 arrive, 0 miss'
    [ -z "$stderr" ]
}

@test "verify passes Myricom's own tables" {
    gives 0 verify --map "$THREE.map" "$THREE.routes"
    printed '9 routes from 3 hosts: 9 arrive, 0 miss'
    [ -z "$stderr" ]
    gives 0 verify --map "$FABRICS/back-to-back.map" "$FABRICS/back-to-back.routes"
}

@test "verify names each route that misses its host" {
    sed '4s/15/0/; 12s/2,8/2,7/' "$THREE.routes" >bad.routes
    gives 1 verify --map "$THREE.map" bad.routes
    printed 'bad.routes:4: a to b by 0: arrives at a' \
        'bad.routes:12: c to b by 2,7: dropped at s0: port 14 has no cable' \
        '9 routes from 3 hosts: 7 arrive, 2 miss'
}

@test "verify warns of a cycle of links only when the routes close it" {
    ring 3 >ring.map
    printf '3 1\nh0 (1 4)\nh2 1,-1,-2\nh1 (1 4)\nh0 1,-1,-2\nh2 (1 4)\nh1 1,-1,-2\n' >round.routes
    gives 0 verify --map ring.map round.routes
    said 'can deadlock, in the cycle of links s0:1 -> s1:1 -> s2:1 -> s0:1'
    said 'lack a route to 6 destinations'
    sed '6s/4/3/; 7s/ .*/ 2,-1/' round.routes >open.routes
    gives 0 verify --map ring.map open.routes
    [[ $stderr != *deadlock* ]]
}

@test "dot marks the route's cables, and Graphviz shows names as they are" {
    need dot
    sed 's/"s2"/"\\N <\&amp;>"/' "$TWO_WAYS" >odd.map
    gives 0 dot --map odd.map a 8,5,-3
    dot -Tjson <<<"$output" >graph.json
    output=$(jq -r '(.objects | map(._ldraw_[-1].text)) as $name | .edges | map(select(.dir)) |
        sort_by(.label)[] | [$name[.tail], $name[.head]] as $ends |
        if .dir == "back" then $ends | reverse else $ends end | join(" to ")' graph.json)
    printed 'a to s0' 's0 to \N <&amp;>' '\N <&amp;> to s1' 's1 to c'
    gives 0 dot --map odd.map
    [ "$(dot -Tjson <<<"$output" | jq -c '[.objects, .edges, [.edges[].dir // empty]] | map(length)')" = '[6,6,0]' ]
}

@test "CRLF, CR, a BOM, tabs, blank lines and no last newline make no difference" {
    picture=$(gm-route dot --map "$THREE.map")
    # shellcheck disable=SC2016 # sed's own $
    for edit in 's/\n/\r\n/g' 's/\n/\r/g' 's/^/\xef\xbb\xbf/' 's/ /\t/g' 's/\n/ \n\n\t\n /g' \
        's/\n*$//' 's/^/\xef\xbb\xbf\r\n/; s/"//g'; do
        sed -z "$edit" "$THREE.map" >saved.map
        sed -z "$edit" "$THREE.routes" >saved.routes
        [ "$(gm-route dot --map saved.map)" = "$picture" ]
        gives 0 verify --map saved.map saved.routes
        printed '9 routes from 3 hosts: 9 arrive, 0 miss'
    done
}

@test "a bad map is refused with the place" {
    while IFS='|' read -r edit message; do
        sed "$edit" "$THREE.map" >bad.map
        refuses "bad.map:$message" trace --map bad.map a 0
    done <<'EOF'
12s/7$/6/|8: the ends of a link disagree: "s0" port 7 goes to "s1" port 3, but line 12 links that to "s0" port 6
7s/^15/14/|7: the ends of a link disagree: "s0" port 14 goes to "b" port 0, but line 25 links that to "s0" port 15
8,$d|7: the file is cut off after 2 of the 3 links of "s0"
9,$d|8: the switch "s1" has no block: is the file cut off?
7s/^15/0/|7: port 0 of "s0" already has a link, on line 6
4s/-/8/|7: the switch "s0" has no port 15
5s/3/2/|8: "s0" has more links than its block says
10s/^s/x/|10: expected a kind
19s/0001/01/|19: the address '0060dd7f01' is not 12 hex digits
27s/2/1/|27: "b" has the same gmId (1) as "a"
6s/"a"/"a/|6: the node's name has no closing quote
d| the map has no host
EOF
    iconv -t UTF-16 "$THREE.map" >wide.map
    refuses 'wide.map:1: byte 00 is not text; save the file as UTF-8' dot --map wide.map
    printf '%05000d\n' 1 >long.map
    refuses 'long.map:1: the line is longer than 4096 bytes' dot --map long.map
}

@test "bad arguments are named" {
    refuses 'trace needs the fabric' trace a 0
    refuses "unknown host 'd'" paths --map "$TWO_WAYS" a d
    refuses "'s0' is a switch" trace --map "$TWO_WAYS" s0 1
    refuses "hop 1: '40' is out of range" dot --map "$TWO_WAYS" a 40
    refuses 'both FROM and ROUTE' dot --map "$TWO_WAYS" a
    refuses "--down: the map has no node 's9'" dot --map "$TWO_WAYS" --down s9:1
    refuses '--max takes a number from 1 to 10000' paths --map "$TWO_WAYS" --max 0 a c
    refuses 'missing.routes: No such file' verify --map "$TWO_WAYS" missing.routes
}
