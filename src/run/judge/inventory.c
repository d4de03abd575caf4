#include "run/judge/inventory.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/cc/language.h"
#include "run/judge/object.h"

#include <dirent.h>
#include <stdlib.h>

static char *stem_of(const char *path)
{
    return path_with_suffix(path_base(path), "");
}

static void add_source(struct inventory *inventory, const char *path)
{
    strvec_add(map_value(map_adopt(&inventory->sources, stem_of(path)), sizeof(struct strvec)),
               path);
}

/* A tree may have many thousands of files, so they are told apart by their names alone. */
static void search(struct inventory *inventory, const char *folder)
{
    DIR *const entries = opendir(folder);

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (text_among(entry->d_name, ". .. .git"))
            continue;
        char *const path = path_join(folder, entry->d_name);
        struct stat status;
        if (entry->d_type == DT_DIR ||
            (entry->d_type == DT_UNKNOWN && lstat(path, &status) == 0 && S_ISDIR(status.st_mode)))
            search(inventory, path);
        else if (text_ends(path, ".o"))
            strvec_add(&inventory->objects, path);
        else if (language_is_source(path))
            add_source(inventory, path);
        free(path);
    }
    if (entries)
        closedir(entries);
}

struct inventory inventory_take(const struct session *session)
{
    struct inventory inventory = {0};

    search(&inventory, session->roots[0]);
    strvec_sort_unique(&inventory.objects);
    return inventory;
}

bool inventory_is_old(const struct session *session, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !session_wrote(session, &status);
}

struct map inventory_read_paths(const struct history *history)
{
    struct map paths = {0};

    for (size_t i = 0; i < history->file_count; i++)
        map_add(&paths, history->files[i].path);
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_FAILED)
            map_add(&paths, history->notes[i].first);
    return paths;
}

const char *inventory_unread_source(const struct inventory *inventory,
                                    const struct session *session, const struct map *read,
                                    const char *object)
{
    struct object contents = object_read(object);
    struct strvec *const names = &contents.sources;
    const char *found = NULL;

    strvec_add_all(names, contents.members.items);
    if (contents.members.count == 0)
        strvec_add(names, object);
    for (size_t n = 0; n < names->count && !found; n++) {
        char *const stem = stem_of(names->items[n]);
        const struct strvec *const paths = map_get(&inventory->sources, stem);
        for (size_t i = 0; paths && i < paths->count && !found; i++)
            if (!map_find(read, paths->items[i]) && inventory_is_old(session, paths->items[i]))
                found = paths->items[i];
        free(stem);
    }
    object_free(&contents);
    return found;
}

const char *inventory_unreached(const struct inventory *inventory, const struct history *history,
                                const char *folder)
{
    const char *found = NULL;

    if (!history_find(history, ENTRY_OUTPUT))
        return NULL;
    struct map read = inventory_read_paths(history);
    for (size_t i = 0; i < inventory->objects.count && !found; i++) {
        const char *const path = inventory->objects.items[i];
        if (path_below(folder, path) && !map_find(&history->graph.prebuilt, path) &&
            !map_find(&history->graph.at, path) && inventory_is_old(history->session, path) &&
            inventory_unread_source(inventory, history->session, &read, path))
            found = path;
    }
    map_free(&read);
    return found;
}
