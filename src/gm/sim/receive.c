/* Events. The simulator has no thread, so the card does its work when the program asks for one. */
#include "gm/sim/nodes.h"
#include "gm/sim/send.h"
#include "gm/sim/world.h"

#include <errno.h>
#include <string.h>
#include <time.h>

void gm_provide_receive_buffer(struct gm_port *port, void *buffer, unsigned size, unsigned priority)
{
    if (port->buffer_count == PORT_RECEIVE_TOKENS)
        port_misuse(__func__, "no receive token is left: each comes back with its message");
    if (priority >= MAIL_PRIORITIES || size >= MAIL_SIZES)
        port_misuse(__func__, "there is no such priority or size class");
    if (!port_has_dma(port, buffer, 0))
        port_misuse(__func__, "the buffer is not in this port's DMA memory");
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
        port_misuse("gm_receive", "the port's mailbox file is damaged");
    if (!port_has_dma(port, buffer, envelope.length))
        port_misuse("gm_receive", "a buffer is smaller than its size class, or was freed");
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
    for (struct gm_port *each = port_first(); each; each = each->next)
        send_advance(each);
    if (!take_message(port))
        port->event.recv.type.n = send_any_done(port) ? GM_SENT_TOKENS_EVENT : GM_NO_RECV_EVENT;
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
        send_run_callbacks(port);
    else if (type == GM_RECV_EVENT || type == GM_HIGH_RECV_EVENT) /* unwanted: reuse its buffer */
        gm_provide_receive_buffer(port, gm_ntohp(event->recv.buffer), gm_ntoh_u8(event->recv.size),
                                  type == GM_HIGH_RECV_EVENT);
}
