/* Carries a message that has reached its host to the process that holds its port. */
#ifndef GM_SIM_MAIL_H
#define GM_SIM_MAIL_H

#include "base/buf.h"
#include "gm/sim/state.h"

enum { MAIL_PRIORITIES = 2, MAIL_SIZES = 32 };

struct mail_address {
    uint32_t card, port_id;
};

/* In a mailbox, each is followed by length bytes. */
struct mail_envelope {
    struct mail_address from;
    uint32_t priority, size, length;
};

enum mail_result { MAIL_TAKEN, MAIL_PORT_CLOSED, MAIL_NO_BUFFER };

/* Takes a port, with an empty mailbox; false if it is held. */
bool mail_open(const struct state *state, struct mail_address port);
/* Removes the port's mailbox, and releases it. */
void mail_close(const struct state *state, struct mail_address port);
/* Tells senders that the port has one more buffer; false, with errno, on an error. */
bool mail_offer(const struct state *state, struct mail_address port, unsigned priority,
                unsigned size);
/* Leaves a message for a port, if it has offered a buffer that fits. */
enum mail_result mail_post(const struct state *state, struct mail_address to,
                           const struct mail_envelope *envelope, const void *data);
/* Moves the port's waiting envelopes and messages to the end of mail. */
void mail_collect(const struct state *state, struct mail_address port, struct buf *mail);

#endif
