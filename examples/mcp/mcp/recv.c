/* Receiving: listen for a packet, check it, and store it in the host's memory a page at a time. */
#include "mcp.h"

static enum { IDLE, LISTENING, HOLDING, STORING } state;
static struct packet in;
static gm_u32_t stored; /* bytes of the packet already handed to DMA */

static int is_intact(void)
{
#if LANAI_HAS_CRC32
    return in.length <= GM_MTU && lanai.recv_crc == 0;
#else
    return in.length <= GM_MTU && in.checksum == send_checksum(&in);
#endif
}

void recv_arrived(void)
{
    GM_ASSERT(state == LISTENING);
    if (!is_intact() || RING_EMPTY(shared.receives) ||
        in.length > RING_HEAD(shared.receives)->length) {
        GM_LOG("drop", in.length);
        shared.dropped++;
        state = IDLE;
        return;
    }
    GM_LOG("receive", in.length);
    stored = 0;
    state = HOLDING;
}

static void piece_stored(void)
{
    state = stored < in.length ? HOLDING : IDLE;
    if (state == IDLE && in.last)
        shared.receives.done++;
}

static void store_piece(struct token *token)
{
    gm_u32_t length = GM_MIN(in.length - stored, GM_PAGE_ROOM(token->address));

    dma_start(token->address, in.payload + stored, length, DMA_TO_HOST);
    token->address += length;
    token->length -= length;
    stored += length;
}

void recv_poll(void)
{
    if (state == IDLE) {
        lanai.recv_to = &in;
        lanai.recv_limit = &in + 1;
        state = LISTENING;
    } else if (state == HOLDING && dma_claim(piece_stored)) {
        store_piece(RING_HEAD(shared.receives));
        state = STORING;
    }
}
