#include "query/trace/copies.h"

#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "lang/syntax/charset.h"
#include "query/trace/scratch.h"
#include "query/trace/versions.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct lesson *copies_lesson(struct plan *plan, const struct config *config,
                             const struct file *file)
{
    struct map_entry *const entry = map_enter(&plan->lessons, file->path);

    if (!entry->value) {
        struct lesson *const lesson = entry->value = mem_alloc(1, sizeof *lesson);
        lesson->file = file;
        plan->traits |= versions_traits(config, file);
    }
    return entry->value;
}

static bool hooks_pragma(const struct plan *plan, const struct config *config,
                         const struct file *file)
{
    return (plan->traits & TRAIT_HIDES_PUSHES) && (versions_traits(config, file) & TRAIT_PRAGMA);
}

bool copies_is_marked(const struct plan *plan, const struct config *config,
                      const struct lesson *lesson)
{
    return lesson->is_traced || hooks_pragma(plan, config, lesson->file) ||
           (versions_traits(config, lesson->file) & (TRAIT_PUSHES | TRAIT_HIDES_PUSHES));
}

void copies_drop_patches(struct lesson *lesson)
{
    for (size_t i = 0; i < lesson->patch_count; i++)
        free((char *)lesson->patches[i].text);
    free(lesson->patches);
    lesson->patches = NULL;
    lesson->patch_count = 0;
}

void copies_free_plan(struct plan *plan)
{
    for (size_t i = 0; i < plan->lessons.count; i++) {
        struct lesson *const lesson = plan->lessons.entries[i].value;
        copies_drop_patches(lesson);
        free(lesson->numbers);
        free(lesson);
    }
    map_free(&plan->lessons);
}

static void add_insertion(struct marking *marking, const struct source *source,
                          const struct insertion *insertion)
{
    const struct source_place place = source_logical_line(source, insertion->line, false);
    const uint32_t line = insertion->line <= source->line_count ? insertion->line : place.line;
    const struct patch patches[] = {{place, place.line, "#undef " MARK_BEGIN "\n"},
                                    {place, line, insertion->text},
                                    {place, place.line, "#undef " MARK_END "\n"}};
    size_t at = marking->patch_count;

    while (at > 0 && marking->patches[at - 1].place.offset > place.offset)
        at--;
    memmove(&marking->patches[at + COUNT_OF(patches)], &marking->patches[at],
            (marking->patch_count - at) * sizeof *patches);
    memcpy(&marking->patches[at], patches, sizeof patches);
    marking->patch_count += COUNT_OF(patches);
}

static struct marking marking_of(const struct filemap *filemap, const struct plan *plan,
                                 const struct lesson *lesson, const struct source *source)
{
    const struct insertion *const insertion = &filemap->premise->insertion;
    const struct lookup *const first = filemap_find(filemap, filemap_source(filemap));
    struct marking marking = {
        hooks_pragma(plan, filemap->unit->config, lesson->file), lesson->numbers,
        mem_alloc(lesson->patch_count + 3, sizeof(struct patch)), lesson->patch_count};

    for (size_t i = 0; i < lesson->patch_count; i++)
        marking.patches[i] = lesson->patches[i];
    if (insertion->text && (insertion->path ? text_is(insertion->path, lesson->file->path)
                                            : first && first->version == lesson->file))
        add_insertion(&marking, source, insertion);
    return marking;
}

/* #pragma once tells files apart by inode in clang, and by time and contents in GCC. So a copy has
 * its file's time, and all the names of one file share one copy. */
static void add_identity(const struct file *file, const struct source *source, struct buf *key)
{
    char digest[DIGEST_TEXT_BYTES];
    struct stat status;

    digest_format(source ? digest_bytes(source->text.data, source->text.length) : file->digest,
                  digest);
    buf_format(key, "%s %jd ", digest, (intmax_t)file->mtime);
    if (!file->kept && stat(file->path, &status) == 0)
        buf_format(key, "%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    else
        buf_add_text(key, file->path);
}

static void add_marking(const struct source *source, const struct marking *marking, struct buf *key)
{
    const struct digest scan =
        digest_bytes(source->directives, source->directive_count * sizeof *source->directives);

    buf_format(key, "\n%jx %d %s", (uintmax_t)scan.low, marking->hooks_pragma,
               source->charset ? source->charset : "");
    for (uint32_t i = 0; marking->numbers && i < source->directive_count; i++)
        buf_format(key, " %u", marking->numbers[i]);
    for (size_t i = 0; i < marking->patch_count; i++)
        buf_format(key, "\n%u %u %s", marking->patches[i].place.offset, marking->patches[i].line,
                   marking->patches[i].text);
}

/* Sets *to if the file needs a copy. One with a stray #endif is left for the compiler to report. */
static char *copy_file(const struct filemap *filemap, const struct plan *plan,
                       const struct lookup *found, const char **to)
{
    const struct config *const config = filemap->unit->config;
    const struct lesson *const lesson = map_get(&plan->lessons, found->version->path);
    const struct source *source = NULL;
    struct buf key = {0}, bytes = {0};
    struct marking marking = {0};
    char *error =
        lesson && copies_is_marked(plan, config, lesson)
            ? versions_scan(filemap->unit, found->version, plan->dialect, plan->is_guess, &source)
            : NULL;

    source = source && !source->unbalanced ? source : NULL;
    if (error || (!source && !found->is_made))
        return error;
    add_identity(found->version, source, &key);
    if (source) {
        marking = marking_of(filemap, plan, lesson, source);
        add_marking(source, &marking, &key);
    }
    if (!(*to = scratch_find(key.data))) {
        if (source) {
            instrument_source(source, &marking, &bytes);
            charset_restore(&bytes, source->charset);
        } else {
            error = versions_read(config, found->version, &bytes);
        }
        if (!error && !(*to = scratch_keep(key.data, "", &bytes, found->version->mtime)))
            error = mem_format("cannot write to %s: %s", scratch_folder(), strerror(errno));
    }
    free(marking.patches);
    buf_free(&key);
    buf_free(&bytes);
    return error;
}

static void add_disguise(struct copies *copies, const char *name, enum lookup_kind kind,
                         const char *to)
{
    *MEM_APPEND(copies->disguises, copies->count) = (struct disguise){name, kind, to};
}

char *copies_make(struct copies *copies, const struct filemap *filemap, const struct plan *plan)
{
    const char *const directory = filemap->unit->directory;
    char *error = NULL;

    *copies = (struct copies){0};
    add_disguise(copies, directory, LOOKUP_FOLDER, directory);
    for (size_t i = 0; i < filemap->names.count && !error; i++) {
        const struct lookup *const found = &filemap->items[i];
        char *const name = path_join(directory, filemap->names.entries[i].key);
        const char *to = name;
        strvec_adopt(&copies->names, name);
        if (found->kind == LOOKUP_ABSENT) {
            add_disguise(copies, name, LOOKUP_ABSENT, NULL);
        } else if (found->kind == LOOKUP_FOLDER) {
            add_disguise(copies, name, LOOKUP_FOLDER, found->resolved);
            add_disguise(copies, found->resolved, LOOKUP_FOLDER, found->resolved);
        } else if (found->kind == LOOKUP_READ) {
            error = copy_file(filemap, plan, found, &to);
            add_disguise(copies, name, LOOKUP_READ, to);
        } else if (found->kind == LOOKUP_PRESENT && found->is_made) {
            /* It was never opened, so any file of its own will do. */
            to = scratch_find(name);
            to = to ? to : scratch_keep(name, "", &(struct buf){0}, 0);
            add_disguise(copies, name, LOOKUP_READ, to ? to : name);
        }
    }
    return error;
}

const char *copies_probe(const struct unit *unit)
{
    const char *const charset = charset_of(&unit->preprocess);
    char *const key = mem_format(MARK " %s", charset);
    const char *name = scratch_find(key);
    struct buf text = {0};

    if (!name) {
        instrument_probe(&text);
        charset_restore(&text, charset);
        name = scratch_keep(key, MARK_PROBE, &text, 0);
    }
    buf_free(&text);
    free(key);
    return name;
}

void copies_free(struct copies *copies)
{
    free(copies->disguises);
    strvec_free(&copies->names);
    *copies = (struct copies){0};
}
