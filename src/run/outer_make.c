/* A recipe's environment holds what the Makefile exported. A second make that started from it
 * would apply `export CFLAGS += -O2` twice, so it starts from what the first one was given. */
#include "run/outer_make.h"

#include "base/buf.h"
#include "base/env.h"
#include "base/mem.h"
#include "run/makeflags.h"

#include <string.h>
#include <unistd.h>

#define GOAL_VARIABLES "GOALS OUT CONFIG VIEW EACH GMPP GMPP_FLAGS"
#define CHECKOUT_VARIABLES GOAL_VARIABLES " TREE BUILD SANITIZE WERROR"

static struct strvec read_strings(const char *pid, const char *name)
{
    const char *const path = mem_format("/proc/%s/%s", pid, name);
    struct strvec strings = {0};
    struct buf bytes = {0};

    if (!buf_read_file(&bytes, path))
        diag_fatal("cannot read %s:", path);
    strvec_split_nul(&strings, bytes.data, bytes.length);
    return strings;
}

void outer_make_undo(const char *pid, bool is_gmpps, struct strvec *words)
{
    const char *const variables = is_gmpps ? CHECKOUT_VARIABLES : GOAL_VARIABLES;
    const struct strvec argv = read_strings(pid, "cmdline");
    struct strvec env = read_strings(pid, "environ"), given = {0}, all = {0};

    env_set(&env, "MAKEFLAGS", makeflags_without(env_get(env.items, "MAKEFLAGS"), variables));
    environ = env.items;
    makeflags_of_command(&argv, variables, &given);
    for (size_t i = 0; i < given.count; i++)
        if (!is_gmpps || given.items[i][0] != '-')
            strvec_add(&all, given.items[i]);
    strvec_add_all(&all, words->items);
    *words = all;
}
