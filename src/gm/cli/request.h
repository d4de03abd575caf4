/* A gm-route command line, taken apart. */
#ifndef GM_CLI_REQUEST_H
#define GM_CLI_REQUEST_H

#include "base/strvec.h"
#include "gm/route/gmroute_text.h"

#include <stdint.h>

struct request {
    struct strvec operands; /* those after the command's name */
    const char *map, *via;  /* NULL if not given */
    struct strvec down;
    unsigned unit, port_id, most, count;
    bool json;
};

struct request_shape {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *options; /* the long options that it takes, with spaces between */
    size_t least, most;  /* operands */
};

/* Prints the help, and exits. */
_Noreturn void request_help(void);
/* Reads the arguments from the command's name on; false, with a message, if they do not fit. */
bool request_parse(struct request *request, const struct request_shape *shape, int argc,
                   char **argv);
/* Frees what request_parse made, whether or not it succeeded. */
void request_free(struct request *request);
/* Reads a route that a user typed; false, with a message, if it is bad. */
bool request_route(const char *text, struct gmroute *route);
/* The same for all operands from first on, so that 87 be needs no quotes. */
bool request_route_from(const struct request *request, size_t first, struct gmroute *route);

#endif
