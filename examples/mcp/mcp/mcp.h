/* The control program is three state machines. Send and receive share the third, DMA. */
#ifndef MCP_H
#define MCP_H

#include "events.h"
#include "gm_debug.h"
#include "lanai.h"

#define MCP_RING_LEN 64
#define MCP_PAGES (LANAI_SRAM_LEN / 256)

struct packet {
    gm_u16_t length;
    gm_u16_t last; /* this packet ends its message */
#if !LANAI_HAS_CRC32
    gm_u32_t checksum;
#endif
    gm_u8_t payload[GM_MTU];
};

/* A message to send, or room for one to arrive, in a user's memory. */
struct token {
    gm_up_t address;
    gm_u32_t length;
    gm_u32_t hops;
    gm_u8_t route[GM_MAX_NETWORK_DIAMETER];
};

/* The host adds tokens and advances `posted`; the card uses them and advances `done`. */
struct ring {
    volatile gm_u32_t posted;
    volatile gm_u32_t done;
    struct token tokens[MCP_RING_LEN];
};

/* The part of the card's memory that the host's driver maps. */
struct shared {
    struct ring sends;
    struct ring receives;
    gm_dp_t pages[MCP_PAGES];
    gm_u32_t dropped;
};

extern struct shared shared;

#define RING_EMPTY(ring) ((ring).done == (ring).posted)
#define RING_HEAD(ring) (&(ring).tokens[(ring).done % MCP_RING_LEN])

enum dma_direction { DMA_TO_CARD, DMA_TO_HOST };

/* Takes the DMA engine if it is free, and then calls `done` when the copy ends. */
int dma_claim(void (*done)(void));
/* Starts a copy, which must stay within one of the host's pages. */
void dma_start(gm_up_t user, void *card, gm_u32_t length, enum dma_direction direction);

/* Returns the bus address of a byte in a user's registered memory. */
gm_dp_t page_translate(gm_up_t user);

/* Each moves its machine on, if what it waits for has come. */
void send_poll(void);
void recv_poll(void);

#if !LANAI_HAS_CRC32
/* Returns the sum that stands in for the link's CRC. */
gm_u32_t send_checksum(const struct packet *packet);
#endif

#endif
