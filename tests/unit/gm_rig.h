/* A fresh simulated card for each test: host a of the built-in map, with two ports open. */
#ifndef UNIT_GM_RIG_H
#define UNIT_GM_RIG_H

#include "gm_test.h"

#include "base/buf.h"
#include "base/fs.h"
#include "gm/route/gmroute.h"

#include <gm_internal.h>
#include <unistd.h>

enum { NODE_A = 1, NODE_B, NODE_C };

#define SHORT_WAY "a -> s0[0>7] -> s1[3>1] -> c: arrives at c\n"
#define LONG_WAY "a -> s0[0>8] -> s2[0>5] -> s1[4>1] -> c: arrives at c\n"
#define NO_CABLE "a -> s0[0>3]: dropped at s0: port 3 has no cable\n"
#define ON_RIG(test) cmocka_unit_test_setup_teardown(test, rig_begin, rig_end)

static struct {
    char *folder;
    struct gm_port *mapper, *port;
} rig;

static int rig_begin(void **state)
{
    (void)state;
    rig.folder = fs_make_temporary();
    assert_int_equal(chdir(rig.folder), 0);
    for (const char *const *name =
             (const char *[]){"GM_SIM_MAP", "GM_SIM_HOST", "GM_SIM_DOWN", "GM_SIM_SECURITY", NULL};
         *name; name++)
        unsetenv(*name);
    setenv("GM_SIM_STATE", "state", 1);
    setenv("GM_SIM_LOG", "wire", 1);
    setenv("GM_SIM_TIMEOUT_MS", "20", 1);
    assert_int_equal(gmroute_open_mapper(&rig.mapper, 0), GM_SUCCESS);
    assert_int_equal(gm_open(&rig.port, 0, 4, "test", GM_API_VERSION), GM_SUCCESS);
    return 0;
}

static int rig_end(void **state)
{
    (void)state;
    gm_close(rig.port);
    gm_close(rig.mapper);
    assert_int_equal(chdir("/"), 0);
    assert_true(fs_remove_tree(rig.folder));
    free(rig.folder);
    return 0;
}

static void assert_file(const char *path, const char *wanted)
{
    struct buf text = {0};

    assert_true(buf_read_file(&text, path));
    buf_add_text(&text, "");
    assert_string_equal(text.data, wanted);
    buf_free(&text);
}

static void assert_route(unsigned node, const char *wanted)
{
    struct gmroute route;

    assert_int_equal(gmroute_get(rig.port, node, &route), GM_SUCCESS);
    assert_string_equal(gmroute_deltas(&route).text, wanted);
}

static void set_route(unsigned node, const char *text)
{
    const struct gmroute route = route_of(text);
    assert_int_equal(gmroute_set(rig.mapper, node, &route), GM_SUCCESS);
}

#endif
