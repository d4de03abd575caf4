/* A send only queues. The packet leaves later, by the route that the table holds then, and a lost
 * one is tried again until its time is up. So a program that restores a route before the callback
 * sees its message take the wrong way, as it might on a card. */
#include "gm/sim/send.h"

#include "base/mem.h"
#include "base/text.h"
#include "gm/fabric/trace.h"
#include "gm/sim/nodes.h"
#include "gm/sim/world.h"

#include <stdlib.h>
#include <time.h>

/* While no program holds this port of a host, the simulator receives there itself. */
enum { STAND_IN_PORT_ID = 2 };

/* How one try went. GM_TRY_AGAIN means that the sender hears nothing. */
struct outcome {
    gm_status_t status;
    char *words; /* NULL if no packet left */
};

static bool same_channel(const struct channel *a, const struct channel *b)
{
    return a->node == b->node && a->port_id == b->port_id && a->priority == b->priority;
}

static struct channel *find_disabled(const struct gm_port *port, const struct channel *channel)
{
    for (size_t i = 0; i < port->disabled_count; i++)
        if (same_channel(&port->disabled[i], channel))
            return &port->disabled[i];
    return NULL;
}

static struct outcome hand_over(const struct gm_port *port, const struct send *send, uint32_t card)
{
    const struct mail_address to = {card, send->channel.port_id};
    const struct mail_envelope envelope = {port->address, send->channel.priority, send->size,
                                           (uint32_t)send->length};
    const enum mail_result result = mail_post(&gm_sim_world.state, to, &envelope, send->data);
    const char *const host = world_host(card)->name;

    if (result == MAIL_NO_BUFFER)
        return (struct outcome){GM_TRY_AGAIN,
                                mem_format("refused at %s: port %u has no buffer of size %u", host,
                                           to.port_id, send->size)};
    if (result == MAIL_PORT_CLOSED && to.port_id != STAND_IN_PORT_ID)
        return (struct outcome){GM_SEND_TARGET_PORT_CLOSED,
                                mem_format("refused at %s: port %u is closed", host, to.port_id)};
    return (struct outcome){GM_SUCCESS, mem_format("arrives at %s", host)};
}

static struct outcome launch(const struct gm_port *port, const struct send *send)
{
    const struct fabric *const fabric = &gm_sim_world.fabric;
    const uint32_t card = nodes_card(send->channel.node);
    const struct gmroute route =
        card == FABRIC_NONE ? (struct gmroute){.length = GMROUTE_NONE} : world_route(card);
    if (route.length == GMROUTE_NONE)
        return (struct outcome){GM_SEND_TARGET_NODE_UNREACHABLE, NULL};

    const uint32_t from = fabric->hosts[port->address.card], to = fabric->hosts[card];
    const bool stays_home = trace_stays_home(fabric, from, to, &route);
    struct outcome end = {GM_TRY_AGAIN, NULL};
    struct trace trace;

    trace_route(fabric, from, &route, &trace);
    if (stays_home || trace_reaches(&trace, to))
        end = hand_over(port, send, card);
    else if (trace.end == TRACE_ARRIVED)
        end.words = mem_format("dropped at %s: it is addressed to %s", fabric->nodes[trace.at].name,
                               fabric->nodes[to].name);
    else
        end.words = trace_verdict(fabric, &trace);

    char *const path =
        stays_home ? mem_strdup(fabric->nodes[from].name) : trace_path(fabric, &trace);
    char *const words = mem_format("%s: %s", path, end.words);
    free(path);
    free(end.words);
    return (struct outcome){end.status, words};
}

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void try_send(struct gm_port *port, struct send *send)
{
    const struct outcome outcome = launch(port, send);

    if (outcome.words && !(send->told && text_is(send->told, outcome.words))) {
        FILE *const log = gm_sim_world.log;
        fprintf(log, "%s%s\n", log == stderr ? "gm-sim: " : "", outcome.words);
        fflush(log);
    }
    free(send->told);
    send->told = outcome.words;

    if (!send->deadline)
        send->deadline = now() + (int64_t)gm_sim_world.timeout_ms * 1000000;
    if (outcome.status == GM_TRY_AGAIN && now() < send->deadline)
        return;
    send->done = true;
    send->status = outcome.status == GM_TRY_AGAIN ? GM_SEND_TIMED_OUT : outcome.status;
    if (send->status != GM_SUCCESS)
        *MEM_APPEND(port->disabled, port->disabled_count) = send->channel;
}

static bool is_next(const struct gm_port *port, const struct send *send)
{
    for (const struct send *older = port->sends; older < send; older++)
        if (!older->done && same_channel(&older->channel, &send->channel))
            return false;
    return !send->done && !find_disabled(port, &send->channel);
}

void send_advance(struct gm_port *port)
{
    for (size_t i = 0; i < port->send_count; i++)
        if (is_next(port, &port->sends[i]))
            try_send(port, &port->sends[i]);
}

bool send_any_done(const struct gm_port *port)
{
    for (size_t i = 0; i < port->send_count; i++)
        if (port->sends[i].done)
            return true;
    return false;
}

void send_run_callbacks(struct gm_port *port)
{
    struct send done[PORT_SEND_TOKENS];
    size_t done_count = 0, kept = 0;

    for (size_t i = 0; i < port->send_count; i++)
        if (port->sends[i].done)
            done[done_count++] = port->sends[i];
        else
            port->sends[kept++] = port->sends[i];
    port->send_count = kept;
    for (size_t i = 0; i < done_count; i++) {
        free(done[i].told);
        if (done[i].callback)
            done[i].callback(port, done[i].context, done[i].status);
    }
}

static struct send *take_token(const char *call, struct gm_port *port, struct channel channel,
                               gm_send_completion_callback_t callback, void *context)
{
    if (port->send_count == PORT_SEND_TOKENS)
        port_misuse(call, "no send token is left: each comes back with its callback");
    if (channel.priority >= MAIL_PRIORITIES || channel.port_id >= GM_NUM_PORTS)
        port_misuse(call, "there is no such priority or port");
    struct send *const send = &port->sends[port->send_count++];
    *send = (struct send){.channel = channel, .callback = callback, .context = context};
    return send;
}

void gm_send_with_callback(struct gm_port *port, void *message, unsigned size, gm_size_t length,
                           unsigned priority, unsigned node, unsigned port_id,
                           gm_send_completion_callback_t callback, void *context)
{
    if (!port_has_dma(port, message, length))
        port_misuse(__func__, "the message is not in this port's DMA memory");
    if (size >= MAIL_SIZES || size < gm_min_size_for_length(length))
        port_misuse(__func__, "the size class does not fit the message");
    struct send *const send =
        take_token(__func__, port, (struct channel){node, port_id, priority}, callback, context);
    send->data = message;
    send->size = size;
    send->length = length;
}

static void enable(struct gm_port *port, struct send *request)
{
    struct channel *const disabled = find_disabled(port, &request->channel);

    if (disabled)
        *disabled = port->disabled[--port->disabled_count];
    request->done = true;
}

void gm_resume_sending(struct gm_port *port, unsigned priority, unsigned node, unsigned port_id,
                       gm_send_completion_callback_t callback, void *context)
{
    const struct channel channel = {node, port_id, priority};
    enable(port, take_token(__func__, port, channel, callback, context));
}

void gm_drop_sends(struct gm_port *port, unsigned priority, unsigned node, unsigned port_id,
                   gm_send_completion_callback_t callback, void *context)
{
    const struct channel channel = {node, port_id, priority};

    for (struct send *send = port->sends; send < port->sends + port->send_count; send++)
        if (!send->done && same_channel(&send->channel, &channel)) {
            send->done = true;
            send->status = GM_SEND_DROPPED;
        }
    enable(port, take_token(__func__, port, channel, callback, context));
}
