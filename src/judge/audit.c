/* The first pass makes an earlier build's outputs look old, which is enough where each depends on
 * its sources. Further passes, in the same sandbox, are for checked-in images of no known format,
 * for rules with no prerequisites, and for stamp files. On a clean tree none is needed. */
#include "judge/audit.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "judge/assemble.h"
#include "judge/dataflow.h"
#include "wire/sniff.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>

/* More unread prerequisites than this are no compile's: they are a wildcard over the whole tree, as
 * for tags or for BusyBox's menus. */
enum { MOST_LISTED_SOURCES = 20 };

static bool is_old(const struct history *history, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !session_wrote(history->session, &status);
}

static struct map read_paths(const struct history *history)
{
    struct map paths = {0};

    for (size_t i = 0; i < history->file_count; i++)
        map_add(&paths, history->files[i].path);
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_FAILED)
            map_add(&paths, history->notes[i].first);
    return paths;
}

/* Counts the files of that kind that make looked at, and the build has neither read nor written. */
static size_t count_untouched(const struct history *history, enum entry_kind kind)
{
    struct map seen = read_paths(history);
    size_t count = 0;

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        count += note->kind == kind && map_add(&seen, note->first) && is_old(history, note->first);
    }
    map_free(&seen);
    return count;
}

/* Appends the objects under a folder that an earlier build left. A tree may have many thousands
 * of files, so only those that are named like objects are looked at. */
static void list_old_objects(const struct history *history, const char *folder,
                             struct strvec *objects)
{
    DIR *const entries = opendir(folder);

    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        const bool is_object = text_ends(entry->d_name, ".o");
        if (entry->d_name[0] == '.' ||
            (!is_object && entry->d_type != DT_DIR && entry->d_type != DT_UNKNOWN))
            continue;
        char *const path = path_join(folder, entry->d_name);
        struct stat status;
        if (is_object && is_old(history, path))
            strvec_add(objects, path);
        else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            list_old_objects(history, path, objects);
        free(path);
    }
    if (entries)
        closedir(entries);
}

/* The sandbox is searched once, since a pass leaves no more old objects than it found. */
static const struct strvec *old_objects(const struct history *history)
{
    static struct strvec objects;
    static bool is_listed;

    if (!is_listed) {
        list_old_objects(history, history->session->roots[0], &objects);
        strvec_sort_unique(&objects);
    }
    is_listed = true;
    return &objects;
}

/* Returns a source in folder that no unit read although an old object is beside it, or NULL. */
static char *find_built_source(const struct history *history, const struct map *read,
                               const char *folder)
{
    struct strvec names = {0};
    char *found = NULL;

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count && !found; i++) {
        char *const path = path_join(folder, names.items[i]);
        char *const object = path_with_suffix(path, ".o");
        if (language_is_source(path) && !map_find(read, path) && is_old(history, object))
            found = mem_strdup(path);
        free(object);
        free(path);
    }
    strvec_free(&names);
    return found;
}

static bool stamps_hide_units(const struct history *history)
{
    if (history->candidates.count == 0 || history->graph.prebuilt.count > 0)
        return true;
    const struct strvec *const objects = old_objects(history);
    struct map read = read_paths(history), folders = {0};
    bool found = false;

    for (size_t i = 0; i < objects->count && !found; i++) {
        char *const folder = path_parent(objects->items[i]);
        found = map_add(&folders, folder) && find_built_source(history, &read, folder);
        free(folder);
    }
    map_free(&read);
    map_free(&folders);
    return found;
}

static bool used_profile(const struct history *history)
{
    for (size_t i = 0; i < history->candidates.count; i++)
        if (((const struct candidate *)history->candidates.entries[i].value)->captured.unit.profile)
            return true;
    return false;
}

static bool images_hide_units(const struct history *history)
{
    const size_t unread = count_untouched(history, ENTRY_SOURCE);

    return (unread > 0 && unread <= MOST_LISTED_SOURCES) || history->candidates.count == 0 ||
           used_profile(history) || count_untouched(history, ENTRY_BLOB) > 0;
}

bool audit_wants(const struct history *history, enum pass pass)
{
    if (pass == PASS_SOURCES_NEW)
        return history_find(history, ENTRY_SOURCE) && images_hide_units(history);
    if (pass == PASS_OUTPUTS_GONE)
        return count_untouched(history, ENTRY_OUTPUT) > 0;
    /* What a stamp guards need not be safe to do twice, so this is for a throwaway sandbox only. */
    return !history->session->in_place && count_untouched(history, ENTRY_STAMP) > 0 &&
           stamps_hide_units(history);
}

bool audit_saw_race(const struct history *history)
{
    for (size_t i = 0; i < history->file_count; i++) {
        const struct file *const file = &history->files[i];
        struct stat status;
        uint64_t hash;
        if (file->size >= 0 && stat(file->path, &status) == 0 &&
            fs_nanoseconds(status.st_mtim) != file->mtime &&
            !(file->kept && hash_file(file->path, &hash) && hash == file->hash))
            return true;
    }
    return false;
}

static void check_prebuilt(const struct history *history, const struct map *read,
                           struct config *config)
{
    for (size_t i = 0; i < history->graph.prebuilt.count; i++) {
        const char *const path = history->graph.prebuilt.entries[i].key;
        const char *const folder = path_parent(path);
        if (!text_ends(path, ".a") || !session_holds(history->session, path) ||
            !is_old(history, path) || !fs_exists(path_join(folder, "Makefile")))
            continue;
        const char *const source = find_built_source(history, read, folder);
        if (source)
            strvec_adopt(
                &config->problems,
                mem_format("make took %s as built, so units such as %s are missing. Have it "
                           "clean first, in the sandbox: gmpp run -j1 -- distclean all",
                           assemble_name(history->session, config, path),
                           assemble_name(history->session, config, source)));
    }
}

static void check_suspects(const struct history *history, struct config *config)
{
    struct map named = {0};

    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        if (note->kind != ENTRY_SUSPECT || map_find(&named, note->first))
            continue;
        const enum file_kind kind = sniff_kind(AT_FDCWD, note->third);
        const bool is_compiled = text_is(path_suffix(note->third), ".o") ||
                                 (kind >= FILE_HOOKABLE && kind <= FILE_COMPILED);
        /* A mere wrapper's output has units, from the compiler that it wraps. */
        const struct product *const product = map_get(&history->graph.at, note->third);
        if (kind == FILE_MISSING || !is_compiled || is_old(history, note->third) ||
            (product && product->units.count > 0))
            continue;
        map_add(&named, note->first);
        strvec_adopt(&config->problems,
                     mem_format("%s compiled %s, but is no compiler that gmpp knows. Name it: "
                                "gmpp run --compiler %s",
                                note->first, assemble_name(history->session, config, note->second),
                                note->first));
    }
    map_free(&named);
}

void audit_check(const struct history *history, struct config *config)
{
    const struct session *const session = history->session;
    const struct leak leak = dataflow_find(history, ENTRY_UNREAL);
    struct map read = read_paths(history);

    check_prebuilt(history, &read, config);
    check_suspects(history, config);
    map_free(&read);
    if (leak.cause)
        strvec_adopt(
            &config->problems,
            mem_format("%s is made from %s, which cannot be built without its real compiler. "
                       "What reads it is not as in a real build",
                       assemble_name(session, config, leak.path),
                       assemble_name(session, config, leak.cause->first)));
}

const char *audit_find_leftover(const struct history *history)
{
    const struct strvec *const objects =
        history_find(history, ENTRY_OUTPUT) ? old_objects(history) : NULL;

    for (size_t i = 0; objects && i < objects->count; i++)
        if (is_old(history, objects->items[i]) &&
            !map_find(&history->graph.prebuilt, objects->items[i]))
            return objects->items[i];
    return NULL;
}
