#include "run/judge/watched.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/look.h"
#include "lang/cc/language.h"
#include "record/inputs.h"

#include <dirent.h>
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

    watched_add_shape(watched, path);
    buf_format(told, "%.*s\n", length > 0 ? (int)length : 0, target);
}

/* Tells whether a path is a regular file in a folder that the build has left alone. A recipe may
 * list a whole tree, and to ask an overlay about each file is slow. */
static bool is_plain(struct watched *watched, const char *path)
{
    char *const folder = path_parent(path);
    struct stat status;
    DIR *const entries = map_add(&watched->folders, folder) && stat(folder, &status) == 0 &&
                                 !session_wrote(watched->session, &status)
                             ? opendir(folder)
                             : NULL;

    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        if (entry->d_type == DT_REG)
            map_adopt(&watched->plain, path_join(folder, entry->d_name));
    if (entries)
        closedir(entries);
    free(folder);
    return map_find(&watched->plain, path);
}

/* Tells whether a name in a listing is the user's, and is one that the listing may be for. */
static bool counts(struct watched *watched, const char *path, struct buf *told)
{
    struct stat status;

    if (map_find(watched->made, path))
        return false;
    if (is_plain(watched, path) || lstat(path, &status) != 0)
        return !inputs_is_compiled(path);
    if (S_ISLNK(status.st_mode))
        add_link(watched, path, told);
    else if (S_ISREG(status.st_mode) && fs_nanoseconds(status.st_mtim) > watched->session->launch &&
             session_wrote(watched->session, &status))
        return false; /* no note tells of a link's map, say */
    return !inputs_is_compiled(path) && (language_of_file(path) || !fs_is_folder(path));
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
        struct strvec *const list =
            counts(watched, paths.items[i], &told) ? &input.names : &input.ignored;
        unprefix_text(watched->session, paths.items[i]);
        strvec_add(list, config_short_path(watched->config, paths.items[i]));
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

struct digest watched_add_folder(struct watched *watched, const char *folder)
{
    const struct digest parts[] = {watched_add_listing(watched, folder, "*"),
                                   watched_add_listing(watched, folder, ".*")};

    return digest_bytes(parts, sizeof parts);
}

/* Where a folder on the way has gone, ".." can only be taken as it is spelt. */
const char *watched_resolve(struct watched *watched, const char *spelt)
{
    const char *const path = resolver_follow(&watched->resolver, spelt);

    return strstr(path, "/..") ? path_resolve(spelt) : path;
}

bool watched_is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IXUSR);
}

/* Returns the resolved path of one of the project's files, the first time that it is spelt so. */
static const char *meet(struct watched *watched, struct map *seen, const char *spelt)
{
    const char *const path = map_add(seen, spelt) ? watched_resolve(watched, spelt) : NULL;

    return path && session_holds(watched->session, path) ? path : NULL;
}

void watched_add_needed(struct watched *watched, const struct history *history,
                        const struct map *sources)
{
    const struct map *const rules = &history->rules.files;
    struct map opened = {0}, listed = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        const char *const path = note->kind == ENTRY_LOOKED && *note->first == LOOK_OPENED
                                     ? meet(watched, &opened, note->second)
                                     : NULL;
        if (path && watched_is_program(path))
            watched_add_shape(watched, path);
    }
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *const rule = rules->entries[i].value;
        for (size_t p = 0; p < rule->prerequisites.count; p++) {
            const char *const path = meet(watched, &listed, rule->prerequisites.items[p]);
            const struct rule *const own = path ? map_get(rules, path) : NULL;
            if (path && language_of_file(path) && !map_find(sources, path) &&
                !(own && own->has_recipe))
                watched_add_shape(watched, path);
        }
    }
    map_free(&opened);
    map_free(&listed);
}
