#include "gm/sim/world.h"

#include "base/embed.h"
#include "base/mem.h"
#include "gm/fabric/mapfile.h"
#include "gm/fabric/paths.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

EMBED(gm_sim_default_map, "examples/routes/two-ways.map");

enum { USUAL_TIMEOUT_MS = 100, LONGEST_TIMEOUT_MS = 3600000 };

struct world gm_sim_world;
static unsigned init_count;

const struct fabric_node *world_host(uint32_t card)
{
    return &gm_sim_world.fabric.nodes[gm_sim_world.fabric.hosts[card]];
}

static int compare_id(const void *id, const void *node)
{
    const unsigned wanted = *(const unsigned *)id;
    const unsigned found = gm_sim_world.fabric.nodes[*(const uint32_t *)node].id;
    return (wanted > found) - (wanted < found);
}

uint32_t world_card_with_id(unsigned id)
{
    const struct fabric *const fabric = &gm_sim_world.fabric;
    const uint32_t *const found =
        bsearch(&id, fabric->hosts, fabric->host_count, sizeof *fabric->hosts, compare_id);
    return found ? (uint32_t)(found - fabric->hosts) : FABRIC_NONE;
}

uint32_t world_card_at(uint32_t node)
{
    return node == FABRIC_NONE ? node : world_card_with_id(gm_sim_world.fabric.nodes[node].id);
}

struct gmroute world_route(uint32_t to)
{
    struct gmroute route = gm_sim_world.mapped[to];

    state_get_route(&gm_sim_world.state, gm_sim_world.card, to, &route);
    return route;
}

/* Returns a variable's value, or NULL if it is unset or empty. */
static const char *setting(const char *name)
{
    const char *const value = getenv(name);
    return value && *value ? value : NULL;
}

/* Each of these takes a variable's value, and returns NULL or a message to free. */

static char *set_map(struct world *world, const char *path)
{
    struct reader reader;

    if (path)
        reader_open(&reader, path);
    else
        reader_open_bytes(&reader, "the built-in map", gm_sim_default_map,
                          strlen(gm_sim_default_map));
    const bool whole = mapfile_read(&reader, &world->fabric);
    reader_close(&reader);
    return whole ? NULL : mem_strdup(reader.fault);
}

static char *set_host(struct world *world, const char *host)
{
    world->card = host ? world_card_at(fabric_find_host(&world->fabric, host)) : 0;
    if (world->card == FABRIC_NONE)
        return mem_format("the map has no host '%s'", host);
    world->mapped = paths_table(&world->fabric, world->fabric.hosts[world->card]);
    return NULL;
}

static char *set_down(struct world *world, const char *links)
{
    return links ? fabric_mark_down(&world->fabric, links) : NULL;
}

static char *set_security(struct world *world, const char *value)
{
    world->security = value && strcmp(value, "1") == 0;
    if (value && !world->security && strcmp(value, "0") != 0)
        return mem_format("'%s' is neither 0 nor 1", value);
    return NULL;
}

static char *set_timeout(struct world *world, const char *value)
{
    char *end = NULL;
    const unsigned long ms = value ? strtoul(value, &end, 10) : USUAL_TIMEOUT_MS;

    if (value && (*end || ms > LONGEST_TIMEOUT_MS))
        return mem_format("'%s' is not a number from 0 to %d", value, LONGEST_TIMEOUT_MS);
    world->timeout_ms = (unsigned)ms;
    return NULL;
}

static char *set_log(struct world *world, const char *path)
{
    world->log = path ? fopen(path, "ae") : stderr;
    return world->log ? NULL : mem_format("%s: %s", path, strerror(errno));
}

static char *set_state(struct world *world, const char *path)
{
    return state_open(&world->state, path, fabric_hash(&world->fabric), world->fabric.host_count);
}

static const struct {
    const char *name;
    char *(*apply)(struct world *world, const char *value);
} variables[] = {{"GM_SIM_MAP", set_map},
                 {"GM_SIM_HOST", set_host},
                 {"GM_SIM_DOWN", set_down},
                 {"GM_SIM_SECURITY", set_security},
                 {"GM_SIM_TIMEOUT_MS", set_timeout},
                 {"GM_SIM_LOG", set_log},
                 {"GM_SIM_STATE", set_state}};

static void world_end(struct world *world)
{
    if (world->log && world->log != stderr)
        fclose(world->log);
    state_close(&world->state);
    free(world->mapped);
    fabric_free(&world->fabric);
    *world = (struct world){0};
}

static bool world_begin(struct world *world)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        char *const fault = variables[i].apply(world, setting(variables[i].name));
        if (fault) {
            fprintf(stderr, "gm-sim: the simulated GM cannot start: %s: %s\n", variables[i].name,
                    fault);
            free(fault);
            world_end(world);
            return false;
        }
    }
    const char *const map = setting("GM_SIM_MAP");
    fprintf(stderr, "gm-sim: simulated GM, no real card: host %s of %s, tables in %s\n",
            world_host(world->card)->name, map ? map : "the built-in map", world->state.path);
    return true;
}

gm_status_t gm_init(void)
{
    if (init_count == 0 && !world_begin(&gm_sim_world))
        return GM_FAILURE;
    init_count++;
    return GM_SUCCESS;
}

void gm_finalize(void)
{
    if (init_count > 0 && --init_count == 0)
        world_end(&gm_sim_world);
}
