#!/usr/bin/env bats
# Results stay out of git, are as private as what they copy, and keep no variable that may be a secret.
# shellcheck disable=SC2016 # the dollars are for make
load common
load builds

with_header() {
    umask 022
    put a.c '#include "key.h"' 'char *key = KEY;'
    put inc/key.h '#define KEY "made-up-key"'
    makefile <<<$'CFLAGS = -Iinc\nprog: a.o\n    ar rc $@ $^'
}

# open_files: lists what others may read of the results, whatever the folders above allow.
open_files() {
    find out ! -type l ! -name .gitignore ! -name '*.lock' ! -name publishing -perm "/${1:-077}"
}

# nowhere TEXT: it is in no file of the results, nor in any value of the store.
nowhere() {
    need sqlite3 zstd
    mkdir values
    sqlite3 out/.gmpp/store.db "SELECT writefile('values/' || hex(digest), bytes) FROM contents" >/dev/null
    zstd -dcq values/* >unpacked
    run -1 grep -rl "$1" out unpacked
}

@test "git stages no results, and still sees the user's files beside them" {
    with_header
    cd tree
    git init -q
    git add -A
    gmpp run
    gmpp export preprocessed/readable
    mkdir shared
    echo mine >shared/notes
    gmpp run -o shared
    gmpp report -o shared
    [ "$(git ls-files --others --exclude-standard)" = shared/notes ]
}

@test "results are as private as a header, its folder, or a makefile" {
    with_header
    preprocess 0
    [ "$(stat -c %a out out/default out/default/units/a.i out/.gmpp/store.db | xargs)" = '755 755 644 644' ]
    for private in inc/key.h inc Makefile; do
        rm -r out
        chmod go-rx "tree/$private"
        preprocess 0
        gmpp report -o out
        gmpp export -o out out/readable
        [ -z "$(open_files)" ]
        chmod go+rX "tree/$private"
    done
}

@test "a header for the group gives results for the group, and update follows a chmod" {
    with_header
    chmod 640 tree/inc/key.h
    preprocess 0
    [ -z "$(open_files 007)" ]
    [ "$(stat -c %a out/default/units/a.i)" = 640 ]
    chmod 600 tree/inc/key.h
    gmpp update -o out
    [ -z "$(open_files)" ]
    rm -r tree
    gmpp export -o out elsewhere
    [ -z "$(find elsewhere -perm /077)" ]
}

@test "a private header that the build makes counts, and a folder of the user's keeps its mode" {
    with_header
    rm tree/inc/key.h
    printf 'a.o: key.h\nkey.h:\n\tumask 077; echo "#define KEY 0" >$@\n' >>tree/Makefile
    mkdir out
    touch out/notes
    preprocess 0
    [ "$(open_files | sort | xargs)" = 'out out/notes' ]
}

@test "no value is kept of a variable that a rule names or a recipe prints, even in a failure" {
    sources a.c
    makefile <<'END'
all: a.o
    echo sign $(JWT) $(SIGNFLAGS) $(lastword $(SIGNFLAGS)); env; git remote -v >/dev/null; $(THEN)
deploy: ; ./deploy $(HOOK)
END
    git -C tree init -q
    git -C tree remote add origin https://me:made-up-5@example.invalid/x
    export JWT=made-up-1 HOOK=made-up-2 SIGNFLAGS='-p made-up-3' UNNAMED=$'first line\nmade-up-4'
    preprocess 0
    grep -qF 'sign ${JWT} ${SIGNFLAGS}' out/default/make.log
    JWT=made-up-$(printf %0400d 1) preprocess 1 -- THEN='echo $(JWT); false'
    preprocess 1 --config none --build 'echo $JWT; false'
    nowhere made-up
}

@test "a switch, and a value in a command, are repeated whatever their names" {
    sources a.c
    makefile <<<$'CFLAGS = $(if $(USE_AUTH),-DV=$(TOKEN_KIND))\na.o:'
    USE_AUTH=yes TOKEN_KIND=rolling preprocess 0
    echo '# edited' >>tree/Makefile
    TOKEN_KIND=other gmpp update -o out
    exact a.c . cc -DV=rolling a.c
}

@test "a repeat that lacks a value stops if the build differs, and only then" {
    sources a.c
    put gen.c '#include <stdlib.h>' 'int main(void) { return getenv("BY_TOOL") == NULL; }'
    makefile <<'END'
K = one
CFLAGS = $(if $(BY_NAME),-DN) $(if $(BY_PART_$(K)),-DP)
a.o: made.h
made.h: gen.c
    $(CC) gen.c -o gen; ./gen; echo "int tool = $$?;" >$@
deploy: ; ./deploy $(JWT)
END
    echo '#include "made.h"' >>tree/a.c
    export BY_NAME=sesame BY_PART_one=sesame BY_TOOL=sesame
    JWT=first UNNAMED=first preprocess 0
    cp out/default/manifest.json before
    echo '# edited' >>tree/Makefile
    for name in BY_NAME BY_PART_one BY_TOOL; do
        JWT=first run -1 env -u "$name" gmpp update -o out
        says "and $name may be why"
        cmp before out/default/manifest.json
    done
    JWT=second gmpp update -o out
    echo 'CFLAGS += -DV=2' >>tree/Makefile
    run -1 gmpp update -o out
    says 'and JWT may be why'
    JWT=first UNNAMED=second gmpp update -o out
    grep 'a_v = 2;' out/default/units/a.i
}

@test "the commands that gmpp suggests can be pasted" {
    put 'odd name.c' '#if N == 2' 'int two;' '#else' 'int one;' '#endif'
    makefile <<<$'a.o:\n    $(CC) -DN=$(words $(B)) -c odd*.c -o $@'
    cd tree
    gmpp run --each 'B=rev a,b'
    run gmpp show 'odd name.c'
    eval "gmpp show 'odd name.c' $(grep -e '--config.*rev' <<<"$output")" | grep 'int two;'
    run gmpp show 'odd name.c:2' --config b
    says "gmpp why 'odd name.c':2"
}

@test "nor of one that is typed, comes from an outer make, or reaches only a link" {
    sources a.c
    makefile <<'END'
p: a.o
    ld -r $^ -o $@ --defsym=k_$(LINKED)=1
    echo sign $(TYPED) $(OUTER) $(SHORT) $(SLASH)
END
    printf 'all: ; gmpp run -C tree -o out -- TYPED=madeup_typed SHORT=madeup7 SLASH=/madeup+8\n' >Makefile
    LINKED=madeup_linked make OUTER='a madeup_outer'
    grep -qF 'sign ${TYPED} ${OUTER} ${SHORT} ${SLASH}' out/default/make.log
    nowhere madeup
    echo '# edited' >>tree/Makefile
    LINKED=another_value run -1 gmpp update -o out
    says LINKED
}

@test "nor of one in the text of --build, which a repeat is given again" {
    sources a.c
    makefile <<<$'CFLAGS = -DV=$(words $(filter made%,$(KEY) $(shell cat pin)))\na.o:'
    export PIN=madeup_pin STEP='cut -c-4'
    preprocess 0 --build "echo '$PIN' | tee /dev/stderr | $STEP >pin && make KEY=madeup_key V=1 D=out_\$PWD"
    echo '# edited' >>tree/Makefile
    run -1 gmpp update -o out
    says 'and KEY may be why'
    KEY=madeup_key env -u STEP gmpp update -o out
    exact a.c . cc -DV=2 a.c
    nowhere madeup
}

@test "nor of a key in an option, in a part of a value, in git's settings or in a kept link" {
    need git
    sources main.c
    makefile <<'END'
all: main.o
    echo $(lastword $(subst :, ,$(PAIR))) | tee key
    ld -r -b binary -z noexecstack key -o key.o && cc main.o key.o -o prog && cksum prog
    git config -l >/dev/null; git remote -v
END
    git -C tree init -q
    git -C tree config http.extraheader 'basic Zq7madeUp93kXw41'
    PAIR=me:Zq7madeUp93kXw42 MAKEFLAGS=M=Zq7madeUp93kXw43 preprocess 0 -- A.B=-Zq7madeUp93kXw44
    git -C tree remote add origin https://me:madeUp@example.invalid/x
    preprocess 0 --config b --build ': -DK=Zq7madeUp93kXw45 --token Zq7madeUp93kXw46; make'
    echo '# edited' >>tree/Makefile
    gmpp update -o out --config b
    nowhere madeUp
}

@test "a repeat misses a variable that only an interpreter, or a script's prefix, takes" {
    sources a.c
    put Makefile 'SHELL = bash' 'a.o: ; cc -DV=$$Q$$(env | grep -c ^OPT_) -c a.c'
    echo Q=1 >start
    BASH_ENV=$PWD/start OPT_A=something preprocess 0
    echo '# edited' >>tree/Makefile
    run -1 gmpp update -o out
    says 'BASH_ENV, OPT_A may be why'
}

@test "a repeat that lacks an added setting does not record what stood in for it" {
    sources a.c
    makefile <<<$'CFLAGS = $(if $(and $(wildcard on),$(filter made%,$(MORE))),-DV=1) # withheld\na.o:'
    preprocess 0 -- MORE+=madeup_more
    echo '# edited' >>tree/Makefile
    gmpp update -o out
    touch tree/on
    MORE_ADDED=madeup_more gmpp update -o out
    exact a.c . cc -DV=1 a.c
}

@test "a typed setting is repeated if the project knows its value, and asked for if not" {
    sources a.c
    makefile <<'END'
KEY = default
OUTER = default
CFLAGS = $(if $(filter long_board_name,$(BOARD)),-DB) -DV=$(words $(filter madeup%,$(KEY) $(OUTER)))
p: a.o ; ld -r $^ -o $@ $(if $(STRIP_IT),-s)
END
    printf 'all: ; gmpp run -C tree -o out -- BOARD=long_board_name KEY=madeup_key\n' >Makefile
    export OUTER='madeup_one madeup_two' STRIP_IT=certainly
    make OUTER="$OUTER"
    export KEY=madeup_key
    echo '# edited' >>tree/Makefile
    for name in KEY OUTER STRIP_IT; do
        run -1 env -u "$name" gmpp update -o out
        says "and $name may be why"
    done
    gmpp update -o out
    exact a.c . cc -DV=3 a.c
    grep -q -e -DB out/default/compile_commands.json
    nowhere madeup_
}

@test "a typed setting is withheld under make's other operators too" {
    sources a.c
    makefile <<<$'CFLAGS = -DV=$(words $(filter made%,$(KEY) $(MORE)))\na.o:'
    preprocess 0 -- KEY:=madeup_key MORE+=madeup_more
    echo '# edited' >>tree/Makefile
    KEY=madeup_key run -1 gmpp update -o out
    says 'and MORE_ADDED may be why'
    KEY=madeup_key MORE_ADDED=madeup_more gmpp update -o out
    exact a.c . cc -DV=2 a.c
    nowhere madeup
}

@test "a repeat checks a variable that only a prebuilt tool names" {
    sources a.c
    echo 'char *getenv(const char *); int main(void) { return !getenv("BY_TOOL"); }' | cc -w -xc - -o tree/tool
    makefile <<<$'CFLAGS = $(shell ./tool && echo -DV=1)\na.o:'
    BY_TOOL=sesame preprocess 0
    echo '# edited' >>tree/Makefile
    run -1 gmpp update -o out
    says 'and BY_TOOL may be why'
}

@test "a typed program is kept, and a secret that we lack is never empty, nor guessed in place" {
    sources a.c
    makefile <<<$'CFLAGS = $(if $(KEY),-DV=1)\na.o:'
    gmpp run -C tree -o out -- KEY=madeup_key SUM=sha256sum AT=0x08004000 TO=/gone/none
    gmpp run -C tree -o real --in-place -- KEY=madeup_key
    echo '# edited' >>tree/Makefile
    gmpp update -o out
    exact a.c . cc -DV=1 a.c
    [ "$(grep -oE 'SUM=sha256sum|AT=0x08004000|TO=/gone/none' out/default/manifest.json | wc -l)" = 3 ]
    run -1 gmpp update -o real
    says 'the value of KEY'
    KEY=madeup_key gmpp update -o real
}
