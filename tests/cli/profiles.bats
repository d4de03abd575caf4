#!/usr/bin/env bats
# Profiles: GNU cpp standing in for compilers that cannot run here.
# shellcheck disable=SC2016 # make expands these
load common
load builds

# tokens NAME: prints a unit's text with no line markers and single spaces.
tokens() {
    grep -v '^#' "$(text "$1")" | tr -s ' \n' ' ' | sed 's/^ //; s/ $//'
}

@test "the LANai compilers define their own macros and none of the host's" {
    put m.c 'lanai __lanai __lanai__ lanai3 lanai7 __GNUC__ __GNUC_MINOR__ __OPTIMIZE__ __STRICT_ANSI__'
    put types.c '__STDC__ __STDC_VERSION__ __SIZE_TYPE__ __PTRDIFF_TYPE__ __WCHAR_TYPE__' \
        "#if '\\377' < 0" signed '#endif'
    put host.c 'linux unix __linux__ __x86_64__ __ELF__ __LP64__ _STDC_PREDEF_H __STDC_HOSTED__' \
        '#if #cpu(x86_64) || #system(linux) || defined __has_include' leak '#endif'
    put s.S 'lanai __lanai __lanai__ __ASSEMBLER__ __GNUC__'
    makefile <<'END'
all:
    lanai-gcc -O4 -m9.0 -c m.c -o 9.o
    lanai-gcc -ansi -c m.c -o ansi.o
    lanai3-gcc -m4.1 -c m.c -o 3.o
    lanai7-gcc -c m.c -o 7.o
    lanai-gcc -c types.c host.c s.S
END
    preprocess 0
    says 'with the profile lanai3'
    [ "$(tokens 9.o)" = '1 1 1 lanai3 lanai7 2 95 1 __STRICT_ANSI__' ]
    [ "$(tokens ansi.o)" = 'lanai 1 1 lanai3 lanai7 2 95 __OPTIMIZE__ 1' ]
    [[ $(tokens 3.o) == 'lanai __lanai __lanai__ 1 lanai7 2 '* ]]
    [[ $(tokens 7.o) == 'lanai __lanai __lanai__ lanai3 1 2 '* ]]
    [ "$(tokens types.c)" = '1 199409L long unsigned int long int int signed' ]
    [ "$(tokens host.c)" = "$(head -n 1 tree/host.c)" ]
    [ "$(tokens s.S)" = '1 1 1 1 __GNUC__' ]
}

@test "no host header is found, and -B is not followed" {
    put a.c '#include <stdio.h>'
    script old/cc1 'touch followed'
    put Makefile "a.o: ; /gone/lanai-gcc -B$PWD/old/ -c a.c"
    preprocess 1
    says 'stdio.h'
    put inc/stdio.h 'int own;'
    put Makefile "a.o: ; /gone/lanai-gcc -B$PWD/old/ -nostdinc -Iinc -c a.c"
    preprocess 0
    [ "$(tokens a.c)" = 'int own;' ]
}

@test "the whole toolchain may be missing or foreign, under any variable, with prebuilt images" {
    sources x.c one.c
    put crt0.S 'nop'
    mkdir old
    printf '\177ELF\1\2\1\0\0\0\0\0\0\0\0\0\0\2\0\2' | tee old/lanai-gcc >old/lanai-strip
    chmod +x old/lanai-gcc
    makefile <<'END'
export PATH = $(WHERE):/bin:/usr/bin
XC = $(WHERE)/lanai-gcc
all: fw.4.dat fw.9.dat one
x.%.o: x.c ; $(XC) -o $@ -m$*.0 -DV=$* -c $<
start.o: crt0.S ; $(XC) -c $< -o $@
fw.%.dat: x.%.o start.o
    lanai-ar rc lib$*.a $< && lanai-ranlib lib$*.a
    lanai-ld -r -o all$*.o start.o lib$*.a
    $(XC) -nostdlib -o fw.$* all$*.o -lgcc
    lanai-strip fw.$*; $(WHERE)/lanai-size fw.$*
    lanai-objcopy -O binary fw.$* $@
one: one.c crt0.S ; lanai-gcc -nostdlib crt0.S one.c -o $@ -lgcc && lanai-strip $@
END
    echo prebuilt | tee tree/one >tree/fw.9.dat
    for where in /gone/bin "$PWD/old"; do
        preprocess 0 -- WHERE="$where"
        target fw.4.dat x.c crt0.S
        target fw.9.dat x.c crt0.S
        target one one.c crt0.S
        grep 'x_v = 9' out/default/targets/fw.9.dat/x.i
    done
    before=$(snapshot)
    run -0 gmpp run -C tree -o out --in-place -- WHERE=/gone/bin
    target fw.4.dat x.c crt0.S
    [ "$(snapshot)" = "$before" ]
}

@test "an absent compiler still makes dependencies, preprocesses and tells its version" {
    put a.c '#ifdef lanai' '#include "card.h"' '#endif' 'char *v = VERSION;'
    put card.h ''
    makefile <<'END'
a.o: a.c
    grep card.h a.d
    test "$$(echo __GNUC_MINOR__ | lanai-gcc -E -P -)" = 95
    lanai-gcc -DVERSION='"$(shell lanai-gcc -dumpversion)"' -MD -MF again.d -c a.c
    grep card.h again.d
a.d: ; lanai-gcc -M a.c >$@
include a.d
END
    preprocess 0
    [ "$(tokens a.c)" = 'char *v = "2.95.2";' ]
}

@test "a source made from an image that cannot be built is reported" {
    sources fw.c
    makefile <<'END'
array.o: array.c
array.c: image ; od -An -tu1 image | sed 's/[0-9][0-9]*/&,/g' >$@
image: fw.c ; lanai-gcc -o $@ $<
END
    preprocess 1
    says 'array.c is made from image'
    preprocess 0 -- array.c
}

@test "a lanai-gcc that runs is used itself" {
    put a.c '__GNUC__'
    script bin/lanai-gcc 'exec gcc "$@"'
    put Makefile 'a.o: ; lanai-gcc -c a.c'
    PATH=/usr/bin:$PATH:$PWD/bin preprocess 0
    exact a.c . /usr/bin/gcc a.c
}

@test "a profile made from -dM -E gives that compiler's tokens, however it was saved" {
    need arm-none-eabi-gcc
    put a.c '__arm__ __SIZEOF_POINTER__ __INT32_TYPE__ __UINT64_C(1) __STDC_VERSION__ __x86_64__ linux'
    put Makefile 'fw: ; old-arm-cc -mthumb -c a.c && old-arm-ld -o fw a.o'
    arm-none-eabi-gcc -dM -E -x c /dev/null >arm.profile
    { printf '\357\273\277\r\n// caf\351\r\n'; sed 's/$/\r/' arm.profile; } >dos.profile
    for profile in arm.profile ./dos.profile; do
        preprocess 0 --compiler "old-arm-cc=$profile"
        target fw a.c
        [ "$(tokens a.c)" = "$(arm-none-eabi-gcc -E -P tree/a.c)" ]
    done
}

@test "a mistake in a profile is named with its line" {
    sources a.c
    put Makefile 'a.o:'
    printf '#define A 1\n\nwhenever -O\n' >bad.profile
    preprocess 2 --compiler x=bad.profile
    says "bad.profile:3: 'whenever'"
    echo '#define A 1' | iconv -t UTF-16 >wide.profile
    preprocess 2 --compiler x=wide.profile
    says UTF-16
}

@test "an absent toolchain's cpp answers with the profile, and makes no unit" {
    sources a.c
    put link.S 'lanai linux V'
    makefile <<'END'
a.o: a.c
    lanai-cpp -P -DV=1 link.S one && lanai-cpp -P -DV=1 -o two link.S && lanai-cpp -P -DV=1 <link.S >three
    test "$$(cat one two three | xargs)" = '1 linux 1 1 linux 1 1 linux 1'
    lanai-gcc-2.95.2 -c a.c
END
    preprocess 0
    units a.c
}

@test "a string that spans lines is refused, unless it is dead, and a missing header gets advice" {
    echo 'a.o: ; lanai-gcc -c a.c' | makefile
    put a.c 'char *s = "one' 'lanai";'
    preprocess 1
    says 'a string that spans lines'
    put a.c '#if 0' 'a 12" disk' '#endif' "char quote = '\"';"
    preprocess 0
    put a.c '#include <stdarg.h>'
    preprocess 1
    says 'include FOLDER'
    put a.c '#include "generated.h"'
    preprocess 1
    [[ $output == *generated.h* && $output != *'include FOLDER'* ]]
}

@test "a dead compiler's headers are found where it would find them" {
    "$TOP/examples/mcp/make-toolchain" old
    put a.c '#include <stddef.h>' '#include <string.h>'
    put b.c '#include <stddef.h>'
    own=$PWD/old/lib/gcc-lib/lanai/2.95.2
    makefile <<END
all:
    PATH=$PWD/old/bin lanai-gcc -c a.c -o beside.o
    GCC_EXEC_PREFIX=$PWD/old/lib/gcc-lib/ /gone/lanai-gcc -c a.c -o prefix.o
    /gone/lanai-gcc -nostdinc -B$own/ -c b.c -o option.o
    COMPILER_PATH=$own /gone/lanai-gcc -c b.c -o path.o
    ../old/bin/lanai-gcc -nostdinc -I\$(shell ../old/bin/lanai-gcc -print-file-name=include) -c b.c
END
    preprocess 0
    size='typedef long unsigned int size_t;'
    for object in beside.o prefix.o; do [ "$(tokens $object)" = "$size void *memcpy();" ]; done
    for object in option.o path.o b.o; do [ "$(tokens $object)" = "$size" ]; done
    put Makefile 'all: ; ../old/bin/lanai-gcc -nostdinc -c b.c'
    preprocess 1
}

@test "a profile can use another, and one that uses itself is refused" {
    put a.c 'lanai board'
    put Makefile 'a.o: ; old-cc -c a.c'
    printf '%s\n' 'use lanai' 'unless -mbig' '#define board 7' >mine.profile
    preprocess 0 --compiler old-cc=./mine.profile
    [ "$(tokens a.c)" = '1 7' ]
    echo 'use mine.profile' >>mine.profile
    preprocess 2 --compiler old-cc=./mine.profile
    says 'does one use itself'
}

@test "one -dM -E listing follows -std, -O and the language, and other options are named" {
    local names='__STDC_VERSION__ __STRICT_ANSI__ __STDC_HOSTED__ __OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__'
    put a.c "$names linux __cplusplus"
    gcc -dM -E -x c /dev/null >host.profile
    for flags in -ansi -std={c,gnu}{89,99,11,17,2x} -std=iso9899:199409 '-O2 -ffreestanding' -Os \
        '-Os -O0' '-x assembler-with-cpp'; do
        put Makefile "a.o: ; old-cc $flags -c a.c"
        preprocess 0 --compiler old-cc=host.profile
        # shellcheck disable=SC2086 # several words
        [ "$(tokens a.c)" = "$(gcc $flags -E -P tree/a.c | xargs)" ]
        [[ $output != *when* ]]
    done
    put Makefile 'a.o: ; old-cc -mthumb -fPIC -fno-common -c a.c'
    preprocess 0 --compiler old-cc=host.profile
    says 'no `when` for -fPIC -mthumb.'
}

@test "C++ under a profile that was made for C is still C++" {
    need g++
    put a.cc '__cplusplus __STDC_VERSION__'
    put Makefile 'a.o: ; old-cc -std=c++11 -c a.cc'
    gcc -dM -E -x c /dev/null >host.profile
    preprocess 0 --compiler old-cc=host.profile
    [ "$(tokens a.cc)" = "$(g++ -std=c++11 -E -P tree/a.cc)" ]
    says 'no `when` for c++'
}
