/* Sends one message by another route. */
#include "demo.h"

int main(int argc, char **argv)
{
    struct gm_port *mapper;
    struct demo demo;

    puts("Send one message by another route. gmroute_send_via sets the route, sends, waits for\n"
         "the send's callback, and puts the old route back.");
    demo_begin(&demo, argc, argv);
    demo_expect("open port 1", gmroute_open_mapper(&mapper, 0), GM_SUCCESS);

    const gm_status_t sent = gmroute_send_via(mapper, demo.port, &demo.route, &demo.message, NULL);
    gm_close(mapper);
    demo_expect("send by the other route", sent, GM_SUCCESS);
    demo_expect_path(&demo, &demo.route);

    demo_expect("send as usual", gmroute_send(demo.port, &demo.message), GM_SUCCESS);
    demo_expect_path(&demo, &demo.old);
    return demo_end(&demo);
}
