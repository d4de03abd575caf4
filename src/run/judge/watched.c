#include "run/judge/watched.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "lang/cc/language.h"
#include "record/inputs.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add(struct watched *watched, struct input input)
{
    struct image *const image = &watched->config->image;

    unprefix_text(watched->session, input.path);
    if (!map_add(input.kind == INPUT_PRESENT ? &watched->shaped : &watched->seen, input.path))
        return;
    if (input.kind == INPUT_PRESENT)
        input.digest = stamp_shape(input.path);
    *MEM_APPEND(image->inputs, image->input_count) = input;
}

void watched_add_shape(struct watched *watched, const char *path)
{
    struct stat status;

    if (lstat(path, &status) == 0 && !session_wrote(watched->session, &status))
        add(watched, (struct input){.kind = INPUT_PRESENT, .path = mem_strdup(path)});
}

static bool passes_made_link(const struct session *session, const char *path)
{
    char *const above = path_parent(path);
    struct stat status;
    const bool passes =
        !text_is(path, "/") && ((lstat(path, &status) == 0 && S_ISLNK(status.st_mode) &&
                                 session_wrote(session, &status)) ||
                                passes_made_link(session, above));

    free(above);
    return passes;
}

/* The path stays as it was spelt where it can, so that the user's links are watched too. */
void watched_add_file(struct watched *watched, const char *spelt, const char *resolved)
{
    if (!map_add(&watched->asked, spelt))
        return;
    char *const clean = path_clean("/", spelt);
    const bool is_kept = !text_is(clean, resolved) &&
                         text_is(resolver_follow(&watched->resolver, clean), resolved) &&
                         !passes_made_link(watched->session, clean);
    struct input input = {.kind = INPUT_ABSENT, .path = mem_strdup(is_kept ? clean : resolved)};
    struct stat status;

    if (stat(resolved, &status) != 0) {
        add(watched, input);
    } else if (S_ISREG(status.st_mode) && !session_wrote(watched->session, &status)) {
        input.kind = INPUT_FILE;
        input.stamp = stamp_of(&status);
        if (digest_file(resolved, &input.digest))
            add(watched, input);
        watched_add_shape(watched, resolved);
    }
    free(clean);
}

/* An archiver keeps a link as it is, and opens nothing. */
static void add_link(struct watched *watched, const char *path, struct buf *told)
{
    char target[PATH_MAX];
    const ssize_t length = readlink(path, target, sizeof target);

    if (length <= 0)
        return;
    watched_add_shape(watched, path);
    buf_format(told, "%.*s\n", (int)length, target);
}

struct digest watched_add_listing(struct watched *watched, const char *folder, const char *pattern)
{
    struct input input = {.kind = INPUT_LISTING,
                          .path = inputs_glob(*pattern == '/' ? NULL : folder, pattern)};
    struct strvec paths = {0};
    struct buf told = {0};

    inputs_list(input.path, &paths);
    strvec_sort_unique(&paths);
    for (size_t i = 0; i < paths.count; i++) {
        const bool is_ignored = map_find(watched->made, paths.items[i]) ||
                                language_is_object(paths.items[i]) ||
                                (!language_of_file(paths.items[i]) && fs_is_folder(paths.items[i]));
        if (!map_find(watched->made, paths.items[i]))
            add_link(watched, paths.items[i], &told);
        unprefix_text(watched->session, paths.items[i]);
        strvec_add(is_ignored ? &input.ignored : &input.names,
                   config_short_path(watched->config, paths.items[i]));
    }
    strvec_sort_unique(&input.names);
    strvec_sort_unique(&input.ignored);
    add(watched, input);
    char *const names = strvec_join(&input.names, "\n");
    buf_add_text(&told, names);
    unprefix_text(watched->session, told.data);
    const struct digest digest = digest_bytes(told.data, strlen(told.data));
    buf_free(&told);
    free(names);
    strvec_free(&paths);
    return digest;
}
