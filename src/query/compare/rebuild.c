#include "query/compare/rebuild.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/folder.h"
#include "record/load.h"
#include "run/repeat.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct batch {
    const struct rebuild *rebuilds;
    const char *scratch;
    struct jobs jobs;
};

/* The run may be made in a child process, so what it says is left in a file. */
static char *message_path(const struct batch *batch, size_t index)
{
    return mem_format("%s/%zu.said", batch->scratch, index);
}

/* Beside a kept base is a digest of the run that it repeats. */
static char *key_path(const struct rebuild *rebuild)
{
    return mem_format("%s/.gmpp/%s.repeats", rebuild->out, rebuild->config->name);
}

/* A variable that the build does not name is recorded by a bare word. */
static char *key_of(const struct config *config)
{
    char *const digits = mem_alloc(DIGEST_TEXT_BYTES, 1);
    struct buf text = {0};

    buf_format(&text, "%s\n%s\n%s", config->tree, strvec_join(&config->request, "\n"),
               strvec_join(&config->image.stamps, "\n"));
    for (char **entry = config->environment.items; entry && *entry; entry++)
        if (strpbrk(*entry, "= ") && !text_after(*entry, "GMPP_"))
            buf_format(&text, "\n%s", *entry);
    digest_format(digest_bytes(text.data, text.length), digits);
    buf_free(&text);
    return digits;
}

static bool run_one(size_t index, void *context)
{
    const struct batch *const batch = context;
    const struct rebuild *const rebuild = &batch->rebuilds[index];
    const struct revision *const revision = rebuild->base ? &rebuild->base->revision : NULL;
    const struct repeat how = {
        .out = rebuild->out,
        .revision = revision ? mem_format("%s:%s", revision->commit, revision->top) : NULL,
        .jobs = &batch->jobs};

    unlink(key_path(rebuild));
    const char *const said = repeat_config(rebuild->config, &how);
    if (!said && revision)
        fs_write_file(key_path(rebuild), key_of(rebuild->config), DIGEST_TEXT_BYTES - 1);
    return !said || fs_write_file(message_path(batch, index), said, strlen(said));
}

/* Returns what an incomplete run said, to free, or NULL. The words that name the run's log are
 * left out, since that may be gone. */
static char *read_message(const struct batch *batch, size_t index)
{
    struct buf said = {0};

    if (!buf_read_file(&said, message_path(batch, index)))
        return NULL;
    char *const text = buf_take(&said);
    char *const aside = strstr(text, " (the build's output is in ");
    if (aside)
        *aside = '\0';
    for (char *end; (end = strrchr(text, '\n')) && (!end[1] || strstr(end, "output is in "));)
        *end = '\0';
    return text;
}

/* A folder of kept bases may still hold another commit's record. */
static const struct config *load(const struct rebuild *rebuild, const char *suffix)
{
    struct config *const config = mem_alloc(1, sizeof *config);
    const char *const name = mem_format("%s%s", rebuild->config->name, suffix);

    if (!fs_holds(rebuild->out, name) || load_config(rebuild->out, name, config))
        return NULL;
    config->name = rebuild->config->name;
    config->as_recorded = true;
    if (!rebuild->base ||
        (config->commit && text_is(config->commit, rebuild->base->revision.commit)))
        return config;
    load_release(config);
    return NULL;
}

bool rebuild_all(struct rebuild *rebuilds, size_t count, const char *scratch)
{
    struct batch batch = {rebuilds, .scratch = scratch};

    if (count == 0)
        return true;
    jobs_open(&batch.jobs, 0);
    if (!jobs_each(&batch.jobs, count, run_one, &batch))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct rebuild *const rebuild = &rebuilds[i];
        rebuild->said = read_message(&batch, i);
        rebuild->result = rebuild->said ? load(rebuild, FOLDER_INCOMPLETE) : NULL;
        if (!rebuild->result)
            rebuild->result = load(rebuild, "");
        if (!rebuild->result && !rebuild->said)
            rebuild->said = mem_strdup("its record cannot be read");
    }
    return true;
}

const struct config *rebuild_kept(const struct rebuild *rebuild)
{
    struct buf key = {0};
    const bool is_kept =
        buf_read_file(&key, key_path(rebuild)) && text_is(key.data, key_of(rebuild->config));

    buf_free(&key);
    return is_kept ? load(rebuild, "") : NULL;
}
