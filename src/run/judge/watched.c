#include "run/judge/watched.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "lang/cc/language.h"
#include "record/inputs.h"

#include <stdlib.h>
#include <string.h>

static void add(struct watched *watched, struct input input)
{
    struct image *const image = &watched->config->image;

    unprefix_text(watched->session, input.path);
    if (map_add(&watched->seen, input.path))
        *MEM_APPEND(image->inputs, image->input_count) = input;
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
    }
    free(clean);
}

struct digest watched_add_listing(struct watched *watched, const char *folder, const char *pattern)
{
    struct input input = {.kind = INPUT_LISTING,
                          .path = inputs_glob(*pattern == '/' ? NULL : folder, pattern)};
    struct strvec paths = {0};

    inputs_list(input.path, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const bool is_ignored = map_find(watched->made, paths.items[i]) ||
                                language_is_object(paths.items[i]) ||
                                (!language_of_file(paths.items[i]) && fs_is_folder(paths.items[i]));
        unprefix_text(watched->session, paths.items[i]);
        strvec_add(is_ignored ? &input.ignored : &input.names,
                   config_short_path(watched->config, paths.items[i]));
    }
    strvec_sort_unique(&input.names);
    strvec_sort_unique(&input.ignored);
    add(watched, input);
    char *const names = strvec_join(&input.names, "\n");
    const struct digest digest = digest_bytes(names, strlen(names));
    free(names);
    strvec_free(&paths);
    return digest;
}
