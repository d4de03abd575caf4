#include "gm/card/card.h"

#include "base/mem.h"

#include <stdio.h>
#include <stdlib.h>

/* Ports 0, 1 and 3 are GM's own, and 2 is left for a listener. */
enum { FIRST_SPARE_PORT = 4, LAST_SPARE_PORT = 15 };
enum { LONGEST_MESSAGE = 1 << 17, BUFFERS_A_SIZE = 2 };

static gm_status_t open_port(struct card *card, unsigned port_id)
{
    return gm_open(&card->port, card->unit, port_id, "gm-route", GM_API_VERSION);
}

static gm_status_t open_spare_port(struct card *card, unsigned avoid)
{
    gm_status_t status = GM_BUSY;

    for (unsigned id = FIRST_SPARE_PORT; id <= LAST_SPARE_PORT && status == GM_BUSY; id++)
        if (id != avoid)
            status = open_port(card, id);
    return status;
}

bool card_open(struct card *card, unsigned unit, unsigned port_id, bool own)
{
    *card = (struct card){.unit = unit};
    gm_status_t status = gm_init();
    if (status != GM_SUCCESS) {
        diag_warn("cannot start GM: %s", gm_strerror(status));
        return false;
    }
    status = own ? open_port(card, port_id) : open_spare_port(card, port_id);
    if (status != GM_SUCCESS)
        card->port = NULL;
    else
        status = gm_get_node_id(card->port, &card->self);
    if (status == GM_SUCCESS)
        return true;
    if (own)
        diag_warn("cannot open port %u of card %u: %s", port_id, unit, gm_strerror(status));
    else
        diag_warn("cannot open a port of card %u: %s", unit, gm_strerror(status));
    card_close(card);
    return false;
}

bool card_open_mapper(struct card *card)
{
    const gm_status_t status = gmroute_open_mapper(&card->mapper, card->unit);

    if (status == GM_SUCCESS)
        return true;
    card->mapper = NULL;
    diag_warn("cannot open the mapper's port: %s", gmroute_explain(status));
    return false;
}

void card_close(struct card *card)
{
    if (card->mapper)
        gm_close(card->mapper);
    if (card->port)
        gm_close(card->port);
    gm_finalize();
    *card = (struct card){0};
}

static bool describe(const struct card *card, unsigned node, const char *name,
                     struct card_host *host)
{
    host->node = node;
    snprintf(host->name, sizeof host->name, "%s", name ? name : "");
    gm_status_t status = gm_node_id_to_unique_id(card->port, node, (char *)host->mac);
    if (status == GM_SUCCESS)
        status = gmroute_get(card->port, node, &host->route);
    if (status != GM_SUCCESS)
        diag_warn("cannot read the table at node %u: %s", node, gm_strerror(status));
    return status == GM_SUCCESS;
}

bool card_describe(const struct card *card, unsigned node, struct card_host *host)
{
    return describe(card, node, gm_node_id_to_host_name(card->port, node), host);
}

bool card_reread(const struct card *card, const struct card_host *old, struct card_host *now)
{
    return describe(card, old->node, old->name, now);
}

bool card_find(const struct card *card, const char *name, struct card_host *host)
{
    unsigned node = gmroute_find_address(card->port, name);

    if (node != GM_NO_SUCH_NODE_ID)
        return describe(card, node, NULL, host);
    node = gmroute_find_name(card->port, name);
    if (node != GM_NO_SUCH_NODE_ID)
        return card_describe(card, node, host);
    diag_warn("unknown host '%s'; `gm-route table` lists the names, ids and MACs. A name may "
              "not resolve behind a dead link; a MAC address or a node id needs no working route",
              name);
    return false;
}

struct card_host *card_hosts(const struct card *card, size_t *count)
{
    struct card_host *hosts = NULL;

    *count = 0;
    for (unsigned node = 0; (node = gmroute_next_host(card->port, node)) != GM_NO_SUCH_NODE_ID;)
        if (!card_describe(card, node, MEM_APPEND(hosts, *count))) {
            free(hosts);
            return NULL;
        }
    if (!hosts)
        diag_warn("the card knows no host: has the mapper run?");
    return hosts;
}

char *card_label(const struct card *card, const struct card_host *host)
{
    if (gmroute_find_host(card->port, host->name) == host->node)
        return mem_strdup(host->name);
    return mem_strdup(gmroute_mac(host->mac).text);
}

bool card_expect_messages(const struct card *card)
{
    const unsigned last = gm_min_size_for_length(LONGEST_MESSAGE);

    for (unsigned size = gm_min_size_for_length(0); size <= last; size++)
        for (int i = 0; i < BUFFERS_A_SIZE; i++) {
            void *const buffer = gm_dma_malloc(card->port, 1UL << size);
            if (!buffer) {
                diag_warn("there is too little DMA memory");
                return false;
            }
            gm_provide_receive_buffer(card->port, buffer, size, GM_LOW_PRIORITY);
        }
    return true;
}

/* It is assumed that gm_unknown turns the other kinds of receive event into the plain one. */
union gm_recv_event *card_await_message(const struct card *card)
{
    for (;;) {
        union gm_recv_event *const event = gm_blocking_receive(card->port);
        if (GM_RECV_EVENT_TYPE(event) == GM_RECV_EVENT)
            return event;
        gm_unknown(card->port, event);
    }
}

void card_release_message(const struct card *card, union gm_recv_event *event)
{
    gm_provide_receive_buffer(card->port, gm_ntohp(event->recv.buffer),
                              gm_min_size_for_length(gm_ntoh_u32(event->recv.length)),
                              GM_LOW_PRIORITY);
}
