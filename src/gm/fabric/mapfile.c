/* A map describes most cables twice, once in the block of each end. The blocks are read as they
 * stand, and the ends are compared afterwards, so that a disagreement can name both lines. */
#include "gm/fabric/mapfile.h"

#include "base/mem.h"
#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { USUAL_PORTS = 16 }; /* of a switch whose type is "-", unless it uses more */

static const struct {
    const char *word;
    unsigned ports;
} types[] = {{"-", 0}, {"8", 8}, {"16", 16}, {"32", 32}};

/* The lines on which the file spoke of a node; 0 where it did not. */
struct lines {
    size_t named, block, id, mac;
    size_t ports[FABRIC_MOST_PORTS];
};

struct parser {
    struct reader *in;
    struct fabric *fabric;
    struct lines *lines; /* one a node */
    uint32_t line_count;
};

static const char *kind_name(bool is_switch)
{
    return is_switch ? "switch" : "host";
}

static bool starts_with_digit(const struct reader *in)
{
    return isdigit((unsigned char)*in->rest);
}

static bool at_kind(const struct reader *in)
{
    return *in->rest && strchr("sShH", *in->rest) && strchr(" ", in->rest[1]);
}

/* One letter and two more words are a block's first line, if only with a mistaken kind. */
static bool at_block(const struct reader *in)
{
    return at_kind(in) || (!starts_with_digit(in) && in->rest[1] == ' ' &&
                           strchr(in->rest + 1 + strspn(in->rest + 1, " "), ' '));
}

static bool read_type(struct reader *in, unsigned *ports)
{
    const char *const word = reader_word(in, "a type (-, 8, 16 or 32)");

    for (size_t i = 0; word && i < COUNT_OF(types); i++)
        if (text_is(word, types[i].word)) {
            *ports = types[i].ports;
            return true;
        }
    return word && READER_FAIL(in, "expected a type (-, 8, 16 or 32), but found '%.40s'", word);
}

/* Reads a kind, a type and a name, which must agree with what was said of the node before. */
static bool read_node(struct parser *parser, uint32_t *index)
{
    struct reader *const in = parser->in;
    const bool is_switch = tolower((unsigned char)*in->rest) == 's';
    const char *name;
    unsigned ports = 0;

    if (!at_kind(in))
        reader_expected(in, "a kind (s for a switch, h for a host)");
    if (!reader_word(in, "a kind") || !read_type(in, &ports) ||
        !(name = reader_name(in, "the node's name")))
        return false;
    *index = fabric_enter(parser->fabric, name);

    struct fabric_node *const node = &parser->fabric->nodes[*index];
    if (*index >= parser->line_count) {
        MEM_APPEND(parser->lines, parser->line_count)->named = in->line;
        node->is_switch = is_switch;
    }
    if (*index >= FABRIC_MOST_NODES)
        return READER_FAIL(in, "a map can have at most %d nodes", FABRIC_MOST_NODES);
    if (node->is_switch != is_switch)
        return READER_FAIL(in, "\"%s\" is a %s here, but a %s on line %zu", name,
                           kind_name(is_switch), kind_name(!is_switch),
                           parser->lines[*index].named);
    if (!is_switch)
        ports = 1;
    if (ports && node->port_count && ports != node->port_count)
        return READER_FAIL(in, "\"%s\" has %u ports here, but %u earlier in the file", name, ports,
                           node->port_count);
    if (ports)
        node->port_count = ports;
    return true;
}

static bool read_link(struct parser *parser, uint32_t index)
{
    struct reader *const in = parser->in;
    unsigned port, peer_port;
    uint32_t peer = 0;

    if (!reader_number(in, "a link's port", FABRIC_MOST_PORTS - 1, &port) ||
        !read_node(parser, &peer) ||
        !reader_number(in, "the peer's port", FABRIC_MOST_PORTS - 1, &peer_port) ||
        !reader_end_line(in))
        return false;
    struct fabric_node *const node = &parser->fabric->nodes[index];
    size_t *const line = &parser->lines[index].ports[port];
    if (*line)
        return READER_FAIL(in, "port %u of \"%s\" already has a link, on line %zu", port,
                           node->name, *line);
    if (peer == index && peer_port == port)
        return READER_FAIL(in, "port %u of \"%s\" is linked to itself", port, node->name);
    *line = in->line;
    node->ports[port] =
        (struct fabric_port){.peer = peer, .peer_port = (uint8_t)peer_port, .cabled = true};
    return true;
}

static bool read_option(struct parser *parser, uint32_t index)
{
    struct reader *const in = parser->in;
    struct fabric_node *const node = &parser->fabric->nodes[index];

    if (starts_with_digit(in))
        return READER_FAIL(in, "\"%s\" has more links than its block says", node->name);
    const char *const option = reader_word(in, "an option");
    if (option && !node->is_switch && strcasecmp(option, "gmId") == 0) {
        parser->lines[index].id = in->line;
        return reader_number(in, "the gmId", FABRIC_MOST_NODES, &node->id) && reader_end_line(in);
    }
    const char *const value = reader_word(in, "the option's value");
    if (!option || !value)
        return false;
    if (node->is_switch || strcasecmp(option, "address") != 0)
        return true;
    parser->lines[index].mac = in->line;
    if (!gmroute_parse_mac(value, node->mac))
        return READER_FAIL(in, "the address '%.40s' is not 12 hex digits", value);
    return reader_end_line(in);
}

/* Reads a block, and moves to the next; false if there is none, or on a fault. */
static bool read_block(struct parser *parser)
{
    struct reader *const in = parser->in;
    uint32_t index = 0;
    unsigned links;

    if (!read_node(parser, &index) || !reader_end_line(in))
        return false;
    const char *const name = parser->fabric->nodes[index].name;
    if (parser->lines[index].block)
        return READER_FAIL(in, "\"%s\" already has a block, on line %zu", name,
                           parser->lines[index].block);
    parser->lines[index].block = in->line;

    if (!reader_next_line(in))
        return READER_FAIL(in, "the file is cut off before the links of \"%s\"", name);
    if (!reader_number(in, "the number of links", FABRIC_MOST_PORTS, &links) ||
        !reader_end_line(in))
        return false;
    for (unsigned i = 0; i < links; i++) {
        if (!reader_next_line(in))
            return READER_FAIL(in, "the file is cut off after %u of the %u links of \"%s\"", i,
                               links, name);
        if (!starts_with_digit(in))
            return READER_FAIL(in, "\"%s\" has only %u of the %u links that its block says", name,
                               i, links);
        if (!read_link(parser, index))
            return false;
    }
    while (reader_next_line(in)) {
        if (at_block(in))
            return true;
        if (!read_option(parser, index))
            return false;
    }
    return false;
}

static bool settle_switch(struct parser *parser, uint32_t index)
{
    struct fabric_node *const node = &parser->fabric->nodes[index];

    if (!parser->lines[index].block)
        return reader_fail_at(parser->in, parser->lines[index].named,
                              "the switch \"%s\" has no block: is the file cut off?", node->name);
    if (node->port_count)
        return true;
    node->port_count = USUAL_PORTS;
    for (unsigned port = USUAL_PORTS; port < FABRIC_MOST_PORTS; port++)
        if (node->ports[port].cabled)
            node->port_count = FABRIC_MOST_PORTS;
    return true;
}

static bool check_port(struct parser *parser, size_t line, const struct fabric_node *node,
                       unsigned port)
{
    return port < node->port_count ||
           reader_fail_at(parser->in, line, "the %s \"%s\" has no port %u: its last is %u",
                          kind_name(node->is_switch), node->name, port, node->port_count - 1);
}

/* Compares a link with its other end, or supplies that end for a host with no block. */
static bool settle_link(struct parser *parser, uint32_t index, unsigned port)
{
    struct fabric_node *const nodes = parser->fabric->nodes;
    const struct fabric_port near = nodes[index].ports[port];
    struct fabric_port *const far = &nodes[near.peer].ports[near.peer_port];
    struct lines *const far_lines = &parser->lines[near.peer];
    const size_t line = parser->lines[index].ports[port];

    if (!check_port(parser, line, &nodes[index], port) ||
        !check_port(parser, line, &nodes[near.peer], near.peer_port))
        return false;
    if (!far->cabled && !far_lines->block) {
        *far = (struct fabric_port){.peer = index, .peer_port = (uint8_t)port, .cabled = true};
        far_lines->ports[near.peer_port] = line;
    }
    if (far->cabled && far->peer == index && far->peer_port == port)
        return true;

    char *const other =
        far->cabled
            ? mem_format("line %zu links that to \"%s\" port %u", far_lines->ports[near.peer_port],
                         nodes[far->peer].name, far->peer_port)
            : mem_format("the block on line %zu has no link there", far_lines->block);
    reader_fail_at(parser->in, line,
                   "the ends of a link disagree: \"%s\" port %u goes to \"%s\" port %u, but %s",
                   nodes[index].name, port, nodes[near.peer].name, near.peer_port, other);
    free(other);
    return false;
}

/* Refuses a second host with the same value, which it frees. seen leads to the first's name. */
static bool check_unique(struct parser *parser, struct map *seen, char *value, const char *host,
                         size_t line)
{
    struct map_entry *const entry = map_adopt(seen, value);

    if (entry->value)
        return reader_fail_at(parser->in, line, "\"%s\" has the same %s as \"%s\"", host,
                              entry->key, (const char *)entry->value);
    entry->value = (void *)host;
    return true;
}

static bool check_hosts(struct parser *parser)
{
    const struct fabric *const fabric = parser->fabric;
    struct map seen = {0};
    bool fine = fabric->host_count > 0 || reader_fail_at(parser->in, 0, "the map has no host");

    for (uint32_t i = 0; fine && i < parser->line_count; i++) {
        const struct fabric_node *const host = &fabric->nodes[i];
        fine = host->is_switch ||
               (check_unique(parser, &seen, mem_format("gmId (%u)", host->id), host->name,
                             parser->lines[i].id) &&
                check_unique(parser, &seen, mem_format("address (%s)", gmroute_mac(host->mac).text),
                             host->name, parser->lines[i].mac));
    }
    map_free(&seen);
    return fine;
}

static bool read_map(struct parser *parser)
{
    struct reader *const in = parser->in;
    struct fabric *const fabric = parser->fabric;
    unsigned ignored;

    bool more = reader_next_line(in);
    if (more && starts_with_digit(in))
        more = reader_number(in, "the number of hosts", UINT_MAX, &ignored) &&
               reader_number(in, "the number of switches", UINT_MAX, &ignored) &&
               reader_end_line(in) && reader_next_line(in);
    while (more)
        more = read_block(parser);
    if (*in->fault)
        return false;

    for (uint32_t i = 0; i < parser->line_count; i++)
        if (fabric->nodes[i].is_switch && !settle_switch(parser, i))
            return false;
    for (uint32_t i = 0; i < parser->line_count; i++)
        for (unsigned port = 0; port < FABRIC_MOST_PORTS; port++)
            if (fabric->nodes[i].ports[port].cabled && !settle_link(parser, i, port))
                return false;
    fabric_index(fabric);
    return check_hosts(parser);
}

bool mapfile_read(struct reader *reader, struct fabric *fabric)
{
    struct parser parser = {.in = reader, .fabric = fabric};
    const bool whole = read_map(&parser);

    free(parser.lines);
    if (!whole)
        fabric_free(fabric);
    return whole;
}
