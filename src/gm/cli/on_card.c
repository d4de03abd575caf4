/* The commands that work on the local card. Each checks all its input before it opens port 1. */
#include "base/fs.h"
#include "base/json.h"
#include "base/mem.h"
#include "base/text.h"
#include "gm/card/tablefile.h"
#include "gm/cli/commands.h"

#include <stdlib.h>
#include <string.h>

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_rows(const struct card *card, const struct card_host *hosts, size_t count)
{
    int name_width = wider(0, "gmName"), route_width = wider(0, "Route");

    for (size_t i = 0; i < count; i++) {
        name_width = wider(name_width, hosts[i].name);
        route_width = wider(route_width, gmroute_hex(&hosts[i].route).text);
    }
    printf(" gmID  %-17s  %-*s  %-*s  Deltas\n", "MAC Address", name_width, "gmName", route_width,
           "Route");
    for (const struct card_host *host = hosts; host < hosts + count; host++)
        printf("%5u  %s  %-*s  %-*s  %s%s\n", host->node, gmroute_mac(host->mac).text, name_width,
               host->name, route_width, gmroute_hex(&host->route).text,
               gmroute_deltas(&host->route).text, host->node == card->self ? "  (this node)" : "");
}

static json_t *host_json(const struct card *card, const struct card_host *host)
{
    const struct gmroute *const route = &host->route;
    const bool routed = route->length != GMROUTE_NONE;
    const struct gmroute_text hex = route->length ? gmroute_hex(route) : (struct gmroute_text){""};
    json_t *const deltas = routed ? json_array() : json_null();

    for (unsigned i = 0; routed && i < route->length; i++)
        json_array_append_new(deltas, json_integer(gmroute_delta(route->bytes[i])));
    return json_pack("{s:i, s:s, s:o, s:b, s:s?, s:o}", "id", (int)host->node, "mac",
                     gmroute_mac(host->mac).text, "name", json_text(host->name), "self",
                     host->node == card->self, "hex", routed ? hex.text : NULL, "deltas", deltas);
}

int command_table(const struct request *request, struct card *card)
{
    size_t count;
    struct card_host *const hosts = card_hosts(card, &count);

    if (!hosts)
        return STATUS_FAILED;
    if (request->json) {
        putchar('[');
        for (size_t i = 0; i < count; i++)
            json_print_item(stdout, i, host_json(card, &hosts[i]));
        puts("\n]");
    } else {
        print_rows(card, hosts, count);
    }
    free(hosts);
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
    if (step == GMROUTE_SETTING) {
        diag_warn("%s; the table is unchanged", gmroute_explain(status));
        return STATUS_CANNOT_START;
    }
    if (step == GMROUTE_RESTORING)
        diag_warn("the table could NOT be put back: %s", gmroute_explain(status));
    else
        diag_warn("%s", gmroute_explain(status));
    return STATUS_FAILED;
}

int command_set(const struct request *request, struct card *card)
{
    char *const *const operands = request->operands.items;
    const bool removes = text_is(operands[1], "none") && !operands[2];
    struct gmroute_entry entry = {.route.length = GMROUTE_NONE};
    struct card_host old, now;
    enum gmroute_step step;

    if (!card_find(card, operands[0], &old) ||
        !(removes || request_route_from(request, 1, &entry.route)) || !card_open_mapper(card))
        return STATUS_CANNOT_START;
    entry.node = old.node;
    const gm_status_t status = gmroute_set_all(card->mapper, &entry, 1, &step);
    if (status != GM_SUCCESS)
        return report(status, step);
    if (!card_reread(card, &old, &now))
        return STATUS_FAILED;
    printf("route to %s", *now.name ? now.name : operands[0]);
    print_route(": ", &now.route, "");
    print_route(", was ", &old.route, "\n");
    if (gmroute_equal(&now.route, &entry.route))
        return STATUS_FINE;
    diag_warn("GM accepted %s, but the table does not hold it", gmroute_deltas(&entry.route).text);
    return STATUS_FAILED;
}

int command_send(const struct request *request, struct card *card)
{
    const char *const name = request->operands.items[0], *const text = request->operands.items[1];
    enum gmroute_step step = GMROUTE_SENDING;
    struct card_host host;
    struct gmroute via;

    if (!card_find(card, name, &host) ||
        (request->via && !(request_route(request->via, &via) && card_open_mapper(card))))
        return STATUS_CANNOT_START;
    const struct gmroute_message message = {
        .node = host.node, .port_id = request->port_id, .data = text, .length = strlen(text)};
    const gm_status_t status =
        request->via ? gmroute_send_via(card->mapper, card->port, &via, &message, &step)
                     : gmroute_send(card->port, &message);
    if (status != GM_SUCCESS) {
        const int exit_status = report(status, step);
        if (request->via && step != GMROUTE_SETTING)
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
static void print_message(const struct card *card, const union gm_recv_event *event)
{
    const unsigned char *const bytes = gm_ntohp(event->recv.buffer);
    const unsigned sender = gm_ntoh_u16(event->recv.sender_node_id);
    const char *const name = gm_node_id_to_host_name(card->port, sender);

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

int command_listen(const struct request *request, struct card *card)
{
    if (!card_expect_messages(card))
        return STATUS_CANNOT_START;
    diag_warn("listening on port %u", request->port_id);
    for (unsigned n = 0; (!request->count || n < request->count) && fflush(stdout) == 0; n++) {
        union gm_recv_event *const event = card_await_message(card);
        print_message(card, event);
        card_release_message(card, event);
    }
    return STATUS_FINE;
}

int command_save(const struct request *request, struct card *card)
{
    const char *const path = request->operands.count ? request->operands.items[0] : "-";
    char *const text = tablefile_text(card);
    int status = text ? STATUS_FINE : STATUS_FAILED;

    if (text && text_is(path, "-")) {
        fputs(text, stdout);
    } else if (text && !fs_write_file(path, text, strlen(text))) {
        diag_warn("cannot write %s:", path);
        status = STATUS_CANNOT_START;
    }
    free(text);
    return status;
}

int command_load(const struct request *request, struct card *card)
{
    enum gmroute_step step;
    size_t count, hosts = 0;
    struct gmroute_entry *const entries = tablefile_read(card, request->operands.items[0], &count);

    if (!entries || !card_open_mapper(card)) {
        free(entries);
        return STATUS_CANNOT_START;
    }
    const gm_status_t status = gmroute_set_all(card->mapper, entries, count, &step);
    free(entries);
    if (status != GM_SUCCESS)
        return report(status, step);
    printf("loaded %zu route%s\n", count, text_plural(count));
    for (unsigned node = 0; (node = gmroute_next_host(card->port, node)) != GM_NO_SUCH_NODE_ID;)
        hosts++;
    if (hosts > count)
        diag_warn("the table is as it was for the %zu host%s to which the file has no route",
                  hosts - count, text_plural(hosts - count));
    return STATUS_FINE;
}
