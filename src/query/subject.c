#include "query/subject.h"

#include "base/choose.h"
#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/render/paint.h"
#include "query/trace/survey.h"
#include "query/trace/versions.h"
#include "record/fresh.h"
#include "record/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The files that one unit enters. */
struct reads {
    const struct file **files;
    size_t count;
};

struct search {
    const struct selection *selection;
    struct reads *reads;    /* for each of its units */
    const size_t *surveyed; /* from a survey's index to the selection's */
};

struct known_files {
    struct map by_path; /* from an absolute path to its name */
    struct strvec own, paths;
};

static void gather(struct known_files *known, const struct search *search)
{
    const struct file *recent[4096] = {0}; /* units read much the same files */

    for (size_t u = 0; u < search->selection->unit_count; u++) {
        const struct config *const config = search->selection->units[u]->config;
        for (size_t i = 0; i < search->reads[u].count; i++) {
            const struct file *const file = search->reads[u].files[i];
            const struct file **const seen =
                &recent[(uintptr_t)file / sizeof *file % COUNT_OF(recent)];
            if (*seen == file)
                continue;
            *seen = file;
            struct map_entry *const entry = map_enter(&known->by_path, file->path);
            if (entry->value)
                continue;
            entry->value = (void *)names_of(config, file->path);
            strvec_add(&known->paths, file->path);
            if (versions_is_own(config, file))
                strvec_add(&known->own, entry->value);
        }
    }
    strvec_sort_unique(&known->own);
    strvec_sort_unique(&known->paths);
}

static bool has_match(const struct strvec *names, const char *wanted)
{
    struct strvec matches = {0};

    choose_matches(names, wanted, &matches);
    const bool has = matches.count > 0;
    strvec_free(&matches);
    return has;
}

static char *choose_name(const struct search *search, const char *wanted, struct subject *subject)
{
    struct known_files known = {0};
    struct strvec chosen = {0};
    char *const located = path_locate(fs_is_folder(wanted) ? "/" : wanted);
    char *error = NULL;

    gather(&known, search);
    const char *found = map_get(&known.by_path, located);
    const bool is_own = has_match(&known.own, wanted);
    const bool is_other = !is_own && has_match(&known.paths, wanted);
    subject->is_unknown = !found && !is_own && !is_other;
    if (subject->is_unknown && fs_exists(wanted) && !fs_is_folder(wanted))
        error = mem_format("%s is there, but no selected unit read it (`gmpp why %s:1` tells why)",
                           wanted, text_quoted(wanted));
    else if (!found)
        error = choose_some("file", is_other ? &known.paths : &known.own, wanted, &chosen);
    if (chosen.count > 1)
        error = mem_format("more than one file matches '%s'", wanted);
    else if (chosen.count == 1)
        found = is_other ? map_get(&known.by_path, chosen.items[0]) : chosen.items[0];
    subject->name = error ? NULL : mem_strdup(found);
    map_free(&known.by_path);
    strvec_free(&known.own);
    strvec_free(&known.paths);
    strvec_free(&chosen);
    free(located);
    return error;
}

static bool is_named(const struct unit *unit, const struct file *file, const char *name)
{
    return text_ends(file->path, path_base(name)) &&
           text_is(names_of(unit->config, file->path), name);
}

/* Comments do not count, nor does the tail of a longer name: "hash.c" is not "ash.c". */
static bool names_file(const struct buf *text, const char *name)
{
    const size_t length = strlen(name);
    unsigned char *paints = NULL;
    bool names = false;

    for (const char *at = text->data;
         !names && (at = memmem(at, text->length - (size_t)(at - text->data), name, length));
         at++) {
        paints = paints ? paints : paint_text(text->data, text->length, (struct dialect){0});
        names = paints[at - text->data] != PAINT_COMMENT &&
                (at == text->data || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'));
    }
    free(paints);
    return names;
}

/* Tells whether an edit has brought in an #include, which may lead anywhere. file may be NULL. */
static bool includes_more(const struct config *config, const struct file *file,
                          const struct buf *text)
{
    struct buf before = {0};
    bool does = false;

    free(file ? versions_read(config, file, &before) : NULL);
    for (const char *at = text->data; !does && (at = strstr(at, "include")); at++)
        does = !before.data || !memmem(before.data, before.length, at, strcspn(at, "\n"));
    buf_free(&before);
    return does;
}

/* Tells whether a unit's command, or any project file that it had or now finds, names a file. */
static bool may_include(const struct unit *unit, const char *word, struct map *tried)
{
    const struct config *const config = unit->config;
    size_t count;
    const struct lookup **const lookups = config_lookups(unit, &count);
    bool may = false;

    for (size_t i = 1; i + 1 < unit->preprocess.count; i++)
        may |=
            text_after(unit->preprocess.items[i], "-D") && strstr(unit->preprocess.items[i], word);
    for (size_t i = 0; i < count && !may; i++) {
        const struct lookup *const lookup = lookups[i];
        const struct file *const file =
            lookup->kind == LOOKUP_READ ? &config->files[lookup->file] : NULL;
        const bool is_edited = !config->as_recorded && !fresh_lookup(config, lookup);
        struct buf text = {0};
        if (lookup->kind == LOOKUP_PROGRAM || text_is(path_base(lookup->name), word) ||
            !(is_edited || (file && !file->system)) ||
            (lookup->place && !map_add(tried, lookup->place)))
            continue;
        if (!lookup->place || !buf_read_file(&text, lookup->place))
            free(file ? versions_read(config, file, &text) : NULL);
        may = text.data &&
              (names_file(&text, word) || (is_edited && includes_more(config, file, &text)));
        buf_free(&text);
    }
    free(lookups);
    return may;
}

/* An edit to a common header changes every unit, but a question about one source needs only its
 * own, unless another unit included that source or may have begun to. */
static bool is_only_a_source(const struct search *search, const char *name)
{
    const struct selection *const selection = search->selection;
    struct map tried = {0};
    bool is_only = true;

    for (size_t u = 0; u < selection->unit_count && is_only; u++) {
        const struct unit *const unit = selection->units[u];
        for (size_t i = 1; i < search->reads[u].count; i++)
            is_only &= !is_named(unit, search->reads[u].files[i], name);
        is_only =
            is_only && !(survey_is_altered(unit) && may_include(unit, path_base(name), &tried));
    }
    map_free(&tried);
    return is_only;
}

/* A unit that fails may not have got as far as a file that it still includes. */
static void take_reads(const struct trace *trace, size_t unit, void *context)
{
    const struct search *const search = context;
    struct reads *const reads = &search->reads[search->surveyed[unit]];

    if (!trace->failure) {
        free(reads->files);
        *reads = (struct reads){0};
    }
    for (size_t i = 0; i < trace->file_count; i++)
        *MEM_APPEND(reads->files, reads->count) = trace->files[i];
}

/* Finds what the changed units read now, and tells whether there are any. */
static bool follow_edits(struct search *search)
{
    const struct selection *const selection = search->selection;
    const struct unit **const units = mem_alloc(selection->unit_count, sizeof(struct unit *));
    size_t *const indices = mem_alloc(selection->unit_count, sizeof *indices);
    size_t count = 0;

    for (size_t u = 0; u < selection->unit_count; u++) {
        units[count] = selection->units[u];
        indices[count] = u;
        count += survey_is_altered(selection->units[u]) || selection->units[u]->failure;
    }
    search->surveyed = indices;
    survey_ask(&(struct survey){units, count, NULL, take_reads, search},
               &(struct premise){.needs = TRACE_BRANCHES, .takes_failed = true, .is_quiet = true});
    free(units);
    free(indices);
    return count > 0;
}

static void add_units(struct subject *subject, const struct search *search)
{
    const struct selection *const selection = search->selection;

    subject->units = mem_alloc(selection->unit_count, sizeof(struct unit *));
    subject->indices = mem_alloc(selection->unit_count, sizeof(size_t));
    for (size_t u = 0; u < selection->unit_count; u++) {
        const struct unit *const unit = selection->units[u];
        for (size_t i = 0; i < search->reads[u].count; i++) {
            const struct file *const file = search->reads[u].files[i];
            if (!is_named(unit, file, subject->name))
                continue;
            subject->path = file->path;
            if (!versions_is_own(unit->config, file))
                subject->system_file = file->path;
            subject->units[subject->unit_count] = unit;
            subject->indices[subject->unit_count++] = u;
            break;
        }
    }
}

char *subject_find(struct subject *subject, const struct selection *selection, const char *wanted)
{
    struct search search = {selection, mem_alloc(selection->unit_count, sizeof *search.reads),
                            NULL};

    *subject = (struct subject){0};
    for (size_t u = 0; u < selection->unit_count; u++) {
        const struct unit *const unit = selection->units[u];
        for (size_t i = 0; i < unit->read_count; i++)
            *MEM_APPEND(search.reads[u].files, search.reads[u].count) =
                &unit->config->files[unit->reads[i]];
    }
    char *error = choose_name(&search, wanted, subject);
    if ((error || !is_only_a_source(&search, subject->name)) && follow_edits(&search)) {
        free(error);
        free(subject->name);
        error = choose_name(&search, wanted, subject);
    }
    if (!error)
        add_units(subject, &search);
    for (size_t u = 0; u < selection->unit_count; u++)
        free(search.reads[u].files);
    free(search.reads);
    return error;
}
