/* The empty route, between two cards with no switch. Run it as: back-to-back HOST empty */
#include "demo.h"

int main(int argc, char **argv)
{
    const struct gmroute none = {.length = GMROUTE_NONE};
    struct gm_port *mapper;
    struct demo demo;

    puts("Two cards back to back. With no switch the route is empty, which is not the same as\n"
         "having no route.");
    demo_begin(&demo, argc, argv);
    demo_expect("open port 1", gmroute_open_mapper(&mapper, 0), GM_SUCCESS);
    demo_hold_signals(true);
    demo_expect("remove the route", gmroute_set(mapper, demo.node, &none), GM_SUCCESS);

    /* Nothing is judged until the old route is back, so that a failure leaves the table right. */
    const gm_status_t without = gmroute_send(demo.port, &demo.message);
    const gm_status_t with = gmroute_send_via(mapper, demo.port, &demo.route, &demo.message, NULL);
    const gm_status_t restored = gmroute_set(mapper, demo.node, &demo.old);
    demo_hold_signals(false);
    gm_close(mapper);

    demo_expect("send with no route", without, GM_SEND_TARGET_NODE_UNREACHABLE);
    demo_expect("send by the empty route", with, GM_SUCCESS);
    demo_expect_path(&demo, &demo.route);
    demo_expect("set the old route again", restored, GM_SUCCESS);
    return demo_end(&demo);
}
