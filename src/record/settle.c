#include "record/settle.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/resolver.h"
#include "base/text.h"
#include "record/inputs.h"
#include "record/key.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct settled {
    bool is_done;
    struct stamp stamp;
};

struct settler {
    struct config *config;
    struct resolver resolver;
    struct settled *files;
};

static bool changed_in_run(const struct config *config, const struct stat *status)
{
    return fs_nanoseconds(status->st_ctim) > config->started;
}

static bool read_stamped(const char *path, struct stat *status, struct stamp *stamp,
                         struct buf *text)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool fine = fd >= 0 && fstat(fd, status) == 0 && S_ISREG(status->st_mode);

    if (fine) {
        *stamp = stamp_of(status);
        fine = buf_read_fd(text, fd);
    }
    if (fd >= 0)
        close(fd);
    return fine;
}

/* A file that no recipe was seen to write is the user's if the tree has the same, or if the user
 * has edited it during the run. Contents that nobody saw in time stay unknown, and count as
 * changed. */
static struct stamp settle_file(const struct config *config, struct file *file, const char *path)
{
    struct stamp stamp = {0};
    struct buf text = {0};
    struct stat status;

    if ((file->kept && !file->touched) || !read_stamped(path, &status, &stamp, &text))
        return stamp;
    const struct digest digest = digest_bytes(text.data, text.length);
    const bool is_same = file->kept ? file->size >= 0 && digest_same(digest, file->digest)
                                    : stamp.size == file->size && stamp.mtime == file->mtime;
    if (is_same) {
        file->digest = digest;
        file->mtime = stamp.mtime;
        file->hash = file->system ? 0 : hash_bytes(HASH_START, text.data, text.length);
    }
    if (file->kept && (is_same || changed_in_run(config, &status))) {
        file->kept = false;
        if (file->size < 0)
            file->digest = (struct digest){0};
    }
    buf_free(&text);
    return is_same ? stamp : (struct stamp){0};
}

/* Each of these tells whether the thing is the user's. */
static bool settle_read(struct settler *settler, struct lookup *lookup)
{
    struct file *const file = &settler->config->files[lookup->file];
    struct settled *const settled = &settler->files[lookup->file];

    if (!settled->is_done) {
        *settled = (struct settled){true, settle_file(settler->config, file, lookup->resolved)};
        /* If the build made a link to the user's file, the user knows it by its own name. */
        if (!file->kept &&
            !text_is(resolver_follow(&settler->resolver, file->path), lookup->resolved))
            file->path = lookup->resolved;
    }
    lookup->digest = file->digest;
    lookup->stamp = settled->stamp;
    return !file->kept;
}

static bool settle_other(const struct config *config, struct lookup *lookup)
{
    struct stat status;

    if (stat(lookup->place, &status) != 0)
        return lookup->kind == LOOKUP_ABSENT;
    if (lookup->kind == LOOKUP_PROGRAM) {
        lookup->stamp = stamp_of(&status);
        lookup->digest = stamp_program(lookup->place);
    }
    /* What is there and was absent is what the build removed, unless it came during the run. */
    return lookup->kind != LOOKUP_ABSENT || changed_in_run(config, &status);
}

static void settle_lookup(struct settler *settler, struct lookup *lookup)
{
    char *const located = resolver_locate(&settler->resolver, lookup->place);
    const bool leads_there =
        text_is(located, lookup->resolved) ||
        text_is(resolver_follow(&settler->resolver, lookup->place), lookup->resolved);

    free(located);
    if (!leads_there)
        lookup->place = lookup->resolved;
    if (!(lookup->kind == LOOKUP_READ ? settle_read(settler, lookup)
                                      : settle_other(settler->config, lookup)))
        lookup->place = NULL;
    lookup->is_made = !leads_there || !lookup->place;
}

void settle_config(struct config *config)
{
    struct settler settler = {.config = config,
                              .files = mem_alloc(config->file_count, sizeof *settler.files)};

    /* Where the build makes a link, the tree's is an earlier build's, and the next may move it. */
    inputs_add_written(config, &settler.resolver.unfollowed);
    for (size_t i = 0; i < config->lookup_count; i++)
        settle_lookup(&settler, &config->lookups[i]);
    for (size_t i = 0; i < config->unit_count + config->failed_count; i++)
        config->units[i].key = key_of_unit(&config->units[i]);
    resolver_free(&settler.resolver);
    free(settler.files);
}
