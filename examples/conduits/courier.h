/* Courier carries short messages over one conduit. A program may rely on these identifiers:
 *   COURIER_<NET>_CONDUIT                    exactly one is defined
 *   COURIER_DEBUG, COURIER_NDEBUG            exactly one is defined
 *   COURIER_TRACE, _STATS, _SRCLINES, _PSHM  each is 1 or undefined */
#ifndef COURIER_H
#define COURIER_H

#include "courier_config.h"

#include <stddef.h>

/* A debugging build traces and counts, whatever was asked for. */
#ifdef COURIER_DEBUG
#undef COURIER_TRACE
#define COURIER_TRACE 1
#undef COURIER_STATS
#define COURIER_STATS 1
#endif

/* Only the trace has a use for the caller's line. */
#undef COURIER_SRCLINES
#ifdef COURIER_TRACE
#define COURIER_SRCLINES 1
#endif

/* Process-shared memory is all that smp has, and a pipe cannot use it. */
#if defined COURIER_SMP_CONDUIT
#undef COURIER_PSHM
#define COURIER_PSHM 1
#elif defined COURIER_PIPE_CONDUIT
#undef COURIER_PSHM
#endif

#define COURIER_MTU 256

struct courier {
#ifdef COURIER_STATS
    unsigned long bytes_sent;
#endif
#ifdef COURIER_SRCLINES
    int line;
#endif
#ifdef COURIER_PSHM
    struct mailbox *mailbox;
#endif
    int descriptors[2];
};

/* Opens an endpoint that talks to itself. Each call returns -1 on failure. */
int courier_open(struct courier *self);
/* Sends a message of at most COURIER_MTU bytes. */
int courier_send(struct courier *self, const void *message, size_t length);
/* Returns the length of the next message. */
long courier_receive(struct courier *self, char message[COURIER_MTU]);

#ifdef COURIER_SRCLINES
#define COURIER_SEND(self, ...) ((self)->line = __LINE__, courier_send(self, __VA_ARGS__))
#else
#define COURIER_SEND(self, ...) courier_send(self, __VA_ARGS__)
#endif

#endif
