/* The simulator's gm_internal.h: the calls by which a mapper fills a card's route table. */
#ifndef GM_SIM_GM_INTERNAL_H
#define GM_SIM_GM_INTERNAL_H

#include "gm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Opens port 1, the only one through which routes can be changed. */
gm_status_t _gm_mapper_open(struct gm_port **port, unsigned unit, enum gm_api_version version);

#if GM_SIM_GENERATION == 2
/* Sets the route to the card that has this MAC. */
gm_status_t _gm_set_route(struct gm_port *port, const gm_u8_t mac[6], unsigned length, char *route);
#else
/* Sets the route to a node. */
gm_status_t _gm_set_route(struct gm_port *port, unsigned node, unsigned length, char *route);
#endif

/* Leaves the card with no route to any node. */
gm_status_t _gm_clear_all_routes(struct gm_port *port);

#ifdef __cplusplus
}
#endif

#endif
