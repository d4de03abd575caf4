/* A Myrinet fabric: hosts, switches and the cables between their ports. {0} is an empty one. */
#ifndef GM_FABRIC_FABRIC_H
#define GM_FABRIC_FABRIC_H

#include "base/map.h"
#include "gm/route/gmroute_text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FABRIC_MOST_PORTS = 32, FABRIC_MOST_NODES = 65535 };

/* No node. */
#define FABRIC_NONE UINT32_MAX

struct fabric_port {
    uint32_t peer; /* the node at the cable's other end */
    uint8_t peer_port;
    bool cabled;
    bool down;
};

struct fabric_node {
    const char *name;
    bool is_switch;
    unsigned port_count;
    unsigned id; /* a host's gmId */
    unsigned char mac[GMROUTE_MAC_LENGTH];
    struct fabric_port ports[FABRIC_MOST_PORTS];
};

/* A node is known by its index in nodes. */
struct fabric {
    struct fabric_node *nodes;
    uint32_t node_count;
    uint32_t *hosts; /* the nodes that are hosts, by rising id */
    uint32_t host_count;
    struct map names;   /* its entries are in the order of nodes */
    struct map aliases; /* a host's MAC, id and lower-case name, each to its fabric_node */
};

/* Returns the node of this name, adding a blank one if there is none. */
uint32_t fabric_enter(struct fabric *fabric, const char *name);
/* Once all nodes are in: gives an id and a MAC to each host that has none, and lists the hosts. */
void fabric_index(struct fabric *fabric);
/* Frees everything, and leaves fabric empty. */
void fabric_free(struct fabric *fabric);

/* Returns the host or switch of exactly this name, or FABRIC_NONE. */
uint32_t fabric_find(const struct fabric *fabric, const char *name);
/* Returns the host with this MAC, or FABRIC_NONE. */
uint32_t fabric_find_mac(const struct fabric *fabric, const unsigned char mac[GMROUTE_MAC_LENGTH]);
/* Returns the host with this name, or else MAC, id, or name in another case; or FABRIC_NONE. */
uint32_t fabric_find_host(const struct fabric *fabric, const char *host);
/* Marks down the links in a list such as "s0:7,b". Returns NULL, or a message to free. */
char *fabric_mark_down(struct fabric *fabric, const char *list);
/* Returns a hash of the names and cables, in which links that are down make no difference. */
uint64_t fabric_hash(const struct fabric *fabric);

#endif
