/* Messages go through shared memory where there is some, and else through the conduit. */
#include "conduit.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct mailbox {
    size_t length;
    char message[COURIER_MTU];
};

int courier_open(struct courier *self)
{
    memset(self, 0, sizeof *self);
#ifdef COURIER_PSHM
    self->mailbox = mmap(NULL, sizeof *self->mailbox, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self->mailbox == MAP_FAILED)
        return -1;
#endif
    return conduit_open(self->descriptors);
}

int courier_send(struct courier *self, const void *message, size_t length)
{
#ifdef COURIER_DEBUG
    if (length > COURIER_MTU)
        return -1;
#endif
#ifdef COURIER_TRACE
    fprintf(stderr, "line %d sends %zu bytes\n", self->line, length);
#endif
#ifdef COURIER_STATS
    self->bytes_sent += length;
#endif
#ifdef COURIER_PSHM
    memcpy(self->mailbox->message, message, length);
    self->mailbox->length = length;
    return 0;
#else
    return write(self->descriptors[1], message, length) < 0 ? -1 : 0;
#endif
}

long courier_receive(struct courier *self, char message[COURIER_MTU])
{
#ifdef COURIER_PSHM
    memcpy(message, self->mailbox->message, self->mailbox->length);
    return (long)self->mailbox->length;
#else
    return read(self->descriptors[0], message, COURIER_MTU);
#endif
}
