/* Seeded properties of paths, on random fabrics with parallel cables, loops and dead links. Each
 * fabric is kept here too, as plain arrays, and an exhaustive search of those is the oracle. */
#include "gm_test.h"

#include "base/buf.h"
#include "gm/fabric/mapfile.h"
#include "gm/fabric/paths.h"
#include "gm/fabric/trace.h"

#include <string.h>

enum { FABRICS = 300, SWITCHES = 6, HOSTS = 4, PORTS = 8, MOST_ROUTES = 4096 };

/* Nodes below SWITCHES are switches. */
struct model {
    struct end {
        bool cabled, down;
        unsigned node, port;
    } ends[SWITCHES + HOSTS][PORTS];
};

static void try_cable(struct model *model, uint64_t *seed, unsigned a, unsigned a_port)
{
    const unsigned b = random_below(seed, SWITCHES), b_port = random_below(seed, PORTS);
    struct end *const near = &model->ends[a][a_port], *const far = &model->ends[b][b_port];
    const bool down = random_below(seed, 10) == 0;

    if (near == far || near->cabled || far->cabled)
        return;
    *near = (struct end){true, down, b, b_port};
    *far = (struct end){true, down, a, a_port};
}

static struct model random_model(uint64_t seed)
{
    struct model model = {0};

    for (unsigned host = SWITCHES; host < SWITCHES + HOSTS; host++)
        try_cable(&model, &seed, host, 0);
    for (unsigned tries = random_below(&seed, 40); tries > 0; tries--) {
        const unsigned node = random_below(&seed, SWITCHES);
        try_cable(&model, &seed, node, random_below(&seed, PORTS));
    }
    return model;
}

static const char *kind(unsigned node)
{
    return node < SWITCHES ? "s 8" : "h -";
}

static void read_model(const struct model *model, struct fabric *fabric)
{
    struct buf map = {0}, down = {0};
    struct reader reader;

    buf_add_text(&down, "");
    for (unsigned node = 0; node < SWITCHES + HOSTS; node++) {
        const struct end *const ends = model->ends[node];
        unsigned links = 0;
        for (unsigned p = 0; p < PORTS; p++)
            links += ends[p].cabled;
        buf_format(&map, "%s \"n%u\"\n%u\n", kind(node), node, links);
        for (unsigned p = 0; p < PORTS; p++) {
            if (ends[p].cabled)
                buf_format(&map, "%u %s \"n%u\" %u\n", p, kind(ends[p].node), ends[p].node,
                           ends[p].port);
            if (ends[p].down)
                buf_format(&down, "n%u:%u,", node, p);
        }
    }
    reader_open_bytes(&reader, "random", map.data, map.length);
    mapfile_read(&reader, fabric);
    reader_close(&reader);
    assert_string_equal(reader.fault, "");
    assert_null(fabric_mark_down(fabric, down.data));
    buf_free(&map);
    buf_free(&down);
}

/* Counts, by length, the ways on from a cable that pass no switch twice. */
static void count_ways(const struct model *model, const struct end *cable, unsigned goal,
                       unsigned used, unsigned *counts)
{
    if (!cable->cabled || cable->down || (used & 1U << cable->node))
        return;
    if (cable->node >= SWITCHES)
        *counts += cable->node == goal;
    else
        for (unsigned p = 0; p < PORTS; p++)
            count_ways(model, &model->ends[cable->node][p], goal, used | 1U << cable->node,
                       counts + 1);
}

static uint32_t node_of(const struct fabric *fabric, unsigned number)
{
    return fabric_find(fabric, (const char[]){'n', (char)('0' + number), '\0'});
}

static size_t check_pair(const struct model *model, const struct fabric *fabric, unsigned a,
                         unsigned b)
{
    static struct gmroute routes[MOST_ROUTES];
    const uint32_t from = node_of(fabric, a), to = node_of(fabric, b);
    unsigned wanted[SWITCHES + 2] = {0}, got[SWITCHES + 2] = {0};
    const size_t found = paths_between(fabric, from, to, routes, MOST_ROUTES);
    struct map seen = {0};

    for (size_t i = 0; i < found; i++) {
        const struct gmroute_text text = gmroute_deltas(&routes[i]);
        const struct gmroute typed = route_of(text.text);
        struct trace trace;
        trace_route(fabric, from, &typed, &trace);
        assert_true(trace_reaches(&trace, to));
        assert_true(map_add(&seen, text.text));
        assert_in_range(routes[i].length, i ? routes[i - 1].length : 0, SWITCHES);
        got[routes[i].length]++;
    }
    map_free(&seen);
    count_ways(model, &model->ends[a][0], b, 0, wanted);
    assert_memory_equal(got, wanted, sizeof got);
    return found;
}

static void every_route_arrives_and_none_is_missed(void **state)
{
    size_t routes = 0;

    (void)state;
    for (uint64_t seed = 1; seed <= FABRICS; seed++) {
        const struct model model = random_model(seed);
        struct fabric fabric = {0};
        read_model(&model, &fabric);
        for (unsigned pair = 0; pair < HOSTS * HOSTS; pair++)
            routes += check_pair(&model, &fabric, SWITCHES + pair / HOSTS, SWITCHES + pair % HOSTS);
        fabric_free(&fabric);
    }
    assert_true(routes > 5000);
}

static void the_mappers_table_has_shortest_routes_that_arrive(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= FABRICS; seed++) {
        const struct model model = random_model(seed);
        struct fabric fabric = {0};
        read_model(&model, &fabric);
        struct gmroute *const table = paths_table(&fabric, fabric.hosts[0]);
        for (uint32_t i = 1; i < HOSTS; i++) {
            struct gmroute best = {.length = GMROUTE_NONE};
            struct trace trace;
            if (paths_between(&fabric, fabric.hosts[0], fabric.hosts[i], &best, 1) == 1) {
                trace_route(&fabric, fabric.hosts[0], &table[i], &trace);
                assert_true(trace_reaches(&trace, fabric.hosts[i]));
            }
            assert_int_equal(table[i].length, best.length);
        }
        free(table);
        fabric_free(&fabric);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_route_arrives_and_none_is_missed),
        cmocka_unit_test(the_mappers_table_has_shortest_routes_that_arrive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
