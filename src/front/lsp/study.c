#include "front/lsp/study.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "query/trace/messages.h"
#include "query/trace/survey.h"
#include "record/config.h"
#include "record/load.h"
#include "record/names.h"
#include "record/roster.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A common header has thousands of units. Past this many macros, inclusions and pieces, their
 * traces are read from the store each time. */
enum { MOST_HELD = 600000, WEIGHT_OF_INCLUSION = 4 };
enum { LONGEST_WARNING = 600 };

/* {0} is an absent file. */
struct file_state {
    int64_t inode, size, ctime;
};

static struct map watched; /* from a path to its struct file_state */

static struct file_state state_of(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return (struct file_state){0};
    return (struct file_state){(int64_t)status.st_ino, status.st_size,
                               fs_nanoseconds(status.st_ctim)};
}

void study_watch(const char *path)
{
    struct map_entry *const entry = map_enter(&watched, path);

    if (!entry->value)
        *(struct file_state *)map_value(entry, sizeof(struct file_state)) = state_of(path);
}

/* Watches an output folder's list of configurations, and each one's record. */
static void watch_results(const char *out)
{
    struct strvec names = {0};

    study_watch(out);
    load_names(out, &names);
    for (size_t i = 0; i < names.count; i++) {
        char *const manifest = mem_format("%s/%s/manifest.json", out, names.items[i]);
        study_watch(manifest);
        free(manifest);
    }
    strvec_free(&names);
}

/* What a glob matches changes with the folder that it is in. */
static void watch_input(const char *glob)
{
    const size_t plain = strcspn(glob, "*?[");
    char *const start = mem_strndup(glob, plain + 1), *const folder = path_parent(start);

    study_watch(glob);
    if (glob[plain])
        study_watch(folder);
    free(start);
    free(folder);
}

/* Watches all that a configuration's build and compilers looked at, and its sweep's lists. What a
 * compiler wanted of a folder is among its other lookups. */
static void watch_config(const struct config *config)
{
    struct strvec lists = {0};

    roster_list_files(config, &lists);
    for (size_t i = 0; i < lists.count; i++)
        study_watch(lists.items[i]);
    strvec_free(&lists);
    for (size_t i = 0; i < config->lookup_count; i++)
        if (config->lookups[i].place && config->lookups[i].kind != LOOKUP_FOLDER)
            study_watch(config->lookups[i].place);
    for (size_t i = 0; i < config->input_count; i++)
        if (!fs_is_folder(config->inputs[i].path))
            watch_input(config->inputs[i].path);
}

bool study_is_outdated(void)
{
    for (size_t i = 0; i < watched.count; i++) {
        const struct file_state now = state_of(watched.entries[i].key);
        if (memcmp(&now, watched.entries[i].value, sizeof now) != 0)
            return true;
    }
    return false;
}

/* Returns the results in the nearest folder above a file, or NULL. A run may yet make them. */
static char *results_above(const char *path)
{
    for (size_t length = strlen(path); length-- > 0;) {
        if (path[length] != '/')
            continue;
        char *const out = mem_format("%.*s/preprocessed", (int)length, path);
        study_watch(out);
        if (fs_is_folder(out))
            return out;
        free(out);
    }
    return NULL;
}

/* The editor's folder may hold several projects, or it may have none. */
const char *study_out(const struct workspace *workspace)
{
    static const char *found;

    if (found)
        return found;
    found = workspace->out ? workspace->out : selection_find_folder("preprocessed");
    study_watch(found);
    for (size_t i = workspace->document_count;
         i-- > 0 && !workspace->out && !fs_is_folder(found);) {
        const char *const out = results_above(workspace->documents[i].path);
        found = out ? out : found;
    }
    return found;
}

static const char *staleness_of(const struct selection *selection)
{
    for (size_t i = 0; i < selection->config_count; i++)
        if (selection->configs[i]->as_recorded)
            return "the tree that the results are of is gone; run gmpp again here";
    return selection->stale.count > 0 ? selection->stale.items[0] : NULL;
}

static struct fleet *load(const char *out, const char *config, const char *target)
{
    struct fleet *const fleet = mem_alloc(1, sizeof *fleet);
    struct choice choice = {.out = out, .takes_failed = true};

    if (config)
        strvec_add(&choice.configs, config);
    if (target)
        strvec_add(&choice.targets, target);
    watch_results(out);
    if ((fleet->error = selection_load(&fleet->selection, &choice)))
        fleet->selection = (struct selection){0};
    for (size_t i = 0; i < fleet->selection.config_count; i++)
        watch_config(fleet->selection.configs[i]);
    fleet->staleness = staleness_of(&fleet->selection);
    fleet->boards = groups_of(&fleet->selection);
    fleet->is_chosen = mem_alloc(fleet->boards.count, sizeof *fleet->is_chosen);
    fleet->last = mem_alloc(1, sizeof *fleet->last);
    return fleet;
}

static bool same_board(const struct group *a, const struct group *b)
{
    return text_is(a->config->name, b->config->name) &&
           text_is(a->target ? names_original(a->config, a->target) : "",
                   b->target ? names_original(b->config, b->target) : "");
}

static void mark_chosen(struct fleet *fleet, const struct fleet *chosen)
{
    fleet->has_choice = true;
    for (size_t i = 0; i < fleet->boards.count; i++)
        for (size_t c = 0; c < chosen->boards.count; c++)
            fleet->is_chosen[i] |= same_board(&fleet->boards.items[i], &chosen->boards.items[c]);
}

const struct fleet *study_fleet(const struct workspace *workspace, bool wants_all)
{
    static struct fleet *all, *chosen;

    if (!chosen && (workspace->config || workspace->target)) {
        chosen = load(study_out(workspace), workspace->config, workspace->target);
        mark_chosen(chosen, chosen);
    }
    if (chosen && !wants_all)
        return chosen;
    if (!all) {
        all = load(study_out(workspace), NULL, NULL);
        if (chosen && !chosen->error)
            mark_chosen(all, chosen);
    }
    return all;
}

/* The compiler may have come to the file through one link, and the editor through another. */
char *study_path(const struct fleet *fleet, const struct document *document)
{
    const struct selection *const selection = &fleet->selection;
    const char *const original = workspace_original(document);

    if (original)
        return mem_strdup(original);
    char *const resolved = path_resolve(document->path);
    for (size_t c = 0; c < selection->config_count; c++) {
        const struct config *const config = selection->configs[c];
        for (size_t i = 0; i < config->lookup_count; i++) {
            const struct lookup *const lookup = &config->lookups[i];
            if (lookup->kind == LOOKUP_READ && lookup->resolved &&
                text_is(lookup->resolved, resolved)) {
                free(resolved);
                return mem_strdup(config->files[lookup->file].path);
            }
        }
    }
    return resolved;
}

/* Where the build writes the file, what a board read may not be what the editor shows. */
static bool is_reading(const struct study *study, const struct trace *trace, size_t index)
{
    const struct inclusion *const inclusion = &trace->inclusions[index];
    const struct buf *const text = &study->document->text;

    return text_is(inclusion->name, study->subject.name) && !trace_is_repeat(trace, inclusion) &&
           (!inclusion->file->kept ||
            digest_same(inclusion->file->digest, digest_bytes(text->data, text->length)));
}

struct holding {
    struct study *study;
    size_t weight;
};

static void hold(const struct trace *given, size_t index, void *context)
{
    struct holding *const holding = context;
    struct study *const study = holding->study;
    const size_t unit = study->subject.indices[index];
    struct trace trace = *given;

    study->fails[unit] = trace.failure != NULL;
    if (trace.failure && !study->failure) {
        char *const error = messages_first_error(trace.failure);
        study->failure = mem_format("%s does not preprocess: %s", trace.unit->source, error);
        free(error);
    }
    for (size_t i = 0; i < trace.file_count; i++)
        study_watch(trace.files[i]->path);
    holding->weight += trace.macro_count;
    for (size_t i = 0; i < trace.inclusion_count; i++) {
        study->reads[unit] |= !trace.failure && is_reading(study, &trace, i);
        holding->weight += WEIGHT_OF_INCLUSION + trace.inclusions[i].piece_count;
    }
    if (study->reads[unit] && holding->weight <= MOST_HELD)
        study->traces[index] = trace;
    else
        trace_free(&trace);
}

static void close_study(struct study *study)
{
    for (size_t i = 0; i < study->subject.unit_count; i++)
        trace_free(&study->traces[i]);
    free(study->subject.name);
    free(study->subject.units);
    free(study->subject.indices);
    free(study->traces);
    free(study->reads);
    free(study->fails);
    free(study->failure);
}

/* A worker's stderr is a file, in which a survey has said why it could not ask a compiler. */
static char *warning_since(off_t start)
{
    char text[LONGEST_WARNING] = "";

    if (pread(STDERR_FILENO, text, sizeof text - 1, start) <= 0)
        return mem_strdup("a unit gives no answer");
    const char *const rest = text_after(text, "gmpp: ");
    return mem_strdup(rest ? rest : text);
}

static void open_study(struct study *study)
{
    const struct selection *const selection = &study->fleet->selection;
    struct subject *const subject = &study->subject;
    char *const path = study_path(study->fleet, study->document);
    const off_t said = lseek(STDERR_FILENO, 0, SEEK_CUR);

    free(subject_find(subject, selection, path));
    free(path);
    study->traces = mem_alloc(subject->unit_count, sizeof *study->traces);
    study->reads = mem_alloc(selection->unit_count, sizeof *study->reads);
    study->fails = mem_alloc(selection->unit_count, sizeof *study->fails);
    for (size_t i = 0; i < subject->unit_count; i++)
        study->fails[subject->indices[i]] = true;
    if (!survey_ask(
            &(struct survey){subject->units, subject->unit_count, subject->system_file, hold,
                             &(struct holding){study, 0}},
            &(struct premise){.needs = study->needs, .takes_failed = true, .hands_over = true}) &&
        !study->failure)
        study->failure = warning_since(said);
}

struct study *study_of(const struct fleet *fleet, const struct document *document, unsigned needs)
{
    struct study *const study = fleet->last;

    if (study->document != document || study->needs != needs) {
        close_study(study);
        *study = (struct study){fleet, document, .needs = needs};
        open_study(study);
    }
    return study;
}

void study_each(struct study *study, void (*call)(const struct visit *, void *), void *context)
{
    const struct subject *const subject = &study->subject;

    for (size_t u = 0; u < subject->unit_count; u++) {
        struct trace again = {0};
        const struct trace *const trace = study->traces[u].unit ? &study->traces[u] : &again;
        if (study->reads[subject->indices[u]] && trace == &again)
            survey_one(subject->units[u], subject->system_file,
                       &(struct premise){.needs = study->needs}, &again);
        for (size_t i = 0; i < trace->inclusion_count; i++)
            if (is_reading(study, trace, i))
                call(&(struct visit){trace, &trace->inclusions[i], subject->indices[u]}, context);
        trace_free(&again);
    }
}

void study_boards(const struct fleet *fleet, const bool *marked, struct strvec *labels)
{
    for (size_t i = 0; i < fleet->boards.count; i++)
        if (groups_has_marked(&fleet->boards.items[i], marked))
            strvec_add(labels, fleet->boards.items[i].label);
}

bool study_is_dimmed(const struct study *study, const bool *live)
{
    const struct fleet *const fleet = study->fleet;

    for (size_t i = 0; i < fleet->boards.count; i++)
        if ((fleet->is_chosen[i] || !fleet->has_choice) &&
            (groups_has_marked(&fleet->boards.items[i], live) ||
             groups_has_marked(&fleet->boards.items[i], study->fails)))
            return false;
    return true;
}

char *study_tally(const struct study *study, const bool *live, struct strvec *labels)
{
    const struct groups *const boards = &study->fleet->boards;
    size_t readers = 0, unknown = 0;
    struct buf text = {0};

    study_boards(study->fleet, live, labels);
    for (size_t i = 0; i < boards->count; i++) {
        const bool fails = groups_has_marked(&boards->items[i], study->fails);
        readers += fails || groups_has_marked(&boards->items[i], study->reads);
        unknown += fails && !groups_has_marked(&boards->items[i], live);
    }
    buf_format(&text, "live in %zu of %zu board%s", labels->count, readers, text_plural(readers));
    if (unknown > 0)
        buf_format(&text, " (%zu unknown)", unknown);
    return buf_take(&text);
}
