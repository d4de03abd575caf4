#include "inject/gather/gather.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/pieces.h"
#include "base/resolver.h"
#include "base/text.h"
#include "inject/gather/clock.h"
#include "inject/gather/misses.h"
#include "inject/journal/unprefix.h"
#include "inject/wire/rawfile.h"
#include "lang/cc/intake.h"
#include "lang/syntax/output.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct collector {
    const struct unit *unit;
    struct lookups lookups;
    struct map names;   /* in step with the lookups */
    struct map entered; /* the names among their reads */
};

static struct lookup *lookup_named(struct collector *collector, const char *name)
{
    struct lookups *const lookups = &collector->lookups;
    const struct map_entry *const entry = map_enter(&collector->names, name);
    const size_t index = (size_t)(entry - collector->names.entries);

    if (index == lookups->count)
        MEM_APPEND(lookups->items, lookups->count)->name = mem_strdup(name);
    return &lookups->items[index];
}

/* A marker may name a file that was not seen being read: the compiler is not watched, or took the
 * name from a precompiled header. */
static bool find_unseen(struct collector *collector, const char *name)
{
    char *const path = path_join(collector->unit->directory, name);
    struct stat status;
    const bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);

    if (is_file)
        lookup_set_read(lookup_named(collector, name), status.st_size,
                        fs_nanoseconds(status.st_mtim));
    free(path);
    return is_file;
}

static void enter(const char *name, bool system, void *context)
{
    struct collector *const collector = context;
    struct lookups *const lookups = &collector->lookups;

    if (!map_add(&collector->entered, name))
        return;
    const bool was_read =
        map_find(&collector->names, name) && lookup_named(collector, name)->kind == LOOKUP_READ;
    if (!was_read && !find_unseen(collector, name))
        return;
    struct lookup *const lookup = lookup_named(collector, name);
    lookup->version->system = system;
    *MEM_APPEND(lookups->reads, lookups->read_count) = (uint32_t)(lookup - lookups->items);
}

static void enter_marked(const char *lines, size_t length, void *collector)
{
    output_entered(lines, length, enter, collector);
}

static void add_miss(const char *name, enum lookup_kind kind, void *context)
{
    struct collector *const collector = context;

    if (kind == LOOKUP_READ)
        find_unseen(collector, name);
    else if (!map_find(&collector->names, name))
        lookup_named(collector, name)->kind = kind;
}

static void add_seen(struct collector *collector, const struct lookups *seen)
{
    const struct unit *const unit = collector->unit;

    if (unit->compiler[0] == '/')
        lookup_named(collector, unit->compiler)->kind = LOOKUP_PROGRAM;
    for (size_t i = 0; i < seen->count; i++) {
        const struct lookup *const noted = &seen->items[i];
        struct lookup *const lookup = lookup_named(collector, noted->name);
        if (lookup->kind != LOOKUP_PROGRAM && noted->kind == LOOKUP_READ)
            lookup_set_read(lookup, noted->version->size, noted->version->mtime);
        else if (lookup->kind != LOOKUP_PROGRAM)
            lookup->kind = noted->kind;
    }
    enter(unit->preprocess.items[unit->preprocess.count - 1], false, collector);
}

/* All that a run wants of a text is taken in one reading, while the build still has other work. */
struct reading {
    struct unit *unit;
    time_t start;
    struct digester *digester;
    struct collector *collector; /* NULL if the markers are not to be read here */
};

static void read_lines(const char *lines, size_t length, void *context)
{
    const struct reading *const reading = context;
    struct unit *const unit = reading->unit;

    if (reading->collector)
        enter_marked(lines, length, reading->collector);
    digest_add(reading->digester, lines, length);
    unit->clock |= clock_shown(unit, lines, length, reading->start);
    unit->may_take_files |= intake_is_likely(lines, length);
}

bool gather_text(struct unit *unit, const struct new_text *text, const struct session *session,
                 struct lookups *lookups)
{
    struct collector collector = {.unit = unit};
    struct reading reading = {unit, text->start, digest_begin(), NULL};

    add_seen(&collector, text->seen);
    /* A private copy's path is still in the markers, as it is in the lookups. */
    if (collector.lookups.read_count > 0 && (text->marked_path || (session && *session->prefix)))
        pieces_each(text->marked_path ? text->marked_path : text->path, enter_marked, &collector);
    else if (collector.lookups.read_count > 0)
        reading.collector = &collector;
    const bool is_written = !session || unprefix_file(session, text->path);
    unit->clock = 0;
    unit->may_take_files = false;
    if (is_written)
        pieces_each(text->path, read_lines, &reading);
    unit->text = digest_end(reading.digester);
    unit->time = unit->clock ? text->start : 0;
    unit->watched = text->seen->watched;
    if (!unit->watched) {
        struct strvec entered = map_sorted_keys(&collector.entered);
        misses_each(unit, &entered, add_miss, &collector);
        strvec_free(&entered);
    }
    *lookups = collector.lookups;
    map_free(&collector.names);
    map_free(&collector.entered);
    return is_written;
}

struct lookups gather_recorded(const struct unit *unit)
{
    const struct config *const config = unit->config;
    struct lookups lookups = {.read_count = unit->read_count};
    const struct lookup **const recorded = config_lookups(unit, &lookups.count);
    uint32_t *const firsts = mem_alloc(config->file_count, sizeof *firsts); /* of each file */

    lookups.items = mem_alloc(lookups.count, sizeof *lookups.items);
    for (size_t i = lookups.count; i-- > 0;) {
        const bool is_read = recorded[i]->kind == LOOKUP_READ;
        const struct file *const file = is_read ? &config->files[recorded[i]->file] : NULL;
        struct lookup lookup = *recorded[i];
        lookup.place = file ? file->path : lookup.resolved;
        lookups.items[i] = lookup_copy(&lookup, file);
        if (file)
            firsts[recorded[i]->file] = (uint32_t)i;
    }
    lookups.reads = mem_alloc(lookups.read_count, sizeof *lookups.reads);
    for (size_t i = 0; i < lookups.read_count; i++)
        lookups.reads[i] = firsts[unit->reads[i]];
    free(firsts);
    free(recorded);
    return lookups;
}

static bool read_unprefixed(const struct session *session, const char *path, struct buf *text)
{
    if (!buf_read_file(text, path))
        return false;
    const enum file_kind kind = *session->prefix ? rawfile_kind(AT_FDCWD, path) : FILE_TEXT;
    if (kind == FILE_TEXT || kind == FILE_SCRIPT)
        text->length = unprefix_bytes(session, text->data, text->length);
    else
        unprefix_binary(session, text->data, text->length);
    return true;
}

static void keep(struct session *session, struct lookup *lookup)
{
    struct buf text = {0};

    if (!read_unprefixed(session, lookup->resolved, &text))
        return;
    lookup->version->kept = true;
    lookup->version->size = (int64_t)text.length;
    lookup->digest = lookup->version->digest = digest_bytes(text.data, text.length);
    lookup->version->hash = hash_bytes(HASH_START, text.data, text.length);
    struct stat status;
    const bool is_private =
        stat(lookup->resolved, &status) == 0 && !(status.st_mode & (S_IRGRP | S_IROTH));
    char *const copy = mem_format("%s/raw/%" PRId64, session->stage, session_new_id(session));
    char *const kept = mem_format("%s/kept/%016" PRIx64, session->stage, lookup->version->hash);
    if (!fs_exists(kept) &&
        (!fs_make_parents(kept) || !fs_write_file(copy, text.data, text.length) ||
         (is_private && chmod(copy, S_IRUSR | S_IWUSR) != 0) || rename(copy, kept) != 0))
        diag_fatal("cannot keep a copy of %s:", lookup->name);
    free(copy);
    free(kept);
    buf_free(&text);
}

static void keep_if_new(struct session *session, struct lookup *lookup)
{
    struct stat status;

    if (stat(lookup->resolved, &status) != 0 || !S_ISREG(status.st_mode) ||
        !session_wrote(session, &status))
        return;
    const bool changed_meanwhile = status.st_size != lookup->version->size ||
                                   fs_nanoseconds(status.st_mtim) != lookup->version->mtime;
    keep(session, lookup);
    if (changed_meanwhile)
        lookup->version->size = -1;
}

/* No build changes /usr, so its many headers are looked at once, when the run ends. */
static bool is_installed(const void *session, const char *name)
{
    return text_after(name, "/usr/") && !(session && session_holds(session, name));
}

void gather_locate(struct lookups *lookups, const char *directory, struct session *session)
{
    struct resolver resolver = {0};

    for (size_t i = 0; i < lookups->count; i++) {
        struct lookup *const lookup = &lookups->items[i];
        if (lookup->place || is_installed(session, lookup->name))
            continue;
        char *const path = path_join(directory, lookup->name);
        lookup->place = resolver_locate(&resolver, path);
        lookup->resolved = mem_strdup(
            lookup->kind == LOOKUP_ABSENT ? lookup->place : resolver_follow(&resolver, path));
        if (session && lookup->kind == LOOKUP_READ)
            keep_if_new(session, lookup);
        free(path);
    }
    resolver_free(&resolver);
}

struct digest gather_digest(const struct session *session, const char *path)
{
    struct digest digest = {0};
    struct buf text = {0};
    struct stat status;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        read_unprefixed(session, path, &text))
        digest = digest_bytes(text.data, text.length);
    buf_free(&text);
    return digest;
}

static struct digest digest_in(const void *session, const char *path)
{
    return gather_digest(session, path);
}

struct vantage gather_vantage(const struct session *session)
{
    return (struct vantage){session->start, session, digest_in, is_installed};
}

bool gather_effects(struct unit *unit, const char *stage, const char *messages, const char *depfile)
{
    struct buf effects = {0};

    unit->effects = (struct digest){0};
    if (!digest_is_known(unit->command) || !(*messages || *depfile))
        return true;
    buf_format(&effects, "%s%c%s", messages, '\0', depfile);
    unit->effects = digest_bytes(effects.data, effects.length);
    char *const name = config_effects_name(unit->effects);
    char *const path = path_join(stage, name);
    const bool fine = fs_exists(path) || fs_write_file(path, effects.data, effects.length);
    free(path);
    free(name);
    buf_free(&effects);
    return fine;
}
