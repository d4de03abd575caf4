/* The .routes files of GM-1's mapper tools, a route at a time. */
#ifndef GM_FABRIC_ROUTESFILE_H
#define GM_FABRIC_ROUTESFILE_H

#include "base/buf.h"
#include "gm/fabric/fabric.h"
#include "gm/fabric/reader.h"

struct routesfile_route {
    uint32_t from, to;
    unsigned rank; /* 0 for a pair's first route, 1 for its second... */
    struct gmroute route;
};

struct routesfile_visitor {
    /* Returns a number below host_limit for a host, or FABRIC_NONE if it is unknown. */
    uint32_t (*find_host)(void *context, const char *name);
    /* Is given each route as it is read, so before the file is known to be whole. */
    void (*visit)(void *context, const struct routesfile_route *route);
    void *context;
    uint32_t host_limit;
};

struct routesfile_row {
    const char *host;
    bool is_source;
    struct gmroute route; /* from the source */
};

/* Reads a whole file. If false, the reader has the fault. */
bool routesfile_read(struct reader *reader, const struct routesfile_visitor *visitor);
/* Appends a file in which the source's block has the rows' routes, and the others are empty. */
void routesfile_write(struct buf *out, const struct routesfile_row *rows, size_t count);

#endif
