#include "query/trace/mirror.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool add_link(const char *root, const char *name, const char *to)
{
    char *const link = mem_format("%s%s", root, name);
    char *const clean = path_clean("/", link);
    const bool fine = !path_below(root, clean) ||
                      (fs_make_parents(link) && (symlink(to, link) == 0 || errno == EEXIST));

    free(clean);
    free(link);
    return fine;
}

/* Tells whether what comes before a slash makes it the start of a name: -I, --sysroot=, -DX=". */
static bool starts_name(const char *word, const char *slash)
{
    char *const before = mem_strndup(word, (size_t)(slash - word));
    const bool starts = slash == word || strchr("=:,\"<", slash[-1]) ||
                        text_among(before, "-I -iquote -isystem -idirafter -include -imacros");

    free(before);
    return starts;
}

static void turn_word(const char *root, char **word)
{
    struct buf turned = {0};

    for (const char *at = *word; *at; at++) {
        if (*at == '/' && starts_name(*word, at)) {
            char *const inside = mem_format("%s%.*s", root, (int)strcspn(at, "=:,\">"), at);
            buf_add_text(&turned, fs_exists(inside) && at[1] ? root : "");
            free(inside);
        }
        buf_add_char(&turned, *at);
    }
    free(*word);
    *word = buf_take(&turned);
}

/* Links what else a folder holds, for __has_include and for newly included files. */
static void fill(const char *root, const char *folder, const struct map *absent)
{
    struct strvec names = {0};

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const path = path_join(folder, names.items[i]);
        if (!map_find(absent, path))
            add_link(root, path, path);
        free(path);
    }
    strvec_free(&names);
}

/* A folder is filled if it holds a copy, or is in the tree above one. */
static void note_folders(const char *name, const char *tree, struct map *folders)
{
    char *const folder = path_clean("/", name);

    do {
        *strrchr(folder, '/') = '\0';
        map_add(folders, folder);
    } while (*folder && path_below(tree, folder) && *path_below(tree, folder));
    free(folder);
}

bool mirror_make(const char *root, const struct replay *replay, const char *tree,
                 struct strvec *argv, struct strvec *env)
{
    char *const directory = mem_format("%s%s", root, replay->directory);
    char *const inside = path_join(replay->directory, "x");
    struct map folders = {0}, absent = {0};
    bool fine = fs_make_folders(directory);

    note_folders(inside, tree, &folders);
    for (size_t i = 0; fine && i < replay->count; i++) {
        const struct disguise *const disguise = &replay->disguises[i];
        if (disguise->kind == LOOKUP_ABSENT) {
            map_add(&absent, disguise->name);
        } else if (disguise->kind == LOOKUP_READ &&
                   (disguise->to != disguise->name ||
                    path_below(replay->directory, disguise->name))) {
            fine = add_link(root, disguise->name, disguise->to);
            note_folders(disguise->name, tree, &folders);
        }
    }
    for (size_t i = 1; i < argv->count; i++)
        turn_word(root, &argv->items[i]);
    for (size_t i = 0; i < env->count; i++)
        if (text_after(env->items[i], "CPATH=") || strstr(env->items[i], "_INCLUDE_PATH="))
            turn_word(root, &env->items[i]);
    for (size_t i = 0; fine && i < folders.count; i++)
        fill(root, folders.entries[i].key, &absent);
    map_free(&folders);
    map_free(&absent);
    free(directory);
    free(inside);
    return fine;
}
