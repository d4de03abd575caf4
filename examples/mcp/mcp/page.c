/* User addresses to bus addresses. The driver fills the table when a process registers memory. */
#include "mcp.h"

gm_dp_t page_translate(gm_up_t user)
{
    gm_u32_t slot = GM_LOW_WORD(user >> GM_PAGE_BITS);

#if GM_SIZEOF_UP_T == 8
    /* Keep the stack and the heap apart, though they differ only in their high bits. */
    slot ^= GM_HIGH_WORD(user);
#endif
    slot %= MCP_PAGES;
    GM_ASSERT(shared.pages[slot] != 0);
    return shared.pages[slot] + GM_PAGE_OFFSET(user);
}
