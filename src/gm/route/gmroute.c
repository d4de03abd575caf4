/* While the table is in a state that must not last, signals that would end the program are caught
 * and noted. GM is never called from a handler: the waiting loop sees the note, the table is put
 * right, and the signal is raised again for whatever handled it before. */
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#endif

#include "gmroute.h"

#include <gm_internal.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* 2 if _gm_set_route takes a MAC, as in GM-2; 1 if it takes a node id, as in GM-1. */
#ifndef GMROUTE_FORM
#define GMROUTE_FORM (GM_API_VERSION >= 0x200 ? 2 : 1)
#endif

static const int guarded[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
enum { GUARDED_COUNT = sizeof guarded / sizeof guarded[0] };
static volatile sig_atomic_t caught[GUARDED_COUNT];

struct guard {
    struct sigaction before[GUARDED_COUNT];
};

/* A copy of the whole table. */
struct snapshot {
    struct gmroute_entry *entries;
    size_t count;
};

/* Something that GM has started, and will end with a callback. */
struct pending {
    bool done;
    gm_status_t status;
};

static void note_signal(int number)
{
    for (int i = 0; i < GUARDED_COUNT; i++)
        if (guarded[i] == number)
            caught[i] = 1;
}

static bool signalled(void)
{
    for (int i = 0; i < GUARDED_COUNT; i++)
        if (caught[i])
            return true;
    return false;
}

static void guard_begin(struct guard *guard)
{
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};

    sigemptyset(&action.sa_mask);
    for (int i = 0; i < GUARDED_COUNT; i++) {
        sigaction(guarded[i], NULL, &guard->before[i]);
        if (guard->before[i].sa_handler != SIG_IGN)
            sigaction(guarded[i], &action, NULL);
    }
}

/* restored is how putting the table back went. A signal may leave the caller no chance to say. */
static void guard_end(const struct guard *guard, gm_status_t restored)
{
    if (restored != GM_SUCCESS && signalled())
        gm_perror("the route table could not be restored", restored);
    for (int i = 0; i < GUARDED_COUNT; i++)
        sigaction(guarded[i], &guard->before[i], NULL);
    for (int i = 0; i < GUARDED_COUNT; i++)
        if (caught[i]) {
            caught[i] = 0;
            raise(guarded[i]);
        }
}

/* Returns status, unless the restoring failed, which matters more; and tells the caller which. */
static gm_status_t conclude(gm_status_t status, enum gmroute_step reached, gm_status_t restored,
                            enum gmroute_step *step)
{
    if (step)
        *step = restored == GM_SUCCESS ? reached : GMROUTE_RESTORING;
    return restored == GM_SUCCESS ? status : restored;
}

static bool in_use(struct gm_port *port, unsigned node)
{
    static const char unset[GMROUTE_MAC_LENGTH];
    char mac[GMROUTE_MAC_LENGTH];

    return gm_node_id_to_unique_id(port, node, mac) == GM_SUCCESS &&
           memcmp(mac, unset, sizeof mac) != 0;
}

unsigned gmroute_next_host(struct gm_port *port, unsigned node)
{
    unsigned last;

    if (gm_max_node_id_in_use(port, &last) == GM_SUCCESS)
        while (node < last)
            if (in_use(port, ++node))
                return node;
    return GM_NO_SUCH_NODE_ID;
}

static unsigned find_in_any_case(struct gm_port *port, const char *host)
{
    unsigned found = GM_NO_SUCH_NODE_ID;

    for (unsigned node = 0; (node = gmroute_next_host(port, node)) != GM_NO_SUCH_NODE_ID;) {
        const char *const name = gm_node_id_to_host_name(port, node);
        if (!name || strcasecmp(name, host) != 0)
            continue;
        if (found != GM_NO_SUCH_NODE_ID)
            return GM_NO_SUCH_NODE_ID;
        found = node;
    }
    return found;
}

unsigned gmroute_find_name(struct gm_port *port, const char *host)
{
    char name[GM_MAX_HOST_NAME_LEN + 1] = "";
    const size_t length = strlen(host);

    if (length == 0 || length > GM_MAX_HOST_NAME_LEN)
        return GM_NO_SUCH_NODE_ID;
    memcpy(name, host, length + 1);
    const unsigned node = gm_host_name_to_node_id(port, name);
    return node != GM_NO_SUCH_NODE_ID ? node : find_in_any_case(port, host);
}

unsigned gmroute_find_address(struct gm_port *port, const char *host)
{
    unsigned char mac[GMROUTE_MAC_LENGTH];
    const size_t length = strlen(host);
    unsigned node;

    if (gmroute_parse_mac(host, mac))
        return gm_unique_id_to_node_id(port, (char *)mac, &node) == GM_SUCCESS ? node
                                                                               : GM_NO_SUCH_NODE_ID;
    if (length == 0 || length > 5 || strspn(host, "0123456789") != length)
        return GM_NO_SUCH_NODE_ID;
    node = (unsigned)strtoul(host, NULL, 10);
    return in_use(port, node) ? node : GM_NO_SUCH_NODE_ID;
}

unsigned gmroute_find_host(struct gm_port *port, const char *host)
{
    const unsigned node = gmroute_find_address(port, host);
    return node != GM_NO_SUCH_NODE_ID ? node : gmroute_find_name(port, host);
}

gm_status_t gmroute_get(struct gm_port *port, unsigned node, struct gmroute *route)
{
    char bytes[GM_NO_ROUTE + 1];
    unsigned length = sizeof bytes;

    const gm_status_t status = _gm_get_route(port, node, bytes, &length);
    if (status != GM_SUCCESS)
        return status;
    *route = (struct gmroute){.length = GMROUTE_NONE};
    if (length <= GMROUTE_MAX_HOPS) {
        route->length = (unsigned char)length;
        memcpy(route->bytes, bytes, length);
    }
    return GM_SUCCESS;
}

gm_status_t gmroute_open_mapper(struct gm_port **mapper, unsigned unit)
{
    return _gm_mapper_open(mapper, unit, GM_API_VERSION);
}

/* The wrong form must not compile, even where these are only warnings. */
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
static gm_status_t put_route(struct gm_port *mapper, unsigned node, struct gmroute route)
{
    if (route.length > GMROUTE_MAX_HOPS)
        return GM_INVALID_PARAMETER;
#if GMROUTE_FORM == 2
    gm_u8_t mac[GMROUTE_MAC_LENGTH];
    const gm_status_t status = gm_node_id_to_unique_id(mapper, node, (char *)mac);
    if (status != GM_SUCCESS)
        return status;
    return _gm_set_route(mapper, mac, route.length, (char *)route.bytes);
#else
    return _gm_set_route(mapper, node, route.length, (char *)route.bytes);
#endif
}
#pragma GCC diagnostic pop

/* The caller frees the entries, even on failure. */
static gm_status_t snapshot_take(struct gm_port *port, struct snapshot *snapshot)
{
    unsigned last;

    *snapshot = (struct snapshot){0};
    gm_status_t status = gm_max_node_id_in_use(port, &last);
    if (status != GM_SUCCESS)
        return status;
    snapshot->entries = calloc((size_t)last + 1, sizeof *snapshot->entries);
    if (!snapshot->entries)
        return GM_OUT_OF_MEMORY;
    for (unsigned node = 1; node <= last && status == GM_SUCCESS; node++)
        if (in_use(port, node)) {
            struct gmroute_entry *const entry = &snapshot->entries[snapshot->count++];
            entry->node = node;
            status = gmroute_get(port, node, &entry->route);
        }
    return status;
}

static bool holds(struct gm_port *port, const struct gmroute_entry *entry)
{
    struct gmroute now;
    return gmroute_get(port, entry->node, &now) == GM_SUCCESS && gmroute_equal(&now, &entry->route);
}

/* Makes the table equal the snapshot, going on past a failure. GM has no call that removes one
 * route, so to remove any, all are cleared. */
static gm_status_t snapshot_apply(struct gm_port *mapper, const struct snapshot *snapshot)
{
    const struct gmroute_entry *const end = snapshot->entries + snapshot->count;
    gm_status_t result = GM_SUCCESS;

    for (const struct gmroute_entry *entry = snapshot->entries; entry < end; entry++)
        if (entry->route.length == GMROUTE_NONE && !holds(mapper, entry)) {
            result = _gm_clear_all_routes(mapper);
            break;
        }
    for (const struct gmroute_entry *entry = snapshot->entries; entry < end; entry++)
        if (entry->route.length != GMROUTE_NONE && !holds(mapper, entry)) {
            const gm_status_t status = put_route(mapper, entry->node, entry->route);
            if (status != GM_SUCCESS)
                result = status;
        }
    return result;
}

static gm_status_t remove_route(struct gm_port *mapper, unsigned node)
{
    struct snapshot snapshot;
    struct guard guard;

    if (!in_use(mapper, node))
        return GM_INVALID_PARAMETER;
    gm_status_t status = snapshot_take(mapper, &snapshot);
    if (status == GM_SUCCESS) {
        for (size_t i = 0; i < snapshot.count; i++)
            if (snapshot.entries[i].node == node)
                snapshot.entries[i].route.length = GMROUTE_NONE;
        guard_begin(&guard);
        status = snapshot_apply(mapper, &snapshot);
        guard_end(&guard, status);
    }
    free(snapshot.entries);
    return status;
}

gm_status_t gmroute_set(struct gm_port *mapper, unsigned node, const struct gmroute *route)
{
    return route->length == GMROUTE_NONE ? remove_route(mapper, node)
                                         : put_route(mapper, node, *route);
}

gm_status_t gmroute_set_all(struct gm_port *mapper, const struct gmroute_entry *entries,
                            size_t count, enum gmroute_step *step)
{
    struct snapshot before;
    struct guard guard;
    gm_status_t restored = GM_SUCCESS;

    gm_status_t status = snapshot_take(mapper, &before);
    if (status == GM_SUCCESS) {
        guard_begin(&guard);
        for (size_t i = 0; i < count && status == GM_SUCCESS; i++)
            status = gmroute_set(mapper, entries[i].node, &entries[i].route);
        if (status != GM_SUCCESS)
            restored = snapshot_apply(mapper, &before);
        guard_end(&guard, restored);
    }
    free(before.entries);
    return conclude(status, GMROUTE_SETTING, restored, step);
}

static void on_callback(struct gm_port *port, void *context, gm_status_t status)
{
    (void)port;
    *(struct pending *)context = (struct pending){.done = true, .status = status};
}

/* Handles one event. It polls, since a blocking receive need not return on a signal. */
static void poll_port(struct gm_port *port, const struct gmroute_message *message)
{
    union gm_recv_event *const event = gm_receive(port);

    if (GM_RECV_EVENT_TYPE(event) == GM_NO_RECV_EVENT)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    else if (message->on_event)
        message->on_event(port, event, message->context);
    else
        gm_unknown(port, event);
}

/* Returns the DMA copy that is being sent; or NULL, with send done, if there is no memory. */
static void *send_begin(struct gm_port *port, const struct gmroute_message *message,
                        struct pending *send)
{
    void *const copy = gm_dma_malloc(port, message->length ? message->length : 1);

    *send = (struct pending){.done = !copy, .status = GM_OUT_OF_MEMORY};
    if (!copy)
        return NULL;
    if (message->length > 0)
        memcpy(copy, message->data, message->length);
    gm_send_with_callback(
        port, copy, message->size ? message->size : gm_min_size_for_length(message->length),
        message->length, message->priority, message->node, message->port_id, on_callback, send);
    return copy;
}

static gm_status_t send_end(struct gm_port *port, const struct gmroute_message *message,
                            const struct pending *send, void *copy)
{
    struct pending resume = {0};

    while (!send->done)
        poll_port(port, message);
    if (!copy)
        return send->status;
    gm_dma_free(port, copy);
    if (send->status != GM_SUCCESS) {
        gm_resume_sending(port, message->priority, message->node, message->port_id, on_callback,
                          &resume);
        while (!resume.done)
            poll_port(port, message);
    }
    return send->status;
}

gm_status_t gmroute_send(struct gm_port *port, const struct gmroute_message *message)
{
    struct pending send;
    void *const copy = send_begin(port, message, &send);
    return send_end(port, message, &send, copy);
}

gm_status_t gmroute_send_via(struct gm_port *mapper, struct gm_port *port,
                             const struct gmroute *route, const struct gmroute_message *message,
                             enum gmroute_step *step)
{
    struct gmroute old;
    struct guard guard;
    struct pending send;

    guard_begin(&guard);
    gm_status_t status = gmroute_get(mapper, message->node, &old);
    if (status == GM_SUCCESS)
        status = put_route(mapper, message->node, *route);
    if (status != GM_SUCCESS) {
        guard_end(&guard, GM_SUCCESS);
        return conclude(status, GMROUTE_SETTING, GM_SUCCESS, step);
    }

    void *const copy = send_begin(port, message, &send);
    while (!send.done && !signalled())
        poll_port(port, message);
    const bool interrupted = !send.done;

    /* Before sending is re-enabled, so that the program's held messages take their usual way. */
    const gm_status_t restored = gmroute_set(mapper, message->node, &old);
    guard_end(&guard, restored);
    status = send_end(port, message, &send, copy);
    return conclude(interrupted ? GM_INTERRUPTED : status, GMROUTE_SENDING, restored, step);
}

const char *gmroute_explain(gm_status_t status)
{
    switch (status) {
    case GM_BUSY:
        return "the port is busy: for port 1, stop the mapper or whatever else holds it";
    case GM_PERMISSION_DENIED:
        return "permission denied: only root may set routes when GM is built with security";
    case GM_SEND_TIMED_OUT:
        return "the send timed out: the route does not reach the host, or nothing there took it";
    case GM_SEND_TARGET_NODE_UNREACHABLE:
        return "the host is unreachable: the table has no route to it";
    case GM_SEND_TARGET_PORT_CLOSED:
        return "no program has that port open on the host";
    default:
        return gm_strerror(status);
    }
}
