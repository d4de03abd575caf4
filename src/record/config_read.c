/* These are apart from config.c because they need the store, which the shim does not link. */
#include "record/config.h"

#include "base/mem.h"
#include "base/path.h"
#include "record/store.h"
#include "record/texts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *config_read_own(const struct config *config, const char *name, struct buf *text)
{
    char *const path = path_join(config->folder, name);
    const int fd = hold_open(&config->hold, config->folder, name);
    char *error = NULL;

    if (fd < 0 || !buf_read_fd(text, fd)) {
        const int cause = errno;
        error = mem_format("cannot read %s: %s%s", path_for_user(path), strerror(cause),
                           cause == ENOENT ? "; a new run replaces it" : "");
    }
    if (fd >= 0)
        close(fd);
    free(path);
    return error;
}

char *config_read_output(const struct unit *unit, struct buf *text)
{
    const size_t start = text->length;

    if (unit->failure)
        return mem_format("%s has no text, since it could not be preprocessed", unit->source);
    if (config_is_record_only(unit->config))
        return texts_get(unit->config->store, unit->text, text);
    char *const error = config_read_own(unit->config, unit->output, text);
    if (error || !digest_is_known(unit->text) ||
        digest_same(unit->text, digest_bytes(text->data + start, text->length - start)))
        return error;
    return mem_format("%s is no longer what the compiler printed; a new run replaces it",
                      path_for_user(config_output_path(unit)));
}

char *config_read_file(const struct config *config, const struct file *file, struct buf *text)
{
    if (!digest_is_known(file->digest))
        return mem_format("the record is stale: %s changed before a copy was kept; run gmpp again",
                          config_short_path(config, file->path));
    if (!file->contents)
        return store_get(config->store, file->digest, text);
    buf_add(text, file->contents->data, file->contents->length);
    return NULL;
}
