/* GM's calls on a port: its memory, its sends and its events. The simulator has no thread, so the
 * card does its work when the program asks for an event.
 *
 * A send only queues. The packet leaves later, by the route that the table holds then, and a lost
 * one is tried again until its time is up. So a program that restores a route before the callback
 * sees its message take the wrong way, as it might on a card. */
#include "gm/sim/port.h"

#include "base/mem.h"
#include "base/text.h"
#include "gm/fabric/trace.h"
#include "gm/sim/world.h"

#include <errno.h>
#include <gm_internal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* While no program holds this port of a host, the simulator receives there itself. */
enum { STAND_IN_PORT_ID = 2 };

/* How one try went. GM_TRY_AGAIN means that the sender hears nothing. */
struct outcome {
    gm_status_t status;
    char *words; /* NULL if no packet left */
};

static struct gm_port *open_ports;

/* Ends a program that breaks a rule of GM's which a card would not check. */
static _Noreturn void misuse(const char *call, const char *what)
{
    fprintf(stderr, "gm-sim: %s: %s\n", call, what);
    abort();
}

gm_status_t gm_open(struct gm_port **port, unsigned unit, unsigned port_id, const char *name,
                    enum gm_api_version version)
{
    (void)name;
    (void)version;
    if (port_id >= GM_NUM_PORTS)
        return GM_INVALID_PARAMETER;
    gm_status_t status = gm_init();
    if (status != GM_SUCCESS)
        return status;

    const struct mail_address address = {gm_sim_world.card, port_id};
    if (unit != 0)
        status = GM_NO_SUCH_DEVICE;
    else if (!mail_open(&gm_sim_world.state, address))
        status = GM_BUSY;
    if (status != GM_SUCCESS) {
        gm_finalize();
        return status;
    }
    *port = mem_alloc(1, sizeof **port);
    (*port)->address = address;
    (*port)->next = open_ports;
    open_ports = *port;
    return GM_SUCCESS;
}

gm_status_t _gm_mapper_open(struct gm_port **port, unsigned unit, enum gm_api_version version)
{
    return gm_open(port, unit, GM_MAPPER_PORT_ID, "mapper", version);
}

void gm_close(struct gm_port *port)
{
    struct gm_port **link = &open_ports;

    while (*link && *link != port)
        link = &(*link)->next;
    if (!*link)
        misuse(__func__, "the port is not open");
    *link = port->next;
    mail_close(&gm_sim_world.state, port->address);
    for (size_t i = 0; i < port->block_count; i++)
        free(port->blocks[i].start);
    for (size_t i = 0; i < port->send_count; i++)
        free(port->sends[i].told);
    free(port->blocks);
    free(port->disabled);
    buf_free(&port->mail);
    free(port);
    gm_finalize();
}

void *gm_dma_malloc(struct gm_port *port, gm_size_t length)
{
    char *const start = malloc(length ? length : 1);

    if (start)
        *MEM_APPEND(port->blocks, port->block_count) = (struct dma_block){start, length};
    return start;
}

void gm_dma_free(struct gm_port *port, void *memory)
{
    for (size_t i = port->block_count; i-- > 0;)
        if (port->blocks[i].start == memory) {
            port->blocks[i] = port->blocks[--port->block_count];
            free(memory);
            return;
        }
    if (memory)
        misuse(__func__, "that is not this port's DMA memory");
}

/* Tells whether these bytes lie in the port's DMA memory. */
static bool has_dma(const struct gm_port *port, const void *memory, gm_size_t length)
{
    for (size_t i = port->block_count; i-- > 0;) {
        const struct dma_block *const block = &port->blocks[i];
        const uintptr_t offset = (uintptr_t)memory - (uintptr_t)block->start;
        if (offset <= block->length && length <= block->length - offset)
            return true;
    }
    return false;
}

/* A size class s holds 2^s - 8 bytes. */
unsigned gm_min_size_for_length(gm_size_t length)
{
    unsigned size = 3;

    while (size < MAIL_SIZES && (1UL << size) - 8 < length)
        size++;
    return size;
}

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

/* Tries the first waiting message of each of the port's channels that is enabled. */
static void advance_sends(struct gm_port *port)
{
    for (size_t i = 0; i < port->send_count; i++)
        if (is_next(port, &port->sends[i]))
            try_send(port, &port->sends[i]);
}

static bool is_callback_due(const struct gm_port *port)
{
    for (size_t i = 0; i < port->send_count; i++)
        if (port->sends[i].done)
            return true;
    return false;
}

/* Gives back the tokens of the sends that are done, and runs their callbacks. */
static void run_callbacks(struct gm_port *port)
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
        misuse(call, "no send token is left: each comes back with its callback");
    if (channel.priority >= MAIL_PRIORITIES || channel.port_id >= GM_NUM_PORTS)
        misuse(call, "there is no such priority or port");
    struct send *const send = &port->sends[port->send_count++];
    *send = (struct send){.channel = channel, .callback = callback, .context = context};
    return send;
}

void gm_send_with_callback(struct gm_port *port, void *message, unsigned size, gm_size_t length,
                           unsigned priority, unsigned node, unsigned port_id,
                           gm_send_completion_callback_t callback, void *context)
{
    if (!has_dma(port, message, length))
        misuse(__func__, "the message is not in this port's DMA memory");
    if (size >= MAIL_SIZES || size < gm_min_size_for_length(length))
        misuse(__func__, "the size class does not fit the message");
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

void gm_provide_receive_buffer(struct gm_port *port, void *buffer, unsigned size, unsigned priority)
{
    if (port->buffer_count == PORT_RECEIVE_TOKENS)
        misuse(__func__, "no receive token is left: each comes back with its message");
    if (priority >= MAIL_PRIORITIES || size >= MAIL_SIZES)
        misuse(__func__, "there is no such priority or size class");
    if (!has_dma(port, buffer, 0))
        misuse(__func__, "the buffer is not in this port's DMA memory");
    if (mail_offer(&gm_sim_world.state, port->address, priority, size))
        port->buffers[port->buffer_count++] = (struct receive_buffer){buffer, size, priority};
    else
        fprintf(stderr, "gm-sim: cannot keep a mailbox beside %s: %s\n", gm_sim_world.state.path,
                strerror(errno));
}

static void *take_buffer(struct gm_port *port, const struct mail_envelope *envelope)
{
    for (size_t i = 0; i < port->buffer_count; i++) {
        const struct receive_buffer buffer = port->buffers[i];
        if (buffer.size == envelope->size && buffer.priority == envelope->priority) {
            port->buffers[i] = port->buffers[--port->buffer_count];
            return buffer.memory;
        }
    }
    return NULL;
}

/* Moves the next message into a buffer and describes it in the port's event, if there is one. */
static bool take_message(struct gm_port *port)
{
    struct mail_envelope envelope;

    if (port->mail_read == port->mail.length && port->buffer_count > 0) {
        port->mail_read = port->mail.length = 0;
        mail_collect(&gm_sim_world.state, port->address, &port->mail);
    }
    const size_t left = port->mail.length - port->mail_read;
    if (left < sizeof envelope)
        return false;
    const char *const next = port->mail.data + port->mail_read;
    memcpy(&envelope, next, sizeof envelope);
    void *const buffer = take_buffer(port, &envelope);
    if (!buffer || envelope.length > left - sizeof envelope ||
        envelope.from.card >= gm_sim_world.fabric.host_count)
        misuse("gm_receive", "the port's mailbox file is damaged");
    if (!has_dma(port, buffer, envelope.length))
        misuse("gm_receive", "a buffer is smaller than its size class, or was freed");
    memcpy(buffer, next + sizeof envelope, envelope.length);
    port->mail_read += sizeof envelope + envelope.length;

    port->event.recv.type.n = envelope.priority ? GM_HIGH_RECV_EVENT : GM_RECV_EVENT;
    port->event.recv.buffer.n = buffer;
    port->event.recv.length.n = htonl(envelope.length);
    port->event.recv.size.n = (gm_u8_t)envelope.size;
    port->event.recv.sender_node_id.n = htons((gm_u16_t)nodes_id(envelope.from.card));
    port->event.recv.sender_port_id.n = (gm_u8_t)envelope.from.port_id;
    return true;
}

union gm_recv_event *gm_receive(struct gm_port *port)
{
    for (struct gm_port *each = open_ports; each; each = each->next)
        advance_sends(each);
    if (!take_message(port))
        port->event.recv.type.n = is_callback_due(port) ? GM_SENT_TOKENS_EVENT : GM_NO_RECV_EVENT;
    return &port->event;
}

union gm_recv_event *gm_blocking_receive(struct gm_port *port)
{
    while (GM_RECV_EVENT_TYPE(gm_receive(port)) == GM_NO_RECV_EVENT)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    return &port->event;
}

void gm_unknown(struct gm_port *port, union gm_recv_event *event)
{
    const unsigned type = GM_RECV_EVENT_TYPE(event);

    if (type == GM_SENT_TOKENS_EVENT)
        run_callbacks(port);
    else if (type == GM_RECV_EVENT || type == GM_HIGH_RECV_EVENT) /* unwanted: reuse its buffer */
        gm_provide_receive_buffer(port, gm_ntohp(event->recv.buffer), gm_ntoh_u8(event->recv.size),
                                  type == GM_HIGH_RECV_EVENT);
}
