/* Sending: fetch a piece of the message from the host, put it on the wire, and repeat. */
#include "mcp.h"

static enum { IDLE, FETCHING, SENDING } state;

/* The route is written backwards from the packet, so that the two leave as one run of bytes. */
static struct {
    gm_u8_t route[GM_MAX_NETWORK_DIAMETER];
    struct packet packet;
} out;

#if !LANAI_HAS_CRC32
gm_u32_t send_checksum(const struct packet *packet)
{
    gm_u32_t sum = packet->length, i;

    for (i = 0; i < packet->length; i++)
        sum = (sum << 1 | sum >> 31) + packet->payload[i];
    return sum;
}
#endif

static void transmit(void)
{
    const struct token *token = RING_HEAD(shared.sends);
    gm_u8_t *route = out.route + GM_MAX_NETWORK_DIAMETER;
    gm_u32_t hop = token->hops;

    GM_ASSERT(hop <= GM_MAX_NETWORK_DIAMETER);
    GM_LOG("send", out.packet.length);
    while (hop > 0)
        *--route = token->route[--hop];
#if !LANAI_HAS_CRC32
    out.packet.checksum = send_checksum(&out.packet);
#endif
#ifdef LANAI_LINKS
    lanai.send_link = shared.sends.done % LANAI_LINKS;
#endif
    lanai.send_from = route;
    lanai.send_limit = out.packet.payload + out.packet.length;
    state = SENDING;
}

void send_poll(void)
{
    const struct token *token = RING_HEAD(shared.sends);
    gm_u32_t length;

    if (state != IDLE || RING_EMPTY(shared.sends) || !dma_claim(transmit))
        return;
    length = GM_MIN(token->length, GM_PAGE_ROOM(token->address));
#if GM_PAGE_LEN > GM_MTU
    length = GM_MIN(length, GM_MTU);
#endif
    out.packet.length = (gm_u16_t)length;
    out.packet.last = length == token->length;
    state = FETCHING;
    dma_start(token->address, out.packet.payload, length, DMA_TO_CARD);
}

void send_finished(void)
{
    struct token *token = RING_HEAD(shared.sends);

    GM_ASSERT(state == SENDING);
    token->address += out.packet.length;
    token->length -= out.packet.length;
    if (out.packet.last)
        shared.sends.done++;
    state = IDLE;
}
