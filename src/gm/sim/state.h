/* The file that the processes on one simulated fabric share: each card's table, and who holds
 * which port. {0} is a closed one. */
#ifndef GM_SIM_STATE_H
#define GM_SIM_STATE_H

#include "gm/route/gmroute_text.h"

#include <stdint.h>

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

/* Keeps other processes out until state_unlock. The calls below need it. */
void state_lock(const struct state *state);
/* Lets them in again. */
void state_unlock(const struct state *state);
/* Tells whether any process, this one included, holds a port. */
bool state_port_is_held(const struct state *state, uint32_t card, unsigned port_id);
/* Takes a port, until it is released or the process ends; false if it is held. */
bool state_hold_port(const struct state *state, uint32_t card, unsigned port_id);
/* Releases a port. */
void state_release_port(const struct state *state, uint32_t card, unsigned port_id);

#endif
