#!/usr/bin/env bats
# gmpp affected, and the verdict that it shares with gmpp diff.
# shellcheck disable=SC2016,SC2154 # for jq and make; bats sets stderr
load common
load firmware

# Boards a and b. Each build leaves a line in ../builds.
small() {
    printf 'preprocessed\n.config\n' >.gitignore
    printf '%s\n' a b >boards.txt
    printf 'F = -DA\n' >a.mk
    printf 'F = -DB\n' >b.mk
    printf 'include $(BOARD).mk\n$(shell echo >>%s)\nfw: main.c $(MORE) ; gcc $(F) $^ -o $@\n' "$BATS_TEST_TMPDIR/builds" >Makefile
    printf '#ifdef B\nint b = 1;\n#endif\n#include "h.h"\nint main(void) { return H; }\n' >main.c
    echo '#define H 0' >h.h
    : >../builds
}

counted() {
    sweep @boards.txt --allow-write "$BATS_TEST_TMPDIR/builds" || return
    : >../builds
}

@test "each kind of input is a reason, and comments and stamps are none" {
    firmware
    sweep b
    run -0 gmpp why start.s:3
    [[ $output == *'out/fw.elf: the file is assembled'* ]]
    for each in start.s:comment start.s:dead regs.inc:comment b.ld.S:comment sign.sh:hash Makefile:hash README:dead; do
        edit "$each" 7
    done
    commit
    lists ''
    for each in start.s regs.inc logo.bin serif.bin key boards/b.dts boards/b.mk size.h; do edit "$each:live" 7; done
    edit lib:library 7
    run -1 gmpp diff --json
    jq -r '.remarks[].text, .hunks[].file' <<<"$output" | grep -v 'out/b.ld' | sort | diff - <(printf '%s\n' b.ld.S {boards/b.dts,key,lib/libhal.a}\ differs \
        'link options differ: base=100 became base=700' {logo.bin,regs.inc,serif.bin,sign.sh,start.s}\ differs)
    [ "$(jq -c '[.hunks[].targets, .boards[].verdict]' <<<"$output")" = '[["out/fw.elf"],"changed"]' ]
    gmpp update
    lists ''
}

@test "a file is followed into a raw string, past an option, and to a result that is only shown" {
    printf '%s\n' 'all: fw x.dtb ; cksum x.dtb' 'x.dtb: x.dts ; cat $< >$@' \
        'fw: main.c ; gcc $< -Wl,-as-needed,more.ld -o $@' >Makefile
    printf '%s\n' 'int main(void) { return 0; }' '__asm__(R"(.incbin "blob")");' >main.c
    echo 'v = 1;' | tee more.ld x.dts >blob
    sweep a
    sed -i s/1/2/ more.ld x.dts blob
    run -1 gmpp diff --json
    [ "$(jq -r '.remarks[].text' <<<"$output" | sort | xargs)" = 'blob differs more.ld differs x.dts differs' ]
}

@test "a file is followed through response files, pipes, specs and tools that run as given" {
    mkdir parts
    cat >Makefile <<'END'
fw.bin: fw ; cat names | objcopy --add-section .source=main.c --redefine-syms=/dev/stdin $< $@ && strip @strip.rsp $@
fw: main.o piped.o typed.o member.o ; gcc -Bparts/ $^ -Wl,@ld.rsp -L. -lscript -o $@
main.o: main.c ; gcc -specs=./outer.specs -Wa,@as.rsp,macros.s -c $<
piped.o: ; cat piped.in | as -o $@
typed.o: ; echo '.incbin "blob"' | gcc -x assembler -c - -o $@
member.o: ; ar x packed.a
END
    echo 'int main(void) { return 0; } /* 1 */' >main.c
    echo '-K v1' >strip.rsp
    echo 'a a1' >names
    echo @inner.rsp >ld.rsp
    echo --defsym=a=1 | tee inner.rsp >as.rsp
    echo '.set b, 1' | tee macros.s piped.inc >blob
    echo '.include "piped.inc" # 1' >piped.in
    echo '%include <./inner.specs>' >outer.specs
    printf '*cc1plus:\n+ -O1\n\n' >inner.specs
    echo 'INCLUDE rest' >libscript.so
    echo 'c = 1;' >rest
    printf '#!/bin/sh\nexec ld "$@" # 1\n' >parts/ld
    chmod +x parts/ld
    pack() { echo ".byte $1" | as -o member.o && ar rc packed.a member.o && rm member.o; }
    pack 1
    sweep a
    pack 2
    lists a
    pack 1
    sed -i s/1/2/ blob
    lists a
    edited=(as.rsp inner.rsp inner.specs macros.s main.c names rest parts/ld piped.in piped.inc)
    sed -i 's/1\b/2/' "${edited[@]}" strip.rsp
    run -1 gmpp diff --json
    jq -r '.remarks[].text' <<<"$output" | sort | diff - <(printf '%s\n' "${edited[@]/%/ differs}" 'typed.o differs' \
        'the options for fw.bin differ: v1 became v2' | sort)
}

@test "a macro in a pragma counts, and so does the place of a call that may ask for it" {
    printf 'fw: ; g++ -c $(BOARD).cc -o $@\n' >Makefile
    printf '#define N ONE\n#define ONE 1\n#pragma pack(N)\nint a;\n' >a.cc
    printf 'int line(int at = __builtin_LINE());\nint b = line();\n' >b.cc
    sweep a,b
    sed -i '1a // more' a.cc b.cc
    lists b
    sed -i 's/ONE 1/ONE 2/' a.cc
    lists 'a b'
}

@test "the path of a private copy is no change in a file that the build makes" {
    small
    echo 'MORE = -Wl,@ld.rsp' >>a.mk
    printf '%s\n' '-Wl,@ld.rsp: ; echo -L$(CURDIR) >ld.rsp' >>Makefile
    GMPP_TEST_ISOLATION=copy sweep a
    echo '# more' >>Makefile
    lists ''
}

@test "a revision's own files are not taken for its build's" {
    small
    printf '%s\n' 'list: fw ; cksum fw >$@; ls -A docs >>$@' 'fw: main.c ; gcc $< $(BOARD).obj -o $@' >Makefile
    echo 'int v = 1;' >v.c
    gcc -c v.c -o a.obj
    mv v.c ..
    cp a.obj b.obj
    mkdir docs
    echo 1 >docs/notes
    commit
    objcopy --redefine-sym v=w b.obj
    echo 2 >docs/notes
    commit
    sweep a,b
    lists b --since HEAD~
    [ "$(cat ../why)" = 'b: b.obj differs' ]
    touch docs/.hidden
    lists 'a b'
    rm docs/.hidden
    echo '# more' >>Makefile
    lists b --since HEAD~
}

@test "a board is listed if -Werror now stops it, or if its linker's variables differ" {
    small
    echo 'F += -Werror -DSPARE' | tee -a b.mk >>a.mk
    sweep a,b
    printf '#ifdef B\n#define SPARE 2\n#endif\n' >>h.h
    lists b
    grep 'SPARE.*redefined' ../why
    echo '#define H 0' >h.h
    echo 'export LD_RUN_PATH = /opt' >>a.mk
    lists a
}

@test "a copied record serves a patch to sources with no build, and a base that was built is kept" {
    small
    commit
    counted
    cp -r . ../copy
    rm -rf ./* .git .gitignore
    cp -r ../copy/. .
    sed -i 's/b = 1/b = 2/' main.c
    echo '#define H 0' >new.h
    git rm -q h.h
    sed -i 's/h\.h/new.h/' main.c
    commit
    lists b --trust
    lists b --trust --since HEAD~
    [ "$(cat ../why)" = 'b: main.c:2' ]
    [ ! -s ../builds ]
    counted
    lists b --since HEAD~
    [ ! -s ../builds ]

    echo 'F += -O2' >>a.mk
    # Where there is an overlay, a base must get one too.
    GMPP_TEST_ISOLATION=overlay counted || counted
    lists a --since HEAD
    [ "$(cat ../why)" = 'a: flags differ: added -O2' ]
    [ -s ../builds ]
    : >../builds
    run -1 gmpp diff --since HEAD --stat
    [[ $output == $'a:fw  changed  flags differ\nb:fw  same\n'* ]]
    [ ! -s ../builds ]
}

@test "a board that is new or broken has its own verdict, and bad input gives no list" {
    small
    commit
    counted
    echo c >>boards.txt
    echo 'F = -DC' >c.mk
    echo '$(error no such chip)' >b.mk
    run -0 --separate-stderr gmpp affected --json
    [ "$(jq -c '.[] | [.config, .variables.BOARD, .verdict]' <<<"$output" | xargs)" = '[b,b,unknown] [c,c,new]' ]
    [[ $stderr == *'no such chip'* ]]
    commit
    git checkout -q HEAD~ b.mk
    counted
    run -1 gmpp diff --since HEAD --stat
    [[ $output == *$'a:fw  same\nb:fw  unknown\nc:fw  same'* ]]
    lists c --since HEAD~

    run -2 gmpp affected --since nowhere
    [[ $output == *"no revision 'nowhere'" ]]
    git rev-parse HEAD >.git/shallow
    run -2 gmpp affected --since HEAD~
    [[ $output == *shallow* ]]
    echo z >boards.txt
    run -2 gmpp affected
}

@test "--cover finds a smallest set, where taking the richest board first would not" {
    printf 'fw: main.c ; gcc -D$(BOARD) -c $< -o $@\n' >Makefile
    for boards in 'a || c' 'a || c' 'a || d' 'b || c' 'b || c' 'b || e'; do
        printf '#if %s\nint v%d = 1;\n#endif\n' "$boards" $((++count))
    done >main.c
    sweep a,b,c,d,e
    sed -i 's/= 1/= 2/' main.c
    lists 'a b c d e'
    lists 'a b' --cover
    [ "$(head -1 ../why)" = 'a: adds main.c:2, main.c:5, main.c:8' ]
    lists '' --exclude '*.c'
}

@test "one board speaks for another only if they differ in no macro that the unit now names" {
    printf 'fw: main.c ; gcc -DON_$(BOARD) -c $< -o $@\n' >Makefile
    echo 'int v = 1;' >main.c
    sweep a,b,c
    echo 'int v = 2;' >main.c
    lists 'a b c'
    [ "$(xargs <../why)" = 'a: main.c:1 b: main.c:1 c: main.c:1' ]
    printf '#ifndef ON_b\nint more;\n#endif\n' >new.h
    printf 'int v = 1;\n#include "new.h"\n' >main.c
    lists 'a c'
}

@test "a moved __LINE__ is a change, and a file outside git may hide one" {
    small
    echo '-include .config' >>Makefile
    echo 'F += -DSPEED=1' | tee defconfig >.config
    printf '#ifdef A\nint line = __LINE__;\n#endif\n' >>main.c
    commit
    counted
    sed -i '1i /* more */' main.c
    lists a
    sed -i s/1/2/ defconfig
    for since in '' --since=HEAD; do
        lists 'a b' ${since:+"$since"}
        grep 'b: unknown: .config .* defconfig' ../why
        lists a --exclude defconfig ${since:+"$since"}
    done
}

@test "a base that would make another .config is not taken for the same" {
    printf 'preprocessed\n.config\n' >.gitignore
    printf 'include .config\nfw: main.c ; gcc -DSPEED=$(SPEED) -c $< -o $@\n.config: ; cp defconfig $@\n' >Makefile
    echo 'int speed = SPEED;' >main.c
    echo SPEED=1 >defconfig
    commit
    echo SPEED=2 | tee defconfig >.config
    sweep a
    lists a --since HEAD
}

@test "a revision has its own submodules, and git there lists its own files" {
    mkdir ../hal
    (cd ../hal && echo 'int gain = 1;' >gain.c && commit)
    small
    echo a >boards.txt
    echo 'MORE = $(filter-out main.c,$(shell git ls-files --recurse-submodules "*.c"))' >>a.mk
    commit
    git submodule -q add ../hal hal
    commit
    git mv hal moved
    commit
    (cd moved && echo 'int gain = 2;' >gain.c && commit)
    commit
    counted
    for step in '1 moved/gain.c:1' '3 new unit moved/gain.c'; do
        lists a --since "HEAD~${step%% *}"
        grep -F "a: ${step#* }" ../why
    done
    run -1 gmpp diff --since HEAD~2
    [[ $output == *'Gone unit: hal/gain.c'* ]]
    git update-index --cacheinfo "160000,$(git rev-parse HEAD),moved"
    git commit -qm lost
    run -2 gmpp affected --since HEAD
    [[ $output == *'submodule moved'*'not here'* ]]
}

# images TEXT...: those lines of a makefile follow a rule that links fw.
images() {
    printf '%s\n' 'fw: main.o ; gcc -nostdlib -static -Wl,-e0,-z,noexecstack $^ $(LIBS) -o $@' "$@" >Makefile
    echo 'int v = 1;' >main.c
}

# remarks 'TEXT...': diff has just those to say of the images.
remarks() {
    gmpp diff --json >../diff.json || [ $? = 1 ]
    [ "$(jq -r '.remarks[].text' ../diff.json | sort | xargs)" = "$1" ] || { cat ../diff.json && false; }
}

@test "a link's inputs are also what the driver adds, and what an archive or a script only names" {
    objects() { for name in member.o found.o 'a b'; do echo ".data; .long $1" | as -o "$name"; done; ar rcD lib/libfound.a found.o; }
    mkdir lib
    objects 1
    ar rcTD thin.a member.o
    echo 'INPUT("a b")' >more.ld
    echo 'v = 1;' >spec.ld
    printf '*link:\n+ spec.ld\n' >my.specs
    images 'export LIBRARY_PATH = lib' 'LIBS = -lfound thin.a more.ld -specs=my.specs'
    sed -i s/v/w/ main.c
    sweep a
    objects 2
    sed -i s/1/2/ spec.ld
    remarks 'a b differs lib/libfound.a differs member.o differs spec.ld differs'
}

@test "a file is followed through assembler macros, and into git config and date" {
    printf '.macro raw file\n.incbin "\\file"\n.endm\n.macro font name\nraw \\name\\().bin\n.endm\n' >macros.inc
    printf '.include "macros.inc"\n.data\nfont serif\n' >font.s
    echo 1 >serif.bin
    printf '[a]\nv = 2001\n' >settings
    echo 2001-01-01 >day
    images 'fw: font.o' 'CFLAGS = -DV=$(shell git config -f settings a.v) -DW=$(shell date -f day +%Y)'
    sweep a
    sed -i s/1/2/ serif.bin settings day
    remarks '-DV=2001 -DW=2001 became -DV=2002 -DW=2002 serif.bin differs'
}

@test "a mode or a link that a recipe packs counts, and so does a script that can no longer run" {
    mkdir root
    echo 1 >root/init
    ln -s one root/link
    printf '#!/bin/sh\n' >generate
    chmod +x generate
    images 'fw: | root.tar' 'root.tar: ; tar -cf $@ root' 'main.o: h.h' 'h.h: ; ./generate >$@'
    echo '#include "h.h"' >>main.c
    sweep a
    chmod -x generate
    lists a
    grep 'a: unknown' ../why
    chmod +x generate root/init
    ln -sf two root/link
    remarks 'root differs root/init differs'
}

@test "a script that a recipe tried in vain counts once it is there and can run" {
    images 'packed: fw ; cp $< $@; ./$(BOARD).sh || true' '.DEFAULT_GOAL = packed'
    echo 'echo more >>packed' >a.sh
    sweep a,b,c
    cp a.sh b.sh
    chmod +x a.sh b.sh
    lists 'a b'
}

@test "a new file counts if make would prefer it, a recipe lists it, or the build would have made it" {
    mkdir a common data
    cat >Makefile <<'END'
VPATH = a common
image: fw logo made ; cat $^ $(shell find data -type f) >$@
fw: main.c start.o marks.ld $(shell find a -name '*.S' -o -name 'x*.s') ; gcc $^ -o $@
made: ; echo 1 >$@
END
    echo 'int main(void) { return 0; }' >main.c
    echo '/* 1 */' | tee common/{start.s,marks.ld,logo} >data/one
    echo preprocessed | tee a/README >.gitignore
    commit
    sweep a
    gcc -S main.c -o a/main.s
    echo notes | tee NEWS >data/build.log
    [ "$(gmpp update 2>&1)" = '[1/1] a  up to date' ]
    rm a/main.s data/build.log
    for new in a/{start.s,marks.ld,logo,x.s} data/{de.po,.hidden} made; do
        echo "mark${#new} = 2;" >"$new"
        git add -f "$new"
        lists a
        run -1 grep unknown ../why
        git rm -qf "$new"
    done
    echo 2 >data/.hidden
    commit
    gmpp update
    lists a --since HEAD~
}

@test "a file that a patch removes or fills is noticed from a later record, however it was sought" {
    mkdir -p lib/one mods/old links empty
    ln -s ../lib/one links/to
    echo preprocessed >.gitignore
    cat >Makefile <<'END'
sought_a = $(wildcard ./lib//one/*.c)
sought_b = $(wildcard empty/../links/*/*.c)
sought_c = $(wildcard mods/*/)
sought_d = $(wildcard mods/*/.)
sought_e = $(shell test -s note && echo 1)
sought_f = $(wildcard mods/*/*.c)
fw: main.c ; gcc -DN=$(words $(sought_$(BOARD))) $< -o $@
END
    echo 'int main(void) { return N; }' >main.c
    touch lib/one/{old.c,README} mods/old/README note empty/README
    commit
    git rm -q lib/one/old.c mods/old/README
    echo 1 >note
    commit
    sweep a,b,c,d,e,f
    lists 'a b c d e' --since HEAD~
}

@test "a file or folder that was sought in vain counts, and so does a source that gives way to another" {
    mkdir common c
    echo preprocessed >.gitignore
    cat >Makefile <<'END'
VPATH = $(BOARD).v2 $(BOARD) common
fw: main.c made.ld $(shell find $(BOARD)-more -name '*.c' 2>/dev/null) ; gcc $^ -o $@
made.ld: ; cp $(BOARD).ld $@ 2>/dev/null || echo 'mark = 1;' >$@
END
    echo 'int main(void) { return 0; }' | tee common/main.c >c/main.c
    commit
    sweep a,b,c,d,e
    echo 'mark = 2;' >d.ld
    mkdir a.v2 b-more
    sed s/0/1/ common/main.c >a.v2/main.c
    echo 'int more;' >b-more/more.c
    rm c/main.c
    lists 'a b c d'
    run -1 grep -e unknown -e cannot ../why
}

@test "a tracked makefile counts, even if it looks like a depfile" {
    printf '%s\n' 'include deps' 'fw: main.o ; gcc $< -o $@' 'main.o: ; gcc -c $< -o $@' '.DEFAULT_GOAL = fw' >Makefile
    echo 'main.o: one.c' >deps
    echo 'int main(void) { return 1; }' >one.c
    sed s/1/2/ one.c >two.c
    commit
    sweep a
    echo 'main.o: two.c' >deps
    lists a
}

@test "a link to the image counts, and so does a prerequisite that nothing reads" {
    printf '%s\n' 'image: one two ; ln -s one $@' 'one two: main.c old.h ; gcc -DN=\"$@\" $< -o $@' >Makefile
    echo 'int main(void) { return *N; }' >main.c
    touch old.h
    sweep a
    rm old.h
    lists a
    touch old.h
    lists ''
    sed -i 's/-s one/-s two/' Makefile
    lists a
}

@test "objects that swap their sources make another image" {
    echo 'int w = 2;' >other.c
    images 'fw: two.o' 'main.o: main.c ; gcc -c $< -o $@' 'two.o: other.c ; gcc -c $< -o $@'
    sweep a
    sed -i 's/: main.c/: other.c/; t; s/: other.c/: main.c/' Makefile
    remarks 'fw is made from other files'
}

@test "in assembly and scripts a space may count and a comment does not; a place counts if it is in the code" {
    printf '%s\n' 'all: $(BOARD).out' 'asm.out: a.S ; gcc -c $< -o $@' 'gap.out: b.S ; gcc -c $< -o $@' \
        'script.out: fw.ld.S ; gcc -E -P -x c $< -o $@' 'file.out: file.c ; gcc -c $< -o $@' \
        'checked.out: add.c ; gcc -fsanitize=undefined -c $< -o $@' 'plain.out: add.c ; gcc -c $< -o $@' >Makefile
    printf '# one\n.byte 1,2\n' >a.S
    printf '.ifc a.b,a.b\n.byte 1\n.endif\n' >b.S
    echo 'SECTIONS { .data : { *(.data.rel) } }' >fw.ld.S
    echo '#include "one.h"' >file.c
    echo 'const char *f(void) { return __builtin_FILE(); }' | tee one.h >two.h
    echo 'int f(int x) { return x + 1; }' >add.c
    sweep asm,gap,script,file,checked,plain
    sed -i 's/one/two/; s/1,2/1, 2/; s/ifc a/& /; s/\.rel/ &/' a.S b.S fw.ld.S file.c
    sed -i '1i /* moved */' add.c
    lists 'checked file gap script'
}
