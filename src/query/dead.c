#include "query/dead.h"

#include "base/fs.h"
#include "base/mem.h"
#include "base/path.h"
#include "lang/syntax/directive.h"
#include "query/answer_cache.h"
#include "query/groups.h"
#include "query/project.h"
#include "query/trace/survey.h"
#include "record/names.h"

#include <stdlib.h>
#include <string.h>

bool dead_same_contents(const struct source *a, const struct source *b)
{
    return a == b || (a->text.length == b->text.length &&
                      memcmp(a->text.data, b->text.data, a->text.length) == 0);
}

bool *dead_taken_lines(const struct file_variants *file, const struct source *source)
{
    bool *const taken = mem_alloc(source->line_count + 1, sizeof *taken);

    for (size_t v = 0; v < file->variant_count; v++) {
        const struct variant *const variant = &file->variants[v];
        if (!dead_same_contents(source, variant->source))
            continue;
        for (uint32_t i = 0; i < variant->source->directive_count; i++)
            taken[variant->source->directives[i].line] |= variant->taken[i];
    }
    return taken;
}

static void add_ranges(struct dead_ranges *ranges, const struct file_variants *file,
                       const struct variant *variant)
{
    const struct source *const source = variant->source;
    bool *const taken = dead_taken_lines(file, source);

    for (uint32_t i = 0; i < source->directive_count; i++) {
        const struct directive *const branch = &source->directives[i];
        if (branch->kind >= DIRECTIVE_ENDIF || taken[branch->line])
            continue;
        const uint32_t end = source->directives[branch->next].first_line;
        if (end > branch->next_line)
            *MEM_APPEND(ranges->items, ranges->count) = (struct dead_range){
                variant, branch->next_line, end - 1, directive_branch_text(source, branch)};
        i = branch->next - 1;
    }
    free(taken);
}

struct dead_ranges dead_ranges(const struct file_variants *file)
{
    struct dead_ranges ranges = {0};

    for (size_t v = 0; v < file->variant_count; v++) {
        size_t first = 0;
        while (!dead_same_contents(file->variants[first].source, file->variants[v].source))
            first++;
        if (first == v)
            add_ranges(&ranges, file, &file->variants[v]);
    }
    return ranges;
}

void dead_free(struct dead_ranges *ranges)
{
    for (size_t i = 0; i < ranges->count; i++)
        free(ranges->items[i].condition);
    free(ranges->items);
    *ranges = (struct dead_ranges){0};
}

struct search {
    struct variant_table table;
    bool *answered;
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct search *const search = context;

    search->answered[unit] = true;
    variants_add(trace, unit, &search->table);
}

/* A unit that could not answer may compile any line of the files that it reads. */
static struct map doubtful_files(const struct survey *survey, const bool *answered)
{
    struct map names = {0};

    for (size_t u = 0; u < survey->unit_count; u++) {
        const struct config *const config = survey->units[u]->config;
        for (size_t i = 0; !answered[u] && i < survey->units[u]->read_count; i++)
            map_add(&names, names_of(config, config->files[survey->units[u]->reads[i]].path));
    }
    return names;
}

static void add_findings(struct dead_findings *findings, const struct map_entry *file,
                         const struct unit *const *units)
{
    const struct dead_ranges ranges = dead_ranges(file->value);

    for (size_t i = 0; i < ranges.count; i++) {
        const struct dead_range *const range = &ranges.items[i];
        const struct variant *const variant = range->variant;
        *MEM_APPEND(findings->items, findings->count) = (struct dead_finding){
            file->key,
            variant->file->path,
            variant->file->kept ? units[variant->units[0]]->config->name : NULL,
            range->first,
            range->last,
            range->condition};
    }
    free(ranges.items);
}

static struct dead_findings survey_units(const struct unit *const *units, size_t unit_count,
                                         const char *only, const char *system_file)
{
    struct search search = {.table.only = only, .answered = mem_alloc(unit_count, sizeof(bool))};
    const struct survey survey = {units, unit_count, system_file, visit, &search};
    const bool is_what_if = unit_count > 0 && units[0]->config->what_if.count > 0;
    struct dead_findings findings = {
        .is_complete = survey_ask(
            &survey, &(struct premise){.needs = TRACE_BRANCHES | (is_what_if ? TRACE_MACROS : 0)})};
    struct map doubtful = doubtful_files(&survey, search.answered);
    struct strvec names = map_sorted_keys(&search.table.files);

    for (size_t i = 0; i < names.count; i++)
        if (!map_find(&doubtful, names.items[i]))
            add_findings(&findings, map_find(&search.table.files, names.items[i]), units);
    strvec_free(&names);
    map_free(&doubtful);
    free(search.answered);
    return findings;
}

static void carry_findings(struct answer_cache *cache, struct dead_findings *findings)
{
    findings->items =
        answer_cache_array(cache, findings->items, &findings->count, sizeof *findings->items);
    for (size_t i = 0; i < findings->count; i++) {
        struct dead_finding *const finding = &findings->items[i];
        finding->name = answer_cache_text(cache, finding->name);
        finding->path = answer_cache_text(cache, finding->path);
        finding->generated_in = answer_cache_text(cache, finding->generated_in);
        finding->first = answer_cache_number(cache, finding->first);
        finding->last = answer_cache_number(cache, finding->last);
        finding->condition = answer_cache_text(cache, finding->condition);
    }
}

struct dead_findings dead_find(const struct unit *const *units, size_t unit_count, const char *only,
                               const char *system_file)
{
    struct answer_cache cache = {0};
    struct dead_findings findings = {.is_complete = true};

    if (only || !answer_cache_open(&cache, "dead 1", units, unit_count))
        findings = survey_units(units, unit_count, only, system_file);
    if (findings.is_complete) {
        carry_findings(&cache, &findings);
        answer_cache_keep(&cache);
    }
    return findings;
}

/* A file that is read through a link counts under both names. */
static void add_read(struct map *paths, const struct file *file)
{
    if (!map_add(paths, file->path))
        return;
    char *const resolved = path_resolve(file->path);
    map_add(paths, resolved);
    free(resolved);
}

static void visit_reader(const struct trace *trace, size_t unit, void *paths)
{
    (void)unit;
    for (size_t i = 0; i < trace->file_count; i++)
        add_read(paths, trace->files[i]);
    for (size_t i = 0; i < trace->embedded_count; i++)
        add_read(paths, trace->embedded[i]);
}

/* Adds what a group's assemblers and linkers read, as by .include. */
static void add_ingredients(struct map *paths, const struct group *group)
{
    const struct image *const image = &group->config->image;

    for (size_t i = 0; i < image->artifact_count; i++) {
        const struct artifact *const artifact = &image->artifacts[i];
        if (artifact->kind != ARTIFACT_WRITTEN &&
            (artifact->targets.count == 0 ||
             (group->target && strvec_has(&artifact->targets, group->target))))
            for (size_t n = 0; n < artifact->ingredient_count; n++)
                map_add(paths, artifact->ingredients[n].path);
    }
}

struct dead_findings dead_find_unread(const struct selection *selection)
{
    const struct unit **altered = NULL;
    size_t altered_count = 0;
    struct map read = {0};
    const struct groups groups = groups_of(selection);

    for (size_t g = 0; g < groups.count; g++)
        add_ingredients(&read, &groups.items[g]);
    for (size_t u = 0; u < selection->unit_count; u++) {
        const struct unit *const unit = selection->units[u];
        if (unit->failure || survey_is_altered(unit))
            *MEM_APPEND(altered, altered_count) = unit;
        else
            for (size_t i = 0; i < unit->read_count; i++)
                add_read(&read, &unit->config->files[unit->reads[i]]);
    }
    struct dead_findings findings = {
        .is_complete =
            survey_ask(&(struct survey){altered, altered_count, NULL, visit_reader, &read},
                       &(struct premise){.needs = TRACE_BRANCHES})};
    const struct strvec paths = project_files(selection, false);
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = paths.items[i];
        if (project_is_code(path) && !map_find(&read, path) && fs_exists(path))
            *MEM_APPEND(findings.items, findings.count) = (struct dead_finding){
                names_of(selection->configs[0], path), path, .first = 1, .last = 1};
    }
    map_free(&read);
    free(altered);
    return findings;
}
