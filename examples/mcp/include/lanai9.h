/* LANai 9 and X: bus addresses have 64 bits. The X has a second link and a faster clock. */
#ifndef LANAI9_H
#define LANAI9_H

#include "gm_types.h"

struct lanai_registers {
    gm_u32_t status; /* LANAI_*_BIT; writing a bit clears it */
    gm_u32_t clock;
    gm_u32_t alarm;
    gm_u32_t led;
    const void *send_from;
    const void *send_limit; /* writing it starts the packet */
    void *recv_to;
    void *recv_limit; /* writing it starts listening */
#if LANAI_GENERATION >= 10
    gm_u32_t send_link;
#endif
    gm_u32_t recv_crc; /* zero after a good packet */
    void *dma_card;
    gm_u32_t dma_host;
    gm_u32_t dma_host_high;
    gm_u32_t dma_start; /* bytes, with the direction in bit 31 */
};

#define LANAI_RECV_BIT 0x0002U
#define LANAI_SEND_BIT 0x0008U
#define LANAI_ALARM_BIT 0x0040U
#define LANAI_DMA_BIT 0x1000U

#if LANAI_GENERATION >= 10
#define LANAI_TICKS_PER_US 8
#define LANAI_LINKS 2
#else
#define LANAI_TICKS_PER_US 2
#endif
#define LANAI_HAS_CRC32 1
#define LANAI_SET_LED(on) (lanai.led = (on))

#endif
