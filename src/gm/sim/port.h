/* What an open port holds. GM's calls on it are in port.c and nodes.c. */
#ifndef GM_SIM_PORT_H
#define GM_SIM_PORT_H

#include "gm/sim/state.h"

#include <gm.h>

enum { PORT_SEND_TOKENS = 61, PORT_RECEIVE_TOKENS = 254 };

/* Messages on one channel keep their order, and a failure stops that channel alone. */
struct channel {
    unsigned node, port_id, priority;
};

/* A message, or a call to resume or drop, whose callback has not run. */
struct send {
    struct channel channel;
    unsigned size;
    const void *data;
    gm_size_t length;
    gm_send_completion_callback_t callback;
    void *context;
    bool done;
    gm_status_t status;
    int64_t deadline; /* in nanoseconds; 0 until it is first tried */
    char *told;       /* what the log last said of it */
};

struct dma_block {
    char *start;
    gm_size_t length;
};

struct receive_buffer {
    void *memory;
    unsigned size, priority;
};

struct gm_port {
    struct gm_port *next;
    struct mail_address address;
    struct dma_block *blocks;
    size_t block_count;
    struct send sends[PORT_SEND_TOKENS]; /* oldest first */
    size_t send_count;
    struct channel *disabled;
    size_t disabled_count;
    struct receive_buffer buffers[PORT_RECEIVE_TOKENS];
    size_t buffer_count;
    struct buf mail; /* collected, and not yet given to the program from mail_read on */
    size_t mail_read;
    union gm_recv_event event;
    char name[GM_MAX_HOST_NAME_LEN + 1];
};

/* Returns a card's node id; GM_NO_SUCH_NODE_ID for FABRIC_NONE. GM-1's are the map's gmIds; GM-2's
 * are local, and the local card's is 1. */
unsigned nodes_id(uint32_t card);
/* Returns a node id's card, or FABRIC_NONE. */
uint32_t nodes_card(unsigned node);

#endif
