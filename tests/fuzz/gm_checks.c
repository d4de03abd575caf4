#include "gm_checks.h"

#include "base/mem.h"
#include "base/text.h"
#include "gm/fabric/dot.h"
#include "gm/fabric/mapfile.h"
#include "gm/fabric/paths.h"
#include "gm/fabric/routesfile.h"
#include "gm/fabric/verify.h"

#include <stdlib.h>
#include <string.h>

#define HOLDS(claim) ((claim) ? (void)0 : broken(#claim))

extern const char gm_sim_default_map[];

static _Noreturn void broken(const char *claim)
{
    fprintf(stderr, "does not hold: %s\n", claim);
    abort();
}

static FILE *nowhere(void)
{
    static FILE *stream;
    return stream ? stream : (stream = fopen("/dev/null", "w"));
}

static bool finish(struct reader *reader, bool accepted)
{
    reader_close(reader);
    HOLDS(accepted ? !*reader->fault : text_after(reader->fault, "input:") != NULL);
    return accepted;
}

static void check_cables(const struct fabric *fabric)
{
    for (uint32_t i = 0; i < fabric->node_count; i++)
        for (unsigned p = 0; p < FABRIC_MOST_PORTS; p++) {
            const struct fabric_port *const near = &fabric->nodes[i].ports[p];
            if (!near->cabled)
                continue;
            const struct fabric_port *const far = &fabric->nodes[near->peer].ports[near->peer_port];
            HOLDS(p < fabric->nodes[i].port_count);
            HOLDS(far->cabled && far->peer == i && far->peer_port == p);
        }
}

static void check_ways(const struct fabric *fabric)
{
    const uint32_t from = fabric->hosts[0];
    struct gmroute *const table = paths_table(fabric, from);
    struct gmroute routes[4];
    struct trace trace = {.from = from, .at = from};

    for (uint32_t i = 0; i < fabric->host_count; i++) {
        const uint32_t to = fabric->hosts[i];
        const size_t found = paths_between(fabric, from, to, routes, COUNT_OF(routes));
        HOLDS(fabric_find_mac(fabric, fabric->nodes[to].mac) == to);
        HOLDS(to == from || table[i].length == (found ? routes[0].length : GMROUTE_NONE));
        for (size_t r = 0; r < found; r++) {
            trace_route(fabric, from, &routes[r], &trace);
            HOLDS(trace_reaches(&trace, to));
        }
    }
    dot_write(nowhere(), fabric, &trace);
    free(table);
}

bool check_map(const void *bytes, size_t length)
{
    struct fabric fabric = {0};
    struct reader reader;

    reader_open_bytes(&reader, "input", bytes, length);
    if (!finish(&reader, mapfile_read(&reader, &fabric)))
        return false;
    check_cables(&fabric);
    check_ways(&fabric);
    fabric_free(&fabric);
    return true;
}

static uint32_t find_host(void *fabric, const char *name)
{
    return fabric_find_host(fabric, name);
}

static void check_route(void *fabric, const struct routesfile_route *read)
{
    const struct gmroute_text forms[] = {gmroute_deltas(&read->route), gmroute_hex(&read->route)};
    struct gmroute_text why;
    struct gmroute again;

    (void)fabric;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        HOLDS(gmroute_parse(forms[i].text, &again, &why) && gmroute_equal(&again, &read->route));
}

bool check_routes(const void *bytes, size_t length)
{
    static struct fabric fabric;
    struct verify_result result;
    struct reader reader;

    if (!fabric.node_count) {
        reader_open_bytes(&reader, "input", gm_sim_default_map, strlen(gm_sim_default_map));
        HOLDS(finish(&reader, mapfile_read(&reader, &fabric)));
    }
    const struct routesfile_visitor visitor = {find_host, check_route, &fabric, fabric.node_count};
    reader_open_bytes(&reader, "input", bytes, length);
    const bool accepted = finish(&reader, routesfile_read(&reader, &visitor));

    reader_open_bytes(&reader, "input", bytes, length);
    const bool verified = finish(&reader, verify_routes(&fabric, &reader, nowhere(), &result));
    HOLDS(verified == (accepted && result.routes > 0) && result.misses <= result.routes);
    free(result.ring);
    return accepted;
}
