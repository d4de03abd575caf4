#include "run/judge/looks.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/resolver.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/look.h"
#include "record/depfile.h"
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
    struct steering steering;
    struct resolver resolver;
    struct map written, heeded;  /* the sandbox's paths; make or a unit read the second kind */
    struct map compiled, opened; /* likewise: what compilers read, and what was read with a say */
    struct map filled;           /* those of the written that were more than touched */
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

/* Python reads dir/__pycache__/name.TAG.pyc for as long as dir/name.py is unchanged. */
static char *cached_module(const char *path)
{
    const char *const cache = strstr(path, "/__pycache__/"), *const name = path_base(path);

    return cache ? mem_format("%.*s/%.*s.py", (int)(cache - path), path, (int)strcspn(name, "."),
                              name)
                 : NULL;
}

static void add_path(struct gathering *gathering, enum look look, const char *asked)
{
    char *const module = cached_module(asked);
    const char *const spelt = module ? module : asked;
    struct seen *const seen =
        inputs_is_tools_note(spelt)
            ? NULL
            : enter(gathering->looks, look, users_path(gathering->session, spelt));

    if (seen) {
        const char *const resolved = resolver_follow(&gathering->resolver, spelt);
        seen->resolved = users_path(gathering->session, resolved);
        seen->is_touched = is_builds_work(gathering, resolved);
        if (look == LOOK_OPENED || look == LOOK_INCLUDED)
            map_add(&gathering->opened, resolved);
        if (map_find(&gathering->heeded, resolved) || text_among(path_base(resolved), option_files))
            digest_file(resolved, &seen->digest);
    }
    free(module);
}

static void add_listing(struct gathering *gathering, enum look look, const char *folder,
                        const char *pattern)
{
    char *const glob = inputs_glob(folder, pattern);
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

/* What a line adds to a file has a say only if the file has. */
static void add_look(struct gathering *gathering, const struct note *note)
{
    const enum look look = (enum look) * note->first;

    if (look == LOOK_EXTENDED ? !map_find(&gathering->steering.files,
                                          resolver_follow(&gathering->resolver, note->second))
                              : !steering_heeds(&gathering->steering, note))
        return;
    if (look == LOOK_MATCHED && strpbrk(note->third, glob_marks)) {
        add_listing(gathering, LOOK_LISTED, note->second, note->third);
    } else if (look == LOOK_MATCHED) {
        char *const path = path_join(note->second ? note->second : "/", note->third);
        add_path(gathering, LOOK_TESTED, path);
        free(path);
    } else if (look == LOOK_LISTED || look == LOOK_SEARCHED) {
        add_listing(gathering, look, resolver_follow(&gathering->resolver, note->second), "*");
    } else {
        add_path(gathering, look, note->second);
    }
}

static void add_writing(struct gathering *gathering, const struct note *note)
{
    const bool moves = note->kind == ENTRY_MOVED || note->kind == ENTRY_LINKED;
    const char *const path = note->kind == ENTRY_WROTE ? note->first : moves ? note->second : NULL;

    if (path && !(note->kind == ENTRY_WROTE && note->second))
        map_add(&gathering->filled, path);
    if (path && map_add(&gathering->written, path) && !inputs_is_tools_note(path) &&
        !path_below(gathering->session->temporary, path))
        strvec_adopt(&gathering->looks->written, users_path(gathering->session, path));
    if (note->kind == ENTRY_STEERED && map_find(&gathering->steering.files, note->first))
        map_add(&gathering->heeded, note->first);
}

/* A file that the build has renamed, linked, touched or given another mode passes for its own work,
 * but what is in it is the user's. A unit's own lookups see through a link. */
static void add_handled(struct gathering *gathering, const struct note *note)
{
    const bool is_used =
        note->kind == ENTRY_MOVED || note->kind == ENTRY_STEERED ||
        (note->kind == ENTRY_LINKED && !map_find(&gathering->compiled, note->second)) ||
        (note->kind == ENTRY_READ && steering_heeds(&gathering->steering, note));
    struct stat status;

    if (is_used && !note->product && map_find(&gathering->steering.files, note->first) &&
        !map_find(&gathering->filled, note->first) &&
        (map_find(&gathering->written, note->first) || stat(note->first, &status) != 0 ||
         fs_nanoseconds(status.st_mtim) < gathering->session->start))
        add_path(gathering, LOOK_EXTENDED, note->first);
}

/* Nothing read the prerequisites of a file that make left alone, but after an edit to one,
 * something will. A stamp that lint leaves, or a tags file, is made from every source and leads
 * nowhere. */
static void add_prerequisites(struct gathering *gathering, const char *target,
                              const struct rule *rule)
{
    const char *const made = resolver_follow(&gathering->resolver, target);

    if (!rule->has_recipe || is_builds_work(gathering, made) || !fs_exists(made) ||
        fs_is_folder(made) || depfile_judge(made) == DEPFILE_YES)
        return;
    const bool is_read = map_find(&gathering->compiled, made) || map_find(&gathering->opened, made);
    for (size_t i = 0; i < rule->prerequisites.count; i++) {
        const char *const from = rule->prerequisites.items[i];
        if (is_read || !map_find(&gathering->compiled, resolver_follow(&gathering->resolver, from)))
            add_path(gathering, LOOK_COMPARED, from);
    }
}

void looks_gather(struct looks *looks, const struct history *history)
{
    struct gathering gathering = {looks, history->session, .steering = steering_find(history)};
    struct strvec sources = {0};

    looks->start = history->session->in_place ? 0 : history->session->start;
    for (size_t i = 0; i < history->note_count; i++)
        add_writing(&gathering, &history->notes[i]);
    for (size_t i = 0; i < history->file_count; i++) {
        map_add(&gathering.compiled, resolver_follow(&gathering.resolver, history->files[i].path));
        if (history->files[i].kept)
            map_add(&gathering.heeded, history->files[i].path);
    }
    for (size_t i = 0; i < history->note_count; i++)
        if (history->notes[i].kind == ENTRY_LOOKED)
            add_look(&gathering, &history->notes[i]);
        else
            add_handled(&gathering, &history->notes[i]);
    steering_sources(&gathering.steering, &sources);
    for (size_t i = 0; i < sources.count; i++)
        add_path(&gathering, LOOK_OPENED, sources.items[i]);
    for (size_t i = 0; i < history->rules.files.count; i++)
        add_prerequisites(&gathering, history->rules.files.entries[i].key,
                          history->rules.files.entries[i].value);
    strvec_free(&sources);
    steering_free(&gathering.steering);
    resolver_free(&gathering.resolver);
    map_free(&gathering.written);
    map_free(&gathering.heeded);
    map_free(&gathering.compiled);
    map_free(&gathering.opened);
    map_free(&gathering.filled);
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
                 (input.kind == INPUT_SEARCHED ||
                  (!inputs_is_result(config, path) && depfile_judge(path) != DEPFILE_YES)))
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

struct settling {
    const struct looks *looks;
    struct config *config;
    struct resolver resolver;
    struct map read_by_units;
};

/* Returns the path as it was spelt, so that a link on the way is watched too; unless the link is
 * the build's own. */
static char *path_in_tree(struct settling *settling, const struct seen *seen)
{
    char *const clean = path_clean("/", seen->path);

    if (text_is(resolver_follow(&settling->resolver, clean), seen->resolved))
        return clean;
    free(clean);
    return mem_strdup(seen->resolved);
}

/* Each of these fills in the kind, and returns false if the look is no input. */
static bool settle_absent(const struct settling *settling, const struct seen *seen,
                          struct input *input)
{
    input->digest = seen->digest;
    if (!seen->is_touched)
        input->kind = seen->look == LOOK_INCLUDED ? INPUT_IDLE : INPUT_ABSENT;
    else
        input->kind =
            map_find(&settling->read_by_units, seen->resolved) ? INPUT_GENERATED : INPUT_DEFAULT;
    return seen->look != LOOK_EXTENDED && (!seen->is_touched || digest_is_known(seen->digest));
}

static enum input_kind kind_of_file(const struct settling *settling, const struct seen *seen)
{
    switch (seen->look) {
    case LOOK_TESTED:
    case LOOK_DATED:
        return INPUT_PRESENT;
    case LOOK_MEASURED:
        return INPUT_SIZE;
    case LOOK_TIMED:
        return INPUT_TIME;
    case LOOK_WEIGHED: /* an earlier build may have made a file from it, but not by a link */
        return map_find(&settling->read_by_units, seen->resolved) ||
                       text_among(path_suffix(seen->path), ".ld .lds .s")
                   ? INPUT_PRESENT
                   : INPUT_FILE;
    default:
        return INPUT_FILE;
    }
}

static bool settle_present(const struct settling *settling, const struct seen *seen,
                           const struct stat *status, struct input *input)
{
    const bool is_doubted = changed_meanwhile(settling->looks, status);
    const bool was_read =
        seen->look == LOOK_OPENED || seen->look == LOOK_INCLUDED || seen->look == LOOK_EXTENDED;

    /* What the build writes anew is its output, unless it first reads it, as with .config. */
    if (seen->is_touched && !was_read && !is_doubted)
        return false;
    const enum depfile_verdict depfile = depfile_judge(input->path);
    if (seen->look == LOOK_INCLUDED && depfile != DEPFILE_NO) {
        input->kind = INPUT_IDLE;
        input->stamp = stamp_of(status);
        return !seen->is_touched || depfile == DEPFILE_BLANK;
    }
    input->kind = S_ISREG(status->st_mode) ? kind_of_file(settling, seen) : INPUT_PRESENT;
    if (input->kind == INPUT_PRESENT)
        input->digest = stamp_shape(input->path);
    else if (!is_doubted)
        input->stamp = stamp_of(status);
    return depfile != DEPFILE_YES &&
           (input->kind != INPUT_FILE || is_doubted || digest_file(input->path, &input->digest));
}

static bool settle_path(struct settling *settling, const struct seen *seen, struct input *input)
{
    struct stat status;

    switch (seen->look) {
    case LOOK_FOLLOWED:
        input->kind = INPUT_PRESENT;
        if (lstat(input->path, &status) != 0 ||
            text_is(resolver_follow(&settling->resolver, input->path), input->path))
            return false;
        break;
    case LOOK_REF:
        input->kind = INPUT_REF;
        break;
    case LOOK_TRACKED:
        input->kind = INPUT_TRACKED;
        break;
    case LOOK_CHECKOUT:
        input->kind = INPUT_CHECKOUT;
        break;
    default:
        return stat(input->path, &status) == 0 ? settle_present(settling, seen, &status, input)
                                               : settle_absent(settling, seen, input);
    }
    input->digest = inputs_digest(settling->config, input);
    return true;
}

void looks_settle(const struct looks *looks, struct config *config)
{
    struct input written = {.kind = INPUT_WRITTEN, .path = mem_strdup(config->tree)};
    struct settling settling = {looks, config, .resolver = {{0}}};
    struct map taken = {0};

    for (size_t i = 0; i < config->file_count; i++)
        map_add(&settling.read_by_units, config->files[i].path);
    for (size_t i = 0; i < looks->seen.count; i++) {
        const struct seen *const seen = looks->seen.entries[i].value;
        if (seen->look == LOOK_LISTED || seen->look == LOOK_SEARCHED) {
            settle_listing(looks, seen, config);
            continue;
        }
        struct input input = {.path = path_in_tree(&settling, seen)};
        const bool is_input = settle_path(&settling, seen, &input) &&
                              (input.kind == INPUT_FILE || !inputs_is_result(config, input.path));
        char *const key = mem_format("%u%s", input.kind, input.path);
        if (is_input && map_add(&taken, key))
            *MEM_APPEND(config->inputs, config->input_count) = input;
        else
            free(input.path);
        free(key);
    }
    for (size_t i = 0; i < looks->written.count; i++)
        strvec_add(&written.names, config_short_path(config, looks->written.items[i]));
    strvec_sort_unique(&written.names);
    *MEM_APPEND(config->inputs, config->input_count) = written;
    resolver_free(&settling.resolver);
    map_free(&settling.read_by_units);
    map_free(&taken);
}
