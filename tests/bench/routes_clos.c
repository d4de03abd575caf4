/* routes_clos PODS map|routes
 * Writes a three-level Clos fabric of 16-port switches, 64 hosts a pod, or a route for each pair
 * of its hosts. The routes come from arithmetic, and owe nothing to gm-route. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An edge or middle switch has HALF ports down, then HALF up. A core has a port a pod. */
enum { HALF = 8, POD_HOSTS = HALF * HALF, MOST_PODS = 16 };

static void write_map(int pods)
{
    printf("%d %d\n", pods * POD_HOSTS, pods * 2 * HALF + HALF * HALF);
    for (int i = 0; i < pods * HALF; i++) {
        const int pod = i / HALF, own = i % HALF;
        printf("s 16 \"edge%d\"\n16\n", i);
        for (int p = 0; p < HALF; p++)
            printf("%d h - \"host%d\" 0\n%d s 16 \"middle%d\" %d\n", p, i * HALF + p, HALF + p,
                   pod * HALF + p, own);
        printf("s 16 \"middle%d\"\n16\n", i);
        for (int p = 0; p < HALF; p++)
            printf("%d s 16 \"edge%d\" %d\n%d s 16 \"core%d\" %d\n", p, pod * HALF + p, HALF + own,
                   HALF + p, own * HALF + p, pod);
    }
    for (int core = 0; core < HALF * HALF; core++) {
        printf("s 16 \"core%d\"\n%d\n", core, pods);
        for (int pod = 0; pod < pods; pod++)
            printf("%d s 16 \"middle%d\" %d\n", pod, pod * HALF + core / HALF, HALF + core % HALF);
    }
}

static void write_route(int from, int to)
{
    const int in = from % HALF, out = to % HALF;
    const int from_edge = from / HALF % HALF, to_edge = to / HALF % HALF;
    const int up = HALF + (from + to) % HALF, top = HALF + (from_edge + to) % HALF;

    printf("\"host%d\" ", to);
    if (from / HALF == to / HALF)
        printf("%d\n", out - in);
    else if (from / POD_HOSTS == to / POD_HOSTS)
        printf("%d,%d,%d\n", up - in, to_edge - from_edge, out - up);
    else
        printf("%d,%d,%d,%d,%d\n", up - in, top - from_edge, to / POD_HOSTS - from / POD_HOSTS,
               to_edge - top, out - up);
}

static void write_routes(int hosts)
{
    const int bytes = HALF * 2 + (POD_HOSTS - HALF) * 4 + (hosts - POD_HOSTS) * 6;

    printf("%d 1\n", hosts);
    for (int from = 0; from < hosts; from++) {
        printf("\"host%d\" (%d %d)\n", from, hosts, bytes);
        for (int to = 0; to < hosts; to++)
            write_route(from, to);
    }
}

int main(int argc, char **argv)
{
    const long pods = argc == 3 ? strtol(argv[1], NULL, 10) : 0;

    if (pods < 1 || pods > MOST_PODS) {
        fprintf(stderr, "usage: %s 1..%d map|routes\n", argv[0], MOST_PODS);
        return 2;
    }
    if (strcmp(argv[2], "map") == 0)
        write_map((int)pods);
    else
        write_routes((int)pods * POD_HOSTS);
    return fflush(stdout) != 0;
}
