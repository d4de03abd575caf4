/* The local card, through GM alone. Whatever fails here says why on stderr. */
#ifndef GM_CARD_CARD_H
#define GM_CARD_CARD_H

#include "gm/route/gmroute.h"

struct card {
    unsigned unit;
    unsigned self;          /* its node id */
    struct gm_port *port;   /* an ordinary one */
    struct gm_port *mapper; /* NULL until card_open_mapper */
};

struct card_host {
    unsigned node;
    unsigned char mac[GMROUTE_MAC_LENGTH];
    char name[GM_MAX_HOST_NAME_LEN + 1]; /* empty if GM knows none */
    struct gmroute route;
};

/* Starts GM and opens a port: port_id if own is true, and otherwise any free one but that. */
bool card_open(struct card *card, unsigned unit, unsigned port_id, bool own);
/* Opens port 1 as well. */
bool card_open_mapper(struct card *card);
/* Closes the ports, and ends GM. */
void card_close(struct card *card);

/* Describes a node. */
bool card_describe(const struct card *card, unsigned node, struct card_host *host);
/* Describes a host again, without asking for its name. */
bool card_reread(const struct card *card, const struct card_host *old, struct card_host *now);
/* Describes the host that a user named. One given by its address is not asked for its name. */
bool card_find(const struct card *card, const char *name, struct card_host *host);
/* Returns every host by rising id, to free; or NULL. */
struct card_host *card_hosts(const struct card *card, size_t *count);
/* Returns a host's name, or its MAC if the name would not find it again; to free. */
char *card_label(const struct card *card, const struct card_host *host);

/* Offers buffers for low-priority messages of any length that a command line can hold. */
bool card_expect_messages(const struct card *card);
/* Waits for one. Its buffer is offered again by card_release_message. */
union gm_recv_event *card_await_message(const struct card *card);
/* Ends the use of a message. */
void card_release_message(const struct card *card, union gm_recv_event *event);

#endif
