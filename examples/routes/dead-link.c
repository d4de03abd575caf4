/* Goes around a dead link. The table's route must cross one, and ROUTE must not. */
#include "demo.h"

int main(int argc, char **argv)
{
    struct gm_port *mapper;
    struct demo demo;

    puts("Go around a dead link. A failed send disables sending to that host's port; the library\n"
         "enables it again, so the next message can try another way.");
    demo_begin(&demo, argc, argv);
    demo_expect("send as usual", gmroute_send(demo.port, &demo.message), GM_SEND_TIMED_OUT);
    demo_expect_loss(&demo, &demo.old);

    demo_expect("open port 1", gmroute_open_mapper(&mapper, 0), GM_SUCCESS);
    const gm_status_t sent = gmroute_send_via(mapper, demo.port, &demo.route, &demo.message, NULL);
    gm_close(mapper);
    demo_expect("send by the other route", sent, GM_SUCCESS);
    demo_expect_path(&demo, &demo.route);
    return demo_end(&demo);
}
