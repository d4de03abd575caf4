/* LANai 7: one word starts a DMA, and the link checks each packet. */
#ifndef LANAI7_H
#define LANAI7_H

#include "gm_types.h"

struct lanai_registers {
    gm_u32_t status; /* LANAI_*_BIT; writing a bit clears it */
    gm_u32_t clock;
    gm_u32_t alarm;
    gm_u32_t led;
    const void *send_from;
    const void *send_limit; /* writing it starts the packet */
    void *recv_to;
    void *recv_limit;  /* writing it starts listening */
    gm_u32_t recv_crc; /* zero after a good packet */
    void *dma_card;
    gm_u32_t dma_host;
    gm_u32_t dma_start; /* bytes, with the direction in bit 31 */
};

#define LANAI_RECV_BIT 0x02U
#define LANAI_SEND_BIT 0x08U
#define LANAI_DMA_BIT 0x10U
#define LANAI_ALARM_BIT 0x40U

#define LANAI_TICKS_PER_US 2
#define LANAI_HAS_CRC32 1
#define LANAI_SET_LED(on) (lanai.led = (on))

#endif
