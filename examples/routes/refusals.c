/* The two ways in which GM refuses a change. GM must be built with security, and no mapper may be
 * running: a child process plays one. */
#define _POSIX_C_SOURCE 200809L

#include "demo.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534 };

/* Holds port 1 in another process, until the descriptor that it returns is closed. */
static int start_mapper(void)
{
    struct gm_port *mapper;
    int ends[2];
    char byte = 0;

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return -1;
    if (fork() == 0) {
        close(ends[0]);
        const bool held = gmroute_open_mapper(&mapper, 0) == GM_SUCCESS;
        _exit(held && write(ends[1], &byte, 1) == 1 && read(ends[1], &byte, 1) == 0 ? 0 : 1);
    }
    close(ends[1]);
    return read(ends[0], &byte, 1) == 1 ? ends[0] : -1;
}

static void while_the_mapper_runs(void)
{
    struct gm_port *mapper;
    const int running = start_mapper();

    demo_expect("start a mapper", running < 0 ? GM_FAILURE : GM_SUCCESS, GM_SUCCESS);
    demo_expect("open port 1", gmroute_open_mapper(&mapper, 0), GM_BUSY);
    close(running);
    wait(NULL);
    puts("  the mapper has ended");
}

static void without_privilege(struct demo *demo)
{
    const uid_t user = geteuid();
    struct gm_port *mapper;

    demo_expect("open port 1", gmroute_open_mapper(&mapper, 0), GM_SUCCESS);
    if (user == 0 && seteuid(NOBODY) != 0) {
        puts("  SKIPPED: the refusal of an ordinary user, since root cannot become one here");
    } else {
        const gm_status_t sent =
            gmroute_send_via(mapper, demo->port, &demo->route, &demo->message, NULL);
        if (seteuid(user) != 0)
            abort();
        demo_expect("as an ordinary user, send by the other route", sent, GM_PERMISSION_DENIED);
        demo_expect_silence(demo);
    }
    gm_close(mapper);
}

int main(int argc, char **argv)
{
    struct demo demo;

    puts("The refusals. Port 1 has one holder, and with security only root may set a route.\n"
         "Either way the table stays as it was.");
    demo_begin(&demo, argc, argv);
    while_the_mapper_runs();
    without_privilege(&demo);
    demo_expect("send as usual", gmroute_send(demo.port, &demo.message), GM_SUCCESS);
    demo_expect_path(&demo, &demo.old);
    return demo_end(&demo);
}
