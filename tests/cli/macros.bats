#!/usr/bin/env bats
# shellcheck disable=SC2016 # for jq and make
load common
load views

@test "with no pattern, the table has those that differ, and tells undefined from empty from 0" {
    two_targets
    built default
    is gmpp macros <<'END'
MACRO  big         small        DEFINED AT
FAST   (empty)     (undefined)  command line
SIZE   4           1            command line
WIDTH  (SIZE * 8)  0            src/conf.h:5, src/conf.h:8
END
    built more LIMIT=20 util_FLAGS=-DPACKED
    gmpp macros --target big >out
    grep -E '^MACRO +default:big +more:big ' out
    grep -E '^LIMIT +10 +20 +gen/limits_gen.h:1$' out
    grep -E '^PACKED +\(undefined\) +1 \[1/2\] +command line$' out
    [ "$(wc -l <out)" = 3 ]
}

@test "patterns pick rows, and --json has values and places" {
    two_targets
    built default util_FLAGS=-DPACKED
    [ "$(gmpp macros 'C[LO]*' NOWHERE | cut -d ' ' -f 1 | xargs)" = 'MACRO CLAMP CONF_H NOWHERE' ]
    gmpp macros --json FAST PACKED CLAMP >out
    is jq -c '.[] | .name as $name | .values[] | [$name, .target, .defined, .parameters, .value, .place, .units]' out <<'END'
["CLAMP","big",true,"(x)","((x) > LIMIT ? LIMIT : (x))","src/conf.h:11",null]
["CLAMP","small",true,"(x)","((x) > LIMIT ? LIMIT : (x))","src/conf.h:11",null]
["FAST","big",true,null,"","command line",null]
["FAST","small",false,null,null,null,null]
["PACKED","big",false,null,null,null,null]
["PACKED","big",true,null,"1","command line",["util.big.o"]]
["PACKED","small",false,null,null,null,null]
END
}

@test "every macro ends as the compiler's own -dM says" {
    printf '#include <stdio.h>\n#define A 1\n#undef A\n#define B  1\n#undef B\n#define B(x,...) x  + "\351"\n' >a.c
    for compiler in $COMPILERS; do
        printf 'a.o:\n\t%s -O2 -DC -UC -DD=2 -c a.c\n' "$compiler" >Makefile
        built default
        gmpp macros --json '*' | jq -r '.[] | .name as $name | .values[] |
            select(.defined and .value != "(computed)") |
            "#define \($name)\(.parameters // "") \(.value)"' | grep -v '^#define B(' | sort >out
        "$compiler" -O2 -DD=2 -dM -E a.c | grep -av '^#define B(' | sort | diff - out
        gmpp macros B | grep -aF '(x,...) x + "'
    done
}

@test "past a dozen targets, the table becomes a list" {
    echo 'int main(void) { return 0; }' >a.c
    printf '.PHONY: all\nall: a b c d e f g h i j k l m\n%%.o: a.c\n\tgcc -DLAST=$(if $(filter m,$*),1,0) -c $< -o $@\na b c d e f g h i j k l m: %%: %%.o\n\tgcc $< -o $@\n' >Makefile
    built default
    is gmpp macros <<'END'
LAST  command line
    0  in a, b, c, d and 8 more
    1  in m
END
}

@test "a header's macro does not differ only because another target's sources do without it" {
    echo '#define ONLY 1' >only.h
    printf '#include "only.h"\nint main(void) { return 0; }\n' >a.c
    printf '#ifdef WITH\n#include "only.h"\n#endif\nint main(void) { return 0; }\n' >b.c
    printf 'all: a b\nwith: b.c ; gcc -DWITH $< -o $@\n' >Makefile
    built default
    is gmpp macros </dev/null
    built default all with
    [ "$(gmpp macros | cut -d ' ' -f 1 | xargs)" = 'MACRO ONLY WITH' ]
}

@test "an image's copies are one target, equal targets share a column, and the table fits" {
    need objcopy
    cat >Makefile <<'END'
all: fw.bin fw.hex m.text boot.bin twin
fw.elf twin: m.o ; gcc $< -o $@
boot.o: m.c ; gcc -DBOOT -c $< -o $@
fw.bin fw.hex: fw.elf ; objcopy -O binary $< $@
m.text: m.o ; objcopy -j .text -O binary $< $@
boot.bin: boot.o ; objcopy -O binary $< $@
END
    printf '#ifdef BOOT\n#define HZ 0x10\n#else\n#define HZ (4 * 4)\n#endif\nint main(void) { return 0; }\n' >m.c
    built default
    grep '^2 units of 3 targets' run.log
    is gmpp macros HZ <<'END'
MACRO  boot.bin  fw.elf   DEFINED AT
                 twin
HZ     0x10      (4 * 4)  m.c:2, m.c:4
END
    COLUMNS=30 is gmpp macros HZ <<'END'
HZ  m.c:2, m.c:4
    0x10  in boot.bin
    (4 * 4)  in fw.elf, twin
END
    [ "$(gmpp macros --values | cut -d ' ' -f 1 | xargs)" = 'MACRO BOOT' ]
    [ "$(gmpp macros --values --json HZ | jq -r '.[].values[].comes_to' | xargs)" = '0x10 16 16' ]
    gmpp macros -D BOOT --target fw.hex HZ | grep -E '^HZ +0x10 '
    gmpp list | grep -Fx 'default:fw.elf (1 unit), also as fw.bin, fw.hex'
    [ "$(gmpp list --targets --json | jq -r '.[]' | xargs)" = 'boot.bin fw.bin fw.elf fw.hex twin' ]
    [ -f preprocessed/default/targets/fw.hex/m.i ]
    [ -f preprocessed/default/targets/m.text/m.i ]
}

@test "kbuild's built-in.a is shown only while its units are in no image" {
    mkdir usb
    echo 'int usb;' >usb/usb.c
    echo 'int main(void) { return 0; }' >m.c
    printf 'image: built-in.o\n\tgcc $^ -o $@\nbuilt-in.o: m.o usb/built-in.a\nusb/built-in.a: usb/usb.o\n' >Makefile
    printf 'built-in.o usb/built-in.a:\n\tar cDPrsT $@ $^\n' >>Makefile
    built whole
    built part usb/built-in.a
    is gmpp diff --stat whole whole <<<'image  same'
    [ "$(gmpp list --targets --config whole --json | jq -r '.[]')" = image ]
    [ "$(gmpp list --targets --config part --json | jq -r '.[]')" = usb/built-in.a ]
    [ "$(gmpp list --config whole --target usb/built-in.a --json | jq -r '.[].source')" = usb/usb.c ]
    [ -f preprocessed/whole/targets/usb/built-in.a/usb/usb.i ]
}

@test "an edit is followed, and a unit with no answer is unknown, not undefined" {
    printf '#define BOTH 1\n#define OWN 1\n' >a.c
    echo '#define BOTH 1' >b.c
    gmpp cc -- a.c b.c
    gmpp macros --json '*' >first
    is gmpp macros --json '*' <first
    sed -i 's/OWN 1/OWN 2/' a.c
    gmpp macros OWN | grep -F '2 [1/2]'
    gmpp macros OWN --as-recorded | grep -F '1 [1/2]'
    echo '#error' >>a.c
    run -1 --separate-stderr gmpp macros BOTH OWN
    [[ $output == *'BOTH   1 [1 unknown]'*'OWN    (unknown)' ]]
    run -1 --separate-stderr gmpp check --json --undefined OWN --undefined BOTH
    [ "$(jq -c '[.[].verdict, .[1].breaches[].units[].source]' <<<"$output")" = '["unknown","failed","b.c"]' ]
}
