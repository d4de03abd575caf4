#define _POSIX_C_SOURCE 200809L

#include "demo.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 8192 };

static _Noreturn void fail(const char *what, const char *detail)
{
    fprintf(stderr, "WRONG: %s%s\n", what, detail);
    exit(1);
}

static void require(const char *what, gm_status_t status)
{
    if (status != GM_SUCCESS)
        fail(what, gmroute_explain(status));
}

void demo_begin(struct demo *demo, int argc, char **argv)
{
    const char *const wire = getenv("WIRE_LOG");
    struct gmroute_text why = {""};

    *demo = (struct demo){0};
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    if (argc != 3 || !gmroute_parse(argv[2], &demo->route, &why)) {
        fprintf(stderr, "%s%susage: %s HOST ROUTE\n", why.text, *why.text ? "\n" : "", argv[0]);
        exit(2);
    }
    require("cannot start GM: ", gm_init());
    require("cannot open a port: ", gm_open(&demo->port, 0, DEMO_OWN_PORT, "demo", GM_API_VERSION));
    demo->node = gmroute_find_host(demo->port, argv[1]);
    if (demo->node == GM_NO_SUCH_NODE_ID)
        fail("unknown host ", argv[1]);
    const char *const name = gm_node_id_to_host_name(demo->port, demo->node);
    snprintf(demo->host, sizeof demo->host, "%s", name ? name : argv[1]);
    demo->message = (struct gmroute_message){
        .node = demo->node, .port_id = DEMO_TARGET_PORT, .data = "hello", .length = 5};
    if (wire && (!(demo->wire = fopen(wire, "r")) || fseek(demo->wire, 0, SEEK_END) != 0))
        fail("cannot read ", wire);
    require("cannot read the route: ", gmroute_get(demo->port, demo->node, &demo->old));
    demo_expect_table(demo, &demo->old);
}

int demo_end(struct demo *demo)
{
    demo_expect_table(demo, &demo->old);
    if (demo->wire)
        fclose(demo->wire);
    gm_close(demo->port);
    gm_finalize();
    return 0;
}

void demo_hold_signals(bool hold)
{
    static sigset_t before;
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, hold ? &all : &before, hold ? &before : NULL);
}

void demo_expect(const char *step, gm_status_t status, gm_status_t wanted)
{
    printf("  %s: %s\n", step, status == GM_SUCCESS ? "done" : gmroute_explain(status));
    if (status != wanted)
        fail("that should have given: ", gm_strerror(wanted));
}

void demo_expect_table(const struct demo *demo, const struct gmroute *route)
{
    struct gmroute now;

    require("cannot read the route: ", gmroute_get(demo->port, demo->node, &now));
    printf("  the table's route to %s is %s", demo->host, gmroute_deltas(&now).text);
    if (now.length > 0 && now.length != GMROUTE_NONE)
        printf(" (bytes %s)", gmroute_hex(&now).text);
    putchar('\n');
    if (!gmroute_equal(&now, route))
        fail("it should be ", gmroute_deltas(route).text);
}

static bool next_packet(struct demo *demo, char line[LONGEST_LINE])
{
    clearerr(demo->wire);
    return fgets(line, LONGEST_LINE, demo->wire) != NULL;
}

/* Returns the route that the ports in a line add up to. */
static struct gmroute turns_in(const char *line)
{
    struct gmroute turns = {0};

    while (turns.length < GMROUTE_MAX_HOPS && (line = strchr(line, '['))) {
        char *end;
        const long in = strtol(++line, &end, 10);
        if (*end == '>')
            turns.bytes[turns.length++] = gmroute_byte((int)(strtol(end + 1, NULL, 10) - in));
    }
    return turns;
}

static void expect_packet(struct demo *demo, const struct gmroute *route, bool whole,
                          const char *ending)
{
    char line[LONGEST_LINE];

    if (!demo->wire) {
        puts("    path: not checked, since nothing watches the fabric (WIRE_LOG is unset)");
        return;
    }
    if (!next_packet(demo, line))
        fail("no packet was seen", "");
    printf("    path: %s", line);
    const struct gmroute turns = turns_in(line);
    if ((whole ? turns.length != route->length : turns.length > route->length) ||
        memcmp(turns.bytes, route->bytes, turns.length) != 0)
        fail("the packet should have gone by ", gmroute_deltas(route).text);
    if (!strstr(line, ending))
        fail("the packet's way should have ended with", ending);
}

void demo_expect_path(struct demo *demo, const struct gmroute *route)
{
    char ending[sizeof demo->host + 16];

    snprintf(ending, sizeof ending, " arrives at %s\n", demo->host);
    expect_packet(demo, route, true, ending);
}

void demo_expect_loss(struct demo *demo, const struct gmroute *route)
{
    expect_packet(demo, route, false, " is down\n");
}

void demo_expect_silence(struct demo *demo)
{
    char line[LONGEST_LINE];

    if (demo->wire && next_packet(demo, line))
        fail("a packet left: ", line);
}
