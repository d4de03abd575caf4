#include "inject/shim/origin.h"

#include "base/mem.h"
#include "base/path.h"
#include "inject/journal/started.h"

#include <string.h>

/* Appends the words of the line's commands so far, as paths. They follow its first in the journal.
 */
static void list_named(const struct shim *shim, struct strvec *paths)
{
    FILE *const journal = fopen(shim->session->journal, "re");
    struct started first = started_load(journal, shim->line.command);
    struct entry entry = {0};

    while (first.above && first.by != TRAIL_BY_DRIVER)
        first = started_load(journal, first.above);
    if (first.by != TRAIL_BY_DRIVER && journal)
        rewind(journal);
    while (journal && entry_read(&entry, journal)) {
        if (entry.kind != ENTRY_COMMAND || entry.line != shim->line.id)
            continue;
        struct started command = started_take(&entry);
        for (size_t i = 1; i < command.argv.count; i++)
            if (command.argv.items[i][0] != '-')
                strvec_adopt(paths, path_join(command.directory, command.argv.items[i]));
        started_free(&command);
    }
    if (journal)
        fclose(journal);
}

/* Returns where text has all of a file of the user's as whole lines, and sets its length. */
static const char *find_file(const struct shim *shim, const struct buf *text, const char *path,
                             size_t *length)
{
    struct buf contents = {0};
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        (size_t)status.st_size > text->length || session_wrote(shim->session, &status) ||
        strpbrk(path, "\"\n") || !buf_read_file(&contents, path))
        return NULL;
    const char *const at =
        memmem(text->data, text->length, contents.data, *length = contents.length);
    buf_free(&contents);
    return at && (at == text->data || at[-1] == '\n') && (at[*length - 1] == '\n' || !at[*length])
               ? at
               : NULL;
}

struct origin origin_find(const struct shim *shim, const struct buf *text, const char *other,
                          const char *folder)
{
    struct origin origin = {0};
    struct strvec paths = {0};
    size_t length;

    if (other)
        strvec_add(&paths, other);
    list_named(shim, &paths);
    for (size_t i = 0; i < paths.count && !origin.file; i++) {
        const struct buf before = origin.text.data ? origin.text : *text;
        const char *const at = find_file(shim, &before, paths.items[i], &length);
        const char *const path = at ? path_locate(paths.items[i]) : NULL;
        if (at && length == text->length) {
            origin.file = path_relative(path_resolve("."), path);
        } else if (at) {
            origin.text = (struct buf){0};
            buf_add(&origin.text, before.data, (size_t)(at - before.data));
            buf_format(&origin.text, "#include \"%s\"\n%s",
                       path_relative(path_resolve(folder), path), at + length);
        }
    }
    strvec_free(&paths);
    return origin;
}
