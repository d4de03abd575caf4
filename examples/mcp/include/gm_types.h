/* Integers of known width, and the host's two kinds of address. */
#ifndef GM_TYPES_H
#define GM_TYPES_H

#include "gm_config.h"

typedef unsigned char gm_u8_t;
typedef unsigned short gm_u16_t;
typedef unsigned int gm_u32_t;
__extension__ typedef unsigned long long gm_u64_t;

/* A pointer of a user's process on the host. */
#if GM_SIZEOF_UP_T == 8
typedef gm_u64_t gm_up_t;
#else
typedef gm_u32_t gm_up_t;
#endif

/* An address on the host's bus, as DMA needs it. */
#if GM_SIZEOF_DP_T == 8
typedef gm_u64_t gm_dp_t;
#else
typedef gm_u32_t gm_dp_t;
#endif

#define GM_LOW_WORD(address) (gm_u32_t)(address)
#define GM_HIGH_WORD(address) (gm_u32_t)((address) >> 32)
#define GM_PAGE_OFFSET(address) (GM_LOW_WORD(address) % GM_PAGE_LEN)
#define GM_PAGE_ROOM(address) (GM_PAGE_LEN - GM_PAGE_OFFSET(address))
#define GM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GM_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
