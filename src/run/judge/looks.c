#include "run/judge/looks.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/look.h"
#include "record/inputs.h"
#include "run/judge/steering.h"

#include <stdlib.h>
#include <string.h>

static const char glob_marks[] = "*?[\\";
/* A configure step that finds one of these takes its options from it. */
static const char option_files[] = "CMakeCache.txt coredata.dat config.cache";

/* Paths are the user's, whatever the sandbox is. */
struct seen {
    enum look look;
    char *path;           /* as it was spelt; for a listing, a glob */
    char *resolved;       /* in the sandbox */
    bool is_touched;      /* the build wrote it, made it or removed it */
    struct digest digest; /* of what the build made there, if make or a unit read that */
    struct strvec made;   /* for a listing: the matches that are the build's work */
};

struct gathering {
    struct looks *looks;
    const struct session *session;
    struct map written, heeded; /* the sandbox's paths; make or a unit read the second kind */
};

static char *users_path(const struct session *session, const char *path)
{
    char *const copy = mem_strdup(path);

    unprefix_text(session, copy);
    return copy;
}

/* Returns a new entry, which takes path; NULL if there is one already. */
static struct seen *enter(struct looks *looks, enum look look, char *path)
{
    char *const key = mem_format("%c%s", look, path);
    struct map_entry *const entry = map_enter(&looks->seen, key);

    free(key);
    if (entry->value) {
        free(path);
        return NULL;
    }
    struct seen *const seen = entry->value = mem_alloc(1, sizeof *seen);
    *seen = (struct seen){.look = look, .path = path, .resolved = path};
    return seen;
}

static bool is_builds_work(const struct gathering *gathering, const char *path)
{
    struct stat status;

    return map_find(&gathering->written, path) ||
           (lstat(path, &status) == 0 && session_wrote(gathering->session, &status));
}

static void add_path(struct gathering *gathering, enum look look, const char *spelt)
{
    struct seen *const seen =
        inputs_is_by_product(spelt)
            ? NULL
            : enter(gathering->looks, look, users_path(gathering->session, spelt));

    if (!seen)
        return;
    char *const resolved = path_resolve(spelt);
    seen->resolved = users_path(gathering->session, resolved);
    seen->is_touched = is_builds_work(gathering, resolved);
    if (map_find(&gathering->heeded, resolved) || text_among(path_base(resolved), option_files))
        digest_file(resolved, &seen->digest);
    free(resolved);
}

/* Returns a glob for pattern in folder, which is NULL if the pattern is absolute. */
static char *glob_in(const char *folder, const char *pattern)
{
    struct buf glob = {0};

    for (const char *at = folder; at && *at; at++)
        buf_format(&glob, "%s%c", strchr(glob_marks, *at) ? "\\" : "", *at);
    buf_format(&glob, "%s%s", folder ? "/" : "", pattern);
    return buf_take(&glob);
}

static void add_listing(struct gathering *gathering, enum look look, const char *folder,
                        const char *pattern)
{
    char *const glob = glob_in(folder, pattern);
    /* Of git's own folders, only the tags can change a command: git describe lists them. */
    const bool is_gits = strstr(glob, "/.git/") && !strstr(glob, "/refs/tags");
    struct seen *const seen =
        is_gits ? NULL : enter(gathering->looks, look, users_path(gathering->session, glob));
    struct strvec paths = {0};

    if (seen)
        inputs_list(glob, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (is_builds_work(gathering, paths.items[i]))
            strvec_adopt(&seen->made, users_path(gathering->session, paths.items[i]));
    strvec_free(&paths);
    free(glob);
}

static void add_look(struct gathering *gathering, const struct note *note)
{
    const enum look look = (enum look) * note->first;
    char *path = NULL;

    if (look == LOOK_MATCHED && strpbrk(note->third, glob_marks))
        add_listing(gathering, LOOK_LISTED, note->second, note->third);
    else if (look == LOOK_MATCHED)
        add_path(gathering, LOOK_TESTED, path = path_join(note->second, note->third));
    else if (look == LOOK_LISTED || look == LOOK_SEARCHED)
        add_listing(gathering, look, path = path_resolve(note->second), "*");
    else
        add_path(gathering, look, note->second);
    free(path);
}

void looks_gather(struct looks *looks, const struct history *history)
{
    struct gathering gathering = {.looks = looks, .session = history->session};
    struct strvec sources = {0};

    looks->start = history->session->in_place ? 0 : history->session->start;
    for (size_t i = 0; i < history->note_count; i++) {
        const struct note *const note = &history->notes[i];
        const char *const path = note->kind == ENTRY_WROTE ? note->first
                                 : note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED
                                     ? note->second
                                     : NULL;
        if (path && map_add(&gathering.written, path) && !inputs_is_by_product(path) &&
            !path_below(history->session->temporary, path))
            strvec_adopt(&looks->written, users_path(history->session, path));
        if (note->kind == ENTRY_STEERED)
            map_add(&gathering.heeded, note->first);
    }
    for (size_t i = 0; i < history->file_count; i++)
        if (history->files[i].kept)
            map_add(&gathering.heeded, history->files[i].path);
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_LOOKED)
            add_look(&gathering, &history->notes[i]);
    steering_sources(history, &sources);
    for (size_t i = 0; i < sources.count; i++)
        add_path(&gathering, LOOK_OPENED, sources.items[i]);
    strvec_free(&sources);
    map_free(&gathering.written);
    map_free(&gathering.heeded);
}

void looks_add_file(struct looks *looks, const char *path)
{
    enter(looks, LOOK_OPENED, path_locate(path));
}

/* What someone edited while the build ran may not be what the build read. */
static bool changed_meanwhile(const struct looks *looks, const struct stat *status)
{
    return looks->start != 0 && S_ISREG(status->st_mode) &&
           fs_nanoseconds(status->st_ctim) > looks->start;
}

static void settle_listing(const struct looks *looks, const struct seen *seen,
                           struct config *config)
{
    struct input input = {.kind = seen->look == LOOK_LISTED ? INPUT_LISTING : INPUT_SEARCHED,
                          .path = seen->path};
    struct strvec paths = {0};
    struct map made = {0};

    for (size_t i = 0; i < seen->made.count; i++)
        map_add(&made, seen->made.items[i]);
    inputs_list(seen->path, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = paths.items[i];
        struct stat status;
        if (lstat(path, &status) == 0 && changed_meanwhile(looks, &status))
            map_enter(&made, path)->value = &made; /* in neither list, so it counts as new */
        else if (!map_find(&made, path) &&
                 (input.kind == INPUT_SEARCHED || !inputs_is_result(config, path)))
            strvec_add(&input.names, config_short_path(config, path));
    }
    for (size_t i = 0; i < made.count; i++)
        if (!made.entries[i].value)
            strvec_add(&input.ignored, config_short_path(config, made.entries[i].key));
    strvec_sort_unique(&input.names);
    strvec_sort_unique(&input.ignored);
    *MEM_APPEND(config->inputs, config->input_count) = input;
    strvec_free(&paths);
    map_free(&made);
}

/* Returns the path as it was spelt, so that a link on the way is watched too; unless the link is
 * the build's own. */
static char *path_in_tree(const struct seen *seen)
{
    char *const clean = path_clean("/", seen->path), *const resolved = path_resolve(clean);
    const bool leads_there = text_is(resolved, seen->resolved);

    free(resolved);
    if (leads_there)
        return clean;
    free(clean);
    return mem_strdup(seen->resolved);
}

/* A prerequisite that nobody read may have had a file made from it by an earlier build. That is not
 * so for what a unit reads, or a link. */
static bool contents_matter(const struct seen *seen, const struct map *read_by_units)
{
    if (seen->look == LOOK_DATED)
        return !map_find(read_by_units, seen->resolved) &&
               !text_among(path_suffix(seen->path), ".ld .lds .s");
    return seen->look != LOOK_TESTED;
}

static bool passes_link(const char *path)
{
    char *const resolved = path_resolve(path);
    struct stat status;
    const bool passes =
        lstat(path, &status) == 0 && (S_ISLNK(status.st_mode) || !text_is(resolved, path));

    free(resolved);
    return passes;
}

/* Fills in the kind and the contents; false if the look is no input. */
static bool settle_path(const struct looks *looks, const struct seen *seen,
                        const struct map *read_by_units, struct input *input)
{
    struct stat status;

    if (seen->look == LOOK_CHECKOUT) {
        input->kind = INPUT_CHECKOUT;
        return true;
    }
    if (seen->look == LOOK_FOLLOWED) {
        input->kind = INPUT_PRESENT;
        input->digest = stamp_shape(input->path);
        return passes_link(input->path);
    }
    if (stat(input->path, &status) != 0) {
        input->kind = !seen->is_touched                         ? INPUT_ABSENT
                      : map_find(read_by_units, seen->resolved) ? INPUT_GENERATED
                                                                : INPUT_DEFAULT;
        input->digest = seen->digest;
        return !seen->is_touched || !digest_same(seen->digest, (struct digest){0});
    }
    const bool is_doubted = changed_meanwhile(looks, &status);
    /* What the build writes anew is its output, unless it first reads it, as with .config. */
    if (seen->is_touched && seen->look != LOOK_OPENED && !is_doubted)
        return false;
    input->kind = S_ISREG(status.st_mode) && contents_matter(seen, read_by_units) ? INPUT_FILE
                                                                                  : INPUT_PRESENT;
    if (input->kind == INPUT_FILE && !is_doubted) {
        input->stamp = stamp_of(&status);
        return digest_file(input->path, &input->digest);
    }
    if (input->kind == INPUT_PRESENT)
        input->digest = stamp_shape(input->path);
    return true;
}

void looks_settle(const struct looks *looks, struct config *config)
{
    struct input written = {.kind = INPUT_WRITTEN, .path = mem_strdup(config->tree)};
    struct map read_by_units = {0}, files = {0};

    for (size_t i = 0; i < config->file_count; i++)
        map_add(&read_by_units, config->files[i].path);
    for (size_t i = 0; i < looks->seen.count; i++) {
        const struct seen *const seen = looks->seen.entries[i].value;
        if (seen->look == LOOK_LISTED || seen->look == LOOK_SEARCHED) {
            settle_listing(looks, seen, config);
            continue;
        }
        struct input input = {.path = path_in_tree(seen)};
        if ((seen->look != LOOK_FOLLOWED && map_find(&files, input.path)) ||
            !settle_path(looks, seen, &read_by_units, &input) ||
            (input.kind != INPUT_FILE && inputs_is_result(config, input.path))) {
            free(input.path);
            continue;
        }
        if (input.kind != INPUT_PRESENT)
            map_add(&files, input.path);
        *MEM_APPEND(config->inputs, config->input_count) = input;
    }
    for (size_t i = 0; i < looks->written.count; i++)
        strvec_add(&written.names, config_short_path(config, looks->written.items[i]));
    strvec_sort_unique(&written.names);
    *MEM_APPEND(config->inputs, config->input_count) = written;
    map_free(&read_by_units);
    map_free(&files);
}
