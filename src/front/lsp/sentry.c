#include "front/lsp/sentry.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "record/load.h"

#include <stdlib.h>
#include <string.h>

/* {0} is an absent file. */
struct state {
    int64_t inode, size, ctime;
};

static struct map watched; /* from a path to its struct state */

static struct state state_of(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return (struct state){0};
    return (struct state){(int64_t)status.st_ino, status.st_size, fs_nanoseconds(status.st_ctim)};
}

void sentry_watch(const char *path)
{
    struct map_entry *const entry = map_enter(&watched, path);

    if (!entry->value)
        *(struct state *)(entry->value = mem_alloc(1, sizeof(struct state))) = state_of(path);
}

void sentry_watch_results(const char *out)
{
    struct strvec names = {0};

    sentry_watch(out);
    load_names(out, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const manifest = mem_format("%s/%s/manifest.json", out, names.items[i]);
        sentry_watch(manifest);
        free(manifest);
    }
    strvec_free(&names);
}

/* What a glob matches changes with the folder that it is in. */
static void watch_input(const char *glob)
{
    const size_t plain = strcspn(glob, "*?[");
    char *const start = mem_strndup(glob, plain + 1), *const folder = path_parent(start);

    sentry_watch(glob);
    if (glob[plain])
        sentry_watch(folder);
    free(start);
    free(folder);
}

/* What a compiler wanted of a folder is among its other lookups. */
void sentry_watch_config(const struct config *config)
{
    for (size_t i = 0; i < config->lookup_count; i++)
        if (config->lookups[i].place && config->lookups[i].kind != LOOKUP_FOLDER)
            sentry_watch(config->lookups[i].place);
    for (size_t i = 0; i < config->input_count; i++)
        if (!fs_is_folder(config->inputs[i].path))
            watch_input(config->inputs[i].path);
}

bool sentry_sees_change(void)
{
    for (size_t i = 0; i < watched.count; i++) {
        const struct state now = state_of(watched.entries[i].key);
        if (memcmp(&now, watched.entries[i].value, sizeof now) != 0)
            return true;
    }
    return false;
}
