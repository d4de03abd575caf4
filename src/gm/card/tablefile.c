#include "gm/card/tablefile.h"

#include "base/mem.h"
#include "base/strvec.h"
#include "gm/fabric/routesfile.h"

#include <stdlib.h>

struct loader {
    const struct card *card;
    struct gmroute_entry *entries;
    size_t count;
};

char *tablefile_text(const struct card *card)
{
    size_t count;
    struct card_host *const hosts = card_hosts(card, &count);
    if (!hosts)
        return NULL;
    struct routesfile_row *const rows = mem_alloc(count, sizeof *rows);
    struct strvec labels = {0};
    struct buf text = {0};

    for (size_t i = 0; i < count; i++) {
        strvec_adopt(&labels, card_label(card, &hosts[i]));
        rows[i] = (struct routesfile_row){labels.items[i], hosts[i].route};
    }
    routesfile_write_header(&text, count);
    for (size_t i = 0; i < count; i++)
        routesfile_write_block(&text, rows[i].host, rows, hosts[i].node == card->self ? count : 0);
    strvec_free(&labels);
    free(rows);
    free(hosts);
    return buf_take(&text);
}

static uint32_t find_host(void *context, const char *name)
{
    const struct loader *const loader = context;
    struct gm_port *const port = loader->card->port;
    unsigned char mac[GMROUTE_MAC_LENGTH];
    /* In a file, "2" is a host's name before it is a node id, which differs from card to card. */
    unsigned node =
        gmroute_parse_mac(name, mac) ? GM_NO_SUCH_NODE_ID : gmroute_find_name(port, name);

    if (node == GM_NO_SUCH_NODE_ID)
        node = gmroute_find_host(port, name);
    return node == GM_NO_SUCH_NODE_ID ? FABRIC_NONE : node;
}

static void visit(void *context, const struct routesfile_route *route)
{
    struct loader *const loader = context;

    if (route->from == loader->card->self && route->rank == 0)
        *MEM_APPEND(loader->entries, loader->count) =
            (struct gmroute_entry){route->to, route->route};
}

struct gmroute_entry *tablefile_read(const struct card *card, const char *path, size_t *count)
{
    struct loader loader = {.card = card};
    const struct routesfile_visitor visitor = {find_host, visit, &loader, FABRIC_MOST_NODES + 1};
    struct card_host self;
    struct reader reader;

    if (!card_describe(card, card->self, &self))
        return NULL;
    reader_open(&reader, path);
    const bool whole =
        routesfile_read(&reader, &visitor) &&
        (loader.count > 0 ||
         reader_fail_at(&reader, 0, "the file has no route from this host, \"%s\"", self.name));
    reader_close(&reader);
    *count = loader.count;
    if (whole)
        return loader.entries;
    diag_warn("%s", reader.fault);
    free(loader.entries);
    return NULL;
}
