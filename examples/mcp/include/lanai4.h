/* LANai 4: the direction of a DMA has a register of its own, and the link has no CRC-32. */
#ifndef LANAI4_H
#define LANAI4_H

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
    void *dma_card;
    gm_u32_t dma_host;
    gm_u32_t dma_direction;
    gm_u32_t dma_count; /* bytes; writing it starts the copy */
};

#define LANAI_DMA_BIT 0x01U
#define LANAI_RECV_BIT 0x02U
#define LANAI_SEND_BIT 0x04U
#define LANAI_ALARM_BIT 0x08U

#define LANAI_TICKS_PER_US 2
#define LANAI_HAS_CRC32 0
#define LANAI_SET_LED(on) (lanai.led = !(on))

#endif
