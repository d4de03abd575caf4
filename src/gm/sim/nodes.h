/* Node ids. GM-1's are the map's gmIds; GM-2's are local, and the local card's is 1. */
#ifndef GM_SIM_NODES_H
#define GM_SIM_NODES_H

#include <stdint.h>

/* Returns a card's node id; GM_NO_SUCH_NODE_ID for FABRIC_NONE. */
unsigned nodes_id(uint32_t card);
/* Returns a node id's card, or FABRIC_NONE. */
uint32_t nodes_card(unsigned node);

#endif
