/* Checks what the Makefile said about the card, and derives the rest. Safe in assembly files. */
#ifndef GM_CONFIG_H
#define GM_CONFIG_H

#if !defined lanai && !defined lanai3 && !defined lanai7
#error "The firmware needs a LANai compiler"
#endif

#if GM_PAGE_LEN == 4096
#define GM_PAGE_BITS 12
#elif GM_PAGE_LEN == 8192
#define GM_PAGE_BITS 13
#elif GM_PAGE_LEN == 16384
#define GM_PAGE_BITS 14
#elif GM_PAGE_LEN == 65536
#define GM_PAGE_BITS 16
#else
#error "GM_PAGE_LEN is not a page size that the firmware knows"
#endif

/* GM_LANAI_MAJOR_VERSION may be the letter X, so conditions test LANAI_GENERATION. */
#define LANAI_NUMBER_4 4
#define LANAI_NUMBER_7 7
#define LANAI_NUMBER_9 9
#define LANAI_NUMBER_X 10
#define LANAI_PASTE(version) LANAI_NUMBER_##version
#define LANAI_NUMBER(version) LANAI_PASTE(version)
#define LANAI_GENERATION LANAI_NUMBER(GM_LANAI_MAJOR_VERSION)

#if LANAI_GENERATION >= 9
#define LANAI_SRAM_LEN 0x200000
#elif LANAI_GENERATION >= 7
#define LANAI_SRAM_LEN 0x100000
#else
#define LANAI_SRAM_LEN 0x40000
#endif

#if LANAI_GENERATION < 9 && GM_SIZEOF_DP_T == 8
#error "This card cannot reach 64-bit bus addresses"
#endif

#define GM_MTU 4096
#define GM_MAX_NETWORK_DIAMETER 24

#endif
