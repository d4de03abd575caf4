/* A reader holds the configuration's folder open, with a shared lock. A run that replaces the
 * folder only moves it aside, and clears it away when nobody holds it; see folder.c. */
#include "record/load.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/manifest.h"
#include "record/pack.h"
#include "record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

void load_names(const char *out, struct strvec *names)
{
    struct strvec entries = {0};

    fs_list(out, &entries);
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

/* A sweep may have more configurations than a process has descriptors at first. */
static void make_room(int fd)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)fd > limit.rlim_cur / 2)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

/* Tries again if the folder was replaced before the lock was had. */
static int hold(const char *folder)
{
    for (;;) {
        const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        struct stat held, named;
        if (fd < 0)
            return fd;
        make_room(fd);
        flock(fd, LOCK_SH);
        if (fstat(fd, &held) != 0 || stat(folder, &named) != 0 || held.st_ino == named.st_ino)
            return fd;
        close(fd);
    }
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
    if ((place.held = hold(place.folder)) < 0)
        return mem_format("cannot read %s: %s", place.folder, strerror(errno));
    char *error = read_manifest(&place, config, &record);
    if (!error && config->format != 1)
        error = read_record(&place, record, config);
    if (fstatat(place.held, "manifest.json", &status, 0) == 0)
        config->started = fs_nanoseconds(status.st_mtim);
    config->name = place.name;
    config->folder = place.folder;
    config->store = place.store;
    config->held = place.held;
    config->known = mem_alloc(config->lookup_count, 1);
    if (error)
        load_release(config);
    return error;
}

void load_release(struct config *config)
{
    if (config->held > 0)
        close(config->held);
    config->held = 0;
}
