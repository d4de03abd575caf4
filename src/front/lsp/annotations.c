/* What the editor shows in a document: dimming, the boards that take each branch, and warnings. */
#include "front/lsp/job.h"

#include "base/mem.h"
#include "base/text.h"
#include "front/cli/diagnostics.h"
#include "front/lsp/position.h"
#include "front/lsp/study.h"
#include "query/dead.h"
#include "query/lint/lint.h"
#include "query/render/active.h"

#include <stdlib.h>

enum { SEVERITY_WARNING = 2 };

/* Returns the study if its records are current. The status tells the user why they are not. */
static struct study *current_study(const struct job *job, bool wants_all)
{
    const struct fleet *const fleet = study_fleet(job->workspace, wants_all);

    return fleet->error || fleet->staleness ? NULL : study_of(fleet, job->document, TRACE_BRANCHES);
}

static void add_variant(const struct visit *visit, void *context)
{
    struct file_variants *const file = context;
    const struct source *const source = visit->inclusion->source;
    size_t i = 0;

    while (i < file->variant_count && file->variants[i].source != source)
        i++;
    if (i == file->variant_count)
        *MEM_APPEND(file->variants, file->variant_count) = (struct variant){
            .source = source, .taken = mem_alloc(source->directive_count + 1, sizeof(bool))};
    active_merge(source, file->variants[i].taken, visit->inclusion->taken);
}

/* A file that no board reads may be new, or of another project, and stays as it is. */
static bool is_only_for_others(const struct job *job, const struct study *study)
{
    const struct fleet *const own = study->fleet;

    if (study->subject.unit_count > 0 || !selection_is_complete(&own->selection))
        return false;
    const struct study *const wide = current_study(job, true);
    return wide && wide->subject.unit_count > 0;
}

json_t *job_dimming(struct job *job)
{
    struct study *const study = current_study(job, false);
    struct ruler ruler = {.text = &job->document->text};
    struct file_variants file = {0};
    json_t *const regions = json_array();

    if (study && study->failure) {
        job->topic = job->document->uri;
        job->notice =
            mem_format("%s is not dimmed for now, since %s", study->subject.name, study->failure);
    }
    if (!study || study->failure)
        return regions;
    study_each(study, add_variant, &file);
    struct dead_ranges dead = dead_ranges(&file);
    for (size_t i = 0; i < dead.count; i++)
        json_array_append_new(regions,
                              position_lines(&ruler, dead.items[i].first, dead.items[i].last));
    if (is_only_for_others(job, study))
        json_array_append_new(regions, position_lines(&ruler, 1, position_last_line(ruler.text)));
    dead_free(&dead);
    for (size_t i = 0; i < file.variant_count; i++)
        free(file.variants[i].taken);
    free(file.variants);
    return regions;
}

struct takers {
    uint32_t first, last; /* the lines that are asked for */
    size_t unit_count;
    bool **by_line; /* where a conditional ends, the units that take its branch */
};

static void add_taker(const struct visit *visit, void *context)
{
    const struct takers *const takers = context;
    const struct source *const source = visit->inclusion->source;

    for (uint32_t i = source->guarded; i < source->directive_count; i++) {
        const uint32_t line = source->directives[i].next_line - 1;
        if (source->directives[i].kind > DIRECTIVE_ELSE || line < takers->first ||
            line > takers->last)
            continue;
        if (!takers->by_line[line])
            takers->by_line[line] = mem_alloc(takers->unit_count, sizeof(bool));
        takers->by_line[line][visit->unit] |= visit->inclusion->taken[i];
    }
}

static json_t *hint(const struct study *study, const bool *live, json_t *position)
{
    struct strvec labels = {0}, readers = {0};
    char *const tally = study_tally(study, live, &labels);
    char *const brief = groups_brief_list(&labels), *const all = strvec_join(&labels, ", ");

    study_boards(study->fleet, study->reads, &readers);
    char *const label = labels.count > 0 && labels.count < readers.count
                            ? mem_format("%s: %s", tally, brief)
                            : mem_strdup(tally);
    json_t *const made =
        json_pack("{so so so* sb}", "position", position, "label", json_adopt(label), "tooltip",
                  *all ? json_text(all) : NULL, "paddingLeft", true);
    free(tally);
    free(brief);
    free(all);
    strvec_free(&labels);
    strvec_free(&readers);
    return made;
}

json_t *job_hints(struct job *job)
{
    const json_t *const range = json_object_get(job->params, "range");
    struct study *const study = current_study(job, true);
    struct ruler ruler = {.text = &job->document->text};
    const uint32_t asked = position_line(json_object_get(range, "end"));
    const uint32_t last = position_last_line(ruler.text);
    json_t *const hints = json_array();

    if (!study)
        return hints;
    struct takers takers = {position_line(json_object_get(range, "start")),
                            asked < last ? asked : last, study->fleet->selection.unit_count,
                            mem_alloc(last + 1, sizeof(bool *))};
    study_each(study, add_taker, &takers);
    for (uint32_t line = takers.first; line <= takers.last; line++) {
        if (takers.by_line[line])
            json_array_append_new(
                hints, hint(study, takers.by_line[line], position_at(&ruler, line, SIZE_MAX)));
        free(takers.by_line[line]);
    }
    free(takers.by_line);
    return hints;
}

/* The findings are of the whole tree, and serve for each document in turn. */
json_t *job_lint(struct job *job)
{
    static struct lint_findings findings;
    static bool are_found;
    const struct fleet *const fleet = study_fleet(job->workspace, true);
    const struct study *const study = study_of(fleet, job->document, TRACE_BRANCHES);
    struct ruler ruler = {.text = &job->document->text};
    json_t *const warnings = json_array();

    if (fleet->staleness || study->failure || study->subject.unit_count == 0)
        return warnings;
    if (!are_found)
        findings = lint_find(&fleet->selection);
    are_found = true;
    for (size_t i = 0; i < findings.count; i++) {
        const struct lint_finding *const finding = &findings.items[i];
        if (text_is(finding->file, study->subject.name))
            json_array_append_new(warnings,
                                  json_pack("{so si ss ss so}", "range",
                                            position_name(&ruler, finding->line, finding->name),
                                            "severity", SEVERITY_WARNING, "source", "gmpp", "code",
                                            diagnostics_of_lint[finding->kind].name, "message",
                                            json_text(finding->message)));
    }
    return warnings;
}
