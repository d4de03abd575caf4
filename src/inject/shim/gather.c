#include "inject/shim/gather.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/pieces.h"
#include "base/resolver.h"
#include "base/text.h"
#include "inject/journal/unprefix.h"
#include "inject/shim/misses.h"
#include "inject/wire/sniff.h"
#include "lang/syntax/output.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const enum lookup_kind kinds[] = {
    [SIGHTING_ABSENT] = LOOKUP_ABSENT,   [SIGHTING_FOLDER] = LOOKUP_FOLDER,
    [SIGHTING_PRESENT] = LOOKUP_PRESENT, [SIGHTING_READ] = LOOKUP_READ,
    [SIGHTING_PROGRAM] = LOOKUP_PROGRAM,
};

struct collector {
    const struct unit *unit;
    struct findings findings;
    struct map names;   /* in step with the findings */
    struct map entered; /* the names among their reads */
};

static struct finding *finding_named(struct collector *collector, const char *name)
{
    struct findings *const findings = &collector->findings;
    const struct map_entry *const entry = map_enter(&collector->names, name);
    const size_t index = (size_t)(entry - collector->names.entries);

    if (index == findings->count)
        MEM_APPEND(findings->items, findings->count)->name = mem_strdup(name);
    return &findings->items[index];
}

/* A marker may name a file that was not seen being read: the compiler is not watched, or took the
 * name from a precompiled header. */
static bool find_unseen(struct collector *collector, const char *name)
{
    char *const path = path_join(collector->unit->directory, name);
    struct stat status;
    const bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);

    if (is_file) {
        struct finding *const finding = finding_named(collector, name);
        finding->kind = LOOKUP_READ;
        finding->size = status.st_size;
        finding->mtime = fs_nanoseconds(status.st_mtim);
    }
    free(path);
    return is_file;
}

static void enter(const char *name, bool system, void *context)
{
    struct collector *const collector = context;
    struct findings *const findings = &collector->findings;

    if (!map_add(&collector->entered, name))
        return;
    const bool was_read =
        map_find(&collector->names, name) && finding_named(collector, name)->kind == LOOKUP_READ;
    if (!was_read && !find_unseen(collector, name))
        return;
    struct finding *const finding = finding_named(collector, name);
    finding->system = system;
    *MEM_APPEND(findings->reads, findings->read_count) = (uint32_t)(finding - findings->items);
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
        finding_named(collector, name)->kind = kind;
}

struct findings gather_findings(const struct unit *unit, const struct sightings *sightings,
                                const char *marked_path)
{
    struct collector collector = {.unit = unit};

    if (unit->compiler[0] == '/')
        finding_named(&collector, unit->compiler)->kind = LOOKUP_PROGRAM;
    for (size_t i = 0; i < sightings->count; i++) {
        const struct sighting *const sighting = &sightings->items[i];
        struct finding *const finding = finding_named(&collector, sighting->name);
        if (finding->kind != LOOKUP_PROGRAM)
            finding->kind = kinds[sighting->kind];
        if (finding->kind == LOOKUP_READ) {
            finding->size = sighting->size;
            finding->mtime = sighting->mtime;
        }
    }
    enter(unit->preprocess.items[unit->preprocess.count - 1], false, &collector);
    if (collector.findings.read_count > 0)
        pieces_each(marked_path, enter_marked, &collector);
    if (!sightings->watched) {
        struct strvec entered = map_sorted_keys(&collector.entered);
        misses_each(unit, &entered, add_miss, &collector);
        strvec_free(&entered);
    }
    map_free(&collector.names);
    map_free(&collector.entered);
    return collector.findings;
}

struct findings gather_recorded(const struct unit *unit)
{
    const struct config *const config = unit->config;
    struct findings findings = {.read_count = unit->read_count};
    const struct lookup **const lookups = config_lookups(unit, &findings.count);
    uint32_t *const firsts = mem_alloc(config->file_count, sizeof *firsts); /* of each file */

    findings.items = mem_alloc(findings.count, sizeof *findings.items);
    for (size_t i = findings.count; i-- > 0;) {
        struct finding *const finding = &findings.items[i];
        finding->kind = lookups[i]->kind;
        finding->name = mem_strdup(lookups[i]->name);
        finding->resolved = mem_strdup(lookups[i]->resolved);
        if (finding->kind != LOOKUP_READ)
            continue;
        const struct file *const file = &config->files[lookups[i]->file];
        finding->size = file->size;
        finding->mtime = file->mtime;
        finding->system = file->system;
        finding->is_new = file->kept;
        finding->digest = file->digest;
        finding->hash = file->hash;
        firsts[lookups[i]->file] = (uint32_t)i;
    }
    findings.reads = mem_alloc(findings.read_count, sizeof *findings.reads);
    for (size_t i = 0; i < findings.read_count; i++)
        findings.reads[i] = firsts[unit->reads[i]];
    free(firsts);
    free(lookups);
    return findings;
}

static bool read_unprefixed(const struct session *session, const char *path, struct buf *text)
{
    if (!buf_read_file(text, path))
        return false;
    const enum file_kind kind = *session->prefix ? sniff_kind(AT_FDCWD, path) : FILE_TEXT;
    if (kind == FILE_TEXT || kind == FILE_SCRIPT)
        text->length = unprefix_bytes(session, text->data, text->length);
    else
        unprefix_binary(session, text->data, text->length);
    return true;
}

static void keep(struct session *session, struct finding *finding)
{
    struct buf text = {0};

    if (!read_unprefixed(session, finding->resolved, &text))
        return;
    finding->is_new = true;
    finding->size = (int64_t)text.length;
    finding->digest = digest_bytes(text.data, text.length);
    finding->hash = hash_bytes(HASH_START, text.data, text.length);
    struct stat status;
    const bool is_private =
        stat(finding->resolved, &status) == 0 && !(status.st_mode & (S_IRGRP | S_IROTH));
    char *const copy = mem_format("%s/raw/%" PRId64, session->stage, session_new_id(session));
    char *const kept = mem_format("%s/kept/%016" PRIx64, session->stage, finding->hash);
    if (!fs_exists(kept) &&
        (!fs_make_parents(kept) || !fs_write_file(copy, text.data, text.length) ||
         (is_private && chmod(copy, S_IRUSR | S_IWUSR) != 0) || rename(copy, kept) != 0))
        diag_fatal("cannot keep a copy of %s:", finding->name);
    free(copy);
    free(kept);
    buf_free(&text);
}

static bool is_as_seen(const struct finding *finding, const struct stat *status)
{
    return status->st_size == finding->size && fs_nanoseconds(status->st_mtim) == finding->mtime;
}

static void keep_if_new(struct session *session, struct finding *finding)
{
    struct stat status;

    if (stat(finding->resolved, &status) != 0 || !S_ISREG(status.st_mode) ||
        !session_wrote(session, &status))
        return;
    const bool changed_meanwhile = !is_as_seen(finding, &status);
    keep(session, finding);
    if (changed_meanwhile)
        finding->size = -1;
}

/* No build changes /usr, so its many headers are looked at once, when the run ends. */
static bool is_installed(const struct finding *finding, const struct session *session)
{
    return text_after(finding->name, "/usr/") &&
           !(session && session_holds(session, finding->name));
}

void gather_locate(struct findings *findings, const char *directory, struct session *session)
{
    struct resolver resolver = {0};

    for (size_t i = 0; i < findings->count; i++) {
        struct finding *const finding = &findings->items[i];
        if (finding->located || is_installed(finding, session))
            continue;
        char *const path = path_join(directory, finding->name);
        finding->located = resolver_locate(&resolver, path);
        finding->resolved = mem_strdup(
            finding->kind == LOOKUP_ABSENT ? finding->located : resolver_follow(&resolver, path));
        if (session && finding->kind == LOOKUP_READ)
            keep_if_new(session, finding);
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

/* The build may have pointed a link at another file of the same size and time. */
static bool is_at(const struct finding *finding, const char *path, const struct stat *status)
{
    struct stat meant;

    return text_is(path, finding->resolved) ||
           (stat(finding->resolved, &meant) == 0 && meant.st_ino == status->st_ino);
}

static bool holds(const struct finding *finding, const char *path, const struct session *session)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return finding->kind == LOOKUP_ABSENT;
    if (finding->kind == LOOKUP_ABSENT ||
        S_ISDIR(status.st_mode) != (finding->kind == LOOKUP_FOLDER))
        return false;
    const bool is_new = session_wrote(session, &status);
    if (finding->kind != LOOKUP_READ)
        return finding->kind != LOOKUP_PROGRAM || !is_new;
    if (!is_new && !finding->is_new && is_as_seen(finding, &status) &&
        is_at(finding, path, &status))
        return true;
    return digest_is_known(finding->digest) &&
           digest_same(finding->digest, gather_digest(session, path));
}

const struct finding *gather_first_change(const struct findings *findings, const char *directory,
                                          const struct session *session)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *const finding = &findings->items[i];
        if (is_installed(finding, session))
            continue;
        char *const path = path_join(directory, finding->name);
        const bool is_same = holds(finding, path, session);
        free(path);
        if (!is_same)
            return finding;
    }
    return NULL;
}
