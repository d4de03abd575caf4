/* One survey feeds the macro table and a sheet for each file. The browser only lays them out. */
#include "front/report/report.h"

#include "base/mem.h"
#include "front/report/encode.h"
#include "front/report/scope.h"
#include "front/report/table.h"
#include "front/report/users.h"
#include "query/lint/lint.h"
#include "query/trace/survey.h"

#include <stdlib.h>
#include <time.h>

struct findings {
    struct macro_table macros;
    struct map sheets;        /* from a short path to a struct sheet */
    size_t *last_with_source; /* by the first unit that has a source, the last */
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct findings *const findings = context;

    macros_add(trace, unit, &findings->macros);
    sheet_add_trace(&findings->sheets, trace, unit);
    struct sheet *const own =
        trace->inclusion_count > 0 ? map_get(&findings->sheets, trace->inclusions->name) : NULL;
    if (own && findings->last_with_source[findings->macros.first_with_source[unit]] == unit)
        sheet_shelve(own);
}

/* Writes each sheet and frees it, and returns the overview's list of files. */
static json_t *write_sheets(struct site *site, struct findings *findings, struct tally *tally,
                            struct report *report)
{
    json_t *const list = json_array();
    struct strvec names = map_sorted_keys(&findings->sheets);
    struct map users = {0};

    for (size_t i = 0; i < names.count; i++) {
        struct sheet *const sheet = map_get(&findings->sheets, names.items[i]);
        json_t *const versions = json_array();
        char *const key = mem_format("file-%zu", i);
        struct buf json = {0};
        for (size_t v = 0; v < sheet->version_count; v++)
            json_array_append_new(versions, tally_version(tally, sheet, i, v));
        json_array_append_new(list, json_pack("[ooiii]", encode_text(names.items[i]), versions,
                                              sheet->stale != NULL, (int)sheet->stale_lines,
                                              sheet->is_script));
        report->stale_files += sheet->stale != NULL;
        users_add(&users, sheet, (uint32_t)i, &findings->macros);
        sheet_finish(sheet, &findings->macros, &json);
        site_add(site, key, &json);
        buf_free(&json);
        free(key);
    }
    report->files = names.count;
    strvec_free(&names);
    map_free(&findings->sheets);
    users_write(site, &users);
    return list;
}

/* Returns whether all the units answered. */
static bool survey_all(const struct selection *selection, struct findings *findings)
{
    static const struct strvec every_macro;

    macros_open(&findings->macros, selection->units, selection->unit_count, &every_macro);
    findings->last_with_source = mem_alloc(selection->unit_count, sizeof(size_t));
    for (size_t i = 0; i < selection->unit_count; i++)
        findings->last_with_source[findings->macros.first_with_source[i]] = i;
    const bool answered = survey_run(&(struct survey){.units = selection->units,
                                                      .unit_count = selection->unit_count,
                                                      .visit = visit,
                                                      .context = findings});
    for (size_t i = 0; i < selection->unit_count; i++)
        if (!findings->macros.answered[i])
            sheet_add_stale(&findings->sheets, selection->units[i], i);
    free(findings->last_with_source);
    return answered;
}

/* Lint searches the tree, so it has nothing to say of a record alone. */
static json_t *lint_list(const struct selection *selection)
{
    const struct lint_findings found =
        selection->configs[0]->as_recorded ? (struct lint_findings){0} : lint_find(selection);
    json_t *const list = json_array();

    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(list, json_pack("[[oo]o]", encode_text(found.items[i].file),
                                              encode_number(found.items[i].line),
                                              encode_text(found.items[i].message)));
    return list;
}

char *report_write(struct report *report, const char *folder)
{
    const struct selection *const selection = report->selection;
    const struct groups groups = groups_of(selection);
    const bool has_patch = report->patch != NULL;
    struct findings findings = {0};
    struct tally tally;
    struct site site;
    char *const error = site_open(&site, folder);

    if (error)
        return error;
    json_t *const lint = lint_list(selection);
    report->targets = groups.count;
    report->complete = survey_all(selection, &findings) && selection_is_complete(selection) &&
                       selection->stale.count == 0;

    const bool *const answered = findings.macros.answered;
    tally_open(&tally, &groups, selection->unit_count);
    site_add_json(&site, "units", scope_units(selection, &tally, answered));
    json_t *const files = write_sheets(&site, &findings, &tally, report);
    tally_close(&tally, &site);
    json_t *const macros = table_write(&site, &findings.macros, &groups);
    if (has_patch)
        site_add_json(&site, "patch", report->patch);
    return site_publish(
        &site, json_pack("{sI so so so so so so sb so so}", "made", (json_int_t)time(NULL),
                         "narrowing", json_list(&report->narrowing, encode_text), "configs",
                         scope_configs(selection), "targets", scope_targets(&groups, answered),
                         "units", encode_number(selection->unit_count), "files", files, "macros",
                         macros, "hasPatch", has_patch, "lint", lint, "gaps",
                         json_list(&selection->gaps, encode_text)));
}
