/* The first pass makes an earlier build's outputs look old, which is enough where each depends on
 * its sources. Further passes, in the same view, are for checked-in images of no known format, for
 * rules with no prerequisites, and for stamp files. On a clean tree none is needed. */
#include "run/coverage.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "record/assemble.h"
#include "record/flow.h"
#include "wire/sniff.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>

/* More unread prerequisites than this are no compile's: they are a wildcard over the whole tree, as
 * for tags or for BusyBox's menus. */
enum { MOST_LISTED_SOURCES = 20 };

static bool is_old(const struct ledger *ledger, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !session_wrote(ledger->session, &status);
}

static struct map read_paths(const struct ledger *ledger)
{
    struct map paths = {0};

    for (size_t i = 0; i < ledger->file_count; i++)
        map_add(&paths, ledger->files[i].path);
    for (size_t i = 0; i < ledger->note_count; i++)
        if (ledger->notes[i].kind == ENTRY_FAILED)
            map_add(&paths, ledger->notes[i].first);
    return paths;
}

/* Counts the files of that kind that make looked at, and the build has neither read nor written. */
static size_t count_untouched(const struct ledger *ledger, enum entry_kind kind)
{
    struct map seen = read_paths(ledger);
    size_t count = 0;

    for (size_t i = 0; i < ledger->note_count; i++) {
        const struct note *const note = &ledger->notes[i];
        count += note->kind == kind && map_add(&seen, note->first) && is_old(ledger, note->first);
    }
    map_free(&seen);
    return count;
}

/* Appends the objects under a folder that an earlier build left. A tree may have many thousands
 * of files, so only those that are named like objects are looked at. */
static void list_old_objects(const struct ledger *ledger, const char *folder,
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
        if (is_object && is_old(ledger, path))
            strvec_add(objects, path);
        else if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            list_old_objects(ledger, path, objects);
        free(path);
    }
    if (entries)
        closedir(entries);
}

/* The view is searched once, since a pass leaves no more old objects than it found. */
static const struct strvec *old_objects(const struct ledger *ledger)
{
    static struct strvec objects;
    static bool is_listed;

    if (!is_listed) {
        list_old_objects(ledger, ledger->session->views[0], &objects);
        strvec_sort_unique(&objects);
    }
    is_listed = true;
    return &objects;
}

/* Returns a source in folder that no unit read although an old object is beside it, or NULL. */
static char *find_built_source(const struct ledger *ledger, const struct map *read,
                               const char *folder)
{
    struct strvec names = {0};
    char *found = NULL;

    fs_list(folder, &names);
    for (size_t i = 0; i < names.count && !found; i++) {
        char *const path = path_join(folder, names.items[i]);
        char *const object = path_with_suffix(path, ".o");
        if (language_is_source(path) && !map_find(read, path) && is_old(ledger, object))
            found = mem_strdup(path);
        free(object);
        free(path);
    }
    strvec_free(&names);
    return found;
}

static bool stamps_hide_units(const struct ledger *ledger)
{
    if (ledger->candidates.count == 0 || ledger->graph.prebuilt.count > 0)
        return true;
    const struct strvec *const objects = old_objects(ledger);
    struct map read = read_paths(ledger), folders = {0};
    bool found = false;

    for (size_t i = 0; i < objects->count && !found; i++) {
        char *const folder = path_parent(objects->items[i]);
        found = map_add(&folders, folder) && find_built_source(ledger, &read, folder);
        free(folder);
    }
    map_free(&read);
    map_free(&folders);
    return found;
}

static bool used_profile(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->candidates.count; i++)
        if (((const struct candidate *)ledger->candidates.entries[i].value)->captured.unit.profile)
            return true;
    return false;
}

static bool images_hide_units(const struct ledger *ledger)
{
    const size_t unread = count_untouched(ledger, ENTRY_SOURCE);

    return (unread > 0 && unread <= MOST_LISTED_SOURCES) || ledger->candidates.count == 0 ||
           used_profile(ledger) || count_untouched(ledger, ENTRY_BLOB) > 0;
}

bool coverage_wants(const struct ledger *ledger, enum pass pass)
{
    if (pass == PASS_SOURCES_NEW)
        return ledger_find(ledger, ENTRY_SOURCE) && images_hide_units(ledger);
    if (pass == PASS_OUTPUTS_GONE)
        return count_untouched(ledger, ENTRY_OUTPUT) > 0;
    /* What a stamp guards need not be safe to do twice, so this is for a throwaway view only. */
    return !ledger->session->in_place && count_untouched(ledger, ENTRY_STAMP) > 0 &&
           stamps_hide_units(ledger);
}

bool coverage_saw_race(const struct ledger *ledger)
{
    for (size_t i = 0; i < ledger->file_count; i++) {
        const struct file *const file = &ledger->files[i];
        struct stat status;
        uint64_t hash;
        if (file->size >= 0 && stat(file->path, &status) == 0 &&
            fs_nanoseconds(status.st_mtim) != file->mtime &&
            !(file->kept && hash_file(file->path, &hash) && hash == file->hash))
            return true;
    }
    return false;
}

static void check_prebuilt(const struct ledger *ledger, const struct map *read,
                           struct config *config)
{
    for (size_t i = 0; i < ledger->graph.prebuilt.count; i++) {
        const char *const path = ledger->graph.prebuilt.entries[i].key;
        const char *const folder = path_parent(path);
        if (!text_ends(path, ".a") || !session_holds(ledger->session, path) ||
            !is_old(ledger, path) || !fs_exists(path_join(folder, "Makefile")))
            continue;
        const char *const source = find_built_source(ledger, read, folder);
        if (source)
            strvec_adopt(
                &config->problems,
                mem_format("make took %s as built, so units such as %s are missing. Have it "
                           "clean first, in the view: gmpp run -j1 -- distclean all",
                           assemble_name(ledger->session, config, path),
                           assemble_name(ledger->session, config, source)));
    }
}

static void check_suspects(const struct ledger *ledger, struct config *config)
{
    struct map named = {0};

    for (size_t i = 0; i < ledger->note_count; i++) {
        const struct note *const note = &ledger->notes[i];
        if (note->kind != ENTRY_SUSPECT || map_find(&named, note->first))
            continue;
        const enum file_kind kind = sniff_kind(AT_FDCWD, note->third);
        const bool is_compiled = text_is(path_suffix(note->third), ".o") ||
                                 (kind >= FILE_HOOKABLE && kind <= FILE_COMPILED);
        /* A mere wrapper's output has units, from the compiler that it wraps. */
        const struct product *const product = map_get(&ledger->graph.at, note->third);
        if (kind == FILE_MISSING || !is_compiled || is_old(ledger, note->third) ||
            (product && product->units.count > 0))
            continue;
        map_add(&named, note->first);
        strvec_adopt(&config->problems,
                     mem_format("%s compiled %s, but is no compiler that gmpp knows. Name it: "
                                "gmpp run --compiler %s",
                                note->first, assemble_name(ledger->session, config, note->second),
                                note->first));
    }
    map_free(&named);
}

void coverage_check(const struct ledger *ledger, struct config *config)
{
    const struct session *const session = ledger->session;
    const struct leak leak = flow_find(ledger, ENTRY_UNREAL);
    struct map read = read_paths(ledger);

    check_prebuilt(ledger, &read, config);
    check_suspects(ledger, config);
    map_free(&read);
    if (leak.cause)
        strvec_adopt(
            &config->problems,
            mem_format("%s is made from %s, which cannot be built without its real compiler. "
                       "What reads it is not as in a real build",
                       assemble_name(session, config, leak.path),
                       assemble_name(session, config, leak.cause->first)));
}

const char *coverage_find_leftover(const struct ledger *ledger)
{
    const struct strvec *const objects =
        ledger_find(ledger, ENTRY_OUTPUT) ? old_objects(ledger) : NULL;

    for (size_t i = 0; objects && i < objects->count; i++)
        if (is_old(ledger, objects->items[i]) &&
            !map_find(&ledger->graph.prebuilt, objects->items[i]))
            return objects->items[i];
    return NULL;
}
