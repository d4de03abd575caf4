#include "gm/fabric/verify.h"

#include "gm/fabric/deadlock.h"
#include "gm/fabric/routesfile.h"

#include <stdlib.h>

struct verifier {
    const struct fabric *fabric;
    const struct reader *reader;
    FILE *out;
    struct verify_result *result;
    struct deadlock deadlock;
    uint32_t source;
};

static uint32_t find_host(void *context, const char *name)
{
    const struct verifier *const verifier = context;
    return fabric_find_host(verifier->fabric, name);
}

static void report_miss(const struct verifier *verifier, const struct routesfile_route *route,
                        const struct trace *trace)
{
    const struct fabric_node *const nodes = verifier->fabric->nodes;
    char *const verdict = trace_verdict(verifier->fabric, trace);

    fprintf(verifier->out, "%s:%zu: %s to %s by %s: %s\n", verifier->reader->name,
            verifier->reader->line, nodes[route->from].name, nodes[route->to].name,
            gmroute_deltas(&route->route).text, verdict);
    free(verdict);
}

static void visit(void *context, const struct routesfile_route *route)
{
    struct verifier *const verifier = context;
    struct verify_result *const result = verifier->result;
    struct trace trace;

    result->routes++;
    if (route->from != verifier->source) {
        verifier->source = route->from;
        result->sources++;
        result->unrouted += verifier->fabric->host_count;
    }
    result->unrouted -= route->rank == 0;
    if (trace_stays_home(verifier->fabric, route->from, route->to, &route->route))
        return;
    trace_route(verifier->fabric, route->from, &route->route, &trace);
    deadlock_add(&verifier->deadlock, &trace);
    if (!trace_reaches(&trace, route->to)) {
        result->misses++;
        report_miss(verifier, route, &trace);
    }
}

bool verify_routes(const struct fabric *fabric, struct reader *reader, FILE *out,
                   struct verify_result *result)
{
    struct verifier verifier = {
        .fabric = fabric, .reader = reader, .out = out, .result = result, .source = FABRIC_NONE};
    const struct routesfile_visitor visitor = {find_host, visit, &verifier, fabric->node_count};

    *result = (struct verify_result){0};
    deadlock_begin(&verifier.deadlock, fabric);
    const bool whole = routesfile_read(reader, &visitor) &&
                       (result->routes > 0 || reader_fail_at(reader, 0, "the file has no route"));
    if (whole)
        result->ring = deadlock_find(&verifier.deadlock);
    deadlock_end(&verifier.deadlock);
    return whole;
}
