#include "run/sandbox/checkout.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>

/* A repository of the whole home folder keeps settings. The projects below are no part of it. */
static bool is_home(const char *folder)
{
    const char *const home = getenv("HOME");
    char *const resolved = home ? realpath(home, NULL) : NULL;
    const bool same = resolved && text_is(resolved, folder);

    free(resolved);
    return same;
}

char *checkout_top(const char *folder)
{
    char *top = NULL, *at = mem_strdup(folder);

    while (!text_is(at, "/")) {
        char *const above = path_parent(at);
        if (fs_holds(at, ".git") && (!top || fs_holds(at, ".gitmodules")) &&
            (text_is(at, folder) || !is_home(at))) {
            free(top);
            top = mem_strdup(at);
        }
        free(at);
        at = above;
    }
    free(at);
    return top;
}
