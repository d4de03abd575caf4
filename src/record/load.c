#include "record/load.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/manifest.h"
#include "record/pack.h"
#include "record/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool trusts_all;

void load_trust(void)
{
    trusts_all = true;
}

void load_names(const char *out, struct strvec *names)
{
    struct strvec entries = {0};

    if (!fs_list(out, &entries) && errno == EMFILE)
        diag_fatal("cannot read %s:", out);
    for (int first = 1; first >= 0; first--) {
        for (size_t i = 0; i < entries.count; i++) {
            char *const folder = path_join(out, entries.items[i]);
            if (text_is(entries.items[i], "default") == first && manifest_exists(folder))
                strvec_add(names, entries.items[i]);
            free(folder);
        }
    }
    strvec_free(&entries);
}

static char *read_record(struct config *config, struct digest record)
{
    struct buf bytes = {0}; /* the configuration's strings stay in it */
    char *const cause = store_get(config->store, record, &bytes);

    if (!cause && pack_restore(&bytes, config))
        return NULL;
    char *const error = mem_format("cannot read the record of '%s': %s", config->name,
                                   cause ? cause : "another gmpp wrote it; run gmpp again");
    free(cause);
    return error;
}

char *load_config(const char *out, const char *name, struct config *config)
{
    struct digest record = {0};
    struct stat status;

    *config = (struct config){
        .name = mem_strdup(name), .folder = path_join(out, name), .store = store_of(out)};
    if (!hold_take(&config->hold, config->folder))
        return mem_format("cannot read %s: %s", config->folder, strerror(errno));
    char *const manifest = path_join(config->folder, "manifest.json");
    if (stat(manifest, &status) == 0)
        config->started = fs_nanoseconds(status.st_mtim);
    free(manifest);
    char *error = manifest_read(config, &record);
    if (!error && digest_is_known(record))
        error = read_record(config, record);
    config->is_foreign = !trusts_all && !store_is_sealed(config->store, record);
    config->known = mem_alloc(config->lookup_count, 1);
    if (error)
        load_release(config);
    return error;
}

void load_release(struct config *config)
{
    hold_release(&config->hold);
}

struct config *load_glance(const char *out, const char *name)
{
    struct config *const config = mem_alloc(1, sizeof *config);
    char *const error = load_config(out, name, config);

    if (error)
        *config = (struct config){0};
    else
        load_release(config);
    free(error);
    return config;
}
