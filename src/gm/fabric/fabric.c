#include "gm/fabric/fabric.h"

#include "base/hash.h"
#include "base/mem.h"
#include "base/strvec.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

uint32_t fabric_enter(struct fabric *fabric, const char *name)
{
    const struct map_entry *const entry = map_enter(&fabric->names, name);

    if (fabric->names.count > fabric->node_count)
        MEM_APPEND(fabric->nodes, fabric->node_count)->name = entry->key;
    return (uint32_t)(entry - fabric->names.entries);
}

uint32_t fabric_find(const struct fabric *fabric, const char *name)
{
    const struct map_entry *const entry = map_find(&fabric->names, name);
    return entry ? (uint32_t)(entry - fabric->names.entries) : FABRIC_NONE;
}

/* The three kinds of alias, each for the caller to free. The first letter keeps them apart. */
static char *id_alias(unsigned long id)
{
    return mem_format("i%lu", id);
}

static char *mac_alias(const unsigned char *mac)
{
    return mem_format("m%s", gmroute_mac(mac).text);
}

static char *name_alias(const char *name)
{
    char *const alias = mem_format("n%s", name);

    for (char *at = alias; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return alias;
}

/* Gives a host an alias, which it frees, unless another host has it. */
static bool claim(struct fabric *fabric, char *alias, struct fabric_node *host)
{
    struct map_entry *const entry = map_adopt(&fabric->aliases, alias);

    if (!entry->value)
        entry->value = host;
    return entry->value == host;
}

static bool has_mac(const struct fabric_node *host)
{
    static const unsigned char unset[GMROUTE_MAC_LENGTH];
    return memcmp(host->mac, unset, sizeof unset) != 0;
}

static void claim_given(struct fabric *fabric, struct fabric_node *host)
{
    char *const alias = name_alias(host->name);
    const bool first = map_add(&fabric->aliases, alias);

    map_find(&fabric->aliases, alias)->value = first ? host : NULL;
    free(alias);
    if (host->id)
        claim(fabric, id_alias(host->id), host);
    if (has_mac(host))
        claim(fabric, mac_alias(host->mac), host);
}

static int by_id(const void *a, const void *b, void *context)
{
    const struct fabric_node *const nodes = context;
    return (int)nodes[*(const uint32_t *)a].id - (int)nodes[*(const uint32_t *)b].id;
}

void fabric_index(struct fabric *fabric)
{
    unsigned id = 0, serial = 0;

    fabric->hosts = mem_alloc(fabric->node_count, sizeof *fabric->hosts);
    for (uint32_t i = 0; i < fabric->node_count; i++)
        if (!fabric->nodes[i].is_switch) {
            fabric->hosts[fabric->host_count++] = i;
            claim_given(fabric, &fabric->nodes[i]);
        }
    for (uint32_t i = 0; i < fabric->host_count; i++) {
        struct fabric_node *const host = &fabric->nodes[fabric->hosts[i]];
        while (!host->id)
            if (claim(fabric, id_alias(++id), host))
                host->id = id;
        while (!has_mac(host)) {
            serial++;
            const unsigned char mac[] = {
                0, 0x60, 0xdd, 0, (unsigned char)(serial >> 8), (unsigned char)serial};
            if (claim(fabric, mac_alias(mac), host))
                memcpy(host->mac, mac, sizeof mac);
        }
    }
    qsort_r(fabric->hosts, fabric->host_count, sizeof *fabric->hosts, by_id, fabric->nodes);
}

void fabric_free(struct fabric *fabric)
{
    free(fabric->nodes);
    free(fabric->hosts);
    map_free(&fabric->names);
    map_free(&fabric->aliases);
    *fabric = (struct fabric){0};
}

static bool is_number(const char *text)
{
    return *text && !text[strspn(text, "0123456789")];
}

/* Returns the host with an alias, which it frees. */
static uint32_t find_alias(const struct fabric *fabric, char *alias)
{
    const struct fabric_node *const node = map_get(&fabric->aliases, alias);

    free(alias);
    return node ? (uint32_t)(node - fabric->nodes) : FABRIC_NONE;
}

uint32_t fabric_find_mac(const struct fabric *fabric, const unsigned char mac[GMROUTE_MAC_LENGTH])
{
    return find_alias(fabric, mac_alias(mac));
}

uint32_t fabric_find_host(const struct fabric *fabric, const char *host)
{
    unsigned char mac[GMROUTE_MAC_LENGTH];
    const uint32_t named = fabric_find(fabric, host);

    if (named != FABRIC_NONE)
        return fabric->nodes[named].is_switch ? FABRIC_NONE : named;
    if (gmroute_parse_mac(host, mac))
        return fabric_find_mac(fabric, mac);
    return find_alias(fabric,
                      is_number(host) ? id_alias(strtoul(host, NULL, 10)) : name_alias(host));
}

static char *mark_down(struct fabric *fabric, char *link)
{
    uint32_t index = fabric_find_host(fabric, link);
    unsigned long number = 0;

    if (index == FABRIC_NONE) {
        char *const colon = strrchr(link, ':');
        if (!colon || !is_number(colon + 1))
            return mem_format("'%s' is neither SWITCH:PORT nor a host", link);
        *colon = '\0';
        number = strtoul(colon + 1, NULL, 10);
        index = fabric_find(fabric, link);
    }
    if (index == FABRIC_NONE)
        return mem_format("the map has no node '%s'", link);
    struct fabric_node *const node = &fabric->nodes[index];
    if (number >= node->port_count || !node->ports[number].cabled)
        return mem_format("%s has no link at port %lu", node->name, number);
    struct fabric_port *const port = &node->ports[number];
    port->down = fabric->nodes[port->peer].ports[port->peer_port].down = true;
    return NULL;
}

char *fabric_mark_down(struct fabric *fabric, const char *list)
{
    struct strvec links = {0};
    char *fault = NULL;

    strvec_split(&links, list, ",");
    for (size_t i = 0; i < links.count && !fault; i++)
        fault = mark_down(fabric, links.items[i] + strspn(links.items[i], " "));
    strvec_free(&links);
    return fault;
}

uint64_t fabric_hash(const struct fabric *fabric)
{
    uint64_t hash = HASH_START;

    for (uint32_t i = 0; i < fabric->node_count; i++) {
        const struct fabric_node *const node = &fabric->nodes[i];
        hash = hash_bytes(hash_text(hash, node->name), &node->id, sizeof node->id);
        for (uint32_t p = 0; p < node->port_count; p++)
            if (node->ports[p].cabled) {
                const uint32_t cable[] = {p, node->ports[p].peer, node->ports[p].peer_port};
                hash = hash_bytes(hash, cable, sizeof cable);
            }
    }
    return hash;
}
