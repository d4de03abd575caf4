#include "record/retire.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/destination.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What gmpp writes in a configuration's folder. Anything else there is the user's. */
static const char *const own_files[] = {
    "manifest.json", "compile_commands.json", "make.log",        "units/*.i",  "targets/*.i",
    "kept/*",        "editors/*.json",        "editors/.made/*", ".gitignore",
};

struct retirement {
    char *old;
    const char *heir;
    bool is_held;
};

char *retire_place(const struct folder *folder)
{
    for (unsigned number = 1;; number++) {
        char *const place = mem_format("%s/.gmpp/%s.old%u", folder->out, folder->config, number);
        if (!fs_exists(place))
            return place;
        free(place);
    }
}

/* A file that cannot be dealt with stays, and the next run tries again. */
static void retire_file(const struct retirement *retirement, const char *path, const char *name)
{
    char *const moved = path_join(retirement->heir, name);
    bool own = false;

    for (size_t i = 0; i < COUNT_OF(own_files); i++)
        own |= fnmatch(own_files[i], name, 0) == 0;
    if (own ? !retirement->is_held && unlink(path) != 0
            : !fs_make_parents(moved) || rename(path, moved) != 0)
        diag_warn("cannot clear away %s:", path);
    free(moved);
}

static void retire(const struct retirement *retirement, const char *name)
{
    char *const path = path_join(retirement->old, name);
    struct strvec entries = {0};
    struct stat status;

    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (text_among(name, "expanded active"))
            destination_clear(path);
        fs_list(path, &entries);
        for (size_t i = 0; i < entries.count; i++) {
            char *const child = mem_format("%s%s%s", name, *name ? "/" : "", entries.items[i]);
            retire(retirement, child);
            free(child);
        }
        rmdir(path);
    } else if (*name) {
        retire_file(retirement, path, name);
    }
    strvec_free(&entries);
    free(path);
}

void retire_all(const struct folder *folder, const char *heir)
{
    char *const private = path_join(folder->out, ".gmpp");
    char *const stem = mem_format("%s.old", folder->config);
    struct strvec names = {0};

    fs_list(private, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const number = text_after(names.items[i], stem);
        if (!number || number[strspn(number, "0123456789")])
            continue;
        struct retirement retirement = {.old = path_join(private, names.items[i]), .heir = heir};
        retirement.is_held = hold_exists(folder->out, retirement.old);
        retire(&retirement, "");
        free(retirement.old);
    }
    strvec_free(&names);
    free(stem);
    free(private);
}
