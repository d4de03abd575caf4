/* The files that the processes on one simulated fabric share: each card's table, who holds which
 * port, and the messages that have reached a port. {0} is a closed one. */
#ifndef GM_SIM_STATE_H
#define GM_SIM_STATE_H

#include "base/buf.h"
#include "gm/route/gmroute_text.h"

#include <stdint.h>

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

struct state {
    char *path; /* absolute */
    int fd;
    uint32_t card_count;
};

/* Opens or makes the file for the fabric with this hash; for a NULL path, in a private folder
 * under TMPDIR. Returns NULL, or a message to free. */
char *state_open(struct state *state, const char *path, uint64_t hash, uint32_t card_count);
/* Closes it, which lets go of every port. */
void state_close(struct state *state);

/* Puts a card's route in route if it was ever set, and otherwise leaves route alone. */
void state_get_route(const struct state *state, uint32_t from, uint32_t to, struct gmroute *route);
/* Sets a card's route; false, with errno, if it cannot be written. */
bool state_set_route(const struct state *state, uint32_t from, uint32_t to,
                     const struct gmroute *route);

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
