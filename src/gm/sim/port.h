/* What an open port holds. GM's calls on it are in port.c, nodes.c, send.c and receive.c. */
#ifndef GM_SIM_PORT_H
#define GM_SIM_PORT_H

#include "gm/sim/mail.h"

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

/* Returns the first of this process's open ports. */
struct gm_port *port_first(void);
/* Tells whether these bytes lie in the port's DMA memory. */
bool port_has_dma(const struct gm_port *port, const void *memory, gm_size_t length);
/* Ends a program that breaks a rule of GM's which a card would not check. */
_Noreturn void port_misuse(const char *call, const char *what);

#endif
