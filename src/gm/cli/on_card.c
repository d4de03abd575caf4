/* The commands that work on the local card. Each checks all its input before it opens port 1. */
#include "base/fs.h"
#include "base/json.h"
#include "base/mem.h"
#include "base/text.h"
#include "gm/cli/command.h"
#include "gm/fabric/routesfile.h"
#include "gm/route/gmroute.h"

#include <stdlib.h>
#include <string.h>

/* Ports 0, 1 and 3 are GM's own, and 2 is left for a listener. */
enum { FIRST_SPARE_PORT = 4, LAST_SPARE_PORT = 15 };
enum { LONGEST_MESSAGE = 1 << 17, BUFFERS_A_SIZE = 2 };

struct host {
    unsigned node;
    unsigned char mac[GMROUTE_MAC_LENGTH];
    char name[GM_MAX_HOST_NAME_LEN + 1]; /* empty if GM knows none */
    struct gmroute route;
};

/* It is closed at exit, however the command ends. */
static struct {
    unsigned self;          /* its node id */
    struct gm_port *port;   /* an ordinary one */
    struct gm_port *mapper; /* NULL until open_mapper */
    struct host *hosts;     /* by rising id; NULL until read_hosts */
    size_t host_count;
} card;

static void close_card(void)
{
    if (card.mapper)
        gm_close(card.mapper);
    if (card.port)
        gm_close(card.port);
    gm_finalize();
}

/* Starts GM and opens a port: the request's if it listens, and otherwise any free one but that. */
static void open_card(const struct request *request, bool listens)
{
    struct gm_port *port = NULL;
    gm_status_t status = gm_init();

    if (status != GM_SUCCESS)
        diag_fatal("cannot start GM: %s", gm_strerror(status));
    atexit(close_card);
    status = listens ? gm_open(&port, request->unit, request->port_id, "gm-route", GM_API_VERSION)
                     : GM_BUSY;
    for (unsigned id = FIRST_SPARE_PORT; !listens && id <= LAST_SPARE_PORT && status == GM_BUSY;
         id++)
        if (id != request->port_id)
            status = gm_open(&port, request->unit, id, "gm-route", GM_API_VERSION);
    if (status == GM_SUCCESS) {
        card.port = port;
        status = gm_get_node_id(port, &card.self);
    }
    if (status != GM_SUCCESS && listens)
        diag_fatal("cannot open port %u of card %u: %s", request->port_id, request->unit,
                   gm_strerror(status));
    if (status != GM_SUCCESS)
        diag_fatal("cannot open a port of card %u: %s", request->unit, gm_strerror(status));
}

static void open_mapper(const struct request *request)
{
    struct gm_port *mapper;
    const gm_status_t status = gmroute_open_mapper(&mapper, request->unit);

    if (status != GM_SUCCESS)
        diag_fatal("cannot open the mapper's port: %s", gmroute_explain(status));
    card.mapper = mapper;
}

/* name may be NULL. If the table cannot be read, it exits with that status. */
static struct host describe(unsigned node, const char *name, enum exit_status failure)
{
    struct host host = {.node = node};

    snprintf(host.name, sizeof host.name, "%s", name ? name : "");
    gm_status_t status = gm_node_id_to_unique_id(card.port, node, (char *)host.mac);
    if (status == GM_SUCCESS)
        status = gmroute_get(card.port, node, &host.route);
    if (status == GM_SUCCESS)
        return host;
    diag_warn("cannot read the table at node %u: %s", node, gm_strerror(status));
    exit((int)failure);
}

/* Returns the host that a user named. One given by its address is not asked for its name. */
static struct host find_host(const char *name)
{
    unsigned node = gmroute_find_address(card.port, name);

    if (node != GM_NO_SUCH_NODE_ID)
        return describe(node, NULL, STATUS_CANNOT_START);
    node = gmroute_find_name(card.port, name);
    if (node != GM_NO_SUCH_NODE_ID)
        return describe(node, gm_node_id_to_host_name(card.port, node), STATUS_CANNOT_START);
    diag_fatal("unknown host '%s'; `gm-route table` lists the names, ids and MACs. A name may "
               "not resolve behind a dead link; a MAC address or a node id needs no working route",
               name);
}

static void read_hosts(void)
{
    for (unsigned node = 0; (node = gmroute_next_host(card.port, node)) != GM_NO_SUCH_NODE_ID;)
        *MEM_APPEND(card.hosts, card.host_count) =
            describe(node, gm_node_id_to_host_name(card.port, node), STATUS_FAILED);
    if (card.host_count == 0) {
        diag_warn("the card knows no host: has the mapper run?");
        exit(STATUS_FAILED);
    }
}

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_rows(const struct host *hosts, size_t count)
{
    int name_width = wider(0, "gmName"), route_width = wider(0, "Route");

    for (size_t i = 0; i < count; i++) {
        name_width = wider(name_width, hosts[i].name);
        route_width = wider(route_width, gmroute_hex(&hosts[i].route).text);
    }
    printf(" gmID  %-17s  %-*s  %-*s  Deltas\n", "MAC Address", name_width, "gmName", route_width,
           "Route");
    for (const struct host *host = hosts; host < hosts + count; host++)
        printf("%5u  %s  %-*s  %-*s  %s%s\n", host->node, gmroute_mac(host->mac).text, name_width,
               host->name, route_width, gmroute_hex(&host->route).text,
               gmroute_deltas(&host->route).text, host->node == card.self ? "  (this node)" : "");
}

static json_t *host_json(const struct host *host)
{
    const struct gmroute *const route = &host->route;
    const bool routed = route->length != GMROUTE_NONE;
    const struct gmroute_text hex = route->length ? gmroute_hex(route) : (struct gmroute_text){""};
    json_t *const deltas = routed ? json_array() : json_null();

    for (unsigned i = 0; routed && i < route->length; i++)
        json_array_append_new(deltas, json_integer(gmroute_delta(route->bytes[i])));
    return json_pack("{s:i, s:s, s:o, s:b, s:s?, s:o}", "id", (int)host->node, "mac",
                     gmroute_mac(host->mac).text, "name", json_text(host->name), "self",
                     host->node == card.self, "hex", routed ? hex.text : NULL, "deltas", deltas);
}

int command_table(const struct request *request)
{
    open_card(request, false);
    read_hosts();
    if (request->json) {
        putchar('[');
        for (size_t i = 0; i < card.host_count; i++)
            json_print_item(stdout, i, host_json(&card.hosts[i]));
        puts("\n]");
    } else {
        print_rows(card.hosts, card.host_count);
    }
    return STATUS_FINE;
}

/* Prints "7,-2 (87 be)" between two texts. */
static void print_route(const char *before, const struct gmroute *route, const char *after)
{
    printf("%s%s", before, gmroute_deltas(route).text);
    if (route->length != 0 && route->length != GMROUTE_NONE)
        printf(" (%s)", gmroute_hex(route).text);
    fputs(after, stdout);
}

/* Explains a failure, with the state in which it left the table, and returns the exit status. */
static int report(gm_status_t status, enum gmroute_step step)
{
    if (step == GMROUTE_SETTING)
        diag_fatal("%s; the table is unchanged", gmroute_explain(status));
    if (step == GMROUTE_RESTORING)
        diag_warn("the table could NOT be put back: %s", gmroute_explain(status));
    else
        diag_warn("%s", gmroute_explain(status));
    return STATUS_FAILED;
}

int command_set(const struct request *request)
{
    char *const *const operands = request->operands.items;
    const bool removes = text_is(operands[1], "none") && !operands[2];
    enum gmroute_step step;

    open_card(request, false);
    const struct host old = find_host(operands[0]);
    const struct gmroute_entry entry = {old.node, removes ? (struct gmroute){.length = GMROUTE_NONE}
                                                          : request_last_route(request)};
    open_mapper(request);
    const gm_status_t status = gmroute_set_all(card.mapper, &entry, 1, &step);
    if (status != GM_SUCCESS)
        return report(status, step);
    const struct host now = describe(old.node, old.name, STATUS_FAILED);
    printf("route to %s", *now.name ? now.name : operands[0]);
    print_route(": ", &now.route, "");
    print_route(", was ", &old.route, "\n");
    if (gmroute_equal(&now.route, &entry.route))
        return STATUS_FINE;
    diag_warn("GM accepted %s, but the table does not hold it", gmroute_deltas(&entry.route).text);
    return STATUS_FAILED;
}

int command_send(const struct request *request)
{
    const char *const name = request->operands.items[0], *const text = request->operands.items[1];
    enum gmroute_step step = GMROUTE_SENDING;
    struct gmroute via;

    open_card(request, false);
    const struct host host = find_host(name);
    if (request->via) {
        via = request_route(request->via);
        open_mapper(request);
    }
    const struct gmroute_message message = {
        .node = host.node, .port_id = request->port_id, .data = text, .length = strlen(text)};
    const gm_status_t status = request->via
                                   ? gmroute_send_via(card.mapper, card.port, &via, &message, &step)
                                   : gmroute_send(card.port, &message);
    if (status != GM_SUCCESS) {
        const int exit_status = report(status, step);
        if (request->via)
            diag_warn("the route to %s %s %s", name,
                      step == GMROUTE_RESTORING ? "should be" : "is back to",
                      gmroute_deltas(&host.route).text);
        return exit_status;
    }
    printf("sent %zu byte%s to %s", message.length, text_plural(message.length),
           *host.name ? host.name : name);
    if (request->via)
        print_route(" by ", &via, "; the route is back");
    print_route(request->via ? " to " : " by ", &host.route, "\n");
    return STATUS_FINE;
}

/* A message is someone else's bytes, so control characters are spelled out. */
static void print_message(const union gm_recv_event *event)
{
    const unsigned char *const bytes = gm_ntohp(event->recv.buffer);
    const unsigned sender = gm_ntoh_u16(event->recv.sender_node_id);
    const char *const name = gm_node_id_to_host_name(card.port, sender);

    if (name && *name)
        printf("%s: ", name);
    else
        printf("%u: ", sender);
    for (size_t i = 0; i < gm_ntoh_u32(event->recv.length); i++)
        if (bytes[i] < ' ' || bytes[i] == 0x7f)
            printf("\\x%02x", bytes[i]);
        else
            putchar(bytes[i]);
    putchar('\n');
}

/* Offers buffers for low-priority messages of any length that a command line can hold. */
static void offer_buffers(void)
{
    const unsigned last = gm_min_size_for_length(LONGEST_MESSAGE);

    for (unsigned size = gm_min_size_for_length(0); size <= last; size++)
        for (int i = 0; i < BUFFERS_A_SIZE; i++) {
            void *const buffer = gm_dma_malloc(card.port, 1UL << size);
            if (!buffer)
                diag_fatal("there is too little DMA memory");
            gm_provide_receive_buffer(card.port, buffer, size, GM_LOW_PRIORITY);
        }
}

int command_listen(const struct request *request)
{
    open_card(request, true);
    offer_buffers();
    diag_warn("listening on port %u", request->port_id);
    for (unsigned n = 0; (!request->count || n < request->count) && fflush(stdout) == 0; n++) {
        union gm_recv_event *event;
        /* It is assumed that gm_unknown turns the other kinds of receive event into the plain one.
         */
        while (GM_RECV_EVENT_TYPE(event = gm_blocking_receive(card.port)) != GM_RECV_EVENT)
            gm_unknown(card.port, event);
        print_message(event);
        gm_provide_receive_buffer(card.port, gm_ntohp(event->recv.buffer),
                                  gm_min_size_for_length(gm_ntoh_u32(event->recv.length)),
                                  GM_LOW_PRIORITY);
    }
    return STATUS_FINE;
}

/* Appends the table as a .routes file. A host goes by its MAC if its name would not find it again.
 */
static void add_table(struct buf *text)
{
    const size_t count = card.host_count;
    struct routesfile_row *const rows = mem_alloc(count, sizeof *rows);
    struct strvec labels = {0};

    for (size_t i = 0; i < count; i++) {
        const struct host *const host = &card.hosts[i];
        const bool has_name = gmroute_find_host(card.port, host->name) == host->node;
        strvec_add(&labels, has_name ? host->name : gmroute_mac(host->mac).text);
        rows[i] = (struct routesfile_row){labels.items[i], host->node == card.self, host->route};
    }
    routesfile_write(text, rows, count);
    strvec_free(&labels);
    free(rows);
}

int command_save(const struct request *request)
{
    const char *const path = request->operands.count ? request->operands.items[0] : "-";
    struct buf text = {0};

    open_card(request, false);
    read_hosts();
    add_table(&text);
    if (text_is(path, "-"))
        fputs(text.data, stdout);
    else if (!fs_write_file(path, text.data, text.length))
        diag_fatal("cannot write %s:", path);
    buf_free(&text);
    return STATUS_FINE;
}

/* This host's first route to each host. */
struct loaded {
    struct gmroute_entry *entries;
    size_t count;
};

static uint32_t find_in_file(void *context, const char *name)
{
    unsigned char mac[GMROUTE_MAC_LENGTH];
    /* In a file, "2" is a host's name before it is a node id, which differs from card to card. */
    unsigned node =
        gmroute_parse_mac(name, mac) ? GM_NO_SUCH_NODE_ID : gmroute_find_name(card.port, name);

    (void)context;
    if (node == GM_NO_SUCH_NODE_ID)
        node = gmroute_find_host(card.port, name);
    return node == GM_NO_SUCH_NODE_ID ? FABRIC_NONE : node;
}

static void keep_route(void *context, const struct routesfile_route *route)
{
    struct loaded *const loaded = context;

    if (route->from == card.self && route->rank == 0)
        *MEM_APPEND(loaded->entries, loaded->count) =
            (struct gmroute_entry){route->to, route->route};
}

/* Fatal if the file has any fault, or no route from this host. */
static void read_routes(const char *path, struct loaded *loaded)
{
    const struct routesfile_visitor visitor = {find_in_file, keep_route, loaded,
                                               FABRIC_MOST_NODES + 1};
    const struct host self =
        describe(card.self, gm_node_id_to_host_name(card.port, card.self), STATUS_CANNOT_START);
    struct reader reader;

    reader_open(&reader, path);
    if (routesfile_read(&reader, &visitor) && loaded->count == 0)
        reader_fail_at(&reader, 0, "the file has no route from this host, \"%s\"", self.name);
    reader_close(&reader);
    if (*reader.fault)
        diag_fatal("%s", reader.fault);
}

int command_load(const struct request *request)
{
    struct loaded loaded = {0};
    enum gmroute_step step;
    size_t hosts = 0;

    open_card(request, false);
    read_routes(request->operands.items[0], &loaded);
    open_mapper(request);
    const size_t count = loaded.count;
    const gm_status_t status = gmroute_set_all(card.mapper, loaded.entries, count, &step);
    free(loaded.entries);
    if (status != GM_SUCCESS)
        return report(status, step);
    printf("loaded %zu route%s\n", count, text_plural(count));
    for (unsigned node = 0; (node = gmroute_next_host(card.port, node)) != GM_NO_SUCH_NODE_ID;)
        hosts++;
    if (hosts > count)
        diag_warn("the table is as it was for the %zu host%s to which the file has no route",
                  hosts - count, text_plural(hosts - count));
    return STATUS_FINE;
}
