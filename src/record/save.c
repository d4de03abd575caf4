#include "record/save.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "record/manifest.h"
#include "record/pack.h"
#include "record/store.h"
#include "record/texts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool put_from(const struct config *config, struct digest digest, const char *name)
{
    char *const path = path_join(config->folder, name);
    struct buf text = {0};
    const bool found =
        buf_read_file(&text, path) && digest_same(digest, digest_bytes(text.data, text.length));

    if (found)
        store_put(config->store, digest, text.data, text.length);
    buf_free(&text);
    free(path);
    return found;
}

static void put_file(const struct config *config, const struct file *file)
{
    char *const kept = config_kept_name(file);

    if (file->kept || !put_from(config, file->digest, file->path))
        put_from(config, file->digest, kept);
    free(kept);
}

static void put_effects(const struct config *config, struct digest effects)
{
    char *const name = config_effects_name(effects);

    put_from(config, effects, name);
    free(name);
}

static bool is_lacking(const struct config *config, struct digest digest, struct needs *needs)
{
    if (!digest_is_known(digest))
        return false;
    *MEM_APPEND(needs->items, needs->count) = digest;
    return !store_has(config->store, digest);
}

/* Returns NULL, or a message to free. */
static char *put_text(const struct config *config, const struct unit *unit, struct needs *needs)
{
    struct buf text = {0};

    if (texts_has(config->store, unit->text, needs))
        return NULL;
    char *const error = config_read_own(config, unit->output, &text);
    if (!error)
        texts_put(config->store, &text, needs);
    buf_free(&text);
    return error;
}

static char *put_all(const struct config *config, struct digest record, const struct buf *bytes)
{
    struct needs needs = {0};
    char *error = store_begin(config->store);

    if (error)
        return error;
    if (is_lacking(config, record, &needs))
        store_put(config->store, record, bytes->data, bytes->length);
    for (size_t i = 0; i < config->file_count; i++)
        if (is_lacking(config, config->files[i].digest, &needs))
            put_file(config, &config->files[i]);
    for (size_t i = 0; i < config->unit_count + config->failed_count; i++) {
        *MEM_APPEND(needs.items, needs.count) = config->units[i].key;
        if (is_lacking(config, config->units[i].effects, &needs))
            put_effects(config, config->units[i].effects);
    }
    for (size_t i = 0; config_is_record_only(config) && i < config->unit_count && !error; i++)
        error = put_text(config, &config->units[i], &needs);
    if (!config->is_foreign)
        store_seal(config->store, record);
    char *const failure = store_commit(config->store, record, needs.items, needs.count);
    free(needs.items);
    map_free(&needs.seen);
    return failure ? failure : error;
}

/* Feature probes leave copies too, and so do files that proved to be the user's. */
static void clear_kept(const struct config *config)
{
    char *const folder = path_join(config->folder, "kept");
    struct strvec names = {0};
    struct map wanted = {0};

    for (size_t i = 0; i < config->file_count; i++) {
        char *const name = config_kept_name(&config->files[i]);
        if (config->files[i].kept && !config_is_record_only(config))
            map_add(&wanted, path_base(name));
        free(name);
    }
    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        if (!map_find(&wanted, names.items[i]))
            unlink(path);
        free(path);
    }
    rmdir(folder);
    map_free(&wanted);
    strvec_free(&names);
    free(folder);
}

char *save_config(const struct config *config)
{
    struct buf bytes = {0};
    char *error;

    pack_config(config, &bytes);
    const struct digest record = digest_bytes(bytes.data, bytes.length);
    if (!manifest_write(config, record)) {
        error = mem_format("cannot write manifest.json: %s", strerror(errno));
    } else {
        error = put_all(config, record, &bytes);
        if (error && store_set_aside(config->store))
            error = put_all(config, record, &bytes);
    }
    clear_kept(config);
    buf_free(&bytes);
    return error;
}
