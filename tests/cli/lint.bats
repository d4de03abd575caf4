#!/usr/bin/env bats
# gmpp lint: what it finds, and above all what it lets pass.
# shellcheck disable=SC2016 # the dollars are for make

load common
load builds
load views

# project FLAG...: records main.c, as a makefile with those flags builds it.
project() {
    printf 'CFLAGS = %s\nmain.o: main.c\n\t$(CC) $(CFLAGS) -c main.c\n' "$*" >Makefile
    built default
}

# findings ARGUMENT...
findings() {
    { gmpp lint --json "$@" || [ $? = 1 ]; } | jq -r '.[] | "\(.file):\(.line) \(.kind) \(.name) \(.likely)"'
}

commit() {
    git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm step
}

@test "each kind is found, in a compiler's style" {
    printf '#define USE_LOG 1\n#define USE_UART6\n#define USE_GPS 0\n#ifndef QUEUE_SIZE\n#define QUEUE_SIZE 4\n#endif\n' >conf.h
    printf '#if USE_LOG\n#endif\n#include "conf.h"\n#ifdef USE_USART6\n#endif\n#if defined USE_GPS\n#endif\n' >main.c
    project -DQUEUE_SISE=8
    run -1 gmpp lint
    diff - <(echo "$output") <<'END'
Makefile:1: warning: the build gives -DQUEUE_SISE, which nothing tests or uses; did you mean QUEUE_SIZE? [misspelt-flag]
main.c:1: warning: USE_LOG is tested before conf.h:1 defines it, in main.c [tested-too-early]
main.c:4: warning: USE_USART6 is tested, but nothing can define it; did you mean USE_UART6? [misspelt-switch]
main.c:6: warning: USE_GPS counts as defined here, though conf.h:3 sets it to 0; test its value with #if [ifdef-of-zero]
END
    gmpp lint >saved.txt || :
    [ "$(findings main.c | wc -l)" = 3 ]
    gmpp lint --exclude '*.c' --exclude Makefile
    [ "$(gmpp lint --sarif | jq -r '.runs[0].results[2].ruleId')" = misspelt-switch ]
    gmpp why main.c:4 --how | grep -F 'USE_USART6 may be a misspelling of USE_UART6'
}

@test "a flag and a test that miss each other are one finding" {
    printf '#ifdef USE_RADIO\n#endif\n' >main.c
    project -DUSE_RADOI
    run -1 gmpp lint
    [ "${#lines[@]}" = 1 ]
    says 'main.c:1: warning: USE_RADIO is tested, but nothing can define it, and Makefile:1 gives -DUSE_RADOI'
}

@test "a switch that anything could set is no misspelling, and nor is a sibling" {
    cat >conf.h <<'END'
#define USE_UART8
#define USE_DMA_RX
#define USE_ADC
#define USE_LED
#define LED_ENABLED
#define HAS_PORTA
#define DEBUG
#define FEATURE_ALPHA
#define FEATURE_GAMMA
#define FEATURE_DELTA
#define FEATURE_OMEGA
#define FEATURE_SIGMA
#define CONFIG_TIMERS
#define CHIP_FALCON
#define __linux_
#define HAVE_STAT
#define HAS_FAST_MODE 1
#define FAST_MODES
#define HAS(what) HAS_##what
#if HAS(FAST_MODE) || HAS(X_STOP)
#elif HAS(X_STEP)
/* X_STOP ends a move. */
#endif
#ifdef HAVE_LSTAT
int lstat();
#endif
/* #define FEATURE_ALPHAS */
END
    for name in USE_UART9 USE_DMA_TX USE_DAC USE_LCD LCD_ENABLED HAS_PORTB NDEBUG FEATURE_ALPHAS FEATURE_GAMMAS FEATURE_DELTAS \
        CONFIG_TIMER CHIP_FALCONS __linux_x MY_OWN_OPTION; do
        printf '#ifdef %s\n#endif\n' $name
    done | cat conf.h - >main.c
    printf '#if defined FEATURE_OMEGAS || defined FEATURE_OMEGA\n#endif\n#if 0\n#if FEATURE_SIGMAS\n#endif\n#endif\n' >>main.c
    printf '#ifdef CHIP_FACLON\n#define CHIP_FALCON CHIP_FACLON\n#endif\n' >>main.c
    echo '#define FEATURE_GAMMAS' >other_port.h
    echo 'Build with -DFEATURE_DELTAS for more.' >README
    printf '\xef\xbb\xbfconfig TIMER\r\n\tbool\r\n' >Kconfig
    printf 'CHIP = FALCONS\nFLAGS = -DCHIP_$(CHIP)\n' >other.mk
    project
    gmpp lint
    printf '#ifdef CONFGI_TIMER\n#endif\n' >>main.c
    findings | grep -F 'CONFGI_TIMER CONFIG_TIMER'
    sed -i '/CONFGI/s/CONFGI_TIMER/OTHER/' main.c
    rm other_port.h README Kconfig other.mk
    [ "$(findings | cut -d ' ' -f 3 | xargs)" = 'FEATURE_GAMMAS FEATURE_DELTAS CONFIG_TIMER CHIP_FALCONS' ]
}

@test "guards, defaults, checks of order, and zeros that are numbers all pass" {
    printf '#ifndef CONF_H\n#define CONF_H\n#define READY 1\n#define QUIET 0\n#define LED_PIN 0\n#define BANK 0\n' >conf.h
    printf '#define TRACE 0\n#ifndef DEPTH\n#define DEPTH 0\n#endif\n#endif\n' >>conf.h
    cat >main.c <<'END'
#ifdef DEPTH
#endif
#ifdef READY
#error include conf.h last
#endif
#ifdef READY
#if READY != 1
#error the headers disagree
#endif
#endif
#if QUIET
#endif
#ifndef CONF_H
#include "conf.h"
#endif
#ifdef LED_PIN
int led = LED_PIN;
#endif
#ifdef BANK
#endif
int bank = BANK;
#define CLOCK_INTERNAL (0x0UL << 2)
#ifdef CLOCK_INTERNAL
#endif
#define REVISION 0
#define MODE 0
#if defined REVISION && defined MODE
#endif
#if REVISION >= 2
#endif
int in_mode(int mode) { if (MODE == mode) return 1; return 0; }
#if defined TRACE && TRACE
#endif
#if READY > 1
#ifndef OWN_FLUSH
#endif
#else
#define OWN_FLUSH 0
#endif
#ifndef OWN_FLUSH
#endif
#define PIN(colour) PIN_##colour
#ifdef PIN_GREEM
#endif
int green = PIN(GREEN);
END
    echo '#define PIN_GREEM' >port.h
    project -DPIN_GREEN=3 -DUNUSED_BUT_UNLIKE_ANY
    gmpp lint
}

@test "faults are found in a macro's arguments and body, in pairs, by value, and on one board" {
    printf '#define PORTS 2\n#define USE_DMA (PORTS > 1)\n#define USE_SPI 1\n#define USE_CAN 1\n' >conf.h
    printf '#undef HAVE_RADIO\n#cmakedefine HAVE_MODEM @HAVE_MODEM@\n' >conf.h.in
    cat >main.c <<'END'
#define OFF 0
#define USE_GPS OFF
#define USE_MAG 0UL
#define USE_TELEMETRY
#define ENABLED(x) (x + 0)
#define HAS_LINK defined(USE_TELEMTRY)
#if ENABLED(USE_TELEMETYR) || HAVE_RAIDO || HAVE_MODME
#endif
#if USE_DMA
#endif
#if defined USE_SPI && defined USE_CAN
#endif
#include "conf.h"
#if defined USE_GPS || defined USE_MAG
int sensor;
#ifdef NEVER
#error of something else
#endif
#endif
int rate = USE_GPS ? 1 : 2;
#ifdef WITH_SCREEN
#endif
#if HAVW_RADIO
#endif
#if HAVW_MODEM
#endif
END
    project -DWITH_SCREEN
    printf 'other.o: ; $(CC) -DWITH_SCREEM -c main.c -o $@\n.DEFAULT_GOAL = all\nall: main.o other.o\n' >>Makefile
    built default
    is findings <<'END'
Makefile:4 misspelt-flag WITH_SCREEM WITH_SCREEN
main.c:6 misspelt-switch USE_TELEMTRY USE_TELEMETRY
main.c:7 misspelt-switch HAVE_MODME HAVE_MODEM
main.c:7 misspelt-switch HAVE_RAIDO HAVE_RADIO
main.c:7 misspelt-switch USE_TELEMETYR USE_TELEMETRY
main.c:9 tested-too-early USE_DMA null
main.c:11 tested-too-early USE_CAN null
main.c:11 tested-too-early USE_SPI null
main.c:14 ifdef-of-zero USE_GPS null
main.c:14 ifdef-of-zero USE_MAG null
main.c:23 misspelt-switch HAVW_RADIO HAVE_RADIO
main.c:25 misspelt-switch HAVW_MODEM HAVE_MODEM
END
}

@test "a comment silences a finding, and --since gives only the new ones" {
    git init -q .
    printf '#define USE_TELEMETRY\n#define USE_BARO\n#define USE_GPS 1\n' >conf.h
    printf '#include "conf.h"\n#ifdef USE_TELEMTRY\n#endif\n#ifdef USE_BARO\n#endif\n#ifdef USE_GPS\n#endif\n' >main.c
    printf '#ifdef USE_TELEMETRI /* gmpp: ignore */\n#endif\n// gmpp: ignore\n#ifdef USE_TELEMETRRY\n#endif\n' >>main.c
    printf '/* For an old SDK; gmpp: ignore */\n#if A || \\\n USE_TELEMERTY\n#endif\n' >>main.c
    project
    commit
    is findings <<<'main.c:2 misspelt-switch USE_TELEMTRY USE_TELEMETRY'
    gmpp lint --since HEAD
    echo '#define USE_TELEMTRY' >new_port.h
    gmpp lint
    gmpp where USE_TELEMTRY
    rm new_port.h
    sed -i 's/USE_BARO/USE_BAROO/; s/GPS 1/GPS 0/' conf.h
    sed -i 1G main.c
    is findings --since HEAD <<'END'
main.c:5 misspelt-switch USE_BARO USE_BAROO
main.c:7 ifdef-of-zero USE_GPS null
END
    git checkout -q .
    project -DUSE_BAROO
    is findings --since HEAD <<<'Makefile:1 misspelt-flag USE_BAROO USE_BARO'
    git mv main.c moved.c
    sed -i 's/main/moved/g; s/-DUSE_BAROO//' Makefile
    built default
    gmpp lint --since HEAD
    run -2 gmpp lint --since nowhere
    says "no revision 'nowhere'"
}

@test "nine in ten planted misspellings are found" {
    cd tree
    for prefix in USE CONFIG HAVE ENABLE; do
        for name in TELEMETRY WATCHDOG BOOTLOADER FLASH_CACHE USB_HOST SDCARD BAROMETER LOW_POWER SPI_DMA UART1 \
            ETHERNET CRYPTO LOGGING BLACKBOX MOTOR_TEST GPS_RESCUE LED_STRIP ASSERTS TIMER2 SLEEP; do
            printf '#define %s\n#ifdef %s\n#endif\n' "${prefix}_$name" "${prefix}_$name"
        done
    done >main.c
    project
    gmpp lint
    for seed in ${LINT_SEEDS:-1 2 3}; do "$TOP/tests/corpus/plant" preprocessed "$seed"; done >counts
    cat counts
    awk '{ found += $1; planted += $3 } END { exit planted < 80 || found < 0.9 * planted }' counts
}
