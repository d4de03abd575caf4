/* The fabric as one process sees it, set up from the GM_SIM_* variables. */
#ifndef GM_SIM_WORLD_H
#define GM_SIM_WORLD_H

#include "gm/fabric/fabric.h"
#include "gm/sim/state.h"

#include <gm.h>
#include <stdio.h>

/* A card is known by its host's position in fabric.hosts. */
struct world {
    struct fabric fabric;
    struct state state;
    uint32_t card;          /* the local one */
    struct gmroute *mapped; /* its table as a mapper left it, before any link went down */
    bool security;          /* as if GM were built with GM_ENABLE_SECURITY */
    unsigned timeout_ms;    /* how long a send is tried */
    FILE *log;              /* where the way of each packet is told */
};

/* Valid between gm_init and gm_finalize. */
extern struct world gm_sim_world;

/* Returns a card's host. */
const struct fabric_node *world_host(uint32_t card);
/* Returns the card of a node of the fabric; FABRIC_NONE for a switch or for FABRIC_NONE. */
uint32_t world_card_at(uint32_t node);
/* Returns the card whose host has this gmId, or FABRIC_NONE. */
uint32_t world_card_with_id(unsigned id);
/* Returns the local card's present route to another. */
struct gmroute world_route(uint32_t to);

#endif
