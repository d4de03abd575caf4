#!/usr/bin/env bats
# Which changes outdate an answer, and which do not. The oracle is a fresh run.
# shellcheck disable=SC2016 # dollars are make's own

load common
load builds

export GIT_AUTHOR_NAME=n GIT_AUTHOR_EMAIL=n@n GIT_COMMITTER_NAME=n GIT_COMMITTER_EMAIL=n@n

commit() {
    (cd tree && git init -q && git add . && git commit -qm step --allow-empty)
}

# outdates COMMAND [ARGUMENT...]: after that command in the tree, an answer says that it is stale,
# and an update then gives other text: that of a fresh run with those arguments.
outdates() {
    cp out/default/units/main.i before
    (cd tree && eval "$1")
    run -1 gmpp show -o out main.c
    says 'may be stale'
    gmpp update -o out
    rm -rf fresh
    gmpp run -C tree -o fresh --isolation "${GMPP_TEST_ISOLATION:-auto}" "${@:2}"
    cmp fresh/default/units/main.i out/default/units/main.i
    run -1 cmp before out/default/units/main.i
    run -0 gmpp list -o out
}

# harmless COMMAND: after that command in the tree, answers still stand.
harmless() {
    (cd tree && eval "$1")
    run -0 gmpp list -o out
}

@test "every query says in its text and its JSON that it may be stale, and exits 1" {
    put main.c '#ifdef RADIO' 'int radio;' '#endif' '#define A 1' 'int a = A;'
    echo main.o: | makefile
    preprocess 0
    echo 'CFLAGS = -DRADIO' >>tree/Makefile
    for query in 'show main.c' 'why main.c:2' 'expand main.c:5' dead 'macros A' list \
        'check --defined A' 'export exported' report; do
        read -ra words <<<"$query"
        run -1 --separate-stderr gmpp "${words[@]}" -o out --json
        [[ $(jq -r '.. | .stale? | arrays[]' <<<"$output") == *'Makefile has changed'* ]]
        run -0 --separate-stderr gmpp "${words[@]}" -o out --json --as-recorded
        [[ $output != *'may be stale'* ]]
    done
    run -1 --separate-stderr gmpp why -o out main.c:2
    says 'may be stale'
}

@test "a file is an input for what the build did with it, whatever it is called" {
    put main.c '#include "probes.h"' '#include "added.h"' '#include "moved.h"' '#include "kept.h"' \
        'int v[] = {PROBE, ADDED, MOVED, KEPT, SIZE, RULE, LIBS, RAN, FLAG};' '#include "to/l.h"'
    put probes.d 'probe 1'
    put rules.d 'RULE = 1'
    put local.mk '# nothing yet'
    put added.h '#define ADDED 1'
    put new.h '#define MOVED 1'
    put kept.in.h '#define KEPT 1'
    put kept.h '#define KEPT 1'
    put blob.o data
    put flags.log -DFLAG=1
    put side one
    put ran.sh 'echo 1'
    put one/l.h 'int one;'
    put two/l.h 'int two;'
    makefile <<'END'
include rules.d local.mk
main.o: main.c probes.h kept.h more linked
    gcc -DSIZE=$(shell stat -c %s blob.o) -DRULE=$(RULE) -DLIBS=$(words $(wildcard *.a)) \
        -DRAN=$$(chmod +x ran.sh && ./ran.sh) $$(cat flags.log) -c main.c
probes.h: probes.d
    sed 's/probe/#define PROBE/' $< >$@
kept.h: kept.in.h
    cp $< $@
more:
    echo '#define MORE' >>added.h && mv new.h moved.h
linked:
    ln -s $$(cat side) to && echo done >$@
END
    commit
    preprocess 0
    for change in 'sed -i s/1/2/ '{probes.d,rules.d,added.h,new.h,kept.in.h,flags.log,ran.sh} \
        'echo more >>blob.o' 'touch libx.a' 'echo two >side' 'echo RULE = 3 >local.mk'; do
        outdates "$change"
    done
}

@test "an input is followed through sed -i, a static program and a list of objects" {
    echo '#include <stdio.h>
        int main(int c, char **v) { FILE *in = fopen(v[1], "r"), *out = fopen(v[2], "w");
            while ((c = getc(in)) > 0) putc(c, out); return 0; }' |
        gcc -static -x c - -o copy || skip 'no static C library'
    put main.c '#include "a.h"' '#include "b.h"' 'int main(void) { return A + B; }'
    put a.conf 's/@/1/'
    put b.conf '#define B 1'
    sources more.c
    put objects main.o
    makefile <<END
fw: main.o more.o objects.txt
    gcc -o fw \$\$(cat objects.txt)
main.o: a.h b.h
a.h: a.txt
    echo '#define A @' >a.h
    sed -i -f a.txt a.h
b.h: b.txt
    $PWD/copy b.txt b.h && date >b.log
%.txt: %.conf
    cat \$< >\$@
objects.txt:
    cat objects >\$@
END
    preprocess 0
    outdates 'sed -i s/1/2/ a.conf'
    outdates 'sed -i s/1/2/ b.conf'
    echo more.o >>tree/objects
    run -1 gmpp list -o out
}

@test "what leads to no command, unit or makefile is no input, nor is a real build a change" {
    put main.c '#include "conf.h"' '#include "gen.h"' 'int main(void) { return CONF + GEN; }'
    put conf.h '#define CONF 1'
    put other.h '#define OTHER 1'
    put key 1
    put README 1
    makefile <<'END'
all: fw.signed manual.txt
fw.signed: fw key
    cat fw key >$@
fw: main.o
    gcc -o $@ $^ 2>>log
main.o: main.c gen.h $(wildcard *.h)
    gcc -MMD -MF main.deps -c main.c && cat main.c conf.h | cksum >main.sum
gen.h:
    echo "#define GEN $$$$" >$@
manual.txt: README
    cp $< $@
-include $(wildcard *.deps) later.deps
END
    commit
    preprocess 0
    for file in main.c conf.h other.h key README; do
        harmless "echo >>$file"
    done
    harmless 'make -s && echo "later.o: later.c" >later.deps'
    preprocess 0
    harmless 'echo "#include \"other.h\"" >>main.c && make -s main.o'
    harmless 'rm *.o *.deps'
}

@test "cleaning the tree, or building it for another board, outdates nothing" {
    put main.c '#include "gen.h"' 'int v = V + GEN;'
    put app.lds.S 'ENTRY(main)'
    makefile <<'END'
include flags.mk
all: main.o app.ld
main.o: gen.h
app.ld: app.lds.S gen.h
    gcc -E -MD -MF app.dep -MT $@ $< -o $@
gen.h:
    echo '#define GEN $(B)' >$@
flags.mk:
    echo 'CFLAGS = -DV=1' >$@
-include app.dep
END
    commit
    make -C tree B=1
    preprocess 0 -- B=1
    harmless 'git clean -fq'
    harmless 'make B=2'
}

@test "a file that is saved during a run, before the build reads it, is still watched" {
    put main.c '#include "made.h"' 'int main(void) { return MADE + FLAG; }'
    put made.in '#define MADE 1'
    put sub.mk 'prog: main.c tool ; cc -DFLAG=1$$(./tool) main.c -o $@ marks.ld'
    put tool.c '#include <stdio.h>' '#include "tool.h"' 'int main(void) { puts(DIGIT); }'
    put tool.h '#define DIGIT "1"'
    put marks.ld 'mark = 1;'
    put Makefile "all: ; touch $PWD/notes/started; until test -e $PWD/notes/done; do sleep 0.05; done" \
        $'\tcat made.in >made.h' $'\t$(MAKE) -f sub.mk'
    for file in made.in sub.mk tool.h marks.ld; do
        rm -rf notes out
        mkdir notes
        (
            timeout 60 sh -c 'until test -e notes/started; do sleep 0.05; done'
            sed -i s/1/2/ tree/$file
            touch notes/done
        ) &
        gmpp run -C tree -o out --allow-write notes --isolation "${GMPP_TEST_ISOLATION:-auto}"
        gmpp update -o out
        sed -i s/2/3/ tree/$file
        [ "$(gmpp affected -o out)" = default ]
        [ $file = marks.ld ] || run -1 gmpp list -o out
    done
}

@test "a new file is an input if a pattern rule would make a known one from it" {
    put main.c '#include "board.h"'
    put board.h 'int plain;'
    touch -d 2020-01-01 tree/board.h
    makefile <<'END'
main.o: board.h
%.o: %-arm.c ; gcc -c $< -o $@
%.h: my_%.in ; cp $< $@
END
    commit
    preprocess 0
    harmless 'touch other-arm.c main-x86.c main.sh my_other.in'
    outdates 'echo "int made;" >my_board.in'
    put main-arm.c 'int arm;'
    run -1 gmpp list -o out
    says main-arm.c
}

@test "a cache stands for its source" {
    need python3
    sources main.c
    put gen.py 'import boards; print(boards.v)'
    put boards.py v=1
    makefile <<'END'
CFLAGS = -DV=v$(shell python3 gen.py)_$(shell git rev-parse --short HEAD)
main.o:
END
    commit
    (cd tree && git gc -q && PYTHONDONTWRITEBYTECODE='' PYTHONPYCACHEPREFIX='' python3 gen.py)
    preprocess 0
    outdates 'echo v=22 >boards.py'
    outdates 'git commit -qm next --allow-empty'
    harmless 'git branch other && git gc -q && rm -r __pycache__'
}

@test "git's news of an edit counts only if the build asked for it" {
    sources main.c
    put README 1
    printf '%s\n' 'CFLAGS = -DV=$(words $(shell git ls-files))' main.o: | makefile
    commit
    preprocess 0
    harmless 'echo >>README'
    outdates 'touch new && git add new'
    printf '%s\n' 'CFLAGS = -DV=v$(shell git describe --always --dirty=_dirty)' main.o: | makefile
    commit
    preprocess 0
    outdates 'echo >>README'
    run -0 gmpp update -o out
    says 'up to date'
    harmless 'echo >>README'
    run -0 gmpp update -o out
    says 'the build asks git what has been edited'
}

@test "a link's map is no change to a folder that a later recipe lists" {
    put main.c 'int main(void) { return 0; }'
    put Makefile 'list: fw ; cksum fw >$@; ls >>$@' 'fw: main.o ; cc -Wl,-Map=fw.map -o $@ $^'
    preprocess 0
    run -0 gmpp update -o out
    says 'up to date'
}

@test "a header that a probe looks for is an input, on stdin or in a configure script" {
    sources main.c
    printf '%s\n' main.o: 'CFLAGS = -DV=$(shell echo "#include <kit.h>" | gcc -I. -xc -c - -o /dev/null 2>&-; echo $$?)' |
        makefile
    preprocess 0
    outdates 'touch kit.h'
    script tree/build 'echo "#include <box.h>" >conftest.c' 'gcc -I. -c conftest.c' 'gcc -DV=$? -c main.c'
    preprocess 0 --build ./build
    outdates 'touch box.h' --build ./build
}

@test "what an assembler or a link reads is an input if a header is made from the result" {
    put main.c '#include "blob.h"'
    put blob.s '.incbin "data"'
    put data 1
    put names 'a b'
    makefile <<'END'
main.o: blob.h
blob.h: blob.bin ; cksum <$< | sed 's/ .*/;/; s/^/long v = /' >$@
blob.bin: blob.o more.o ; ld -r $^ -o both.o && cat names | objcopy --redefine-syms=/dev/stdin both.o $@
END
    put more.c 'int a;'
    preprocess 0
    outdates 'echo 2 >data'
    outdates 'echo nop >>blob.s'
    outdates 'echo a c >names'
}

@test "what cp -u passes over is an input, and a script's finished image is none" {
    sources main.c
    put v.in '#define V 1'
    touch -d 2000-01-01 tree/v.in
    put v.h '#define V 1'
    script tree/build 'cp -u v.in v.h' 'cc -include v.h -c main.c' 'cc main.o -o prog' 'cksum prog'
    commit
    preprocess 0 --build ./build
    harmless 'echo "int more;" >>main.c'
    outdates 'sed -i s/1/2/ v.in && touch -d 2001-01-01 v.h' --build ./build
}

@test "a missing folder, what git is given, and a file whose time is compared are inputs" {
    put main.c '#include "g.h"' '#include "link.h"' 'int v[] = {G, V};'
    put g.in '#define G 1'
    put g.h '#define G 1'
    touch -d 2000-01-01 tree/g.in
    put b.ini '[a]' 'v = 1'
    put common/k.c 'int k;'
    put choice a.h
    put a.h 'int a;'
    put b.h 'int b;'
    makefile <<'END'
VPATH = board common
$(shell [ g.in -nt g.h ] && cp g.in g.h)
CFLAGS = -DV=$(shell cd opt 2>&- && echo 1)$(if $(realpath sdk),2)$(shell git config -f b.ini a.v)
all: main.o k.o
main.o: link.h
link.h: ; read -r to <choice; echo >stamp; cp -s $$to $@
END
    preprocess 0
    for edit in 'mkdir opt' 'mkdir sdk' 'sed -i s/1/2/ b.ini' 'echo b.h >choice' \
        'sed -i s/1/2/ g.in && touch -d 2001-01-01 g.h'; do
        (cd tree && eval "$edit")
        run -1 gmpp list -o out
        gmpp update -o out
    done
    put board/k.c 'int own;'
    run -1 gmpp list -o out
}

@test "a library that a probe links, and a profile that another uses, are inputs" {
    sources main.c
    mkdir libs
    put old.profile 'use ./base.profile'
    put base.profile '#define V 1'
    put probe.c 'int main(void) { return 0; }'
    printf '%s\n' main.o: "CFLAGS = -DV=\$(shell gcc probe.c -L$PWD/libs -lkit -o /dev/null 2>/dev/null; echo \$\$?)" |
        makefile
    preprocess 0
    outdates 'ar rc ../libs/libkit.a'
    echo main.o: | makefile
    preprocess 0 --compiler old-gcc=tree/old.profile -- CC=old-gcc
    outdates 'sed -i s/1/2/ base.profile' --compiler old-gcc=tree/old.profile -- CC=old-gcc
}

@test "what is installed is an input" {
    unshare -Urm true || skip 'no namespaces here'
    sources main.c
    printf '%s\n' 'CFLAGS = -DV=$(words $(wildcard /usr/local/kit.h)) -I/usr/local/kit' main.o: | makefile
    put main.c '#if __has_include(<sdk.h>)' 'int has;' '#endif'
    run -1 unshare -Urm sh -c 'mount -t tmpfs t /usr/local && gmpp run -C tree -o out &&
        mkdir /usr/local/kit && touch /usr/local/kit/sdk.h && gmpp show -o out main.c &&
        touch /usr/local/kit.h && gmpp list -o out'
    says 'int has;'
    says '/usr/local/kit.h has changed'
}

@test "a variable that specs read is a part of the unit" {
    put a/cfg.h 'int a;'
    put b/cfg.h 'int b;'
    put main.c '#include <cfg.h>'
    put my.specs '*cpp:' '+ -I %:getenv(STAGING /)' ''
    printf 'export STAGING = $(B)\nmain.o: ; gcc -specs=my.specs -c main.c\n' | makefile
    preprocess 0 -- B=a
    preprocess 0 -- B=b
    [ "$(gmpp show -o out cfg.h)" = 'int b;' ]
}

@test "a compiler that cannot be watched still has its misses, and its embedded files" {
    script my-gcc 'unset LD_PRELOAD' 'exec gcc "$@"'
    put common/sys/cfg.h '#define V 1'
    put main.c '#include <sys/cfg.h>' '#if __has_include("opt.h")' 'int opt;' '#endif' 'int v = V;'
    echo "main.o: ; $PWD/my-gcc -Iboard -Icommon -c main.c" | makefile
    preprocess 0 --compiler my-gcc
    put common/opt.h ''
    gmpp show -o out main.c | grep 'int opt;'
    rm tree/common/opt.h
    put board/sys/cfg.h '#define V 2'
    gmpp show -o out main.c | grep 'int v = 2;'
}

@test "an edit that switches on the #include of a source is followed" {
    put ring.c '#ifdef BIG' 'int big;' '#endif'
    put cfg.h '#define ON 0'
    put main.c '#include "cfg.h"' '#if ON' '#define BIG' '#include "ring.c"' '#endif'
    echo 'all: main.o ring.o' | makefile
    preprocess 0
    put cfg.h '#define ON 1'
    gmpp why -o out ring.c:2 | grep live
}

@test "an edit that asks for a generated file which the record lacks names gmpp update" {
    sources main.c
    printf 'main.o: | gen.h\ngen.h: ; echo "int made;" >$@\n' | makefile
    preprocess 0
    put main.c '#if __has_include("gen.h")' 'int has;' '#endif'
    run -1 gmpp show -o out main.c
    says 'gmpp update'
    gmpp update -o out
    gmpp show -o out main.c | grep 'int has;'
}

@test "a compiler may be called through a link that the build makes" {
    sources main.c
    echo "main.o: ; ln -s $(command -v gcc) host-gcc && ./host-gcc -DV=7 -c main.c" | makefile
    preprocess 0
    gmpp show -o out main.c | grep 'main_v = 7;'
}

@test "a copied project is noticed wherever its results lie" {
    sources main.c
    echo main.o: | makefile
    mkdir -p project/fw elsewhere
    mv tree project/fw/src
    (cd project && gmpp run -C fw/src && gmpp run -C fw/src -o build/pp && ln -s ../../../elsewhere fw/src/pp &&
        gmpp run -C fw/src -o fw/src/pp)
    cp -a project copy
    for out in preprocessed build/pp fw/src/pp; do
        run -0 gmpp list -o "project/$out"
        run -2 gmpp list -o "copy/$out"
        says "not of the one at $PWD/copy/fw/src"
    done
}

@test "an empty array says that it may be stale" {
    put main.c 'int a;'
    echo main.o: | makefile
    preprocess 0
    [ "$(gmpp dead -o out --json | jq length)" = 0 ]
    echo 'CFLAGS = -DRADIO' >>tree/Makefile
    for query in dead lint; do
        run -1 --separate-stderr gmpp $query -o out --json
        [[ $(jq -r '.[0].stale[0]' <<<"$output") == *'Makefile has changed'* ]]
    done
}

@test "a source is found in a unit that now includes it through another header" {
    put ring.c '#ifdef WIDE' 'int wide_ring;' '#endif'
    put wide.h '#define WIDE' '#include "ring.c"'
    put main.c 'int a;'
    echo 'all: main.o ring.o' | makefile
    preprocess 0
    echo '#include "wide.h"' >>tree/main.c
    run -0 gmpp why -o out ring.c:2
    says live
}

@test "packing git's refs outdates nothing, and a new tag does" {
    put main.c 'int a;'
    echo 'main.o: CFLAGS = -DV=$(shell git describe --tags)' | makefile
    echo main.o: >>tree/Makefile
    git init -q tree
    git -C tree -c user.name=a -c user.email=a@example.org commit -q --allow-empty -m one
    git -C tree tag v1
    preprocess 0 -- main.o
    git -C tree pack-refs --all
    run -0 gmpp list -o out
    git -C tree tag v2
    run -1 gmpp list -o out
    says refs/tags
}

@test "make clean may remove libtool's empty folder" {
    sources main.c
    put Makefile 'main.o: main.c ; test -d .libs || mkdir .libs; cc -c $<'
    make -s -C tree
    preprocess 0
    rmdir tree/.libs
    run -0 gmpp list -o out
}
