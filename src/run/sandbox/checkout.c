#include "run/sandbox/checkout.h"

#include "base/buf.h"
#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/strvec.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool leads_to(const char *path, const char *folder)
{
    char *const resolved = path ? realpath(path, NULL) : NULL;
    const bool same = resolved && text_is(resolved, folder);

    free(resolved);
    return same;
}

/* Git does not look up into these. */
static bool is_ceiling(const char *folder)
{
    const char *const list = getenv("GIT_CEILING_DIRECTORIES");
    struct strvec ceilings = {0};
    bool found = false;

    strvec_split(&ceilings, list ? list : "", ":");
    for (size_t i = 0; i < ceilings.count; i++)
        found |= *ceilings.items[i] == '/' && leads_to(ceilings.items[i], folder);
    strvec_free(&ceilings);
    return found;
}

/* A repository of the whole home folder keeps settings. The projects below are no part of it. */
char *checkout_top(const char *folder)
{
    char *top = NULL, *at = mem_strdup(folder);

    while (!text_is(at, "/") && (text_is(at, folder) || !is_ceiling(at))) {
        char *const above = path_parent(at);
        if (fs_holds(at, ".git") && (!top || fs_holds(at, ".gitmodules")) &&
            (text_is(at, folder) || !leads_to(getenv("HOME"), at))) {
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
