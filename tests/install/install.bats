#!/usr/bin/env bats
# Installs from a clone, the tarball and the package, deletes the sources, and uses what is left.
# Everything runs as a user who is not root. The package is unpacked, not given to dpkg.

bats_require_minimum_version 1.5.0

as_user() {
    local drop=()
    ((EUID)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${drop[@]}" env -i HOME="$home" PATH="${root:+$root/bin:}$PATH" LC_ALL=C "$@"
}

build() {
    as_user make -j"$(nproc)" CFLAGS=-O0 "$@"
}

# The origin is a new repository of the working tree, so that what is not yet committed is tried.
make_clone() {
    as_user mkdir origin
    tar -C "$BATS_TEST_DIRNAME/../.." -c --anchored --exclude=./{.git,build} . | as_user tar -C origin -x
    as_user git -C origin init -q
    as_user git -C origin add .
    as_user git -C origin -c user.name=test -c user.email=test@example.invalid commit -q -m test
    as_user git clone -q "file://$home/origin" clone
}

setup_file() {
    home=$(realpath "$(mktemp -d)")
    export home
    ((EUID)) || chown 65534:65534 "$home"
    cd "$home" || return
    make_clone
    # shellcheck disable=SC2088 # as zsh and dash pass it
    build -C clone install dist deb PREFIX='~/from-clone'
    as_user dpkg-deb -x clone/build/gmpp_*.deb from-deb
    as_user mv clone/build/gmpp_*.deb gmpp.deb
    as_user tar -xf clone/build/gmpp-*.tar.gz
    build -C gmpp-*/ install DESTDIR="$home/it's staged" PREFIX=/opt/gmpp
    as_user mv "it's staged/opt/gmpp" from-tarball

    build -C clone install PREFIX="$home/removed"
    as_user touch removed/bin/other removed/share/gmpp/profiles/own.profile
    build -C clone uninstall PREFIX="$home/removed"
    as_user cp -R clone/examples/mcp clone/examples/conduits .
    rm -rf origin clone gmpp-*/
}

teardown_file() {
    rm -rf "$home"
}

# Uses the installation at $root on trees of its own.
use() {
    cd "$(as_user mktemp -d -p "$home")" || return
    as_user cp -R "$home/mcp" "$home/conduits" .
    [ "$(as_user id -u)" != 0 ]
    [ "$(as_user sh -c 'command -v gmpp')" = "$root/bin/gmpp" ]

    as_user gmpp run -C conduits -o out
    output=$(as_user gmpp list -o out --target udp/ping --json | jq -r '.[] | select(.source == "ping.c") | .output')
    as_user make -s -C conduits udp/courier_config.h
    (cd conduits && as_user cc -Iudp -O2 -Wall -E ping.c) | cmp - "$output"

    # The firmware needs the profiles, and `make preprocess` the fragments.
    line=$(as_user gmpp fragment)
    [ "$line" = "include $root/share/gmpp/mk/preprocess.mk" ]
    echo "$line" >>mcp/Makefile
    as_user make -C mcp preprocess
    [ "$(as_user gmpp list -o mcp/preprocessed --json | jq length)" = 28 ]

    as_user gm-route --help >/dev/null
    cmp "$BATS_TEST_DIRNAME/../../src/gm/route/gmroute.c" "$root/share/gmpp/route/gmroute.c"
    for program in gmpp gm-route; do
        zcat -f "$root/share/man/man1/$program".1* | grep -qi "^\.TH \"\?${program/-/.*}"
        [ -s "$root/share/bash-completion/completions/$program" ]
        [ -s "$root/share/zsh/$1/_$program" ]
    done
}

@test "installed from a clone" {
    root=$home/from-clone use site-functions
}

@test "installed from the tarball, within DESTDIR, and then moved" {
    root=$home/from-tarball use site-functions
}

@test "unpacked from the package" {
    root=$home/from-deb/usr use vendor-completions
}

@test "the package names what it needs, and holds only root's files under /usr" {
    depends=$(dpkg-deb -f "$home/gmpp.deb" Depends)
    for package in libc6 libjansson4 make cpp; do [[ ", $depends" == *", $package"* ]]; done
    [ "gmpp $(dpkg-deb -f "$home/gmpp.deb" Version)" = "$("$home/from-deb/usr/bin/gmpp" --version)" ]
    run -1 grep -Ev '^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) root/root .* \./(usr/.*)?$' \
        <(dpkg-deb -c "$home/gmpp.deb")
}

@test "uninstall removes all that install put there, and nothing else" {
    cd "$home/removed"
    [ "$(find . -type f | sort | paste -s)" = $'./bin/other\t./share/gmpp/profiles/own.profile' ]
    [ ! -e lib/gmpp ]
    [ ! -e share/doc/gmpp ]
}
