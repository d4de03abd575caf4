#!/usr/bin/env bats
# What a build writes outside the tree is thrown away or refused.
# shellcheck disable=SC2016,SC2154 # make expands these, and bats sets output

load common
load builds

# An overlay, a copy, and a copy where namespaces are forbidden.
forms=(auto copy bare)

# in_form FORM STATUS [ARGUMENT...]: runs gmpp on the tree. Any status will do for an empty one.
in_form() {
    local forbid='echo 0 | tee /proc/sys/user/max_{user,mnt}_namespaces >/dev/null && exec "$@"'
    if [ "$1" != bare ]; then
        run ${2:+"-$2"} gmpp run -C tree -o out --isolation "$1" "${@:3}"
    elif unshare -Ur bash -c "$forbid" - true 2>/dev/null; then
        run ${2:+"-$2"} unshare -Ur bash -c "$forbid" - gmpp run -C tree -o out "${@:3}"
    else
        in_form copy "${@:2}"
    fi
}

# Makes folders of the user's, each with a file and an empty folder.
surroundings() {
    export HOME=$PWD/home
    unset XDG_CACHE_HOME
    for place in home home/.cache beside far/away; do
        mkdir -p "$place/empty"
        echo precious >"$place/file"
    done
}

outside() {
    find home beside far tree -printf '%p %y %m %s %n %T@\n' | sort
}

@test "recipes change nothing outside the tree, in any way" {
    surroundings
    sources a.c
    script tree/spoil 'for d in "$HOME" "$HOME/.cache" ../beside "$@"; do' \
        'echo x >>$d/file; echo x >$d/new; truncate -s 1 $d/file; chmod 600 $d/file' \
        'touch $d/file; ln $d/file $d/hard; ln -s file $d/soft; mkdir $d/made; rmdir $d/empty' \
        'ln $d/file here && echo x >>here; rm -f here; mv $d/file $d/moved; rm $d/file' \
        'done; true'
    put Makefile "a.o: ; cc -c a.c; ./spoil $PWD/far/away $PWD/home"
    before=$(outside)
    for form in "${forms[@]}"; do
        in_form "$form" ''
        units a.c
        diff <(echo "$before") <(outside)
    done
}

@test "nor does a static program" {
    surroundings
    sources a.c
    cat >spoil.c <<'END'
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    while (--argc > 0 && chdir(argv[argc]) == 0) {
        write(open("file", O_WRONLY | O_APPEND), "x", 1);
        creat("new", 0666), truncate("file", 1), link("file", "hard"), symlink("file", "soft");
        mkdir("made", 0777), rmdir("empty"), rename("file", "moved"), unlink("file");
    }
    return argc;
}
END
    cc -static -w spoil.c -o spoil || skip 'no static C library'
    put Makefile "a.o: ; cc -c a.c; $PWD/spoil $PWD/far/away $PWD/home $PWD/tree ../beside"
    before=$(outside)
    for form in "${forms[@]}"; do
        in_form "$form" 0
        [[ $output != *'neither Landlock'* ]] || skip 'this kernel cannot confine a build'
        diff <(echo "$before") <(outside)
    done
}

@test "caches, temporary files and objects beside the tree need no option" {
    surroundings
    put a.c '#include "v.h"' 'int v = V;'
    name=gmpp-test-$$-$RANDOM
    makefile <<END
../obj/p.a: ../obj/sub/a.o ; ar rc \$@ \$<
../obj/sub/a.o: a.c
    mkdir -p ../obj/sub \$(HOME)/.cache/empty/tool ~/.tool
    echo '#define V \$(V)' >/tmp/$name && mv /tmp/$name /dev/shm/$name
    t=\$\$(mktemp) && mv /dev/shm/$name \$\$t && mv \$\$t ~/.tool/v
    cp ~/.tool/v ~/.cache/empty/tool/v && cp ~/.cache/empty/tool/v ../obj/v.h
    cc -I../obj -c a.c -o \$@
END
    make -sC tree V=1
    rm -r home/.tool
    before=$(outside && cksum obj/p.a obj/v.h obj/sub/a.o)
    for form in "${forms[@]}"; do
        in_form "$form" 0 -- V=2
        grep 'v = 2;' "$(text a.c)"
        [[ $output != *refused* ]]
        diff <(echo "$before") <(outside && cksum obj/p.a obj/v.h obj/sub/a.o)
    done
}

@test "a refusal that breaks the build is named, and --allow-write lifts it, for repeats too" {
    surroundings
    sources a.c
    put Makefile "a.o: ; cc -c a.c && echo x >>$PWD/far/away/file"
    in_form bare ''
    [ "$status" = 1 ] || skip 'a layer covers the folder here'
    says "refused a write to $PWD/far/away/file"
    says "--allow-write $PWD/far/away"
    for form in "${forms[@]}"; do
        in_form "$form" 0 --allow-write far/away
    done
    echo >>tree/Makefile
    gmpp update -o out
    [ "$(grep -c x far/away/file)" = 4 ]
}

@test "a refusal that the build ignores is a fault if a unit reads the file" {
    surroundings
    sources a.c
    echo '#define V 1' >far/v.h
    put Makefile "a.o: ; echo '#define V 2' >$PWD/far/v.h; cc -include $PWD/far/v.h -c a.c"
    in_form bare ''
    [ "$status" != 0 ] || skip 'a layer covers the folder here'
    says "refused a write to $PWD/far/v.h"
}

@test "a folder on another disk gets a layer once the build writes there" {
    sources a.c
    mkdir far
    ln -s "$PWD/far" tree/build
    put Makefile 'a.o: ; sed -i s/1/2/ build/v.h; flock build/lock cc -include build/v.h -DW=V -c a.c'
    echo 'int v = V;' >>tree/a.c
    unshare -Urm mount -t tmpfs far far || skip 'no namespace'
    run unshare -Urm sh -c 'mount -t tmpfs far far && echo "#define V 1" >far/v.h &&
        gmpp run -C tree -o out --isolation overlay && cat far/*'
    [[ $output != *'no overlay here'* ]] || skip 'no overlay'
    [ "${lines[-1]}" = '#define V 1' ]
    grep 'v = 2;' "$(text a.c)"
}

@test "to find and cp in a copy, what is beside the tree is no link; to git, nothing has changed" {
    need git
    mkdir -p a/1/2/3/4/5/6 lib/1/2/3/4/5/6 more
    touch a/1/2/3/4/5/6/a.src lib/1/2/3/4/5/6/b.src more/c.one more/d.two
    put Makefile 'all: ; cp -r ../more m; flock /tmp/$(LOCK) true' \
        '	git diff-index --quiet HEAD && touch e.clean' \
        '	for f in `find .. -name \*.src; find ../more -name \*.one; find . -name \*.two -o -name \*.clean`; do f=$${f##*/}; echo int i\; >$${f%.*}.c; cc -c $${f%.*}.c; done'
    touch -d yesterday tree/Makefile
    git -C tree init -q
    git -C tree add .
    git -C tree -c user.name=t -c user.email=t@t commit -qm t
    in_form bare 0 -- "LOCK=gmpp-test-$$-$RANDOM"
    units a.c b.c c.c d.c e.c
}

@test "a make beside a copy writes by its own path, and reads what the tree's build has made" {
    surroundings
    put v.h '#define V 1'
    mkdir tool sdk
    echo '#include "../tree/v.h"' >sdk/sdk.h
    printf '%s\n' '#include "v.h"' 'int v = V;' '#undef V' '#include "../sdk/sdk.h"' 'int w = V;' >beside/b.c
    touch home/.gitconfig
    echo 'b.o: ; cc -I. -c b.c -o $(CURDIR)/b.o' >beside/Makefile
    put Makefile 'all: ; git config --global a.b c; echo "#define V 2" >v.h' \
        '	cp $$(cd ../tool && cat ../tree/v.h >$$TMPDIR/v && echo $$TMPDIR/v) $(realpath ../beside)/v.h' \
        '	$(MAKE) -C ../beside'
    before=$(outside)
    in_form bare 0
    [ "$(grep -rh ' = 2;' out/default/units | xargs)" = 'int v = 2; int w = 2;' ]
    [[ $output != *refused* ]]
    diff <(echo "$before") <(outside)
}

@test "a build may clean the output folder away, or clone a repository of the tree" {
    need git
    sources a.c
    put Makefile 'a.o: ; $(FIRST) && cc -c a.c'
    cd tree
    git init -q
    git add .
    git -c user.name=t -c user.email=t@t commit -qm t
    gmpp run -- FIRST='git clone -q . twin'
    gmpp run -- FIRST='git clean -fdxq'
    cd preprocessed
    gmpp list -o .
    echo '[damaged' >>../.git/config
    run -2 gmpp affected --since HEAD
    says 'bad config'
}

@test "--allow-write opens a folder in the tree, and never the tree around it" {
    sources a.c
    mkdir tree/downloads
    put Makefile 'a.o: ; cc -c a.c -o downloads/a.o && touch stamp ../seen'
    for form in "${forms[@]}"; do
        in_form "$form" 0 --allow-write tree/downloads --allow-write .
        nm tree/downloads/a.o | grep a_v
        rm tree/downloads/a.o
        [ ! -e tree/stamp ]
    done
    in_form auto 2 --allow-write tree
    says --in-place
}

@test "a copy stops if a unit reads the original of a file that the build has changed" {
    sources a.c
    put v.h '#define V 1'
    put Makefile "a.o: ; echo '#define V 2' >v.h; cc -include $PWD/tree/v.h -c a.c"
    in_form copy 1
    says "absolute path ($PWD/tree/v.h)"
}

@test "a linked worktree's repository stays as it was" {
    need git
    surroundings
    sources a.c
    put Makefile 'a.o: a.c ; git describe --always --dirty; git config a.b c; cc -c a.c'
    mv tree far/main
    git -C far/main init -q
    git -C far/main add .
    git -C far/main -c user.name=t -c user.email=t@t commit -qm t
    git -C far/main worktree add -q ../../tree
    echo 'int more;' >>tree/a.c
    echo >>tree/Makefile
    before=$(outside)
    for form in "${forms[@]}"; do
        in_form "$form" 0
        run -1 gmpp diff -o out --since HEAD
        says more
        diff <(echo "$before") <(outside)
    done
}

@test "another revision is never checked out into a folder that is really written" {
    need git
    sources a.c
    put downloads/list old
    put Makefile 'a.o: ; cc -c a.c'
    git -C tree init -q
    git -C tree add .
    git -C tree -c user.name=t -c user.email=t@t commit -qm t
    put downloads/list new
    put downloads/more.c 'int more;'
    echo >>tree/Makefile
    before=$(snapshot)
    for form in auto copy; do
        in_form "$form" 0 --allow-write tree/downloads
        run -0 gmpp diff -o out --since HEAD
        [ "$(snapshot)" = "$before" ]
    done
}

@test "a kernel with neither Landlock nor namespaces is named in the summary" {
    need_strace
    sources a.c
    put Makefile 'a.o:'
    ASAN_OPTIONS=detect_leaks=0 run -0 strace -fo /dev/null -e trace=unshare,landlock_create_ruleset \
        -e inject=unshare,landlock_create_ruleset:error=ENOSYS gmpp run -C tree -o out
    says 'neither Landlock nor'
    units a.c
}

@test "what a build does to /tmp by name does not last" {
    put a.c '#include "v.h"' 'int v = V;'
    old=$(mktemp /tmp/gmpp-test.XXXXXX)
    echo precious >"$old"
    before=$(stat -c '%a %s %y' "$old")
    makefile <<END
a.o: a.c
    mkdir $old.d && echo '#define V 2' >$old && cp $old $old.d/v.h && rm $old
    cc -I$old.d -c a.c
END
    for form in "${forms[@]}"; do
        in_form "$form" 0
        [ "$(stat -c '%a %s %y' "$old")" = "$before" ]
        [ ! -e "$old.d" ]
        gmpp show -o out a.c | grep 'v = 2;'
    done
    rm "$old"
}

@test "a build that cannot be confined for want of descriptors says so" {
    unset MAKE44 # a log would show that name in place of make's path
    sources a.c
    put Makefile 'a.o:'
    for most in {12..32}; do
        run prlimit --nofile="$most" gmpp run -C tree -o out
        [[ $output != *'cannot confine'* ]] || says 'make: Too many open files'
    done
}

@test "a folder that a variable names needs no option, whether or not it is there yet" {
    surroundings
    sources a.c
    put Makefile 'a.o: ; mkdir -p $(OLD)/x $(NEW)/x && cp $(OLD)/file $(NEW)/x && cc -c a.c'
    export OLD=$PWD/far/away NEW=$HOME/.cache/empty/new/tool
    before=$(outside)
    for form in "${forms[@]}"; do
        in_form "$form" 0
        diff <(echo "$before") <(outside)
    done
}

@test "a file that is open for reading keeps its mode and times" {
    surroundings
    sources a.c
    printf '%s\n' '#include <sys/stat.h>' 'int main(void) { return fchmod(0, 0) & futimens(0, 0); }' |
        cc -xc - -o spoil
    put Makefile "a.o: ; $PWD/spoil <$PWD/far/away/file; cc -c a.c"
    before=$(outside)
    for form in "${forms[@]}"; do
        in_form "$form" 0
        diff <(echo "$before") <(outside)
    done
}
