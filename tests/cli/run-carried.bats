#!/usr/bin/env bats
# Files that an earlier build, or the user, left in the tree.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# A tree whose board.h comes from B by the rule that is given.
board_tree() {
    put main.c '#include "board.h"' 'int board = BOARD;' 'int main(void) { return 0; }'
    put Makefile 'prog: main.o ; cc -o $@ $^' 'main.o: board.h' \
        "${@:-board.h: ; echo '#define BOARD '\$(B) >\$@}"
}

# The same, by way of settings that the user may edit.
settings_tree() {
    board_tree 'board.h: settings ; sed "s/^/#define BOARD /" $< >$@' 'settings: ; echo $(B) >$@'
}

track() {
    git init -q tree
    git -C tree add .
}

# board_is VALUE [CONFIG]
board_is() {
    gmpp show -o out --config "${2:-default}" main.c | grep "board = $1;"
}

is_quiet() {
    [[ $output != *Kept* && $output != *'Made again'* && $output != *started* ]]
}

@test "a board keeps its generated header when the tree is built for another" {
    board_tree
    track
    make -s -C tree B=1
    preprocess 0 --each B=1,2
    rm tree/board.h
    make -s -C tree B=2
    board_is 1 1
    gmpp update -o out
    board_is 1 1
    board_is 2 2
}

@test "a built tree needs one attempt, and a half-cleaned one is right under --build too" {
    board_tree
    make -s -C tree B=1
    preprocess 0 -- B=1
    is_quiet
    rm tree/main.o tree/prog
    preprocess 0 --build 'B=2 && export B && make'
    says 'Made again as in a clean tree, and unlike what the tree has: board.h'
    board_is 2
    preprocess 0 -- B=2 -o board.h
    board_is 1
}

@test "a leftover that makes the build fail is made again" {
    board_tree
    put main.c '#include "board.h"' '#if BOARD != 2' '#error' '#endif' 'int board = BOARD;'
    put board.h '#define BOARD 1'
    preprocess 0 -- B=2 main.o
    board_is 2
}

@test "a link to a board's folder is made again" {
    put main.c '#include "board/b.h"' 'int board = BOARD;'
    put 1/b.h '#define BOARD 1'
    put 2/b.h '#define BOARD 2'
    put Makefile 'main.o: main.c | board' 'board: ; ln -s $(B) $@'
    track
    ln -s 1 tree/board
    preprocess 0 -- B=2
    board_is 2
}

@test "a file whose recipe fails is the user's, and what is made from it is still the build's" {
    board_tree 'board.h: parser.h ; (cat $<; echo "#define BOARD V+$(B)") >$@' \
        'parser.h: ; no-such-generator >$@'
    put parser.h '#define V 7'
    make -s -C tree B=1
    preprocess 0 -- B=2
    board_is '7 *+2'
}

@test "git's files stay, whoever owns the checkout" {
    board_tree
    put board.h '#define BOARD 5'
    track
    GIT_TEST_ASSUME_DIFFERENT_OWNER=1 preprocess 0 -- B=2
    board_is 5
    is_quiet
}

@test "settings from menuconfig are kept, built or not" {
    board_tree '-include .config' '.config: ; echo B=1 >$@' \
        'board.h: .config ; sed "s/B=/#define BOARD /" $< >$@'
    track
    make -s -C tree .config
    preprocess 0
    is_quiet
    put .config B=9
    preprocess 0
    says 'Kept as your settings, though a clean build would make others: .config'
    [[ $output != *started* ]]
    board_is 9
    make -s -C tree
    preprocess 0 --each CFLAGS=-DA,-DB --config with
    board_is 9 with--DB
}

@test "what configure wrote is kept, though make would run it with no options" {
    script tree/configure 'echo "#define BOARD ${1:-0}" >board.h' 'echo "CFLAGS = -DC=${1:-0}" >config.mk'
    board_tree 'include config.mk' 'board.h: ; ./configure'
    (cd tree && ./configure 4)
    preprocess 0
    exact main.c . cc -DC=4 main.c
    board_tree 'include config.mk'
    sed -i '/^board.h:/d' tree/Makefile
    preprocess 0
    is_quiet
    board_is 4
}

@test "a sweep gives each board its own settings if the tree's are some board's, and else fails" {
    settings_tree
    make -s -C tree B=2
    preprocess 0 --each B=1,2
    board_is 1 1
    board_is 2 2
    rm tree/settings
    make -s -C tree B=1
    gmpp update -o out
    board_is 2 2
    rm -r out
    put settings 9
    preprocess 1 --each B=1,2
    says 'each board would make its own settings'
    run -1 gmpp show -o out --config 2 main.c
    says 'each board would make its own settings'
    run -0 gmpp show -o out --config 2 --as-recorded main.c
    run -1 gmpp update -o out
    rm tree/settings
    gmpp update -o out
    run -0 gmpp show -o out --config 2 main.c
    says 'board = 2;'
}

# A library that the build enters only when its saved options change.
deps_tree() {
    sources main.c deps/dep.c
    put deps/Makefile 'libdep.a: dep.o ; ar rc $@ $^'
    put rules.mk 'LIBS = deps/libdep.a'
    makefile <<'END'
include rules.mk
prog: main.o ; cc -o $@ $^ $(LIBS)
-include saved
ifneq ($(SAVED),yes)
main.o: save
endif
save: ; echo SAVED=yes >saved && echo CFLAGS=$(CFLAGS) >>saved && $(MAKE) -C deps
END
}

@test "a library that the build enters only once gives its units, or the run fails" {
    deps_tree
    make -s -C tree
    preprocess 0
    target prog main.c deps/dep.c
    rm tree/saved
    make -s -C tree CFLAGS=-DV=1
    preprocess 1
    says 'make took deps/libdep.a as built, so units are missing'
}

@test "a script that skips what is there gives the clean tree's units" {
    board_tree
    script tree/build '[ -f board.h ] || echo "#define BOARD $1" >board.h' 'cc -c main.c'
    (cd tree && ./build 1)
    preprocess 0 --build './build 2'
    board_is 2
}

# guarded RECIPE: a tree with that recipe for board.h, or for inc/ that holds it.
guarded() {
    rm -rf tree out
    put main.c '#include "board.h"' 'int board = BOARD;'
    put 1/board.h '#define BOARD 1'
    put 2/board.h '#define BOARD 2'
    put Makefile 'main.o: main.c | first ; cc -Iinc -c $<' "first: ; $1"
}

@test "a recipe that leaves alone what is in its way gives the clean tree's units" {
    for recipe in 'cp -n $(B)/board.h .' '-ln -s $(B)/board.h .' '-ln $(B)/board.h .' 'ln -sf $(B) inc' \
        '-mkdir inc && cp $(B)/board.h inc' '[ -d inc ] || cp -r $(B) inc' \
        'tar -cC $(B) board.h | tar -x --skip-old-files'; do
        guarded "$recipe"
        make -s -C tree B=1
        preprocess 0 -- B=2
        board_is 2
    done
    guarded 'grep -qs BOARD board.h || cat $(B)/board.h >>board.h'
    track
    make -s -C tree B=1
    preprocess 0 -- B=2
    board_is 2
}

@test "the edited copy of a fixed file is kept, whatever guards the copying" {
    for recipe in 'test -f board.h || cp 1/board.h board.h' '@cp -n 1/board.h board.h'; do
        guarded "$recipe"
        put board.h '#define BOARD 7'
        preprocess 0
        says 'Kept as your settings'
        board_is 7
    done
}

@test "one run keeps a tool's cache and names it, and a sweep gives each board its own" {
    put main.c 'int board = BOARD;'
    script tree/build 'v=$(head -n 1 config.cache) || v=$B' 'printf "%s\n" $v $B >config.cache' \
        'cc -DBOARD=$v -c main.c'
    (cd tree && B=2 ./build)
    preprocess 0 --build 'B=1 ./build'
    says 'Kept as your settings, as the real build would: config.cache'
    preprocess 0 --each B=1,2 --build ./build
    board_is 1 1
    board_is 2 2
    rm -r out
    put config.cache 9
    preprocess 1 --each B=1,2 --build ./build
    says 'each board would make its own config.cache'
}

@test "a cache that a tool only tests for is tried too" {
    put main.c 'int board = BOARD;'
    script tree/build '[ -f coredata.dat ] || { echo $B >coredata.dat && echo $B >flags; }' \
        'cc -DBOARD=$(cat flags) -c main.c'
    (cd tree && B=1 ./build)
    preprocess 0 --each B=1,2 --build ./build
    board_is 2 2
}

@test "an edited header is named when another file's recipe writes it again" {
    board_tree 'board.h: stamp' 'stamp: ; echo "#define BOARD 1" >board.h && touch $@'
    make -s -C tree
    put board.h '#define BOARD 7'
    preprocess 0
    says 'Made again as in a clean tree, and unlike what the tree has: board.h'
}

@test "in git, a sweep also tries what a makefile's shell command has remembered" {
    put main.c 'int board = BOARD;'
    put Makefile 'CFLAGS := -DBOARD=$(shell cat .board || echo $(B) | tee .board)' main.o:
    track
    make -s -C tree B=1
    preprocess 0 --each B=1,2
    board_is 2 2
}

@test "--clean leaves out what git ignores, and keeps a new file" {
    settings_tree
    put .gitignore settings board.h out
    sed -i 's/^prog: main.o/& new.o/' tree/Makefile
    run -2 gmpp run -C tree -o out --clean
    says 'it needs a checkout'
    track
    sources new.c
    make -s -C tree B=1
    preprocess 0 --clean -- B=2
    board_is 2
    target prog main.c new.c
    for _ in 1 2; do
        gmpp run -C tree -o tree/out --clean --isolation "${GMPP_TEST_ISOLATION:-auto}" -- B=2
    done
    run -2 gmpp run -C tree -o out --clean --in-place
}

@test "--in-place can hide nothing, so it names a header of other variables" {
    board_tree
    gmpp run -C tree -o out --in-place -- B=1
    gmpp run -C tree -o out --in-place -- B=1
    run -1 gmpp run -C tree -o out --in-place -- B=2
    says 'make took board.h as up to date'
}

@test "--clean removes nothing from a folder in which writes are real" {
    board_tree
    put .gitignore cache
    track
    put cache/real/file kept
    preprocess 0 --clean --allow-write tree/cache/real -- B=1
}

@test "a makefile that is written on every run is nobody's settings" {
    board_tree 'include board.mk' 'board.h: ; echo "#define BOARD $(M)" >$@' 'FORCE:' \
        'board.mk: FORCE ; echo M=$(B) | cmp -s - $@ || echo M=$(B) >$@'
    make -s -C tree B=3
    preprocess 0 --each B=1,2
    [[ $output != *Kept* ]]
    board_is 2 2
}

@test "a makefile that one make writes for another is tried too" {
    sources main.c
    put Makefile 'all: sub.mk ; $(MAKE) -f sub.mk' 'sub.mk: ; echo "main.o: CFLAGS = -DV=$(B)" >$@' \
        '	echo "main.o: main.c" >>$@'
    make -s -C tree B=1
    preprocess 0 --each B=2,1
    gmpp show -o out --config 2 main.c | grep 'main_v = 2'
}

@test "a configured tree with a generated header needs one attempt" {
    board_tree
    track
    make -s -C tree B=1 board.h
    preprocess 0 -- B=1
    is_quiet
}

@test "a board keeps its own link when the tree's is moved or removed" {
    put main.c '#include "board/b.h"' '#include "pins.h"' 'int board = BOARD + PINS;'
    for b in 1 2; do
        put $b/b.h "#define BOARD $b"
        put $b/pins.h "#define PINS ${b}0"
    done
    put Makefile 'main.o: main.c pins.h | board' 'board: ; ln -s $(B) $@' 'pins.h: ; ln -s $(B)/$@ $@'
    track
    make -s -C tree B=1
    preprocess 0 --each B=1,2
    rm tree/board tree/pins.h
    board_is '1 + 10' 1
    make -s -C tree B=2
    board_is '1 + 10' 1
    put 1/b.h '#define BOARD 3'
    gmpp update -o out
    board_is '3 + 10' 1
}

@test "answers outlive the build folder of a built tree" {
    put main.c '#include "board.h"' '#include "own.h"' 'int board = BOARD + OWN;'
    put own.h '#define OWN 1'
    put Makefile 'all: ; mkdir -p obj/gen && $(MAKE) -C obj -f ../sub.mk'
    put sub.mk 'main.o: ../main.c gen/board.h ; cc -Igen -c $<' 'gen/board.h: ; echo "#define BOARD $(B)" >$@'
    make -s -C tree B=1
    preprocess 0 -- B=1
    rm -r tree/obj
    board_is '1 + 1'
    put own.h '#define OWN 2'
    board_is '1 + 2'
    gmpp update -o out
    run -0 gmpp show -o out main.c
    says 'board = 1 + 2'
    put own.h '#define OWN 3'
    board_is '1 + 3'
}

@test "a folder that a rule fills is made again, unless it holds a file of the user's" {
    board_tree
    put Makefile 'main.o: main.c | gen ; cc -Igen -c $<' 'gen: ; mkdir $@ && echo "#define BOARD $(B)" >$@/board.h'
    make -s -C tree B=1
    preprocess 0 -- B=2
    board_is 2
    put gen/mine.h 'int mine;'
    echo '#include "mine.h"' >>tree/main.c
    preprocess 0 -- B=1
    exact main.c . cc -Igen main.c
}

@test "a program that skips what is there gives the clean tree's units" {
    need perl
    board_tree
    put build.pl '-e "board.h" or system "echo \\#define BOARD $ARGV[0] >board.h";' 'exec "cc -c main.c";'
    (cd tree && perl build.pl 1)
    preprocess 0 --build 'perl build.pl 2'
    board_is 2
}

@test "a sweep fails if a board reads what only another board's build makes" {
    put main.c '#if __has_include("radio.h")' '#include "radio.h"' '#endif' 'int board;'
    put Makefile 'main.o: $(if $(filter 2,$(B)),radio.h)' 'radio.h: ; echo "int radio;" >$@'
    preprocess 0 --each B=1,2
    make -s -C tree B=2
    preprocess 1 --each B=1,2
    says "board '1' reads radio.h and does not make it, but a build for '2' left it"
}

@test "an answer is stale when the user edits the copy of a template, or removes their own" {
    board_tree 'board.h: ; cp default.h $@'
    put default.h '#define BOARD 1'
    preprocess 0 --each B=1
    make -s -C tree
    gmpp show -o out main.c
    preprocess 0 --each B=1
    put board.h '#define BOARD 7'
    run -1 gmpp show -o out main.c
    says 'board.h has changed'
    gmpp update -o out
    board_is 7 1
    rm tree/board.h
    run -1 gmpp show -o out main.c
    says 'board.h has changed'
}

@test "a built library whose rule has no prerequisites needs no real compile" {
    sources main.c lib/a.c
    echo 'int use(void) { extern int lib_a_v; return lib_a_v; }' >>tree/main.c
    put lib/Makefile 'lib.a: a.o ; ar rc $@ $^'
    put Makefile 'prog: main.o lib/lib.a ; cc -o $@ $^' 'lib/lib.a: ; $(MAKE) -C lib'
    make -s -C tree
    preprocess 0
    target prog main.c lib/a.c
    really_compiled 0
}

@test "a script that goes by a stamp or a folder gives the clean tree's units" {
    board_tree
    script tree/build '[ -f stamp ] || { : >stamp && echo "#define ONE $1" >board.h; }' \
        '[ -d gen ] || { mkdir gen && echo "#define BOARD ONE + $1" >gen/more.h; }' \
        'cc -include gen/more.h -c main.c'
    track
    (cd tree && ./build 1)
    preprocess 0 --build './build 2'
    board_is '2 + 2'
}

@test "a makefile that goes by a stamp, a folder or a program's test gives the clean tree's units" {
    board_tree 'board.h: ;' 'CFLAGS = -include gen/more.h -include last.h' \
        '$(if $(wildcard .done),,$(shell date >.done; echo "#define ONE $(B)" >one.h))' \
        '$(if $(wildcard gen),,$(shell mkdir gen; echo "#define TWO $(B)" >gen/more.h))' \
        '$(shell ls last.h >/dev/null || echo "#define BOARD ONE + TWO + $(B)" >last.h)'
    put board.h '#include "one.h"'
    track
    make -sC tree B=1
    preprocess 0 -- B=2
    board_is '2 + 2 + 2'
}

@test "a secondary source is made again though its object is there" {
    sources main.c
    put Makefile 'prog: main.o k.o ; cc -o $@ $^' 'k.c: ; echo "int k = $(B);" >$@' .SECONDARY:
    make -sC tree B=1
    preprocess 0 -- B=2
    grep 'k = 2' "$(text k.o)"
}

@test "a sweep fails if a board compiles what another board's script copied" {
    sources a/k.c b/k.c b/j.c
    script tree/build 'mkdir -p out && cp $B/* out && cc -c out/*.c'
    track
    (cd tree && B=b ./build)
    preprocess 1 --build ./build --each B=a,b
    says "board 'a' reads out/j.c"
}

@test "a header in a build folder beside the tree is made again" {
    board_tree
    put Makefile '../obj/main.o: main.c ../obj/board.h ; cc -I../obj -c $< -o $@' \
        '../obj/board.h: ; mkdir -p ../obj && echo "#define BOARD $(B)" >$@'
    make -s -C tree B=1
    preprocess 0 -- B=2
    board_is 2
    grep 'BOARD 1' obj/board.h
}

@test "outside git, a wildcard's header is made again, and a mere prerequisite costs no new start" {
    put main.c '#include "plain.h"' '#include "made.h"' 'int v = V;'
    put plain.h '#define PLAIN'
    put made.h '#define V 1'
    makefile <<'END'
H := made.h
$(if $(wildcard $(H)),,$(shell echo '#define V $(V)' >$(H)))
main.o: main.c plain.h
    cc -c $(firstword $(wildcard $^))
END
    preprocess 0 --explain -- V=2
    grep -F 'int v = 2;' out/default/units/main.i
    [[ $output != *plain.h* ]]
}

@test "an empty template is not taken for a stamp" {
    put main.c '#include "plain.h"'
    put plain.h '#define PLAIN'
    touch tree/empty.in
    put Makefile 'main.o: main.c ; test -f empty.in && cat empty.in >empty && cc -c main.c'
    preprocess 0 --explain
    [[ $output != *'starting again'* ]]
}

@test "a dummy in a depfile's place holds no settings" {
    sources main.c
    put main.Po '# dummy'
    touch tree/config.status
    makefile <<'END'
main.o: main.c ; cc -MD -MF main.Po -c main.c
main.Po: ; echo '# dummy' >$@
include main.Po
END
    preprocess 0 --explain
    is_quiet
}

@test "a project that was unpacked inside a checkout is taken to be outside git" {
    sources main.c util.c
    put Makefile 'prog: $(patsubst %.c,%.o,$(wildcard *.c)) ; cc -o $@ $^'
    mkdir outer
    mv tree outer
    touch outer/README
    git init -q outer
    git -C outer add README
    run -0 gmpp run -C outer/tree -o out --explain
    [[ $output != *'starting again'* ]]
    GIT_CEILING_DIRECTORIES=/nowhere:$PWD/outer run -2 gmpp run -C outer/tree -o out --clean
    says 'needs a checkout'
}

@test "a make that would never end without a hidden file is stopped" {
    board_tree 'include settings.mk' 'settings.mk: $(if $(wildcard board.h),,FORCE) ; touch $@' 'FORCE:'
    touch tree/settings.mk
    track
    put board.h '#define BOARD 1'
    preprocess 0
    board_is 1
    put Makefile 'all: ; $(MAKE)'
    preprocess 1
    says 'make has started itself 100 times over'
}

@test "what kbuild and its kin leave in a checkout costs no new start" {
    put main.c '#include "board.h"' '#include "version.h"' 'int board = BOARD;'
    put tool/Makefile 'all: lex.c ; @:' 'lex.c: ; echo "int lex;" >$@'
    makefile <<'END'
all: lib.a
include auto.mk
auto.mk: ; $(MAKE) -C tool; echo '#define BOARD 1' >new; [ "$$(cat board.h)" = "$$(cat new)" ] || mv new board.h; echo A=1 >$@
lib.a: main.o empty.a ; ar rcT $@ $^
empty.a: FORCE ; $(if $(wildcard $@),,ar rc $@)
main.o: main.c version.h release ; cc -DR=$(shell cat release) -c $<
version.h: release ; sed 's|^|// |' $< >$@
release: FORCE ; git rev-parse HEAD >tmp; cmp -s tmp $@ || mv tmp $@
FORCE:
END
    track
    git -C tree -c user.name=n -c user.email=n@n commit -qm one
    make -s -C tree
    git -C tree -c user.name=n -c user.email=n@n commit -qm two --allow-empty
    preprocess 0 --explain
    [[ $output != *'starting again'* ]]
    board_is 1
    sed -i 's/^release:.*/release: FORCE ; test -f $@ || { git rev-parse HEAD >tmp; mv tmp $@; }/' tree/Makefile
    echo mine >tree/release
    preprocess 0
    says 'Kept as your settings, though a clean build would make others: release'
}

@test "a makefile that is made from the user's header holds no settings of its own" {
    put main.c '#include "local.h"' 'int board = BOARD + MORE;'
    put Makefile 'main.o: main.c ; cc $(F) -c main.c' '-include f.mk' \
        'f.mk: Makefile ; cat local.h | sed "s/#define MORE /F=-DBOARD=/" >$@'
    track
    put local.h '#define MORE 7'
    make -s -C tree
    preprocess 0
    board_is '7 + 7'
    [[ $output != *Kept* ]]
}
