/* The main loop. There are no interrupts: it polls the status register and the host's rings. */
#include "mcp.h"

#define HEARTBEAT_US 500000

struct shared shared;

static const struct {
    gm_u32_t bit;
    void (*handler)(void);
} events[] = {MCP_EVENTS};

void main_heartbeat(void)
{
    static gm_u32_t beats;

    LANAI_SET_LED(++beats & 1);
    lanai.alarm = lanai.clock + LANAI_TICKS(HEARTBEAT_US);
}

int main(void)
{
    gm_u32_t i;

    GM_LOG("boot", LANAI_GENERATION);
    main_heartbeat();
    for (;;) {
        for (i = 0; i < GM_COUNT(events); i++) {
            if (lanai.status & events[i].bit) {
                lanai.status = events[i].bit;
                events[i].handler();
            }
        }
        recv_poll();
        send_poll();
    }
}
