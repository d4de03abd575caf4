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

/* Parsing a large manifest takes longer than all the rest, so the cache remembers the sound ones.
 */
static char *read_manifest(const struct config *place, struct config *config, struct digest *record)
{
    struct buf text = {0};
    char *error = config_read_own(place, "manifest.json", &text);

    if (!error && store_cache_has(place->store, digest_bytes(text.data, text.length))) {
        *record = manifest_head(text.data).record;
    } else if (!error) {
        char *const path = path_join(place->folder, "manifest.json");
        char *const shown = path_for_user(path);
        error = manifest_parse(shown, &text, config, record);
        free(shown);
        free(path);
    }
    buf_free(&text);
    return error;
}

static char *read_record(const struct config *place, struct digest record, struct config *config)
{
    struct buf bytes = {0}; /* the configuration's strings stay in it */
    char *const cause = store_get(place->store, record, &bytes);

    manifest_free(config);
    config->format = MANIFEST_FORMAT;
    if (!cause && pack_restore(&bytes, config))
        return NULL;
    char *const error = mem_format("cannot read the record of '%s': %s", place->name,
                                   cause ? cause : "another gmpp wrote it; run gmpp again");
    free(cause);
    return error;
}

char *load_config(const char *out, const char *name, struct config *config)
{
    struct config place = {
        .name = mem_strdup(name), .folder = path_join(out, name), .store = store_of(out)};
    struct digest record = {0};
    struct stat status;

    *config = (struct config){0};
    if (!hold_take(&place.hold, place.folder))
        return mem_format("cannot read %s: %s", place.folder, strerror(errno));
    char *error = read_manifest(&place, config, &record);
    if (!error && config->format != 1)
        error = read_record(&place, record, config);
    char *const manifest = path_join(place.folder, "manifest.json");
    if (stat(manifest, &status) == 0)
        config->started = fs_nanoseconds(status.st_mtim);
    free(manifest);
    config->is_foreign = !trusts_all && !store_is_sealed(place.store, record);
    config->name = place.name;
    config->folder = place.folder;
    config->store = place.store;
    config->hold = place.hold;
    config->known = mem_alloc(config->lookup_count, 1);
    if (error)
        load_release(config);
    return error;
}

void load_release(struct config *config)
{
    hold_release(&config->hold);
}
