/* The commands that work on a map, and need no card. */
#include "base/mem.h"
#include "base/text.h"
#include "gm/cli/command.h"
#include "gm/fabric/dot.h"
#include "gm/fabric/mapfile.h"
#include "gm/fabric/paths.h"
#include "gm/fabric/verify.h"

#include <stdlib.h>
#include <string.h>

/* Returns the fabric of --map, with the links of --down marked. It lasts until exit. */
static const struct fabric *read_map(const struct request *request)
{
    static struct fabric fabric;
    struct reader reader;

    reader_open(&reader, request->map);
    if (!mapfile_read(&reader, &fabric))
        diag_fatal("%s", reader.fault);
    reader_close(&reader);
    for (size_t i = 0; i < request->down.count; i++) {
        const char *const fault = fabric_mark_down(&fabric, request->down.items[i]);
        if (fault)
            diag_fatal("--down: %s", fault);
    }
    return &fabric;
}

static uint32_t find_host(const struct request *request, const struct fabric *fabric,
                          size_t operand)
{
    const char *const name = request->operands.items[operand];
    const uint32_t host = fabric_find_host(fabric, name);

    if (host != FABRIC_NONE)
        return host;
    if (fabric_find(fabric, name) == FABRIC_NONE)
        diag_fatal("%s: unknown host '%s'", request->map, name);
    diag_fatal("%s: '%s' is a switch, not a host", request->map, name);
}

/* Traces the operands FROM ROUTE. */
static void follow(const struct request *request, const struct fabric *fabric, struct trace *trace)
{
    const uint32_t from = find_host(request, fabric, 0);
    const struct gmroute route = request_last_route(request);

    trace_route(fabric, from, &route, trace);
}

int command_trace(const struct request *request)
{
    const struct fabric *const fabric = read_map(request);
    struct trace trace;

    follow(request, fabric, &trace);
    printf("from %s\n", fabric->nodes[trace.from].name);
    for (unsigned i = 0; i < trace.hop_count; i++) {
        const struct trace_hop *const hop = &trace.hops[i];
        const int delta = hop->out - hop->in;
        printf("hop %u: %s, in by port %d, delta %+d (%02x), out by port %d\n", i + 1,
               fabric->nodes[hop->node].name, hop->in, delta, gmroute_byte(delta), hop->out);
    }
    char *const verdict = trace_verdict(fabric, &trace);
    puts(verdict);
    free(verdict);
    return trace.end == TRACE_ARRIVED ? STATUS_FINE : STATUS_FAILED;
}

static void print_routes(const struct fabric *fabric, uint32_t from, const struct gmroute *routes,
                         size_t count)
{
    const int hex_width = (int)strlen(gmroute_hex(&routes[count - 1]).text);
    size_t width = 0;

    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(gmroute_deltas(&routes[i]).text);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < count; i++) {
        struct trace trace;
        trace_route(fabric, from, &routes[i], &trace);
        char *const path = trace_path(fabric, &trace);
        printf("%-*s  %-*s  %s\n", (int)width, gmroute_deltas(&routes[i]).text, hex_width,
               gmroute_hex(&routes[i]).text, path);
        free(path);
    }
}

int command_paths(const struct request *request)
{
    const struct fabric *const fabric = read_map(request);
    const size_t most = request->most;
    const uint32_t from = find_host(request, fabric, 0);
    const uint32_t to = find_host(request, fabric, 1);
    struct gmroute *const routes = mem_alloc(most + 1, sizeof *routes);
    const size_t found = paths_between(fabric, from, to, routes, most + 1);

    if (found == 0)
        diag_warn("no route of at most %d hops leads from %s to %s", GMROUTE_MAX_HOPS,
                  fabric->nodes[from].name, fabric->nodes[to].name);
    else
        print_routes(fabric, from, routes, found > most ? most : found);
    free(routes);
    fflush(stdout);
    if (found > most)
        diag_warn("there are more routes than these; --max sets how many are shown");
    return found ? STATUS_FINE : STATUS_FAILED;
}

int command_verify(const struct request *request)
{
    const struct fabric *const fabric = read_map(request);
    struct verify_result result;
    struct reader reader;

    reader_open(&reader, request->operands.items[0]);
    const bool whole = verify_routes(fabric, &reader, stdout, &result);
    reader_close(&reader);
    if (whole)
        printf("%zu route%s from %zu host%s: %zu arrive%s, %zu miss%s\n", result.routes,
               text_plural(result.routes), result.sources, text_plural(result.sources),
               result.routes - result.misses, result.routes - result.misses == 1 ? "s" : "",
               result.misses, result.misses == 1 ? "es" : "");
    fflush(stdout);
    if (!whole)
        diag_fatal("%s", reader.fault);
    if (result.unrouted)
        diag_warn("warning: those hosts lack a route to %zu destination%s in all", result.unrouted,
                  text_plural(result.unrouted));
    if (result.ring)
        diag_warn("warning: these routes can deadlock, in the cycle of links %s", result.ring);
    free(result.ring);
    return result.misses ? STATUS_FAILED : STATUS_FINE;
}

int command_dot(const struct request *request)
{
    const struct fabric *const fabric = read_map(request);
    const size_t operands = request->operands.count;
    struct trace trace;

    if (operands == 1)
        diag_fatal("dot takes both FROM and ROUTE, or neither");
    if (operands > 0)
        follow(request, fabric, &trace);
    dot_write(stdout, fabric, operands > 0 ? &trace : NULL);
    return STATUS_FINE;
}
