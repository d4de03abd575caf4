/* One survey feeds the macro table and a sheet for each file. The browser only lays them out. */
#include "front/report/report.h"

#include "base/mem.h"
#include "front/report/encode.h"
#include "front/report/scope.h"
#include "front/report/table.h"
#include "query/trace/survey.h"

#include <stdlib.h>
#include <time.h>

struct findings {
    struct macro_table macros;
    struct map sheets; /* from a short path to a struct sheet */
};

static void visit(const struct trace *trace, size_t unit, void *context)
{
    struct findings *const findings = context;

    macros_add(trace, unit, &findings->macros);
    sheet_add_trace(&findings->sheets, trace, unit);
}

/* Writes each sheet and frees it, and returns the overview's list of files. */
static json_t *write_sheets(struct site *site, struct map *sheets, const struct tally *tally,
                            struct report *report)
{
    json_t *const list = json_array();
    struct strvec names = {0};

    for (size_t i = 0; i < sheets->count; i++)
        strvec_add(&names, sheets->entries[i].key);
    strvec_sort_unique(&names);
    for (size_t i = 0; i < names.count; i++) {
        struct sheet *const sheet = map_get(sheets, names.items[i]);
        json_t *const versions = json_array();
        char *const key = mem_format("file-%zu", i);
        struct buf json = {0};
        for (size_t v = 0; v < sheet->version_count; v++)
            json_array_append_new(versions, tally_version(tally, sheet, v));
        json_array_append_new(list, json_pack("[ooiii]", encode_text(names.items[i]), versions,
                                              sheet->stale != NULL, (int)sheet->stale_lines,
                                              sheet->is_script));
        report->stale_files += sheet->stale != NULL;
        sheet_finish(sheet, &json);
        site_add(site, key, &json);
        buf_free(&json);
        free(key);
    }
    report->files = names.count;
    strvec_free(&names);
    map_free(sheets);
    return list;
}

/* Returns whether all the units answered. */
static bool survey_all(const struct selection *selection, struct findings *findings)
{
    static const struct strvec every_macro;

    macros_open(&findings->macros, selection->units, selection->unit_count, &every_macro);
    const bool answered = survey_run(&(struct survey){.units = selection->units,
                                                      .unit_count = selection->unit_count,
                                                      .visit = visit,
                                                      .context = findings});
    for (size_t i = 0; i < selection->unit_count; i++)
        if (!findings->macros.answered[i])
            sheet_add_stale(&findings->sheets, selection->units[i], i);
    return answered;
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
    report->targets = groups.count;
    report->complete = survey_all(selection, &findings) && selection_is_complete(selection) &&
                       selection->stale.count == 0;

    const bool *const answered = findings.macros.answered;
    tally_open(&tally, &groups, selection->unit_count);
    site_add_json(&site, "units", scope_units(selection, &tally, answered));
    json_t *const files = write_sheets(&site, &findings.sheets, &tally, report);
    tally_close(&tally);
    json_t *const macros = table_write(&site, &findings.macros, &groups);
    if (has_patch)
        site_add_json(&site, "patch", report->patch);
    return site_publish(
        &site,
        json_pack("{sI so so so so so so sb so}", "made", (json_int_t)time(NULL), "narrowing",
                  json_list(&report->narrowing, encode_text), "configs", scope_configs(selection),
                  "targets", scope_targets(&groups, answered), "units",
                  encode_number(selection->unit_count), "files", files, "macros", macros,
                  "hasPatch", has_patch, "gaps", json_list(&selection->gaps, encode_text)));
}
