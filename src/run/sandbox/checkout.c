#include "run/sandbox/checkout.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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

/* Returns the folder that one of git's files names after some words, or NULL. */
static char *follow(const char *folder, const char *file, const char *words)
{
    struct buf text = {0};
    const char *const name =
        buf_read_file(&text, path_join(folder, file)) ? text_after(text.data, words) : NULL;

    return name ? realpath(path_join(folder, mem_strndup(name, strcspn(name, "\r\n"))), NULL)
                : NULL;
}

char *checkout_repository(const char *top)
{
    char *const own = follow(top, ".git", "gitdir: ");
    char *const common = own ? follow(own, "commondir", "") : NULL;

    return common ? common : own;
}
