#!/usr/bin/env bats
load common
load views

@test "promises that hold exit with 0, and broken ones name their units" {
    two_targets
    built default
    gmpp check --defined SIZE --defined 'LIMIT= 10' --undefined 'PACK*' --same 'WIDTH,SIZE' \
        --exactly-one 'CONF_?,NOTHING' >out
    [ "$(grep -c '^ok: ' out)" = 5 ]
    gmpp check --target big --defined FAST= --defined 'WIDTH=(SIZE*8)'
    run -1 gmpp check --defined SIZE=4 --undefined FAST --exactly-one 'FAST,S?ZE' --exactly-one NONE --target big
    diff - <(echo "$output") <<'END'
ok: --defined SIZE=4
FAILED: --undefined FAST
  FAST is (empty) (command line), in 2 units:
    src/main.c (main.big.o) in big
    src/util.c (util.big.o) in big
FAILED: --exactly-one FAST,S?ZE
  2 are defined: FAST (command line), SIZE (command line), in 2 units:
    src/main.c (main.big.o) in big
    src/util.c (util.big.o) in big
FAILED: --exactly-one NONE
  none is defined, in 2 units:
    src/main.c (main.big.o) in big
    src/util.c (util.big.o) in big
END
    run -1 gmpp check --defined SIZE=4
    [[ $output == *'SIZE is 1'*main.small.o* && $output != *big* ]]
}

@test "--same finds a macro that differs between the units of one target" {
    two_targets
    built default util_FLAGS=-DPACKED
    run -1 gmpp check --same 'PACK*'
    diff - <(echo "$output") <<'END'
FAILED: --same PACK*
  big: PACKED is undefined, in 1 unit:
    src/main.c (main.big.o)
  big: PACKED is 1 (command line), in 1 unit:
    src/util.c (util.big.o)
END
    gmpp check --same PACKED --target small
}

@test "an incomplete run, no promise, or a malformed one does not pass" {
    echo 'int a;' >a.c
    echo '#error no' >b.c
    run -1 gmpp cc -- -DA a.c b.c
    run -1 gmpp check --defined A
    [[ $output == *UNKNOWN* ]]
    run -2 gmpp check
    run -2 gmpp check --undefined A=1
    run -2 gmpp check --defined 'A*'
    run -2 gmpp check --exactly-one ,
}

@test "a makefile or a template that changed since the run is named, and fails the gate" {
    printf 'a.o: a.c gen.h\ngen.h: gen.in ; cp $< $@\n-include a.d\n' >Makefile
    echo '#include "gen.h"' >a.c
    echo '#define X 1' >gen.in
    echo 'a.o: a.c' >a.d
    for file in Makefile gen.in; do
        built default
        touch "$file"
        echo 'a.o: gen.h' >>a.d
        gmpp check --defined X=1
        echo >>"$file"
        run -1 gmpp check --defined X=1
        [[ $output == *"may be stale: $file has changed"*UNKNOWN* ]]
        run -1 gmpp check --defined X=2
        [[ $output == *UNKNOWN* && $output != *FAILED* ]]
        gmpp check --as-recorded --defined X=1
        run -1 gmpp show a.c
        [[ $output == *'may be stale'* ]]
    done
}
