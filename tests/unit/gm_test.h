/* What the gm_* tests share. */
#ifndef UNIT_GM_TEST_H
#define UNIT_GM_TEST_H

#include "base/mem.h"
#include "gm/route/gmroute_text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* Returns a seeded number below limit, the same on every system. */
static inline unsigned random_below(uint64_t *seed, size_t limit)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((*seed >> 33) % limit);
}

/* Returns the route that a text must be. */
static inline struct gmroute route_of(const char *text)
{
    struct gmroute route = {0};
    struct gmroute_text why;

    assert_true(gmroute_parse(text, &route, &why));
    return route;
}

#endif
