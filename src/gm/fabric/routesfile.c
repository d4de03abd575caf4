/* The file says how many blocks it has, and each block how many routes and bytes. All three are
 * checked, since they are what shows that a file is cut off. */
#include "gm/fabric/routesfile.h"

#include "base/mem.h"

#include <limits.h>
#include <stdlib.h>

struct host {
    size_t block_line; /* where its own block starts */
    size_t counted_in; /* the line of the block in which routes_to was counted */
    unsigned routes_to;
};

struct parser {
    struct reader *in;
    const struct routesfile_visitor *visitor;
    struct host *hosts;
    struct map known; /* from each spelling to its host, so that the visitor is asked once */
    unsigned per_pair;
};

/* Reads a name; returns it, or NULL. */
static const char *read_host(struct parser *parser, uint32_t *number)
{
    const char *const name = reader_name(parser->in, "a host's name");
    if (!name)
        return NULL;
    struct map_entry *const entry = map_enter(&parser->known, name);
    if (!entry->value) {
        const uint32_t found = parser->visitor->find_host(parser->visitor->context, name);
        if (found >= parser->visitor->host_limit) {
            READER_FAIL(parser->in, "unknown host \"%s\"", name);
            return NULL;
        }
        entry->value = &parser->hosts[found];
    }
    *number = (uint32_t)((struct host *)entry->value - parser->hosts);
    return entry->key;
}

/* A cut between a delta's two digits is the one that no count shows. */
static bool may_lack_a_digit(const struct reader *in, const struct gmroute *route)
{
    if (!in->ends_early || route->length == 0)
        return false;
    const int delta = gmroute_delta(route->bytes[route->length - 1]);
    return delta != 0 && abs(delta) * 10 <= GMROUTE_MAX_DELTA;
}

static bool read_route(struct parser *parser, size_t block_line, struct routesfile_route *route)
{
    struct reader *const in = parser->in;
    struct gmroute_text why;

    const char *const name = read_host(parser, &route->to);
    if (!name)
        return false;
    if (*in->rest == '(')
        return READER_FAIL(in, "the block on line %zu has fewer routes than it says", block_line);
    if (!gmroute_parse_deltas(in->rest, &route->route, &why))
        return READER_FAIL(in, "the route to \"%s\": %s", name, why.text);
    if (may_lack_a_digit(in, &route->route))
        return READER_FAIL(in, "the last delta may have lost a digit; if not, end the line");

    struct host *const host = &parser->hosts[route->to];
    if (host->counted_in != block_line) {
        host->counted_in = block_line;
        host->routes_to = 0;
    }
    route->rank = host->routes_to++;
    return route->rank < parser->per_pair ||
           READER_FAIL(in, "too many routes to \"%s\": the file's first line says %u a pair", name,
                       parser->per_pair);
}

static bool read_block(struct parser *parser)
{
    struct reader *const in = parser->in;
    struct routesfile_route route = {0};
    const size_t line = in->line;
    unsigned count, bytes;
    size_t sum = 0;

    const char *const name = read_host(parser, &route.from);
    if (!name)
        return false;
    if (*in->rest != '(')
        return reader_expected(in, "a new block's (routes bytes)");
    if (!reader_mark(in, '(') || !reader_number(in, "the number of routes", UINT_MAX, &count) ||
        !reader_number(in, "the number of bytes", UINT_MAX, &bytes) || !reader_mark(in, ')') ||
        !reader_end_line(in))
        return false;
    struct host *const source = &parser->hosts[route.from];
    if (source->block_line)
        return READER_FAIL(in, "\"%s\" already has a block, on line %zu", name, source->block_line);
    source->block_line = line;

    for (unsigned i = 0; i < count; i++) {
        if (!reader_next_line(in))
            return READER_FAIL(in, "the file is cut off after %u of the %u routes from \"%s\"", i,
                               count, name);
        if (!read_route(parser, line, &route))
            return false;
        sum += route.route.length + 1U;
        parser->visitor->visit(parser->visitor->context, &route);
    }
    return sum == bytes ||
           reader_fail_at(in, line,
                          "the routes from \"%s\" make %zu bytes, not %u: the file is cut off, or "
                          "was edited and should say (%u %zu)",
                          name, sum, bytes, count, sum);
}

static bool read_file(struct parser *parser)
{
    struct reader *const in = parser->in;
    unsigned blocks;

    if (!reader_next_line(in))
        return reader_fail_at(in, 0, "the file is empty");
    if (!reader_number(in, "the number of hosts", FABRIC_MOST_NODES, &blocks) ||
        !reader_number(in, "the number of routes a pair", UINT_MAX, &parser->per_pair) ||
        !reader_end_line(in))
        return false;
    for (unsigned i = 0; i < blocks; i++) {
        if (!reader_next_line(in))
            return READER_FAIL(in, "the file is cut off: it has blocks for %u of its %u hosts", i,
                               blocks);
        if (!read_block(parser))
            return false;
    }
    if (reader_next_line(in))
        return READER_FAIL(in, "the file has more blocks or routes than its counts say");
    return !*in->fault;
}

bool routesfile_read(struct reader *reader, const struct routesfile_visitor *visitor)
{
    struct parser parser = {.in = reader,
                            .visitor = visitor,
                            .hosts = mem_alloc(visitor->host_limit, sizeof *parser.hosts)};
    const bool whole = read_file(&parser);

    free(parser.hosts);
    map_free(&parser.known);
    return whole;
}

static void write_block(struct buf *out, const char *source, const struct routesfile_row *rows,
                        size_t count)
{
    size_t routes = 0, bytes = 0;

    for (size_t i = 0; i < count; i++)
        if (rows[i].route.length != GMROUTE_NONE) {
            routes++;
            bytes += rows[i].route.length + 1U;
        }
    buf_format(out, "\"%s\" (%zu %zu)\n", source, routes, bytes);
    for (size_t i = 0; i < count; i++)
        if (rows[i].route.length != GMROUTE_NONE)
            buf_format(out, "\"%s\" %s\n", rows[i].host,
                       rows[i].route.length ? gmroute_deltas(&rows[i].route).text : "");
}

void routesfile_write(struct buf *out, const struct routesfile_row *rows, size_t count)
{
    buf_format(out, "%zu 1\n", count);
    for (size_t i = 0; i < count; i++)
        write_block(out, rows[i].host, rows, rows[i].is_source ? count : 0);
}
