/* The engine that copies between the host's memory and the card's. It has one owner at a time. */
#include "mcp.h"

static void (*owner)(void);

int dma_claim(void (*done)(void))
{
    if (owner)
        return 0;
    owner = done;
    return 1;
}

void dma_start(gm_up_t user, void *card, gm_u32_t length, enum dma_direction direction)
{
    gm_dp_t bus = page_translate(user);

#if GM_DEBUG
    if (length > GM_PAGE_ROOM(user))
        debug_halt(__FILE__, __LINE__, "a copy crosses a page");
#endif
    lanai.dma_card = card;
    lanai.dma_host = GM_LOW_WORD(bus);
#if GM_SIZEOF_DP_T == 8
    lanai.dma_host_high = GM_HIGH_WORD(bus);
#elif LANAI_GENERATION >= 9
    lanai.dma_host_high = 0;
#endif
#if LANAI_GENERATION >= 7
    lanai.dma_start = length | (gm_u32_t)direction << 31;
#else
    lanai.dma_direction = direction;
    lanai.dma_count = length;
#endif
}

void dma_finished(void)
{
    void (*done)(void) = owner;

    GM_ASSERT(owner != 0);
    owner = 0;
    if (done)
        done();
}
