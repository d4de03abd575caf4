/* GM's calls about nodes and their routes. This file holds all that differs between GM-1 and
 * GM-2, and is compiled once for each. */
#include "gm/sim/port.h"
#include "gm/sim/world.h"

#include <errno.h>
#include <gm_internal.h>
#include <string.h>
#include <unistd.h>

unsigned nodes_id(uint32_t card)
{
    if (card == FABRIC_NONE)
        return GM_NO_SUCH_NODE_ID;
    if (GM_SIM_GENERATION == 1)
        return world_host(card)->id;
    return card == gm_sim_world.card ? 1 : card + 1 + (card < gm_sim_world.card);
}

uint32_t nodes_card(unsigned node)
{
    if (GM_SIM_GENERATION == 1)
        return world_card_with_id(node);
    if (node == GM_NO_SUCH_NODE_ID || node > gm_sim_world.fabric.host_count)
        return FABRIC_NONE;
    return node == 1 ? gm_sim_world.card : node - 1 - (node - 2 < gm_sim_world.card);
}

static uint32_t card_with_mac(const void *mac)
{
    return world_card_at(fabric_find_mac(&gm_sim_world.fabric, mac));
}

gm_status_t gm_get_node_id(struct gm_port *port, unsigned *node)
{
    *node = nodes_id(port->address.card);
    return GM_SUCCESS;
}

gm_status_t gm_max_node_id(struct gm_port *port, unsigned *node)
{
    (void)port;
    *node = FABRIC_MOST_NODES;
    return GM_SUCCESS;
}

gm_status_t gm_max_node_id_in_use(struct gm_port *port, unsigned *node)
{
    const uint32_t count = gm_sim_world.fabric.host_count;

    (void)port;
    *node = GM_SIM_GENERATION == 1 ? nodes_id(count - 1) : count;
    return GM_SUCCESS;
}

gm_status_t gm_get_unique_board_id(struct gm_port *port, char mac[6])
{
    return gm_node_id_to_unique_id(port, nodes_id(port->address.card), mac);
}

gm_status_t gm_node_id_to_unique_id(struct gm_port *port, unsigned node, char mac[6])
{
    const uint32_t card = nodes_card(node);

    (void)port;
    if (card == FABRIC_NONE)
        return GM_INVALID_PARAMETER;
    memcpy(mac, world_host(card)->mac, GMROUTE_MAC_LENGTH);
    return GM_SUCCESS;
}

gm_status_t gm_unique_id_to_node_id(struct gm_port *port, char mac[6], unsigned *node)
{
    (void)port;
    *node = nodes_id(card_with_mac(mac));
    return *node == GM_NO_SUCH_NODE_ID ? GM_INVALID_PARAMETER : GM_SUCCESS;
}

unsigned gm_host_name_to_node_id(struct gm_port *port, char *name)
{
    (void)port;
    return nodes_id(world_card_at(fabric_find(&gm_sim_world.fabric, name)));
}

char *gm_node_id_to_host_name(struct gm_port *port, unsigned node)
{
    const uint32_t card = nodes_card(node);

    if (card == FABRIC_NONE)
        return NULL;
    snprintf(port->name, sizeof port->name, "%s", world_host(card)->name);
    return port->name;
}

gm_status_t _gm_get_route(struct gm_port *port, unsigned node, char *route, unsigned *length)
{
    const uint32_t card = nodes_card(node);

    (void)port;
    if (card == FABRIC_NONE)
        return GM_INVALID_PARAMETER;
    const struct gmroute found = world_route(card);
    *length = found.length == GMROUTE_NONE ? GM_NO_ROUTE : found.length;
    if (found.length != GMROUTE_NONE)
        memcpy(route, found.bytes, found.length);
    return GM_SUCCESS;
}

static gm_status_t store(const struct gm_port *port, uint32_t card, const struct gmroute *route)
{
    if (port->address.port_id != GM_MAPPER_PORT_ID || (gm_sim_world.security && geteuid() != 0))
        return GM_PERMISSION_DENIED;
    if (state_set_route(&gm_sim_world.state, port->address.card, card, route))
        return GM_SUCCESS;
    fprintf(stderr, "gm-sim: %s: %s\n", gm_sim_world.state.path, strerror(errno));
    return GM_FAILURE;
}

static gm_status_t set_route(const struct gm_port *port, uint32_t card, unsigned length,
                             const char *bytes)
{
    struct gmroute route = {.length = (unsigned char)length};

    if (card == FABRIC_NONE || length > GM_MAX_NETWORK_DIAMETER)
        return GM_INVALID_PARAMETER;
    for (unsigned i = 0; i < length; i++) {
        route.bytes[i] = (unsigned char)bytes[i];
        if (route.bytes[i] != gmroute_byte(gmroute_delta(route.bytes[i])))
            return GM_INVALID_PARAMETER;
    }
    return store(port, card, &route);
}

#if GM_SIM_GENERATION == 2
gm_status_t _gm_set_route(struct gm_port *port, const gm_u8_t mac[6], unsigned length, char *route)
{
    return set_route(port, card_with_mac(mac), length, route);
}
#else
gm_status_t _gm_set_route(struct gm_port *port, unsigned node, unsigned length, char *route)
{
    return set_route(port, nodes_card(node), length, route);
}
#endif

gm_status_t _gm_clear_all_routes(struct gm_port *port)
{
    gm_status_t status = GM_SUCCESS;

    for (uint32_t card = 0; card < gm_sim_world.fabric.host_count && status == GM_SUCCESS; card++)
        status = store(port, card, &(struct gmroute){.length = GMROUTE_NONE});
    return status;
}
