#!/usr/bin/env bats
# The OpenCL profiles, held against clang's OpenCL front end.

load common

versions='1.0 1.1 1.2 2.0 3.0'

# Prints its input less all white space, which is where two preprocessors may differ.
squeeze() {
    grep -v '^# [0-9]' | tr -d ' \t\n'
}

# by_gmpp GMPP-ARGUMENTS...
by_gmpp() {
    gmpp cc "$@" >&2 && squeeze <"$(gmpp list --json | jq -r '.[0].output')"
}

# by_clang DEVICE-VERSION FLAGS...: clang is no device's compiler, so it needs telling which one.
by_clang() {
    local device=(-D"__OPENCL_VERSION__=${1/./}0")
    [[ $1 != 1.[01] ]] || device+=(-U__OPENCL_C_VERSION__)
    clang -x cl -cl-no-stdinc -target spir -cl-std="CL$1" "${device[@]}" "${@:2}" -E | squeeze
}

# agree DEVICE-VERSION FLAGS...
agree() {
    need clang
    ours=$(by_gmpp --profile "opencl-$1" -- "${@:2}")
    theirs=$(by_clang "$@")
    printf '%s\n  gmpp:  %s\n  clang: %s\n' "$*" "$ours" "$theirs"
    [ -n "$theirs" ]
    [ "$ours" = "$theirs" ]
}

write_kernel() {
    cat >k.cl <<'END'
device=__OPENCL_VERSION__; language=__OPENCL_C_VERSION__;
CL_VERSION_1_0, CL_VERSION_1_1, CL_VERSION_1_2, CL_VERSION_2_0, CL_VERSION_3_0;
__STDC__, __STDC_VERSION__, __ENDIAN_LITTLE__, __FAST_RELAXED_MATH__; // a comment
int linux, unix, i386, __linux__, __x86_64__, __STDC_IEC_559__;
#pragma OPENCL EXTENSION all : disable
#define R 0
char trigraph[] = "??!", not_raw[] = R"(x)";
END
}

@test "each profile gives what clang gives" {
    write_kernel
    for version in $versions; do agree "$version" k.cl; done
    agree 1.2 -cl-fast-relaxed-math -cl-mad-enable -Dunix=2 k.cl
}

# named_by_clang VERSION: the constants that clang's own header adds for that version.
named_by_clang() {
    clang -x cl -target spir -cl-std="CL$1" -Xclang -cl-ext=-all -dM -E /dev/null |
        awk '$2 ~ /^[A-Z][A-Za-z0-9_]*$/ && $2 !~ /^CL_VERSION/ { print $2 }'
}

@test "each version has the constants that clang has, with the same values and types" {
    need clang
    named_by_clang 3.0 | sed 's/.*/#ifdef &\n"&" &\n#endif/' >k.cl
    for pair in 1.0:1.0 1.1:1.1 1.2:1.2 2.0:2.0 3.0:3.0 3.0:1.2; do
        version=${pair#*:}
        gmpp cc --profile "opencl-${pair%:*}" -- -cl-std="CL$version" -P k.cl
        grep . "$(gmpp list --json | jq -r '.[0].output')" >ours
        diff <(cut -d '"' -f 2 ours) <(named_by_clang "$version")
        # Each name is compared with our text for it. Those that equal nothing are left out.
        grep -v -e NULL -e NAN\" ours |
            sed -E 's/"(.*)" (.*)/constant int is_\1 = \1 == (\2) \&\& sizeof(\1) == sizeof(\2);/' >same.cl
        clang -x cl -target spir -cl-std="CL$version" -w -S -emit-llvm same.cl
        [ "$(grep -c '^@is_.* i32 1,' same.ll)" = "$(wc -l <same.cl)" ]
    done
}

@test "a device takes -cl-std up to its own version" {
    write_kernel
    agree 1.1 -cl-std=CL1.0 k.cl
    agree 1.2 -cl-std=CL1.1 k.cl
    agree 2.0 -cl-std=cl1.2 k.cl
    for version in $versions; do agree 3.0 -cl-std="CL$version" k.cl; done
}

@test "with no profile named, -cl-std chooses one, or else it is 1.2" {
    write_kernel
    [[ $(by_gmpp -- k.cl) == 'device=120;language=120;'* ]]
    [[ $(by_gmpp -- -cl-std=CL1.1 k.cl) == 'device=110;language=__OPENCL_C_VERSION__;'* ]]
    [[ $(by_gmpp -- -cl-std=CL3.0 k.cl) == 'device=300;language=300;'* ]]
}

@test "a -cl-std that the device lacks, or that does not exist, is refused" {
    write_kernel
    run ! gmpp cc --profile opencl-1.1 -- -cl-std=CL2.0 k.cl
    [[ $output == *'use the profile opencl-2.0'* ]]
    for value in CL2.1 CL1.3 CL4.0 CL120 CLC++ 1.2 CL1.2.1 ''; do
        run ! gmpp cc --profile opencl-3.0 -- -cl-std="$value" k.cl
        [[ $output == *'-cl-std is one of'* ]]
    done
}

@test "the host's headers are out of a kernel's reach" {
    echo '#include <stdio.h>' >k.cl
    run -1 gmpp cc -- k.cl
    [[ $output == *stdio.h* ]]
}

@test "the example prints from 1.2 on, unless NDEBUG or NPRINT is defined" {
    cp "$TOP"/examples/opencl/print.h .
    echo '#include "print.h"' >k.cl
    echo 'PRINT("0");' >>k.cl
    printing='printf("0");' silent=';'
    for count in 1 2 3 4 5 6 7 8 9; do
        echo "PRINT$count(\"$count\", $(seq -s , "$count"));" >>k.cl
        printing+="printf(\"$count\",$(seq -s , "$count"));" silent+=';'
    done
    for version in 1.2 2.0 3.0; do [ "$(by_gmpp --profile "opencl-$version" -- k.cl)" = "$printing" ]; done
    for flag in -cl-std=CL1.0 -cl-std=CL1.1 -DNDEBUG -DNPRINT; do
        [ "$(by_gmpp -- "$flag" k.cl)" = "$silent" ]
    done
}

@test "the example kernel is valid in every version" {
    kernel=$TOP/examples/opencl/blur.cl
    for version in $versions; do
        agree "$version" "$kernel"
        clang -x cl -target spir -cl-std="CL$version" -Wall -Werror -fsyntax-only "$kernel"
    done
}
