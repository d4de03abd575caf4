#!/usr/bin/env bats
# gmpp where, names in the place of files, and the lines of the build that set a switch.
# shellcheck disable=SC2016 # the dollars are for make

load common
load builds
load views

# Boards a and b share a baud rate, and only b has a uart_init of its own. Board z is never recorded.
setup_file() {
    cd -P "$BATS_FILE_TMPDIR" || return
    mkdir -p tree/boards && cd tree || return
    cat >Makefile <<'END'
CLOCK_a = 8
CLOCK_b = 8
CLOCK_c = 16
SOURCES_b = boards/b.c
SOURCES_z = boards/z.c
fw: main.c $(SOURCES_$(BOARD))
	$(CC) -g -DCLOCK=$(CLOCK_$(BOARD)) -o $@ $^
END
    cat >conf.h <<'END'
#define BAUD (CLOCK * 1200)
#if CLOCK > 100
#define FIFO 64
#else
#define FIFO 4
#endif
#define HAS(what) HAS_##what
#define HAS_DMA 1
#define TWICE(x) (2 * (x) + FIFO)
END
    cat >main.c <<'END'
#include "conf.h"
typedef struct port { int member; } port_t, (*opener)(int parameter);
enum { IDLE, BUSY = TWICE(1) };
extern int elsewhere;
static port_t ports[2] = {{BAUD}}, *current;
int prototype(void);
__attribute__((weak)) void uart_init(void) { int local = HAS(DMA); (void)local; }
#if HAS(DMA)
#define STEP 1
int first = STEP;
#undef STEP
#else
int without = HAS_DMA;
#endif
int main(void) { uart_init(); return current == ports; }
END
    printf '\nvoid uart_init(void)\n{\n}\n' >boards/b.c
    printf '#ifdef HAS_DMA\nvoid uart_init(void) { }\n#endif\n' >boards/z.c
    for board in a b c; do built $board BOARD=$board; done
}

setup() {
    cd -P "$BATS_FILE_TMPDIR/tree" || return
}

# found ARGUMENT...: prints each result's name, kind, place and boards.
found() {
    gmpp where --json "$@" | jq -r '.[] | "\(.name) \(.kind) \(.file):\(.line) \([.targets[].config] | join(""))" | rtrimstr(" ")'
}

prints() {
    local wanted
    wanted=$(cat)
    run -0 --separate-stderr "$@"
    diff <(echo "$wanted") <(echo "$output")
}

@test "boards with one value are listed together, and then what none compiles" {
    prints gmpp where BAUD <<'END'
conf.h:1: #define BAUD (CLOCK * 1200)  comes to 9600
    in a:fw, b:fw
conf.h:1: #define BAUD (CLOCK * 1200)  comes to 19200
    in c:fw
END
    prints gmpp where FIFO <<'END'
conf.h:5: #define FIFO 4
    in a:fw, b:fw, c:fw

No selected target compiles:
conf.h:3: #define FIFO 64  [dead: #if CLOCK > 100]
END
    gmpp where STEP | grep -Fx 'main.c:9: #define STEP 1  until main.c:11'
    gmpp where FIFO -DCLOCK=200 --config a 2>/dev/null | head -n 1 | grep -Fx 'conf.h:3: #define FIFO 64'
}

@test "a cast comes to each unit's own value, and what the assembler reads is not unread" {
    cd -P "$BATS_TEST_TMPDIR"
    printf 'typedef WORD word;\n#define ALL ((word)-1)\n' >all.h
    echo '#include "all.h"' | tee a.c >b.c
    echo '.include "more.inc"' >c.s
    echo nop | tee more.inc >spare.inc
    printf 'all: a.o b.o c.o\na.o: CFLAGS = -DWORD="unsigned char"\nb.o: CFLAGS = -DWORD=short\n' >Makefile
    built default
    [ "$(gmpp where ALL --json | jq -r '.[].comes_to' | xargs)" = '255 -1' ]
    [ "$(gmpp dead --unread --json | jq -r '.[].file')" = spare.inc ]
}

@test "a weak function gives way on the board that has another, as in the real image" {
    prints gmpp where uart_init <<'END'
main.c:7: weak function uart_init
    in a:fw, c:fw
    overridden in b:fw
boards/b.c:2: function uart_init
    in b:fw

No selected target compiles:
boards/z.c:2: function uart_init  [the file is not read]
    a search finds it in Makefile:5: SOURCES_z = boards/z.c
END
    cc -g -DCLOCK=8 main.c boards/b.c -o "$BATS_TEST_TMPDIR/fw"
    nm -l "$BATS_TEST_TMPDIR/fw" | grep -E 'T uart_init.*boards/b.c:2$'
}

@test "odd declarations, plain assembly and libraries are as nm has them" {
    cd -P "$BATS_TEST_TMPDIR"
    cat >a.c <<'END'
void late(void) __attribute__((weak));
void late(void) { }
static int hidden(void);
int hidden(void) { return 0; }
#pragma weak tick = late
__attribute__((weak)) void hook(void) { }
__attribute__((weak)) void reset(void) { }
int strong, feeble __attribute__((weak));
int takes(int weak) { return weak + hidden(); }
extern __typeof__(takes) other __attribute__((alias("takes")));
__attribute__((unused)) extern int elsewhere;
typedef void (handler)(void);
handler declared, *pointer;
struct class { int member; } (bracketed), *class;
_Atomic(int) atom;
void (__attribute__((noreturn)) *die)(void);
int operator(int throw) { return throw; }
int main(void) { hook(); }
double _Complex (conjure)(void);
__attribute__((alias("takes"))) int third(int);
#define start start
__asm__(".pushsection .text\n\t.globl boot\n"
        "boot:\tnop\nstay: nop\n.popsection");
END
    cat >start.s <<'END'
.globl reset, start
reset: start: nop
.macro default name, to=reset, shown
.ifb \shown
.weak \name\()_irq
.else
.globl \name\()_irq
.endif
.set \name\()_irq, \to
.endm
default uart
default spi shown=1
.irp n, 0, 1
vector\n: nop
.endr
.if 0 || 2 == 3 || 4 < 4
never: nop
.elseif 1
always: nop
.else
nor: nop
.endif
END
    printf 'void hook(void) { }\n#if 0\nHANDLER(x)\nALIGNED(4) struct { int a; } table[2];\n#endif\n' >b.c
    printf '%s\n' 'fw: a.o start.o libb.a' '	$(CC) -z noexecstack -o $@ $(BEFORE) $^ -Wl,--no-whole-archive' \
        'libb.a: b.o' '	$(AR) rc $@ $^' >Makefile
    built plain
    built whole BEFORE=-Wl,--whole-archive
    make -s
    gmpp where '*' --config plain --json | jq -r '.[] | select(.compiled and .kind != "macro" and .kind != "type") |
        "\(.name) \(if .weak then "W" elif .local then "t" elif .kind == "variable" then "B" else "T" end)"' | sort >ours
    nm -P --defined-only a.o b.o start.o | awk 'NF > 1 && $1 !~ /^[$.]/ { sub("V", "W", $2); print $1, $2 }' | sort | diff - ours
    gmpp where uart_irq | grep -Fx 'start.s:11: weak label uart_irq'
    gmpp where stay | grep -F 'a.c:23: '
    gmpp where table | grep -F 'b.c:4: variable table  [dead'
    gmpp where handler | grep -Fx 'a.c:12: type handler'
    gmpp where reset | grep -A 1 '^a.c' | grep -Fx '    overridden in plain:fw, whole:fw'
    nm -P fw | grep '^hook W'
    gmpp where hook >out
    grep -Fx '    in force unless the link takes the other from its library, in plain:fw' out
    grep -Fx '    overridden in whole:fw' out
}

@test "a weak function gives way to none that is mangled or only inlined" {
    cd -P "$BATS_TEST_TMPDIR"
    need g++
    printf '__attribute__((weak)) void %s_irq(void) { }\n' a b c d e >a.c
    printf '%s\n' 'extern "C" { void a_irq(); }' 'void a_irq() { }' 'extern "C" void b_irq() { }' 'void c_irq() { }' \
        'extern "C" { struct S { void d_irq() { } }; }' 'int main() { }' \
        'extern "C" { extern inline __attribute__((gnu_inline)) void e_irq() { } }' >b.cc
    printf 'fw: a.o b.o ; $(CC) -o $@ $^\n' >Makefile
    built default
    make -s
    gmpp where '?_irq' --json | jq -r '.[] | select(.weak and .targets != []) | .name' >ours
    nm -P fw | awk '/^._irq W/ { print $1 }' | diff - ours
    gmpp where c_irq | grep -Fx 'b.cc:4: C++ function c_irq'
    gmpp where e_irq | grep -Fx 'b.cc:7: inline function e_irq'
}

@test "code as it is written is read past branches that each open a brace, and past attributes" {
    cd -P "$BATS_TEST_TMPDIR"
    printf '%s\n' '#ifdef OLD' 'void f(int a) {' '#else' 'void f(void) {' '#endif' '}' '#ifdef OTHER' \
        'void later_f(void) { }' 'char later_bytes[4] ALIGNED(4);' '' '#endif' \
        '#define HEADER <stddef.h>' '#define CHOSEN HEADER' '#include CHOSEN' '#define SAME(HEADER) HEADER' >a.c
    printf 'a.o: ; $(CC) -c a.c\n' >Makefile
    built default
    [ "$(found 'later_*' | xargs)" = 'later_bytes variable a.c:9 later_f function a.c:8' ]
    [ "$(gmpp where HEADER --uses | grep -o '^a.c:[0-9]*' | xargs)" = 'a.c:13 a.c:14' ]
}

@test "types, variables and enumerators count; members, parameters, locals and declarations do not" {
    found '*' --config a | grep ' main.c:' | grep -v ' macro ' >"$BATS_TEST_TMPDIR/names"
    diff - "$BATS_TEST_TMPDIR/names" <<'END'
BUSY constant main.c:3 a
IDLE constant main.c:3 a
current variable main.c:5 a
first variable main.c:10 a
main function main.c:15 a
opener type main.c:2 a
port type main.c:2 a
port_t type main.c:2 a
ports variable main.c:5 a
uart_init function main.c:7 a
without variable main.c:13
END
}

@test "--uses has tests, pasted names, other macros' expansions, and dead lines" {
    prints gmpp where HAS_DMA --uses <<'END'
boards/z.c:1: #ifdef HAS_DMA
    test; dead, for no selected target compiles it
main.c:7: __attribute__((weak)) void uart_init(void) { int local = HAS(DMA); (void)local; }
    use of HAS_DMA, pasted by HAS; in a:fw, b:fw, c:fw
main.c:8: #if HAS(DMA)
    test of HAS_DMA, pasted by HAS; in a:fw, b:fw, c:fw
main.c:13: int without = HAS_DMA;
    use; dead, for no selected target compiles it
END
    prints found FIFO --uses <<'END'
FIFO body conf.h:9 abc
FIFO use main.c:3 abc
END
    "$GMPP_BUILD/tests/uses" preprocessed 1
}

@test "an unknown name gets the nearest, and status 1" {
    for command in where 'where --uses' why expand 'show --function'; do
        # shellcheck disable=SC2086 # a command and its option
        run -1 gmpp $command uart_innit
        says 'the nearest: uart_init'
    done
}

@test "show, why and expand find the file themselves" {
    gmpp show --function uart_init --config b | diff <(gmpp show b.c --function uart_init) -
    gmpp show --function uart_init --config a | grep -F 'int local = 1;'
    run -2 gmpp show --function uart_init
    says 'boards/b.c, main.c'
    gmpp why FIFO | diff <(gmpp why conf.h:5 && echo && gmpp why conf.h:3) -
    [ "$(gmpp why FIFO --json | jq -c '[.line, .others[].line]')" = '[5,3]' ]
    gmpp why CLOCK | grep -Fx 'command line: #define CLOCK 16'
    [ "$(gmpp expand BAUD --json | jq -c '[.answers[].readings[].value]')" = '["9600","19200"]' ]
    [ "$(gmpp expand 'TWICE(3)' --json | jq -c '[.answers[].readings[].value]')" = '["10"]' ]
    gmpp expand STEP | grep -F 'result: 1'
    run -1 gmpp expand uart_init
    says "no selected target defines a macro 'uart_init'"
}

@test "a flag leads to its makefile line, and so does a source that is left out" {
    for command in 'where CLOCK' 'why conf.h:3' 'why conf.h:3 --how'; do
        # shellcheck disable=SC2086 # a command and its operands
        gmpp $command | grep -F 'Makefile:7: $(CC) -g -DCLOCK='
    done
    gmpp why boards/z.c:2 | grep -F 'Makefile:5: SOURCES_z'
    gmpp why boards/b.c:2 --how | grep -F 'Makefile:4: SOURCES_b'
}

@test "a source gets no lead to its namesake's line, and none for being left out of a script" {
    cd -P "$BATS_TEST_TMPDIR"
    mkdir z
    echo 'int main(void) { return 0; }' | tee init.c >z/init.c
    echo 'SECTIONS { }' >fw.lds
    echo 'SOURCES = $(HERE)/init.c' >z/rules.mk
    printf 'fw: init.c fw.ld ; $(CC) -o $@ $<\nfw.ld: ; $(CC) -E -P -xc fw.lds -o $@\n' >Makefile
    built default
    gmpp list --kind script | grep -F fw.lds
    [ "$(gmpp why z/init.c:1 --json | jq -c '[.leads[].file]')" = '["z/rules.mk"]' ]
    [ "$(gmpp why ./init.c:1 --json | jq -c '[.unread, .leads]')" = '[[],[]]' ]
    [ "$(gmpp why ./init.c:1 --how --json | jq -c '[(.targets | length), .leads]')" = '[1,[]]' ]
}

@test "leads go to the files that people edit, past those that are generated" {
    cd -P "$BATS_TEST_TMPDIR"
    mkdir boards gps
    printf '# Generated by configure\nCFLAGS = -DUSE_DMA\n' >flags.mk
    printf 'include flags.mk options.mk\na.o: conf.h.in ; test "`cat $<`" && $(CC) $(CFLAGS) -c a.c\n' >Makefile
    echo 'OPTIONS = USE_DMA' >options.mk
    echo '#define BAUD @BAUD@' >conf.h.in
    echo '#define BAUD 9600' >conf.h
    echo '#include "conf.h"' >a.c
    echo 'int radio;' >radio.c
    echo 'SOURCES += radio.c' >boards/z.mk
    echo 'int gps;' >gps/gps.c
    echo 'target_sources(fw PRIVATE gps.c)' >gps/CMakeLists.txt
    built default
    for name in USE_DMA BAUD radio gps; do gmpp where $name; done | sed -n 's/.*a search finds it in \([^:]*\).*/\1/p' >out
    [ "$(xargs <out)" = 'options.mk conf.h.in boards/z.mk gps/CMakeLists.txt' ]
}

@test "an option leads to its line of .config and to its Kconfig entry" {
    cd -P "$BATS_TEST_TMPDIR"
    printf 'CONFIG_BUS=y\n# CONFIG_USB is not set\n' >.config
    printf 'config BUS\n\tbool "A bus"\n\nconfig USB\n\tbool "USB host"\n\tdepends on BUS && \\\n\t\tPHY\n\thelp\n\t  depends on luck\n' >Kconfig
    printf '#include "auto.h"\n#if CONFIG_BUS\n#ifdef CONFIG_USB\nint usb;\n#endif\n#else\nint none;\n#endif\n' >a.c
    printf '%s\n' 'a.o: a.c auto.h' '	$(CC) -DCHIP_$(firstword X) -c a.c' 'auto.h: .config' '	sed -n "s/\(.*\)=y/#define \1 1/p" <$< >$@' >Makefile
    built default
    gmpp where CONFIG_BUS >out
    grep -F '.config:1: CONFIG_BUS=y' out
    grep -F 'Kconfig:1: config BUS, "A bus"' out
    gmpp why a.c:4 >out
    grep -F '.config:2: # CONFIG_USB is not set' out
    grep -Fx '  Kconfig:4: config USB, "USB host", depends on BUS && PHY' out
    gmpp why a.c:7 --how | grep -F '.config:1: CONFIG_BUS=y'
    gmpp where CHIP_X | grep -F 'Makefile:2:'
    run -1 gmpp where CONFIG_USB
    says 'Kconfig:4'
}

@test "an edit counts at once, in C++ and in assembly too" {
    cd -P "$BATS_TEST_TMPDIR"
    need g++
    printf 'namespace n {\nclass A {\n  int member;\n  void inside() { }\n};\nusing B = A;\n}\n' >a.cc
    printf '.macro func name\n\\name:\n.endm\n.weak reset\nreset: nop\nfunc idle\n' >b.S
    gmpp cc -- -c a.cc b.S 2>log
    echo 'void n::later() { } struct C : public n::A { }; bool operator<(C, C);' >>a.cc
    found '[A-Za-z]*' | grep -E ' (a.cc|b.S):' | cut -d ' ' -f 1-3 >out
    diff - out <<'END'
A type a.cc:2
A::inside function a.cc:4
B type a.cc:6
C type a.cc:8
idle label b.S:6
n::later function a.cc:8
reset label b.S:5
END
    gmpp where later | grep -F 'a.cc:8'
}
