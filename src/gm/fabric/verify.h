/* Checks a .routes file against a fabric, in one pass and in memory that fits the fabric. */
#ifndef GM_FABRIC_VERIFY_H
#define GM_FABRIC_VERIFY_H

#include "gm/fabric/fabric.h"
#include "gm/fabric/reader.h"

struct verify_result {
    size_t routes, misses;
    size_t sources;  /* the hosts that have any route */
    size_t unrouted; /* the pairs from those hosts that have none */
    char *ring;      /* links that can deadlock, for the caller to free; or NULL */
};

/* Prints a line on out for each route that misses its host. If false, the reader has a fault. */
bool verify_routes(const struct fabric *fabric, struct reader *reader, FILE *out,
                   struct verify_result *result);

#endif
