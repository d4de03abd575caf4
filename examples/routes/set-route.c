/* Sets a route and reads it back. */
#include "demo.h"

int main(int argc, char **argv)
{
    struct gm_port *mapper;
    struct gmroute now;
    struct demo demo;

    puts("Set a route and read it back. Only the mapper's port, port 1, can change the table.");
    demo_begin(&demo, argc, argv);
    demo_expect("open port 1", gmroute_open_mapper(&mapper, 0), GM_SUCCESS);
    demo_hold_signals(true);
    demo_expect("set the route", gmroute_set(mapper, demo.node, &demo.route), GM_SUCCESS);

    /* Nothing is judged until the old route is back, so that a failure leaves the table right. */
    const gm_status_t read = gmroute_get(demo.port, demo.node, &now);
    const gm_status_t sent = gmroute_send(demo.port, &demo.message);
    const gm_status_t restored = gmroute_set(mapper, demo.node, &demo.old);
    demo_hold_signals(false);
    gm_close(mapper);

    demo_expect("read it back through an ordinary port", read, GM_SUCCESS);
    printf("    it is %s (bytes %s)\n", gmroute_deltas(&now).text, gmroute_hex(&now).text);
    demo_expect("compare", gmroute_equal(&now, &demo.route) ? GM_SUCCESS : GM_FAILURE, GM_SUCCESS);
    demo_expect("send from that port, which shares the card's table", sent, GM_SUCCESS);
    demo_expect_path(&demo, &demo.route);
    demo_expect("set the old route again", restored, GM_SUCCESS);
    return demo_end(&demo);
}
