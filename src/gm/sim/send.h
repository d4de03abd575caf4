/* The sending half of a simulated card. */
#ifndef GM_SIM_SEND_H
#define GM_SIM_SEND_H

#include "gm/sim/port.h"

/* Tries the first waiting message of each of the port's channels that is enabled. */
void send_advance(struct gm_port *port);
/* Tells whether any callback is due. */
bool send_any_done(const struct gm_port *port);
/* Gives back the tokens of the sends that are done, and runs their callbacks. */
void send_run_callbacks(struct gm_port *port);

#endif
